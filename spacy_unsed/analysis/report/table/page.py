"""The page of a table's report, which stays under 10 MB however large the table is."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from markupsafe import Markup

from ..drawing import chart
from ..page import render
from . import topics
from .examples import MOST_EXAMPLES, Examples, Source
from .findings import CHANCE, LONGEST_SPELL, Finding
from .shares import Breakdown

if TYPE_CHECKING:
    from .report import TableReport

PAGE_BYTES = 9_800_000
MOST_SHARES = 4200
"""In all the tables together."""
MOST_ROWS = 240
MOST_FINDINGS = 8
"""Of each kind."""
MANY_COPIES = 0.25
"""A finding says so if over this share of its texts are duplicates, since spam may be all that it found."""
SURE_KEYNESS = 15.13
"""The G² that chance reaches once in ten thousand. A topic that explains a finding has no counts beside it."""
DRAWN_GROUPINGS, DRAWN_TRENDS = 4, 2
LISTED_TOPICS = 8
TOP_WORDS = 12
GROUP_TREND_TABLES = 12


class Line(NamedTuple):
    """A part of a breakdown, as a row of a table. Its lists have an entry for each label."""

    name: str
    size: int
    cells: list[list[Any]]
    """As `Breakdown.rows` gives them."""
    examples: list[list[Markup]]
    higher: list[bool | None]
    """None unless it stands out."""


class Table(NamedTuple):
    """A breakdown, or as much of it as the page has room for."""

    by: str
    lines: list[Line]
    parts: int
    scale: float
    """The share that fills a bar."""


class TablePage:
    """Gathers what the template shows."""

    def __init__(self, report: "TableReport") -> None:
        self.report, self.texts = report, report.texts
        self.examples = Examples(report.texts, report.analyser)

    def html(self) -> str:
        report, (firsts, copies) = self.report, self.texts.distinct
        fields = {
            "report": report,
            "texts": self.texts,
            "source_rows": len(np.unique(self.texts.row_numbers)),
            "duplicates": self.texts.duplicates,
            "most_copies": int(copies.max()),
            "most_copied": self.examples.wish([Source(int(firsts[copies.argmax()]))]),
            "undated": int((self.texts.days == 0).sum()) if report.calendar else 0,
            "unusual": list(self._findings(report.findings.groups)),
            "changes": list(self._findings(report.findings.changes)),
            "cards": list(self._cards()),
            "tables": self._tables(),
            "charts": self._charts(),
            "chance": CHANCE,
            "longest_spell": LONGEST_SPELL,
            "keyness": topics.KEYNESS,
            "fewest": topics.FEWEST,
        }
        empty = render("table.html", report.title, report.analyser, **fields)
        self.examples.fill(PAGE_BYTES - len(empty.encode()))
        return render("table.html", report.title, report.analyser, **fields)

    def _charts(self) -> dict[object, Any]:
        """By name, or by the breakdown that they draw."""
        report = self.report
        charts: dict[object, Any] = {"shares": chart("shares", report.shares_figure())}
        for groups in report.groupings[:DRAWN_GROUPINGS]:
            charts[groups] = chart(f"by {groups.by}", report.groups_figure(groups))
        if report.trend:
            charts["trend"] = chart("trend", report.trend_figure())
        for groups in islice(report.group_trends, DRAWN_TRENDS):
            charts[groups, "trend"] = chart(f"trend by {groups.by}", report.group_trends_figure(groups))
        if any(report.topics.by_emotion.values()):
            charts["topics"] = chart("topics", report.topics_figure(report.topics))
        return charts

    def _tables(self) -> dict[Breakdown, Table]:
        """Short tables are whole, and the long ones share the rest. A group's trend is there whole, or not at all."""
        report, tables = self.report, {}
        main = [report.whole, *report.groupings, *([report.trend.periods] if report.trend else [])]
        room = MOST_SHARES // len(self.texts.answers)
        for done, breakdown in enumerate(sorted(main, key=lambda breakdown: len(breakdown.names))):
            rows, parts = max(1, room // (len(main) - done)), range(len(breakdown.names))
            unusual = [finding.parts[0] for finding in report.findings.within(breakdown)]
            is_trend = report.trend and breakdown is report.trend.periods
            tables[breakdown] = self._table(
                breakdown, parts[-rows:] if is_trend else breakdown.largest(min(rows, MOST_ROWS), unusual)
            )
            room -= len(tables[breakdown].lines)
        for trends in report.group_trends.values():
            for trend in sorted(trends, key=lambda trend: -len(trend.periods.members))[:GROUP_TREND_TABLES]:
                if (room := room - len(trend.periods.names)) >= 0:
                    tables[trend.periods] = self._table(trend.periods, range(len(trend.periods.names)))
        return tables

    def _table(self, breakdown: Breakdown, parts: Sequence[int]) -> Table:
        unusual = self.report.findings.within(breakdown)
        # A step is marked where it happens, and a spell for as long as it lasts.
        higher = {
            (part, finding.emotion): finding.higher
            for finding in unusual
            for part in finding.parts[: 1 if finding.kind == "step" else None]
        }
        lines = [
            Line(
                breakdown.names[part],
                int(breakdown.sizes[part]),
                list(breakdown.rows(part)),
                self.examples.of_part(breakdown, part),
                [higher.get((part, label)) for label in range(len(self.texts.answers))],
            )
            for part in parts
        ]
        scale = np.nan_to_num(breakdown.shares[list(parts)]).max()
        return Table(breakdown.by, lines, len(breakdown.names), float(scale) or 1)

    def _findings(self, findings: Sequence[Finding]) -> Iterator[tuple[Finding, list[str], int, list[Markup]]]:
        """The strongest, each with what sets its sentences apart from others of that emotion, and its duplicates."""
        terms, combined = self.report.topics, self.report.groupings[len(self.texts.groups) :]
        # Of two groups, one's being lower only repeats that the other is higher.
        told = [f for f in findings if f.trend or f.higher or len(f.breakdown.names) > 2]
        told = sorted(told, key=lambda finding: finding.breakdown in combined)[:MOST_FINDINGS]
        groups = [(finding.by, finding.group) for finding in told]
        for finding in sorted(told, key=lambda finding: groups.index((finding.by, finding.group))):
            members, felt = finding.members, terms.winners == finding.emotion
            inside = felt & np.isin(terms.owners, members)
            about = terms.distinctive(inside, felt, 4, SURE_KEYNESS) if finding.higher else []
            names = [topic.name for topic in about if topic.name.casefold() not in finding.group.casefold()]
            hits = members[self.texts.winners[members] == finding.emotion]
            copies = len(hits) - len(np.unique(self.texts.digests[hits]))
            yield finding, names, copies if copies > MANY_COPIES * len(hits) else 0, self.examples.at_random(hits)

    def _cards(self) -> Iterator[dict[str, Any]]:
        report, firsts = self.report, self.texts.distinct[0]
        stop_words = report.analyser.nlp.Defaults.stop_words
        for column, label in enumerate(report.analyser.pooling.labels):
            felt = firsts[self.texts.winners[firsts] == column]
            order = np.lexsort((-self.texts.scores[felt], ~np.isin(self.texts.lengths[felt], topics.QUOTE_LENGTHS)))
            if len(felt) or report.topics.by_emotion[label]:
                yield {
                    "label": label,
                    "topics": list(self._quoted(report.topics, label)),
                    "causes": list(self._quoted(report.causes, label)) if report.causes else [],
                    "words": [pair for pair in self.texts.words[label].most_common() if pair[0] not in stop_words][
                        :TOP_WORDS
                    ],
                    "strongest": self.examples.wish([Source(place) for place in felt[order[:3]].tolist()]),
                }

    def _quoted(self, found: topics.Topics, label: str) -> Iterator[tuple[topics.Topic, list[Markup]]]:
        for topic in found.by_emotion[label][:LISTED_TOPICS]:
            uses = topic.uses[:MOST_EXAMPLES]
            sources = [Source(int(found.owners[s]), found.sentences[s], (start, end)) for s, start, end in uses]
            yield topic, self.examples.wish(sources)
