"""Fitting to a user's labels, and the commands around it. The rows are model-written."""

import csv
import json
import pickle
import zipfile
from collections import Counter
from itertools import product

import numpy as np
import pytest
import spacy
from conftest import pipeline, run

from spacy_unsed import Detector, UnsedError, explain
from spacy_unsed.methods.fitting import sample, weights
from spacy_unsed.methods.fitting.fitter import Fitter
from spacy_unsed.settings import Settings
from spacy_unsed.tables.folder import Tables

FRAMES = ["A question about the {}", "Please look at my {}", "Regarding the {} from Monday", "See the {} below"]
TOPICS = {
    "billing": ["invoice", "payment", "bill", "charge", "fee"],
    "shipping": ["parcel", "courier", "delivery", "package", "postman"],
    "neutral": ["garden", "song", "window", "lesson", "mountain"],
}
ROWS = [(frame.format(word), label) for label, words in TOPICS.items() for frame, word in product(FRAMES, words)]
ROWS += [("I am delighted", "joy"), ("What a lovely day", "Joy")]
TEXTS, LABELS = map(list, zip(*ROWS, strict=True))
UNSEEN = {
    "The invoices came": "billing",
    "Where is the shipment": "shipping",
    "I am so happy": "joy",
    "A door": "neutral",
}


@pytest.fixture(scope="module")
def fitted():
    return Detector(overrides={"neutral": ["fee"]}).fit(TEXTS, LABELS)


@pytest.fixture
def labelled(tmp_path):
    with (path := tmp_path / "labelled.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *ROWS, ("No label here", "")])
    return path


def test_new_labels_are_learned_and_explained(fitted):
    assert fitted.labels == ("billing", "joy", "shipping")
    assert dict(zip(UNSEEN, fitted.predict(list(UNSEEN)), strict=True)) == UNSEEN
    explanation = fitted.explain("The invoices came")
    assert max(explanation.words, key=lambda word: word.contributions["billing"]).text == "invoices"
    assert fitted.predict(["fee", "I am not happy"]) == ["neutral", "neutral"]
    assert fitted.valence(["I am furious"]) == pytest.approx(Detector().valence(["I am furious"]))


def test_the_folder_gives_the_same_answers_everywhere_and_holds_no_sentence(fitted, tmp_path):
    fitted.to_disk(folder := tmp_path / "mine")
    texts = [*UNSEEN, "fee"]
    expected = fitted.scores(texts).tolist()
    pipeline(tables=folder).to_disk(tmp_path / "pipeline")
    docs = list(spacy.load(tmp_path / "pipeline").pipe(texts))
    assert [doc._.emotion_vector.tolist() for doc in docs] == expected
    assert explain(docs[0]) == fitted.explain(texts[0])
    for detector in (Detector(tables=folder), pickle.loads(pickle.dumps(fitted))):
        assert detector.scores(texts).tolist() == expected
    assert "billing" in run("words", "--tables", folder).stdout
    [head] = folder.glob("head-*.zip")
    stored = zipfile.ZipFile(head).read("words.txt").decode() + (folder / "tables.json").read_text()
    assert "invoice" in stored
    assert not [text for text in TEXTS if text.lower() in " ".join(stored.lower().split())]
    with pytest.raises(UnsedError, match="fitted to the labels billing, joy, shipping"):
        Detector("ekman", tables=folder)


def test_a_set_keeps_the_labels_that_the_rows_lack(tmp_path):
    detector = Detector("feedback").fit(
        ["It broke again", "Works well", "Superb"], ["frustration", *["satisfaction"] * 2]
    )
    assert detector.predict(["It is baffling", "They are dishonest"]) == ["confusion", "distrust"]
    # No row was neutral, so no answer is.
    assert detector.predict(["The bus is at noon"]) != ["neutral"]
    detector.to_disk(tmp_path)
    assert Detector("feedback", tables=tmp_path).scores(TEXTS).tolist() == detector.scores(TEXTS).tolist()


def test_fitting_again_starts_afresh(fitted):
    again = Detector(overrides={"neutral": ["fee"]}).fit(TEXTS[:40], ["one", "other"] * 20).fit(TEXTS, LABELS)
    assert again.scores(TEXTS).tolist() == fitted.scores(TEXTS).tolist()


def test_what_is_fitted_is_what_runs():
    fitter = Fitter(Tables.load(None), Settings(), TEXTS, LABELS)
    problem = fitter._problem
    found = weights.fit_weights(problem, np.arange(len(TEXTS)))
    raw = problem.sample.scored(found["shares"], problem.gains(found, problem.sample.rows)).raw
    assert Detector().fit(TEXTS, LABELS).scores(TEXTS) == pytest.approx(raw / (1 + raw), abs=0.01)


@pytest.mark.parametrize("cells", [1, 7, 1000])
def test_gradients_against_differences_however_the_texts_are_cut(cells, monkeypatch):
    monkeypatch.setattr(sample, "PIECE_CELLS", cells)
    rng = np.random.default_rng(0)
    counts, truth, rows = np.array([3, 1, 4]), np.array([0, 2, 1]), np.array([0, 2, 3, 4, 2, 2, 5, 0])
    texts = sample.Sample(counts, counts * 1.0, rows, rng.random((8, 4)), rng.random((8, 2)))
    problem = weights.Problem(texts, truth, np.ones((4, 2)), 0.3, rng.normal(size=(6, 3)), np.arange(6) != 3)
    shapes = {"shares": (4, 2), "bias": 2, "directions": (3, 2), "words": (6, 2)}
    point = {name: rng.normal(size=shape) / 2 for name, shape in shapes.items()}

    def loss(at):
        odds = np.c_[texts.scored(np.exp(at["shares"]), problem.gains(at, rows)).raw, [0.3] * 3] ** weights.SHARPNESS
        return -np.log(odds[range(3), truth] / odds.sum(axis=1)).sum()

    batch = weights._batch(texts, np.array([2, 0, 1]))
    gradients = weights._gradients(problem, point | {"shares": np.exp(point["shares"])}, batch, np.ones(3))
    for name, shape in shapes.items():
        step = rng.normal(size=shape) * 1e-6
        assert (gradients[name] * (step[batch.words] if name == "words" else step)).sum() == pytest.approx(
            loss(point | {name: point[name] + step}) - loss(point), rel=1e-3
        )


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        (TEXTS, LABELS[1:], "62 texts and 61 labels"),
        ([], [], "no labelled rows"),
        (["glad", "sad"], ["joy", None], "missing or unusable label, first None at position 1"),
        (["glad", "sad"], ["joy", float("nan")], "missing or unusable label"),
        (["glad", None], ["joy", "sadness"], "missing or unusable text"),
        (["glad", "happy"], ["joy", "Joy"], "Every row has the label"),
        ([*TEXTS, "bill"], [*LABELS, "biling"], "'biling' has 1 of the 3 rows"),
        (["glad", "sad"], "js", "list or column of labels"),
    ],
)
def test_refusals(texts, labels, message):
    with pytest.raises(UnsedError, match=message):
        Detector().fit(texts, labels)


def test_tables_with_no_network_cannot_be_fitted(tiny_tables):
    with pytest.raises(UnsedError, match="with a network"):
        Detector(["joy", "sadness"], tables=tiny_tables).fit(["happy", "sad"], ["joy", "sadness"])


def test_the_train_command(labelled, tmp_path):
    done = run("train", labelled, "--map", "post=shipping", "-o", tmp_path / "mine")
    before, after = map(float, next(line for line in done.stdout.splitlines() if "Macro-F1" in line).split()[-2:])
    assert before < 0.6 < 0.9 < after
    assert "1 with no true label" in done.stderr
    labelled_rows = run("label", "--tables", tmp_path / "mine", input="text\nWhere is my parcel\n").stdout
    assert labelled_rows.splitlines()[1].split(",")[1] == "post"


def test_train_names_the_wrong_language(tmp_path):
    rows = "text,label\nIch bin heute so glücklich und froh,joy\nDas ist nicht gut und ich bin traurig,sadness\n"
    assert "2 texts seem to be in German" in run("train", "-o", tmp_path, input=rows).stderr
    assert "seem" not in run("train", "-o", tmp_path, "--lang", "de", input=rows).stderr


def test_evaluate_maps_labels_and_writes_the_wrong_rows(tmp_path):
    rows = "text,label\nI am glad,Happy\nA little uneasy,happy\nI am absolutely furious,cheerful\nA table,none\n"
    options = ["--map", "joy=happy,cheerful", "--map", "neutral=none", "--errors", tmp_path / "wrong.jsonl"]
    assert json.loads(run("evaluate", "--json", *options, input=rows).stdout)["accuracy"] == 0.5
    wrong = list(map(json.loads, (tmp_path / "wrong.jsonl").read_text().splitlines()))
    assert [(r["row"], r["label"], r["answer"], r["words"]) for r in wrong] == [
        (3, "joy", "anger", "furious"),
        (2, "joy", "fear", "uneasy"),
    ]


def test_pick_spreads_over_the_answers_and_repeats_no_text():
    texts = [
        *(f"The form has {n} pages" for n in range(20)),
        *["I am furious", "i am  FURIOUS"] * 30,
        "I am terrified",
        "I am glad",
        "",
    ]
    table = "id,text\n" + "".join(f"{i},{text}\n" for i, text in enumerate(texts))
    picked = list(csv.DictReader(run("pick", "-n", 8, input=table).stdout.splitlines()))
    assert Counter(row["suggestion"] for row in picked) == {"neutral": 5, "anger": 1, "fear": 1, "joy": 1}
    assert all(texts[int(row["row"]) - 1] == row["text"] and not row["label"] for row in picked)
