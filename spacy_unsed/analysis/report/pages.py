"""The self-contained HTML pages. They hold no script, and load nothing."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from heapq import nlargest
from typing import Any, NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...language.emotions import NEUTRAL
from ...results.colours import colour_of
from ..analyser import Analyser
from .arcs import PER_WORDS, SMOOTHER, Arc
from .shares import Distribution

PASSAGES = 3
PASSAGE_WORDS = range(10, 70)
MAX_GROUPS = 240
TOP_WORDS = 12
EXCERPT = 600
WIDTH, HEIGHT = 500, 56


class Chart(NamedTuple):
    """One arc, as points to draw."""

    label: str
    raw: str
    smoothed: str
    top: float
    tips: list[str]


class Sentence(NamedTuple):
    """A sentence of a book, ready for the page."""

    place: int
    html: str
    label: str | None
    bins: list[int]
    """The bins that start in it."""


def table_page(title: str, distribution: Distribution, analyser: Analyser, settings: Mapping[str, Any]) -> str:
    examples = {
        label: [Markup(found.highlighted()) for found in analyser.explain(text[:EXCERPT] for text in texts)]
        for label, texts in distribution.examples.items()
    }
    fields = {"data": distribution, "examples": examples, "max_groups": MAX_GROUPS, "top_words": TOP_WORDS}
    return _render("table.html", title, analyser, settings, fields)


def book_page(arc: Arc, analyser: Analyser, settings: Mapping[str, Any]) -> str:
    sentences = list(_sentences(arc, analyser))
    paragraphs: list[list[Sentence]] = []
    for sentence, (start, _), (_, before) in zip(sentences, arc.sentences, [(0, 0), *arc.sentences], strict=False):
        if not paragraphs or arc.text.count("\n", before, start) > 1:
            paragraphs.append([])
        paragraphs[-1].append(sentence)
    lengths = np.diff(arc.first_words).tolist()
    passages = {
        label: nlargest(
            PASSAGES,
            (sentence for sentence in sentences if sentence.label == label and lengths[sentence.place] < EXCERPT),
            key=lambda sentence: (lengths[sentence.place] in PASSAGE_WORDS, arc.sentence_scores[sentence.place]),
        )
        for label in arc.labels
    }
    fields = {"arc": arc, "charts": _charts(arc), "paragraphs": paragraphs, "passages": passages}
    return _render("book.html", arc.name, analyser, {**settings, "smoother": SMOOTHER}, fields)


def shelf_page(title: str, arcs: Iterable[Arc], analyser: Analyser, settings: Mapping[str, Any]) -> str:
    books = ((arc, _charts(arc)) for arc in arcs)
    return _render("shelf.html", title, analyser, {**settings, "smoother": SMOOTHER}, {"books": books})


def _sentences(arc: Arc, analyser: Analyser) -> Iterator[Sentence]:
    texts = [arc.text[start:end] for start, end in arc.sentences]
    explained = analyser.explain(
        text for text, label in zip(texts, arc.sentence_labels, strict=True) if label != NEUTRAL
    )
    bins = defaultdict(list)
    for part, place in enumerate((arc.first_words.searchsorted(arc.edges[:-1], "right") - 1).tolist(), 1):
        bins[place].append(part)
    for place, (text, label) in enumerate(zip(texts, arc.sentence_labels, strict=True)):
        yield Sentence(place, text if label == NEUTRAL else Markup(next(explained).highlighted()), label, bins[place])


def _charts(arc: Arc) -> list[Chart]:
    charts = []
    across = (np.arange(len(arc.rates)) + 0.5) * WIDTH / len(arc.rates)
    for label, raw, smoothed in zip(arc.labels, arc.rates.T, arc.smoothed.T, strict=True):
        top = float(np.ceil(1.4 * smoothed.max())) or 1
        lines = [
            " ".join(f"{x:.1f},{HEIGHT * (1 - y / top):.1f}" for x, y in zip(across, ys, strict=True))
            for ys in (raw, smoothed)
        ]
        tips = [f"Part {part}: {label} {rate:.1f} in {PER_WORDS:,} words" for part, rate in enumerate(raw, 1)]
        charts.append(Chart(label, lines[0], lines[1], top, tips))
    return charts


def _render(
    template: str, title: str, analyser: Analyser, settings: Mapping[str, Any], fields: Mapping[str, Any]
) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"colour": colour_of, "number": "{:,}".format, "percent": "{:.1%}".format}
    environment.globals |= {"width": WIDTH, "height": HEIGHT, "per_words": PER_WORDS}
    method = {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in {**analyser.provenance(), **settings}.items()
    }
    return environment.get_template(template).render(title=title, method=method, **fields)
