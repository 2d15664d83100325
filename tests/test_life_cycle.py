"""The components behave as spaCy's own do when a pipeline is loaded, changed, sourced or evaluated."""

import pickle
import shutil

import pytest
import spacy
from conftest import TINY_EMOTIONS, pipeline
from spacy.cli.evaluate import evaluate
from spacy.tokens import DocBin
from spacy.util import ignore_error

from spacy_unsed import UnsedError


@pytest.fixture
def saved(tmp_path, tiny_tables):
    tables = shutil.copytree(tiny_tables, tmp_path / "tables")
    nlp = pipeline(tables=tables, emotions=TINY_EMOTIONS, overrides={"joy": ["$$"]})
    nlp.add_pipe("ontology_emotion")
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tables)
    return tmp_path / "saved"


def test_config_given_to_load_wins(saved):
    assert spacy.load(saved)("so sad")._.emotion == "sadness"
    nlp = spacy.load(saved, config={"components.unsed.threshold": 1.0, "components.ontology_emotion.context": False})
    assert (nlp("so sad")._.emotion, nlp("not sad")._.ontology_emotion) == ("neutral", "sadness")
    assert nlp.get_pipe("unsed").settings.overrides == {"joy": ["$$"]}
    bundled = spacy.load(saved, config={"components": {"unsed": {"tables": None, "emotions": "ekman"}}})
    assert bundled("I am terrified")._.emotion == "fear"


def test_reconfigure_keeps_the_config_true(saved, tmp_path):
    nlp = pickle.loads(pickle.dumps(spacy.load(saved)))
    nlp.get_pipe("unsed").reconfigure({"threshold": 1.0})
    assert nlp.config["components"]["unsed"]["threshold"] == 1.0
    nlp.to_disk(tmp_path / "again")
    assert spacy.load(tmp_path / "again")("so sad")._.emotion == "neutral"


@pytest.mark.parametrize("changes", [{"treshold": 0.3}, {"emotions": {"joy": ["xqzzv"]}}, {"tables": "gone"}])
def test_a_refused_change_changes_nothing(saved, changes):
    nlp = spacy.load(saved)
    before = nlp.config.to_str(), nlp.get_pipe("unsed").to_bytes()
    with pytest.raises(UnsedError):
        nlp.get_pipe("unsed").reconfigure(changes)
    assert (nlp.config.to_str(), nlp.get_pipe("unsed").to_bytes()) == before


def test_a_wrong_path_fails_when_it_is_given():
    with pytest.raises(UnsedError, match="no tables"):
        pipeline(tables="gone")
    with pytest.raises(UnsedError, match="gone"):
        pipeline("ontology_emotion", ontology="gone.owl")
    nlp = spacy.util.load_model_from_config(
        pipeline().config.merge({"components": {"unsed": {"tables": "gone"}}}), auto_fill=True
    )
    with pytest.raises(UnsedError, match="no tables"):
        nlp.initialize()


def test_the_error_handler_gets_only_the_docs_at_fault():
    nlp = pipeline(method="paper", context=False)
    docs = [nlp.make_doc(text) for text in ("happy", "untagged", "sad")]
    docs[0][0].pos_ = docs[2][0].pos_ = "ADJ"
    with pytest.raises(UnsedError, match="tagger"):
        list(nlp.pipe(docs))
    nlp.set_error_handler(ignore_error)
    assert [doc._.emotion for doc in nlp.pipe(docs)] == ["joy", "sadness"]


def test_spacy_evaluate_shows_the_scores(saved, tmp_path):
    nlp = spacy.blank("en")
    docs = [nlp(text) for text in ("happy", "sad", "glad")]
    for doc, label in zip(docs, ("joy", "sadness", "sadness"), strict=True):
        doc.cats = {label: 1.0}
    DocBin(docs=docs).to_disk(tmp_path / "dev.spacy")
    assert evaluate(str(saved), tmp_path / "dev.spacy")["cats_score"] == pytest.approx(2 / 3)
    assert pipeline().config["training"]["score_weights"]["emotion_macro_f"] == 1


def test_a_disabled_detector_still_owns_its_names():
    nlp = pipeline()
    nlp.disable_pipe("unsed")
    with pytest.raises(UnsedError, match="overwritten"):
        nlp.add_pipe("unsed", name="second")


@pytest.mark.parametrize("name", ["second", "unsed"])
def test_a_sourced_detector_cannot_overwrite_another(name, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("unsed", name="first")
    nlp.add_pipe("unsed", name=name, source=pipeline(emotions="isear"))
    for use in (lambda: nlp("glad"), nlp.to_bytes, lambda: nlp.to_disk(tmp_path)):
        with pytest.raises(UnsedError, match="overwritten"):
            use()


def test_two_sourced_detectors_are_not_saved_together(tmp_path):
    nlp = spacy.blank("en")
    for name in ("first", "second"):
        nlp.add_pipe("unsed", name=name, source=pipeline())
    with pytest.raises(UnsedError, match="overwritten"):
        nlp.to_disk(tmp_path)
