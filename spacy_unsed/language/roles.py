"""The part that a word plays in context, as one byte, so that the rules can be regular expressions.

A letter is in upper case when its word has a capital. Stored documents hold these bytes: add to them, never change one.
"""

import re
from collections.abc import Iterable
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class Role(IntEnum):
    """The part that a word plays in context."""

    PLAIN = ord("w")
    PLEASANT = ord("g")
    UNPLEASANT = ord("b")
    EMOJI = ord("*")
    NAME = ord("x")
    IDENTITY = ord("=")
    UNKNOWN = ord("u")

    NEGATOR = ord("n")
    LIMITING_NEGATOR = ord("v")
    TRAILING_NEGATOR = ord("<")
    """It may follow what it negates, as "nicht" and "pas" do."""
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
    QUESTION = ord("?")
    END = ord("|")
    """Follows each text of a batch."""


CONTENT = (Role.PLAIN, Role.PLEASANT, Role.UNPLEASANT)
CHARGED = (Role.PLEASANT, Role.UNPLEASANT)
NEGATORS = (Role.NEGATOR, Role.LIMITING_NEGATOR, Role.TRAILING_NEGATOR)
SENTENCE_ENDS = (Role.STOP, Role.QUESTION, Role.END)
MARK_ROLES = (Role.HYPHEN, Role.PAUSE, *SENTENCE_ENDS)
ONLY_WITH_CAPITAL = (Role.HONORIFIC, Role.NAME_LIKE)
LETTERED = tuple(role for role in Role if chr(role).isalpha())
"""The roles that can show a capital."""


def capitalised(*roles: Role) -> bytes:
    return bytes(roles).upper()


def in_any_case(*roles: Role) -> bytes:
    return bytes(roles) + capitalised(*roles)


def flags(*roles: Role) -> NDArray[np.bool_]:
    """For each byte, whether it is one of the roles, in any case."""
    return np.isin(np.arange(256), list(in_any_case(*roles)))


def one_of(*roles: Role | bytes) -> str:
    """A pattern for one word with any of the roles."""
    return f"[{_escaped(roles)}]"


def none_of(*roles: Role | bytes) -> str:
    return f"[^{_escaped(roles)}]"


def _escaped(roles: Iterable[Role | bytes]) -> str:
    return re.escape("".join(role.decode() if isinstance(role, bytes) else chr(role) for role in roles))


def role_pattern(source: str) -> re.Pattern[bytes]:
    return re.compile(source.encode(), re.VERBOSE)


def without_case(roles: bytes) -> bytes:
    """Also turns a question mark, and the end of a text, into a stop."""
    return roles.translate(_WITHOUT_CASE)


def last_of_phrase(roles: bytes, word: int) -> int:
    """The place of the last word of the phrase that starts at `word`, which is `word` itself if it stands alone."""
    while word + 1 < len(roles) and roles[word + 1] == Role.JOINED:
        word += 1
    return word


# Until a rule finds that it is a name, "Joy" is a pleasant word and "Miss" a plain one.
_WITHOUT_CASE = bytes.maketrans(
    capitalised(*LETTERED) + capitalised(Role.NAME_LIKE, Role.HONORIFIC) + bytes([Role.QUESTION, Role.END]),
    bytes([*LETTERED, Role.PLEASANT, Role.PLAIN, Role.STOP, Role.STOP]),
)
IS_WORD = ~flags(*MARK_ROLES)
IS_KNOWN = IS_WORD & ~flags(Role.UNKNOWN, Role.FOREIGN)
IS_SENTENCE_END = flags(*SENTENCE_ENDS)
