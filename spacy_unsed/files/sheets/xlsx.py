"""Writing a new workbook. XlsxWriter makes all of it but the cells, for which it takes several times as long."""

import json
import math
import re
import shutil
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from ...errors import UnsedError
from .blocks import Block, Column, blocks_of, spelt
from .sheet import ABSENT, EXCEL_EPOCH, Sheet

MAX_CELL = 32_767
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
COLUMN_WIDTH = 20
SHEET_PART = "xl/worksheets/sheet1.xml"
COMPRESSION = 2
"""zlib's default takes three times as long, for a file that is an eighth smaller."""

_HEADER = "header"
_STYLES: dict[Any, dict[str, Any]] = {
    _HEADER: {"bold": True},
    datetime: {"num_format": "yyyy-mm-dd hh:mm:ss"},
    date: {"num_format": "yyyy-mm-dd"},
    time: {"num_format": "hh:mm:ss"},
    timedelta: {"num_format": "[h]:mm:ss"},
}
_STYLE_OF = {kind: f' s="{number}"' for number, kind in enumerate(_STYLES, 1)}
"""XlsxWriter numbers them in the order of their first use."""
_EPOCH = datetime.combine(EXCEL_EPOCH, time())
_FIRST_DAY = datetime(1900, 3, 1)
"""Excel has no dates before 1900, and takes that for a leap year."""

_NUMBER = re.compile(r"(?!.{16})(?:-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?)?")
"""Nothing, or a number that Excel can hold: it drops leading zeros, and keeps fifteen digits."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
"""These are written as _x001B_, and so is the start of text that looks like that."""


def write_xlsx(stream: IO[bytes], columns: list[str], blocks: Iterable[Block], source: Sheet | None) -> None:
    if len(columns) > MAX_COLUMNS:
        raise UnsedError(f"A sheet holds at most {MAX_COLUMNS:,} columns. Write CSV instead.")
    numeric = _numeric_columns(source) if source and source.delimiter else set()
    with TemporaryFile() as rows:
        rows.write(_rows([[_STYLE_OF[_HEADER] + _text(name, 1)] for name in columns], range(1, 2)))
        numbers = range(1, 2)
        for block in blocks:
            numbers = range(numbers.stop, numbers.stop + len(block[0]))
            if numbers[-1] > MAX_ROWS:
                raise UnsedError(f"A sheet holds at most {MAX_ROWS:,} rows. Write CSV instead.")
            rows.write(_rows([_cells(cells, numbers, place in numeric) for place, cells in enumerate(block)], numbers))
        rows.seek(0)
        stream.write(_workbook(rows, numbers[-1], len(columns)).getbuffer())


def _workbook(rows: IO[bytes], height: int, width: int) -> BytesIO:
    """In memory, since a zip is written by seeking, which pipes and compressed files cannot do."""
    with ZipFile(_empty_workbook(height, width)) as empty:
        parts = {name: empty.read(name) for name in empty.namelist()}
    top, bottom = re.split(b"(?<=<sheetData>).*(?=</sheetData>)", parts.pop(SHEET_PART))
    top = re.sub(b'(?<=<dimension ref=")[^"]*', f"A1:{xl_col_to_name(width - 1)}{height}".encode(), top)
    packed = BytesIO()
    with TemporaryDirectory() as folder, ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=COMPRESSION) as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
        # From a file, zipfile knows the size, and so keeps ZIP64, which not every program reads, for a huge sheet.
        with Path(folder, "sheet").open("wb") as sheet:
            sheet.write(top)
            shutil.copyfileobj(rows, sheet)
            sheet.write(bottom)
        archive.write(sheet.name, SHEET_PART)
    return packed


def _empty_workbook(height: int, width: int) -> BytesIO:
    with Workbook(packed := BytesIO(), {"in_memory": True}) as workbook:
        page = workbook.add_worksheet()
        page.set_column(0, width - 1, COLUMN_WIDTH)
        page.freeze_panes(1, 0)
        page.autofilter(0, 0, height - 1, width - 1)
        for row, style in enumerate(_STYLES.values()):
            page.write_blank(row, 0, None, workbook.add_format(style))
    return packed


def _rows(columns: list[list[str]], numbers: range) -> bytes:
    """Each cell is given as what stands between `<c r="A1"` and `</c>`, or as nothing if it is blank."""
    names = list(map(str, numbers))
    placed = (
        [f'<c r="{letters}{name}"{cell}</c>' if cell else "" for name, cell in zip(names, cells, strict=True)]
        for letters, cells in zip(map(xl_col_to_name, range(len(columns))), columns, strict=True)
    )
    rows = zip([f'<row r="{name}">' for name in names], *placed, ["</row>"] * len(names), strict=True)
    return "".join(map("".join, rows)).encode(errors="replace")


def _cells(column: Column, rows: range, is_numeric: bool) -> list[str]:
    if isinstance(column, np.ndarray):
        column, is_numeric = spelt([column]), True
    if is_numeric:
        return [f"><v>{digits}</v>" if digits else "" for digits in column]
    return list(map(_cell, column, rows))


def _cell(cell: Any, row: int) -> str:
    if isinstance(cell, str):
        return _text(cell, row) if cell else ""
    kind = type(cell)
    if (kind is int and abs(cell) < 10**15) or (kind is float and math.isfinite(cell)):
        return f"><v>{cell}</v>"
    if cell is None or cell is ABSENT or cell != cell:
        return ""
    if kind is bool:
        return f' t="b"><v>{cell:d}</v>'
    if kind in _STYLE_OF:
        days = _days(cell)
        return _text(cell.isoformat(), row) if days is None else f"{_STYLE_OF[kind]}><v>{days}</v>"
    return _text(json.dumps(cell, ensure_ascii=False), row)


def _text(text: str, row: int) -> str:
    if len(text) > MAX_CELL:
        raise UnsedError(
            f"Row {row} has a cell of {len(text):,} characters; xlsx holds {MAX_CELL:,}. Write CSV instead."
        )
    if "_x" in text or not text.isprintable():
        text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found.group()):04X}_", text)
    opening = "<t>" if text == text.strip() else '<t xml:space="preserve">'
    return f' t="inlineStr"><is>{opening}{escape(text)}</t></is>'


def _days(when: date | time | timedelta) -> float | None:
    """None for a date that Excel cannot hold."""
    if isinstance(when, time):
        when = datetime.combine(_EPOCH, when) - _EPOCH
    elif isinstance(when, date):
        moment = when if isinstance(when, datetime) else datetime.combine(when, time())
        if moment < _FIRST_DAY:
            return None
        when = moment - _EPOCH
    return when / timedelta(days=1)


def _numeric_columns(sheet: Sheet) -> set[int]:
    """CSV has no types. A column becomes numbers only if none of its cells would change, as 007 would."""
    # For each column, its lengths of decimals, each with whether it ended in a zero.
    decimals: dict[int, set[tuple[int, bool]]] = {place: set() for place in range(len(sheet.columns) - sheet.derived)}
    for block in blocks_of(sheet.rows()):
        decimals = {place: seen for place, seen in decimals.items() if all(map(_NUMBER.fullmatch, block[place]))}
        if not decimals:
            break
        for place, seen in decimals.items():
            seen.update((len(cell.partition(".")[2]), cell[-1] == "0") for cell in block[place] if "." in cell)
    # Beside 3.25, 3.10 is a price. Beside 3.9, it is a version.
    return {place for place, seen in decimals.items() if (2, True) not in seen or all(n == 2 for n, _ in seen)}
