"""A table of any format, and how its header and its column of texts are found."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

from ...errors import UnsedError

Row = list[Any]

ABSENT = type("Absent", (), {"__repr__": lambda self: "ABSENT"})()
"""The cell of a JSON record that lacks the key, which is not the same as null."""
SAMPLE_ROWS = 200
TITLE_ROWS = 20
TEXT_NAMES = frozenset(
    "text review comment body content message tweet post response answer feedback sentence utterance verbatim".split()
)

_NUMBER = re.compile(r"[-+]?[\d.,]+")


@dataclass
class Sheet:
    """A table that can be read more than once, with what is needed to write it back."""

    path: Path
    format: str
    columns: list[str]
    rows: Callable[[], Iterator[Row]]
    """Starts from the top each time. Every row is as long as `columns`."""
    title: list[Row] = field(default_factory=list)
    """Whatever stands above the header."""
    layout: dict[str, Any] = field(default_factory=dict)
    """What a writer of the same format needs in order to keep the file as it was."""

    def column(self, name: str) -> int:
        for key in (str, _plain):
            places = [i for i, column in enumerate(self.columns) if key(column) == key(name)]
            if len(places) > 1:
                raise UnsedError(f"{self.path.name} has {len(places)} columns called {name!r}. Rename all but one.")
            if places:
                return places[0]
        raise UnsedError(
            f"{self.path.name} has no column {name!r}. Its columns are {self._listed(range(len(self.columns)))}."
        )

    def text_column(self, name: str | None) -> int:
        """The column `name`, or else the only one that is called, or looks, like text."""
        if name is not None:
            return self.column(name)
        everything = range(len(self.columns))
        sample = list(islice((row for row in self.rows() if not all(map(is_blank, row))), SAMPLE_ROWS))
        wordy = [i for i in everything if _words_per_cell([row[i] for row in sample]) >= 3]
        named = [i for i in everything if names_text(self.columns[i], None)]
        called_text = [i for i in everything if _plain(self.columns[i]) == "text"]
        for choices in (everything, called_text, [i for i in named if i in wordy], wordy or named):
            if len(choices) == 1:
                return choices[0]
        raise UnsedError(
            f"Which column of {self.path.name} holds the text? Name one with --column: {self._listed(everything)}."
        )

    def _listed(self, places: Sequence[int]) -> str:
        return ", ".join(f"{self.columns[i]!r:.60}" for i in places[:50])


def is_blank(cell: Any) -> bool:
    return not cell.strip() if isinstance(cell, str) else cell is None or cell is ABSENT or cell != cell


def cell_text(cell: Any) -> str:
    return "" if is_blank(cell) else str(cell)


def find_header(sample: Sequence[Row], column: str | None, path: Path) -> int:
    """The place of the header among a table's first rows, below any title or blank lines."""
    filled = [[cell_text(cell) for cell in row if not is_blank(cell)] for row in sample]
    if not any(filled):
        raise UnsedError(f"{path.name} is empty.")
    widths = Counter(len(cells) for cells in filled if cells)
    usual = max(widths, key=lambda width: (widths[width], width))
    named, widest = None, 0
    for i, cells in enumerate(filled[:TITLE_ROWS]):
        # A lone "Reviews" above rows that all have several cells is a title, not a header.
        lone = (
            len(cells) == 1 and usual > 1 and widths[1] == 1 and _plain(cells[0]) not in ("text", _plain(column or ""))
        )
        if len(cells) > widest and not lone and not any(map(_NUMBER.fullmatch, cells)):
            named = i if any(names_text(cell, column) for cell in cells) else named
        widest = max(widest, len(cells))
    if named is not None:
        return named
    return next(i for i, cells in enumerate(filled) if len(cells) >= max(min(2, usual), usual - 1))


def names_text(header: str, column: str | None) -> bool:
    if column is not None:
        return _plain(header) == _plain(column)
    words = re.findall(r"[A-Z]?[a-z]+|[A-Z]+", header)
    return 0 < len(words) <= 2 and words[-1].lower().removesuffix("s") in TEXT_NAMES


def _plain(name: str) -> str:
    return " ".join(name.casefold().split())


def _words_per_cell(cells: Row) -> float:
    counts = [
        len(re.findall(r"[^\W\d]{2,}\S*", cell[:500])) for cell in cells if isinstance(cell, str) and cell.strip()
    ]
    return sum(counts) / max(1, len(counts))
