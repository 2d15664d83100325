"""The default method's lexicon: the tables' words, the cues, and the user's overrides and seeds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..errors import UnsedError
from ..language.cues import Phrase
from ..language.emotions import NEUTRAL, Emotion, resolve_overrides
from ..language.roles import NEGATORS, Role
from ..scoring.effects import Rule
from ..scoring.pooling import Floats
from ..scoring.rules import RULES, answered, foreign, names
from ..scoring.syntax import use_syntax
from ..scoring.word_rules import WORD_RULES
from ..settings import Settings
from ..tables.folder import Tables
from ..text.codes import CASE_BITS, UNKNOWN
from ..text.lexicon import Lexicon
from ..text.spelling import speller_for
from .affinity import Affinity, name_rows
from .lookup import WordReader
from .word_roles import Roles, role_table

FULL_VOCABULARY = 20_000
NEGATOR_SHARE = 0.08
"""A negator is a faint complaint: this much of the first unpleasant word among the cues."""
CHARGE = 0.3
"""Valence and feeling together, beyond which a word is pleasant or unpleasant to the context rules."""


class Entries:
    """Gives each of them a row, and makes the reader that finds them in a text."""

    def __init__(self, tables: Tables, settings: Settings, emotions: Sequence[Emotion]) -> None:
        self.tables, self.settings, self.emotions = tables, settings, emotions
        self.labels = tuple(emotion.label for emotion in emotions)
        listed = resolve_overrides(settings.overrides, self.labels)
        self.lexicon = lexicon = lexicon_of(tables, listed)
        corrected = spell_overrides(lexicon, listed, tables.lang)
        # An override beats every idiom that holds its word.
        words = {phrase[0] for phrase in corrected if len(phrase) == 1}
        glosses = {phrase: gloss for phrase, gloss in tables.cues.glosses.items() if words.isdisjoint(phrase)}
        self.cues = replace(tables.cues, glosses=glosses)
        self.cued = {phrase: lexicon.add(phrase) for phrase in (*self.cues.roles, *glosses)}
        self.overridden = {lexicon.add(phrase): label for phrase, label in corrected.items()}

    @cached_property
    def affinity(self) -> Affinity:
        return Affinity(self.tables, self.lexicon)

    def seed_cells(self) -> list[tuple[int, int]]:
        """The row and column of each seed that must carry its label: the user's, and all if there are no vectors."""
        return [
            (self.lexicon.add(self.affinity.spell(seed)), column)
            for column, emotion in enumerate(self.emotions)
            if not (emotion.bundled and self.tables.vectors)
            for seed in filter(self.affinity.knows, emotion.seeds)
        ]

    def with_cues(self, known: Floats) -> Floats:
        """From values for the tables' words, those for every row: an idiom has its gloss's, and identity has none."""
        matrix = np.zeros((len(self.lexicon), known.shape[1]), dtype=np.float32)
        matrix[: len(known)] = known

        def mean(words: Sequence[str]) -> Floats:
            return np.asarray(matrix[[self.lexicon.find(word) for word in words] or [UNKNOWN]].mean(axis=0))

        meanings = {gloss: mean(gloss) for gloss in set(self.cues.glosses.values())}
        complaint = NEGATOR_SHARE * mean(self.cues.words(Role.UNPLEASANT)[:1]) if self.settings.context else 0
        for phrase, gloss in self.cues.glosses.items():
            matrix[self.cued[phrase]] = meanings[gloss]
        for phrase, role in self.cues.roles.items():
            if role in NEGATORS:
                matrix[self.cued[phrase]] = complaint
            elif role in (Role.IDENTITY, Role.FOREIGN):
                matrix[self.cued[phrase]] = 0
        return matrix

    def roles_by_charge(self, charges: Floats) -> Roles:
        roles = np.select([charges > CHARGE, charges < -CHARGE], [Role.PLEASANT, Role.UNPLEASANT], Role.PLAIN)
        names = name_rows(self.tables)
        roles[names] = np.where(charges[names] == 0, Role.NAME, roles[names])
        roles[[row for row, name in enumerate(self.lexicon.names) if not name[0].isalpha()]] = Role.EMOJI
        return roles.astype(np.uint8)

    def reader(self, roles: Roles, sides: Mapping[str, float]) -> WordReader:
        """`roles` has each row's role before the cues, and `sides` how pleasant the labels of the overrides are."""
        fixed = {}
        for row, label in self.overridden.items():
            role = Role.PLAIN if label == NEUTRAL else Role.UNPLEASANT if sides[label] < 0 else Role.PLEASANT
            fixed[row] = role if self.lexicon.names[row][0].isalpha() else Role.EMOJI
        rules: Sequence[Rule] = ()
        cased_rules: list[Rule] = []
        if self.settings.context:
            rules, cased_rules = RULES, [names] if self.tables.literal else [answered, names]
        # Small tables lack many words of their own language, so there an unknown word is no sign of another.
        if len(self.lexicon) > FULL_VOCABULARY:
            cased_rules.append(foreign)
        table, syntax = role_table(self.lexicon, roles, self.cues, fixed), use_syntax if self.settings.syntax else None
        lists = self.cues.lists if rules else {}
        listed = {self.lexicon.find(word): WORD_RULES[name] for name, words in lists.items() for word in words}
        word_rules = {row: rule for row, rule in listed.items() if row != UNKNOWN and row not in self.overridden}
        return WordReader(self.lexicon, table, rules, cased_rules, syntax, self.tables.literal, word_rules)


def lexicon_of(tables: Tables, entries: Iterable[str] = ()) -> Lexicon:
    """The words with vectors, then names, then whatever else the layers of counts add."""
    vectors = tables.vectors
    words = [*vectors.words, *vectors.names] if vectors else tables.layers[0].words
    lexicon = Lexicon(speller_for(tables.cues, entries, tables.literal), words, tables.stemmer)
    for layer in tables.layers[1:]:
        lexicon.extend([word for word in layer.words if [*lexicon.encode(word)] in ([UNKNOWN << CASE_BITS], [])])
    return lexicon


def spell_overrides(lexicon: Lexicon, entries: Mapping[str, str], lang: str) -> dict[Phrase, str]:
    """The label of each entry and of its inflected forms. A form that is listed itself keeps its own label."""
    if wordless := [entry for entry in entries if not lexicon.spell(entry)]:
        raise UnsedError(f"The override {wordless[0]!r} is only punctuation, which carries no emotion. Remove it.")
    listed = {lexicon.spell(entry): label for entry, label in entries.items()}
    return {form: label for phrase, label in listed.items() for form in lexicon.variants(phrase, lang)} | listed
