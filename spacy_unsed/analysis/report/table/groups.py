"""The groups of a column: which values are one group, and the order that people expect them in."""

import re
from typing import Any
from unicodedata import normalize

from ....files.sheets.sheet import cell_text

BLANK = "(blank)"

_NUMBER = re.compile(r"((?:^-)?\d{1,3}(?:,\d{3}){1,5}(?!\d)|^-?\d{1,15}\.\d{1,15}(?![\d.])|(?:^-)?\d{1,15})")
_SEQUENCES = [
    {name[:length]: place for place, name in enumerate(names.split()) for length in (3, None)}
    for names in (
        "monday tuesday wednesday thursday friday saturday sunday",
        "january february march april may june july august september october november december",
    )
]


class Groups:
    """Numbers a column's groups. Values that differ only in case, spacing or Unicode form are one, named as it came."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._by_key: dict[str, int] = {}
        self._by_text: dict[str, int] = {}

    def number(self, cell: Any) -> int:
        text = cell if type(cell) is str else cell_text(cell)
        if (number := self._by_text.get(text)) is None:
            name = " ".join(text.split()) or BLANK
            number = self._by_text[text] = self._by_key.setdefault(normalize("NFKC", name).casefold(), len(self.names))
            if number == len(self.names):
                self.names.append(name)
        return number


def natural_order(names: list[str]) -> list[int]:
    """The places of the names: 2 before 10, days and months as in the calendar, accents aside, and blanks last."""
    folded = [normalize("NFKD", name).casefold() for name in names]
    sequence = next((known for known in _SEQUENCES if known.keys() >= set(folded) - {BLANK}), {})

    def key(place: int) -> tuple[bool, int, list[str | float]]:
        pieces = _NUMBER.split(re.sub("[\u0300-\u036f]", "", folded[place]))
        values = [float(piece.replace(",", "")) if i % 2 else piece for i, piece in enumerate(pieces)]
        return names[place] == BLANK, sequence.get(folded[place], 0), values

    return sorted(range(len(names)), key=key)
