"""What every report offers: a page, figures, and the numbers behind them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from matplotlib.figure import Figure

from ...errors import UnsedError
from ...files.sheets import write_sheet
from ...files.sheets.sheet import Row
from ...files.streams import replacing
from .choices import FIGURE_FORMATS, PAGE_FORMATS, report_format
from .drawing import rendered

T = TypeVar("T")
NEEDS_PARSER = "{} need an English parser: give --pipeline en_core_web_sm, or from Python an `nlp` that has one."


class Numbers(NamedTuple):
    """One of a report's tables, worked out when it is asked for."""

    columns: Sequence[str]
    rows: Callable[[], Iterable[Row]]


class Report(ABC):
    """Each set of numbers and each figure has a name. With none given, the first is meant."""

    @abstractmethod
    def page(self) -> str:
        """HTML that holds no script and loads nothing."""

    @abstractmethod
    def _numbers(self) -> Mapping[str, Numbers]: ...

    @abstractmethod
    def _figures(self) -> Mapping[str, Callable[[], Figure]]: ...

    def records(self, name: str | None = None) -> list[dict[str, Any]]:
        """As `pandas.DataFrame` takes them."""
        columns, rows = _chosen(self._numbers(), name, "numbers")
        return [dict(zip(columns, row, strict=True)) for row in rows()]

    def figure(self, name: str | None = None) -> Figure:
        return _chosen(self._figures(), name, "figure")()

    def save(self, path: str | Path, name: str | None = None) -> None:
        """The page, a figure or numbers, by the suffix of `path`."""
        format = report_format(path := Path(path), name)
        if format not in (*PAGE_FORMATS, *FIGURE_FORMATS):
            columns, rows = _chosen(self._numbers(), name, "numbers")
            write_sheet(path, format, list(columns), rows())
            return
        data = self.page().encode() if format in PAGE_FORMATS else rendered(self.figure(name), format[1:])
        with replacing(path) as partial:
            partial.write_bytes(data)


def _chosen(choices: Mapping[str, T], name: str | None, kind: str) -> T:
    if name is not None and name not in choices:
        raise UnsedError(f"This report has no {kind} called {name!r}. Choose from: {', '.join(choices)}.")
    return choices[name or next(iter(choices))]
