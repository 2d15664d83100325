"""Rules of context that start from a word in one of the cue file's lists, and so need no search."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..language.roles import CONTENT, LETTERED, SENTENCE_ENDS, Role, capitalised, in_any_case, one_of, role_pattern
from .effects import Change, Effect


class WordRule(NamedTuple):
    """Where the pattern matches at a listed word, the words from `start` to `end`, counted from it, get the effect."""

    pattern: re.Pattern[bytes]
    effect: Effect
    start: int = 0
    end: int = 1


_PAUSE, _SUBJECT = one_of(Role.PAUSE), one_of(Role.SUBJECT)
_LOWER_CASE, _CLOSE = one_of(*LETTERED), one_of(Role.PAUSE, Role.STOP, Role.QUESTION)
_CAPITAL = one_of(capitalised(*LETTERED), Role.IDENTITY)
# The verb stands where "said" would. Quotation marks are not read, so other signs must tell.
_SPEECH_TAG = role_pattern(f"""(?={_LOWER_CASE}) (?:
    # "Go," cried Jane; "Go," cried the guard
    (?<={_CLOSE}) . (?:{_CAPITAL} | {one_of(Role.SUBJECT, Role.FUNCTION)})
    # "Go!" she cried
    | (?<={one_of(Role.STOP, Role.QUESTION)}{_SUBJECT}) .
    # "Go," she cried, "at once"
    | (?<={_PAUSE}{one_of(in_any_case(Role.SUBJECT, Role.NAME))}) . {_PAUSE}
    # He cried, "Go"
    | . {_PAUSE} {one_of(capitalised(*(role for role in LETTERED if role not in (Role.NAME, Role.SUBJECT))))}
)""")
# I am afraid so; I fear not
_HEDGE = role_pattern(f". {one_of(Role.DEGREE, Role.NEGATOR)} {one_of(Role.PAUSE, *SENTENCE_ENDS)}")
# Joy phoned
_DOER = role_pattern(f"(?<={one_of(capitalised(Role.NAME_LIKE))}) {_LOWER_CASE}")
# la señora Alegría
_TITLED = role_pattern(f". {one_of(capitalised(*CONTENT, Role.NAME_LIKE))}")

WORD_RULES = {
    "speech_verbs": WordRule(_SPEECH_TAG, Effect.SPEECH_TAG),
    "hedges": WordRule(_HEDGE, Effect.HEDGE, end=2),
    "personal_verbs": WordRule(_DOER, Effect.NAME, start=-1, end=0),
    "titles": WordRule(_TITLED, Effect.NAME, start=1, end=2),
}
"""By the name of the list."""


def word_changes(roles: bytes, words: Iterable[tuple[int, WordRule]]) -> Iterator[Change]:
    """`words` are the places of listed words, each with its rule."""
    return ((at + rule.start, at + rule.end, rule.effect, None) for at, rule in words if rule.pattern.match(roles, at))
