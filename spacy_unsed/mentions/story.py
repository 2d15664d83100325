"""One reading of a whole text, from first to last, that finds whom each reference stands for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from .cast import Cast, Person
from .lists import WordLists
from .pronouns import Attention
from .quotations import Paragraph, Quotation, find_paragraphs
from .references import Form, Function, Reference, Saying
from .speakers import Turn, expected_speaker, fill_in_speakers, listener

TAG_AFTER = 45
"""How many characters after a quotation its verb of speech may stand."""
TAG_BEFORE = 200

_SENTENCE_END = re.compile(r"(?<!Mr)(?<!Mrs)(?<!Dr)(?<!St)(?<!Ms)[.!?]")
_LEADS_ON = re.compile(r"[,:—–-]\s*\Z")


class _Speech(NamedTuple):
    """A quotation, and its place in the list of turns."""

    quotation: Quotation
    turn: int


class Story:
    """Answers, for any place in a text, who is referred to and who is speaking."""

    def __init__(
        self,
        text: str,
        references: Sequence[Reference],
        sayings: Sequence[Saying],
        feelers: Iterable[int],
        lists: WordLists,
        characters: Mapping[str, str],
    ) -> None:
        """`feelers` are the places of experiencers, which like speakers are people rather than towns."""
        self._text, self._references, self._sayings = text, references, sayings
        self._starts = [reference.start for reference in references]
        self._verbs = [saying.verb for saying in sayings]
        acting = (self.reference_at(place) for place in (*feelers, *(saying.subject for saying in sayings)))
        self._cast = Cast(references, (found.text for found in acting if found), lists.names, characters)
        self._people: dict[int, Person] = {}
        self._unnamed: dict[str, Person] = {}
        self._narration, self._talk = Attention(), Attention()
        self._turns: list[Turn] = []
        self._speeches: list[_Speech] = []
        self._pause, self._is_open = 0, False
        self._last_subject: Person | None = None
        self._introduced: Person | None = None
        self.has_dialogue = False
        for paragraph in find_paragraphs(text):
            self._read(paragraph)
        fill_in_speakers(self._turns)
        self._speech_starts = [speech.quotation.start for speech in self._speeches]

    def reference_at(self, place: int | None) -> Reference | None:
        if place is None or not (after := bisect_right(self._starts, place)):
            return None
        reference = self._references[after - 1]
        return reference if place < reference.end else None

    def person_at(self, place: int | None) -> Person | None:
        if not (reference := self.reference_at(place)):
            return None
        if reference.form is Form.FIRST:
            return self.voice_at(reference.start)
        if reference.form is Form.SECOND:
            turn = self._turn_at(reference.start)
            return None if turn is None else listener(self._turns, turn)
        return self._people.get(reference.start)

    def voice_at(self, place: int) -> Person | None:
        """The speaker inside a quotation, and the narrator outside."""
        turn = self._turn_at(place)
        return self._cast.narrator if turn is None else self._turns[turn].speaker

    def is_spoken(self, place: int) -> bool:
        return self._turn_at(place) is not None

    def listed(self, words: str) -> Person | None:
        return self._cast.listed(words)

    def _turn_at(self, place: int) -> int | None:
        after = bisect_right(self._speech_starts, place)
        return self._speeches[after - 1].turn if after and place < self._speeches[after - 1].quotation.end else None

    def _between(self, start: int, end: int) -> Sequence[Reference]:
        return self._references[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def _read(self, paragraph: Paragraph) -> None:
        quotations = [quotation for quotation in paragraph.quotations if self._is_speech(quotation, paragraph)]
        self._last_subject = None
        if not quotations:
            self._narrate(paragraph.start, paragraph.end)
            self._pause += paragraph.end - paragraph.start
            leads_on = _LEADS_ON.search(self._text, max(paragraph.start, paragraph.end - 5), paragraph.end)
            self._introduced, self._is_open = self._last_subject if leads_on else None, False
            return
        edges = [paragraph.start, *(edge for q in quotations for edge in (q.start, q.end)), paragraph.end]
        tags = [self._tag(*edges[2 * i : 2 * i + 4]) for i in range(len(quotations))]
        first_turn = len(self._turns)
        if self._is_open and quotations[0].start == paragraph.start:
            first_turn -= 1
        else:
            self._turns.append(Turn(self._pause))
        self._narrate(edges[0], edges[1], tags[0])
        actor = self._last_subject or self._introduced
        for i, (quotation, tag) in enumerate(zip(quotations, tags, strict=True)):
            self._narrate(edges[2 * i + 2], edges[2 * i + 3], tag, *tags[i + 1 : i + 2])
            self._add_speech(quotation, tag, is_reply=i > 0 and edges[2 * i + 1] - edges[2 * i] < 3)
        turn = self._turns[first_turn]
        if not turn.speaker and not any(tags):
            expected = expected_speaker(self._turns, first_turn)
            choices = (actor, expected, self._last_subject)
            turn.speaker = next((person for person in choices if turn.allows(person)), None)
        for speech in self._speeches[-len(quotations) :]:
            self._hear(speech)
        self._pause, self._introduced, self._is_open = 0, None, not quotations[-1].closed

    def _is_speech(self, quotation: Quotation, paragraph: Paragraph) -> bool:
        """A title or a "so-called" word in quotation marks is no one's turn."""
        inside = self._text[quotation.start + 1 : quotation.end - 1]
        return quotation.start == paragraph.start or not inside[-1:].isalnum() or inside.count(" ") > 3

    def _add_speech(self, quotation: Quotation, tag: Reference | None, is_reply: bool) -> None:
        speaker = tag and (self._cast.narrator if tag.form is Form.FIRST else self._people.get(tag.start))
        turn = self._turns[-1]
        if is_reply or (speaker and turn.speaker and speaker is not turn.speaker):
            self._turns.append(turn := Turn(0))
        for reference in self._between(quotation.start, quotation.end):
            if reference.form is Form.NAME and (person := self._cast[reference.text]).certain:
                turn.named.append(person)
                if reference.function is Function.ADDRESS:
                    turn.addressed.append(person)
        turn.speaker = turn.speaker or speaker
        if is_reply and not tag:
            turn.speaker = expected_speaker(self._turns, len(self._turns) - 1)
        self.has_dialogue |= tag is not None and tag.form is not Form.FIRST
        self._speeches.append(_Speech(quotation, len(self._turns) - 1))

    def _tag(self, before: int, start: int, end: int, after: int) -> Reference | None:
        """The subject of the "said Jane" that follows a quotation, or of the "Jane said," that leads to it."""
        text = self._text
        if text[end - 2 : end - 1] != ".":
            for saying in self._sayings_between(end, min(after, end + TAG_AFTER)):
                is_tag = not _SENTENCE_END.search(text, end, saying.verb)
                if is_tag and saying.subject is not None and end <= saying.subject < after:
                    return self._speaker(saying.subject)
        if _LEADS_ON.search(text, max(before, start - 5), start):
            for saying in reversed(self._sayings_between(max(before, start - TAG_BEFORE), start)):
                is_tag = not _SENTENCE_END.search(text, saying.verb, start)
                if is_tag and saying.subject is not None and before <= saying.subject < start:
                    return self._speaker(saying.subject)
        return None

    def _speaker(self, place: int) -> Reference:
        """ "Said a voice" is a tag too, though of no one that is known."""
        if found := self.reference_at(place):
            return found
        self._people[place] = Person()
        return Reference(place, place, "", Form.NOUN, None, Function.SUBJECT, place, None)

    def _sayings_between(self, start: int, end: int) -> Sequence[Saying]:
        return self._sayings[bisect_left(self._verbs, start) : bisect_left(self._verbs, end)]

    def _narrate(self, start: int, end: int, *tags: Reference | None) -> None:
        for reference in self._between(start, end):
            if reference.form is Form.SECOND:
                continue
            is_tag = reference in tags
            if reference.form is Form.FIRST:
                person: Person | None = self._cast.narrator
            else:
                person = self._speaking(reference) if is_tag and reference.form is Form.THIRD else None
                person = self._identify(reference, self._narration, person, is_tag)
            if person and person.certain and (is_tag or reference.function is Function.SUBJECT):
                self._last_subject = person

    def _speaking(self, pronoun: Reference) -> Person | None:
        """The "she" of "said she" goes on with her own turn, or answers the last one."""
        place = len(self._turns) - 1
        for person in (self._last_subject, self._turns[place].speaker):
            if person:
                return person if person.takes(pronoun.gender) and person is not self._cast.narrator else None
        if self._turns[place].pause:
            return None
        expected = expected_speaker(self._turns, place)
        if expected and expected.takes(pronoun.gender) and expected is not self._cast.narrator:
            return expected
        return self._narration.resolve(pronoun, None, self._turns[place - 1].speaker if place else None)

    def _hear(self, speech: _Speech) -> None:
        """Inside a quotation, "he" is neither the speaker nor the one spoken to."""
        turn = self._turns[speech.turn]
        present = (turn.speaker, *turn.addressed[:3])
        for reference in self._between(speech.quotation.start, speech.quotation.end):
            if reference.form not in (Form.FIRST, Form.SECOND):
                self._identify(reference, self._talk, None, False, *present)

    def _identify(
        self, reference: Reference, attention: Attention, person: Person | None, is_tag: bool, *excluded: Person | None
    ) -> Person:
        if reference.form is Form.NAME:
            person = self._cast[reference.text]
        elif reference.form is Form.NOUN:
            word = reference.text.lower()
            person = self.listed(word) or self._unnamed.setdefault(word, Person(gender=reference.gender))
        elif not person:
            own = self.reference_at(reference.subject)
            subject = self._people.get(own.start) if own else None
            # A pronoun that is not safely anyone's must not pass to the runner-up those that follow it.
            person = attention.resolve(reference, subject, *excluded) or Person(gender=reference.gender)
        self._people[reference.start] = person
        if person.certain:
            attention.notice(person, Function.SUBJECT if is_tag else reference.function, reference.sentence)
        return person
