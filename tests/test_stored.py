"""What users have stored must open in every later version, and damage must never give a wrong answer.

The files in stored/ are never made again. A new format gets new files beside them.
"""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import spacy
from conftest import TINY_EMOTIONS, pipeline
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_unsed import Detector, UnsedError, explain
from spacy_unsed.language import morphology
from spacy_unsed.language.pack import Pack
from spacy_unsed.tables import folder
from spacy_unsed.tables.folder import Tables

STORED = Path(__file__).parent / "stored" / "format-1"


def test_tables():
    tables = Tables.load(STORED / "tables")
    counts = tables.layers[0]
    assert (counts.frequencies[counts.rows["cake"]], counts.column("happi")[counts.rows["cake"]]) == (4, 3)
    assert tables.vectors.words == ["happy", "glad", "sad", "cake", "rain"]
    assert Detector(TINY_EMOTIONS, tables=STORED / "tables").predict(["cake", "rain"]) == ["joy", "sadness"]


def test_pipeline():
    doc = spacy.load(STORED / "pipeline")("zorbly rain")
    assert (doc[0]._.emotion, doc[1]._.emotion, doc._.ontology_emotion_path) == ("joy", "sadness", ["weather", "rain"])


def test_docbin():
    [doc] = DocBin().from_disk(STORED / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert (doc.text, doc._.emotion, doc[:3]._.emotion) == ("not sad, happy sun", "joy", "neutral")
    assert doc[:]._.emotion_scores == pytest.approx(doc._.emotion_scores)
    assert explain(doc).words[1].context == "negated by not"
    assert doc._.ontology_emotion_nodes == {"weather": 0.5, "rain": 0, "sun": 0.5}


@given(st.data())
def test_damaged_tables_are_refused(data):
    original = Tables.load(STORED / "tables")
    name = data.draw(st.sampled_from(sorted(original.files)))
    content = original.files[name]
    start = data.draw(st.integers(0, len(content) - 1))
    damaged = (
        content[:start]
        + data.draw(st.binary(max_size=3))
        + content[start + data.draw(st.sampled_from([1, 2, 10**6])) :]
    )
    try:
        tables = Tables.from_files(original.files | {name: damaged})
    except UnsedError as error:
        assert "damaged" in str(error) or "newer" in str(error)
    else:
        # Only the record's white space can change unnoticed.
        assert tables.files == original.files


def test_missing_and_newer_files(tmp_path):
    saved = shutil.copytree(STORED / "pipeline", tmp_path / "saved")
    next((saved / "unsed").glob("counts-*")).unlink()
    with pytest.raises(UnsedError, match="damaged.*unsed build"):
        spacy.load(saved)
    (saved / "unsed/tables.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(UnsedError, match="newer.*Upgrade"):
        pipeline(tables=saved / "unsed")("text")
    (saved / "unsed/settings.json").write_text(json.dumps({"format": 99, "settings": {}}))
    with pytest.raises(UnsedError, match="newer.*Upgrade"):
        spacy.load(saved)


def test_a_pipeline_gives_the_answers_that_it_had_and_keeps_them_when_saved_again(tmp_path):
    spacy.load(STORED / "pipeline").to_disk(tmp_path)
    for nlp in map(spacy.load, (STORED / "pipeline", tmp_path)):
        for answer in map(json.loads, (STORED / "answers.jsonl").read_text().splitlines()):
            doc = nlp(answer["text"])
            assert (doc._.emotions, doc._.ontology_emotion_nodes) == (answer["emotions"], answer["nodes"]), doc
            assert doc._.emotion_scores == pytest.approx(answer["scores"], abs=1e-6), doc


def test_what_is_saved_needs_no_data_of_the_package(tmp_path, monkeypatch):
    nlp = pipeline(emotions="plutchik")
    nlp.add_pipe("ontology_emotion")
    nlp.to_disk(tmp_path / "saved")
    monkeypatch.setattr(Pack, "cue_text", lambda *_: pytest.fail("read the installed cues"))
    monkeypatch.setattr(folder, "bundled_catalogue_text", lambda *_: pytest.fail("read the installed seeds"))
    text = "I am not sad, I am over the moon"
    before, after = nlp(text), spacy.load(tmp_path / "saved")(text)
    assert (after._.emotion_scores, after._.ontology_emotion) == (before._.emotion_scores, "joy")


def test_dutch_tables_from_an_older_snowball():
    """They were built, and these scores taken, with PyStemmer 2.2, whose Dutch stems are not those of 3."""
    detector = Detector({"blij": ["gelukkig"], "droef": ["verdrietig"]}, tables=STORED / "dutch")
    scores = detector.scores(["liedjes", "tranen", "vrolijke kinderen"])
    assert scores == pytest.approx(
        np.array(
            [
                [0.17535999417304993, 0.009399999864399433],
                [7.000000186963007e-05, 0.23896999657154083],
                [0.17535999417304993, 0.009399999864399433],
            ]
        ),
        abs=1e-5,
    )


def test_words_keep_their_stems_under_another_snowball(tiny_tables, monkeypatch):
    texts = ["happy cake", "sad rain", "sun"]
    expected = Detector(TINY_EMOTIONS, tables=tiny_tables).scores(texts)
    monkeypatch.setattr(folder, "snowball_version", lambda: "99")
    other = SimpleNamespace(stemWord=lambda word: word[:2], stemWords=lambda words: [word[:2] for word in words])
    monkeypatch.setattr(morphology, "_snowball", lambda _: other)
    assert Detector(TINY_EMOTIONS, tables=tiny_tables).scores(texts).tolist() == expected.tolist()


def test_norwegian_is_stemmed():
    assert Tables.empty("nb", stemmed=True, window=16).stemmer.stems(["hunden", "hundene"]) == ["hund", "hund"]
