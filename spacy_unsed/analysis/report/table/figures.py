"""The figures of a table: its shares, its groups, its trends and its topics."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from ....results.colours import colour_of
from ..choices import Period
from ..drawing import GREY, INK, WIDE, add_legend, framed, from_zero, panels, shown, styled
from ..page import percent
from .findings import Findings, Trend
from .periods import ENOUGH_TEXTS
from .shares import Breakdown
from .topics import Topic

MOST_GROUPS = 30
MOST_TRENDS = 8
FEW_TEXTS = 10
MOST_EMOTIONS = 6
"""Beside each other in the trends of groups."""
MANY_PERIODS = 120
"""With more, lines and bands are stored as pixels, or a page would grow too large."""


def drawn_groups(groups: Breakdown, most: int, unusual: Sequence[int]) -> tuple[list[int], str]:
    """Those that stand out and the largest, less any whose interval would flatten the others'; and words to say so."""
    fewest = min(FEW_TEXTS, groups.sizes.max() / 10)
    parts = [part for part in groups.largest(most, unusual) if groups.sizes[part] >= fewest or part in unusual]
    some = "the {} largest" if parts == groups.largest(len(parts)) else "the {} largest or most unusual"
    return parts, f": {some.format(len(parts))} of {len(groups.names):,} groups" if groups.names[len(parts) :] else ""


@styled()
def shares_figure(title: str, whole: Breakdown, units: str) -> Figure:
    order = [*np.argsort(-whole.counts[0, :-1], kind="stable").tolist(), -1]
    labels = [whole.texts.answers[column] for column in order]
    shares, lows, highs = (values[0, order] for values in (whole.shares, *whole.intervals))
    figure = framed(f"Emotions in {title}", WIDE, 0.6 + 0.25 * len(labels))
    [axes] = panels(figure, 1, 1)
    axes.barh(range(len(labels)), shares, 0.7, color=list(map(colour_of, labels)))
    axes.hlines(range(len(labels)), lows, highs, color=INK, linewidth=1)
    for place, (share, high) in enumerate(zip(shares, highs, strict=True)):
        axes.annotate(percent(share), (high, place), (4, 0), textcoords="offset points", va="center", size=8)
    _name_rows(axes, labels)
    _shares_across(axes, 1.12 * highs.max(), ticks=8)
    axes.set_xlabel(f"Share of {whole.sizes[0]:,} {units}, with its 95% interval")
    return figure


@styled()
def groups_figure(title: str, groups: Breakdown, findings: Findings, units: str) -> Figure:
    labels = groups.texts.answers[:-1]
    unusual = [(finding.parts[0], finding.emotion) for finding in findings.within(groups)]
    parts, some = drawn_groups(groups, MOST_GROUPS, [part for part, _ in unusual])
    lows, highs = groups.intervals
    columns, places = min(3, len(labels)), np.arange(len(parts))
    height = 0.3 + ceil(len(labels) / columns) * (0.65 + 0.19 * len(parts))
    figure = framed(f"Emotions in {title}, by {groups.by}{some}", WIDE, height)
    grid = panels(figure, len(labels), columns, sharex=True, sharey=True)
    for column, (axes, label) in enumerate(zip(grid, labels, strict=True)):
        colour = colour_of(label)
        axes.axvline(groups.counts[:, column].sum() / groups.sizes.sum(), color=GREY, linewidth=0.7, linestyle="--")
        axes.hlines(places, lows[parts, column], highs[parts, column], color=colour)
        fills = [colour if (part, column) in unusual else "white" for part in parts]
        axes.scatter(groups.shares[parts, column], places, 22, fills, edgecolors=colour, zorder=3, clip_on=False)
        axes.set_title(shown(label, 22))
        axes.tick_params(labelbottom=True)
        _shares_across(axes, min(1, 1.05 * highs[parts, :-1].max()), ticks=5)
    _name_rows(grid[0], [f"{shown(groups.names[part], 26)} ({groups.sizes[part]:,})" for part in parts])
    for axes in grid[-columns:]:
        axes.set_xlabel(f"Share of {units}")
    key = [
        Line2D([], [], color=INK, marker="o", markersize=4.5, markerfacecolor="white"),
        Line2D([], [], color=INK, marker="o", markersize=4.5),
        Line2D([], [], color=GREY, linewidth=0.7, linestyle="--"),
    ]
    add_legend(figure, key, ["Share and 95% interval", "Differs from the rest beyond chance", f"All {units}"], 3)
    return figure


@styled()
def trend_figure(title: str, periods: Breakdown, period: Period, findings: Findings, units: str) -> Figure:
    labels = periods.texts.answers[:-1]
    columns = min(len(labels), 2 if len(labels) <= 10 else 3)
    rows = ceil(len(labels) / columns)
    figure = framed(f"Emotions in {title}, by {period}", WIDE, 1.6 + 1.3 * rows)
    # The number of texts stands under each column, since it tells how far each share can be trusted.
    grid = figure.subplots(rows + 1, columns, squeeze=False, height_ratios=[2] * rows + [1])
    for spare in grid[:-1].flat[len(labels) :]:
        spare.remove()
    for column, (axes, label) in enumerate(zip(grid.flat, labels, strict=False)):
        _draw_trend(axes, periods, column, findings)
        axes.set_title(shown(label, 30))
        _shares_up(axes, _top([periods], column))
        _along_time(axes, periods.names, 8 // columns, labelled=False)
    for axes in grid[:-1, 0]:
        axes.set_ylabel(f"Share of {units}")
    for axes in grid[-1]:
        axes.stairs(periods.sizes, np.arange(len(periods.names) + 1) - 0.5, fill=True, color="#bbbbbb")
        axes.set_title(f"Number of {units}", weight="normal")
        from_zero(axes, 1.05 * periods.sizes.max())
        axes.yaxis.set_major_locator(MaxNLocator(2, integer=True))
        axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        _along_time(axes, periods.names, 8 // columns, labelled=True)
        axes.set_xlabel(_axis_name(period))
    _add_trend_legend(figure, bool(findings.within(periods)), with_all_groups=False)
    return figure


@styled()
def group_trends_figure(
    title: str, whole: Breakdown, trends: Sequence[Trend], period: Period, findings: Findings, units: str
) -> Figure:
    """A row for each group, and a column for each emotion: those that change, and then the commonest."""
    changes = [finding.emotion for trend in trends for finding in findings.within(trend.periods)]
    totals = whole.counts[:, :-1].sum(axis=0)
    emotions = sorted(sorted(range(len(totals)), key=lambda n: (n not in changes, -totals[n]))[:MOST_EMOTIONS])
    figure = framed(title, max(WIDE, 1.1 + 1.4 * len(emotions)), 1.2 + 0.9 * len(trends))
    grid = figure.subplots(len(trends), len(emotions), squeeze=False, sharey="col")
    for row, trend in zip(grid, trends, strict=True):
        for axes, column in zip(row, emotions, strict=True):
            axes.plot(whole.shares[:, column], color=GREY, linewidth=0.7, linestyle="--", rasterized=_is_long(whole))
            _draw_trend(axes, trend.periods, column, findings, dot=2)
            _along_time(axes, whole.names, max(2, 12 // len(emotions)), labelled=trend is trends[-1])
            axes.grid(axis="y")
        row[0].set_ylabel(shown(trend.group, 18), rotation=0, ha="right", va="center", weight="bold")
    for above, below, column in zip(grid[0], grid[-1], emotions, strict=True):
        _shares_up(above, _top([trend.periods for trend in trends], column), ticks=3)
        above.set_title(shown(whole.texts.answers[column], 16))
        below.set_xlabel(_axis_name(period))
    figure.supylabel(f"Share of the group's {units}")
    _add_trend_legend(figure, bool(changes), with_all_groups=True)
    return figure


@styled()
def topics_figure(title: str, topics: Mapping[str, Sequence[Topic]], of_causes: bool) -> Figure:
    question = "What causes each emotion" if of_causes else "What each emotion is about"
    units = "causes" if of_causes else "sentences"
    columns, most = min(2, len(topics)), max(map(len, topics.values()))
    figure = framed(f"{question} in {title}", WIDE, 0.3 + ceil(len(topics) / columns) * (0.6 + 0.17 * most))
    grid = panels(figure, len(topics), columns)
    for axes, (label, own) in zip(grid, topics.items(), strict=True):
        axes.barh(range(len(own)), [topic.share for topic in own], 0.7, color=colour_of(label))
        axes.plot(
            [topic.other_share for topic in own], range(len(own)), "D", color=INK, mec="white", ms=4.5, clip_on=False
        )
        axes.set_title(shown(label))
        _name_rows(axes, [f"{shown(topic.name, 22)} ({len(topic.uses):,})" for topic in own])
        axes.set_ylim(bottom=most - 0.5)
        _shares_across(axes, 1.05 * max(topic.share for topic in own), ticks=4)
    for axes in grid[-columns:]:
        axes.set_xlabel(f"Share of {units} with the term")
    key = [Patch(color="#999999"), Line2D([], [], color=INK, marker="D", markersize=3.5, linestyle="")]
    add_legend(figure, key, [f"The emotion's {units}", f"All other {units}"], 2)
    return figure


def _draw_trend(axes: Axes, periods: Breakdown, column: int, findings: Findings, dot: float = 3) -> None:
    """An empty period is a gap. The band is in steps, so that a period between two gaps has its interval too."""
    colour, count, pixels = colour_of(periods.texts.answers[column]), len(periods.names), _is_long(periods)
    edges = (np.arange(count)[:, None] + [-0.5, 0.5]).ravel()
    lows, highs = (ends[:, column].repeat(2) for ends in periods.intervals)
    axes.fill_between(edges, lows, highs, color=colour, alpha=0.18, linewidth=0, rasterized=pixels)
    size, width = (dot, 1.4) if count <= 40 else (1, 0.7)
    axes.plot(periods.shares[:, column], "o-", color=colour, markersize=size, linewidth=width, rasterized=pixels)
    for finding in findings.within(periods):
        if finding.emotion == column:
            (hits, size), (other_hits, others), parts, among = (
                finding.inside,
                finding.outside,
                finding.parts,
                finding.among,
            )
            bounds = np.array([among.start, parts.start, parts.stop, among.stop]) - 0.5
            levels = [other_hits / others, hits / size, other_hits / others]
            axes.hlines(levels, bounds[:-1], bounds[1:], color=INK, linewidth=1.2, zorder=3)


def _add_trend_legend(figure: Figure, with_changes: bool, with_all_groups: bool) -> None:
    key: dict[str, Artist] = {
        "Share": Line2D([], [], color="#999999", marker="o", markersize=3),
        "95% interval": Patch(color=INK, alpha=0.15, linewidth=0),
    }
    if with_all_groups:
        key["All groups"] = Line2D([], [], color=GREY, linewidth=0.7, linestyle="--")
    if with_changes:
        key["Levels that differ beyond chance"] = Line2D([], [], color=INK, linewidth=1.2)
    add_legend(figure, list(key.values()), list(key), len(key))


def _top(trends: Sequence[Breakdown], column: int) -> float:
    """Every share is within the frame. The interval of a period with few texts may go beyond it."""
    shares = np.concatenate([periods.shares[periods.sizes > 0, column] for periods in trends])
    highs = np.concatenate([periods.intervals[1][periods.sizes >= ENOUGH_TEXTS, column] for periods in trends])
    return float(1.05 * min(1, max(1.1 * shares.max(initial=0), highs.max(initial=0)) or 1))


def _is_long(periods: Breakdown) -> bool:
    return len(periods.names) > MANY_PERIODS


def _axis_name(period: Period) -> str:
    return "Week starting" if period is Period.WEEK else period.title()


def _along_time(axes: Axes, names: Sequence[str], most: int, labelled: bool) -> None:
    step = ceil(len(names) / most)
    step = next((even for even in (1, 2, 3, 4, 6, 12) if even >= step), step)
    ticks = range(0, len(names), step)
    axes.set_xlim(-0.5, len(names) - 0.5)
    axes.set_xticks(ticks, [names[tick] if labelled else "" for tick in ticks])
    if most < 3 or len(names[0]) > len("2024-01"):
        axes.tick_params(axis="x", labelsize=7)


def _name_rows(axes: Axes, names: Sequence[str]) -> None:
    axes.set_yticks(range(len(names)), [shown(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)


def _shares_across(axes: Axes, end: float, ticks: int) -> None:
    axes.set_xlim(0, end)
    axes.xaxis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    axes.grid(axis="x")


def _shares_up(axes: Axes, top: float, ticks: int = 4) -> None:
    from_zero(axes, top, ticks)
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
