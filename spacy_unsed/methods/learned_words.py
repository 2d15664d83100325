"""What the learned method knows of each word besides the network's evidence: its role, and what is looked up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..language.emotions import NEUTRAL
from ..language.roles import CONTENT, Role, capitalised
from ..scoring.effects import Effect
from ..scoring.network import CEILING
from ..scoring.network_inputs import CAN_CARRY, Voice
from ..scoring.pooling import Floats
from ..text.codes import CASE_BITS, MIXED, TITLE, UNKNOWN
from .entries import Entries
from .lookup import WordReader
from .network_evidence import NAMED
from .network_rows import NetworkRows
from .unlearned import SIDES, unlearned_values

SCALE = 0.42
"""Turns the network's odds into raw scores, and so sets how much is neutral."""
FIXED_ODDS = CEILING * SCALE * NAMED
FLOOR = 0.01
"""In a fitted model every word has this much of every label, so that a gain can raise what the network does not see."""


class LearnedWords(NamedTuple):
    """The arrays have a row for each of the lexicon's."""

    reader: WordReader
    rows: NetworkRows
    matrix: Floats
    fixed: NDArray[np.bool_]
    """Where the user's word is final, and the network has no say."""
    can_carry: NDArray[np.bool_]


def learned_words(entries: Entries, cells: Sequence[tuple[int, int]], claims: Floats, floor: bool) -> LearnedWords:
    """`cells` are the rows and columns of more seeds. `claims` is as for `unlearned_values`."""
    network = entries.tables.network
    assert network
    seed_rows, seed_columns = np.array([*entries.seed_cells(), *cells], np.intp).reshape(-1, 2).T
    rows = NetworkRows(entries.tables, entries.lexicon, entries.cues)
    matrix, roles = unlearned_values(entries, claims, FIXED_ODDS)
    learned = rows.rows != UNKNOWN
    roles[learned] = network["roles"].take(rows.rows[learned])
    fixed = np.zeros(matrix.shape, dtype=bool)
    fixed[seed_rows, :-SIDES], matrix[seed_rows, :-SIDES] = True, 0
    matrix[seed_rows, seed_columns] = FIXED_ODDS
    fixed[list(entries.overridden)] = True
    reader = entries.reader(roles, _override(entries, rows, matrix))
    if "proper" in network:
        _name_if_capitalised(reader, network["proper"].take(rows.rows) & learned & ~fixed[:, 0])
    can_carry = CAN_CARRY[Effect.NONE].take(reader.row_roles)
    if floor:
        speaking = (rows.voices != Voice.NEVER) | ~learned
        matrix[speaking & can_carry & ~fixed[:, 0], :-SIDES] += FLOOR
    return LearnedWords(reader, rows, matrix, fixed, can_carry)


def _override(entries: Entries, rows: NetworkRows, matrix: Floats) -> dict[str, float]:
    """To its neighbours, an overridden word is a seed of its label. Gives how pleasant each label is."""
    emotions = {emotion.label: emotion for emotion in entries.emotions}
    leanings = {label: entries.affinity.side(emotions[label]) for label in {*entries.overridden.values()} - {NEUTRAL}}
    for row, label in entries.overridden.items():
        matrix[row], rows.voices[row], rows.rows[row] = 0, Voice.NEVER, UNKNOWN
        if label != NEUTRAL:
            matrix[row, [entries.labels.index(label), -1 if leanings[label] < 0 else -2]] = FIXED_ODDS
            rows.rows[row] = rows.rows[[*entries.affinity.rows(emotions[label].seeds), UNKNOWN][0]]
    return leanings


def _name_if_capitalised(reader: WordReader, proper: NDArray[np.bool_]) -> None:
    by_case = reader.roles.reshape(-1, 1 << CASE_BITS)
    content = np.isin(by_case[:, TITLE], list(capitalised(*CONTENT)))
    by_case[np.flatnonzero(proper & content)[:, None], [TITLE, MIXED]] = capitalised(Role.NAME)[0]
