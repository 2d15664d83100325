"""What every method offers, and what it gives for a batch."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..scoring.pooling import Floats, Pooled, Pooling, pool_valence
from ..text.codes import END
from ..text.reading import Tokens

_END, _ONE = np.array(END), np.array(1)

Node = tuple[str, int]
"""An ontology's class: its name, and the place of its parent, or -1."""


class Analysis(NamedTuple):
    """A batch of texts. All fields but `starts` and `pooled` have an entry for each word."""

    rows: NDArray[np.intp]
    """Places in the method's `words`."""
    roles: bytes
    effects: bytes
    cues: bytes
    vectors: Floats
    starts: NDArray[np.intp]
    pooled: Pooled
    sides: Floats | None = None
    """How pleasant and how unpleasant each word is, whatever the labels are. An ontology cannot tell."""
    alone: Floats | None = None
    """For Docs, where a network adjusts the words: the label that each has most of out of context, and how much."""
    nodes: NDArray[np.int32] | None = None
    """With an ontology, the place in its tree of each word's class, or -1."""


class Method(Protocol):
    """Turns a batch into a vector for each word and scores for each text."""

    @property
    def pooling(self) -> Pooling: ...

    @property
    def needs_docs(self) -> bool:
        """Whether it relies on the tags or parse of a pipeline, and so cannot score bare strings."""

    @property
    def words(self) -> Sequence[str]:
        """The words and phrases that it knows, commonest first."""

    @property
    def abbreviations(self) -> Sequence[str]: ...

    @property
    def tree(self) -> Sequence[Node]:
        """Empty unless it is an ontology's."""

    def preload(self) -> None:
        """For a caller that will score many strings. It changes no result."""

    def texts(self, texts: Sequence[str]) -> Analysis: ...

    def docs(self, docs: Sequence[Doc]) -> tuple[Analysis, Tokens]: ...

    def word_values(self) -> Floats:
        """The vector of each of `words`, out of context."""


def valences(analysis: Analysis) -> Floats | None:
    """For each text."""
    return None if analysis.sides is None else pool_valence(analysis.sides, analysis.roles, analysis.starts)


def text_starts(rows: NDArray[np.intp]) -> NDArray[np.intp]:
    starts: NDArray[np.intp] = (rows == _END).nonzero()[0]
    starts[1:] = starts[:-1] + _ONE
    starts[0] = 0
    return starts
