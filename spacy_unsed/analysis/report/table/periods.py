"""Days, weeks, months, quarters and years, and which of them suits a column of dates."""

from datetime import date, timedelta
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....errors import UnsedError
from ..choices import Period

MOST_PERIODS = 4000
READABLE_PERIODS = 40
ENOUGH_TEXTS = 20
"""In the median period. With fewer, a trend is mostly noise."""

_MONTHS = {Period.MONTH: 1, Period.QUARTER: 3, Period.YEAR: 12}
_UNIX_EPOCH = date(1970, 1, 1).toordinal()
_TEN_YEARS = 3653
_PLACEHOLDERS = [
    date.fromisoformat(day).toordinal()
    for day in "0001-01-01 1753-01-01 1899-12-30 1899-12-31 1900-01-01 1969-12-31 1970-01-01 9999-12-31".split()
]


class Calendar(NamedTuple):
    """Every period from that of the first date to that of the last, empty or not."""

    period: Period
    firsts: list[date]
    """The first day of each."""
    names: list[str]
    places: NDArray[np.int64]
    """The period of each text, or -1 if it has no date."""


def placeholders(days: NDArray[np.int32]) -> NDArray[np.bool_]:
    """The dates that programs write for none at all, where the real ones are all over ten years away."""
    found = np.isin(days, _PLACEHOLDERS)
    if not len(real := days[(days > 0) & ~found]):
        return np.zeros_like(found)
    return np.asarray(found & ((days < real.min() - _TEN_YEARS) | (days > real.max() + _TEN_YEARS)))


def calendar_of(days: NDArray[np.int32], period: Period | None) -> Calendar:
    """`days` are ordinals, and 0 where there is no date. Some text must have one."""
    dated = days[days > 0].astype(np.int64)
    period = period or _suitable(dated)
    numbers = _numbers(dated, period)
    first, last = int(numbers.min()), int(numbers.max())
    if last - first >= MOST_PERIODS:
        raise UnsedError(
            f"From {date.fromordinal(dated.min())} to {date.fromordinal(dated.max())} is {last - first + 1:,} "
            f"{period}s, and a report holds {MOST_PERIODS:,}. Choose a longer --period, or correct the dates."
        )
    places = np.full(len(days), -1)
    places[days > 0] = numbers - first
    firsts = [_first_day(number, period) for number in range(first, last + 1)]
    return Calendar(period, firsts, [_name(day, period) for day in firsts], places)


def _suitable(days: NDArray[np.int64]) -> Period:
    """The shortest that gives a readable number of periods, with enough texts in each if a longer one would help."""
    # Dates such as "March 2024" are read as the first of the month.
    monthly = all(date.fromordinal(day).day == 1 for day in np.unique(days).tolist())
    for period, longer in pairwise(list(Period)[2 if monthly else 0 :]):
        numbers = _numbers(days, period)
        if np.ptp(numbers) < READABLE_PERIODS:
            texts = np.median(np.bincount(numbers - numbers.min()))
            if texts >= ENOUGH_TEXTS or np.ptp(_numbers(days, longer)) < 4:
                return period
    return Period.YEAR


def _numbers(days: NDArray[np.int64], period: Period) -> NDArray[np.int64]:
    if period not in _MONTHS:
        # The first ordinal is a Monday.
        return days if period is Period.DAY else (days - 1) // 7
    months = (days - _UNIX_EPOCH).astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    return (months + 1970 * 12) // _MONTHS[period]


def _first_day(number: int, period: Period) -> date:
    if period not in _MONTHS:
        return date.fromordinal(number) if period is Period.DAY else date.min + timedelta(weeks=number)
    year, month = divmod(number * _MONTHS[period], 12)
    return date(year, month + 1, 1)


def _name(first: date, period: Period) -> str:
    """A week is named by its Monday, which tells a reader more than its number."""
    if period is Period.QUARTER:
        return f"{first.year}-Q{first.month // 3 + 1}"
    return first.isoformat()[: {Period.YEAR: 4, Period.MONTH: 7}.get(period, 10)]
