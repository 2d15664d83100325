"""Who speaks in a paragraph that does not say: the taking of turns in a conversation."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .cast import Person

LONGEST_PAUSE = 400
"""Characters of narration between two turns, beyond which the conversation is taken to start anew."""


@dataclass
class Turn:
    """What one person says in one paragraph, or in several if the quotation is left open."""

    pause: int
    """Characters in the paragraphs of narration since the turn before."""
    speaker: Person | None = None
    addressed: list[Person] = field(default_factory=list)
    named: list[Person] = field(default_factory=list)
    """Those whom it speaks to or of by name, and who therefore do not speak it."""

    def allows(self, person: Person | None) -> bool:
        return person is not None and person not in self.named


def expected_speaker(turns: Sequence[Turn], place: int, step: int = -1) -> Person | None:
    """Whose turn it is, by the turns before it, or with a `step` of 1 by those after."""
    turn = turns[place]
    near = _neighbour(turns, place, step)
    if near is None:
        return None
    far = _neighbour(turns, place + step, step)
    candidates = [*near.addressed[-1:], far.speaker if far else None]
    return next((person for person in candidates if turn.allows(person) and person is not near.speaker), None)


def fill_in_speakers(turns: Sequence[Turn]) -> None:
    """The first turns of a conversation are often known only from the later ones."""
    for step, places in ((1, reversed(range(len(turns)))), (-1, range(len(turns)))):
        for place in places:
            turns[place].speaker = turns[place].speaker or expected_speaker(turns, place, step)


def listener(turns: Sequence[Turn], place: int) -> Person | None:
    """Who "you" is: whoever is addressed by name, or else speaks both before and after."""
    turn = turns[place]
    if turn.addressed:
        return turn.addressed[0] if len(set(turn.addressed)) == 1 else None
    others = {near.speaker for step in (-1, 1) if (near := _neighbour(turns, place, step))}
    return other if len(others) == 1 and (other := others.pop()) is not turn.speaker and turn.allows(other) else None


def _neighbour(turns: Sequence[Turn], place: int, step: int) -> Turn | None:
    other = place + step
    return turns[other] if 0 <= other < len(turns) and turns[max(place, other)].pause <= LONGEST_PAUSE else None
