"""Writing a new workbook."""

import json
import math
import re
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import IO, Any

from xlsxwriter import Workbook

from ...errors import UnsedError
from .sheet import ABSENT, Row, Sheet

MAX_CELL = 32_767
MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
DATE_FORMATS = {datetime: "yyyy-mm-dd hh:mm:ss", date: "yyyy-mm-dd", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
COLUMN_WIDTH = 20

_NUMBER = re.compile(r"(?!.{16})(?:-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?)?")
"""Nothing, or a number that Excel can hold: it drops leading zeros, and keeps fifteen digits."""


def write_xlsx(stream: IO[bytes], columns: list[str], rows: Iterable[Row], source: Sheet | None) -> None:
    if len(columns) > MAX_COLUMNS:
        raise UnsedError(f"A sheet holds at most {MAX_COLUMNS:,} columns. Write CSV instead.")
    numeric = _numeric_columns(source) if source and source.delimiter else set()
    # A zip is written by seeking, which pipes and compressed files cannot do.
    packed = BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        workbook = Workbook(packed, {"constant_memory": True, "tmpdir": folder, "use_zip64": True})
        page = workbook.add_worksheet()
        formats = {kind: workbook.add_format({"num_format": format}) for kind, format in DATE_FORMATS.items()}
        page.set_column(0, len(columns) - 1, COLUMN_WIDTH)
        page.freeze_panes(1, 0)
        bold = workbook.add_format({"bold": True})
        for place, name in enumerate(columns):
            page.write_string(0, place, _text(name, 0), bold)
        number = 0
        for number, row in enumerate(rows, 1):
            if number == MAX_ROWS:
                raise UnsedError(f"A sheet holds at most {MAX_ROWS:,} rows. Write CSV instead.")
            for place, cell in enumerate(row):
                if cell is None or cell is ABSENT or cell == "" or cell != cell:
                    continue
                kind = type(cell)
                if (kind is float and math.isfinite(cell)) or (kind is int and abs(cell) < 10**15) or place in numeric:
                    page.write_number(number, place, float(cell))
                elif kind is bool:
                    page.write_boolean(number, place, cell)
                elif kind in formats:
                    page.write_datetime(number, place, cell, formats[kind])
                else:
                    page.write_string(number, place, _text(cell, number))
        page.autofilter(0, 0, number, len(columns) - 1)
        workbook.close()
    stream.write(packed.getbuffer())


def _numeric_columns(sheet: Sheet) -> set[int]:
    """CSV has no types. A column becomes numbers only if none of its cells would change, as 007 would."""
    places = set(range(len(sheet.columns) - sheet.derived))
    for row in sheet.rows():
        places = {place for place in places if _NUMBER.fullmatch(row[place])}
        if not places:
            break
    return places


def _text(cell: Any, row: int) -> str:
    text = cell if isinstance(cell, str) else json.dumps(cell, ensure_ascii=False)
    if len(text) > MAX_CELL:
        raise UnsedError(
            f"Row {row + 1} has a cell of {len(text):,} characters; xlsx holds {MAX_CELL:,}. Write CSV instead."
        )
    return text.encode(errors="replace").decode()
