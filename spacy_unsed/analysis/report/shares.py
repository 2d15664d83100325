"""How the labels of a table are distributed, overall and by group, with each emotion's words and examples."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from heapq import nlargest
from math import sqrt
from typing import NamedTuple
from unicodedata import normalize

from ...files.sheets.sheet import Row, cell_text
from ...language.emotions import NEUTRAL
from ..labelling import Labeller

ALL = "all"
BLANK = "(blank)"
EXAMPLES = 4
EXAMPLE_LENGTHS = range(25, 400)
COLUMNS = ["by", "group", "texts", "emotion", "count", "share", "low", "high"]
_Z = 1.96


class Share(NamedTuple):
    """One label's part of a group, with its interval."""

    label: str
    texts: int
    share: float
    low: float
    high: float


class GroupNames(dict[str, str]):
    """Values that differ only in case, spacing or Unicode form are one group, named as it first came."""

    def of(self, cell: object) -> str:
        name = " ".join(cell_text(cell).split()) or BLANK
        return self.setdefault(normalize("NFKC", name).casefold(), name)


class Distribution:
    """A table's labels, counted overall and by group."""

    def __init__(
        self, labeller: Labeller, rows: Iterable[Row], column: int, groupings: Mapping[str, Callable[[Row], str]]
    ) -> None:
        self.answers = labeller.analyser.pooling.answers
        self.counts: dict[str, defaultdict[str, Counter[str]]] = {by: defaultdict(Counter) for by in groupings}
        self.overall: Counter[str] = Counter()
        self.words: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.examples: dict[str, list[str]] = {}
        best: defaultdict[str, dict[str, tuple[bool, float]]] = defaultdict(dict)
        for batch in labeller.batches(rows, column):
            found = (
                labeller.analyser.deciding_words(batch.analysis),
                batch.analysis.pooled.scores.max(axis=1).tolist(),
            )
            for row, text, label, words, score in zip(batch.rows, batch.texts, batch.labels, *found, strict=True):
                if label is None:
                    continue
                self.overall[label] += 1
                for by, group_of in groupings.items():
                    self.counts[by][group_of(row) or BLANK][label] += 1
                if label != NEUTRAL:
                    self.words[label].update(words)
                    best[label][text] = len(text) in EXAMPLE_LENGTHS, score
            for label, ranks in best.items():
                self.examples[label] = nlargest(EXAMPLES, ranks, key=ranks.__getitem__)
                best[label] = {text: ranks[text] for text in self.examples[label]}

    def shares(self, counts: Counter[str]) -> list[Share]:
        total = counts.total()
        return [
            Share(label, counts[label], counts[label] / total, *wilson(counts[label], total)) for label in self.answers
        ]

    def groups(self, by: str) -> list[tuple[str, Counter[str]]]:
        """Numbers in their own order, then the rest by the alphabet."""
        return sorted(
            self.counts[by].items(),
            key=lambda g: (g[0] == BLANK, g[0].zfill(20) if g[0].isdigit() else g[0].casefold()),
        )

    @staticmethod
    def largest(groups: list[tuple[str, Counter[str]]], most: int) -> list[tuple[str, Counter[str]]]:
        """In their given order."""
        kept = dict(nlargest(most, groups, key=lambda group: group[1].total()))
        return [group for group in groups if group[0] in kept]

    def rows(self) -> Iterator[Row]:
        groups = [(ALL, ALL, self.overall), *((by, *group) for by in self.counts for group in self.groups(by))]
        for by, group, counts in groups:
            for label, texts, *numbers in self.shares(counts):
                yield [by, group, counts.total(), label, texts, *(round(number, 4) for number in numbers)]


def wilson(hits: int, total: int) -> tuple[float, float]:
    """The 95% score interval, which stays within 0..1 for small groups."""
    centre, scale = hits + _Z**2 / 2, total + _Z**2
    margin = _Z * sqrt(hits * (total - hits) / total + _Z**2 / 4)
    return max(0.0, (centre - margin) / scale), min(1.0, (centre + margin) / scale)
