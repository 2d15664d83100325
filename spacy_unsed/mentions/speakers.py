"""Who speaks in a paragraph that does not say: the taking of turns in a conversation."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from .cast import Person
from .names import dominates

LONGEST_PAUSE = 250
"""Characters of narration between two turns, beyond which the conversation is taken to start anew."""
SHORTEST_TALE = 3000
"""Characters of one person's speech."""
PAUSE_DOUBT = 4
"""Narration between turns is as doubtful as this many turns without a tag."""
HINT_DOUBT = 4
"""Of "her sister", so that only a name that stands close by takes her place."""
EARSHOT = 3
"""Turns on each side, whose speakers are taken to be present."""


class Guess(NamedTuple):
    """A speaker, and how many steps of inference lie between them and the text's own words."""

    person: Person
    doubt: int


@dataclass
class Turn:
    """What one person says in one paragraph, or in several if the quotation is left open."""

    pause: int
    """Characters in the paragraphs of narration since the turn before."""
    guess: Guess | None = None
    hinted: Person | None = None
    """The "she" or "her sister" of its tag, who has no name unless the taking of turns gives one."""
    addressed: list[Person] = field(default_factory=list)
    """In order, and no one twice in a row."""
    named: dict[Person, None] = field(default_factory=dict)
    """Those whom it speaks to or of by name, in order, and who therefore do not speak it."""
    length: int = 0
    """Characters in its paragraphs."""

    @property
    def is_tale(self) -> bool:
        return self.length >= SHORTEST_TALE

    @property
    def speaker(self) -> Person | None:
        return self.guess.person if self.guess else None

    @property
    def is_tagged(self) -> bool:
        return self.guess is not None and not self.guess.doubt

    def allows(self, person: Person | None) -> bool:
        if person is None or person in self.named:
            return False
        return self.hinted is None or person.takes(self.hinted.gender)


def expected_speaker(turns: Sequence[Turn], place: int, step: int = -1) -> Guess | None:
    """Whose turn it is, by the turns before it, or with a `step` of 1 by those after."""
    if not (near := _neighbour(turns, place, step)):
        return None
    pauses = turns[max(place, place + step)].pause
    guesses = []
    if near.addressed and not (person := near.addressed[-1]).may_be:
        # Someone who never has a tag is more likely a speaker under another name.
        guesses.append(Guess(person, (1 if person.speaks else 3) + (PAUSE_DOUBT if pauses else 0)))
    # After narration the same person goes on about as often as the other answers, so turns tell nothing across it.
    if not pauses and (far := _neighbour(turns, place + step, step)) and far.guess:
        paused = turns[max(place + step, place + 2 * step)].pause
        guesses.append(Guess(far.guess.person, far.guess.doubt + 1 + (PAUSE_DOUBT if paused else 0)))
    beside = [turn.speaker for side in (-1, 1) if (turn := _neighbour(turns, place, side)) and _rules_out(turn, near)]
    possible = [guess for guess in guesses if turns[place].allows(guess.person) and guess.person not in beside]
    return min(possible, key=lambda guess: guess.doubt, default=None)


def _rules_out(neighbour: Turn, near: Turn) -> bool:
    """No one answers themselves."""
    return neighbour is near or (neighbour.is_tagged and not neighbour.pause)


def fill_in_speakers(turns: Sequence[Turn]) -> None:
    """Gives each turn the least doubtful speaker, since the first turns are often known only from later ones."""
    for turn in turns:
        if not turn.is_tagged:
            turn.guess = Guess(turn.hinted, HINT_DOUBT) if turn.hinted and not turn.hinted.is_pronoun else None
    for step, places in ((-1, range(len(turns))), (1, reversed(range(len(turns)))), (-1, range(len(turns)))):
        for place in places:
            turn = turns[place]
            guess = None if turn.is_tagged else expected_speaker(turns, place, step)
            if guess and (not turn.guess or guess.doubt < turn.guess.doubt):
                turn.guess = guess
    for place, turn in enumerate(turns):
        is_far_fetched = turn.guess and turn.guess.doubt >= PAUSE_DOUBT and turn.speaker is not turn.hinted
        if is_far_fetched and _is_crowded(turns, place):
            turn.guess = None
    for turn in turns:
        if turn.hinted and turn.speaker and turn.hinted.is_pronoun:
            turn.hinted.name = turn.speaker.name


def _is_crowded(turns: Sequence[Turn], place: int) -> bool:
    """Among three or more people, turns do not alternate for long."""
    near = turns[max(0, place - EARSHOT) : place + EARSHOT + 1]
    return len({turn.speaker for turn in near if turn.is_tagged and turn.speaker and turn.speaker.name}) > 2


def join_addresses(turns: Sequence[Turn]) -> None:
    """If Mrs. Crayford keeps answering to "Lucy", and no Lucy ever speaks, the two are one."""
    answers: dict[Person, Counter[Person]] = defaultdict(Counter)
    for turn, answer in pairwise(turns):
        if turn.addressed and answer.is_tagged and answer.speaker and answer.speaker is not turn.speaker:
            answers[turn.addressed[-1]][answer.speaker] += 1
    for called, counts in answers.items():
        [(person, count)] = counts.most_common(1)
        fits = called.has_given_name != person.has_given_name and bool(called.surname) != bool(person.surname)
        is_clear = count > 1 and dominates(count, counts.total())
        if (
            fits
            and is_clear
            and person.name
            and person.takes(called.gender)
            and not (called.speaks or called.is_listed)
        ):
            called.name = person.name


def listener(turns: Sequence[Turn], place: int) -> Person | None:
    """Who "you" is: whoever is addressed by name, or else speaks both before and after."""
    turn = turns[place]
    if turn.addressed:
        return turn.addressed[0] if len(turn.addressed) == 1 else None
    others = {near.speaker for step in (-1, 1) if (near := _neighbour(turns, place, step))}
    return other if len(others) == 1 and (other := others.pop()) is not turn.speaker and turn.allows(other) else None


def _neighbour(turns: Sequence[Turn], place: int, step: int) -> Turn | None:
    other = place + step
    return turns[other] if 0 <= other < len(turns) and turns[max(place, other)].pause <= LONGEST_PAUSE else None
