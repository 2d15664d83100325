"""The mentions of whole books and of columns of texts, as plain records."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.util import find_spec
from itertools import groupby, repeat, tee
from typing import NamedTuple

from spacy.language import Language

from ..errors import UnsedError
from ..files.books import Stretch
from ..language.pack import pack_for
from ..mentions.carriers import ScoredDoc, scored_docs
from ..mentions.finding import INSTALL_PARSER, Finder, Found
from ..mentions.lists import lists_for
from ..mentions.pieces import Piece, pieces_of
from ..pipeline.component import EmotionComponent
from ..pipeline.mentions import EmotionMentions
from ..results.record import record_name
from ..settings import Settings
from ..text.batching import batches
from .analyser import Analyser

PARSER = "en_core_web_sm"
BATCH_CHARACTERS = 8000
"""More at once make the parser no faster, and take more memory."""

_UNUSED_FACTORIES = ("ner", "emotion_mentions")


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


def can_find_mentions(analyser: Analyser) -> bool:
    return bool(pack_for(analyser.component.lang).mentions) and analyser.nlp.has_pipe("parser")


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
    progress: Callable[[Iterable[ScoredDoc]], Iterable[ScoredDoc]] = iter,
) -> Iterator[list[MentionRecord]]:
    """For each text, of any length, its mentions in order. The analyser's pipeline must have a parser.

    `characters` is from `read_characters`. In `books`, a feeling with no experiencer is not taken for the writer's.
    """
    lists = lists_for(analyser.component.lang)
    pieces, ahead = tee(_numbered_pieces(texts, analyser))
    docs = _parsed((piece.text for _, _, piece in ahead), analyser)
    for (_, text), parsed in groupby(zip(pieces, progress(docs), strict=True), lambda pair: pair[0][:2]):
        finder = Finder(lists, characters or {})
        for (_, _, piece), scored in parsed:
            finder.read(scored, piece.place)
        yield [_record(found, text) for found in finder.finish(text, books)]


def book_mentions(nlp: Language, text: str) -> list[MentionRecord]:
    """The mentions of a text of any length, by the settings of the pipeline's `emotion_mentions` component."""
    components = [component for _, component in nlp.pipeline]
    finder = next((component for component in components if isinstance(component, EmotionMentions)), None)
    detectors = {c.extension: c for c in reversed(components) if isinstance(c, EmotionComponent)}
    if not finder or not detectors or (finder.detector and finder.detector not in detectors):
        raise UnsedError('The pipeline needs a detector, as from nlp.add_pipe("unsed"), and then "emotion_mentions".')
    detector = detectors.get(finder.detector or Settings.extension) or list(detectors.values())[-1]
    [records] = mentions_of(Analyser(nlp, detector), [text], finder.characters, books=True)
    return records


def _parsed(texts: Iterable[str], analyser: Analyser) -> Iterator[ScoredDoc]:
    spare = _UNUSED_FACTORIES if analyser.component.method.needs_docs else (*_UNUSED_FACTORIES, "lemmatizer")
    unused = [name for name, factory in analyser.nlp.pipe_factories.items() if factory in spare]
    for batch in batches(texts, len, BATCH_CHARACTERS):
        docs = list(analyser.nlp.pipe(map(analyser.tokenise, batch), disable=unused))
        yield from scored_docs(docs, repeat(record_name(analyser.component.extension)))


def _numbered_pieces(texts: Iterable[str], analyser: Analyser) -> Iterator[tuple[int, str, Piece]]:
    for number, text in enumerate(texts):
        # A blank text has one empty piece, so that it still gets its answer.
        for piece in list(pieces_of(text, analyser.abbreviations)) or [Piece("", [0], [0])]:
            yield number, text, piece


def _record(found: Found, text: str) -> MentionRecord:
    def words(extent: Stretch) -> str:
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
