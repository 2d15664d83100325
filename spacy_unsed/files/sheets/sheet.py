"""A table of any format, and how its column of texts is found."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from itertools import islice
from pathlib import Path
from typing import IO, Any
from unicodedata import normalize

from ...errors import UnsedError

Row = list[Any]

ABSENT: Any = object()
"""The cell of a JSON record that lacks the key, which is not the same as null."""
SAMPLE_ROWS = 200
EXCEL_EPOCH = date(1899, 12, 30)
TEXT_NAMES = frozenset(
    "text review comment body content message tweet post response answer feedback sentence utterance verbatim".split()
)


class FailedFormula(str):
    """Such as #N/A in a workbook. It is written back, but is no text to label."""


@dataclass(frozen=True)
class Hints:
    """What the user said about a file. Whatever is None is worked out, or asked for."""

    column: str | None = None
    sheet: str | None = None
    header: int | None = None
    """The number of the header's row, from 1; 0 if there is none."""
    quotes: bool | None = None
    encoding: str | None = None


@dataclass
class Sheet:
    """A table that can be read more than once."""

    path: Path
    format: str
    columns: list[str]
    rows: Callable[[], Iterator[Row]]
    """Starts from the top each time. Every row is as long as `columns`."""
    skipped: dict[str, int] = field(default_factory=dict)
    """The file's rows that are neither the header nor in `rows`, by reason."""
    remarks: list[str] = field(default_factory=list)
    """What was assumed in reading it."""
    encoding: str = "utf_8"
    delimiter: str | None = None
    epoch: date | None = EXCEL_EPOCH
    """What its day numbers count from, if that is known."""
    extend: Callable[[IO[str], list[str], Iterable[Row]], None] | None = None
    """Writes the file as it is, with further columns and their cells for each row. Not every format can."""
    derived: int = 0
    """How many of the last columns were made from the file's cells, and so are not safe to write as they are."""

    def column(self, name: str) -> int:
        for key in (str, plain):
            places = [i for i, column in enumerate(self.columns) if key(column) == key(name)]
            if len(places) > 1:
                raise UnsedError(f"{self.path.name} has {len(places)} columns called {name!r}. Rename all but one.")
            if places:
                return places[0]
        raise UnsedError(f"{self.path.name} has no column {name!r}. Its columns are {self._listed()}.")

    def text_column(self, name: str | None) -> int:
        """The column `name`, or else the only one that is called like text, or else the only one that looks like it."""
        if name is not None:
            return self.column(name)
        everything = range(len(self.columns))
        sample = self.sample()
        words = [_words_per_cell([row[i] for row in sample]) for i in everything]
        wordy = [i for i in everything if words[i] >= 3]
        # A "review" that holds only stars, or objects, is not the text.
        named = [
            i for i in everything if names_text(self.columns[i]) and (words[i] or all(is_blank(r[i]) for r in sample))
        ]
        called_text = [i for i in everything if plain(self.columns[i]) == "text"]
        for choices in (everything, called_text, [i for i in named if i in wordy], named or wordy):
            if len(choices) == 1:
                return choices[0]
        raise UnsedError(f"Which column of {self.path.name} holds the text? Name one with --column: {self._listed()}.")

    def sample(self) -> list[Row]:
        return list(islice((row for row in self.rows() if not all(map(is_blank, row))), SAMPLE_ROWS))

    def names(self) -> list[str]:
        """All that `column` can be asked for."""
        return self.columns

    def tally(self, labelled: int, blank: int, others: Mapping[str, int] = {}) -> str:
        """Accounts for every row but the header."""
        return tally(labelled, "labelled", {"with no text": blank, **others, **self.skipped})

    def _listed(self) -> str:
        return ", ".join(f"{name!r:.60}" for name in self.names()[:50])


def tally(used: int, how: str, skipped: Mapping[str, int]) -> str:
    left = sum(skipped.values())
    reasons = ", ".join(f"{rows:,} {reason}" for reason, rows in skipped.items() if rows)
    rows = "1 row" if used + left == 1 else f"{used + left:,} rows"
    return f"Read {rows}: {used:,} {how}, {left:,} skipped{f' ({reasons})' if left else ''}."


def is_blank(cell: Any) -> bool:
    if isinstance(cell, str):
        return not cell.strip() or isinstance(cell, FailedFormula)
    return cell is None or cell is ABSENT or cell != cell


def cell_text(cell: Any) -> str:
    return "" if is_blank(cell) else str(cell)


def name_words(header: str) -> list[str]:
    """Both reviewTexts and Review_text give "review" and "text" as words."""
    unaccented = re.sub("[\u0300-\u036f]", "", normalize("NFD", header[:200]))
    return [word.lower().removesuffix("s") for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", unaccented)]


def names_text(header: str) -> bool:
    words = name_words(header)
    return 0 < len(words) <= 2 and words[-1] in TEXT_NAMES


def plain(name: str) -> str:
    return " ".join(name.casefold().split())


def _words_per_cell(cells: Row) -> float:
    counts = [
        len(re.findall(r"[^\W\d]{2,}\S*", cell[:500])) for cell in cells if isinstance(cell, str) and cell.strip()
    ]
    return sum(counts) / max(1, len(counts))
