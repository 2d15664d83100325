"""What the construction that a word is in says of its feeling."""

from enum import StrEnum
from typing import NamedTuple

from spacy.tokens import Span, Token


class Kind(StrEnum):
    """How a mention gives its feeling."""

    NAMED = "named"
    SHOWN = "shown"
    POSSIBLE = "possible"
    JUDGED = "judged"
    IMPLIED = "implied"


FELT = (Kind.NAMED, Kind.SHOWN)
"""The kinds in which the text itself says that someone has the feeling."""
UNNAMED = (Kind.JUDGED, Kind.IMPLIED)


class Parts(NamedTuple):
    """What a construction says of a feeling."""

    kind: Kind
    experiencer: Token | None = None
    cause: Span | None = None
    voiced: bool = False
    """Whether, with no experiencer stated, it is the feeling of whoever speaks or writes."""
