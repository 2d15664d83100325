"""Reading and writing users' tables, whatever their format."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import IO

from ...errors import UnsedError
from ..encodings import MARKS, byte_order_mark, encoding_remarks
from ..streams import COMPRESSED, encoding_of, format_of, open_bytes, replacing
from ..terminal import printable
from .blocks import Block, blocks_of, rows_of
from .delimited import DELIMITERS, read_delimited, write_delimited
from .records import read_json, read_jsonl, write_records
from .sheet import Hints, Row, Sheet

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUBTITLES = (".srt", ".vtt")
RECORDS = (".json", ".jsonl", ".ndjson")
SHEET_FORMATS = (*DELIMITERS, *WORKBOOKS, *RECORDS, *SUBTITLES)
OUTPUT_FORMATS = (*DELIMITERS, ".xlsx", *RECORDS)


def open_sheet(path: Path, hints: Hints | None = None, format: str | None = None) -> Sheet:
    hints, format = hints or Hints(), format or format_of(path)
    if format in WORKBOOKS:
        from .workbook import read_workbook

        return read_workbook(path, format, hints)
    if hints.sheet is not None:
        raise UnsedError(f"--sheet is for workbooks, and {path.name} is not one.")
    encoding = hints.encoding or encoding_of(path)
    if format in DELIMITERS:
        sheet = read_delimited(path, format, hints, encoding)
    elif format in SUBTITLES:
        from .subtitles import read_subtitles

        sheet = read_subtitles(path, format, encoding)
    else:
        sheet = read_json(path, encoding) if format == ".json" else read_jsonl(path, encoding)
    if not hints.encoding:
        sheet.remarks[:0] = encoding_remarks(path, encoding)
    return sheet


def output_format(output: Path | None, default: str, others: Iterable[str] = ()) -> str:
    """`default` may be the input's format. `others` are suffixes that the command has dealt with, for the message."""
    default = ".xlsx" if default in WORKBOOKS else default if default in OUTPUT_FORMATS else ".csv"
    format = (output and format_of(output)) or default
    format = ".tsv" if format == ".txt" else format
    if format not in OUTPUT_FORMATS:
        raise UnsedError(
            f"Cannot write {format} files. End the name of --output in {', '.join((*others, *OUTPUT_FORMATS))}."
        )
    if format == ".xlsx" and output is None and sys.stdout.isatty():
        raise UnsedError("A workbook cannot be shown in a terminal. Add --output labelled.xlsx, or labelled.csv.")
    return format


def write_sheet(
    output: Path | None, format: str, columns: list[str], rows: Iterable[Row], source: Sheet | None = None
) -> None:
    """To standard output if there is no `output`. Each row starts with the cells of `source`, if it has one."""
    write_blocks(output, format, columns, blocks_of(rows), source)


def write_blocks(
    output: Path | None, format: str, columns: list[str], blocks: Iterable[Block], source: Sheet | None
) -> None:
    """As `write_sheet`, for rows that are in blocks already."""
    if source and output and output.exists() and output.samefile(source.path):
        _write_in_place(output, source, columns, blocks)
        return
    with _opened(output) as stream:
        if stream.isatty():
            columns, blocks = _printable(columns), blocks_of(map(_printable, rows_of(blocks)))
        if format == ".xlsx":
            from .xlsx import write_xlsx

            write_xlsx(stream, columns, blocks, source)
        elif format in RECORDS:
            with _as_text(stream, "utf_8") as text:
                write_records(text, columns, rows_of(blocks), format != ".json", source)
        else:
            # Excel needs the mark to read UTF-8, so a file that came from Excel gets it.
            from_excel = source and (source.format in WORKBOOKS or source.encoding not in ("utf_8", "utf-8"))
            delimiter = source.delimiter if source and source.format == format else None
            own_cells = len(source.columns) - source.derived if source and source.delimiter else 0
            with _as_text(stream, "utf_8_sig" if output and from_excel else "utf_8") as text:
                write_delimited(
                    text, chain(blocks_of([columns]), blocks), delimiter or DELIMITERS[format][0], own_cells
                )


def _write_in_place(output: Path, source: Sheet, columns: list[str], blocks: Iterable[Block]) -> None:
    """The file keeps its encoding, its byte-order mark, and the bytes of its own cells."""
    if source.extend is None:
        raise UnsedError(f"{output} is the input, and would be lost. Choose another --output.")
    with open_bytes(source.path) as stream:
        mark = byte_order_mark(stream)
    own = len(source.columns)
    added = rows_of(block[own:] for block in blocks)
    with _opened(output) as stream:
        stream.write(mark)
        with _as_text(stream, MARKS.get(mark, source.encoding)) as text:
            source.extend(text, columns[own:], added)
        # Reading to the end closes the input, which Windows could not otherwise replace.
        next(added, None)


def _printable(row: Row) -> Row:
    return [printable(cell) if isinstance(cell, str) else cell for cell in row]


@contextmanager
def _as_text(stream: IO[bytes], encoding: str) -> Iterator[IO[str]]:
    text = TextIOWrapper(stream, encoding, "backslashreplace", newline="")
    try:
        yield text
    finally:
        text.detach()


@contextmanager
def _opened(output: Path | None) -> Iterator[IO[bytes]]:
    if output is None:
        yield sys.stdout.buffer
        return
    with replacing(output) as partial, COMPRESSED.get(output.suffix.lower(), open)(partial, "wb") as stream:
        yield stream
