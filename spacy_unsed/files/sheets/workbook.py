"""Reading the values of a workbook. Users' workbooks are never edited."""

import re
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from io import BytesIO
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import python_calamine as calamine

from ...errors import UnsedError
from ..streams import open_bytes, reading
from .cells import Cell, ods_cells, xls_cells, xlsx_cells
from .header import TITLE_ROWS, find_header
from .sheet import EXCEL_EPOCH, SAMPLE_ROWS, FailedFormula, Hints, Row, Sheet, names_text, plain

MAX_CELLS = 30_000_000
MAC_EPOCH = date(1904, 1, 1)

Range = tuple[tuple[int, int], tuple[int, int]]
Codes = defaultdict[int, dict[int, str]]
"""How numbers that may have leading zeros are shown, by column and row."""

_LEADING_ZERO = re.compile(r"\D*0\d")
_MAC_DATES = re.compile(rb"""date1904=["'](?:1|true)""")


class _Workbook:
    """calamine holds a sheet as a full grid, so each is measured first: one far cell could cost it gigabytes."""

    def __init__(self, path: Path) -> None:
        with reading(path), open_bytes(path) as stream:
            self._path, self._data = path, stream.read()
        self._archive = ZipFile(BytesIO(self._data)) if self._data.startswith(b"PK") else None
        self._parts = self._archive.namelist() if self._archive else []
        self._is_ods = "content.xml" in self._parts
        self.codes: defaultdict[str, Codes] = defaultdict(lambda: defaultdict(dict))
        """For each sheet that has been measured."""
        self._merged: defaultdict[str, list[Range]] = defaultdict(list)
        if self._archive and self._is_ods:
            self._measure(ods_cells(self._archive))
        self._book = calamine.load_workbook(BytesIO(self._data))
        self.pages = [page for page in self._book.sheets_metadata if page.typ == calamine.SheetTypeEnum.WorkSheet]

    def page(self, name: str) -> calamine.CalamineSheet:
        if self._archive and "xl/workbook.xml" in self._parts:
            self._measure(xlsx_cells(self._archive, name, MAX_CELLS))
        elif not self._archive:
            self._measure(xls_cells(self._data, name))
        page = self._book.get_sheet_by_name(name, load_merged_cells=not self._is_ods)
        self._require_near(name, *(page.end or (0, 0)))
        return page

    def merged_ranges(self, page: calamine.CalamineSheet) -> list[Range]:
        return self._merged[page.name] if self._is_ods else page.merged_cell_ranges

    def epoch(self) -> date | None:
        """calamine applies it to dates, but does not give it out for numbers that were never formatted as dates."""
        if not (self._archive and "xl/workbook.xml" in self._parts):
            return None
        return MAC_EPOCH if _MAC_DATES.search(self._archive.read("xl/workbook.xml")) else EXCEL_EPOCH

    def _measure(self, cells: Iterable[Cell]) -> None:
        for sheet, own in groupby(cells, attrgetter("sheet")):
            bottom = right = 0
            for _, row, column, code, merged_to in own:
                bottom, right = max(bottom, row), max(right, column)
                self._require_near(sheet, bottom, right)
                if code:
                    self.codes[sheet][column][row] = code
                if merged_to:
                    self._merged[sheet].append(((row, column), merged_to))

    def _require_near(self, sheet: str, bottom: int, right: int) -> None:
        if (bottom + 1) * (right + 1) > MAX_CELLS:
            raise UnsedError(
                f"The sheet {sheet!r} of {self._path.name} is too large: its values reach row {bottom + 1:,} and "
                f"column {right + 1:,}, and the limit is {MAX_CELLS:,} cells. Delete any stray value, or save as CSV."
            )


def read_workbook(path: Path, format: str, hints: Hints) -> Sheet:
    try:
        workbook = _Workbook(path)
        page, epoch = _choose_page(workbook, path, hints), workbook.epoch()
    except UnsedError:
        raise
    except calamine.PasswordError as error:
        raise UnsedError(f"{path} has a password. Save a copy without one.") from error
    # On a damaged file, the readers of zips, XML and xls raise errors of every kind.
    except Exception as error:
        raise UnsedError(f"{path} is damaged, too large, or not a workbook: {error}. Save it as CSV.") from error
    grid, used = _grid(page, workbook.codes[page.name])
    header = find_header(grid[:SAMPLE_ROWS], hints, path)
    for (top, left), (bottom, right) in workbook.merged_ranges(page):
        # Each cell of a merged range has its value; but a title or a name stays in one place.
        if header.start <= top < len(grid) and left in used:
            places = [used[column] for column in range(left, right + 1) if column in used]
            for row in grid[top : bottom + 1]:
                row[places[0] : places[-1] + 1] = [grid[top][places[0]]] * len(places)
    remarks = header.remarks(path, hints)
    if hints.sheet is None and len(workbook.pages) > 1:
        remarks.insert(0, f"Reading the sheet {page.name!r}; --sheet picks another.")
    columns = header.columns(grid[:SAMPLE_ROWS])
    return Sheet(path, format, columns, lambda: iter(grid[header.start :]), header.skipped(), remarks, epoch=epoch)


def _choose_page(workbook: _Workbook, path: Path, hints: Hints) -> calamine.CalamineSheet:
    pages = workbook.pages
    if hints.sheet is None:
        names = [page.name for page in pages if page.visible == calamine.SheetVisibleEnum.Visible]
    else:
        names = [page.name for page in pages if plain(page.name) == plain(hints.sheet)]
    if not names:
        listed = ", ".join(repr(page.name) for page in pages)
        raise UnsedError(f"{path.name} has no sheet {hints.sheet or 'in view'!r}. Its sheets are {listed}.")
    chosen = None
    # A "Read me" sheet often comes before the data.
    for name in names:
        page = workbook.page(name)
        cells = [cell for row in page.to_python(nrows=TITLE_ROWS) for cell in row if isinstance(cell, str)]
        if any(plain(cell) == plain(hints.column) if hints.column else names_text(cell) for cell in cells):
            return page
        if chosen is None and page.start is not None:
            chosen = page
    if chosen is None:
        raise UnsedError(f"{path.name} is empty.")
    return chosen


def _grid(page: calamine.CalamineSheet, codes: Codes) -> tuple[list[Row], dict[int, int]]:
    """The rows from the first, less the columns that hold nothing; and the place of each column that is kept."""
    rows = page.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    for column, shown in codes.items():
        # A postcode or an id would lose its zeros. Other numbers lose nothing by staying numbers.
        if any(map(_LEADING_ZERO.match, shown.values())):
            for row, code in shown.items():
                rows[row][column] = code
    kept = [place for place, cells in enumerate(zip(*rows, strict=True)) if cells.count(None) < len(cells)]
    return [[_value(row[place]) for place in kept] for row in rows], {place: i for i, place in enumerate(kept)}


def _value(cell: Any) -> Any:
    # A workbook has one type for all numbers, and 5 stars should not become 5.0.
    if type(cell) is float and cell.is_integer() and abs(cell) < 10**15:
        return int(cell)
    return FailedFormula(cell.value) if type(cell) is calamine.CellError else cell
