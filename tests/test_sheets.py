"""Reading tables: every row comes back, or the file is refused with the option that settles it."""

import csv
import io
import json
import zipfile
from datetime import date, datetime
from types import SimpleNamespace

import pandas as pd
import pytest
import python_calamine as calamine
import xlsxwriter
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_unsed import UnsedError
from spacy_unsed.files.books import body, is_wrapped
from spacy_unsed.files.sheets import open_sheet
from spacy_unsed.files.sheets.sheet import Hints, cell_text
from spacy_unsed.files.streams import read_text

CASES = ROOT / "tests/cases/files"
HAPPY, SAD, ANGRY = "I am happy with it", "I am sad about it", "I am angry about it"


def texts(path, **hints):
    sheet = open_sheet(path, Hints(**hints))
    place = sheet.text_column(hints.get("column"))
    return [cell_text(row[place]) for row in sheet.rows()]


def saved(folder, name, content, encoding="utf-8"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return folder / name


def workbook(path, rows, **options):
    with xlsxwriter.Workbook(path, {"strings_to_formulas": False, "strings_to_urls": False, **options}) as book:
        page = book.add_worksheet()
        for number, row in enumerate(rows):
            page.write_row(number, 0, row)
    return path


EXPECTED = {
    "already_labelled.csv": ["I am happy", "I am sad", "I am angry"],
    "far_formatted_column.xlsx": [HAPPY] * 500,
    "far_formatted_row.xlsx": [HAPPY] * 2000,
    "formula.xlsx": ["Great. I am happy with it", "Awful. I am furious with it"],
    "mac_roman.csv": ["I don’t love it", "café is “great”"],
    "merged.xlsx": [HAPPY, SAD, ANGRY],
    "no_header.csv": [HAPPY, SAD, ANGRY],
    "noncharacter.csv": ["I am happy \uffff"],
    "one_column_commas.csv": ["I am happy, really", "I am sad, very sad", "No comment, thanks", "I am angry, about it"],
    "pandas_index.csv": [HAPPY, "I am sad with it", "I am angry with it"],
    "pandas_index.xlsx": [HAPPY, "I am sad with it", "I am angry with it"],
    "picture.xlsx": [HAPPY, "I am furious with it", SAD],
    "qualtrics.csv": ["It came on Tuesday in a box", "I am furious about the delay"],
    "quoted_cells.tsv": ["I am\tso\nhappy", 'He said "sad"'],
    "sep_line.csv": ["I am happy", "I am sad"],
    "short_reviews.csv": ["Love it", "Great", "Awful"],
    "surveymonkey.csv": ["I am delighted with it", "I am furious about the delay"],
    "table.xlsx": ["I am happy\r\nwith it", "not sad.\r\nFurious\r\nnow", "I am sad_x000D_ ok"],
    "terminal_escape.csv": ["\x1b]0;t\x07 I am scared of all of this today"],
    "unnamed_column.csv": [HAPPY, SAD, "No comment", ANGRY, "I am scared of it"],
}


@pytest.mark.parametrize("name", EXPECTED)
def test_cases(name):
    assert texts(CASES / name) == EXPECTED[name]


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith("sv") and name != "mac_roman.csv"])
@pytest.mark.parametrize(("encoding", "ending"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_cases_as_windows_and_old_macs_save_them(tmp_path, name, encoding, ending):
    path = saved(tmp_path, name, (CASES / name).read_text("utf-8").replace("\n", ending), encoding)
    assert [text.replace(ending, "\n") for text in texts(path)] == EXPECTED[name]


@pytest.mark.parametrize(
    ("name", "message", "hints", "rows"),
    [
        ("inch_marks.tsv", "Lines 2 to 4.*--no-quotes", {"quotes": False}, 4),
        ("inch_marks.tsv", "--quotes", {"quotes": True}, 2),
        ("nested.jsonl", "--column.*'review.body'", {"column": "review.body"}, 2),
        ("mixed_encodings.csv", "mixes encodings: line 3.*--encoding", {"encoding": "latin-1"}, 3),
    ],
)
def test_a_refusal_names_the_option_that_settles_it(name, message, hints, rows):
    with pytest.raises(UnsedError, match=message):
        texts(CASES / name)
    assert len(texts(CASES / name, **hints)) == rows


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (f"1,{HAPPY}\n2,{SAD}\n", [HAPPY, SAD]),
        (f"0,{HAPPY}\n1,No comment\n2,{SAD}\n", [HAPPY, "No comment", SAD]),
        (f"Kettle,{HAPPY}\nKettle,{SAD}\n", [HAPPY, SAD]),
        (f"1,comment,{HAPPY}\n2,post,{SAD}\n", None),
        ("I am happy, really\nI am sad, very\n", ["I am happy, really", "I am sad, very"]),
        (f"Is this thing a joke?\n{SAD}\nWhy is it so bad?\n", None),
        (f"What did you think?\n{HAPPY}\n", [HAPPY]),
        (f"review,\n{HAPPY},\nNo comment,called back\n", [HAPPY, "No comment"]),
        ("text\nProduct, great\nSad, very\n", ["Product, great", "Sad, very"]),
        (f"review\n{HAPPY}\nComment\n{SAD}\n", [HAPPY, "Comment", SAD]),
        (f"review\n{HAPPY}\n\nFine,thanks\n{SAD}\n", [HAPPY, "", "Fine,thanks", SAD]),
        (f"thoughts,\n{HAPPY},\n,\nGood for now,called\n", [HAPPY, "", "Good for now"]),
        (f"Reviews\nWho,Thoughts\nAnn,{HAPPY}\n", None),
        (f"id,review\n1,{HAPPY}\n\nproduct,note,x\n", None),
        (f",0\n0,{HAPPY}\n", [HAPPY]),
        (f",Tell us what you thought\n0,{HAPPY}\n", [HAPPY]),
        (f"id,review,2023,2024\n1,{HAPPY},4,5\n", [HAPPY]),
        (f"id, review\n1, {HAPPY}\n", [" " + HAPPY]),
        (f"Survey of May\n\nWho,Thoughts\nAnn,{HAPPY}\n", [HAPPY]),
        (f"Customer feedback,,\nWho,Age,Thoughts\nAnn,30,{HAPPY}\n", [HAPPY]),
        (f"Customer feedback\n\nreview\n{HAPPY}\n", [HAPPY]),
        (f"StartDate,ResponseId,Q1\nStart Date,Response ID,Why are you sad?\n2024-01-02,R_1,{HAPPY}\n", [HAPPY]),
        (f'Q1\n\nWhy are you sad?\n\n"{{""ImportId"":""QID1""}}"\n{HAPPY}\n', [HAPPY]),
        (f"Why would my transfer fail?\n{SAD}\n", None),
        (f"Ann,They hate Tom.\nBob,{SAD}\n", None),
        (f"review,remark\n5,{HAPPY}\n", [HAPPY]),
        (f"Love it\n{SAD}\n", None),
        (f"Ann,{HAPPY}\nBob,{SAD}\n", None),
        (f"helping my customer,Ann,Leeds\n{SAD},Bob,York\n", None),
        (f"Email,{HAPPY}\nPhone,{SAD}\n", None),
        (f"N/A,Too small\n5,{SAD}\n", None),
        (f",{HAPPY}\n2,{SAD}\n", None),
        (f"5 stars\n{SAD}\n", None),
        (f"How do you get a card?\n{SAD}\n", None),
        (f"lyrics\n{SAD}\n", None),
        pytest.param("lyrics\n" + f"{SAD}\n" * 150, [SAD] * 150, id="one name over many sentences"),
        pytest.param("great\n" + f"{SAD}\n" * 150, None, id="a stock answer over many sentences"),
        pytest.param("Broken\n" + f"{SAD}\nBroken\n" * 90, None, id="a short text that comes again"),
        (f"Ciudad,Reseña\nLima,{HAPPY}\n", [HAPPY]),
    ],
)
def test_headers(tmp_path, content, rows):
    path = saved(tmp_path, "a.csv", content)
    if rows:
        assert texts(path) == rows
    else:
        with pytest.raises(UnsedError, match="--header"):
            texts(path)


def test_the_header_can_be_named(tmp_path):
    path = saved(tmp_path, "a.csv", f"Love it\nGreat\n{SAD}\n")
    assert [len(texts(path, header=n)) for n in (0, 1, 2)] == [3, 2, 1]
    assert texts(path, column="love it") == ["Great", SAD]
    with pytest.raises(UnsedError, match="Row 9"):
        texts(path, header=9)


PIECES = [*"""I am happy sad No comment review text Response id 5 007 2024-01-02 N/A é ’ 😡 =1 24" " , ; | '""".split()]
CELLS = st.lists(st.sampled_from([*PIECES, " ", " ", ", ", "\n", "\t"]), max_size=6).map("".join)
NAMES = st.lists(st.sampled_from(["id", "Product", "when", "Q1", "How was it?", ""]), max_size=3, unique=True)
WRITERS = ["pandas.csv", "pandas.tsv", "pandas.xlsx", "pandas.jsonl", "csv.csv", "semicolons.csv", "writer.xlsx"]


@settings(max_examples=400)
@given(st.sampled_from(WRITERS), NAMES, st.booleans(), st.data())
def test_no_row_is_lost_from_what_other_programs_write(tmp_path_factory, name, others, index, data):
    names = data.draw(st.permutations([*others, "review"]))
    rows = data.draw(st.lists(st.lists(CELLS, min_size=len(names), max_size=len(names)), max_size=5))
    # A workbook cannot end with a blank row.
    rows.append([HAPPY] * len(names))
    path, frame = tmp_path_factory.mktemp("tables") / name, pd.DataFrame(rows, columns=names)
    if name == "pandas.xlsx":
        with pd.ExcelWriter(path, "xlsxwriter", engine_kwargs={"options": {"strings_to_formulas": False}}) as book:
            frame.to_excel(book, index=index)
    elif name == "pandas.jsonl":
        frame.to_json(path, orient="records", lines=True)
    elif name.startswith("pandas"):
        frame.to_csv(path, sep="\t" if name.endswith("tsv") else ",", index=index)
    elif name.endswith("xlsx"):
        workbook(path, [names, *rows])
    else:
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter=";" if name.startswith("semi") else ",").writerows([names, *rows])
    try:
        sheet = open_sheet(path)
    except UnsedError as error:
        is_repeated = any(cell in names for row in rows for cell in row if cell)
        assert (name.endswith("tsv") and "--quotes" in str(error)) or (is_repeated and "--header" in str(error))
        sheet = open_sheet(path, Hints(header=1, quotes=True))
    place = sheet.column("review")
    assert [cell_text(row[place]) for row in sheet.rows()] == list(map(cell_text, frame["review"]))


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("plain_lines", [0, 30_000])
def test_encodings(tmp_path, encoding, plain_lines):
    text = "plain\n" * plain_lines + "I don’t love it\nthe café is “great”\nDas war „kein Spaß“\n" * 300
    assert read_text(saved(tmp_path, "a.txt", text, encoding)) == text


@settings(max_examples=60)
@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"), max_size=40),
    st.sampled_from([1, 500]),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_unicode_is_never_taken_for_another_encoding(tmp_path_factory, text, times, encoding):
    assert read_text(saved(tmp_path_factory.mktemp("text"), "a.txt", text * times, encoding)) == text * times


@pytest.mark.parametrize("order", [("cp1252", "utf-8"), ("utf-8", "cp1252"), ("mac_roman", "utf-8")])
@pytest.mark.parametrize("lines", [1, 5000])
def test_a_mix_of_encodings_is_refused(tmp_path, order, lines):
    path = saved(tmp_path, "a.txt", ("the café is nice\n" * lines).encode(order[0]) + "I don’t\n".encode(order[1]))
    with pytest.raises(UnsedError, match="mixes encodings"):
        read_text(path)


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman"])
@pytest.mark.parametrize(
    "text",
    [
        "“Great” fit",
        "good – bad",
        "late—and cold",
        "el niño",
        "está bien",
        "für",
        "não",
        "£5",
    ],
)
def test_one_accent_tells_windows_from_mac(tmp_path, text, encoding):
    text = f"id,review\n1,{text}\n"
    assert read_text(saved(tmp_path, "a.txt", text, encoding)) == text


@pytest.mark.parametrize("text", ["I don’t like it", "un café"])
def test_a_tie_goes_to_windows(tmp_path, text):
    assert read_text(saved(tmp_path, "a.txt", f"id,review\n1,{text}\n", "cp1252")).endswith(text + "\n")


def test_a_file_that_is_not_text(tmp_path):
    (path := tmp_path / "b.txt").write_bytes(bytes(range(1, 9)) * 4 + b"\xe9\x01" * 9)
    with pytest.raises(UnsedError, match="not seem to be text"):
        read_text(path)


def test_a_named_encoding(tmp_path):
    assert texts(saved(tmp_path, "a.csv", "text\nя рад\n", "cp1251"), encoding="cp1251") == ["я рад"]
    assert texts(saved(tmp_path, "b.csv", "text\né\n", "utf-8-sig"), encoding="utf-8", column="text") == ["é"]
    with pytest.raises(UnsedError, match="no encoding 'klingon'"):
        texts(tmp_path / "a.csv", encoding="klingon")


def test_a_workbooks_values():
    assert [row[0] for row in open_sheet(CASES / "merged.xlsx").rows()] == ["Kettle"] * 3
    first = next(open_sheet(CASES / "picture.xlsx").rows())
    assert (first[2:], type(first[2])) == ([5, 10, date(2024, 1, 3)], int)


def test_sheets_titles_and_failed_formulas(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as book:
        book.add_worksheet("Read me").write(0, 0, "The answers are on the next sheet.")
        page = book.add_worksheet("Answers")
        page.merge_range("B2:D2", "Survey")
        page.write_row("B4", ["id", "Comment", "day"])
        page.write_row("B5", ["007", HAPPY])
        page.write_datetime("D5", datetime(2024, 2, 1, 9), book.add_format({"num_format": "d/m/yy h:mm"}))
        page.write_formula("C6", "=NA()", None, "#N/A")
    sheet = open_sheet(path)
    assert list(sheet.rows()) == [["007", HAPPY, datetime(2024, 2, 1, 9)], [None, "#N/A", None]]
    assert (texts(path), sheet.skipped["above the header"]) == ([HAPPY, ""], 3)
    with pytest.raises(UnsedError, match="Its sheets are 'Read me', 'Answers'"):
        texts(path, sheet="x")


@pytest.mark.parametrize("name", ["a.xlsx", "far_value.ods"])
def test_a_far_value_is_refused_before_the_sheet_is_loaded(tmp_path, monkeypatch, name):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        page = book.add_worksheet()
        page.write_column("A1", ["review", HAPPY])
        page.write("ALL90000", "x")
    # It has the sheet's name and nothing else, and an ods file is loaded whole.
    sheets = calamine.load_workbook(tmp_path / "a.xlsx").sheets_metadata
    stub = SimpleNamespace(sheets_metadata=sheets)
    monkeypatch.setattr(calamine, "load_workbook", (lambda _: stub) if name == "a.xlsx" else None)
    with pytest.raises(UnsedError, match="reach row 90,000 and column 1,000"):
        texts((tmp_path if name == "a.xlsx" else CASES) / name)


@pytest.mark.parametrize("name", ["codes.xlsx", "codes.xls", "codes.ods"])
def test_numbers_shown_with_leading_zeros_keep_them_and_merged_cells_are_filled(name):
    """The formats are 000, 00000-0000, "ID-"0000, 00 and 0.00."""
    assert list(open_sheet(CASES / name).rows()) == [
        ["007", "02134-0001", "ID-0042", 10, 0.5, "Kettle", HAPPY],
        ["007", "90210-1234", "ID-12345", 52, 3, "Kettle", HAPPY],
        ["1234", None, 1.5, 11, 0, "Kettle", HAPPY],
    ]


def test_strict_open_xml(tmp_path):
    with zipfile.ZipFile(CASES / "merged.xlsx") as usual, zipfile.ZipFile(tmp_path / "a.xlsx", "w") as strict:
        for name in usual.namelist():
            part = usual.read(name)
            for space in (b"spreadsheetml", b"officeDocument"):
                part = part.replace(b"schemas.openxmlformats.org/%s/2006" % space, b"purl.oclc.org/ooxml/" + space)
            strict.writestr(name, part)
    assert texts(tmp_path / "a.xlsx") == [HAPPY, SAD, ANGRY]


@pytest.mark.parametrize("name", ["picture.xls", "picture.ods"])
def test_other_workbooks(name):
    assert list(open_sheet(CASES / name).rows()) == list(open_sheet(CASES / "picture.xlsx").rows())


@given(st.sampled_from(["merged.xlsx", "picture.xls", "picture.ods"]), st.data())
def test_a_damaged_workbook_gives_rows_or_a_clear_error(tmp_path_factory, name, data):
    content = io.BytesIO((CASES / name).read_bytes())
    content.seek(data.draw(st.integers(0, len(content.getvalue()))))
    content.write(data.draw(st.binary(min_size=1, max_size=4)))
    try:
        sheet = open_sheet(saved(tmp_path_factory.mktemp("damage"), name, content.getvalue()))
        assert all(len(row) == len(sheet.columns) for row in sheet.rows())
    except UnsedError as error:
        assert name in str(error)


SRT = "1\n00:00:01,000 --> 00:00:02,500\n<i>I am</i>\nhappy\n\n2\n00:01:03,000 --> 00:01:04,000\n42\n"
VTT = "WEBVTT\n\nNOTE sad\n\nintro\n00:01.000 --> 00:02.500 align:start\n<v Ann>I am\nhappy\n\n01:03.000 --> 01:04.000\n42\n"


@pytest.mark.parametrize(("name", "content", "speaker"), [("a.srt", SRT, None), ("a.vtt", VTT, "Ann")])
@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_subtitles(tmp_path, name, content, speaker, encoding, ending):
    assert list(open_sheet(saved(tmp_path, name, content.replace("\n", ending), encoding)).rows()) == [
        ["00:00:01.000", "00:00:02.500", speaker, "I am\nhappy"],
        ["00:01:03.000", "00:01:04.000", None, "42"],
    ]


def test_a_damaged_subtitle_is_not_dropped(tmp_path):
    with pytest.raises(UnsedError, match="line 10"):
        texts(saved(tmp_path, "a.vtt", VTT.replace("01:03.000", "1:3")))


def test_nested_json(tmp_path):
    records = [{"a.b": "own key", "turns": [{"text": HAPPY}]}, {"a": {"b": SAD}, "turns": None}]
    path = saved(tmp_path, "a.json", json.dumps(records))
    assert (texts(path, column="a.b"), texts(path, column="turns.0.text")) == (["own key", SAD], [HAPPY, ""])
    with pytest.raises(UnsedError, match="objects or lists.*'turns.0.text'"):
        texts(path, column="turns")


def test_blank_lines_do_not_make_a_list_a_book():
    text = (CASES / "trailing_blank_line.txt").read_text()
    assert not any(map(is_wrapped, (text, "\n" + text, text * 2, text.lower())))


START, END = "*** START OF THE PROJECT GUTENBERG EBOOK A ***\n", "*** END OF THE PROJECT GUTENBERG EBOOK A ***\n"
SMALL_PRINT = "Lawyers.\n*END*THE SMALL PRINT! FOR PUBLIC DOMAIN ETEXTS*Ver.04.29.93*END*\n"


@pytest.mark.parametrize(
    "book",
    [
        SMALL_PRINT + "{}",
        SMALL_PRINT.replace("*END*THE", " **END THE") + "{}",
        "Lawyers.\n*SMALL PRINT! Ver.04.29.93 FOR COPYRIGHT PROTECTED ETEXTS*END*\n{}",
        START + SMALL_PRINT + "{}" + END,
        SMALL_PRINT + START + "{}" + END,
        START + "{}" + END + SMALL_PRINT,
    ],
)
def test_gutenbergs_small_print(book):
    text = book.format("The story.\n")
    assert text[slice(*body(text))] == "The story.\n"
