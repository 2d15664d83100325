"""The month of each cell in a column of dates. Where day and month could be swapped, nothing is guessed."""

import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any

from dateutil import parser

from ...errors import UnsedError
from ...files.sheets.sheet import cell_text

_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?\d\d(?:\d\d)?(?!\d)")
_UNIX_TIME = re.compile(r"(\d{10})(?:\d{3})?(?:\.\d+)?")
_EXCEL_DAYS = re.compile(r"[2-6]\d{4}(?:\.\d+)?")
_REMEDY = 'Give the format, as in --date-format "%d/%m/%Y" or "%m/%d/%Y".'


def month_reader(cells: Iterable[Any], format: str | None) -> Callable[[Any], str]:
    """`cells` is the whole column: one date such as 25/12/2024 settles the order for all."""
    day_first = False if format else _day_first(cells)

    @lru_cache(maxsize=10_000)
    def parse(text: str) -> date:
        try:
            return datetime.strptime(text, format) if format else _parse(text, day_first)
        except (ValueError, OverflowError, re.error) as error:
            raise UnsedError(f"Cannot read {text!r:.60} as a date. {_REMEDY}") from error

    def month(cell: Any) -> str:
        if not (text := cell_text(cell).strip()):
            return ""
        return (cell if isinstance(cell, date) else parse(text)).isoformat()[:7]

    return month


def _parse(text: str, day_first: bool) -> date:
    if unix := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(unix[1]), UTC)
    if _EXCEL_DAYS.fullmatch(text):
        return date(1899, 12, 30) + timedelta(float(text))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    # Time zones do not matter here, and dateutil warns of those that it does not know.
    with warnings.catch_warnings(action="ignore"):
        swapped = day_first and bool(_YEAR_LAST.match(text))
        one, other = (parser.parse(text[:100], default=datetime(n, n, 1), dayfirst=swapped) for n in (1, 4))
    if (one.year, one.month) != (other.year, other.month):
        raise ValueError("no year or no month")
    return date(one.year, one.month, 1)


def _day_first(cells: Iterable[Any]) -> bool:
    examples: dict[bool | None, str] = {}
    for cell in cells:
        if isinstance(cell, str) and (match := _YEAR_LAST.match(cell.strip())):
            first, second = int(match[1]), int(match[3])
            if first != second:
                examples.setdefault(False if second > 12 else True if first > 12 or match[2] == "." else None, cell)
    if True in examples and False in examples:
        raise UnsedError(
            f"The dates {examples[True]!r} and {examples[False]!r} have day and month in different orders. Use one."
        )
    if list(examples) == [None]:
        raise UnsedError(f"The date {examples[None]!r} is ambiguous: day or month may come first. {_REMEDY}")
    return True in examples
