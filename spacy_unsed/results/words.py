"""The words of any stretch of a processed Doc, found by character offset so that retokenizing does no harm."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from spacy.strings import get_string_id
from spacy.tokens import Doc, Span, Token

from ..errors import UnsedError
from ..language.roles import Role
from ..scoring.pooling import Floats, Pooled, pool_valence
from ..scoring.rules import RULES, find_context
from ..text.reading import TOKEN_ATTRIBUTES
from .record import Record, keys_of, read_header

_Columns = tuple[NDArray[Any], ...]
_FIRST = np.zeros(1, dtype=np.intp)


class _Stretch(NamedTuple):
    """Neighbouring tokens of one record that stand in the Doc's text."""

    record: Record
    shift: int
    first: int
    last: int


class ScoredWords:
    """Every scored word of a Doc, in order, gathered from its records."""

    def __init__(self, doc: Doc, name: str) -> None:
        self.name = name
        sources = {key: doc.user_data[key] for key in keys_of(doc, name)}
        headers = {Record(*value).header for value in sources.values()}
        if len(headers) > 1:
            raise UnsedError("This Doc joins Docs that were scored with different settings. Run the pipeline on it.")
        if not headers:
            raise _unprocessed(name)
        self.source = next(iter(sources.items()))
        self.header = read_header(headers.pop())
        self.text = doc.text
        record = Record(*self.source[1])
        # Most Docs are still as they were scored, and need none of the matching.
        if len(sources) == 1 and len(doc) and record.tokens == doc.to_array(TOKEN_ATTRIBUTES).tobytes():
            columns, self._gaps = self._columns(record, 0), list[int]()
        else:
            columns, self._gaps = self._gathered(sources)
        self.offsets, self.lengths, roles, effects, cues, self.vectors, self.nodes, self._sides, self.alone = columns
        self.roles: bytes = roles.tobytes()
        self.effects: bytes = effects.tobytes()
        self.cues: bytes = cues.tobytes()
        self._offsets = self.offsets.tolist()

    def between(self, start: int, end: int) -> slice:
        if bisect_left(self._gaps, start) != bisect_left(self._gaps, end):
            raise _unprocessed(self.name)
        return slice(bisect_left(self._offsets, start), bisect_left(self._offsets, end))

    def pool(self, words: slice) -> Pooled:
        if words.stop - words.start == 1:
            factors, scores, winners = self.each_word
            return Pooled(factors[words], scores[words], winners[words])
        vectors = np.concatenate((self.vectors[words], np.zeros((1, self.vectors.shape[1]), dtype=np.float32)))
        return self.header.pooling.pool(vectors, self.roles[words] + bytes([Role.END]), _FIRST)

    def valence(self, words: slice) -> float:
        sides = np.concatenate((self._sides[words], np.zeros((1, 2), dtype=np.float32)))
        if np.isnan(sides).any():
            raise UnsedError("This Doc was processed by version 0.1.0, which found no valence. Process it again.")
        return float(pool_valence(sides, self.roles[words] + bytes([Role.END]), _FIRST)[0])

    @cached_property
    def each_word(self) -> Pooled:
        return self.header.pooling.pool(self.vectors, self.roles, np.arange(len(self.roles)))

    def _gathered(self, sources: dict[Any, Any]) -> tuple[_Columns, list[int]]:
        """The words that still stand in the text, and the offsets of the characters that no record covers."""
        text = self.text
        covered = np.zeros(len(text) + 1, dtype=bool)
        stretches = [stretch for key, value in sources.items() for stretch in _stretches(Record(*value), key[2], text)]
        # A record that `as_doc` cut may match a few tokens beyond its own stretch by chance.
        stretches.sort(
            key=lambda stretch: (
                stretch.last - stretch.first < stretch.record.token_count,
                stretch.first - stretch.last,
            )
        )
        pieces = [self._words(stretch, covered) for stretch in stretches] or [self._no_words()]
        columns = [np.concatenate(column) for column in zip(*pieces, strict=True)]
        order = np.argsort(columns[0], kind="stable")
        gaps = [i for i in np.flatnonzero(~covered[:-1]).tolist() if not text[i].isspace()]
        return tuple(column[order] for column in columns), gaps

    def _words(self, stretch: _Stretch, covered: NDArray[np.bool_]) -> _Columns:
        """The columns for the stretch's words, less those of tokens that an earlier stretch has claimed."""
        record = stretch.record
        _, starts, lengths = _tokens(record, stretch.shift)
        taken = np.zeros(record.token_count, dtype=bool)
        taken[stretch.first : stretch.last] = ~covered[starts[stretch.first : stretch.last]]
        covered[starts[stretch.first] : starts[stretch.last - 1] + lengths[stretch.last - 1]] = True
        keep = np.repeat(taken, np.frombuffer(record.word_counts, np.uint32))
        return tuple(column[keep] for column in self._columns(record, stretch.shift))

    def _columns(self, record: Record, shift: int) -> _Columns:
        _, starts, lengths = _tokens(record, shift)
        counts = np.frombuffer(record.word_counts, np.uint32)
        extents = np.column_stack((starts, lengths)).repeat(counts, axis=0)
        if record.extents:
            own = np.frombuffer(record.extents, np.int32).reshape(-1, 2)
            extents = np.where(own[:, 1:] > 0, own + np.array([shift, 0]), extents)
        return (
            *extents.T,
            np.frombuffer(record.roles, np.uint8),
            np.frombuffer(record.effects, np.uint8),
            np.frombuffer(_inferred_cues(record) if record.cues is None else record.cues, np.uint8),
            np.frombuffer(record.vectors, np.float32).reshape(-1, len(self.header.pooling.labels)),
            np.frombuffer(record.nodes, np.int32) if record.nodes else np.full(len(record.roles), -1, dtype=np.int32),
            *(_pairs(stored, len(record.roles)) for stored in (record.sides, record.alone)),
        )

    def _no_words(self) -> _Columns:
        vectors: Floats = np.zeros((0, len(self.header.pooling.labels)), dtype=np.float32)
        numbers, roles = np.zeros(0, dtype=np.int32), np.zeros(0, dtype=np.uint8)
        return numbers, numbers, roles, roles, roles, vectors, numbers, _pairs(None, 0), _pairs(None, 0)


_GATHERED: WeakKeyDictionary[Doc, dict[str, ScoredWords]] = WeakKeyDictionary()


def words_of(target: Doc | Span | Token, name: str) -> tuple[ScoredWords, slice]:
    doc = target if isinstance(target, Doc) else target.doc
    gathered = _GATHERED.setdefault(doc, {})
    words = gathered.get(name)
    # A component that runs again replaces all of its records, so one tells whether they are current.
    if words is None or doc.user_data.get(words.source[0]) is not words.source[1]:
        words = gathered[name] = ScoredWords(doc, name)
    if isinstance(target, Token):
        return words, words.between(target.idx, target.idx + len(target))
    return words, words.between(*((target[0].idx, target[-1].idx + len(target[-1])) if len(target) else (0, 0)))


def _tokens(record: Record, shift: int) -> tuple[list[int], NDArray[np.int64], NDArray[np.int64]]:
    orths, starts, lengths = np.frombuffer(record.tokens, np.uint64).reshape(-1, len(TOKEN_ATTRIBUTES)).T
    return orths.tolist(), starts.astype(np.int64) + shift, lengths.astype(np.int64)


def _stretches(record: Record, shift: int, text: str) -> Iterator[_Stretch]:
    orths, starts, lengths = _tokens(record, shift)
    present = np.zeros(len(orths) + 2, dtype=bool)
    inside = np.flatnonzero((starts >= 0) & (starts + lengths <= len(text)))
    present[inside + 1] = [
        get_string_id(text[start : start + length]) == orths[i]
        for i, start, length in zip(inside.tolist(), starts[inside].tolist(), lengths[inside].tolist(), strict=True)
    ]
    for first, last in np.flatnonzero(np.diff(present)).reshape(-1, 2).tolist():
        yield _Stretch(record, shift, first, last)


def _pairs(stored: bytes | None, words: int) -> Floats:
    """Two numbers for each word, which are NaN if the record lacks them."""
    return np.frombuffer(stored, np.float32).reshape(-1, 2) if stored else np.full((words, 2), np.nan, np.float32)


def _inferred_cues(record: Record) -> bytes:
    """Format 1 stored the effects without their cues, so the rules find those again."""
    found = find_context(record.roles + bytes([Role.END]), RULES)
    alike = zip(found.cues, found.effects, record.effects, strict=False)
    return bytes(cue if effect == stored else 0 for cue, effect, stored in alike)


def _unprocessed(name: str) -> UnsedError:
    return UnsedError(
        f"This text has no `{name.removesuffix('_record')}` results. Run it through a pipeline with the component. To "
        "keep results, use DocBin(store_user_data=True) and span.as_doc(copy_user_data=True)."
    )
