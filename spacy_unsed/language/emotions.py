"""Emotion sets: from the user's setting to labels with their seed words."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from ..errors import UnsedError
from ..settings import EmotionSetting, Overrides
from .pack import DATA, pack_for

NEUTRAL = "neutral"
MAX_EMOTIONS = 200


@dataclass(frozen=True)
class Emotion:
    """A label and its seeds, which are either the catalogue's or the user's."""

    label: str
    seeds: tuple[str, ...]
    bundled: bool

    def require_seeds(self, unknown: Sequence[str], lang: str) -> None:
        """Tables from a small corpus may lack some bundled seeds, but never one that the user chose."""
        if len(unknown) == len(self.seeds) or (unknown and not self.bundled):
            bundled = f"default --lang {lang}" if lang != "en" else "default"
            raise UnsedError(
                f"The tables do not know the seed {', '.join(map(repr, unknown))} of {self.label!r}. "
                "Check the spelling, choose commoner words, or count them in a corpus that has them: "
                f"`unsed build CORPUS --extend {bundled if pack_for(lang).tables else 'TABLES'} --emotions FILE`."
            )


Listing = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Catalogue:
    """The emotion sets and the seeds of their labels, as data/emotions.toml describes them."""

    sets: Listing
    seeds: Listing
    families: Listing
    paper: Listing
    kin: Listing = field(default_factory=dict)
    sides: Listing = field(default_factory=dict)


@lru_cache(maxsize=8)
def parse_catalogue(text: str) -> Catalogue:
    sections = tomllib.loads(text).items()
    return Catalogue(**{key: {name: tuple(words.split()) for name, words in part.items()} for key, part in sections})


@cache
def bundled_catalogue_text(folder: str = "") -> str:
    return (DATA / folder / "emotions.toml").read_text(encoding="utf-8")


def bundled_catalogue() -> Catalogue:
    return parse_catalogue(bundled_catalogue_text())


def resolve_emotions(setting: EmotionSetting, catalogue: Catalogue, paper: bool = False) -> list[Emotion]:
    if isinstance(setting, str):
        if setting not in catalogue.sets:
            raise UnsedError(
                f"There is no emotion set called {setting!r}. Choose from {', '.join(catalogue.sets)}, "
                f"or give a list of labels, such as [{setting!r}]."
            )
        setting = catalogue.sets[setting]
    if not isinstance(setting, Mapping | list | tuple) or not 0 < len(setting) <= MAX_EMOTIONS:
        raise UnsedError(f"`emotions` must name a set, or list from 1 to {MAX_EMOTIONS} labels, with or without seeds.")
    labels = word_list(list(setting), "`emotions`")
    if any(label.strip().lower() == NEUTRAL for label in labels):
        raise UnsedError(f"No emotion can be called {NEUTRAL!r}: that label means no emotion. Remove or rename it.")
    if len(set(labels)) < len(labels):
        raise UnsedError(f"`emotions` lists {max(labels, key=labels.count)!r} twice. List each label once.")
    if isinstance(setting, Mapping):
        if empty := [label for label in labels if not setting[label]]:
            raise UnsedError(f"The seed list of {empty[0]!r} is empty. Give it at least one word.")
        return [Emotion(label, word_list(setting[label], f"The seeds of {label!r}"), False) for label in labels]
    seeds = {**catalogue.seeds, **catalogue.paper} if paper else catalogue.seeds
    return [Emotion(label, seeds.get(label.lower(), (label,)), label.lower() in seeds) for label in labels]


def resolve_overrides(overrides: Overrides, labels: Sequence[str]) -> dict[str, str]:
    """The label of each word or phrase that the user corrected."""
    if not isinstance(overrides, Mapping):
        raise UnsedError('`overrides` must give a list of words for each label, as in {"joy": ["sick"]}.')
    corrected: dict[str, str] = {}
    for label, entries in overrides.items():
        if label not in (*labels, NEUTRAL):
            raise UnsedError(f"`overrides` has the label {label!r}. Choose from {', '.join((*labels, NEUTRAL))}.")
        for entry in word_list(entries, f"The overrides of {label!r}"):
            if corrected.setdefault(entry, label) != label:
                raise UnsedError(f"`overrides` lists {entry!r} under {corrected[entry]!r} and {label!r}. Keep one.")
    return corrected


def word_list(words: object, what: str) -> tuple[str, ...]:
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) and word.strip() for word in words):
        raise UnsedError(f'{what} must be a list of words, such as ["glad", "happy"], not {words!r:.80}.')
    return tuple(words)
