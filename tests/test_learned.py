"""The network, and the scores, valence and explanations that come of it."""

from importlib.util import find_spec
from itertools import islice

import numpy as np
import pytest
import spacy
from conftest import ROOT, pipeline, require, run
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_unsed import Detector, UnsedError, explain
from spacy_unsed.language.emotions import bundled_catalogue, bundled_catalogue_text
from spacy_unsed.language.pack import pack_for
from spacy_unsed.scoring import network
from spacy_unsed.scoring.network_inputs import lay_out
from spacy_unsed.tables.folder import Tables
from spacy_unsed.tables.network import Network
from spacy_unsed.training.corpus import Corpus
from spacy_unsed.training.examples import HeldOut, written_examples

SENTENCES = ["We won the final!", "Nobody was sad.", "The lid cracked, again.", "Is it open?", "Ask Joy Patel.", "😭"]


def test_the_bundled_tables_hold_todays_cues_and_seeds():
    manifest = Tables.load(None).manifest
    assert (manifest["cues"], manifest["emotions"]) == (pack_for("en").cue_text(), bundled_catalogue_text())


def test_the_network_knows_every_bundled_label():
    catalogue = bundled_catalogue()
    assert (
        set(Tables.load(None).network.feelings)
        == set(catalogue.seeds)
        >= {e for s in catalogue.sets.values() for e in s}
    )


def test_no_example_repeats_a_case():
    held_out = HeldOut(Corpus(sorted((ROOT / "tests/cases").glob("*.jsonl"))).documents())
    assert held_out.overlaps("i got the JOB")
    assert held_out.overlaps("Well, he read my diary and told everyone what I think.")
    examples = written_examples(ROOT / "assets/examples")
    assert len(examples) > 25_000
    assert not [example for example in examples if held_out.overlaps(example.text)]


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=12), st.integers(1, 20))
def test_blocks_and_neighbouring_sentences_change_no_word(nlp, sentences, block):
    sentences = [sentence if sentence[-1] in ".!?" else sentence + "." for sentence in sentences]
    expected = [token._.emotion_vector.tolist() for sentence in sentences for token in nlp(sentence)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(network, "BLOCK", block)
        assert [token._.emotion_vector.tolist() for token in nlp(" ".join(sentences))] == expected


def test_without_context_a_word_has_one_value():
    nlp = pipeline(context=False)
    values = [nlp(text)[place]._.emotion_vector.tolist() for text, place in (("cried", 0), ("“Go,” cried Ann", 4))]
    assert values[0] == values[1]
    assert nlp("cried")._.emotion == "sadness"


@pytest.mark.parametrize("frame", ["I am {}", "I'm so {}.", "She was {}."])
def test_a_bare_statement_of_a_feeling(detector, frame):
    words = {
        "afraid": "fear",
        "sorry": "sadness",
        "livid": "anger",
        "glad": "joy",
        "amazed": "surprise",
        "revolted": "disgust",
    }
    assert detector.predict([frame.format(word) for word in words]) == list(words.values())


def test_emotions_lists_what_is_there(nlp):
    assert [nlp(text)._.emotions for text in ("We are terrified", "He is heartbroken")] == [["fear"], ["sadness"]]
    assert sorted(nlp("I am proud and furious")._.emotions) == ["anger", "joy"]
    assert pipeline(threshold=0)("We are terrified")._.emotions == ["fear"]


def test_long_articles_are_mostly_neutral(shared, detector):
    articles = Corpus([shared / "corpus/wikipedia/wikipedia-01.jsonl.xz"]).documents()
    labels = detector.predict(islice((text for text in articles if len(text.split()) >= 300), 300))
    assert labels.count("neutral") >= 0.7 * len(labels) > 0


def test_an_explanation_tells_what_the_network_changed(detector):
    def context(text, word):
        [found] = [found for found in detector.explain(text).words if found.text == word]
        assert found.notable
        return found.context

    assert context("I'm afraid we are closed on Sundays.", "afraid") == "weakened from fear by its context"
    assert context("I am afraid of the dark.", "afraid") == ""


def test_detector_explains_as_the_pipeline_does(nlp, detector):
    text = "It wasn&#39;t sad, it was lovely"
    assert detector.explain(text) == explain(nlp(text))
    with pytest.raises(UnsedError, match="one text"):
        detector.explain([text])


def test_valence(nlp, detector, tiny_tables):
    texts = ["I am furious", "It is not lovely", "The bus is at noon", "I am delighted", None]
    found = detector.valence(texts)
    assert found.dtype == np.float32
    assert -1 < found[0] < -0.5 and found[1] < 0 and abs(found[2]) < 0.2 and 0.5 < found[3] < 1 and np.isnan(found[4])
    for emotions in ("feedback", ["fear"], {"zest": ["lively", "furious"]}):
        assert Detector(emotions).valence(texts[:4]) == pytest.approx(found[:4], abs=1e-6)
    doc = nlp("I am furious. I am delighted")
    assert [sentence._.emotion_valence for sentence in doc.sents] == pytest.approx(found[[0, 3]], abs=1e-6)
    assert doc[2]._.emotion_valence < 0 == doc[0]._.emotion_valence
    assert Detector(overrides={"joy": ["sick"]}).valence(["sick"])[0] > 0.5
    sad, happy = Detector(["joy", "sadness"], tables=tiny_tables).valence(["sad", "happy"])
    assert sad < 0 < happy


def test_the_valence_column():
    header, row = run("label", input="text\nI am furious\n").stdout.splitlines()
    assert header.endswith("emotion_words,emotion_known,emotion_valence")
    assert float(row.rpartition(",")[2]) == pytest.approx(Detector().valence(["I am furious"])[0], abs=1e-3)


def test_a_doc_from_the_first_release_has_no_valence():
    [doc] = DocBin().from_disk(ROOT / "tests/stored/format-1/docs.spacy").get_docs(spacy.blank("en").vocab)
    with pytest.raises(UnsedError, match="Process it again"):
        _ = doc._.emotion_valence


def test_own_labels_have_context():
    texts = ["I am starving", "I am not hungry", "They sent the wrong part twice", "The bus is at noon"]
    detector = Detector({"hunger": ["hungry"], "gripe": ["frustrated", "annoying", "disappointed"]})
    assert detector.predict(texts) == ["hunger", "neutral", "gripe", "neutral"]


def test_a_phrase_as_a_seed_means_the_whole_phrase():
    detector = Detector({"churn": ["never again", "cancel my account", "I am moving to another supplier."]})
    found = ["Never again!", "Cancelling the account today", "We moved to a different supplier"]
    others = [
        "The train was cancelled",
        "Delayed again",
        "My account is locked",
        "I won't cancel my account",
        "Move it",
        "You cancelled my flight and charged my account",
        "It was cancelled. Account is fine",
    ]
    assert detector.predict(found + others) == ["churn"] * len(found) + ["neutral"] * len(others)


def test_the_student_and_the_runtime_are_one_network():
    require(find_spec("torch"), "the encoder extra")
    import torch

    from spacy_unsed.training.student import Student

    torch.manual_seed(0)
    method = Detector()._method
    inputs = method._network._rows.inputs(method.reader.texts(SENTENCES))
    inputs = inputs._replace(rows=inputs.rows % 50)
    student = Student(np.random.default_rng(0).normal(size=(50, 8)).astype("f") * 3, 5).eval()
    torch.nn.init.normal_(student.states.weight)
    with torch.no_grad():
        expected, embeddings = sum(student(inputs)).numpy(), student.embed(torch.arange(50)).numpy()
    stored = network.ContextNetwork(Network(Network.pack(list("abcde"), [], embeddings, student.arrays())))
    odds = np.exp(expected - network.FAINT)
    odds *= network.CEILING / (network.CEILING + odds.sum(axis=1, keepdims=True))
    assert stored.evidence(lay_out(inputs), network.with_total(np.eye(5, dtype="f"))) == pytest.approx(odds, rel=0.05)
