"""Reading the values of a workbook. Users' workbooks are never edited."""

import re
from datetime import date
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile, is_zipfile

import python_calamine as calamine

from ...errors import UnsedError
from ..streams import READ_ERRORS, open_bytes, reading
from .header import TITLE_ROWS, find_header
from .sheet import EXCEL_EPOCH, SAMPLE_ROWS, FailedFormula, Hints, Row, Sheet, names_text, plain

MAX_CELLS = 30_000_000
MAC_EPOCH = date(1904, 1, 1)

_MAC_DATES = re.compile(rb"""date1904=["'](?:1|true)""")


def read_workbook(path: Path, format: str, hints: Hints) -> Sheet:
    with reading(path), open_bytes(path) as stream:
        data = stream.read()
    try:
        workbook = calamine.load_workbook(BytesIO(data))
        page = _choose_page(workbook, path, format, hints)
        epoch = _epoch(data)
    except calamine.PasswordError as error:
        raise UnsedError(f"{path} has a password. Save a copy without one.") from error
    except (calamine.CalamineError, BadZipFile, NotImplementedError, *READ_ERRORS) as error:
        raise UnsedError(f"{path} is damaged, too large, or not a workbook: {error}. Save it as CSV.") from error
    grid, used = _grid(page, path)
    header = find_header(grid[:SAMPLE_ROWS], hints, path)
    for (top, left), (bottom, right) in [] if format == ".ods" else page.merged_cell_ranges:
        # Each cell of a merged range has its value; but a title or a name stays in one place.
        if header.start <= top < len(grid) and left in used:
            places = [used[column] for column in range(left, right + 1) if column in used]
            for row in grid[top : bottom + 1]:
                row[places[0] : places[-1] + 1] = [grid[top][places[0]]] * len(places)
    remarks = header.remarks(path, hints)
    if hints.sheet is None and len(workbook.sheet_names) > 1:
        remarks.insert(0, f"Reading the sheet {page.name!r}; --sheet picks another.")
    columns = header.columns(grid[:SAMPLE_ROWS])
    return Sheet(path, format, columns, lambda: iter(grid[header.start :]), header.skipped(), remarks, epoch=epoch)


def _choose_page(workbook: calamine.CalamineWorkbook, path: Path, format: str, hints: Hints) -> calamine.CalamineSheet:
    pages = [page for page in workbook.sheets_metadata if page.typ == calamine.SheetTypeEnum.WorkSheet]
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
        page = workbook.get_sheet_by_name(name, load_merged_cells=format != ".ods")
        cells = [cell for row in page.to_python(nrows=TITLE_ROWS) for cell in row if isinstance(cell, str)]
        if any(plain(cell) == plain(hints.column) if hints.column else names_text(cell) for cell in cells):
            return page
        if chosen is None and page.start is not None:
            chosen = page
    if chosen is None:
        raise UnsedError(f"{path.name} is empty.")
    return chosen


def _grid(page: calamine.CalamineSheet, path: Path) -> tuple[list[Row], dict[int, int]]:
    """The rows from the first, less the columns that hold nothing; and the place of each column that is kept."""
    bottom, right = page.end or (0, 0)
    if (bottom + 1) * (right + 1) > MAX_CELLS:
        raise UnsedError(
            f"The values in {path.name} reach row {bottom + 1:,} and column {right + 1:,}; the limit is {MAX_CELLS:,} "
            "cells. Delete any stray value far from the table, or save it as CSV."
        )
    rows = page.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    kept = [place for place, cells in enumerate(zip(*rows, strict=True)) if cells.count(None) < len(cells)]
    return [[_value(row[place]) for place in kept] for row in rows], {place: i for i, place in enumerate(kept)}


def _value(cell: Any) -> Any:
    # A workbook has one type for all numbers, and 5 stars should not become 5.0.
    if type(cell) is float and cell.is_integer() and abs(cell) < 10**15:
        return int(cell)
    return FailedFormula(cell.value) if type(cell) is calamine.CellError else cell


def _epoch(data: bytes) -> date | None:
    """calamine applies it to dates, but does not give it out for numbers that were never formatted as dates."""
    if not is_zipfile(BytesIO(data)):
        return None
    with ZipFile(BytesIO(data)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            return None
        return MAC_EPOCH if _MAC_DATES.search(archive.read("xl/workbook.xml")) else EXCEL_EPOCH
