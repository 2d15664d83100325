"""The fast writers agree with the libraries that they stand in for."""

import csv
import io
from datetime import date, datetime, time, timedelta

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_unsed import UnsedError
from spacy_unsed.files.sheets import open_sheet, write_blocks, write_sheet, xlsx
from spacy_unsed.files.sheets.blocks import rows_of
from spacy_unsed.files.sheets.delimited import write_delimited
from spacy_unsed.files.sheets.sheet import Hints

FIGURES = st.floats() | st.integers(-1001, 1001).map(lambda n: n / 1000)
TEXTS = st.text('a,;."\r\n\0 =é', max_size=4)


@settings(max_examples=300)
@given(st.sampled_from(",;\t.é"), st.integers(1, 4), st.data())
def test_csv_is_what_the_csv_module_writes(delimiter, height, data):
    def column(cells):
        return st.lists(cells, min_size=height, max_size=height)

    kinds = column(TEXTS) | column(TEXTS | FIGURES | st.none() | st.booleans()) | column(FIGURES).map(np.array)
    block = data.draw(st.lists(kinds, min_size=1, max_size=4))
    write_delimited(ours := io.StringIO(), [block], delimiter, len(block))
    csv.writer(theirs := io.StringIO(), delimiter=delimiter).writerows(rows_of([block]))
    assert ours.getvalue() == theirs.getvalue()


@settings(max_examples=40)
@given(
    st.lists(
        st.lists(st.sampled_from([*"<>&\"' \t\r\n\x1b\uffff😡_", "_x000D_", "x0041", "]]>"]), min_size=1).map("".join),
        min_size=1,
    )
)
def test_any_text_comes_back_from_a_workbook(tmp_path_factory, texts):
    write_sheet(path := tmp_path_factory.mktemp("xlsx") / "a.xlsx", ".xlsx", ["text"], ([text] for text in texts))
    assert [text for [text] in open_sheet(path, Hints(header=1)).rows()] == texts
    assert openpyxl.load_workbook(path).active.max_row == len(texts) + 1


def test_a_workbook_keeps_each_type(tmp_path):
    same = [5, 1e-07, True, None, datetime(2024, 2, 29, 23, 59, 58), time(9, 30), -0.5]
    changed = [date(2024, 1, 3), date(1813, 1, 28), 10**15, {"a": [1]}]
    block = [*([cell, None] for cell in same + changed), np.array([0.125, np.nan])]
    write_blocks(path := tmp_path / "a.xlsx", ".xlsx", list("abcdefghijkl"), [block] * 2, None)
    page = openpyxl.load_workbook(path).active
    first = [*same, datetime(2024, 1, 3), "1813-01-28", "1000000000000000", '{"a": [1]}', 0.125]
    assert list(map(list, page.iter_rows(min_row=2, max_row=5, values_only=True))) == [first, [None] * 12] * 2
    declared = openpyxl.load_workbook(path, read_only=True).active.calculate_dimension()
    assert (declared, page["A1"].font.b, page["H2"].number_format) == ("A1:L5", True, "yyyy-mm-dd")


def test_a_workbooks_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "MAX_ROWS", 3)
    write_sheet(tmp_path / "a.xlsx", ".xlsx", ["text"], [["a"], ["b" * 32_767]])
    with pytest.raises(UnsedError, match="at most 3 rows"):
        write_sheet(tmp_path / "a.xlsx", ".xlsx", ["text"], [["a"]] * 3)
    with pytest.raises(UnsedError, match="Row 3 has a cell of 32,768"):
        write_sheet(tmp_path / "a.xlsx", ".xlsx", ["text"], [["a"], ["b" * 32_768]])


def test_a_duration_stays_one(tmp_path):
    write_sheet(path := tmp_path / "a.xlsx", ".xlsx", ["time"], [[timedelta(hours=30)]])
    assert list(open_sheet(path).rows()) == [[timedelta(hours=30)]]
