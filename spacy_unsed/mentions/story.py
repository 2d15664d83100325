"""One reading of a whole text, from first to last, that finds whom each reference stands for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, TypeVar

from .cast import Cast, Person
from .lists import WordLists
from .pronouns import Attention
from .quotations import Paragraph, Quotation, between, find_paragraphs, inner_speech, is_speech
from .references import Form, Function, Reference, Saying
from .speakers import LONGEST_PAUSE, Guess, Turn, expected_speaker, fill_in_speakers, join_addresses, listener
from .tags import AFTER, Tags

INTRODUCTION = 30
"""How near the end of a paragraph, in characters, a verb of speech introduces the next one."""
LETTER_REACH = 250
"""How many characters before a quotation the narration may show that it is a letter."""


class _Speech(NamedTuple):
    """A quotation, and its place in the list of turns."""

    quotation: Quotation
    turn: int


class _Quoted(NamedTuple):
    """Speech that a speaker quotes, and the place of the subject of its own tag."""

    quotation: Quotation
    tag: int | None


Q = TypeVar("Q", _Speech, _Quoted)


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
        self._text, self._references, self._tags = text, references, Tags(text, sayings)
        self._letters = lists.letters
        self._starts = [reference.start for reference in references]
        acting = (self.reference_at(place) for place in (*feelers, *(saying.subject for saying in sayings)))
        self._cast = Cast(references, (found.text for found in acting if found), lists.names, characters)
        for saying in sayings:
            if (found := self.reference_at(saying.subject)) and found.form is Form.NAME:
                self._cast[found.text].speaks = True
        self._people: dict[int, Person] = {}
        self._narration, self._talk = Attention(), Attention()
        self._turns: list[Turn] = []
        self._speeches: list[_Speech] = []
        self._quoted: list[_Quoted] = []
        self._pause, self._is_open = 0, False
        self._last_subject: Person | None = None
        self._introduced: Person | None = None
        self._led_by: Person | None = None
        """The last subject of the paragraph before, if that was narration."""
        self.speech_tags = 0
        """How many quotations are said to be someone's other than the writer's."""
        for paragraph in find_paragraphs(text):
            self._read(paragraph)
        join_addresses(self._turns)
        fill_in_speakers(self._turns)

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
            return None if turn is None or self._inner_at(reference.start) else listener(self._turns, turn)
        return self._people.get(reference.start)

    def voice_at(self, place: int) -> Person | None:
        """The speaker inside a quotation, and the narrator outside."""
        turn = self._turn_at(place)
        if turn is None:
            return self._cast.narrator
        if not (inner := self._inner_at(place)):
            return self._turns[turn].speaker
        tag = self.reference_at(inner.tag)
        return self.person_at(tag.start) if tag and tag.form is not Form.SECOND else None

    def is_spoken(self, place: int) -> bool:
        return self._turn_at(place) is not None

    def listed(self, words: str) -> Person | None:
        return self._cast.listed(words)

    def _turn_at(self, place: int) -> int | None:
        speech = _around(place, self._speeches)
        return speech.turn if speech else None

    def _inner_at(self, place: int) -> _Quoted | None:
        return _around(place, self._quoted)

    def _between(self, start: int, end: int) -> Sequence[Reference]:
        return self._references[bisect_left(self._starts, start) : bisect_left(self._starts, end)]

    def _read(self, paragraph: Paragraph) -> None:
        self._led_by = self._last_subject if self._pause else None
        self._last_subject = None
        if quotations := [q for q in paragraph.quotations if q.start == paragraph.start or is_speech(self._text, q)]:
            self._read_dialogue(paragraph, quotations)
            self._pause, self._is_open = 0, not quotations[-1].closed
            is_tag = paragraph.end - quotations[-1].end < AFTER + INTRODUCTION
            self._introduced = None if is_tag else self._introduces(quotations[-1].end, paragraph.end)
        else:
            self._read_narration(paragraph.start, paragraph.end)
            self._is_open = False

    def _read_narration(self, start: int, end: int) -> None:
        self._narrate(start, end)
        self._introduced = self._introduces(start, end)
        saying = self._tags.closing(start, end)
        speaker = self._person_of(saying.subject) if saying and saying.reports else None
        if speaker and speaker.name and not self._introduced:
            # "She replied that she had not" takes a turn as a quotation does.
            self._turns.append(Turn(self._pause, Guess(speaker, 0)))
            self._pause = 0
        else:
            self._pause += end - start

    def _introduces(self, start: int, end: int) -> Person | None:
        """Whom some narration hands over to, as with "Jane said:" or "Mr. Collins began."."""
        saying = self._tags.closing(start, end)
        speaker = self._person_of(saying.subject) if saying else None
        if self._tags.leads_on(start, end):
            return speaker or self._last_subject
        return speaker if saying and not saying.reports and end - saying.verb < INTRODUCTION else None

    def _person_of(self, place: int | None) -> Person | None:
        """As far as the reading has come."""
        reference = self.reference_at(place)
        return self._people.get(reference.start) if reference else None

    def _read_dialogue(self, paragraph: Paragraph, quotations: list[Quotation]) -> None:
        gaps = between(quotations, paragraph.start, paragraph.end)
        tags = list(map(self._speaker, self._tags.of(quotations, gaps)))
        # The teller of a long tale goes on after a chapter's heading, or a line of narration.
        resumes = self._turns and self._turns[-1].is_tale and 0 < self._pause <= LONGEST_PAUSE and not any(tags)
        if not ((self._is_open or (resumes and not quotations[0].closed)) and quotations[0].start == paragraph.start):
            self._turns.append(Turn(self._pause))
        turn = self._turns[first := len(self._turns) - 1]
        turn.length += paragraph.end - paragraph.start
        self._narrate(*gaps[0], tags[0])
        actor = self._last_subject or self._introduced
        for i, (quotation, tag) in enumerate(zip(quotations, tags, strict=True)):
            if i and quotation.start - quotations[i - 1].end < 3:
                # Two quotations side by side are two people's.
                self._turns.append(Turn(0))
            self._note_names(quotation)
            self._narrate(*gaps[i + 1], tag, *tags[i + 1 : i + 2])
            self._add_speech(quotation, tag)
        is_untold = not turn.is_tagged and not any(tags)
        if is_untold and self._starts_letter(paragraph):
            # Whoever reads a letter did not write it.
            turn.guess = Guess(Person(), 0)
        elif is_untold:
            # Whoever acts in a paragraph is most often the one who speaks in it.
            expected = expected_speaker(self._turns, first)
            actor = actor or (self._last_subject if len(quotations) > 1 or not expected else None)
            if actor and actor.is_pronoun:
                turn.hinted = actor
            elif actor and turn.allows(actor):
                turn.guess = Guess(actor, 0)
        for place in range(first, len(self._turns)):
            self._turns[place].guess = self._turns[place].guess or expected_speaker(self._turns, place)
        for speech in self._speeches[-len(quotations) :]:
            self._hear(speech)

    def _starts_letter(self, paragraph: Paragraph) -> bool:
        if paragraph.quotations[0].start != paragraph.start:
            return False
        narration = self._text[paragraph.start - min(self._pause, LETTER_REACH) : paragraph.start]
        is_shown = narration.rstrip().endswith((":", "-", "—")) or not paragraph.quotations[0].closed
        return is_shown and not self._letters.isdisjoint(re.findall(r"\w+", narration))

    def _note_names(self, quotation: Quotation) -> None:
        """A speaker who quotes someone else may well be named in those words."""
        turn, recent = self._turns[-1], [earlier.speaker for earlier in self._turns[-4:]]
        inner = inner_speech(self._text, quotation)
        own = between(inner, quotation.start, quotation.end)
        self._quoted += map(_Quoted, inner, self._tags.of(inner, own))
        for reference in (reference for stretch in own for reference in self._between(*stretch)):
            if reference.form is Form.NAME and (person := self._cast[reference.text]).certain:
                if reference.function is Function.ADDRESS:
                    # Of several sisters, the "Miss Bennet" who is spoken to is the one who has been speaking.
                    person = next((other for other in reversed(recent) if other and other in person.may_be), person)
                    if (person.gender or person.speaks) and person not in turn.addressed[-1:]:
                        turn.addressed.append(person)
                turn.named[person] = None

    def _add_speech(self, quotation: Quotation, tag: Reference | None) -> None:
        if tag and (speaker := self._people.get(tag.start)):
            if speaker.name is None and (speaker.is_pronoun or speaker.is_stand_in):
                self._turns[-1].hinted = speaker
            else:
                if self._turns[-1].is_tagged and speaker is not self._turns[-1].speaker:
                    self._turns.append(Turn(0))
                self._turns[-1].guess = Guess(speaker, 0)
            if tag.form is not Form.FIRST:
                self.speech_tags += 1
        self._speeches.append(_Speech(quotation, len(self._turns) - 1))

    def _speaker(self, place: int | None) -> Reference | None:
        """ "Said a voice" is a tag too, though of no one that is known."""
        if place is None:
            return None
        if found := self.reference_at(place):
            return found
        self._people[place] = Person()
        return Reference(place, place, "", Form.NOUN, None, Function.SUBJECT, place, None)

    def _narrate(self, start: int, end: int, *tags: Reference | None) -> None:
        for reference in self._between(start, end):
            if reference.form is Form.SECOND:
                continue
            is_tag = reference in tags
            if reference.form is Form.FIRST:
                person: Person | None
                person = self._people[reference.start] = self._cast.narrator
            else:
                person = self._speaking(reference) if is_tag and reference.form is Form.THIRD else None
                person = self._identify(reference, self._narration, person, is_tag)
            if person and person.certain and (is_tag or reference.function is Function.SUBJECT):
                self._last_subject = person

    def _speaking(self, pronoun: Reference) -> Person | None:
        """The "she" of "said she" goes on with her own turn, or answers the last one."""
        place = len(self._turns) - 1
        turn = self._turns[place]
        expected = expected_speaker(self._turns, place)
        likely = turn.speaker or self._last_subject or (expected.person if expected and not turn.pause else None)
        if likely and likely.takes(pronoun.gender) and turn.allows(likely) and likely is not self._cast.narrator:
            return likely
        last = self._turns[place - 1].speaker if place and not turn.pause else None
        person = self._narration.resolve(pronoun, None, last, *islice(turn.named, 5))
        led_by = self._led_by
        if not (person and person.name) and led_by and led_by.gender is pronoun.gender and turn.allows(led_by):
            return led_by
        return person or _someone(pronoun)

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
        anchor, tied = self.reference_at(reference.anchor), self._person_of(reference.anchor)
        if reference.form is Form.NAME:
            person = self._cast[reference.text]
        elif reference.form is Form.NOUN:
            # In "said her mother", it is the mother of whoever spoke before.
            if is_tag and anchor and anchor.gender and len(self._turns) > 1 and not self._turns[-1].pause:
                last = self._turns[-2].speaker
                tied = last if last and last.takes(anchor.gender) else tied
            person = self._cast.called(reference, tied)
        elif not person:
            # A pronoun that is not safely anyone's must not pass to the runner-up those that follow it.
            person = attention.resolve(reference, tied, *excluded) or _someone(reference)
        self._people[reference.start] = person
        if person.certain:
            attention.notice(person, Function.SUBJECT if is_tag else reference.function, reference.sentence)
        return person


def _around(place: int, speeches: Sequence[Q]) -> Q | None:
    after = bisect_right(speeches, place, key=lambda speech: speech.quotation.start)
    return speeches[after - 1] if after and place < speeches[after - 1].quotation.end else None


def _someone(pronoun: Reference) -> Person:
    return Person(gender=pronoun.gender, is_pronoun=True)
