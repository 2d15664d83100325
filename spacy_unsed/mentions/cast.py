"""The people of a text: what to call each, and which pronoun each takes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..errors import UnsedError
from .lists import NameLists
from .names import Name, Names, dominates, plain_name
from .references import Function, Gender, Reference

Characters = Mapping[str, Sequence[str]] | Sequence[str | Sequence[str]]
"""A user's names: each with its aliases, as a mapping or as lists that start with the name."""


@dataclass(eq=False)
class Person:
    """Someone in a text. "Her mother" and a story's "I" are people with no name."""

    name: str | None = None
    gender: Gender | None = None
    certain: bool = True
    """False for a name that may as well be a place's."""
    is_listed: bool = False
    """By the user."""
    speaks: bool = False
    is_pronoun: bool = False
    """True for a "he" or "she" that is not safely anyone's."""
    is_stand_in: bool = False
    """True for "her sister" or "his friend", who most often has a name elsewhere."""
    surname: str | None = None
    has_given_name: bool = False
    may_be: frozenset["Person"] = frozenset()
    """For a name that several share, such as "Miss Bennet", those people."""

    def takes(self, gender: Gender | None) -> bool:
        return gender is None or self.gender in (None, gender)


class _Relatives:
    """Whom one word, such as "mother", has stood for so far."""

    def __init__(self) -> None:
        self._counts: Counter[Person] = Counter()
        self._total = 0
        self.usual: Person | None = None

    def add(self, person: Person) -> None:
        self._counts[person] += 1
        self._total += 1
        likeliest = filter(None, (self.usual, person))
        self.usual = next((one for one in likeliest if dominates(self._counts[one], self._total)), None)


def read_characters(characters: Characters) -> dict[str, str]:
    """For each alias that a user gave, the name that it stands for."""
    example = 'Give each name with its aliases, as in {"Elizabeth": ["Lizzy", "Miss Eliza"]}.'
    entries: Iterable[object]
    if isinstance(characters, Mapping):
        entries = (
            [name, *(more if isinstance(more, list | tuple) else [more or name])] for name, more in characters.items()
        )
    elif isinstance(characters, list | tuple):
        entries = ([entry] if isinstance(entry, str) else entry for entry in characters)
    else:
        raise UnsedError(f"The characters are neither a list nor a mapping. {example}")
    owners: dict[str, str] = {}
    for entry in entries:
        if not (isinstance(entry, list | tuple) and entry and all(isinstance(e, str) and plain_name(e) for e in entry)):
            raise UnsedError(f"A character's names must be text, and not blank. {example}")
        for alias in entry:
            if (owner := owners.setdefault(plain_name(alias), entry[0])) != entry[0]:
                raise UnsedError(f"{alias!r} is given for both {owner!r} and {entry[0]!r}. Keep one.")
    return owners


class Cast:
    """Gives the person for each name of one text."""

    def __init__(
        self, references: Sequence[Reference], acting: Iterable[str], lists: NameLists, given: Mapping[str, str]
    ) -> None:
        """`acting` are the names that speak or feel, and `given` is from `read_characters`."""
        self._lists, self._given = lists, given
        self._names = Names(references, lists)
        self._listed = {name: Person(name, is_listed=True) for name in given.values()}
        self._people = self._make_people(set(acting), references)
        self._by_name = {self._names[text]: person for text, person in self._people.items()}
        for name, bearers in self._names.shared.items():
            self._by_name[name].may_be = frozenset(self._by_name[bearer] for bearer in bearers)
        self._unnamed: dict[str, Person] = {}
        self._relatives: dict[str, _Relatives] = defaultdict(_Relatives)
        self.narrator = self.listed("I") or Person()

    def __getitem__(self, text: str) -> Person:
        return self._people[text]

    def listed(self, text: str) -> Person | None:
        """The person that the user gave these words as an alias of."""
        return self._listed.get(self._given.get(plain_name(text), "")) if self._given else None

    def called(self, noun: Reference, owner: Person | None) -> Person:
        """Whom "her mother" or "the butler" stands for, which may be someone with no name."""
        word = noun.text.lower()
        if person := self.listed(word):
            return person
        known = self._relatives[word]
        if owner and (person := self._relative(word, owner)) and person.speaks:
            known.add(person)
            return person
        # Where it is not clear whose mother she is, a story most often has only the one.
        if noun.anchor is not None and not (owner and owner.surname) and (person := known.usual):
            return person
        is_stand_in = noun.anchor is not None and word not in self._lists.mothers | self._lists.fathers
        return self._unnamed.setdefault(word, Person(gender=noun.gender, is_stand_in=is_stand_in))

    def _relative(self, word: str, owner: Person) -> Person | None:
        if not owner.surname:
            return None
        lists = self._lists
        man, woman = (
            next(filter(None, (self._by_name.get(Name(title, (owner.surname,))) for title in sorted(titles))), None)
            for titles in (lists.mens_titles, lists.married_titles)
        )
        if owner in (man, woman):
            return woman if word in lists.wives and owner is man else man if word in lists.husbands else None
        return woman if word in lists.mothers else man if word in lists.fathers else None

    def _make_people(self, acting: set[str], references: Sequence[Reference]) -> dict[str, Person]:
        things = Counter(reference.text for reference in references if reference.function is Function.THING)
        people: dict[str, Person] = {}
        for texts in self._names.groups():
            names = [self._names[text] for text in texts]
            gender = self._names.gender(names)
            person = next(filter(None, map(self.listed, texts)), None)
            if person is None:
                is_thing = 4 * sum(things[text] for text in texts) > sum(self._names.written[text] for text in texts)
                is_known = any(name.title for name in names) or not acting.isdisjoint(texts)
                person = Person(texts[0], gender, certain=bool(gender) or is_known or not is_thing)
            person.surname = person.surname or next(filter(None, map(self._names.surname, names)), None)
            person.has_given_name |= any(len(n.words) > 1 or n.words[0] != person.surname for n in names)
            for text in texts:
                people[text] = own = self.listed(text) or person
                own.gender = own.gender or (gender if own is person else self._names.gender([self._names[text]]))
        return people
