"""A language's word lists for mentions. The file that its pack names says what each list means."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from ..errors import UnsedError
from ..language.morphology import inflections
from ..language.pack import DATA, pack_for

Words = frozenset[str]


@dataclass(frozen=True)
class NameLists:
    """What tells the parts of a name, and a person's gender."""

    male_titles: Words
    female_titles: Words
    other_titles: Words
    titles_of_given_names: Words
    unmarried_titles: Words
    particles: Words
    not_names: Words
    male: Words
    female: Words
    nicknames: Mapping[str, Words]
    wives: Words
    husbands: Words
    mothers: Words
    fathers: Words
    married_titles: Words
    mens_titles: Words

    @cached_property
    def titles(self) -> Words:
        return self.male_titles | self.female_titles | self.other_titles

    @cached_property
    def short_forms(self) -> Words:
        return frozenset().union(*self.nicknames.values())


@dataclass(frozen=True)
class WordLists:
    """Words in lower case, in every form, so that a wrong or missing lemma does no harm."""

    feeling_verbs: Words
    stirring_verbs: Words
    showing_verbs: Words
    directed_nouns: Words
    feeling_nouns: Words
    showing_nouns: Words
    feeling_adjectives: Words
    two_way_adjectives: Words
    stirring_adjectives: Words
    having_verbs: Words
    giving_verbs: Words
    making_verbs: Words
    judging_verbs: Words
    linking_verbs: Words
    vessels: Words
    parts: Words
    befalling_verbs: Words
    meeting_verbs: Words
    dying_verbs: Words
    feel: Words
    give: Words
    thinking_verbs: Words
    calling_verbs: Words
    speech_verbs: Words
    women: Words
    men: Words
    beings: Words
    first_person: Words
    first_plural: Words
    second_person: Words
    he: Words
    she: Words
    reflexives: Words
    other_people: Words
    relatives: Words
    placeholders: Words
    cause_prepositions: Words
    topic_prepositions: Words
    taking_in: Words
    reasons: Words
    manner_prepositions: Words
    receiving_prepositions: Words
    times: Words
    reporting: Words
    directions: Words
    comments: Words
    no_one: Words
    quantities: Words
    supposing: Words
    foretelling: Words
    going: Words
    whether: Words
    blanks: Words
    letters: Words
    any: Words
    so: Words
    too: Words
    endearments: Words
    before_addresses: Words
    before_things: Words
    meeting_places: Words
    names: NameLists

    @cached_property
    def writers(self) -> Words:
        return self.first_person | self.first_plural

    @cached_property
    def people(self) -> Words:
        pronouns = self.writers | self.second_person | self.he | self.she | self.other_people
        return pronouns | self.women | self.men | self.beings

    @cached_property
    def nouns(self) -> Words:
        return self.directed_nouns | self.feeling_nouns | self.showing_nouns

    @cached_property
    def adjectives(self) -> Words:
        return self.feeling_adjectives | self.two_way_adjectives

    @cached_property
    def verbs(self) -> Words:
        return self.feeling_verbs | self.stirring_verbs | self.showing_verbs

    @cached_property
    def light_verbs(self) -> Words:
        """Those that may stand between "not" and the feeling that it denies."""
        return self.linking_verbs | self.having_verbs | self.making_verbs | self.giving_verbs

    @cached_property
    def feelings(self) -> Words:
        """Every word that names or shows a feeling."""
        return self.nouns | self.adjectives | self.verbs | self.stirring_adjectives


@cache
def lists_for(lang: str) -> WordLists:
    if not (file := pack_for(lang).mentions):
        raise UnsedError(
            f"Mentions are found only in English, and this pipeline is for {lang!r}. The detectors work without them."
        )
    data = tomllib.loads((DATA / file).read_text(encoding="utf-8"))
    exact, names, nicknames, lemmas = (
        {name: frozenset(words.split()) for name, words in data[section].items()}
        for section in ("exact", "names", "nicknames", "inflected")
    )
    inflected = {name: _with_forms(words, lang, name.endswith("adjectives")) for name, words in lemmas.items()}
    return WordLists(**inflected, **exact, names=NameLists(**names, nicknames=nicknames))


def _with_forms(words: Words, lang: str, adjectives: bool) -> Words:
    forms = (form for word in words for form in inflections(word, lang))
    # The adjective "cross" has "crosser", but not the verb's "crossed".
    return words.union(form for form in forms if not adjectives or form.endswith(("er", "est")))
