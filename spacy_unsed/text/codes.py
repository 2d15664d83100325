"""How a word of a text is held as one number."""

import numpy as np
from numpy.typing import NDArray

from .spelling import MARKS

Codes = NDArray[np.uint32]

# A word in a text is a code: its row, shifted left, and its case.
LOWER, TITLE, UPPER, MIXED = range(4)
CASE_BITS = 2
# Rows that stand for no word come first. No word has these names, since none holds a bracket.
SPECIAL = ("<end>", "<unknown>", "<joined>", *MARKS.values())
END, UNKNOWN, JOINED, HYPHEN, PAUSE, STOP, QUESTION, EXCLAMATION, LINE = range(len(SPECIAL))


def case_of(word: str) -> int:
    if word == word.lower():
        return LOWER
    return TITLE if (rest := word[1:]) == rest.lower() else UPPER if word == word.upper() else MIXED
