"""The part that a word plays in context, as one byte, so that the rules can be regular expressions.

A letter is in upper case when its word has a capital. Stored documents hold these bytes: add to them, never change one.
"""

from enum import IntEnum

import numpy as np


class Role(IntEnum):
    PLAIN = ord("w")
    PLEASANT = ord("g")
    UNPLEASANT = ord("b")
    EMOJI = ord("*")
    NAME = ord("x")
    IDENTITY = ord("=")
    UNKNOWN = ord("u")

    NEGATOR = ord("n")
    LIMITING_NEGATOR = ord("v")
    LIMITING_AUXILIARY = ord("z")
    NEGATING_SUFFIX = ord("y")
    COMPARATIVE = ord("e")
    DEGREE = ord("q")
    INTENSIFIER = ord("i")
    SOFTENER = ord("d")
    CONTRAST = ord("c")
    CONCESSION = ord("k")
    CONDITION = ord("h")
    WISH = ord("a")
    CLAUSE = ord("l")
    SUBJECT = ord("j")
    ALTERNATIVE = ord("o")
    RAISING = ord("r")
    PREPOSITION = ord("p")
    HONORIFIC = ord("t")
    NAME_LIKE = ord("m")
    FUNCTION = ord("s")
    FOREIGN = ord("f")

    JOINED = ord("+")
    """A later word of a phrase, whose first word stands for all of it."""
    HYPHEN = ord("-")
    PAUSE = ord(",")
    STOP = ord(".")
    END = ord("|")
    """Follows each text of a batch."""


def letters(*roles: Role) -> bytes:
    return bytes(roles) + bytes(role for role in roles if chr(role).isalpha()).upper()


def last_of_phrase(roles: bytes, word: int) -> int:
    """The place of the last word of the phrase that starts at `word`, which is `word` itself if it stands alone."""
    while roles[word + 1 : word + 2] == b"+":
        word += 1
    return word


ONLY_WITH_CAPITAL = (Role.HONORIFIC, Role.NAME_LIKE)
NOT_WORDS = letters(Role.HYPHEN, Role.PAUSE, Role.STOP, Role.END)
IS_WORD = np.array([role not in NOT_WORDS for role in range(256)])
IS_KNOWN = np.array([role not in NOT_WORDS + letters(Role.UNKNOWN, Role.FOREIGN) for role in range(256)])
