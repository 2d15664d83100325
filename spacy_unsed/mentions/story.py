"""One reading of a whole text, from first to last, that finds whom each reference stands for."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from .cast import Cast, Person
from .lists import WordLists
from .pronouns import Attention
from .quotations import Paragraph, Quotation, find_paragraphs
from .references import Form, Function, Reference, Saying
from .speakers import LONGEST_PAUSE, Guess, Turn, expected_speaker, fill_in_speakers, join_addresses, listener
from .tags import Tags

INTRODUCTION = 30
"""How near the end of a paragraph, in characters, a verb of speech introduces the next one."""
LETTER_REACH = 250
"""How many characters before a quotation the narration may show that it is a letter."""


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
        self._pause, self._is_open = 0, False
        self._last_subject: Person | None = None
        self._introduced: Person | None = None
        self.has_dialogue = False
        for paragraph in find_paragraphs(text):
            self._read(paragraph)
        join_addresses(self._turns)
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
        self._last_subject = None
        if quotations := [quotation for quotation in paragraph.quotations if self._is_speech(quotation, paragraph)]:
            self._read_dialogue(paragraph, quotations)
            self._pause, self._introduced, self._is_open = 0, None, not quotations[-1].closed
        else:
            self._read_narration(paragraph.start, paragraph.end)
            self._is_open = False

    def _read_narration(self, start: int, end: int) -> None:
        self._narrate(start, end)
        saying = self._tags.closing(start, end)
        subject = self.reference_at(saying.subject) if saying else None
        speaker = self._people.get(subject.start) if subject else None
        if self._tags.leads_on(start, end):
            self._introduced = speaker or self._last_subject
        else:
            # "Mr. Collins began."
            self._introduced = speaker if saying and not saying.reports and end - saying.verb < INTRODUCTION else None
        if saying and saying.reports and speaker and speaker.name and not self._introduced:
            # "She replied that she had not" takes a turn as a quotation does.
            self._turns.append(Turn(self._pause, Guess(speaker, 0)))
            self._pause = 0
        else:
            self._pause += end - start

    def _read_dialogue(self, paragraph: Paragraph, quotations: list[Quotation]) -> None:
        edges = [paragraph.start, *(edge for q in quotations for edge in (q.start, q.end)), paragraph.end]
        tags = [self._speaker(self._tags.of(q, edges[2 * i], edges[2 * i + 3])) for i, q in enumerate(quotations)]
        # The teller of a long tale goes on after a chapter's heading, or a line of narration.
        resumes = self._turns and self._turns[-1].is_tale and 0 < self._pause <= LONGEST_PAUSE and not any(tags)
        if not ((self._is_open or (resumes and not quotations[0].closed)) and quotations[0].start == paragraph.start):
            self._turns.append(Turn(self._pause))
        turn = self._turns[first := len(self._turns) - 1]
        turn.length += paragraph.end - paragraph.start
        self._narrate(edges[0], edges[1], tags[0])
        actor = self._last_subject or self._introduced
        for i, (quotation, tag) in enumerate(zip(quotations, tags, strict=True)):
            if i and edges[2 * i + 1] - edges[2 * i] < 3:
                # Two quotations side by side are two people's.
                self._turns.append(Turn(0))
            self._note_names(quotation)
            self._narrate(edges[2 * i + 2], edges[2 * i + 3], tag, *tags[i + 1 : i + 2])
            self._add_speech(quotation, tag)
        if not turn.is_tagged and not any(tags) and self._starts_letter(paragraph):
            # Whoever reads a letter did not write it.
            turn.guess = Guess(Person(), 0)
        if not turn.is_tagged and not any(tags):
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

    def _is_speech(self, quotation: Quotation, paragraph: Paragraph) -> bool:
        """A title or a "so-called" word in quotation marks is no one's turn."""
        inside = self._text[quotation.start + 1 : quotation.end - 1]
        return (
            not quotation.closed
            or quotation.start == paragraph.start
            or not inside[-1:].isalnum()
            or inside.count(" ") > 3
        )

    def _note_names(self, quotation: Quotation) -> None:
        turn, recent = self._turns[-1], [earlier.speaker for earlier in self._turns[-4:]]
        for reference in self._between(quotation.start, quotation.end):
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
            self.has_dialogue |= tag.form is not Form.FIRST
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
        return self._narration.resolve(pronoun, None, last, *islice(turn.named, 5)) or _someone(pronoun)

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
        anchor = self.reference_at(reference.anchor)
        tied = self._people.get(anchor.start) if anchor else None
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


def _someone(pronoun: Reference) -> Person:
    return Person(gender=pronoun.gender, is_pronoun=True)
