"""What a user can ask of a report. The command line reads this at start-up, so it imports nothing heavy."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ...errors import UnsedError
from ...files.sheets import output_format

BINS = 100
MOST_BINS = 2000
BY_NAME, BY_SIZE = "name", "size"
PAGE_FORMATS = (".html", ".htm")
FIGURE_FORMATS = (".svg", ".png", ".pdf")


class Period(StrEnum):
    """The step of a trend, shortest first."""

    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"


@dataclass(frozen=True)
class TableChoices:
    """How to divide a table's rows."""

    groups: Sequence[str] = ()
    date: str | None = None
    date_format: str | None = None
    period: Period | None = None
    sort: str = BY_NAME

    def __post_init__(self) -> None:
        if self.period and not self.date:
            raise UnsedError("A period needs a column of dates. Name one with --date.")

    @property
    def columns(self) -> list[str]:
        return [*self.groups, *filter(None, [self.date])]


def report_format(path: Path | None, name: str | None) -> str:
    format = path.suffix.lower() if path else PAGE_FORMATS[0]
    if format in PAGE_FORMATS and name:
        raise UnsedError(f"A page shows everything. For {name!r} alone, write to a file such as x.csv or x.svg.")
    if format in (*PAGE_FORMATS, *FIGURE_FORMATS):
        return format
    return output_format(path, ".csv", others=[PAGE_FORMATS[0], *FIGURE_FORMATS])
