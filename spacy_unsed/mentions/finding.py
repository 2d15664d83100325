"""From a text's parsed pieces to its mentions. Each piece is read once and let go, and characters are found last."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..errors import UnsedError
from ..files.books import Stretch
from .carriers import ScoredDoc
from .constructions import UNNAMED, Kind
from .feelings import Feeling, find_feelings
from .lists import WordLists
from .quotations import may_have_speech
from .references import Form, Reference, Saying, find_references, may_have_names
from .story import Story
from .syntax import child, is_person, noun_phrase, with_short_sentences

INSTALL_PARSER = "python -m spacy download en_core_web_sm"
STORY_TAGS = 5
"""Speech tags that make a text a story. A review or a complaint may quote someone once or twice."""


class Found(NamedTuple):
    """A mention as plain data."""

    emotion: str
    score: float
    kind: str
    cue: Stretch
    experiencer: Stretch | None
    cause: Stretch | None
    sentence: Stretch
    character: str | None = None
    target: str | None = None
    by_writer: bool = False


class _Pending(NamedTuple):
    """A mention, and the places of the words that its people will be found from."""

    found: Found
    feeler: int | None
    target: int | None
    voiced: bool
    """Whether it is the feeling of whoever speaks or writes."""


class Finder:
    """Gathers the mentions of one text."""

    def __init__(self, lists: WordLists, characters: Mapping[str, str]) -> None:
        self._lists, self._characters = lists, characters
        self._pending: list[_Pending] = []
        self._references: list[Reference] = []
        self._sayings: list[Saying] = []

    def read(self, scored: ScoredDoc, place: Callable[[int], int] | None = None) -> None:
        """Takes the next piece. `place` turns an offset in it into one in the text, unless it is the whole text."""
        doc, words, carriers = scored
        if len(doc) and not (doc.has_annotation("DEP") and doc.has_annotation("POS")):
            raise UnsedError(
                f"Mentions need a tagger and a parser earlier in the pipeline. Run `{INSTALL_PARSER}`, and start from "
                'spacy.load("en_core_web_sm"), or give a command --pipeline en_core_web_sm.'
            )
        doc = with_short_sentences(doc)
        feelings = find_feelings(ScoredDoc(doc, words, carriers), self._lists)
        self._pending += [self._plain(feeling, place or int) for feeling in feelings]
        if place or self._needs_people(doc, words.text):
            references, sayings = find_references(doc, self._lists, place or int)
            self._references += references
            self._sayings += sayings

    def finish(self, text: str, is_book: bool = False) -> list[Found]:
        """In a book, no feeling is taken for the writer's."""
        if not self._pending:
            return []
        if not self._references and not may_have_speech(text):
            return [pending.found._replace(by_writer=pending.voiced and not is_book) for pending in self._pending]
        feelers = (pending.feeler for pending in self._pending if pending.feeler is not None)
        story = Story(text, self._references, self._sayings, feelers, self._lists, self._characters)
        # In a story, "Kitty simpered" or "he sprained his ankle" is more often than not no one's feeling.
        kept = (one for one in self._pending if story.speech_tags < STORY_TAGS or one.found.kind not in UNNAMED)
        return [self._with_people(pending, story, text, is_book or story.speech_tags > 0) for pending in kept]

    def _needs_people(self, doc: Doc, text: str) -> bool:
        """For a Doc that stands alone. Most reviews have only their writer's feelings, which are at no one."""
        if not self._pending:
            return False
        if self._characters or may_have_speech(text):
            return True
        has_others = any(one.target is not None or (one.feeler is not None and not one.voiced) for one in self._pending)
        return has_others and may_have_names(doc, self._lists)

    def _plain(self, feeling: Feeling, place: Callable[[int], int]) -> _Pending:
        def extent(span: Span) -> Stretch:
            return place(span.start_char), place(span.end_char - 1) + 1

        kind, feeler, cause, voiced = feeling.parts
        voiced = feeler.lower_ in self._lists.writers if feeler else voiced
        who = noun_phrase(feeler) if feeler else None
        cause = None if cause and who and cause == who else cause
        found = Found(
            feeling.emotion,
            feeling.score,
            kind.value,
            extent(feeling.cue),
            extent(who) if who else None,
            extent(cause) if cause else None,
            extent(feeling.cue[0].sent),
        )
        # "Jane and Elizabeth" are no one character.
        is_one = feeler is not None and who is not None and who.end == feeler.i + 1
        target = _person_in(cause, self._lists) if cause and kind is not Kind.IMPLIED else None
        return _Pending(
            found,
            place(feeler.idx) if feeler and is_one else None,
            None if target is None else place(target),
            voiced and kind is not Kind.POSSIBLE,
        )

    def _with_people(self, pending: _Pending, story: Story, text: str, is_fiction: bool) -> Found:
        found, place = pending.found, pending.found.cue[0]
        is_spoken = story.is_spoken(place)
        if found.experiencer:
            reference = story.reference_at(pending.feeler)
            is_noun = reference is None or reference.form is Form.NOUN
            listed = story.listed(text[slice(*found.experiencer)]) if is_noun else None
            person = listed or story.person_at(pending.feeler)
        else:
            is_speakers = pending.voiced and is_spoken and found.kind == Kind.NAMED and found.cause
            person = story.voice_at(place) if is_speakers else None
        target = story.person_at(pending.target)
        return found._replace(
            character=person.name if person else None,
            target=target.name if target and target.certain and target is not person else None,
            by_writer=pending.voiced and not is_spoken and not is_fiction,
        )


def _person_in(cause: Span, lists: WordLists) -> int | None:
    """Where the word is that may name whom a feeling is at: "him" in "of him", and "his" in "at his rudeness"."""
    head = cause.root
    if head.pos_ == "ADP":
        head = child(head, "pobj") or head
    if head.pos_ == "NOUN" and not head.is_title:
        head = child(head, "poss") or head
    return head.idx if is_person(head, lists) or (head.pos_ == "NOUN" and head.is_title) else None
