"""The figures of books: one book's arcs, several books' arcs overlaid, and their means."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ....results.colours import colour_of
from ..drawing import GREY, INK, WIDE, add_legend, framed, from_zero, panels, shown, styled
from .arcs import PER_WORDS, Arc
from .characters import PARTS, Character

UNITS = f"Words that carry the emotion, per {PER_WORDS:,}"
MOST_OVERLAID = 8
MOST_MEANS = 60
MOST_FELT = 8
MOST_STACKED = 9
# Okabe and Ito's palette. The dashes tell the books apart in grey print.
_BOOK_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#000000", "#cc79a7", "#e69f00", "#56b4e9", "#882255")
_BOOK_DASHES = ("-", "--", "-.", ":")
_MEAN_KEY = Line2D([], [], color=GREY, linewidth=0.7, linestyle="--")


@styled()
def arcs_figure(arc: Arc, width: float = WIDE, beside: Sequence[Arc] = ()) -> Figure:
    """Books that stand `beside` each other share each emotion's scale, and leave out their unsmoothed parts."""
    # Nothing is cut off, and there is room to name a peak.
    tops = 1.4 * np.max([other.smoothed.max(axis=0) for other in (arc, *beside)], axis=0)
    tops = tops if beside else np.maximum(tops, 1.05 * arc.rates.max(axis=0))
    figure, grid, columns = _stacked(f"Emotions through {arc.title}", arc, width)
    for column, (axes, label) in enumerate(zip(grid, arc.labels, strict=True)):
        colour, dot = colour_of(label), "o" if len(arc.rates) == 1 else ""
        if not beside:
            axes.plot(arc.positions, arc.rates[:, column], color=colour, alpha=0.35, linewidth=0.7)
        axes.plot(arc.positions, arc.smoothed[:, column], color=colour, linewidth=2, marker=dot)
        axes.axhline(arc.means[column].rate, color=GREY, linewidth=0.7, linestyle="--")
        from_zero(axes, tops[column])
        _name_peaks(axes, arc, label, apart=0.44 / (width / columns - 0.7))
    key = {
        "Smoothed": Line2D([], [], color=INK, linewidth=2),
        **({} if beside else {f"Each of {len(arc.rates):,} parts": Line2D([], [], color=INK, lw=0.7, alpha=0.35)}),
        "Mean": _MEAN_KEY,
        "Peak": Line2D([], [], color=INK, linestyle="", marker="o", markersize=3.5),
    }
    add_legend(figure, list(key.values()), list(key), len(key))
    return figure


@styled()
def overlay_figure(title: str, arcs: Sequence[Arc]) -> Figure:
    labels = arcs[0].labels
    columns = min(len(labels), 2 if len(labels) <= 10 else 3)
    figure = framed(f"Emotions through {title}", WIDE, 0.5 + max(2.6, 1.55 * ceil(len(labels) / columns)))
    grid = panels(figure, len(labels), columns, sharex=True)
    for column, (axes, label) in enumerate(zip(grid, labels, strict=True)):
        for place, arc in enumerate(arcs):
            colour, dashes = _BOOK_COLOURS[place], _BOOK_DASHES[place % len(_BOOK_DASHES)]
            dot = "o" if len(arc.rates) == 1 else ""
            axes.plot(arc.positions, arc.smoothed[:, column], color=colour, linestyle=dashes, marker=dot)
        axes.set_title(shown(label))
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        from_zero(axes, 1.08 * max(arc.smoothed[:, column].max() for arc in arcs), ticks=4)
    for axes in grid[-columns:]:
        axes.set_xlabel("Share of the book read")
    figure.supylabel(f"{UNITS}, smoothed")
    add_legend(figure, list(grid[0].lines), [shown(arc.title, 50) for arc in arcs], 2)
    return figure


@styled()
def means_figure(title: str, arcs: Sequence[Arc]) -> Figure:
    labels = arcs[0].labels
    columns, colours = min(len(labels), 3), list(_BOOK_COLOURS[: len(arcs)]) if len(arcs) <= MOST_OVERLAID else [INK]
    figure = framed(f"Emotions in {title}", WIDE, 0.5 + ceil(len(labels) / columns) * (0.55 + 0.22 * len(arcs)))
    for column, axes in enumerate(panels(figure, len(labels), columns, sharex=True, sharey=True)):
        _, _, rates, lows, highs = zip(*(arc.means[column] for arc in arcs), strict=True)
        axes.hlines(range(len(arcs)), lows, highs, colours)
        axes.scatter(rates, range(len(arcs)), 16, colours, clip_on=False, zorder=3)
        axes.set_title(shown(labels[column], 22))
        axes.grid()
    axes.set_yticks(range(len(arcs)), [shown(arc.title, 36) for arc in arcs])
    axes.set_ylim(len(arcs) - 0.5, -0.5)
    axes.set_xlim(left=0)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    figure.supxlabel(f"{UNITS}: mean and 95% interval")
    return figure


@styled()
def chapters_figure(arc: Arc) -> Figure:
    figure, grid, _ = _stacked(f"Emotions in the chapters of {arc.title}", arc, WIDE)
    rates = np.array([chapter.rates for chapter in arc.chapters])
    edges = np.array([*(chapter.first_word for chapter in arc.chapters), arc.words]) / arc.words
    for column, (axes, label) in enumerate(zip(grid, arc.labels, strict=True)):
        axes.stairs(rates[:, column], edges, fill=True, color=colour_of(label), alpha=0.65)
        axes.axhline(arc.means[column].rate, color=GREY, linewidth=0.7, linestyle="--")
        from_zero(axes, 1.05 * rates[:, column].max())
    add_legend(figure, [Patch(color="#999999"), _MEAN_KEY], ["Each chapter", "Mean"], 2)
    return figure


@styled()
def characters_figure(arc: Arc, characters: Sequence[Character]) -> Figure:
    """A panel for each character, with a line of discs for each of the commonest emotions."""
    felt = sum((character.emotions for character in characters), Counter())
    labels = [label for label in arc.labels if label in dict(felt.most_common(MOST_FELT))]
    counts = np.array([[character.counts(label) for label in labels] for character in characters])
    most, places = int(counts.max()), (np.arange(PARTS) + 0.5) / PARTS
    height = 0.5 + len(characters) * (0.3 + 0.16 * len(labels))
    figure = framed(f"What the characters of {arc.title} feel", WIDE, height)
    grid, area = panels(figure, len(characters), 1), 150 / max(most, 5)
    for axes, character, own in zip(grid, characters, counts, strict=True):
        for lane, (label, row) in enumerate(zip(labels, own, strict=True)):
            axes.scatter(places, [lane] * PARTS, area * row, colour_of(label), linewidths=0, clip_on=False, zorder=2)
        axes.set_title(f"{shown(character.name)} ({len(character.feelings):,})")
        axes.set_yticks(range(len(labels)), [shown(label, 20) for label in labels])
        axes.set_ylim(len(labels) - 0.4, -0.6)
        _along_book(axes, arc, labelled=axes is grid[-1])
    sizes = sorted({1, (most + 1) // 2, most})
    key = [Line2D([], [], color=GREY, linestyle="", marker="o", mew=0, markersize=(area * n) ** 0.5) for n in sizes]
    names = [str(size) for size in sizes]
    add_legend(figure, key, [*names[:-1], f"{names[-1]} feelings in {1 / PARTS:.0%} of the book"], len(sizes))
    return figure


def _stacked(title: str, arc: Arc, width: float) -> tuple[Figure, list[Axes], int]:
    """A panel along the book for each emotion, in so many columns."""
    columns = 1 if len(arc.labels) <= MOST_STACKED else int(width / 2.3)
    figure = framed(title, width, 0.5 + 1.05 * max(2.6, ceil(len(arc.labels) / columns)))
    grid = panels(figure, len(arc.labels), columns)
    for axes, label in zip(grid, arc.labels, strict=True):
        axes.set_title(shown(label, 60 // columns))
        _along_book(axes, arc, labelled=axes in grid[-columns:], most=13 // columns)
    figure.supylabel(UNITS)
    return figure, grid, columns


def _along_book(axes: Axes, arc: Arc, labelled: bool, most: int = 13) -> None:
    """The axis from a book's first word to its last, by chapter if it has any. At `most` so many are named."""
    axes.set_xlim(0, 1)
    if not labelled:
        axes.set_xticks([])
    elif arc.chapters:
        axes.set_xticks(*zip(*_chapter_ticks(arc, most), strict=True))
        axes.tick_params(axis="x", length=0, pad=4)
        axes.set_xlabel("Chapter")
    else:
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.set_xlabel("Share of the book read")
    if len(arc.chapters) <= 150:
        shaded = [(chapter.first_word / arc.words, chapter.words / arc.words) for chapter in arc.chapters[1::2]]
        axes.broken_barh(shaded, (0, 1), transform=axes.get_xaxis_transform(), color="#f3f3f3", linewidth=0, zorder=0)


def _chapter_ticks(arc: Arc, most: int) -> list[tuple[float, str]]:
    """Round numbers where not all fit, each under the middle of its chapter."""
    step = next((step for step in (1, 2, 5, 10, 20) if len(arc.chapters) <= most * step), len(arc.chapters) // most)
    ticks: list[tuple[float, str]] = []
    free = -1.0
    for place, chapter in enumerate(arc.chapters, 1):
        number = chapter.name.rpartition(".")[2]
        name = chapter.name if number.isdigit() else chapter.name[:2] + "."
        middle, half = (chapter.first_word + chapter.words / 2) / arc.words, (len(name) + 0.6) * 0.1 / most
        wanted = number == "1" or (int(number) if number.isdigit() else place) % step == 0
        if wanted and middle - half >= free:
            ticks.append((middle, name))
            free = middle + half
    return ticks or [(0, "")]


def _name_peaks(axes: Axes, arc: Arc, label: str, apart: float) -> None:
    named: list[float] = []
    for peak in arc.peaks[label]:
        axes.plot(peak.position, peak.rate, "o", color=INK, markersize=3.5, clip_on=False, zorder=4)
        # A name at either end of the book is set inward.
        middle = min(max(peak.position, apart / 2), 1 - apart / 2)
        if peak.chapter and all(abs(middle - other) > apart for other in named):
            named.append(middle)
            axes.annotate(
                f"ch. {peak.chapter}" if peak.chapter[0].isdigit() else peak.chapter,
                (middle, peak.rate),
                (0, 4),
                textcoords="offset points",
                ha="center",
                size=7.5,
                in_layout=False,
                bbox={"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.5},
            )
