"""Both components, through all that spaCy can do to a Doc or a pipeline."""

import json
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
import spacy
from conftest import TINY_EMOTIONS, pipeline
from spacy.tokens import Doc, DocBin, Span
from spacy.training import Example

from spacy_unsed import UnsedError
from spacy_unsed.language.pack import DATA

TEXT = "I am so happy in New York. She is not sad. We were terrified of the dog."
TEXTS = [TEXT, "I am furious", "", "The table"]
both = pytest.mark.parametrize("name", ["emotion", "ontology_emotion"])


def results(target, name="emotion"):
    return target._.get(name), target._.get(name + "_scores"), [t._.get(name + "_vector").tolist() for t in target]


def python(tmp_path, code):
    (script := tmp_path / "script.py").write_text(code)
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert not done.returncode, done.stderr
    return done.stdout.strip()


def test_attributes(nlp):
    doc = nlp("I am happy and also terrified")
    assert (
        list(doc._.emotion_scores)
        == list(nlp.get_pipe("unsed").labels)
        == ["anger", "disgust", "fear", "joy", "sadness", "surprise"]
    )
    assert {type(score) for score in doc._.emotion_scores.values()} == {float}
    assert doc._.emotions[0] == doc._.emotion
    assert set(doc._.emotions[:2]) == {"fear", "joy"}
    assert doc[2]._.emotion_vector.dtype == np.float32
    assert (doc[2]._.emotion, doc[3]._.emotion, doc[3:]._.emotion, doc[2:2]._.emotions) == (
        "joy",
        "neutral",
        "fear",
        [],
    )


@both
def test_sentences_score_as_they_would_alone(nlp, name):
    doc = nlp(TEXT)
    assert [sentence._.get(name) for sentence in doc.sents] == ["joy", "neutral", "fear"]
    assert [results(sentence, name) for sentence in doc.sents] == [results(nlp(s.text), name) for s in doc.sents]
    assert results(doc[:], name) == results(doc, name)


@both
def test_as_doc_and_from_docs(nlp, name):
    doc = nlp(TEXT)
    pieces = [sentence.as_doc(copy_user_data=True) for sentence in doc.sents]
    assert [results(piece, name) for piece in pieces] == [results(sentence, name) for sentence in doc.sents]
    parts = [pieces[2], nlp("I am furious"), pieces[0], nlp("She is sad"), pieces[1]]
    joined = Doc.from_docs(parts)
    assert results(joined, name)[2] == [vector for part in parts for vector in results(part, name)[2]]
    assert joined[len(parts[0]) :][:3]._.get(name) == "anger"


@both
def test_retokenizing(nlp, name):
    doc = nlp(TEXT)
    label, scores, vectors = results(doc, name)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[2:4])
        retokenizer.split(doc[6], ["Yo", "rk"], [doc[6], doc[6]])
    assert results(doc, name)[:2] == (label, scores)
    assert doc[2]._.get(name + "_vector") == pytest.approx(np.add(vectors[2], vectors[3]))
    assert results(doc, name)[2][7:] == vectors[7:]


@both
def test_unprocessed_text_never_passes_for_neutral(nlp, name):
    lost = next(DocBin().from_bytes(DocBin(docs=[nlp(TEXT)]).to_bytes()).get_docs(nlp.vocab))
    partly = Doc.from_docs([nlp("I am glad."), nlp.make_doc("I am sad.")], exclude=["spans"])
    for target in (nlp.make_doc(TEXT), nlp.make_doc(TEXT)[0], lost, nlp(TEXT)[:3].as_doc(), partly, partly[5:]):
        with pytest.raises(UnsedError, match="store_user_data=True"):
            target._.get(name)
    assert partly[:3]._.get(name) == "joy"


def test_running_again_replaces_the_results(nlp):
    doc = nlp("I am furious")
    assert doc[2]._.emotion == "anger"
    pipeline(emotions=["joy", "rage"]).get_pipe("unsed")(doc)
    assert (doc._.emotion, doc[2]._.emotion) == ("rage", "rage")


def test_two_pipelines_and_two_sets():
    nlp, other = pipeline(), pipeline(emotions="isear")
    nlp.add_pipe("unsed", name="mood", config={"emotions": "feedback", "extension": "mood"})
    first, second = nlp("How confusing"), other("I feel guilty")
    assert (first._.mood, first._.emotion, second._.emotion) == ("confusion", "surprise", "guilt")
    with pytest.raises(UnsedError, match="overwritten"):
        nlp.add_pipe("unsed", name="again")


def test_memory_zone():
    nlp = pipeline()
    for _ in range(2):
        with nlp.memory_zone():
            assert [doc._.emotion for doc in nlp.pipe(["zzyzx #SoScared", "I am overjoyed"])] == ["fear", "joy"]


@pytest.mark.parametrize("start", ["spawn", *["fork"] * (sys.platform == "linux")])
def test_several_processes(nlp, tmp_path, start):
    code = f"""
import json, multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({start!r})
    nlp = spacy.blank("en")
    nlp.add_pipe("ontology_emotion")
    nlp.add_pipe("unsed", config={{"extension": "mood"}})
    docs = nlp.pipe({TEXTS!r}, n_process=2, batch_size=1)
    print(json.dumps([(d._.mood_scores, d._.ontology_emotion_path, [s.kb_id_ for s in d.spans["ontology_emotion"]]) for d in docs]))
"""
    # With some builds of numpy, a score's last bit depends on the size of its batch.
    expected = [
        [
            pytest.approx(d._.emotion_scores, abs=1e-6),
            d._.ontology_emotion_path,
            [s.kb_id_ for s in d.spans["ontology_emotion"]],
        ]
        for d in nlp.pipe(TEXTS)
    ]
    assert json.loads(python(tmp_path, code)) == expected


def test_docbin_in_a_fresh_process_that_loads_no_tables(nlp, tmp_path):
    DocBin(docs=nlp.pipe(TEXTS), store_user_data=True).to_disk(tmp_path / "docs.spacy")
    code = """
import sys, spacy
from spacy.tokens import DocBin
doc = next(DocBin().from_disk("docs.spacy").get_docs(spacy.blank("en").vocab))
print([s._.emotion for s in doc.sents], doc[:4]._.ontology_emotion_path, {"spacy_unsed.tables.folder", "spacy_unsed.cli", "rdflib"} & set(sys.modules))
"""
    assert python(tmp_path, code) == "['joy', 'neutral', 'fear'] ['joy', 'cheerfulness', 'happiness'] set()"


@both
def test_pickle_and_bytes(nlp, name):
    fresh = pipeline(emotions=["awe"])
    fresh.add_pipe("ontology_emotion", config={"method": "paper"})
    fresh.add_pipe("sentencizer")
    for doc in (
        pickle.loads(pickle.dumps(nlp))(TEXT),
        pickle.loads(pickle.dumps(nlp(TEXT))),
        fresh.from_bytes(nlp.to_bytes())(TEXT),
    ):
        assert results(doc, name) == results(nlp(TEXT), name)


def test_a_saved_pipeline_carries_its_tables_ontology_and_settings(tmp_path, tiny_tables):
    tables = shutil.copytree(tiny_tables, tmp_path / "tables")
    (ontology := tmp_path / "tree.yaml").write_text("weather: [rain, sun]")
    emotions = dict(reversed(TINY_EMOTIONS.items()))
    nlp = pipeline(tables=tables, emotions=emotions, overrides={"joy": [":(", "#tag", "@name", "$$"]})
    nlp.add_pipe("ontology_emotion", config={"ontology": str(ontology)})
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tables)
    ontology.write_text("other: [words]")
    loaded = spacy.load(tmp_path / "saved")
    assert loaded.get_pipe("unsed").labels == ("sadness", "joy")
    assert [loaded(text)._.emotion for text in (":(", "#tag", "@name", "$$", "sad")] == ["joy"] * 4 + ["sadness"]
    assert results(loaded("sad rain")) == results(nlp("sad rain"))
    assert loaded("sad rain")._.ontology_emotion_path == ["weather", "rain"]


def test_evaluate(nlp):
    rows = [("I am glad", {"joy": 1}), ("I am sad", {"joy": 1}), ("A table", {"joy": 0}), ("I am scared", {})]
    scores = nlp.evaluate([Example.from_dict(nlp.make_doc(text), {"cats": cats}) for text, cats in rows])
    assert scores["emotion_accuracy"] == pytest.approx(2 / 3)
    assert scores["emotion_macro_f"] == scores["ontology_emotion_macro_f"] == pytest.approx((2 / 3 + 1) / 2)
    assert scores["emotion_f_per_type"]["joy"] == pytest.approx({"p": 1, "r": 0.5, "f": 2 / 3})


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"emotions": {"joy": ["glad", "xqzzv"]}}, "'xqzzv' of 'joy'.*spelling"),
        ({"emotions": {"joy": []}}, "empty"),
        ({"emotions": ["joy", "Neutral"]}, "neutral.*rename"),
        ({"emotions": ["joy", "joy"]}, "twice"),
        ({"emotions": []}, "from 1 to"),
        ({"emotions": "eckman"}, "Choose from ekman"),
        ({"emotions": {":)": ["glad"]}}, "cannot store"),
        ({"overrides": {"love": ["x"]}}, "Choose from anger"),
        ({"overrides": {"joy": ["x"], "fear": ["x"]}}, "Keep one"),
        ({"overrides": {"joy": ["!"]}}, "punctuation"),
        ({"threshold": 30}, "from 0 to 1"),
        ({"method": "best"}, "paper"),
        ({"extension": "my mood"}, "must be a name"),
        ({"tables": "no/such/folder"}, "no tables.*unsed build"),
        ({"lang": "fi"}, "No tables are bundled.*--lang fi"),
        ({"lang": "de", "tables": str(DATA / "tables")}, "language 'en'.*--lang de"),
    ],
)
def test_errors_name_cause_and_remedy(config, message):
    with pytest.raises(UnsedError, match=message):
        pipeline(**config)


def test_another_packages_extension_is_left_alone():
    Span.set_extension("taken_scores", default=7)
    try:
        with pytest.raises(UnsedError, match="taken_scores already belongs.*extension"):
            pipeline(extension="taken")
        assert Span.get_extension("taken_scores")[0] == 7
        assert not Doc.has_extension("taken")
    finally:
        Span.remove_extension("taken_scores")
