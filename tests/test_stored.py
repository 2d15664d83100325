"""What users have stored must open in every later version, and damage must never give a wrong answer.

The files in stored/ are never made again. A new format gets new files beside them.
"""

import json
import shutil
from pathlib import Path

import pytest
import spacy
from conftest import TINY_EMOTIONS, pipeline
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin

from spacy_unsed import Detector, UnsedError, explain
from spacy_unsed.tables import Tables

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
        assert (tables.record, tables.parts()) == (original.record, original.parts())


def test_missing_and_newer_files(tmp_path):
    saved = shutil.copytree(STORED / "pipeline", tmp_path / "saved")
    next((saved / "unsed").glob("counts-*")).unlink()
    with pytest.raises(UnsedError, match="damaged.*unsed build"):
        spacy.load(saved)
    (saved / "unsed/tables.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(UnsedError, match="newer.*Upgrade"):
        pipeline(tables=saved / "unsed")("text")
    (saved / "unsed/settings.json").write_text(json.dumps({"format": 2, "settings": {}}))
    with pytest.raises(UnsedError, match="newer.*Upgrade"):
        spacy.load(saved)
