"""Sentences of a language with their English translations."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import UnsedError
from ..files.sheets import open_sheet
from ..files.sheets.sheet import cell_text
from ..language.emotions import NEUTRAL
from ..methods.choosing import make_method
from ..settings import Settings
from ..tables.folder import Tables
from ..text.batching import batches
from .examples import sentence_key

MIN_PAIRS = 1000
HELD_OUT = 1 / 32


class Pair(NamedTuple):
    """A sentence, and its translation or nothing."""

    text: str
    english: str


def read_pairs(path: Path) -> list[Pair]:
    sheet = open_sheet(path)
    if not {"text", "en"} <= set(sheet.columns):
        raise UnsedError(f'{path.name} needs a column "text" for the sentences, and "en" for their English.')
    places = [sheet.columns.index(name) for name in ("text", "en")]
    rows = (Pair(*(cell_text(row[place]).strip() for place in places)) for row in sheet.rows())
    pairs = [pair for pair in rows if pair.text]
    if (translated := sum(bool(pair.english) for pair in pairs)) < MIN_PAIRS:
        raise UnsedError(f"A pack needs at least {MIN_PAIRS:,} translated pairs, and {path.name} has {translated:,}.")
    return pairs


def split_pairs(pairs: Iterable[Pair]) -> tuple[list[Pair], list[Pair]]:
    """Those to learn from, and those to measure on. No sentence of either language is in both."""
    pairs = list(pairs)
    held = [pair for pair in pairs if pair.english and int(sentence_key(pair.english)[:2], 16) < 256 * HELD_OUT]
    sentences = {sentence for pair in held for sentence in pair}
    return [pair for pair in pairs if sentences.isdisjoint(pair)], held


def agreement(tables: Tables, pairs: Sequence[Pair]) -> tuple[float, int]:
    """Of the pairs in which either side has an emotion: the share whose two labels agree, and their number."""

    def labels(own: Tables, texts: list[str]) -> list[str]:
        method = make_method(own, Settings())
        return [method.pooling.answers[i] for batch in batches(texts, len) for i in method.texts(batch).pooled.winners]

    sides = labels(tables, [pair.text for pair in pairs]), labels(Tables.load(None), [pair.english for pair in pairs])
    same = [one == other for one, other in zip(*sides, strict=True) if {one, other} != {NEUTRAL}]
    return sum(same) / max(1, len(same)), len(same)
