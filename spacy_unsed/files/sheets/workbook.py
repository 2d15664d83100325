"""Excel workbooks."""

import json
import warnings
from collections.abc import Iterable
from copy import copy
from io import BytesIO
from pathlib import Path
from typing import IO, Any

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from ...errors import UnsedError
from ..streams import open_bytes, reading
from .sheet import ABSENT, SAMPLE_ROWS, TITLE_ROWS, Row, Sheet, cell_text, find_header, is_blank, names_text

MAX_CELL = 32_767
MAX_ROWS = 1_048_576


def read_workbook(path: Path, column: str | None, name: str | None) -> Sheet:
    with reading(path), open_bytes(path) as stream:
        data = stream.read()
    try:
        workbook = _load(data, read_only=True, data_only=True)
        pages = {page.title: page for page in workbook.worksheets}
        chosen = [
            t for t, page in pages.items() if (t.lower() == name.lower() if name else page.sheet_state == "visible")
        ]
        # A "Read me" sheet often comes before the data.
        grids = (
            (title, _grid(pages[title])) for title in sorted(chosen, key=lambda t: not _has_texts(pages[t], column))
        )
        title, grid = next((found for found in grids if found[1]), ("", []))
    # openpyxl lets through whatever zipfile, zlib and the XML parser raise.
    except Exception as error:
        raise UnsedError(f"{path} is damaged, or is not an .xlsx workbook: {error}.") from error
    if not chosen:
        raise UnsedError(f"{path.name} has no sheet {name!r}. Its sheets are {', '.join(map(repr, pages))}.")
    top = find_header(grid[:SAMPLE_ROWS], column, path)
    layout = {"data": data, "sheet": title, "sheets": len(pages)}
    return Sheet(path, ".xlsx", list(map(cell_text, grid[top])), lambda: iter(grid[top + 1 :]), grid[:top], layout)


def write_workbook(stream: IO[bytes], rows: Iterable[Row]) -> None:
    workbook = openpyxl.Workbook(write_only=True)
    page = workbook.create_sheet()
    try:
        for number, row in enumerate(rows, 1):
            if number > MAX_ROWS:
                raise UnsedError(f"A sheet holds at most {MAX_ROWS:,} rows. Write CSV instead.")
            page.append([_fill(WriteOnlyCell(page), value, number) for value in row])
    finally:
        workbook.save(stream)


def extend_workbook(stream: IO[bytes], source: Sheet, rows: Iterable[Row]) -> None:
    """Adds the new columns to the workbook itself, so that its other sheets, formulas and formats stay."""
    workbook = _load(source.layout["data"], rich_text=True)
    page = workbook[source.layout["sheet"]]
    own, header = len(source.columns), len(source.title) + 1
    # Formulas with no stored value, and merged cells, may reach further than the values do.
    used = [cell.column for row in page.iter_rows(min_col=own) for cell in row if cell.value is not None]
    first = 1 + max([own, *used, *(merged.max_col for merged in page.merged_cells.ranges)])
    for number, row in enumerate(rows, header):
        for place, value in enumerate(row[own:], first):
            cell = _fill(page.cell(number, place), value, number)
            if number == header:
                cell.font = copy(page.cell(header, own).font)
    workbook.save(stream)


def _load(data: bytes, **options: bool) -> Any:
    with warnings.catch_warnings(action="ignore"):
        return openpyxl.load_workbook(BytesIO(data), **options)


def _has_texts(page: Any, column: str | None) -> bool:
    page.reset_dimensions()
    rows = page.iter_rows(max_row=TITLE_ROWS, values_only=True)
    return any(names_text(cell, column) for row in rows for cell in row if isinstance(cell, str))


def _grid(page: Any) -> list[Row]:
    # The size that a file declares is often wrong.
    page.reset_dimensions()
    grid = [list(row) for row in page.iter_rows(values_only=True)]
    for row in grid:
        while row and row[-1] is None:
            row.pop()
    while grid and all(map(is_blank, grid[-1])):
        grid.pop()
    width = max(map(len, grid), default=0)
    return [row + [None] * (width - len(row)) for row in grid]


def _fill(cell: Any, value: Any, row: int) -> Any:
    if isinstance(value, dict | list) or (isinstance(value, int) and abs(value) >= 10**15):
        # Excel keeps only fifteen digits of a number.
        value = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str):
        # Excel's own notation for characters that XML cannot hold.
        value = ILLEGAL_CHARACTERS_RE.sub(lambda match: f"_x{ord(match.group()):04X}_", value)
        if len(value) > MAX_CELL:
            raise UnsedError(
                f"Row {row} has a cell of {len(value):,} characters; xlsx holds {MAX_CELL:,}. Write CSV instead."
            )
        cell.value = value.encode(errors="replace").decode()
        # openpyxl takes text that starts with "=" for a formula.
        cell.data_type = "s"
    elif value is not ABSENT:
        cell.value = value
    return cell
