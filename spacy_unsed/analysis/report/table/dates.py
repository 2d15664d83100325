"""The date of each cell in a column. Where day, month and year could be swapped, nothing is guessed."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from typing import Any

from dateutil import parser

from ....errors import UnsedError
from ....files.sheets.sheet import EXCEL_EPOCH, cell_text

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = ORDERS = "dmy", "mdy", "ymd"

_THREE_NUMBERS = re.compile(r"(?<![\d:./-])(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d?)(?![\d:])")
_UNIX_TIME = re.compile(r"(\d{10})(?:\d{3})?(?:\.\d+)?")
_DAY_NUMBER = re.compile(r"[2-6]\d{4}(?:\.\d+)?")
_REMEDY = 'Give the format, as in --date-format "%d/%m/%Y", "%m/%d/%Y" or "%y-%m-%d".'


class Dates:
    """Reads the cells of one column. It sees them all first: one date such as 25/12/2024 settles the order for all."""

    def __init__(self, cells: Iterable[Any], format: str | None = None, epoch: date | None = EXCEL_EPOCH) -> None:
        self.format, self.epoch = format, epoch
        self.unread: list[str] = []
        """The cells that `of` found to be neither blank nor a date."""
        self._read = lru_cache(maxsize=10_000)(self._read_text)
        written = {cell if isinstance(cell, date) else cell_text(cell).strip(): None for cell in cells}
        written.pop("", None)
        self.order = DAY_FIRST if format else _order(cell for cell in written if isinstance(cell, str))
        if written and not any(isinstance(cell, date) or self._read(cell) for cell in written):
            raise UnsedError(f"Cannot read {next(iter(written))!r:.60}, or any other cell, as a date. {_REMEDY}")

    def of(self, cell: Any) -> date | None:
        """None for a blank cell, or one such as "N/A". A date with no day is the first of its month."""
        if isinstance(cell, date):
            return date(cell.year, cell.month, cell.day)
        if not (text := cell_text(cell).strip()):
            return None
        if (day := self._read(text)) is None:
            self.unread.append(text)
        return day

    def remarks(self) -> Iterator[str]:
        if self.unread:
            yield f"Counted {len(self.unread):,} row(s) apart, whose date cannot be read, as in {self.unread[0]!r:.60}."

    def _read_text(self, text: str) -> date | None:
        if not self.format and _DAY_NUMBER.fullmatch(text):
            if self.epoch is None:
                raise UnsedError(
                    f"The day number {text} may count from 1900 or 1904. Format the column as dates, or save as .xlsx."
                )
            return self.epoch + timedelta(int(float(text)))
        try:
            return datetime.strptime(text, self.format).date() if self.format else _parse(text[:100], self.order)
        except (ValueError, OverflowError, re.error):
            return None


def _parse(text: str, order: str) -> date | None:
    if unix := _UNIX_TIME.fullmatch(text):
        return datetime.fromtimestamp(int(unix[1]), UTC).date()
    with suppress(ValueError):
        return datetime.fromisoformat(text).date()
    if numbers := _THREE_NUMBERS.search(text):
        return _in_order(numbers, order)
    # Time zones do not matter here, and dateutil warns of those that it does not know.
    with warnings.catch_warnings(action="ignore"):
        one, other = (parser.parse(text, default=datetime(n, n, 1)) for n in (1, 4))
    # The two differ if the text has no year or no month.
    return one.date() if one.date() == other.date() else None


def _in_order(numbers: re.Match[str], order: str) -> date | None:
    parts = dict(zip(order, numbers.group(1, 3, 4), strict=True))
    year = "%Y" if len(parts["y"]) == 4 else "%y"
    try:
        return datetime.strptime(f"{parts['y']} {parts['m']} {parts['d']}", f"{year} %m %d").date()
    except ValueError:
        return None


def _order(texts: Iterable[str]) -> str:
    """The one order in which all of the dates exist."""
    ruled_out: dict[str, str] = {}
    readings: dict[str, tuple[str, dict[str, date]]] = {}
    for text in texts:
        numbers = _THREE_NUMBERS.search(text[:100])
        if numbers and numbers.group() not in readings and (days := _readings(numbers)):
            readings[numbers.group()] = text, days
            ruled_out = {order: text for order in ORDERS if order not in days} | ruled_out
    possible = [order for order in ORDERS if order not in ruled_out]
    if not possible:
        raise UnsedError(
            f"The dates {ruled_out[MONTH_FIRST]!r:.60} and {ruled_out[DAY_FIRST]!r:.60} have day and month in "
            "different orders. Use one."
        )
    if DAY_FIRST in possible and all("." in numbers for numbers in readings):
        return DAY_FIRST
    for text, days in readings.values():
        if len(meanings := {days[order].isoformat() for order in possible}) > 1:
            raise UnsedError(
                f"The date {text!r:.60} is ambiguous: it may be {' or '.join(sorted(meanings))}. {_REMEDY}"
            )
    return possible[0]


def _readings(numbers: re.Match[str]) -> dict[str, date]:
    days = {order: day for order in ORDERS if (day := _in_order(numbers, order))}
    # With slashes the year seldom comes first, so 31/01/24 is not taken for a day that is yet to come.
    if numbers[2] != "-" and len(days) > 1 and days.get(YEAR_FIRST, date.min) > date.today():
        del days[YEAR_FIRST]
    return days
