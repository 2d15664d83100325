"""What context does to each word: rules over the string of roles, which needs no parser.

The letters in the patterns are those of `Role`. Every pattern looks a bounded way ahead, so time is linear.
"""

import re
from collections.abc import Callable, Sequence
from enum import IntEnum

import numpy as np


class Effect(IntEnum):
    """Stored documents hold these numbers: add to them, never change one."""

    NONE = 0
    INTENSIFIED = 1
    SOFTENED = 2
    FADED = 3
    MODIFIER = 4
    OVERRULED = 5
    UNREAL = 6
    NEGATED = 7
    DENIAL = 8
    NAME = 9
    FOREIGN = 10
    AVERAGED = 11


_KEPT = {Effect.NONE: 1, Effect.INTENSIFIED: 1.3, Effect.SOFTENED: 0.75, Effect.FADED: 0.2, Effect.DENIAL: 4}
WEIGHTS = np.array([_KEPT.get(effect, 0) for effect in Effect], dtype=np.float32)

Rule = Callable[[bytes, bytearray], None]

SCOPE_WORDS = 7
CLAUSE_WORDS = 40
_LOWER = bytes.maketrans(b"|MTABCDEFGHIJKLNOPQRSUVWXYZ", b".gwabcdefghijklnopqrsuvwxyz")
_INNER = rb"(?:[wgbxu=szpoiqderyf]\+*-?)"
"""A word or phrase that does not end a clause."""
_SCOPE = rb"%s{0,%d}" % (_INNER, SCOPE_WORDS)

_DEGREE = re.compile(rb"[iqd]\+*(?:[iqd]\+*){0,3}(?=[wgbe])")
_CONTRAST = re.compile(rb"c(?=[^.]{0,%d}?[gb*])" % CLAUSE_WORDS)
_CONCESSION = re.compile(rb"k\+*j?" + _SCOPE)
_OVERRULING = re.compile(rb"b\+*-?g")
_UNREAL = re.compile(rb"([ha]\+*)(?:s?j)?(?:h\+*)?" + _SCOPE)
_NEGATION = re.compile(
    rb"[nv](?:(?:(?<=v)|(?<=zn))(?P<limit>\+*(?:[szwrjhp=]\+*){0,5}(?:e|q\+*s?i?[wgb]))"  # never been so scared
    rb"|\+*(?P<scope>-[wgb]"  # non-toxic
    rb"|(?:,c,)?(?:[szi]{0,2}r\+*s?jh?)?(?:a\+*)?%s"  # not think that I am happy
    rb"(?:(?<=[gb])(?:,[wgb]){1,3},?o[wgb])?))" % _SCOPE  # not sad, angry or afraid
)
_SUFFIX = re.compile(rb"y(?:(?<=[wgb]-y)|(?<=by))")
_NAME = re.compile(
    rb"[TMXWGBU](?![a-z,.|](?<!M.))(?:(?<=T)[WGBXUM]{1,3}"  # Miss Carter
    rb"|(?<=M)(?:[XU]|[WGB](?=[a-z])|(?<=[a-z=]M)[WGBM]{0,2})"  # Joy Patel; to Joy
    rb"|(?<=X)(?<![A-Z]X)M"  # Anna Sweet
    rb"|(?<=p[WGBXU])[WGBXUM]{1,3})"  # in Pleasant Valley
)
_STRANGE = re.compile(rb"[fFu](?:(?<=[fF])|(?<=[uU]u)|(?<=[uU][^.|]u)|[^.|]?[uU])")
_SENTENCE_END = re.compile(rb"[.|]")


def find_effects(roles: bytes, rules: Sequence[Rule], cased_rules: Sequence[Rule]) -> bytearray:
    """One effect for each word. A later rule wins."""
    effects = bytearray(len(roles))
    lower = without_case(roles)
    for rule in rules:
        rule(lower, effects)
    for rule in cased_rules:
        rule(roles, effects)
    return effects


def without_case(roles: bytes) -> bytes:
    """Also turns the end of a text into the end of a sentence."""
    return roles.translate(_LOWER)


def mark(effects: bytearray, start: int, end: int, effect: Effect) -> None:
    effects[start:end] = _BYTES[effect] * (end - start)


_BYTES = [bytes([effect]) for effect in Effect]


def degree(roles: bytes, effects: bytearray) -> None:
    """ "Terribly happy" is happier, and not terrible."""
    for match in _DEGREE.finditer(roles):
        start, end = match.span()
        mark(effects, start, end, Effect.MODIFIER)
        effects[end] = Effect.SOFTENED if b"d" in match.group() else Effect.INTENSIFIED


def contrast(roles: bytes, effects: bytearray) -> None:
    """What follows "but" outweighs what came before, provided that it holds any feeling."""
    for match in _CONTRAST.finditer(roles):
        end = match.start()
        earliest = max(0, end - CLAUSE_WORDS)
        _fade(effects, max(earliest, roles.rfind(b".", earliest, end) + 1), end)
    for match in _CONCESSION.finditer(roles):
        _fade(effects, *match.span())


_FADING = bytes.maketrans(bytes([Effect.NONE, Effect.INTENSIFIED, Effect.SOFTENED]), bytes([Effect.FADED]) * 3)


def _fade(effects: bytearray, start: int, end: int) -> None:
    effects[start:end] = effects[start:end].translate(_FADING)


def overruling(roles: bytes, effects: bytearray) -> None:
    """There is no cheer in "joyless cheer"."""
    for match in _OVERRULING.finditer(roles):
        start, end = match.span()
        if effects[start] != Effect.MODIFIER:
            effects[end - 1] = Effect.OVERRULED


def unreal(roles: bytes, effects: bytearray) -> None:
    """What would be, or used to be, is not. Nor is what is wished for, but "I want to cry" means it."""
    for match in _UNREAL.finditer(roles):
        found = match.group()
        if found[0] == ord("h") or (b"g" in found and b"b" not in found):
            mark(effects, match.end(1), match.end(), Effect.UNREAL)


def negation(roles: bytes, effects: bytearray) -> None:
    """A negator cancels the rest of its clause. To deny something pleasant is itself a complaint."""
    for match in _NEGATION.finditer(roles):
        start, end = match.span()
        if match.lastgroup == "limit":
            mark(effects, start, end - 1, Effect.MODIFIER)
            if effects[end - 1] == Effect.UNREAL:
                effects[end - 1] = Effect.NONE
            continue
        mark(effects, match.start("scope"), end, Effect.NEGATED)
        found = match.group()
        if b"b" in found:
            effects[start] = Effect.MODIFIER
        elif b"g" in found and not effects[start]:
            effects[start] = Effect.DENIAL
    for match in _SUFFIX.finditer(roles):
        end = match.start()
        mark(effects, end - 1 - (roles[end - 1] == ord("-")), end, Effect.NEGATED)


def names(roles: bytes, effects: bytearray) -> None:
    for match in _NAME.finditer(roles):
        mark(effects, *match.span(), Effect.NAME)


def foreign(roles: bytes, effects: bytearray) -> None:
    """In a sentence of another language, "die" and "pain" are not English. Its emoji still count."""
    end = 0
    while match := _STRANGE.search(roles, end):
        start = max(roles.rfind(b".", end, match.start()), roles.rfind(b"|", end, match.start()), end - 1) + 1
        stop = _SENTENCE_END.search(roles, match.start())
        end = stop.start() if stop else len(roles)
        sentence = roles[start:end]
        # An unknown word with a capital may well be a name.
        strange = 1.5 * sentence.lower().count(b"f") + sentence.count(b"u") + 0.5 * sentence.count(b"U")
        if strange >= max(2, len(sentence.translate(None, b"fFuUxX*-,."))):
            effects[start:end] = sentence.translate(_UNLESS_EMOJI)


_UNLESS_EMOJI = bytes(Effect.NONE if role == ord("*") else Effect.FOREIGN for role in range(256))
