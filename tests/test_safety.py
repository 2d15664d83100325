"""The commands account for every row, damage no file, and refuse quickly what is past a limit."""

import gzip
import json
import shutil
import time
from datetime import date, datetime

import openpyxl
import pytest
from conftest import run
from test_sheets import CASES, HAPPY, SAD, SRT, saved, texts, workbook

from spacy_unsed import UnsedError
from spacy_unsed.analysis.report.table.dates import Dates
from spacy_unsed.files.nested import read_nested


@pytest.mark.parametrize(
    ("command", "done"), [("label", "labelled"), ("report", "labelled"), ("evaluate", "labelled"), ("build", "counted")]
)
def test_rows_add_up(tmp_path, command, done):
    path = saved(tmp_path, "a.csv", f"Survey\nlabel,review\njoy,{HAPPY} ’\njoy,\nsadness,{SAD}\n", "cp1252")
    said = run(command, path, *(["-o", tmp_path / "tables", "-j", 1] if command == "build" else [])).stderr
    assert f"Read 4 rows: 2 {done}, 2 skipped" in said
    assert all(part in said for part in ("1 with no text", "1 above the header", "as Windows-1252"))


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "utf-8", "utf-8-sig", "utf-16-be", "utf-16-le"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_file_labelled_in_place_keeps_its_bytes(tmp_path, encoding, ending):
    mark = "\ufeff" if "16" in encoding else ""
    lines = [mark + "Survey", '"id";review', '"007";I don’t love the café', '8;"=1+1; ""sad"""']
    path = saved(tmp_path, "a.csv", ending.join(lines), encoding)
    run("label", path, "-o", path)
    assert path.read_bytes().startswith((lines[0] + ending + lines[1] + ";emotion;").encode(encoding))
    after = path.read_bytes().decode(encoding).split(ending)
    assert all(new.startswith(old + ";") for old, new in zip(lines[1:], after[1:-1], strict=True))


@pytest.mark.parametrize(
    "name", ["qualtrics.csv", "no_header.csv", "one_column_commas.csv", "quoted_cells.tsv", "sep_line.csv"]
)
def test_labelling_in_place_gives_the_same_table(tmp_path, name):
    path = shutil.copy(CASES / name, tmp_path)
    before = run("label", path).stdout
    run("label", path, "-o", path)
    after = run("label", path).stdout
    assert all(new.startswith(old) for old, new in zip(before.splitlines(), after.splitlines(), strict=True))
    assert (tmp_path / name).read_text().count("ImportId") == (CASES / name).read_text().count("ImportId")


@pytest.mark.parametrize(("name", "frame"), [("a.jsonl", "{}\r\n\r\n{{}}\r\n"), ("a.json", "[\n {},\n {{}}\n]")])
def test_json_labelled_in_place_keeps_its_bytes(tmp_path, name, frame):
    record = '{"n":1.10000000000000000001,"a":{"b":"I am happy \\u00e9 é"}}'
    path = saved(tmp_path, name, frame.format(record))
    run("label", path, "-c", "a.b", "-o", path)
    text = path.read_text("utf-8")
    first, second = json.loads(text) if name == "a.json" else map(json.loads, filter(None, text.split("\n")))
    assert (record[:-1] in text, first["emotion"], second["emotion"], "a.b" in first) == (True, "joy", None, False)


def test_a_nested_column_is_not_added_to_json():
    first = json.loads(run("label", CASES / "nested.jsonl", "-c", "review.body").stdout.splitlines()[0])
    assert list(first)[:3] == ["id", "review", "emotion"]


@pytest.mark.parametrize("command", ["label", "report", "evaluate"])
def test_a_workbook_is_never_written_over(tmp_path, command):
    shutil.copy(CASES / "picture.xlsx", path := tmp_path / "a.xlsx")
    assert "would be lost" in run(command, path, "-o", path, fails=True).stderr
    assert path.read_bytes() == (CASES / "picture.xlsx").read_bytes()


@pytest.mark.parametrize("command", ["label", "report"])
@pytest.mark.parametrize("name", ["a.txt", "notes.csv"])
def test_no_file_of_an_input_folder_is_written_over(tmp_path, command, name):
    saved(tmp_path, "b.txt", HAPPY)
    assert "input folder" in run(command, tmp_path, "-o", saved(tmp_path, name, SAD), fails=True).stderr
    assert (tmp_path / name).read_text() == SAD


def test_a_new_workbook(tmp_path):
    path = saved(tmp_path, "a.csv", f"zip,stars,card,review\n007,5,1234567890123456,{HAPPY} \uffff\n123,,1,=1+1\n")
    run("label", path, "-o", output := tmp_path / "b.xlsx")
    page = openpyxl.load_workbook(output).active
    first, second = page.iter_rows(min_row=2, values_only=True)
    assert (first[:3], first[4], second[:4]) == (("007", 5, "1234567890123456"), "joy", ("123", None, "1", "=1+1"))
    assert (page.freeze_panes, page.auto_filter.ref, page["D3"].data_type) == ("A2", page.dimensions, "s")
    assert texts(output, column="review") == [f"{HAPPY} \uffff", "=1+1"]
    run("label", CASES / "picture.xlsx", "-o", output)
    row = openpyxl.load_workbook(output).active[2]
    assert [cell.value for cell in row][:5] == [1, HAPPY, 5, 10, datetime(2024, 1, 3)]


def test_a_version_is_not_taken_for_a_decimal(tmp_path):
    path = saved(tmp_path, "a.csv", f"version,price,review\n3.9,3.25,{HAPPY}\n3.10,3.10,{SAD}\n")
    run("label", path, "-o", tmp_path / "b.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "b.xlsx").active[3]][:2] == ["3.10", 3.1]


def test_subtitles_and_workbooks_on_standard_input(tmp_path):
    assert "start_time" in run("label", input=SRT).stdout
    for name in ("picture.xls", "picture.ods", "picture.xlsx"):
        assert "3 labelled" in run("label", "-o", tmp_path / "a.csv", input=(CASES / name).read_bytes()).stderr
    assert "2 labelled" in run("label", input="No comment, thanks\nI am sad\n").stderr


def test_evaluate_never_scores_the_detector_against_itself(tmp_path):
    assert json.loads(run("evaluate", CASES / "already_labelled.csv", "--json").stdout)["accuracy"] == 0
    run("label", saved(tmp_path, "a.csv", f"text\n{HAPPY}\n{SAD}\n"), "-o", path := tmp_path / "b.csv")
    assert "own answers" in run("evaluate", path, fails=True).stderr
    assert "against itself" in run("evaluate", path, "--label-column", "emotion", fails=True).stderr
    path.write_text(path.read_text().replace(",sadness,", ",fear,"))
    assert json.loads(run("evaluate", path, "--label-column", "emotion", "--json").stdout)["accuracy"] == 0.5


@pytest.mark.parametrize(
    ("cells", "day"),
    [
        (["Mon 03/04/2024", "Tue 25/04/2024"], date(2024, 4, 3)),
        (["9:15 04/03/2024", "9:15 04/25/2024"], date(2024, 4, 3)),
        (["03/04/20", "Sat 31/12/99"], date(2020, 4, 3)),
        (["24-01-15", "99-12-31"], date(2024, 1, 15)),
        (["03.04.24"], date(2024, 4, 3)),
        (["2024/4/3", "25/04/2024"], date(2024, 4, 3)),
        (["Wed Apr 03 10:11:12 +0000 2024"], date(2024, 4, 3)),
        (["N/A", "2024-04-03"], None),
        (["31/02/2024", "25/04/2024"], None),
    ],
)
def test_dates(cells, day):
    assert Dates(cells).of(cells[0]) == day


@pytest.mark.parametrize("cells", [["24-01-15", "24-02-20"], ["24/01/15"], ["Mon 03/04/2024"]])
def test_ambiguous_dates(cells):
    with pytest.raises(UnsedError, match="ambiguous.*--date-format"):
        Dates(cells)


@pytest.mark.parametrize(("from_1904", "month"), [(False, "2020-01"), (True, "2024-01")])
def test_day_numbers_and_missing_dates(tmp_path, from_1904, month):
    path = workbook(tmp_path / "a.xlsx", [["day", "text"], [43844, HAPPY], ["N/A", SAD]], date_1904=from_1904)
    assert "1 row(s) apart" in run("report", path, "--date", "day", "-o", output := tmp_path / "a.csv").stderr
    assert f",{month},1," in output.read_text()


def test_an_empty_file_on_a_shelf_is_counted_apart(tmp_path):
    saved(tmp_path, "a.txt", "")
    saved(tmp_path, "b.txt", HAPPY)
    assert "Read 2 files: 1 with words, 1 skipped" in run("report", tmp_path).stderr
    assert "Read 2 rows: 1 labelled, 1 skipped" in run("label", tmp_path).stderr


def test_a_report_sends_no_escape_sequence():
    page = run("report", CASES / "terminal_escape.csv").stdout
    assert "\\x1b]0;t" in page
    assert "\x1b" not in page


MERGES = "a0: &a0 {x: y}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n},' * 9}]}}\n" for n in range(12))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.yaml", (CASES / "aliases.yaml").read_bytes(), "too large"),
        ("a.yaml", MERGES, "too large"),
        ("a.yaml", "[" * 100_000, "too large"),
        ("a.yaml.gz", gzip.compress(b" " * 10**7) * 200, "too large"),
        ("a.json", (CASES / "duplicate_keys.json").read_bytes(), "'joy' twice"),
        ("a.yaml", "joy: [sick]\njoy: [lit]\n", "twice, the second on line 2"),
    ],
    ids=["aliases", "merges", "depth", "gzip", "json keys", "yaml keys"],
)
@pytest.mark.parametrize("option", ["--overrides", "--ontology"])
def test_settings_past_a_limit_are_refused_quickly(tmp_path, name, content, message, option):
    path, started = saved(tmp_path, name, content), time.process_time()
    assert message in run("explain", "x", option, path, fails=True).stderr
    assert time.process_time() - started < 3


def test_a_compressed_ontology_is_not_unpacked(tmp_path):
    path, started = saved(tmp_path, "a.ttl.gz", gzip.compress(b"#" * 10**7) * 200), time.process_time()
    assert "too large" in run("explain", "x", "--ontology", path, fails=True).stderr
    assert time.process_time() - started < 2


def test_modest_aliases_work(tmp_path):
    assert read_nested(saved(tmp_path, "a.yaml", "a: &x [no, b]\nb: *x")) == {"a": ["no", "b"], "b": ["no", "b"]}
