"""The role of each word of a lexicon."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from ..language.cues import Cues
from ..language.roles import ONLY_WITH_CAPITAL, Role
from ..text.codes import CASE_BITS, TITLE
from ..text.lexicon import Lexicon

Roles = NDArray[np.uint8]
_SPECIAL_ROLES: tuple[Role, ...] = (Role.END, Role.UNKNOWN, Role.JOINED, Role.HYPHEN, Role.PAUSE, Role.STOP)
_SPECIAL_ROLES += (Role.QUESTION, Role.STOP, Role.STOP)


def role_table(lexicon: Lexicon, roles: Roles, cues: Cues | None, fixed: Mapping[int, Role]) -> Roles:
    """The role of each code, from the role of each row, then the cues, then `fixed` roles by row."""
    table = np.repeat(roles[:, None], 1 << CASE_BITS, axis=1)
    table[: len(_SPECIAL_ROLES)] = np.array(_SPECIAL_ROLES)[:, None]
    for phrase, role in cues.roles.items() if cues else ():
        table[lexicon.rows[" ".join(phrase)], TITLE if role in ONLY_WITH_CAPITAL else slice(None)] = role
    table[:, TITLE] = np.frombuffer(table[:, TITLE].tobytes().upper(), np.uint8)
    # Without their capital, these are never taken for names.
    for row, role in fixed.items():
        table[row] = role
    return table.ravel()
