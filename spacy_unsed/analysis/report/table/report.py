"""The report on a table."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from functools import cached_property, partial

import numpy as np
from matplotlib.figure import Figure

from ....errors import UnsedError
from ....files.sheets.pieces import Pieces
from ....files.sheets.sheet import Row, Sheet
from ...labelling import Labeller
from ...mentions import can_find_mentions
from ..base import NEEDS_PARSER, Numbers, Report
from ..choices import TableChoices
from . import figures, findings, shares
from .findings import Findings, Trend
from .groups import BLANK
from .page import TablePage
from .periods import calendar_of
from .shares import ALL, Breakdown, Places
from .texts import Columns, Texts
from .topics import Topics, cause_topics, sentence_topics

DRAWN_TOPICS = 8
TESTED_TRENDS = 100
"""The largest groups of each column, whose changes over time are looked for."""
_SHARE_COLUMNS = ["texts", "emotion", "count", "share", "low", "high"]
_TOPIC_COLUMNS = ["emotion", "topic", "sentences", "share", "other_sentences", "other_share", "g2", "row", "quote"]


class TableReport(Report):
    """How a table's emotions are distributed, how they move, and what they are about."""

    def __init__(
        self,
        title: str,
        sheet: Sheet,
        text: int,
        choices: TableChoices,
        labeller: Labeller,
        watch: Callable[[Iterator[Row]], Iterable[Row]] = iter,
    ) -> None:
        """`text` is the place of the column of texts. `watch` may show the progress through the rows."""
        self.title, self.analyser = title, labeller.analyser
        self.units = f"{sheet.unit}s" if isinstance(sheet, Pieces) else "texts"
        shares.require_order(choices.sort, self.analyser.pooling.answers)
        columns = Columns.of(sheet, text, choices)
        self.texts = texts = Texts(watch(sheet.rows()), columns, labeller)
        if not len(texts):
            raise UnsedError(f"The column {sheet.columns[text]!r} of {title} has no text.")
        if choices.date and not texts.days.any():
            raise UnsedError(f"The column {choices.date!r} of {title} has no date beside a text.")
        self.whole, self.groupings = shares.overall(texts), shares.by_groups(texts, choices.sort)
        self.calendar = calendar_of(texts.days, choices.period) if choices.date else None

    def remarks(self) -> Iterator[str]:
        if self.texts.columns.dates:
            yield from self.texts.columns.dates.remarks()
        if len(unreal := self.texts.placeholders):
            yield f"Counted {len(unreal):,} row(s) apart, whose date is a placeholder: {date.fromordinal(unreal[0])}."
        if self.texts.duplicates:
            yield f"{self.texts.duplicates:,} of the {self.units} repeat an earlier one, and count each time."

    def page(self) -> str:
        return TablePage(self).html()

    @cached_property
    def trend(self) -> Trend | None:
        return Trend(ALL, ALL, self._by_period(self.whole.members)) if self.calendar else None

    @cached_property
    def group_trends(self) -> dict[Breakdown, list[Trend]]:
        """For each column alone."""
        columns = self.groupings[: len(self.texts.groups)] if self.calendar else []
        return {groups: list(self._trends(groups, groups.largest(TESTED_TRENDS))) for groups in columns}

    @cached_property
    def findings(self) -> Findings:
        trends = [trend for own in self.group_trends.values() if own[1:] for trend in own]
        return Findings(self.groupings, [self.trend, *trends] if self.trend else [], len(self.analyser.pooling.labels))

    @cached_property
    def topics(self) -> Topics:
        return sentence_topics(self.texts, self.analyser)

    @cached_property
    def causes(self) -> Topics | None:
        return cause_topics(self.texts, self.analyser) if can_find_mentions(self.analyser) else None

    def shares_figure(self) -> Figure:
        return figures.shares_figure(self.title, self.whole, self.units)

    def groups_figure(self, groups: Breakdown) -> Figure:
        return figures.groups_figure(self.title, groups, self.findings, self.units)

    def trend_figure(self) -> Figure:
        assert self.trend and self.calendar
        return figures.trend_figure(self.title, self.trend.periods, self.calendar.period, self.findings, self.units)

    def group_trends_figure(self, groups: Breakdown) -> Figure:
        assert self.trend and self.calendar
        tested = {trend.group: trend for trend in self.group_trends[groups]}
        changing = [groups.names.index(f.group) for f in self.findings.changes if f.trend is tested.get(f.group)]
        parts, some = figures.drawn_groups(groups, figures.MOST_TRENDS, changing)
        trends = [tested[groups.names[part]] for part in parts]
        title = f"Emotions in {self.title}, by {groups.by} and {self.calendar.period}{some}"
        return figures.group_trends_figure(
            title, self.trend.periods, trends, self.calendar.period, self.findings, self.units
        )

    def topics_figure(self, topics: Topics) -> Figure:
        if not (drawn := {label: own[:DRAWN_TOPICS] for label, own in topics.by_emotion.items() if own}):
            raise UnsedError(f"No word sets an emotion apart in {self.title}. That takes some hundreds of texts.")
        return figures.topics_figure(self.title, drawn, of_causes=topics is not self.topics)

    def _figures(self) -> Mapping[str, Callable[[], Figure]]:
        """The fullest view comes first."""
        views: dict[str, Callable[[], Figure]] = {}
        if self.calendar and self.groupings:
            views["group-trends"] = partial(self.group_trends_figure, self.groupings[0])
        if self.calendar:
            views["trend"] = self.trend_figure
        if self.groupings:
            views["groups"] = partial(self.groups_figure, self.groupings[0])
        return views | {
            "shares": self.shares_figure,
            "topics": lambda: self.topics_figure(self.topics),
            "causes": lambda: self.topics_figure(self._required_causes()),
        }

    def _numbers(self) -> Mapping[str, Numbers]:
        by_group = ["by", "group", *_SHARE_COLUMNS]
        by_period = ["by", "group", "period", "start", *_SHARE_COLUMNS]
        numbers = {"shares": Numbers(by_group, self._share_rows)}
        if self.groupings:
            numbers["groups"] = Numbers(by_group, partial(_rows, self.groupings))
        if self.calendar:
            numbers["trend"] = Numbers(by_period, partial(self._trend_rows, [self.whole]))
        if self.calendar and self.groupings:
            numbers["group-trends"] = Numbers(by_period, partial(self._trend_rows, self.groupings))
        return numbers | {
            "topics": Numbers(_TOPIC_COLUMNS, lambda: self._topic_rows(self.topics)),
            "causes": Numbers(_TOPIC_COLUMNS, lambda: self._topic_rows(self._required_causes())),
            "findings": Numbers(findings.COLUMNS, lambda: self.findings.rows()),
        }

    def _share_rows(self) -> Iterator[Row]:
        yield from _rows([self.whole, *self.groupings, *([self.trend.periods] if self.trend else [])])
        if self.trend and len(undated := np.flatnonzero(self.texts.days == 0)):
            yield from _rows([Breakdown(self.texts, self.trend.periods.by, [BLANK], undated, np.zeros_like(undated))])

    def _trend_rows(self, groupings: list[Breakdown]) -> Iterator[Row]:
        assert self.calendar
        for groups in groupings:
            for trend in self._trends(groups, range(len(groups.names))):
                for part, (name, first) in enumerate(zip(trend.periods.names, self.calendar.firsts, strict=True)):
                    yield from (
                        [trend.by, trend.group, name, first.isoformat(), *row] for row in trend.periods.rows(part)
                    )

    def _topic_rows(self, topics: Topics) -> Iterator[Row]:
        for label, own in topics.by_emotion.items():
            for name, uses, share, others, other_share, g2 in own:
                row, quote = self.texts.row_numbers[topics.owners[uses[0].sentence]], topics.sentences[uses[0].sentence]
                numbers = [len(uses), round(share, 4), others, round(other_share, 4), round(g2, 1)]
                yield [label, name, *numbers, int(row), quote]

    def _required_causes(self) -> Topics:
        if self.causes is None:
            raise UnsedError(NEEDS_PARSER.format("Causes"))
        return self.causes

    def _trends(self, groups: Breakdown, parts: Iterable[int]) -> Iterator[Trend]:
        return (Trend(groups.by, groups.names[part], self._by_period(groups.members_of(part))) for part in parts)

    def _by_period(self, members: Places) -> Breakdown:
        assert self.calendar
        return shares.by_period(self.texts, self.calendar, members)


def _rows(breakdowns: Iterable[Breakdown]) -> Iterator[Row]:
    for breakdown in breakdowns:
        for part, name in enumerate(breakdown.names):
            yield from ([breakdown.by, name, *row] for row in breakdown.rows(part))
