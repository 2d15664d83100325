"""CSV and TSV."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any

from ...errors import UnsedError
from ..streams import encoding_of, open_text, reading, require_text
from .sheet import ABSENT, SAMPLE_ROWS, Row, Sheet, find_header

DELIMITERS = ",;\t|"
MAX_CELL = 2**31 - 1

_FORMULA = re.compile(r"(?![-+]?[\d.]+\Z)(?:\s*[=+\-@]|[\t\r])")


def read_delimited(path: Path, format: str, column: str | None) -> Sheet:
    csv.field_size_limit(MAX_CELL)
    with reading(path), open_text(path, newline="") as stream:
        lines = [require_text(line, path) for line in islice(stream, SAMPLE_ROWS)]
    options = "\t" + DELIMITERS if format == ".tsv" else DELIMITERS
    delimiter = max(options, key=lambda option: _regularity(lines, option))
    dialect: dict[str, Any] = {"delimiter": delimiter}
    if delimiter == "\t" and not _quotes_cells(path):
        dialect |= {"quoting": csv.QUOTE_NONE, "quotechar": None}
    sample = [row for _, row in islice(_rows(path, dialect), SAMPLE_ROWS)]
    top = find_header(sample, column, path)
    width = len(sample[top])

    def rows() -> Iterator[Row]:
        for line, row in islice(_rows(path, dialect), top + 1, None):
            if len(row) == width:
                yield row
            elif width == 1:
                # With one column, nothing needed quoting.
                yield [delimiter.join(row)]
            elif any(row[width:]):
                raise UnsedError(
                    f"{path.name}, line {line}, has {len(row)} cells and the header has {width}. "
                    f"Put quotation marks around any cell that holds {delimiter!r}."
                )
            else:
                yield row[:width] + [""] * (width - len(row))

    layout = {"dialect": dialect, "marked": encoding_of(path) != "utf-8"}
    return Sheet(path, format, sample[top], rows, sample[:top], layout)


def write_delimited(stream: IO[str], rows: Iterable[Row], dialect: dict[str, Any], own_cells: int) -> None:
    """The first `own_cells` of each row came from such a file, and go back as they were."""
    writer = csv.writer(stream, **dialect)
    writer.writerows(row[:own_cells] + [c if type(c) is float else _inert(c) for c in row[own_cells:]] for row in rows)


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if type(cell) is str:
        return "'" + cell if _FORMULA.match(cell) else cell
    if isinstance(cell, dict | list):
        return json.dumps(cell, ensure_ascii=False)
    return None if cell is ABSENT else cell


def _rows(path: Path, dialect: dict[str, Any]) -> Iterator[tuple[int, Row]]:
    line = 1
    with reading(path, lambda: f" after line {line}"), open_text(path, newline="") as stream:
        reader = csv.reader(stream, strict=True, **dialect)
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise UnsedError(
                f"{path.name}, line {line}, has a stray quotation mark ({error}). "
                "A cell that starts with one must end with one, and any inside it must be doubled."
            ) from error


def _quotes_cells(path: Path) -> bool:
    """Spreadsheets quote cells in TSV; most programs do not, and then a quotation mark is just text."""
    with suppress(UnsedError):
        rows = (row for _, row in _rows(path, {"delimiter": "\t"}))
        # An unpaired mark swallows the cells and lines up to the next one.
        return not any("\t" in cell and "\n" in cell for row in rows for cell in row)
    return False


def _regularity(lines: list[str], delimiter: str) -> float:
    widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if row)
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    return widths[width] / max(1, widths.total()) * (width > 1)
