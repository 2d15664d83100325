"""The model-written examples and the model-labelled real sentences."""

import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import UnsedError
from ..files.streams import read_text
from ..scoring.pooling import Floats

NEIGHBOURS = 8
"""A text that shares this many words in a row with a held-out one is not learned from."""
LATER_LABEL = 0.5
"""The weight of a second or third label, beside the first."""

_WORD = re.compile(r"[^\W_]+")


class Example(NamedTuple):
    """A text and its feelings, the main one first."""

    text: str
    labels: list[str]


def sentence_key(sentence: str) -> str:
    """Real sentences are other people's, so their labels are kept under this."""
    return blake2b(sentence.encode(errors="replace"), digest_size=8).hexdigest()


def written_examples(folder: Path) -> list[Example]:
    return [Example(text, labels) for path in sorted(folder.glob("written-*.tsv")) for labels, text in _rows(path)]


def labelled_examples(folder: Path, sentences: Iterable[str]) -> list[Example]:
    """Those of the sentences that have labels."""
    labelled = {key: labels for labels, key in _rows(folder / "labelled.tsv")}
    return [Example(text, labels) for text in sentences if (labels := labelled.pop(sentence_key(text), None))]


def _rows(path: Path) -> Iterator[tuple[list[str], str]]:
    for line in read_text(path).splitlines():
        labels, _, rest = line.partition("\t")
        yield labels.split(","), rest


def label_shares(examples: Sequence[Example], answers: Sequence[str]) -> Floats:
    """A row for each example, which adds up to 1."""
    shares = np.zeros((len(examples), len(answers)), dtype=np.float32)
    for row, example in zip(shares, examples, strict=True):
        if unknown := set(example.labels) - set(answers):
            raise UnsedError(f"{example.text!r:.60} has the label {min(unknown)!r}, which is not under [kin].")
        row[[answers.index(label) for label in example.labels]] = LATER_LABEL
        row[answers.index(example.labels[0])] = 1
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))


class HeldOut:
    """The texts that the model is measured on, which it must not learn from."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._stretches = {stretch for text in texts for stretch in _stretches(text)}

    def overlaps(self, text: str) -> bool:
        return not self._stretches.isdisjoint(_stretches(text))


def _stretches(text: str) -> Iterator[str]:
    """Every few words in a row. A shorter text is one stretch."""
    words = _WORD.findall(text.lower().replace("'", "").replace("’", "")) or [text]
    return (" ".join(words[i : i + NEIGHBOURS]) for i in range(max(1, len(words) - NEIGHBOURS + 1)))
