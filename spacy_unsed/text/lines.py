"""Which line breaks end a statement, as in a list of pros and cons, and which only wrap prose."""

import numpy as np
from numpy.typing import NDArray

from ..language.roles import CONTENT, IS_WORD, Role, flags
from .codes import CASE_BITS, END, LINE, LOWER, MIXED, STOP, Codes

SHORT_LINE = 6
"""Words. A line of wrapped prose has more."""

_ENDS_STATEMENT = flags(*CONTENT, Role.EMOJI, Role.NAME, Role.IDENTITY, Role.UNKNOWN, Role.COMPARATIVE, Role.NAME_LIKE)
_ALWAYS_CAPITAL = flags(Role.NAME, Role.IDENTITY, Role.UNKNOWN, Role.HONORIFIC, Role.NAME_LIKE, Role.SUBJECT)
_IS_EMOJI = flags(Role.EMOJI)


def ending_statements(codes: Codes, lines: NDArray[np.intp], roles: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """For each of the line breaks at `lines`. `roles` has the role of each code."""
    rows = codes >> CASE_BITS
    bounds = np.flatnonzero((rows == END) | ((rows >= STOP) & (rows <= LINE)))
    firsts = np.append(bounds + 1, 0)[bounds.searchsorted(lines) - 1]
    before, after = roles.take(codes[lines - 1]), roles.take(codes[lines + 1])
    capital = (codes[lines + 1] & MIXED != LOWER) | _IS_EMOJI.take(after)
    short, complete = lines - firsts <= SHORT_LINE, _ENDS_STATEMENT.take(before)
    # A name or "I" has its capital anywhere, and a writer who opens one line without a capital opens the next so too.
    careless = codes[firsts] & MIXED == LOWER
    ends: NDArray[np.bool_] = (capital & ~_ALWAYS_CAPITAL.take(after)) | (short & complete & (capital | careless))
    return ends & IS_WORD.take(before) & (lines > 0)
