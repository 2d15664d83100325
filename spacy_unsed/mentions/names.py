"""Which ways of writing a name belong together: "Elizabeth", "Miss Eliza Bennet" and "Lizzy"."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from .lists import NameLists
from .references import Form, Function, Gender, Reference

DOMINANCE = 3
"""How many times commoner than all the others together a reading must be, to be taken."""


class Name(NamedTuple):
    """One way of writing a name, in lower case."""

    title: str
    words: tuple[str, ...]


def dominates(count: int, total: int) -> bool:
    return count >= DOMINANCE * (total - count)


def plain_name(name: str) -> str:
    return " ".join(name.casefold().replace(".", " ").split()).removeprefix("the ")


class Names:
    """The names of one text, in groups that each stand for one person or thing."""

    def __init__(self, references: Sequence[Reference], lists: NameLists) -> None:
        self._lists = lists
        self.written = written = Counter(reference.text for reference in references if reference.form is Form.NAME)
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
        self.shared: dict[Name, list[Name]] = {}
        """For a name that several people go by, their fuller names."""
        self._join_titled_full_names()
        self._join_nicknames(references)
        self._join_short_names()

    def __getitem__(self, text: str) -> Name:
        return self._names[text]

    def groups(self) -> list[list[str]]:
        """Each has its commonest spelling first."""
        groups: dict[Name, list[str]] = defaultdict(list)
        for text, _ in self.written.most_common():
            groups[self._leader(self._names[text])].append(text)
        return list(groups.values())

    def _read(self, text: str) -> Name:
        words = plain_name(text).split()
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
            if dominates(weight, weights.total()):
                self._leaders[self._leader(name)] = best

    def _may_be_one(self, one: Name, other: Name) -> bool:
        genders = {self.gender([one]), self.gender([other])} - {None}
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
                    self.shared[name] = fuller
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
        return not is_married and self.gender([other, Name("", other.words[:1])]) is self.gender([name])

    def _is_called(self, other: Name, word: str, is_given: bool) -> bool:
        """Whether one word alone may stand for `other`. A bare surname is seldom a woman's."""
        if len(other.words) > 1 and other.words[0] == word:
            return True
        if is_given and len(other.words) == 1:
            return other.title in self._lists.unmarried_titles or other.title in self._lists.titles_of_given_names
        return self.gender([other]) is not Gender.SHE or self.gender([Name("", (word,))]) is Gender.SHE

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
            by_rest = defaultdict(list)
            for full in plain:
                by_rest[full.words[1:]].append(full)
            for short in sorted(self._lists.nicknames[word] & self._by_word.keys()):
                for name in self._by_word[short]:
                    fits = by_rest[name.words[1:]] if name.words[0] == short else []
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

    def gender(self, names: Sequence[Name]) -> Gender | None:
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

    def surname(self, name: Name) -> str | None:
        lists, last = self._lists, name.words[-1]
        is_titled = name.title and name.title not in lists.titles_of_given_names
        is_given = last in lists.female or last in lists.short_forms
        return last if len(name.words) > 1 or (is_titled and not is_given) else None
