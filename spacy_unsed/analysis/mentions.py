"""The mentions of whole books and of columns of texts, as plain records."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.util import find_spec
from itertools import groupby, tee
from typing import NamedTuple

from spacy.tokens import Doc

from ..errors import UnsedError
from ..mentions.finding import INSTALL_PARSER, Extent, Finder, Found
from ..mentions.lists import lists_for
from ..mentions.pieces import Piece, pieces_of
from ..results.record import record_name
from ..text.batching import batches
from .analyser import Analyser

PARSER = "en_core_web_sm"
BATCH_CHARACTERS = 20_000
"""More at once make the parser no faster, and take more memory."""

_UNUSED = ("ner", "emotion_mentions")


class MentionRecord(NamedTuple):
    """A mention that needs no Doc. Its words have their line breaks turned to spaces."""

    start: int
    end: int
    """Of the cue, in the text as it was given."""
    emotion: str
    score: float
    cue: str
    experiencer: str | None
    character: str | None
    cause: str | None
    sentence: str
    target: str | None
    """The character that the feeling is at."""
    kind: str
    by_writer: bool
    sentence_start: int
    sentence_end: int


def has_parser() -> bool:
    return find_spec(PARSER) is not None


def default_parser() -> str:
    """The pipeline to load when the user names none."""
    if not has_parser():
        raise UnsedError(f"Mentions need an English parser. Install one with: {INSTALL_PARSER}")
    return PARSER


def mentions_of(
    analyser: Analyser,
    texts: Iterable[str],
    characters: Mapping[str, str] | None = None,
    *,
    books: bool = False,
    progress: Callable[[Iterable[Doc]], Iterable[Doc]] = iter,
) -> Iterator[list[MentionRecord]]:
    """For each text, of any length, its mentions in order. The analyser's pipeline must have a parser.

    `characters` is from `read_characters`. In `books`, a feeling with no experiencer is not taken for the writer's.
    """
    lists, record = lists_for(analyser.component.lang), record_name(analyser.component.extension)
    pieces, ahead = tee(_numbered_pieces(texts, analyser))
    unused = [name for name in _UNUSED if name in analyser.nlp.pipe_names]
    docs = (
        doc
        for batch in batches((piece.text for _, _, piece in ahead), len, BATCH_CHARACTERS)
        for doc in analyser.nlp.pipe(map(analyser.tokenise, batch), disable=unused)
    )
    for (_, text), parsed in groupby(zip(pieces, progress(docs), strict=True), lambda pair: pair[0][:2]):
        finder = Finder(lists, characters or {})
        for (_, _, piece), doc in parsed:
            finder.read(doc, record, piece.place)
        yield [_record(found, text) for found in finder.finish(text, books)]


def _numbered_pieces(texts: Iterable[str], analyser: Analyser) -> Iterator[tuple[int, str, Piece]]:
    for number, text in enumerate(texts):
        # A blank text has one empty piece, so that it still gets its answer.
        for piece in list(pieces_of(text, analyser.abbreviations)) or [Piece("", [0], [0])]:
            yield number, text, piece


def _record(found: Found, text: str) -> MentionRecord:
    def words(extent: Extent) -> str:
        return " ".join(text[slice(*extent)].split())

    return MentionRecord(
        *found.cue,
        found.emotion,
        found.score,
        words(found.cue),
        words(found.experiencer) if found.experiencer else None,
        found.character,
        words(found.cause) if found.cause else None,
        words(found.sentence),
        found.target,
        found.kind,
        found.by_writer,
        *found.sentence,
    )
