"""The mentions that a Doc stores, as plain data, and the attribute that gives them as spans.

They sit in `doc.user_data` under a key of the shape that results/record.py describes, and so follow their text through
`Span.as_doc` and `Doc.from_docs`. Each stretch is stored with its words, and is given only where those still stand.

The value is (FORMAT, rows). The rows are in the order of their cues, and each has the fields of `Mention` in order.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any
from zlib import crc32

from spacy.tokens import Doc, Span, SpanGroup

from ..errors import UnsedError
from ..results.record import keys_of

# Every program that makes a spaCy pipeline imports this module, and most have no use for the rules.
if TYPE_CHECKING:
    from .finding import Found

NAME = "emotion_mentions"
FORMAT = 1
_KEY = NAME + "_stored"

Excerpt = tuple[int, str]
"""An offset, and the text that starts there."""


@dataclass(frozen=True)
class Mention:
    """A stretch of a Doc that expresses a feeling. The fields are described in docs/mentions.md."""

    emotion: str
    score: float
    cue: Span
    experiencer: Span | None
    cause: Span | None
    character: str | None
    target: str | None
    kind: str
    by_writer: bool


def store_mentions(doc: Doc, text: str, mentions: Sequence["Found"]) -> None:
    """`text` is the Doc's, which `doc.text` would join anew."""
    user_data: dict[Any, Any] = doc.user_data
    for key in keys_of(doc, _KEY):
        del user_data[key]
    rows = tuple(
        (
            found.emotion,
            found.score,
            *(extent and (extent[0], text[slice(*extent)]) for extent in (found.cue, found.experiencer, found.cause)),
            found.character,
            found.target,
            found.kind,
            found.by_writer,
        )
        for found in mentions
    )
    user_data["._.", _KEY, 0, crc32(text.encode(errors="replace"))] = (FORMAT, rows)
    # For displaCy. Two mentions may share an experiencer or a cause, which is then drawn once.
    labelled = {
        (extent, label): None
        for found in mentions
        for extent, label in ((found.cue, found.emotion), (found.experiencer, "experiencer"), (found.cause, "cause"))
        if extent
    }
    spans = [span for (start, end), label in labelled if (span := doc.char_span(start, end, label))]
    doc.spans[NAME] = SpanGroup(doc, name=NAME, spans=spans)


def get_mentions(target: Doc | Span) -> list[Mention]:
    doc = target if isinstance(target, Doc) else target.doc
    if not (keys := keys_of(doc, _KEY)):
        raise UnsedError(
            f"This text has no mentions. Run it through a pipeline with the `{NAME}` component. To keep them, use "
            "DocBin(store_user_data=True) and span.as_doc(copy_user_data=True)."
        )
    start, end = (target[0].idx, target[-1].idx + len(target[-1])) if len(target) else (0, 0)
    found = {mention.cue.start_char: mention for key in keys for mention in _standing(doc, key, start, end)}
    return [found[place] for place in sorted(found)]


def _standing(doc: Doc, key: Any, start: int, end: int) -> Iterator[Mention]:
    format, rows = doc.user_data[key]
    if format > FORMAT:
        raise UnsedError("These mentions were found by a newer version of spacy-unsed. Upgrade it.")
    shift = key[2]
    first, stop = (bisect_left(rows, edge - shift, key=lambda row: row[2][0]) for edge in (start, end))
    for emotion, score, cue, experiencer, cause, *others in rows[first:stop]:
        if span := _span(doc, cue, shift):
            yield Mention(emotion, score, span, _span(doc, experiencer, shift), _span(doc, cause, shift), *others)


def _span(doc: Doc, excerpt: Excerpt | None, shift: int) -> Span | None:
    if excerpt is None or (start := excerpt[0] + shift) < 0:
        return None
    span = doc.char_span(start, start + len(excerpt[1]), alignment_mode="expand")
    stands = span and start >= span.start_char and span.text.startswith(excerpt[1], start - span.start_char)
    return span if stands else None


def register_mentions() -> None:
    kinds: tuple[Any, ...] = (Doc, Span)
    for kind in kinds:
        if not kind.has_extension(NAME):
            kind.set_extension(NAME, getter=get_mentions)
        elif kind.get_extension(NAME)[2] is not get_mentions:
            raise UnsedError(f"{kind.__name__}._.{NAME} already belongs to other code. Remove that extension first.")
