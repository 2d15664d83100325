"""What tags and a parse add to the default method: names, and the true scope of a negation."""

from collections.abc import Iterator, Sequence
from itertools import islice

from spacy.symbols import AUX, PROPN, VERB
from spacy.tokens import Doc, Token

from ..errors import UnsedError
from ..language.roles import CONTENT, NEGATORS, Role, capitalised, last_of_phrase, one_of, role_pattern, without_case
from ..text.alignment import Alignment
from ..text.reading import Tokens
from .effects import Change, Effect

OWN_CLAUSES = frozenset({"advcl", "relcl", "parataxis"})
PREDICATES = frozenset({"acomp", "attr"})
MAX_DEPTH = 12

_CAPITALISED = role_pattern(one_of(capitalised(*CONTENT, Role.NAME_LIKE)))
_NEGATOR = role_pattern(one_of(*NEGATORS))


def require_annotation(docs: Sequence[Doc], setting: str, parse: bool) -> None:
    for doc in docs:
        if not doc.has_annotation("POS") or (parse and not doc.has_annotation("DEP")):
            raise UnsedError(
                f"{setting} needs a tagger{' and a parser' if parse else ''}, and this Doc has no "
                f"{'parse' if doc.has_annotation('POS') else 'part-of-speech tags'}. Add the component after them, in "
                "a pipeline such as en_core_web_sm, or use the default settings, which need neither."
            )


def use_syntax(docs: Sequence[Doc], tokens: Tokens, roles: bytes, effects: bytearray) -> Iterator[Change]:
    require_annotation(docs, "syntax=True", parse=True)
    alignment = Alignment(docs, tokens)
    for match in _NEGATOR.finditer(without_case(roles)):
        yield from _correct_scope(match.start(), alignment, roles, effects)
    for match in _CAPITALISED.finditer(roles):
        if _is_name(alignment.token(match.start()), match.group() == capitalised(Role.NAME_LIKE)):
            yield match.start(), match.end(), Effect.NAME, None


def _is_name(token: Token, name_like: bool) -> bool:
    """The tagger takes many a capital for a proper noun, so there must be another sign."""
    if token.pos != PROPN:
        return False
    if name_like:
        return token.dep_ in ("nsubj", "nsubjpass", "poss", "compound", "conj")
    return token.i > 0 and token.nbor(-1).is_lower and token.ent_type_ in ("PERSON", "GPE", "ORG", "LOC", "FAC")


def _correct_scope(cue: int, alignment: Alignment, roles: bytes, effects: bytearray) -> Iterator[Change]:
    negator = alignment.token(cue)
    word = last_of_phrase(roles, cue) + 1
    if effects[word] in (Effect.MODIFIER, Effect.INTENSIFIED):
        return
    verb = next((token for token in _ancestors(negator) if token.pos in (VERB, AUX)), None)
    if verb is None:
        return
    # "I did not see the man that terrified me": the clause inside stands on its own.
    while effects[word] == Effect.NEGATED:
        if _in_own_clause(alignment.token(word), negator):
            yield word, word + 1, Effect.NONE, None
        word += 1
    # "I was not, in the end, happy": the predicate may lie past a comma, or far away.
    if negator.dep_ in ("neg", "nsubj") or (negator.dep_, negator.head.dep_) == ("det", "nsubj"):
        predicates = [child for child in islice(verb.rights, MAX_DEPTH) if child.dep_ in PREDICATES]
        if predicates and predicates[0].i > negator.i and negator.nbor().lower_ not in ("only", "just"):
            for place in alignment.words(predicates[0]):
                yield place, place + 1, Effect.NEGATED, cue


def _in_own_clause(token: Token, negator: Token) -> bool:
    return any(t.dep_ in OWN_CLAUSES and t.left_edge.i > negator.i + 1 for t in (token, *_ancestors(token)))


def _ancestors(token: Token) -> Iterator[Token]:
    return islice(token.ancestors, MAX_DEPTH)
