"""What calamine does not tell of a workbook: where its values lie before they are loaded, and how numbers are shown."""

import re
from collections.abc import Iterator
from io import StringIO
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

import xlrd
from xlsxwriter.utility import xl_cell_to_rowcol

_LITERAL = r'\\.|"[^"]*"|[ ()/-]'
_CODE_FORMAT = re.compile(rf"(?:{_LITERAL})*+(?:0(?:{_LITERAL})*+){{2,30}}")
"""Zeros and fixed text, as in 00000-0000."""
_SHOWN_CODE = re.compile(r"[^\d.,]*\d[\d ()/-]*")
_DIMENSION = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]{1,3}\d{1,7})"')
_TABLE, _OFFICE = (f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office"))


class Cell(NamedTuple):
    """A cell that holds a value, counted from 0."""

    sheet: str
    row: int
    column: int
    code: str | None = None
    """How it is shown, if it is a number that may have been given leading zeros."""
    merged_to: tuple[int, int] | None = None
    """In ods, the last row and column that it covers."""


def xlsx_cells(archive: ZipFile, sheet: str, few: int) -> Iterator[Cell]:
    """They are read only if some may be codes, or the sheet may span more than a `few` cells."""
    part, formats = _xlsx_part(archive, sheet), _xlsx_code_formats(archive)
    with archive.open(part) as stream:
        if not formats and (corner := _DIMENSION.search(stream.read(4000))):
            bottom, right = xl_cell_to_rowcol(corner[1].decode())
            if (bottom + 1) * (right + 1) <= few:
                return
        stream.seek(0)
        row = -1
        for _, element in iterparse(stream):
            if element.tag.endswith("}row"):
                # A row or a cell that does not give its place follows the last.
                row, column = int(element.get("r", row + 2)) - 1, -1
                for cell in element:
                    column = xl_cell_to_rowcol(name)[1] if (name := cell.get("r")) else column + 1
                    if any(cell.itertext()):
                        format = formats.get(cell.get("s", "0")) if cell.get("t", "n") == "n" else None
                        code = _as_code(float(cell.findtext("{*}v") or "nan"), format) if format else None
                        yield Cell(sheet, row, column, code)
                element.clear()


def xls_cells(data: bytes, sheet: str) -> Iterator[Cell]:
    """Only the codes, since the format cannot span many cells."""
    with xlrd.open_workbook(
        file_contents=data, formatting_info=True, on_demand=True, ignore_workbook_corruption=True, logfile=StringIO()
    ) as book:
        styles = (book.format_map[style.format_key].format_str or "" for style in book.xf_list)
        formats = {number: format for number, format in enumerate(styles) if _CODE_FORMAT.fullmatch(format)}
        for row, cells in enumerate(book.sheet_by_name(sheet).get_rows() if formats else ()):
            for column, cell in enumerate(cells):
                if cell.ctype == xlrd.XL_CELL_NUMBER and cell.xf_index in formats:
                    yield Cell(sheet, row, column, _as_code(cell.value, formats[cell.xf_index]))


def ods_cells(archive: ZipFile) -> Iterator[Cell]:
    """Of all sheets."""
    sheet, top = "", 0
    with archive.open("content.xml") as stream:
        for event, element in iterparse(stream, ("start", "end")):
            if event == "start" and element.tag == _TABLE + "table":
                sheet, top = element.get(_TABLE + "name", ""), 0
            elif event == "end" and element.tag == _TABLE + "table-row":
                rows = range(top, top := top + int(element.get(_TABLE + "number-rows-repeated", 1)))
                right = 0
                for cell in element:
                    columns = range(right, right := right + int(cell.get(_TABLE + "number-columns-repeated", 1)))
                    if cell.get(_OFFICE + "value-type") and rows and columns:
                        yield from _repeats(cell, sheet, rows, columns)
                element.clear()


def _repeats(cell: Element, sheet: str, rows: range, columns: range) -> Iterator[Cell]:
    """The farthest place comes first, so that a vast run is refused at once. The others matter only for a code."""
    down, across = (int(cell.get(f"{_TABLE}number-{way}-spanned", 1)) - 1 for way in ("rows", "columns"))
    yield Cell(sheet, rows[-1], columns[-1], None, (rows[-1] + down, columns[-1] + across) if down or across else None)
    shown, value = cell.findtext("{*}p", ""), cell.get(_OFFICE + "value", "")
    if value.isdecimal() and _SHOWN_CODE.fullmatch(shown) and int(re.sub(r"\D", "", shown)) == int(value):
        yield from (Cell(sheet, row, column, shown) for row in rows for column in columns)


def _xlsx_part(archive: ZipFile, sheet: str) -> str:
    entries = fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    keys = [
        key for entry in entries if entry.get("name") == sheet for name, key in entry.items() if name.endswith("}id")
    ]
    targets = {
        link.get("Id"): link.get("Target", "") for link in fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    }
    # Programs differ in its case, and in where the path starts.
    target = targets[keys[0]].lstrip("./").lower()
    return min((name for name in archive.namelist() if name.lower().endswith(target)), key=len)


def _xlsx_code_formats(archive: ZipFile) -> dict[str, str]:
    """By the number of the style."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    root = fromstring(archive.read("xl/styles.xml"))
    formats = {format.get("numFmtId"): format.get("formatCode", "") for format in root.iterfind("{*}numFmts/*")}
    styles = (formats.get(style.get("numFmtId"), "") for style in root.iterfind("{*}cellXfs/*"))
    return {str(number): format for number, format in enumerate(styles) if _CODE_FORMAT.fullmatch(format)}


def _as_code(number: float, format: str) -> str | None:
    if not (number.is_integer() and 0 <= number < 10**15):
        return None
    parts = re.findall(f"0|{_LITERAL}", format)
    digits = f"{number:0{parts.count('0')}.0f}"
    # Digits for which the format has no place go in front of the first.
    spare = len(digits) - parts.count("0") + 1
    places = iter([digits[:spare], *digits[spare:]])
    return "".join(next(places) if part == "0" else part.removeprefix("\\").strip('"') for part in parts)
