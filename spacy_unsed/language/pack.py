"""What the package knows of each language. No other module asks which language it has."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent.parent / "data"
FORMAT_1 = "format-1"
"""The folder with the cues and seeds of the first release, which its tables and pipelines did not store."""


@dataclass(frozen=True)
class Pack:
    """A language's facts and bundled data, as listed in data/languages.toml."""

    code: str
    name: str = ""
    tables: str = ""
    """The folder of its bundled tables."""
    common: str = ""
    """Frequent words, by which a text in it is recognised."""
    snowball: Sequence[str] = ()
    """Snowball's names for it, where they are not its code, the usual one first."""
    spaces: bool = True
    """Whether spaces divide its words."""
    capital_nouns: bool = False
    """Whether every noun has a capital, so that a capital is no sign of a name."""
    suffixes: bool = False
    """Whether `inflections` can list the forms of its words. If not, words that share a stem stand in for them."""
    seeds: bool = False
    """Whether the bundled seeds are its words."""
    feelings: str = ""
    """The file of further words that get a column of counts."""
    ontology: str = ""
    mentions: str = ""
    """The file of the words that tell who feels something and why."""
    topics: str = ""
    """The file of the words that can and cannot be a report's topics."""

    @property
    def stemmers(self) -> Sequence[str]:
        return self.snowball or (self.code,)

    def cue_text(self, folder: str = "cues") -> str:
        """Its cue file, or nothing if it has none."""
        path = DATA / folder / f"{self.code}.toml"
        return path.read_text(encoding="utf-8") if path.is_file() else ""

    def topic_words(self, kind: str) -> list[str]:
        lists = tomllib.loads((DATA / self.topics).read_text(encoding="utf-8")) if self.topics else {}
        return str(lists.get(kind, "")).split()

    def feeling_words(self) -> list[str]:
        lines = (DATA / self.feelings).read_text(encoding="utf-8").splitlines() if self.feelings else []
        return [word for line in lines if not line.startswith("#") for word in line.split()]


@cache
def listed_packs() -> dict[str, Pack]:
    listed = tomllib.loads((DATA / "languages.toml").read_text(encoding="utf-8"))
    return {code: Pack(code, **facts) for code, facts in listed.items()}


def pack_for(code: str) -> Pack:
    return listed_packs().get(code) or Pack(code)
