"""CSV and TSV."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from ...errors import UnsedError
from ..streams import READ_ERRORS, open_text, reading, require_text
from .blocks import Block, cells_of, spelt
from .header import Header, find_header, has_names
from .sheet import ABSENT, SAMPLE_ROWS, Hints, Row, Sheet

DELIMITERS = {".csv": ",;\t|", ".tsv": "\t,;|"}
MAX_CELL = 2**31 - 1
READ_AHEAD = 50
"""Rows. A cell may be a whole book."""

_FORMULA = re.compile(r"(?![-+]?[\d.]+\Z)(?:\s*[=+\-@]|[\t\r])")
_FORMULA_AMONG = re.compile(r"\0[\s=+\-@]")
"""Whether any of some cells, each put after a NUL, may be a formula."""
_SEP = re.compile(r'"?sep=(.)"?\s*', re.I)


class Record(NamedTuple):
    """A row, with the number of its first line and its text as it is in the file."""

    line: int
    text: str
    cells: Row


@dataclass(frozen=True)
class DelimitedFile:
    """A file, and how its cells are marked."""

    path: Path
    encoding: str
    delimiter: str
    quotes: bool = True

    @property
    def dialect(self) -> dict[str, Any]:
        return {"delimiter": self.delimiter} | ({} if self.quotes else {"quoting": csv.QUOTE_NONE, "quotechar": None})

    def records(self) -> Iterator[Record]:
        line = 1
        taken: list[str] = []

        def keeping(lines: Iterable[str]) -> Iterator[str]:
            for text in lines:
                taken.append(text)
                yield text

        with reading(self.path, lambda: f" after line {line}"), open_text(self.path, self.encoding, "") as stream:
            try:
                for cells in csv.reader(keeping(stream), strict=True, **self.dialect):
                    yield Record(line, "".join(taken), cells)
                    line += len(taken)
                    taken.clear()
            except csv.Error as error:
                raise StrayQuoteError(
                    f"{self.path.name}, line {line}, has a stray quotation mark ({error}). A cell that starts with one "
                    "must end with one, and any inside it must be doubled. If they are just text, add --no-quotes."
                ) from error

    def rows(self, start: int, width: int) -> Iterator[Row]:
        """From the record at `start`, each fitted to `width`."""
        return chain.from_iterable(self._runs_of_rows(start, width))

    def _runs_of_rows(self, start: int, width: int) -> Iterator[Iterable[Row]]:
        # Keeping each record's text and line doubles the time, so that begins only near the first odd record.
        with suppress(csv.Error, *READ_ERRORS), open_text(self.path, self.encoding, "") as stream:
            rows = islice(csv.reader(stream, strict=True, **self.dialect), start, None)
            while set(map(len, run := list(islice(rows, READ_AHEAD)))) == {width}:
                yield run
                start += len(run)
            if not run:
                return
        yield (self.fitted(record, width) for record in islice(self.records(), start, None))

    def fitted(self, record: Record, width: int) -> Row:
        """Its cells, as many as the header has."""
        line, text, cells = record
        if len(cells) == width:
            return cells
        if width == 1:
            # With one column, nothing needed quoting.
            return [text.rstrip("\r\n")]
        if any(cells[width:]):
            raise UnsedError(
                f"{self.path.name}, line {line}, has {len(cells)} cells and the header has {width}. "
                f"Put quotation marks around any cell that holds {self.delimiter!r}, or give the row of the --header."
            )
        return cells[:width] + [""] * (width - len(cells))


class StrayQuoteError(UnsedError):
    """A quotation mark that does not enclose a cell."""


def read_delimited(path: Path, format: str, hints: Hints, encoding: str) -> Sheet:
    csv.field_size_limit(MAX_CELL)
    with reading(path), open_text(path, encoding, "") as stream:
        lines = [require_text(line, path) for line in islice(stream, SAMPLE_ROWS)]
    declared = _SEP.fullmatch(lines[0]) if lines else None
    delimiter = declared[1] if declared else _delimiter(lines, DELIMITERS[format], hints.column)
    file = DelimitedFile(path, encoding, delimiter or DELIMITERS[format][0], hints.quotes is not False)
    if hints.quotes is None and file.delimiter == "\t":
        file = replace(file, quotes=_quotes_cells(file))
    sample = [record.cells if delimiter else file.fitted(record, 1) for record in islice(file.records(), SAMPLE_ROWS)]
    header = find_header(sample, hints, path, first=1 if declared else 0)
    columns = header.columns(sample)
    width = len(columns)
    if width == 1 and not declared:
        file = replace(file, delimiter=DELIMITERS[format][0])
    return Sheet(
        path,
        format,
        columns,
        partial(file.rows, header.start, width),
        header.skipped(),
        header.remarks(path, hints),
        encoding,
        file.delimiter,
        extend=partial(_extend, file, header, columns),
    )


def write_delimited(stream: IO[str], blocks: Iterable[Block], delimiter: str, own_cells: int) -> None:
    """As `csv.writer` does, but faster. The first `own_cells` came from such a file, and go back as is."""
    for block in blocks:
        lines = map(delimiter.join, zip(*_spelt_columns(block, delimiter, own_cells), strict=True))
        # A row of one blank cell would pass for no row.
        stream.write("\r\n".join([line or '""' for line in lines]) + "\r\n")


def _spelt_columns(block: Block, delimiter: str, own_cells: int) -> Iterator[Sequence[str]]:
    """Neighbouring columns of figures come as one, if they cannot need quotation marks."""
    is_usual = delimiter in DELIMITERS[".csv"]
    for are_figures, run in groupby(enumerate(block), lambda item: is_usual and isinstance(item[1], np.ndarray)):
        if are_figures:
            yield spelt([np.asarray(column) for _, column in run], delimiter)
        else:
            yield from (_quoted(_texts(cells_of(column), place < own_cells), delimiter) for place, column in run)


def _texts(column: Sequence[Any], is_own: bool) -> Sequence[str]:
    with suppress(TypeError):  # Not every cell is text.
        joined = "\0" + "\0".join(column)
        if is_own or not _FORMULA_AMONG.search(joined):
            return column
    return ["" if cell is None else str(cell) for cell in (column if is_own else map(_inert, column))]


def _quoted(texts: Sequence[str], delimiter: str) -> Sequence[str]:
    joined = "".join(texts)
    if '"' in joined or "\n" in joined or "\r" in joined:
        return [
            '"' + text.replace('"', '""') + '"'
            if delimiter in text or '"' in text or "\n" in text or "\r" in text
            else text
            for text in texts
        ]
    return [f'"{text}"' if delimiter in text else text for text in texts] if delimiter in joined else texts


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if type(cell) is str:
        return "'" + cell if _FORMULA.match(cell) else cell
    if isinstance(cell, dict | list):
        return json.dumps(cell, ensure_ascii=False)
    return None if cell is ABSENT else cell


def _extend(
    file: DelimitedFile, header: Header, columns: list[str], stream: IO[str], names: list[str], rows: Iterable[Row]
) -> None:
    added = iter(rows)
    writer = csv.writer(stream, **file.dialect, lineterminator="")
    ending = "\r\n"
    for place, record in enumerate(file.records()):
        _, text, cells = record
        own = text.rstrip("\r\n")
        ending = text[len(own) :] or ending
        if place < (header.start if header.place is None else header.place):
            stream.write(text)
            continue
        if place == header.start and header.place is None:
            writer.writerow(columns + names)
            stream.write(ending)
        new = names if place == header.place else [""] * len(names) if place < header.start else next(added)
        if len(cells) == len(columns):
            stream.write(own + file.delimiter)
            writer.writerow(map(_inert, new))
        else:
            writer.writerow([*file.fitted(record, len(columns)), *map(_inert, new)])
        stream.write(ending)


def _delimiter(lines: list[str], options: str, column: str | None) -> str | None:
    """The one that gives most rows the same number of cells. None if the table has one column."""

    def regularity(delimiter: str) -> float:
        rows = [row for row in csv.reader(lines, delimiter=delimiter) if row]
        cut = [row for row in rows if len(row) > 1]
        if not cut:
            return 0
        is_first = cut[0] is rows[0]
        # A lone "review" is no title, whatever the texts under it hold.
        if not is_first and rows[0][0].islower() and has_names(rows[0], column):
            return 0
        is_named = has_names(cut[0], column) and sum(1 for cell in cut[0] if cell.strip()) > 1
        is_prose = delimiter != "\t" and 2 * sum(row[1].startswith(" ") for row in cut) > len(cut)
        if is_prose and not (is_first and has_names(cut[0], column)):
            return 0
        # Under a title, the header and the rows after it are all cut.
        if not is_first and (len(cut) == 1 or (2 * len(cut) <= len(rows) and not is_named)):
            return 0
        return max(Counter(map(len, cut)).values()) / len(rows)

    scores = {option: regularity(option) for option in options}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else None


def _quotes_cells(file: DelimitedFile) -> bool:
    """Spreadsheets quote cells in TSV; most programs do not, and then a quotation mark is just text."""
    doubtful, is_sure = None, False
    try:
        for line, text, cells in file.records():
            if '"' not in text:
                continue
            lines = re.split(r"\r\n?|\n", text.rstrip("\r\n"))
            # An unpaired mark swallows whole rows, up to the next one.
            are_rows = len({part.count("\t") for part in lines}) == 1 and lines[0].count("\t") >= len(cells) - 1
            is_sure = is_sure or not are_rows or any('"' in cell and cell.replace('"', '""') in text for cell in cells)
            if are_rows and len(lines) > 1:
                doubtful = doubtful or (line, line + len(lines) - 1)
    except StrayQuoteError:
        return False
    if doubtful and not is_sure:
        raise UnsedError(
            f"Lines {doubtful[0]} to {doubtful[1]} of {file.path.name} may be one cell in quotation marks, or rows "
            "of their own. Add --quotes for one cell, or --no-quotes if the marks are just text, such as inches."
        )
    return True
