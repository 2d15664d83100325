import csv
import io
import json

import openpyxl
import pytest
from conftest import build, pipeline, run
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_unsed import UnsedError
from spacy_unsed.files.books import Unit, split
from spacy_unsed.files.sheets import open_sheet
from spacy_unsed.files.sheets.sheet import Hints

ROWS = [
    ["id", "review", "when"],
    ["007", "I am delighted, really", "01/02/2024"],
    ["008", "", ""],
    ["009", "The café was\nfilthy; “yuck”", "=1+1"],
]
LABELS = ["joy", "", "disgust"]


def as_csv(rows, **dialect):
    csv.writer(buffer := io.StringIO(), **dialect).writerows(rows)
    return buffer.getvalue()


def table(text, **dialect):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline=""), **dialect))


def save(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def test_csv(tmp_path):
    result = run("label", save(tmp_path / "a.csv", as_csv(ROWS)))
    rows = table(result.stdout)
    assert [list(row.values())[:3] for row in rows] == ROWS[1:]
    assert [row["emotion"] for row in rows] == LABELS
    assert (rows[0]["emotion_words"], rows[0]["emotion_known"], rows[1]["emotion_joy"]) == ("delighted", "1.0", "")
    assert "'review'" in result.stderr
    assert "joy 50.0%" in result.stderr


@pytest.mark.parametrize(
    "content",
    [
        as_csv(ROWS, delimiter=";").encode("cp1252"),
        as_csv(ROWS, lineterminator="\n").encode("utf-8-sig"),
        as_csv(ROWS, delimiter="\t").encode("utf-16"),
        as_csv([["Reviews"], ["Exported", "today"], [], *ROWS]),
        as_csv([["Reviews", "", ""], *ROWS], quoting=csv.QUOTE_ALL),
        "sep=;\n" + as_csv(ROWS, delimiter=";"),
        as_csv([["id", " REVIEW ", "when"], ROWS[1], ["008"], [*ROWS[3], ""]]),
    ],
    ids=["semicolons", "mark", "utf-16", "title", "padded title", "sep", "ragged"],
)
@pytest.mark.parametrize("column", [None, "Review"])
def test_files_as_people_save_them(tmp_path, content, column):
    sheet = open_sheet(save(tmp_path / "a.csv", content), Hints(column))
    assert (list(sheet.rows()), sheet.text_column(column)) == (ROWS[1:], 1)


@pytest.mark.parametrize(
    ("name", "content", "cells"),
    [
        ("a.csv", "text\nglad, really\nsad, very\n", ["glad, really", "sad, very"]),
        ("a.tsv", 'text\tn\n"Great" stuff\t1\n5" wide\t2\n', ['"Great" stuff', '5" wide']),
        ("a.csv", "text,n\n" + "x" * 300_000 + ",1\n", ["x" * 300_000]),
        ("a.csv", "review_id,remark\n1,it came on time\n", ["it came on time"]),
        ("a.json", '["glad", null]', ["glad", None]),
        ("a.json", '{"text": "a"}\n{"text": "b"}\n', ["a", "b"]),
    ],
    ids=lambda value: str(value)[:14],
)
def test_awkward_tables(tmp_path, name, content, cells):
    sheet = open_sheet(save(tmp_path / name, content))
    assert [row[sheet.text_column(None)] for row in sheet.rows()] == cells


@settings(max_examples=60)
@given(
    st.lists(
        st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=8), min_size=2, max_size=2),
        max_size=5,
    )
)
def test_any_cells_are_read_as_written(tmp_path_factory, rows):
    path = save(tmp_path_factory.mktemp("cells") / "a.csv", as_csv([["id", "text"], *rows]))
    assert list(open_sheet(path).rows()) == rows


@given(
    st.sampled_from([".csv", ".tsv", ".json", ".jsonl", ".xlsx", ".csv.gz"]),
    st.binary(max_size=40) | st.text('a,;"\n\r\t{}[]:1', max_size=30).map(str.encode),
)
def test_damaged_files_give_rows_or_a_clear_error(tmp_path_factory, suffix, data):
    path = save(tmp_path_factory.mktemp("damage") / f"file{suffix}", data)
    try:
        sheet = open_sheet(path)
        assert all(len(row) == len(sheet.columns) for row in sheet.rows())
    except UnsedError as error:
        assert path.name in str(error)


def test_jsonl_keeps_its_records_and_an_existing_emotion(tmp_path):
    records = [{"text": "I am glad", "n": {"a": [1]}}, {"text": None, "Emotion": "mine"}]
    result = run("label", save(tmp_path / "a.jsonl", "\n".join(map(json.dumps, records))))
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["n"], first["unsed_emotion"], "Emotion" in first) == ({"a": [1]}, "joy", False)
    assert (second["Emotion"], second["unsed_emotion"]) == ("mine", None)


def test_text_never_becomes_a_formula(tmp_path):
    path = save(tmp_path / "a.json", json.dumps([{"text": "=) ok", "@x": "-5", "y": "\x1b[0m"}]))
    run("label", path, "-o", tmp_path / "b.csv")
    [row] = table((tmp_path / "b.csv").read_text("utf-8"))
    assert (row["text"], row["'@x"], row["emotion_words"]) == ("'=) ok", "-5", "'=)")
    run("label", path, "-o", tmp_path / "b.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "b.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=) ok", "s")


def test_output_is_replaced_only_when_complete(tmp_path):
    path = save(tmp_path / "a.csv", "id,text\n" + "1,glad\n" * 5000 + "2,glad, and more\n")
    output = save(tmp_path / "out.csv", "earlier")
    assert "line 5002" in run("label", path, "-o", output, fails=True).stderr
    assert (output.read_text(), len(list(tmp_path.iterdir()))) == ("earlier", 2)


@pytest.mark.parametrize(
    ("unit", "pieces"),
    [
        (Unit.SENTENCE, ["Mr. J. Hill was not\nsad.", "“Why?” she asked.", "i see.", "Next"]),
        (Unit.PARAGRAPH, ["Mr. J. Hill was not\nsad. “Why?” she asked. i see.", "Next"]),
        (Unit.LINE, ["Mr. J. Hill was not", "sad. “Why?” she asked. i see.", "Next"]),
    ],
)
def test_units(unit, pieces):
    text = " Mr. J. Hill was not\nsad. “Why?” she asked. i see.\n \nNext\n"
    assert [text[start:end] for start, end in split(text, unit, ["mr"])] == pieces


def test_sentences_follow_the_abbreviations_in_the_tables_own_cues(tmp_path):
    tables = build(tmp_path, ["happy cake"], "--cues", save(tmp_path / "cues.toml", 'abbreviations = "approx"'))
    result = run("label", "--tables", tables, "-e", "joy", "--by", "sentence", input="Approx. Ten cakes. Happy.")
    assert [row["text"] for row in table(result.stdout)] == ["Approx. Ten cakes.", "Happy."]


def test_a_book_past_spacys_limit(tmp_path):
    text = (
        "Legal\n*** START OF THE PROJECT GUTENBERG EBOOK A ***\n"
        + "She was not\nsad that day. He was furious.\n\n" * 26_000
    )
    path = save(tmp_path / "book.txt", text.replace("\n", "\r\n"))
    rows = table(run("label", path).stdout)
    assert [row["emotion"] for row in rows] == ["neutral", "anger"] * 26_000
    assert text[int(rows[-1]["start"]) : int(rows[-1]["end"])] == rows[-1]["text"] == "He was furious."
    assert run("label", path, "--by", "document", "-o", tmp_path / "b.jsonl").stderr.count("anger 100.0%") == 1


def test_folders_and_standard_input(tmp_path):
    save(tmp_path / "b.txt", "I am\nglad")
    save(tmp_path / "a.txt", "I am sad")
    assert [(r["file"], r["emotion"]) for r in table(run("label", tmp_path).stdout)] == [
        ("a.txt", "sadness"),
        ("b.txt", "joy"),
    ]
    assert [r["emotion"] for r in table(run("label", input="I am not happy\nglad\n").stdout)] == ["sadness", "joy"]
    assert table(run("label", input="I am not happy").stdout)[0]["emotion_words"] == "not happy"
    assert [r["emotion"] for r in table(run("label", "-", input=as_csv(ROWS)).stdout)] == LABELS
    assert json.loads(run("label", input='{"text": "I am sad"}\n').stdout)["emotion"] == "sadness"


@pytest.mark.parametrize("text", ["Juna saapuu kello kahdeksan\nVieraat odottavat meitä", "12\n13\n14"])
def test_few_known_words_are_remarked_on(text):
    assert "Few of the words are known" in run("label", input=text).stderr


def test_choosing_the_detector(tmp_path, tiny_tables):
    def label(*options):
        [row] = table(run("label", *options, input="That was sick, I am jealous").stdout)
        return row.get("emotion") or row["ontology_emotion"]

    assert label("--detector", "ontology") == "anger"
    assert label("-e", "envy,awe") == "envy"
    assert label("-e", save(tmp_path / "e.yaml", "green: [jealous, envious]")) == "green"
    assert (
        label("--overrides", "joy=sick")
        == label("--overrides", save(tmp_path / "o.json", '{"joy": ["sick"]}'))
        == "joy"
    )
    assert label("--tables", tiny_tables, "-e", "joy") == "neutral"
    pipeline(emotions=["envy"]).to_disk(tmp_path / "saved")
    assert label("--pipeline", tmp_path / "saved") == "envy"
    assert label("--pipeline", tmp_path / "saved", "--threshold", 1) == "neutral"


def test_the_papers_method_through_a_pipeline(parser):
    result = run(
        "label", "--pipeline", "en_core_web_sm", "--method", "paper", input="They were terrified\nShe is not sad"
    )
    assert [row["emotion"] for row in table(result.stdout)] == ["fear", "neutral"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "--column: 'a', 'b'"),
        (["-c", "x"], "no column 'x'. Its columns are 'a', 'b'"),
        (["-c", "a", "-o", "x.pdf"], "Cannot write .pdf"),
        (["-e", "missing.yaml"], "Cannot open missing.yaml"),
        (["--pipeline", "nonesuch"], "Cannot load the pipeline"),
        (["--method", "paper"], "--pipeline en_core_web_sm"),
        (["--detector", "ontology", "-e", "isear"], "other detector"),
        (["-c", "a", "--by", "chapter"], "by sentence, line or paragraph"),
    ],
)
def test_mistakes(tmp_path, options, message):
    path = save(tmp_path / "a.csv", "a,b\nthis is some text,and this is too\n")
    assert message in run("label", path, *options, fails=True).stderr
