"""What 0.2.0 stores must open in every later version, with the answers that it had. The files are never made again.

The tables are a few rows of the English ones, with a cue file of their own, an override, a threshold and a fit.
"""

import json
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_unsed import Detector, explain

STORED = Path(__file__).parent / "stored" / "format-2"
ANSWERS = list(map(json.loads, (STORED / "answers.jsonl").read_text().splitlines()))
ROUNDING = 2e-3
"""The network's tables are rounded when they are loaded, and another processor may round a tie the other way."""


def stored_docs(vocab):
    return list(DocBin().from_disk(STORED / "docs.spacy").get_docs(vocab))


def assert_answers(docs):
    for doc, answer in zip(docs, ANSWERS, strict=True):
        assert answer == {
            "text": doc.text,
            "emotions": doc._.emotions,
            "scores": pytest.approx(doc[:]._.emotion_scores, abs=ROUNDING),
            "valence": pytest.approx(doc._.emotion_valence, abs=ROUNDING),
            "nodes": doc._.ontology_emotion_nodes,
            "words": [[word.text, word.context] for word in explain(doc).words if word.notable],
            "mentions": [
                [m.emotion, m.cue.text, str(m.experiencer), str(m.cause), m.character] for m in doc._.emotion_mentions
            ],
        }


def test_tables(tmp_path):
    Detector(tables=STORED / "tables").to_disk(tmp_path)
    texts = [answer["text"] for answer in ANSWERS]
    for detector in (Detector(tables=STORED / "tables"), Detector(tables=tmp_path)):
        assert detector.predict(texts) == [[*answer["emotions"], "neutral"][0] for answer in ANSWERS]
        scores = np.array([[answer["scores"][label] for label in detector.labels] for answer in ANSWERS])
        assert detector.scores(texts) == pytest.approx(scores, abs=ROUNDING)


def test_pipeline(tmp_path):
    spacy.load(STORED / "pipeline").to_disk(tmp_path)
    for nlp in map(spacy.load, (STORED / "pipeline", tmp_path)):
        # The stored Docs lend their parse, so that no parser is needed.
        parsed = (
            Doc(nlp.vocab).from_bytes(doc.to_bytes(exclude=["user_data", "spans"])) for doc in stored_docs(nlp.vocab)
        )
        assert_answers(nlp.pipe(parsed))


def test_docbin():
    assert_answers(stored_docs(spacy.blank("en").vocab))
