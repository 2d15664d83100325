"""What the construction that a word is in says of its feeling."""

from enum import StrEnum
from typing import NamedTuple

from spacy.tokens import Span, Token


class Kind(StrEnum):
    """How a mention gives its feeling."""

    NAMED = "named"
    SHOWN = "shown"
    JUDGED = "judged"
    IMPLIED = "implied"


class Parts(NamedTuple):
    """What a construction says of a feeling."""

    kind: Kind
    experiencer: Token | None = None
    cause: Span | None = None
    voiced: bool = False
    """Whether, with no experiencer stated, it is the feeling of whoever speaks or writes."""
