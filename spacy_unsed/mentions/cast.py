"""The people of a text: which names are one person, what to call each, and which pronoun each takes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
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
    is_listed: bool = False
    """By the user."""
    speaks: bool = False
    is_pronoun: bool = False
    """True for a "he" or "she" that is not safely anyone's."""
    is_stand_in: bool = False
    """True for "her sister" or "his friend", who most often has a name elsewhere."""
    surname: str | None = None
    has_given_name: bool = False
    may_be: list["Person"] = field(default_factory=list)
    """For a name that several share, such as "Miss Bennet", those people."""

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
        self._shared: dict[Name, list[Name]] = {}
        self._join_titled_full_names()
        self._join_nicknames(references)
        self._join_short_names()
        self._listed = {name: Person(name, is_listed=True) for name in given.values()}
        self._people = self._make_people(written, set(acting), references)
        self._by_name = {name: self._people[text] for text, name in self._names.items()}
        for name, bearers in self._shared.items():
            self._by_name[name].may_be = [self._by_name[bearer] for bearer in bearers]
        self._unnamed: dict[str, Person] = {}
        self._relatives: dict[str, Counter[Person]] = defaultdict(Counter)
        self.narrator = self.listed("I") or Person()

    def __getitem__(self, text: str) -> Person:
        return self._people[text]

    def listed(self, text: str) -> Person | None:
        """The person that the user gave these words as an alias of."""
        return self._listed.get(self._given.get(_key(text), "")) if self._given else None

    def called(self, noun: Reference, owner: Person | None) -> Person:
        """Whom "her mother" or "the butler" stands for, which may be someone with no name."""
        word = noun.text.lower()
        if person := self.listed(word):
            return person
        known = self._relatives[word]
        if owner and (person := self._relative(word, owner)) and person.speaks:
            known[person] += 1
            return person
        # Where it is not clear whose mother she is, a story most often has only the one.
        if noun.anchor is not None and known and not (owner and owner.surname):
            [(person, count)] = known.most_common(1)
            if count >= DOMINANCE * (known.total() - count):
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
            if self._leader(candidate) != self._leader(name) and self._may_be_one(name, candidate):
                weights[self._leader(candidate)] += self._counts[candidate]
        if weights:
            [(best, weight)] = weights.most_common(1)
            if weight >= DOMINANCE * (weights.total() - weight):
                self._leaders[self._leader(name)] = best

    def _may_be_one(self, one: Name, other: Name) -> bool:
        genders = {self._gender([one]), self._gender([other])} - {None}
        return len(genders) < 2

    def _join_titled_full_names(self) -> None:
        for name in self._counts:
            # "Miss Elizabeth Bennet" is "Elizabeth Bennet", but "Mrs. John Smith" is not "John Smith".
            if name.title and len(name.words) > 1 and (untitled := Name("", name.words)) in self._counts:
                self._join(name, [untitled])

    def _join_short_names(self) -> None:
        lists = self._lists
        for name in self._counts:
            if name.title and len(name.words) == 1:
                fuller = [other for other in self._by_word[name.words[0]] if self._is_fuller(other, name)]
                if self._is_shared(name, fuller):
                    self._shared[name] = fuller
                else:
                    self._join(name, fuller)
        for name in self._counts:
            if not name.title and len(name.words) == 1:
                [word] = name.words
                is_given = word in lists.male or word in lists.female
                self._join(name, (other for other in self._by_word[word] if self._is_called(other, word, is_given)))

    def _is_shared(self, name: Name, fuller: list[Name]) -> bool:
        """Whether the text has "the Miss Bennets", or two of them who are each known by a name of their own."""
        given = {other.words[0] for other in fuller if self._counts[Name("", other.words[:1])] >= DOMINANCE}
        return len(given) > 1 or Name(name.title, (name.words[0] + "s",)) in self._counts

    def _is_fuller(self, other: Name, name: Name) -> bool:
        """Whether "Mr. Darcy" or "Miss Eliza" may be short for `other`."""
        lists, [word] = self._lists, name.words
        if len(other.words) < 2 or other.title not in ("", name.title):
            return False
        if other.words[0] == word:
            is_given = name.title in lists.titles_of_given_names or word in lists.female
            return other.title == name.title or (is_given and name.title not in lists.married_titles)
        if name.title in lists.titles_of_given_names:
            return False
        if other.title or name.title in lists.other_titles:
            return True
        is_married = name.title in lists.female_titles and name.title not in lists.unmarried_titles
        return not is_married and self._gender([other, Name("", other.words[:1])]) is self._gender([name])

    def _is_called(self, other: Name, word: str, is_given: bool) -> bool:
        """Whether one word alone may stand for `other`. A bare surname is seldom a woman's."""
        if len(other.words) > 1 and other.words[0] == word:
            return True
        if is_given and len(other.words) == 1:
            return other.title in self._lists.unmarried_titles | self._lists.titles_of_given_names
        return self._gender([other]) is not Gender.SHE or self._gender([Name("", (word,))]) is Gender.SHE

    def _join_nicknames(self, references: Sequence[Reference]) -> None:
        """ "Lizzy" is "Elizabeth", unless she is mostly "Lady Elizabeth", or sentences name them side by side."""
        sentences: dict[Name, set[int]] = defaultdict(set)
        for reference in references:
            if reference.form is Form.NAME and reference.function is not Function.ADDRESS:
                sentences[self._names[reference.text]].add(reference.sentence)
        for word in self._by_word.keys() & self._lists.nicknames.keys():
            bearers = [name for name in self._by_word[word] if name.words[0] == word]
            plain = [name for name in bearers if not name.title or name.title in self._lists.unmarried_titles]
            if 2 * sum(self._counts[name] for name in plain) < sum(self._counts[name] for name in bearers):
                continue
            for short in sorted(self._lists.nicknames[word] & self._by_word.keys()):
                for name in self._by_word[short]:
                    fits = [full for full in plain if _is_alike(name, full) and name.words[0] == short]
                    apart = any(len(sentences[name] & sentences[full]) * 20 > self._counts[name] for full in fits)
                    if not apart:
                        self._join(name, fits or (plain if name.words == (short,) else ()))

    def _pronoun_votes(self, references: Sequence[Reference]) -> dict[Name, Counter[Gender]]:
        """In "Darcy took his hat", the pronoun that follows a subject is most often its own."""
        votes: dict[Name, Counter[Gender]] = defaultdict(Counter)
        for name, after in pairwise(references):
            is_subject = name.form is Form.NAME and name.function in (Function.SUBJECT, Function.INNER_SUBJECT)
            is_own = after.form is Form.REFLEXIVE or (after.form is Form.THIRD and after.anchor is None)
            is_near = name.sentence == after.sentence or after.start == after.sentence
            if is_subject and is_own and is_near and after.gender:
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

    def _surname(self, name: Name) -> str | None:
        lists, last = self._lists, name.words[-1]
        is_titled = name.title and name.title not in lists.titles_of_given_names
        is_given = last in lists.female or any(last in short for short in lists.nicknames.values())
        return last if len(name.words) > 1 or (is_titled and not is_given) else None

    def _make_people(
        self, written: Counter[str], acting: set[str], references: Sequence[Reference]
    ) -> dict[str, Person]:
        groups: dict[Name, list[str]] = defaultdict(list)
        for text, _ in written.most_common():
            groups[self._leader(self._names[text])].append(text)
        things = Counter(reference.text for reference in references if reference.function is Function.THING)
        people: dict[str, Person] = {}
        for texts in groups.values():
            names = [self._names[text] for text in texts]
            gender = self._gender(names)
            person = next(filter(None, map(self.listed, texts)), None)
            if person is None:
                is_thing = 4 * sum(things[text] for text in texts) > sum(written[text] for text in texts)
                is_known = any(name.title for name in names) or not acting.isdisjoint(texts)
                person = Person(texts[0], gender, certain=bool(gender) or is_known or not is_thing)
            person.surname = person.surname or next(filter(None, map(self._surname, names)), None)
            person.has_given_name |= any(len(n.words) > 1 or n.words[0] != person.surname for n in names)
            for text in texts:
                people[text] = own = self.listed(text) or person
                own.gender = own.gender or (gender if own is person else self._gender([self._names[text]]))
        return people


def _is_alike(one: Name, other: Name) -> bool:
    """Whether two names differ at most in their first word and their title."""
    return one.words[1:] == other.words[1:]
