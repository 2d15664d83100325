"""The default method: a lookup from the tables, the cues, and the user's emotions and overrides."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..errors import UnsedError
from ..language.cues import Cues, Phrase
from ..language.emotions import NEUTRAL, Emotion, resolve_emotions, resolve_overrides
from ..language.roles import NEGATORS, Role
from ..scoring.effects import Rule
from ..scoring.pooling import Floats, Pooling
from ..scoring.rules import RULES, answered, foreign, names
from ..scoring.syntax import use_syntax
from ..settings import Settings
from ..tables.folder import Tables
from ..text.lexicon import CASE_BITS, UNKNOWN, Lexicon
from ..text.spelling import speller_for
from .affinity import PMI_SHARE, Affinity
from .lookup import Lookup, WordReader
from .word_roles import Roles, role_table

THRESHOLD = 0.25
SEED_STRENGTH, SEED_LEAD = 0.6, 1.2
OVERRIDE_STRENGTH = 2.0
NEGATOR_SHARE = 0.08
"""A negator is a faint complaint: this much of the first unpleasant word among the cues."""
CHARGE = 0.3
"""Valence and feeling together, beyond which a word is pleasant or unpleasant to the context rules."""
FULL_VOCABULARY = 20_000


def default_method(tables: Tables, settings: Settings, pmi_share: float = PMI_SHARE) -> Lookup:
    chosen = resolve_emotions(settings.emotions, tables.catalogue)
    labels = tuple(emotion.label for emotion in chosen)
    pooling = Pooling(labels, settings.threshold_or(THRESHOLD), "peak")
    entries = resolve_overrides(settings.overrides, labels)
    lexicon = lexicon_of(tables, entries)
    affinity = Affinity(tables, lexicon, pmi_share)
    known = affinity.matrix(chosen).T
    sides = np.array([affinity.side(emotion) for emotion in chosen])
    charges = affinity.valence * affinity.lengths + sides[known.argmax(axis=1)] * known.max(axis=1)

    corrected = spell_overrides(lexicon, entries, tables.lang)
    cues = _without(tables.cues, {phrase[0] for phrase in corrected if len(phrase) == 1})
    seeds = _pinned_seeds(chosen, affinity)
    cued = {phrase: lexicon.add(phrase) for phrase in (*cues.roles, *cues.glosses)}
    overridden = {lexicon.add(phrase): label for phrase, label in corrected.items()}

    # The last column, the charge, follows the others through the glosses.
    matrix = np.zeros((len(lexicon), len(labels) + 1), dtype=np.float32)
    matrix[: affinity.size] = np.column_stack((known, charges))
    _apply_cues(matrix, lexicon, cues, cued, settings.context)
    matrix, roles = np.ascontiguousarray(matrix[:, :-1]), _roles(matrix[:, -1], lexicon, affinity)
    rows, columns = np.array(seeds, dtype=np.intp).reshape(-1, 2).T
    matrix[rows, columns] = np.maximum(SEED_STRENGTH, SEED_LEAD * matrix[rows].max(axis=1))
    fixed = {}
    for row, label in overridden.items():
        matrix[row] = [OVERRIDE_STRENGTH if label == other else 0 for other in labels]
        role = Role.PLAIN if label == NEUTRAL else Role.UNPLEASANT if sides[labels.index(label)] < 0 else Role.PLEASANT
        fixed[row] = role if lexicon.names[row][0].isalpha() else Role.EMOJI
    cased_rules: list[Rule] = []
    if settings.context:
        cased_rules += [names] if tables.literal else [answered, names]
    # Small tables lack many words of their own language, so there an unknown word is no sign of another.
    if len(lexicon) > FULL_VOCABULARY:
        cased_rules.append(foreign)
    rules, syntax = RULES if settings.context else (), use_syntax if settings.syntax else None
    return Lookup(
        WordReader(lexicon, role_table(lexicon, roles, cues, fixed), rules, cased_rules, syntax, tables.literal),
        matrix,
        pooling,
    )


def lexicon_of(tables: Tables, entries: Iterable[str] = ()) -> Lexicon:
    """The words with vectors, then names, then whatever else the layers of counts add."""
    vectors = tables.vectors
    words = [*vectors.words, *vectors.names] if vectors else tables.layers[0].words
    lexicon = Lexicon(speller_for(tables.cues, entries, tables.literal), words, tables.stemmer)
    for layer in tables.layers[1:]:
        lexicon.extend([word for word in layer.words if lexicon.encode(word) in ([UNKNOWN << CASE_BITS], [])])
    return lexicon


def spell_overrides(lexicon: Lexicon, entries: Mapping[str, str], lang: str) -> dict[Phrase, str]:
    """The label of each entry and of its inflected forms. A form that is listed itself keeps its own label."""
    if wordless := [entry for entry in entries if not lexicon.spell(entry)]:
        raise UnsedError(f"The override {wordless[0]!r} is only punctuation, which carries no emotion. Remove it.")
    listed = {lexicon.spell(entry): label for entry, label in entries.items()}
    return {form: label for phrase, label in listed.items() for form in lexicon.variants(phrase, lang)} | listed


def _pinned_seeds(emotions: Sequence[Emotion], affinity: Affinity) -> list[tuple[int, int]]:
    """The row and column of each seed that must carry its label: the user's own, and all if there are no vectors."""
    return [
        (affinity.lexicon.add(affinity.spell(seed)), column)
        for column, emotion in enumerate(emotions)
        if not (emotion.bundled and affinity.vectors)
        for seed in filter(affinity.knows, emotion.seeds)
    ]


def _without(cues: Cues, words: set[str]) -> Cues:
    """An override beats every idiom that holds its word."""
    return replace(cues, glosses={phrase: gloss for phrase, gloss in cues.glosses.items() if words.isdisjoint(phrase)})


def _apply_cues(matrix: Floats, lexicon: Lexicon, cues: Cues, rows: Mapping[Phrase, int], use_context: bool) -> None:
    def mean(words: Sequence[str]) -> Floats:
        return np.asarray(matrix[[lexicon.find(word) for word in words] or [UNKNOWN]].mean(axis=0))

    meanings = {gloss: mean(gloss) for gloss in set(cues.glosses.values())}
    complaint = NEGATOR_SHARE * mean(cues.words(Role.UNPLEASANT)[:1]) if use_context else 0
    for phrase, gloss in cues.glosses.items():
        matrix[rows[phrase]] = meanings[gloss]
    for phrase, role in cues.roles.items():
        if role in NEGATORS:
            matrix[rows[phrase]] = complaint
        elif role in (Role.IDENTITY, Role.FOREIGN):
            matrix[rows[phrase]] = 0


def _roles(charges: Floats, lexicon: Lexicon, affinity: Affinity) -> Roles:
    roles = np.full(len(lexicon), Role.PLAIN, dtype=np.uint8)
    roles[charges > CHARGE] = Role.PLEASANT
    roles[charges < -CHARGE] = Role.UNPLEASANT
    roles[affinity.names] = np.where(charges[affinity.names] == 0, Role.NAME, roles[affinity.names])
    roles[[row for row, name in enumerate(lexicon.names) if not name[0].isalpha()]] = Role.EMOJI
    return roles
