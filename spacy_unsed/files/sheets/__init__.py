"""Reading and writing users' tables, whatever their format."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import IO

from ...errors import UnsedError
from ..streams import COMPRESSED, format_of, replacing
from ..terminal import printable
from .delimited import read_delimited, write_delimited
from .records import read_json, read_jsonl, write_records
from .sheet import Row, Sheet

DELIMITED = (".csv", ".tsv")
SHEET_FORMATS = (*DELIMITED, ".xlsx", ".json", ".jsonl", ".ndjson")


def open_sheet(path: Path, column: str | None = None, page: str | None = None, format: str | None = None) -> Sheet:
    """`column`, if the user named one, helps to find the header."""
    format = format or format_of(path)
    if format == ".xlsx":
        from .workbook import read_workbook

        return read_workbook(path, column, page)
    if page is not None:
        raise UnsedError(f"--sheet is for .xlsx workbooks, and {path.name} is not one.")
    if format in DELIMITED:
        return read_delimited(path, format, column)
    return read_json(path) if format == ".json" else read_jsonl(path)


def output_format(output: Path | None, default: str, others: Iterable[str] = ()) -> str:
    """`others` are suffixes that the command has already dealt with, for the message."""
    format = (output and format_of(output)) or default
    format = ".tsv" if format == ".txt" else format
    if format not in SHEET_FORMATS:
        raise UnsedError(
            f"Cannot write {format} files. End the name of --output in {', '.join((*others, *SHEET_FORMATS))}."
        )
    if format == ".xlsx" and output is None and sys.stdout.isatty():
        raise UnsedError("A workbook cannot be shown in a terminal. Add --output labelled.xlsx, or labelled.csv.")
    return format


def write_sheet(
    output: Path | None, format: str, columns: list[str], rows: Iterable[Row], source: Sheet | None = None
) -> None:
    """To standard output if there is no `output`. Each row starts with the cells of `source`, if it has one."""
    if output is None and sys.stdout.isatty():
        columns, rows = _printable(columns), map(_printable, rows)
    table = chain([columns], rows)
    with _opened(output) as stream:
        if format == ".xlsx":
            from .workbook import extend_workbook, write_workbook

            if source and source.format == format:
                extend_workbook(stream, source, table)
            else:
                write_workbook(stream, table)
            return
        own = source if source and source.format in DELIMITED else None
        # Excel needs the mark to read UTF-8, so a file that came from Excel gets it.
        marked = output and format in DELIMITED and source and source.layout.get("marked", source.format == ".xlsx")
        text = TextIOWrapper(stream, "utf-8-sig" if marked else "utf-8", "backslashreplace", newline="")
        try:
            if format in DELIMITED:
                dialect = (
                    own.layout["dialect"] if own and own.format == format else {"delimiter": ",\t"[format == ".tsv"]}
                )
                if own and output and output.exists() and output.samefile(own.path):
                    write_delimited(text, own.title, dialect, sys.maxsize)
                write_delimited(text, table, dialect, len(own.columns) if own else 0)
            else:
                write_records(text, columns, rows, as_lines=format != ".json")
        finally:
            text.detach()


def _printable(row: Row) -> Row:
    return [printable(cell) if isinstance(cell, str) else cell for cell in row]


@contextmanager
def _opened(output: Path | None) -> Iterator[IO[bytes]]:
    if output is None:
        yield sys.stdout.buffer
        return
    with replacing(output) as partial, COMPRESSED.get(output.suffix.lower(), open)(partial, "wb") as stream:
        yield stream
