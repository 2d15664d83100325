"""What a book's main characters feel, where, and at whom."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....files.sheets.sheet import Row
from ....mentions.constructions import FELT
from ...analyser import Analyser
from ...mentions import MentionRecord, mentions_of
from .reading import Book

MAIN_CHARACTERS = 6
FEWEST_FEELINGS = 3
PARTS = 25
"""Equal parts of the book, in which a character's feelings are counted."""
COLUMNS = ["book", "title", "character", "emotion", "target", "cause", "cue", "chapter", "position", "part", "sentence"]


class Feeling(NamedTuple):
    """A character's mention, and its place in the book."""

    mention: MentionRecord
    sentence: int
    position: float

    @property
    def part(self) -> int:
        return min(int(self.position * PARTS), PARTS - 1)


@dataclass
class Character:
    """Someone with feelings, which are in the order of the book."""

    name: str
    feelings: list[Feeling]

    @property
    def emotions(self) -> Counter[str]:
        return Counter(feeling.mention.emotion for feeling in self.feelings)

    @property
    def targets(self) -> list[tuple[str, "Character"]]:
        """The other characters, each with the feelings that are at them, most first."""
        at = defaultdict(list)
        for feeling in self.feelings:
            if feeling.mention.target not in (None, self.name):
                at[str(feeling.mention.target)].append(feeling)
        return sorted(
            ((name, Character(self.name, own)) for name, own in at.items()), key=lambda t: -len(t[1].feelings)
        )

    def counts(self, emotion: str) -> NDArray[np.intp]:
        """For each part of the book."""
        parts = [feeling.part for feeling in self.feelings if feeling.mention.emotion == emotion]
        return np.bincount(np.array(parts, dtype=np.intp), minlength=PARTS)


def find_characters(book: Book, analyser: Analyser, aliases: Mapping[str, str]) -> list[Character]:
    """All of them, those with most feelings first."""
    [mentions] = mentions_of(analyser, [book.text], aliases, books=True)
    feelings = defaultdict(list)
    for mention in mentions:
        if mention.character and mention.kind in FELT:
            sentence = book.sentence_at(mention.start)
            feelings[mention.character].append(Feeling(mention, sentence, int(book.first_words[sentence]) / book.words))
    return sorted((Character(*pair) for pair in feelings.items()), key=lambda character: -len(character.feelings))


def main_characters(characters: list[Character]) -> list[Character]:
    return [character for character in characters[:MAIN_CHARACTERS] if len(character.feelings) >= FEWEST_FEELINGS]


def character_rows(book: Book, characters: list[Character]) -> Iterator[Row]:
    for character in characters:
        for feeling in character.feelings:
            mention = feeling.mention
            where = (book.chapter_name(feeling.sentence), round(feeling.position, 4), feeling.part + 1)
            what = (mention.emotion, mention.target, mention.cause, mention.cue)
            yield [book.file, book.title, character.name, *what, *where, mention.sentence]
