"""A language's cue lists: the data behind the context rules."""

import re
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from ..errors import UnsedError
from .morphology import inflections
from .roles import LETTERED, Role

Phrase = tuple[str, ...]
WORD_LISTS = ("speech_verbs", "hedges", "personal_verbs", "titles")
SECTIONS = (*WORD_LISTS, *"abbreviations opposites alike spelling endings slots roles respellings glosses".split())

_CUE_ROLES = {role.name.lower(): role for role in (*LETTERED, Role.IDENTITY, Role.TRAILING_NEGATOR)}


class Spelling(NamedTuple):
    """The ways in which a known word may be written."""

    accents: bool = False
    """Whether they may be left off."""
    letters: tuple[tuple[str, str], ...] = ()
    """Letters that may be typed as others, as "ä" is as "ae"."""
    clitics: tuple[str, ...] = ()
    compounds: tuple[str, ...] = ()
    """What may link the parts of a compound. If there is nothing here, words are not taken apart."""


@dataclass(frozen=True)
class Cues:
    """A cue file, with its slots and inflections filled in."""

    lang: str
    roles: dict[Phrase, Role]
    respellings: dict[str, Phrase]
    glosses: dict[Phrase, Phrase]
    abbreviations: list[str]
    opposites: list[str]
    """Patterns such as "un*" and "*less"."""
    alike: list[list[str]]
    """Words that the network must not tell apart, such as "he" and "she"."""
    lists: dict[str, list[str]]
    """The words that set off each of the rules in scoring/word_rules.py."""
    spelling: Spelling

    def words(self, role: Role) -> list[str]:
        return [" ".join(phrase) for phrase, its_role in self.roles.items() if its_role == role]


@lru_cache(maxsize=8)
def parse_cues(text: str, lang: str) -> Cues:
    try:
        data = tomllib.loads(text)
        if unknown := data.keys() - set(SECTIONS):
            raise KeyError(min(unknown))
        slots = {"{" + name + "}": _entries(entries) for name, entries in data.get("slots", {}).items()}
        endings = {ending: _entries(forms) for ending, forms in data.get("endings", {}).items()}

        def section(name: str) -> dict[Phrase, str]:
            listed = data.get(name, {}).items()
            entries = ((key, entry) for key, listing in listed for entry in _entries(listing))
            return {phrase: key for key, entry in entries for phrase in _expand(entry, slots, endings, lang)}

        return Cues(
            lang,
            roles={tuple(map(str.lower, phrase)): _CUE_ROLES[name] for phrase, name in section("roles").items()},
            respellings={phrase[0]: tuple(words.split()) for phrase, words in section("respellings").items()},
            glosses={phrase: tuple(words.split()) for phrase, words in section("glosses").items()},
            abbreviations=_entries(data.get("abbreviations", "")),
            opposites=_entries(data.get("opposites", "")),
            alike=[entry.split() for entry in _entries(data.get("alike", ""))],
            lists={name: _entries(data.get(name, "")) for name in WORD_LISTS},
            spelling=_spelling(**data.get("spelling", {})),
        )
    except (ValueError, KeyError, AttributeError, TypeError) as error:
        problem = f"the name {error} is unknown" if isinstance(error, KeyError) else error
        raise UnsedError(
            f'The cue file is not valid: {problem}. It is TOML, as in: [roles] negator = "no, not".'
        ) from error


def _entries(listing: str) -> list[str]:
    return [entry.strip() for entry in re.split("[,\n]", listing) if entry.strip()]


def _spelling(
    accents: bool = False, letters: str = "", clitics: str = "", compounds: str = "", **rest: Any
) -> Spelling:
    if rest:
        raise KeyError(min(rest))
    typed = tuple((letter, plain) for letter, plain in map(str.split, _entries(letters)))
    if any(len(letter) > 1 for letter, _ in typed):
        raise ValueError("each of `letters` must be one letter, and then what is typed for it")
    return Spelling(bool(accents), typed, tuple(_entries(clitics)), tuple(_entries(compounds)))


def _expand(entry: str, slots: dict[str, list[str]], endings: dict[str, list[str]], lang: str) -> list[Phrase]:
    def choices(word: str) -> list[str]:
        if word.endswith("*") and word[:-1].isalpha():
            word = word[:-1]
            if (ending := max(filter(word.endswith, endings), key=len, default=None)) is None:
                return inflections(word, lang)
            return [word, *(word.removesuffix(ending) + other for other in endings[ending])]
        return slots.get(word, [word])

    return list(product(*map(choices, entry.split())))
