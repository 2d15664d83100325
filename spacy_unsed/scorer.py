"""The path that every detector shares: words, their rows of the matrix, context, pooling."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from .context import WEIGHTS, Rule, find_effects
from .cues import Cues
from .lexicon import CASE_BITS, END, TITLE, Lexicon, rows_of
from .pooling import Floats, Pooled, Pooling
from .reading import Reader, Tokens
from .roles import ONLY_WITH_CAPITAL, Role
from .runs import Codes

Roles = NDArray[np.uint8]
Node = tuple[str, int]
"""An ontology's class: its name, and the place of its parent, or -1."""
_SPECIAL_ROLES = (Role.END, Role.UNKNOWN, Role.JOINED, Role.HYPHEN, Role.PAUSE, Role.STOP)


class Analysis(NamedTuple):
    """A batch of texts, with one entry for each word in the first four fields."""

    rows: NDArray[np.intp]
    roles: bytes
    effects: bytes
    vectors: Floats
    starts: NDArray[np.intp]
    pooled: Pooled


SyntaxRule = Callable[[Sequence[Doc], Tokens, bytes, bytearray], None]
"""Corrects the effects of a batch from its tags and parse."""


@dataclass
class Scorer:
    lexicon: Lexicon
    matrix: Floats
    roles: Roles
    """The role of each code."""
    pooling: Pooling
    rules: Sequence[Rule] = ()
    cased_rules: Sequence[Rule] = ()
    syntax: SyntaxRule | None = None
    tree: Sequence[Node] = ()
    nodes: NDArray[np.int32] | None = None
    """With an ontology, the place in `tree` of each row's class, or -1."""

    def __post_init__(self) -> None:
        self.reader = Reader(self.lexicon)
        # Multiplying arrays of one shape is several times faster than broadcasting over a few emotions.
        self._weights = WEIGHTS[:, None].repeat(self.matrix.shape[1], axis=1)

    def texts(self, texts: Sequence[str]) -> Analysis:
        codes = self.reader.texts(texts)
        return self._analyse(codes, *self._context(codes))

    def docs(self, docs: Sequence[Doc]) -> tuple[Analysis, Tokens]:
        codes, tokens = self.reader.docs(docs)
        roles, effects = self._context(codes)
        if self.syntax:
            self.syntax(docs, tokens, roles, effects)
        return self._analyse(codes, roles, effects), tokens

    def _context(self, codes: Codes) -> tuple[bytes, bytearray]:
        roles = self.roles.take(codes).tobytes()
        return roles, find_effects(roles, self.rules, self.cased_rules)

    def _analyse(self, codes: Codes, roles: bytes, effects: bytearray) -> Analysis:
        rows = rows_of(codes)
        vectors = self.matrix.take(rows, axis=0)
        vectors *= self._weights.take(np.frombuffer(effects, np.uint8), axis=0)
        return self.pool(rows, roles, effects, vectors)

    def pool(self, rows: NDArray[np.intp], roles: bytes, effects: bytearray, vectors: Floats) -> Analysis:
        starts = (rows == END).nonzero()[0]
        starts[1:] = starts[:-1] + 1
        starts[0] = 0
        return Analysis(rows, roles, bytes(effects), vectors, starts, self.pooling.pool(vectors, roles, starts))


def role_table(lexicon: Lexicon, roles: Roles, cues: Cues | None, fixed: Mapping[int, Role]) -> Roles:
    """The role of each code, from the role of each row, then the cues, then `fixed` roles by row."""
    table = np.repeat(roles[:, None], 1 << CASE_BITS, axis=1)
    table[: len(_SPECIAL_ROLES)] = np.array(_SPECIAL_ROLES)[:, None]
    for phrase, role in cues.roles.items() if cues else ():
        table[lexicon.rows[" ".join(phrase)], TITLE if role in ONLY_WITH_CAPITAL else slice(None)] = role
    table[:, TITLE] = np.frombuffer(table[:, TITLE].tobytes().upper(), np.uint8)
    # Without their capital, these are never taken for names.
    for row, role in fixed.items():
        table[row] = role
    return table.ravel()
