"""A language's cue lists: the data behind the context rules."""

import re
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from ..errors import UnsedError
from .morphology import inflections
from .roles import LETTERED, Role

Phrase = tuple[str, ...]
SECTIONS = ("abbreviations", "opposites", "alike", "speech_verbs", "slots", "roles", "respellings", "glosses")

_CUE_ROLES = {role.name.lower(): role for role in (*LETTERED, Role.IDENTITY)}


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
    speech_verbs: list[str]
    """Words of feeling that mean only "said" beside a quotation."""

    def words(self, role: Role) -> list[str]:
        return [" ".join(phrase) for phrase, its_role in self.roles.items() if its_role == role]


@lru_cache(maxsize=8)
def parse_cues(text: str, lang: str) -> Cues:
    try:
        data = tomllib.loads(text)
        if unknown := data.keys() - set(SECTIONS):
            raise KeyError(min(unknown))
        slots = {"{" + name + "}": _entries(entries) for name, entries in data.get("slots", {}).items()}

        def section(name: str) -> dict[Phrase, str]:
            listed = data.get(name, {}).items()
            return {
                p: key for key, entries in listed for entry in _entries(entries) for p in _expand(entry, slots, lang)
            }

        return Cues(
            lang,
            roles={tuple(map(str.lower, phrase)): _CUE_ROLES[name] for phrase, name in section("roles").items()},
            respellings={phrase[0]: tuple(words.split()) for phrase, words in section("respellings").items()},
            glosses={phrase: tuple(words.split()) for phrase, words in section("glosses").items()},
            abbreviations=_entries(data.get("abbreviations", "")),
            opposites=_entries(data.get("opposites", "")),
            alike=[entry.split() for entry in _entries(data.get("alike", ""))],
            speech_verbs=_entries(data.get("speech_verbs", "")),
        )
    except (tomllib.TOMLDecodeError, KeyError, AttributeError, TypeError) as error:
        problem = f"the name {error} is unknown" if isinstance(error, KeyError) else error
        raise UnsedError(
            f'The cue file is not valid: {problem}. It is TOML, as in: [roles] negator = "no, not".'
        ) from error


def _entries(listing: str) -> list[str]:
    return [entry.strip() for entry in re.split("[,\n]", listing) if entry.strip()]


def _expand(entry: str, slots: dict[str, list[str]], lang: str) -> list[Phrase]:
    def choices(word: str) -> list[str]:
        if word.endswith("*") and word[:-1].isalpha():
            return inflections(word[:-1], lang)
        return slots.get(word, [word])

    return list(product(*map(choices, entry.split())))
