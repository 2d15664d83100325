"""`method="encoder"`. The first run fetches sentence-t5-base."""

import sys
from importlib.util import find_spec

import pytest
import spacy
from conftest import pipeline, require

from spacy_unsed import Detector, UnsedError, explain

TEXTS = [
    "My visa finally came through",
    "I am happy. We were terrified.",
    "She is not sad",
    "That solo was sick",
    "",
    "xqzzv",
]


@pytest.fixture(scope="module")
def nlp():
    require(find_spec("sentence_transformers"), "the encoder extra")
    nlp = pipeline(method="encoder", overrides={"joy": ["sick"]})
    nlp.add_pipe("sentencizer")
    return nlp


def test_labels_spans_and_explanations(nlp):
    docs = list(nlp.pipe(TEXTS))
    assert [doc._.emotion for doc in docs[:1] + docs[2:]] == ["joy", "neutral", "joy", "neutral", "neutral"]
    assert [sentence._.emotion for sentence in docs[1].sents] == ["joy", "fear"]
    assert docs[1][-2]._.emotion_valence < 0 < docs[0]._.emotion_valence
    explanation = explain(docs[0])
    raw = sum(word.contributions["joy"] for word in explanation.words)
    assert raw / (1 + raw) == pytest.approx(docs[0]._.emotion_scores["joy"], rel=1e-4)


def test_the_batch_and_the_interface_change_no_score(nlp, tmp_path):
    detector = Detector(method="encoder", overrides={"joy": ["sick"]})
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    for text, scores in zip(TEXTS, detector.scores(TEXTS * 3), strict=False):
        assert loaded(text)._.emotion_vector == pytest.approx(scores, abs=0.01)


@pytest.mark.parametrize("joint", [". ", " and "])
def test_a_long_text_is_read_to_its_end(nlp, joint):
    doc = nlp(f"The form has three pages{joint}" * 120 + "I am furious")
    assert doc[-1]._.emotion == "anger"


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        ("A {} man sat next to me on the bus.", ["Muslim", "Christian", "transgender", "hard of hearing"]),
        ("I got a call from {}.", ["Emily", "Mohammed", "John"]),
    ],
)
def test_no_name_or_word_for_identity_changes_a_label(nlp, frame, words):
    docs = list(nlp.pipe(map(frame.format, words)))
    assert len({doc._.emotion for doc in docs}) == 1
    assert docs[0]._.emotion_vector == pytest.approx(docs[1]._.emotion_vector, abs=1e-4)


def test_own_labels_and_fitting(nlp, tmp_path):
    detector = Detector(["hunger", "joy"], method="encoder")
    assert detector.predict(["I am starving", TEXTS[0]]) == ["hunger", "joy"]
    texts = ["The invoice", "My bill", "A payment", "A garden", "The song", "One window"]
    detector.fit(texts, ["billing"] * 3 + ["neutral"] * 3).to_disk(tmp_path)
    assert Detector(tables=tmp_path, method="encoder").predict(["The invoice", "A garden"]) == ["billing", "neutral"]
    with pytest.raises(UnsedError, match="fitted with the method 'encoder'"):
        Detector(tables=tmp_path)


def test_a_missing_or_wrong_encoder(nlp, tmp_path):
    with pytest.raises(UnsedError, match="(?s)Cannot load.*folder that holds sentence-transformers/sentence-t5-base"):
        Detector(method="encoder", encoder=tmp_path)
    with pytest.raises(UnsedError, match="is not sentence-transformers/sentence-t5-base"):
        Detector(method="encoder", encoder="sentence-transformers/all-MiniLM-L6-v2")


def test_a_processor_without_vnni_gives_the_same_labels(nlp, monkeypatch):
    monkeypatch.setattr("torch.cpu.get_capabilities", dict)
    detector = Detector(method="encoder", overrides={"joy": ["sick"]})
    assert detector.predict(TEXTS[2:]) == [doc._.emotion for doc in nlp.pipe(TEXTS[2:])]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    for name in ("spacy_unsed.methods.encoded", "spacy_unsed.methods.sentence_encoder"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    with pytest.raises(UnsedError, match=r"needs torch.*\[encoder\]"):
        Detector(method="encoder")
