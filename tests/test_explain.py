"""`explain`, `words` and `evaluate`: the commands that show why, and how well."""

import csv
import json

import pytest
from conftest import run

from spacy_unsed import explain
from spacy_unsed.results.explanation import describe
from spacy_unsed.scoring.metrics import evaluate


def test_contributions_add_up_to_the_scores(nlp):
    doc = nlp("It rained. I was scared, but now I am over the moon 😀")
    explanation = explain(doc[3:])
    for label, score in doc[3:]._.emotion_scores.items():
        raw = sum(word.contributions[label] for word in explanation.words)
        assert (raw, raw / (raw + 1)) == pytest.approx((explanation.raw_scores[label], score), rel=1e-4)
    assert [explanation.text[word.start : word.end] for word in explanation.words][-2:] == ["over the moon", "😀"]
    assert explain(doc, "ontology_emotion").raw_scores == pytest.approx(doc._.ontology_emotion_scores, abs=1e-5)


@pytest.mark.parametrize(
    ("text", "word", "context"),
    [
        ("No, she is no longer sad", "sad", "negated by no longer"),
        ("I don't feel sad", "sad", "negated by n't"),
        ("It is pain-free", "pain", "negated by free"),
        ("I am very glad", "glad", "intensified by very"),
        ("I am a bit sad", "sad", "softened by a bit"),
        ("I was sad, but it is lovely", "sad", "faded by but"),
        ("I used to love it", "love", "made unreal by used to"),
        ("“How can you?” cried her aunt.", "cried", "only tells who speaks"),
        ("“Run!” she cried.", "cried", "only tells who speaks"),
        ("The guard cried, “Halt!”", "cried", "only tells who speaks"),
        ("joyless cheer", "cheer", "overruled by joyless"),
        ("Send it to Joy Patel", "Joy", "part of a name"),
    ],
)
def test_context_is_named(nlp, text, word, context):
    [found] = [found for found in explain(nlp(text)).words if found.text == word]
    assert found.notable
    assert describe(found).endswith(context)


def test_users_text_stays_text(nlp):
    page = explain(nlp('<script>alert("glad")</script> happy'))._repr_html_()
    assert "<script" not in page
    assert ">happy</mark>" in page
    assert "\x1b" not in run("explain", "\x1b]0;title\x07 not sad").stdout


def test_the_command():
    assert "sad: negated by not" in run("explain", "She is not sad").stdout
    data = json.loads(run("explain", "-", "--json", input="😭" * 5000).stdout)
    assert (data["label"], len(data["words"])) == ("sadness", 5000)


def test_words(tmp_path):
    (seeds := tmp_path / "e.yaml").write_text("joy: [happy, glad, terrified, xqzzv]\nfear: [afraid, scared]")
    shown = run("words", "-e", seeds, "-o", tmp_path / "words.csv").stdout
    assert "frightened" in shown.partition("fear:")[2]
    assert [line for line in shown.splitlines() if line.startswith("!")] == [
        "! The seed 'terrified' of joy fits fear better.",
        "! The seed 'xqzzv' of joy is unknown.",
    ]
    with (tmp_path / "words.csv").open(encoding="utf-8") as file:
        exported = {row["word"]: row["emotion"] for row in csv.DictReader(file)}
    assert (exported["delighted"], exported["table"]) == ("joy", "neutral")
    assert "furious" in run("words", "--detector", "ontology", "--top", 500).stdout


def test_measures_by_hand():
    result = evaluate(["a", "a", "a", "b"], ["a", "a", "neutral", "a"])
    assert result.per_label["a"] == pytest.approx({"precision": 2 / 3, "recall": 2 / 3, "f1": 2 / 3, "support": 3})
    assert (result.labels, result.confusion) == (["a", "b", "neutral"], [[2, 0, 1], [1, 0, 0]])
    assert (result.macro_f1, result.accuracy) == pytest.approx((1 / 3, 1 / 2))
    low, high = evaluate(["a", "b"] * 500, ["a", "b", "a", "a"] * 250).interval
    assert 0.69 < low < (0.8 + 2 / 3) / 2 < high < 0.77


def test_evaluate_command():
    rows = "text,Label\nI am glad,Joy\nI am sad,joy\nA table,neutral\n,joy\nI am sad,\n"
    data = json.loads(run("evaluate", "--json", "--sweep", input=rows).stdout)
    assert (data["rows"], data["macro_f1"]) == (3, pytest.approx((2 / 3 + 1) / 2))
    assert {"threshold": data["method"]["threshold"], "macro_f1": data["macro_f1"]} in data["sweep"]
    assert "Macro-F1 0.833 (95% bootstrap interval" in run("evaluate", input=rows).stdout
