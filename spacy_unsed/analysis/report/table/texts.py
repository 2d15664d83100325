"""A table as the detector read it: a few numbers for each text, with the texts themselves set aside for quoting."""

import weakref
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from hashlib import blake2b
from itertools import compress
from operator import itemgetter
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....files.sheets.pieces import Pieces
from ....files.sheets.sheet import Row, Sheet
from ...labelling import Labeller
from ..choices import TableChoices
from ..statistics import design_effect
from .dates import Dates
from .groups import Groups
from .periods import placeholders

IN_MEMORY = 2**25
"""Bytes of text. The rest waits in a temporary file."""


class Columns(NamedTuple):
    """Where a row holds what the report needs."""

    text: int
    groups: Mapping[str, int]
    source_row: int | None
    """Where cells were cut into sentences, the column that numbers the row that each came from."""
    date_name: str = ""
    date: int = 0
    dates: Dates | None = None

    @classmethod
    def of(cls, sheet: Sheet, text: int, choices: TableChoices) -> "Columns":
        groups = {sheet.columns[place].strip(): place for place in map(sheet.column, choices.groups)}
        source_row = sheet.row_number if isinstance(sheet, Pieces) else None
        if not choices.date:
            return cls(text, groups, source_row)
        date = sheet.column(choices.date)
        whole = sheet.whole if isinstance(sheet, Pieces) else sheet
        cells = map(itemgetter(whole.column(choices.date)), whole.rows())
        return cls(
            text, groups, source_row, sheet.columns[date].strip(), date, Dates(cells, choices.date_format, sheet.epoch)
        )


class Texts:
    """Each array has an entry for each text that is not blank."""

    def __init__(self, rows: Iterable[Row], columns: Columns, labeller: Labeller) -> None:
        self.columns, self.answers = columns, labeller.analyser.pooling.answers
        self.groups = {name: Groups() for name in columns.groups}
        self.blank = 0
        self.words: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        """For each label, the words that decided it, with their numbers of texts."""
        self._file = SpooledTemporaryFile(IN_MEMORY)  # noqa: SIM115  It lives as long as this object.
        weakref.finalize(self, self._file.close)
        numbers: list[NDArray[np.int32]] = [np.zeros((4 + len(self.groups), 0), dtype=np.int32)]
        scores, digests, seen = [np.zeros(0, dtype=np.float32)], bytearray(), 0
        for batch in labeller.batches(rows, columns.text):
            kept = np.flatnonzero(filled := [label is not None for label in batch.labels])
            texts, own_rows = list(compress(batch.texts, filled)), list(compress(batch.rows, filled))
            encoded = [text.encode(errors="replace") for text in texts]
            self._file.write(b"".join(encoded))
            digests += b"".join([blake2b(b" ".join(text.lower().split()), digest_size=8).digest() for text in encoded])
            places = seen + kept + 1 if columns.source_row is None else [row[columns.source_row] for row in own_rows]
            found = (batch.analysis.pooled.winners[kept], places, list(map(len, encoded)), *self._cells(own_rows))
            numbers.append(np.array(found, dtype=np.int32))
            scores.append(batch.analysis.pooled.scores.max(axis=1)[kept])
            for place, words in labeller.analyser.words_by_text(batch.analysis):
                for word in words:
                    self.words[batch.labels[place]][word] += 1
            self.blank += len(filled) - len(kept)
            seen += len(filled)
        self.winners, self.row_numbers, self.lengths, self.days, *in_groups = np.concatenate(numbers, axis=1)
        self.in_groups: dict[str, NDArray[np.int32]] = dict(zip(self.groups, in_groups, strict=True))
        self.scores, self.digests = np.concatenate(scores), np.frombuffer(digests, "<u8")
        self.placeholders = self.days[unreal := placeholders(self.days)]
        self.days[unreal] = 0
        self._ends = self.lengths.cumsum(dtype=np.int64)

    def __len__(self) -> int:
        return len(self.winners)

    def __getitem__(self, place: int) -> str:
        self._file.seek(self._ends[place] - self.lengths[place])
        return self._file.read(self.lengths[place]).decode()

    @cached_property
    def distinct(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The first place of each different text, and how often it occurs. By digest, so as if at random."""
        _, firsts, copies = np.unique(self.digests, return_index=True, return_counts=True)
        return firsts, copies

    @property
    def duplicates(self) -> int:
        return len(self) - len(self.distinct[0])

    def sample(self, size: int) -> list[int]:
        """The places of different texts, drawn at random until they have `size` bytes."""
        firsts = self.distinct[0]
        return sorted(firsts[: self.lengths[firsts].cumsum().searchsorted(size) + 1].tolist())

    @cached_property
    def design_effects(self) -> NDArray[np.float64]:
        """For each label. The sentences of one row tend to agree, and so tell less than as many rows would."""
        if self.columns.source_row is None:
            return np.ones(len(self.answers))
        _, rows, sizes = np.unique(self.row_numbers, return_inverse=True, return_counts=True)
        return np.array([design_effect(np.bincount(rows, self.winners == n), sizes) for n in range(len(self.answers))])

    def _cells(self, rows: list[Row]) -> Iterable[list[Any]]:
        dates, date = self.columns.dates, self.columns.date
        yield [day.toordinal() if dates and (day := dates.of(row[date])) else 0 for row in rows]
        for name, column in self.columns.groups.items():
            number = self.groups[name].number
            yield [number(row[column]) for row in rows]
