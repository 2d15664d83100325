"""The rules of context: patterns over the roles of the words, which need no parser.

Every pattern looks a bounded way ahead, so time is linear. Each opens with a single choice of roles, which `re` can
search for quickly, and looks back from there where it must. Looking up an enum is slow, so busy rules do it once.
"""

from collections.abc import Iterator, Sequence

from ..language.roles import (
    CHARGED,
    CONTENT,
    LETTERED,
    MARK_ROLES,
    NEGATORS,
    SENTENCE_ENDS,
    Role,
    capitalised,
    in_any_case,
    none_of,
    one_of,
    role_pattern,
    without_case,
)
from .effects import Change, Context, Effect, Rule

SCOPE_WORDS = 7
CLAUSE_WORDS = 40

_REST = one_of(Role.JOINED) + "*"
"""The later words of a phrase."""
_HYPHEN, _PAUSE = one_of(Role.HYPHEN), one_of(Role.PAUSE)
_CONTENT, _CHARGED, _UNPLEASANT = one_of(*CONTENT), one_of(*CHARGED), one_of(Role.UNPLEASANT)
_SUBJECT, _FUNCTION, _CONDITION = one_of(Role.SUBJECT), one_of(Role.FUNCTION), one_of(Role.CONDITION)
_MODIFIER = one_of(Role.INTENSIFIER, Role.DEGREE, Role.SOFTENER)
_INSIDE_CLAUSE = one_of(
    *(*CONTENT, Role.NAME, Role.UNKNOWN, Role.IDENTITY, Role.FOREIGN, Role.FUNCTION, Role.PREPOSITION),
    *(Role.LIMITING_AUXILIARY, Role.ALTERNATIVE, Role.RAISING, Role.NEGATING_SUFFIX),
    *(Role.INTENSIFIER, Role.DEGREE, Role.SOFTENER, Role.COMPARATIVE),
)
_SCOPE = f"(?:{_INSIDE_CLAUSE}{_REST}+{_HYPHEN}?+){{0,{SCOPE_WORDS}}}+"


def find_context(roles: bytes, rules: Sequence[Rule], cased_rules: Sequence[Rule] = ()) -> Context:
    context, lower = Context(len(roles)), without_case(roles)
    for rule in rules:
        context.apply(rule(lower, context.effects))
    for rule in cased_rules:
        context.apply(rule(roles, context.effects))
    return context


_DEGREE = role_pattern(f"{_MODIFIER}{_REST} (?:({_MODIFIER}){_REST}){{0,3}} (?={one_of(*CONTENT, Role.COMPARATIVE)})")


def degree(roles: bytes, effects: bytearray) -> Iterator[Change]:
    """To be "terribly happy" is to be happier, and is not terrible."""
    softener, modifier, intensified = Role.SOFTENER, Effect.MODIFIER, Effect.INTENSIFIED
    for match in _DEGREE.finditer(roles):
        start, end = match.span()
        yield start, end, modifier, None
        if softener in match[0]:
            yield end, end + 1, Effect.SOFTENED, roles.rfind(softener, start, end)
        else:
            yield end, end + 1, intensified, match.start(match.lastindex or 0)


_CONTRAST = role_pattern(
    f"{one_of(Role.CONTRAST)} (?={none_of(Role.STOP)}{{0,{CLAUSE_WORDS}}}? {one_of(*CHARGED, Role.EMOJI)})"
)
_CONCESSION = role_pattern(f"{one_of(Role.CONCESSION)}{_REST} {_SUBJECT}? {_SCOPE}")


def contrast(roles: bytes, effects: bytearray) -> Iterator[Change]:
    """What follows "but" outweighs what came before, provided that it holds any feeling."""
    for match in _CONTRAST.finditer(roles):
        cue = match.start()
        earliest = max(0, cue - CLAUSE_WORDS)
        yield max(earliest, roles.rfind(Role.STOP, earliest, cue) + 1), cue, Effect.FADED, cue
    for match in _CONCESSION.finditer(roles):
        yield match.start(), match.end(), Effect.FADED, match.start()


_OVERRULING = role_pattern(f"{_UNPLEASANT}{_REST} {_HYPHEN}? {one_of(Role.PLEASANT)}")


def overruling(roles: bytes, effects: bytearray) -> Iterator[Change]:
    """There is no cheer in "joyless cheer"."""
    for match in _OVERRULING.finditer(roles):
        start, end = match.span()
        if effects[start] != Effect.MODIFIER:
            yield end - 1, end, Effect.OVERRULED, start


_UNREAL = role_pattern(
    f"({one_of(Role.CONDITION, Role.WISH)}{_REST}) (?:{_FUNCTION}?{_SUBJECT})? (?:{_CONDITION}{_REST})? {_SCOPE}"
)


def unreal(roles: bytes, effects: bytearray) -> Iterator[Change]:
    """What would be, or used to be, is not. Nor is what is wished for, but "I want to cry" means it."""
    for match in _UNREAL.finditer(roles):
        found = match.group()
        if found[0] == Role.CONDITION or (Role.PLEASANT in found and Role.UNPLEASANT not in found):
            yield match.end(1), match.end(), Effect.UNREAL, match.start()


_BEFORE_LIMIT = one_of(
    *(Role.FUNCTION, Role.LIMITING_AUXILIARY, Role.PLAIN, Role.RAISING),
    *(Role.SUBJECT, Role.CONDITION, Role.PREPOSITION, Role.IDENTITY),
)
_PLAIN_NEGATOR = one_of(Role.NEGATOR, Role.TRAILING_NEGATOR)
_NEGATION = role_pattern(f"""
    {one_of(*NEGATORS)}
    (?:
        # never been so scared; could not be happier
        (?:(?<={one_of(Role.LIMITING_NEGATOR)}) | (?<={one_of(Role.LIMITING_AUXILIARY)}{_PLAIN_NEGATOR}))
        (?:
            {_REST} (?:{_BEFORE_LIMIT}{_REST}){{0,5}}
            (?:{one_of(Role.COMPARATIVE)}
            | {one_of(Role.DEGREE)}{_REST} {_FUNCTION}? {one_of(Role.INTENSIFIER)}? {_CONTENT})
        )
    | {_REST} (?P<scope>
        # non-toxic
        {_HYPHEN}{_CONTENT}
        # not, however, glad
        | (?:{_PAUSE}{one_of(Role.CONTRAST)}{_PAUSE})?
        # not think that I am happy
        (?:
            {one_of(Role.FUNCTION, Role.LIMITING_AUXILIARY, Role.INTENSIFIER)}{{0,2}}
            {one_of(Role.RAISING)}{_REST} {_FUNCTION}? {_SUBJECT} {_CONDITION}?
        )?
        (?:{one_of(Role.WISH)}{_REST})? {_SCOPE}
        # not sad, angry or afraid
        (?:(?<={_CHARGED}) (?:{_PAUSE}{_CONTENT}){{1,3}} {_PAUSE}? {one_of(Role.ALTERNATIVE)}{_CONTENT})?
        )
    )
""")
_SUFFIX = role_pattern(f"{one_of(Role.NEGATING_SUFFIX)} (?:(?<={_CONTENT}{_HYPHEN}.) | (?<={_UNPLEASANT}.))")


def negation(roles: bytes, effects: bytearray) -> Iterator[Change]:
    """A negator cancels the rest of its clause. To deny something pleasant is itself a complaint."""
    pleasant, unpleasant, negated = Role.PLEASANT, Role.UNPLEASANT, Effect.NEGATED
    for match in _NEGATION.finditer(roles):
        (start, end), found, scope = match.span(), match[0], match.start("scope")
        if scope < 0:
            yield start, end - 1, Effect.MODIFIER, None
            if effects[end - 1] == Effect.UNREAL:
                yield end - 1, end, Effect.NONE, None
            continue
        if scope < end:
            yield scope, end, negated, start
        if unpleasant in found:
            yield start, start + 1, Effect.MODIFIER, None
        elif pleasant in found and not effects[start]:
            yield start, start + 1, Effect.DENIAL, start + found.index(pleasant)
    for match in _SUFFIX.finditer(roles):
        cue = match.start()
        yield cue - 2 if roles[cue - 1] == Role.HYPHEN else cue - 1, cue, Effect.NEGATED, cue


_BEFORE_TRAILING = one_of(
    *(Role.FUNCTION, Role.SUBJECT, Role.IDENTITY, Role.NAME, Role.UNKNOWN, Role.PREPOSITION, Role.LIMITING_AUXILIARY),
    *(Role.INTENSIFIER, Role.DEGREE, Role.SOFTENER, Role.JOINED, Role.HYPHEN),
)
_TRAILING = role_pattern(f"""
    {_CHARGED} (?:
        # j'aime pas attendre
        (?<={_SUBJECT}.) {_REST} (?={one_of(Role.TRAILING_NEGATOR)})
        # ich mag den Film nicht; but not: der schreckliche Lärm hört nicht auf
        | (?:(?<={_SUBJECT}.) | (?!{one_of(Role.PLAIN)}))
        {_BEFORE_TRAILING}{{0,4}} (?:{one_of(Role.PLAIN)} {_BEFORE_TRAILING}{{0,3}})?
        (?={one_of(Role.TRAILING_NEGATOR)}{_REST}+ (?!{_MODIFIER}{{0,3}}{_CONTENT}))
    )
""")


def trailing_negation(roles: bytes, effects: bytearray) -> Iterator[Change]:
    """In "ich freue mich nicht", the negator follows its word. With a word of its own after it, it means that one."""
    if Role.TRAILING_NEGATOR not in roles:
        return
    for match in _TRAILING.finditer(roles):
        word, cue = match.span()
        yield word, word + 1, Effect.NEGATED, cue
        if roles[word] == Role.UNPLEASANT:
            yield cue, cue + 1, Effect.MODIFIER, None
        elif not effects[cue]:
            yield cue, cue + 1, Effect.DENIAL, word


_TITLE, _NAME_LIKE, _KNOWN_NAME = (one_of(capitalised(role)) for role in (Role.HONORIFIC, Role.NAME_LIKE, Role.NAME))
_CAPITAL_CONTENT = capitalised(*CONTENT)
_PART_OF_NAME = one_of(_CAPITAL_CONTENT, capitalised(Role.NAME, Role.UNKNOWN, Role.NAME_LIKE))
_NAME = role_pattern(f"""
    {one_of(_CAPITAL_CONTENT, capitalised(Role.NAME, Role.UNKNOWN, Role.NAME_LIKE, Role.HONORIFIC))}
    # Only a word such as "Joy" can be a name with no capital after it.
    (?!{one_of(*LETTERED, Role.PAUSE, *SENTENCE_ENDS)} (?<!{_NAME_LIKE}.))
    (?:
        # Miss Carter
        (?<={_TITLE}) {_PART_OF_NAME}{{1,3}}
        # Joy Patel; to Joy
        | (?<={_NAME_LIKE}) (?:
            {one_of(capitalised(Role.NAME, Role.UNKNOWN))}
            | {one_of(_CAPITAL_CONTENT)} (?={one_of(*LETTERED)})
            | (?<={one_of(*LETTERED, Role.IDENTITY)}.) {one_of(_CAPITAL_CONTENT, capitalised(Role.NAME_LIKE))}{{0,2}}
        )
        # Anna Sweet
        | (?<={_KNOWN_NAME}) (?<!{one_of(capitalised(*LETTERED))}.) {_NAME_LIKE}
        # in Pleasant Valley
        | (?<={one_of(Role.PREPOSITION)}{one_of(_CAPITAL_CONTENT, capitalised(Role.NAME, Role.UNKNOWN))})
        {_PART_OF_NAME}{{1,3}}
    )
""")


def names(roles: bytes, effects: bytearray) -> Iterator[Change]:
    """Capitals show where a word is part of a name."""
    for match in _NAME.finditer(roles):
        yield match.start(), match.end(), Effect.NAME, None


_FOREIGN, _UNKNOWN = in_any_case(Role.FOREIGN), in_any_case(Role.UNKNOWN)
_IN_SENTENCE = none_of(*SENTENCE_ENDS)
_STRANGE = role_pattern(f"""
    {one_of(_FOREIGN, Role.UNKNOWN)}
    # A foreign word, or two unknown ones with at most one word between
    (?:
        (?<={one_of(_FOREIGN)}) | (?<={one_of(_UNKNOWN)}.) | (?<={one_of(_UNKNOWN)}{_IN_SENTENCE}.)
        | {_IN_SENTENCE}? {one_of(_UNKNOWN)}
    )
""")
_SENTENCE_END = role_pattern(one_of(*SENTENCE_ENDS))
_EMOJI = role_pattern(one_of(Role.EMOJI) + "+")
_NO_SIGN_OF_HOME = _FOREIGN + _UNKNOWN + in_any_case(Role.NAME, Role.EMOJI, *MARK_ROLES)
# An unknown word with a capital may well be a name.
_STRANGENESS = (*((role, 1.5) for role in _FOREIGN), (Role.UNKNOWN, 1.0), (capitalised(Role.UNKNOWN)[0], 0.5))


def foreign(roles: bytes, effects: bytearray) -> Iterator[Change]:
    """In a sentence of another language, "die" and "pain" are not English. Its emoji still count."""
    end = 0
    while match := _STRANGE.search(roles, end):
        found = match.start()
        start = _sentence_start(roles, end, found)
        stop = _SENTENCE_END.search(roles, found)
        end = stop.start() if stop else len(roles)
        sentence = roles[start:end]
        strangeness = sum(weight * sentence.count(role) for role, weight in _STRANGENESS)
        if strangeness >= max(2, len(sentence.translate(None, _NO_SIGN_OF_HOME))):
            yield start, end, Effect.FOREIGN, None
            for emoji in _EMOJI.finditer(roles, start, end):
                yield emoji.start(), emoji.end(), Effect.NONE, None


_ANSWERED = role_pattern(f"""
    {one_of(Role.QUESTION)} (?:{one_of(in_any_case(Role.PLAIN, Role.INTENSIFIER))}{_REST})?
    (?P<answer>{one_of(in_any_case(*NEGATORS))}){_REST}
    (?:{one_of(Role.FUNCTION, Role.INTENSIFIER, Role.SOFTENER)}{_REST}){{0,2}} (?={one_of(Role.PAUSE, *SENTENCE_ENDS)})
""")


def answered(roles: bytes, effects: bytearray) -> Iterator[Change]:
    """A bare "No", "Not really" or "Certainly not" negates the question before it."""
    for match in _ANSWERED.finditer(roles):
        earliest = max(0, match.start() - CLAUSE_WORDS)
        end = earliest + len(roles[earliest : match.start()].rstrip(bytes((Role.STOP, Role.QUESTION))))
        start = _sentence_start(roles, earliest, end)
        if Effect.NEGATED not in effects[start:end]:
            yield start, end, Effect.NEGATED, match.start("answer")


def _sentence_start(roles: bytes, earliest: int, word: int) -> int:
    return max(earliest, *(roles.rfind(role, earliest, word) + 1 for role in SENTENCE_ENDS))


RULES = (degree, contrast, overruling, unreal, negation, trailing_negation)
