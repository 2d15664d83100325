"""Whom "he" and "she" stand for, by how lately and how prominently each person was mentioned.

The weights follow the idea of Lappin and Leass's salience: a subject counts most, and all fade with each sentence.
"""

from .cast import Person
from .references import Form, Function, Gender, Reference

WEIGHTS = {
    Function.SUBJECT: 1.0,
    Function.INNER_SUBJECT: 0.5,
    Function.OBJECT: 0.35,
    Function.OWNER: 0.2,
    Function.ADDRESS: 0.1,
    Function.THING: 0.2,
    Function.OTHER: 0.2,
}
FADING = 0.4
"""What is left of a weight after each sentence."""
FORGOTTEN = 0.01
MARGIN = 1.5
"""How many times the weight of the runner-up a person needs, for a pronoun to be safely theirs."""
UNSURE_GENDER = 0.5
MOST_PEOPLE = 20


class Attention:
    """The people that a reader of one voice, the narrator's or a speaker's, has in mind."""

    def __init__(self) -> None:
        self._weights: dict[Person, float] = {}
        self._sentence = -1

    def notice(self, person: Person, function: Function, sentence: int) -> None:
        self._reach(sentence)
        self._weights[person] = self._weights.get(person, 0) + WEIGHTS[function]
        if len(self._weights) > MOST_PEOPLE:
            del self._weights[min(self._weights, key=self._weights.__getitem__)]

    def resolve(self, pronoun: Reference, subject: Person | None, *others: Person | None) -> Person | None:
        """`subject` is that of the pronoun's own verb, and `others` are people that it cannot be."""
        if pronoun.form is Form.REFLEXIVE and subject and subject.takes(pronoun.gender):
            return subject
        self._reach(pronoun.sentence)
        ranked = self._ranked(pronoun.gender, subject, *others)
        if not ranked or (len(ranked) > 1 and ranked[0][0] < MARGIN * ranked[1][0]):
            return None
        return ranked[0][1]

    def _ranked(self, gender: Gender | None, *excluded: Person | None) -> list[tuple[float, Person]]:
        weights = [
            (weight if person.gender else weight * UNSURE_GENDER, person)
            for person, weight in self._weights.items()
            if person.takes(gender) and person not in excluded
        ]
        return sorted(weights, key=lambda pair: -pair[0])

    def _reach(self, sentence: int) -> None:
        if sentence != self._sentence:
            self._sentence = sentence
            self._weights = {person: weight * FADING for person, weight in self._weights.items() if weight > FORGOTTEN}
