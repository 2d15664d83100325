"""The people of a text: which names are one person, what to call each, and which pronoun each takes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ..errors import UnsedError
from .lists import NameLists
from .references import Form, Function, Gender, Reference

Characters = Mapping[str, Sequence[str]] | Sequence[str | Sequence[str]]
"""A user's names: each with its aliases, as a mapping or as lists that start with the name."""

DOMINANCE = 3
"""How many times commoner than all the others together a reading must be, to be taken."""


@dataclass(eq=False)
class Person:
    """Someone in a text. "Her mother" and a story's "I" are people with no name."""

    name: str | None = None
    gender: Gender | None = None
    certain: bool = True
    """False for a name that may as well be a place's."""

    def takes(self, gender: Gender | None) -> bool:
        return gender is None or self.gender in (None, gender)


class Name(NamedTuple):
    """One way of writing a name, in lower case."""

    title: str
    words: tuple[str, ...]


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
        if not (isinstance(entry, list | tuple) and entry and all(isinstance(e, str) and _key(e) for e in entry)):
            raise UnsedError(f"A character's names must be text, and not blank. {example}")
        for alias in entry:
            if owners.setdefault(_key(alias), entry[0]) != entry[0]:
                raise UnsedError(f"{alias!r} is given for both {owners[_key(alias)]!r} and {entry[0]!r}. Keep one.")
    return owners


def _key(name: str) -> str:
    return " ".join(name.casefold().replace(".", " ").split()).removeprefix("the ")


class Cast:
    """Gives the person for each name of one text."""

    def __init__(
        self, references: Sequence[Reference], acting: Iterable[str], lists: NameLists, given: Mapping[str, str]
    ) -> None:
        """`acting` are the names that speak or feel, and `given` is from `read_characters`."""
        self._lists, self._given = lists, given
        written = Counter(reference.text for reference in references if reference.form is Form.NAME)
        self._names = {text: self._read(text) for text in written}
        self._counts: Counter[Name] = Counter()
        for text, count in written.items():
            self._counts[self._names[text]] += count
        self._by_word: dict[str, list[Name]] = defaultdict(list)
        for name in self._counts:
            for word in {name.words[0], name.words[-1]}:
                self._by_word[word].append(name)
        self._leaders = {name: name for name in self._counts}
        self._votes = self._pronoun_votes(references)
        self._join_forms()
        self._join_nicknames(references)
        self._listed = {name: Person(name) for name in given.values()}
        self._people = self._make_people(written, set(acting), references)
        self.narrator = self.listed("I") or Person()

    def __getitem__(self, text: str) -> Person:
        return self._people[text]

    def listed(self, text: str) -> Person | None:
        """The person that the user gave these words as an alias of."""
        return self._listed.get(self._given.get(_key(text), "")) if self._given else None

    def _read(self, text: str) -> Name:
        words = _key(text).split()
        titles = 0
        while titles < len(words) - 1 and words[titles] in self._lists.titles:
            titles += 1
        return Name(words[0] if titles else "", tuple(words[titles:]))

    def _leader(self, name: Name) -> Name:
        while self._leaders[name] != name:
            name = self._leaders[name]
        return name

    def _join(self, name: Name, candidates: Iterable[Name]) -> None:
        """Joins a name to the one person among the candidates, or to one who is far commoner than the rest."""
        weights: Counter[Name] = Counter()
        for candidate in candidates:
            if candidate != name and self._may_be_one(name, candidate):
                weights[self._leader(candidate)] += self._counts[candidate]
        if weights:
            [(best, weight)] = weights.most_common(1)
            if weight >= DOMINANCE * (weights.total() - weight):
                self._leaders[self._leader(name)] = best

    def _may_be_one(self, one: Name, other: Name) -> bool:
        genders = {self._gender([one]), self._gender([other])} - {None}
        return len(genders) < 2

    def _join_forms(self) -> None:
        lists = self._lists
        for name in self._counts:
            # "Miss Elizabeth Bennet" is "Elizabeth Bennet", but "Mrs. John Smith" is not "John Smith".
            if name.title and len(name.words) > 1:
                self._join(name, (other for other in self._by_word[name.words[0]] if other == Name("", name.words)))
        for name in self._counts:
            if name.title and len(name.words) == 1:
                self._join(name, (other for other in self._by_word[name.words[0]] if self._is_fuller(other, name)))
        for name in self._counts:
            if not name.title and len(name.words) == 1:
                [word] = name.words
                is_given = word in lists.male or word in lists.female
                self._join(name, (other for other in self._by_word[word] if self._is_called(other, word, is_given)))

    def _is_fuller(self, other: Name, name: Name) -> bool:
        """Whether "Mr. Darcy" or "Miss Eliza" may be short for `other`."""
        lists, [word] = self._lists, name.words
        if len(other.words) < 2 or other.title not in ("", name.title):
            return False
        if other.words[0] == word:
            return other.title == name.title or name.title in lists.unmarried_titles | lists.titles_of_given_names
        if name.title in lists.titles_of_given_names:
            return False
        if other.title or name.title in lists.other_titles:
            return True
        is_married = name.title in lists.female_titles and name.title not in lists.unmarried_titles
        return not is_married and self._gender([other]) is self._gender([name])

    def _is_called(self, other: Name, word: str, is_given: bool) -> bool:
        """Whether one word alone may stand for `other`. A bare surname is seldom a woman's."""
        if len(other.words) > 1 and other.words[0] == word:
            return True
        if is_given and len(other.words) == 1:
            return other.title in self._lists.unmarried_titles | self._lists.titles_of_given_names
        return self._gender([other]) is not Gender.SHE or self._gender([Name("", (word,))]) is Gender.SHE

    def _join_nicknames(self, references: Sequence[Reference]) -> None:
        """ "Lizzy" is "Elizabeth", unless both act in their own right or one sentence names both."""
        sentences: dict[Name, set[int]] = defaultdict(set)
        subjects: Counter[Name] = Counter()
        for reference in references:
            if reference.form is Form.NAME and reference.function is not Function.ADDRESS:
                sentences[self._names[reference.text]].add(reference.sentence)
                subjects[self._names[reference.text]] += reference.function is Function.SUBJECT
        for word in self._by_word.keys() & self._lists.nicknames.keys():
            bearers = [name for name in self._by_word[word] if name.words[0] == word]
            plain = [name for name in bearers if not name.title or name.title in self._lists.unmarried_titles]
            if 2 * sum(self._counts[name] for name in plain) < sum(self._counts[name] for name in bearers):
                continue
            for short in sorted(self._lists.nicknames[word] & self._by_word.keys()):
                for name in self._by_word[short]:
                    fits = [full for full in plain if _same_family(name, full) and name.words[0] == short]
                    apart = any(len(sentences[name] & sentences[full]) * 20 > self._counts[name] for full in fits)
                    if not apart:
                        self._join(name, fits)

    def _pronoun_votes(self, references: Sequence[Reference]) -> dict[Name, Counter[Gender]]:
        """In "Darcy took his hat", the pronoun that follows a subject is most often its own."""
        votes: dict[Name, Counter[Gender]] = defaultdict(Counter)
        for name, after in pairwise(references):
            is_subject = name.form is Form.NAME and name.function in (Function.SUBJECT, Function.INNER_SUBJECT)
            is_own = after.form is Form.REFLEXIVE or (after.form is Form.THIRD and after.subject is None)
            if is_subject and is_own and after.gender and name.sentence == after.sentence:
                votes[self._names[name.text]][after.gender] += 1
        return votes

    def _gender(self, names: Sequence[Name]) -> Gender | None:
        lists = self._lists
        for male, female, words in (
            (lists.male_titles, lists.female_titles, [name.title or name.words[0] for name in names]),
            (lists.male, lists.female, [name.words[0] for name in names]),
        ):
            if male.isdisjoint(words) != female.isdisjoint(words):
                return Gender.SHE if male.isdisjoint(words) else Gender.HE
        he, she = (sum(self._votes[name][gender] for name in names if name in self._votes) for gender in Gender)
        if max(he, she) > 2 * min(he, she) + 1:
            return Gender.HE if he > she else Gender.SHE
        return None

    def _make_people(
        self, written: Counter[str], acting: set[str], references: Sequence[Reference]
    ) -> dict[str, Person]:
        groups: dict[Name, list[str]] = defaultdict(list)
        for text, _ in written.most_common():
            groups[self._leader(self._names[text])].append(text)
        subjects = Counter(r.text for r in references if r.function in (Function.SUBJECT, Function.INNER_SUBJECT))
        people: dict[str, Person] = {}
        for texts in groups.values():
            names = [self._names[text] for text in texts]
            gender = self._gender(names)
            person = next(filter(None, map(self.listed, texts)), None)
            if person is None:
                is_subject = 3 * sum(subjects[text] for text in texts) >= sum(written[text] for text in texts)
                is_titled = any(name.title for name in names)
                person = Person(
                    texts[0], gender, bool(gender) or is_titled or is_subject or not acting.isdisjoint(texts)
                )
            for text in texts:
                people[text] = own = self.listed(text) or person
                own.gender = own.gender or (gender if own is person else self._gender([self._names[text]]))
        return people


def _same_family(one: Name, other: Name) -> bool:
    return len(one.words) == 1 or len(other.words) == 1 or one.words[-1] == other.words[-1]
