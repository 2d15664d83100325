"""What all the components share: they work on many Docs at once, and lose none to another's fault."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..text.batching import batches

BATCH_TOKENS = 40_000
BATCH_DOCS = 128
"""Holding more Docs at once sets off Python's garbage collector, which then costs more than the scoring."""


class BatchedPipe(Pipe):
    """A component that annotates a batch of Docs, which share a vocabulary."""

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = BATCH_DOCS) -> Iterator[Doc]:
        for batch in batches(stream, len, BATCH_TOKENS, min(batch_size, BATCH_DOCS)):
            try:
                for _, group in groupby(batch, lambda doc: doc.vocab):
                    self._annotate(list(group))
            except Exception:
                # One at a time, so that the error handler gets only the Docs at fault, and the others are kept.
                yield from super().pipe(batch)
            else:
                yield from batch

    def _annotate(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError
