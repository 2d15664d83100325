"""The feelings of a parsed Doc: the words that the detector found, each with its experiencer and cause."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from spacy.tokens import Doc, Span, Token

from ..language.roles import Role, last_of_phrase
from ..results.words import ScoredWords, words_of
from ..scoring.effects import WEIGHTS, Effect, cue_of
from .constructions import Parts
from .expressions import idiom_parts, named_parts, unnamed_parts
from .lists import WordLists
from .syntax import child, clause, clause_head, following

_NO_FEELING = (Effect.MODIFIER, Effect.UNREAL, Effect.NEGATED, Effect.NAME, Effect.FOREIGN)


class Feeling(NamedTuple):
    """A mention whose character is not yet known."""

    emotion: str
    score: float
    cue: Span
    parts: Parts


class _Cue(NamedTuple):
    """Words that are strong enough to count."""

    span: Span
    core: Span
    """The span less the "not" of "not happy"."""
    label: int
    place: int
    """Of its first word among the scored words."""


def find_feelings(doc: Doc, record: str, lists: WordLists) -> list[Feeling]:
    words, _ = words_of(doc, record)
    named: list[Feeling] = []
    others: dict[int, list[_Cue]] = {}
    for cue in _cues(doc, words, lists):
        # The last word of "grief-stricken" says how it is used.
        root = cue.core.root if cue.core.end == cue.span.end else cue.span[-1]
        if _is_endearment(root, lists) or _is_speech_tag(root, lists) or _is_repeated(root):
            continue
        if parts := idiom_parts(cue.core, lists) if len(cue.core) > 1 else named_parts(root, lists):
            if _is_no_one(parts.experiencer, lists):
                continue
            score = words.pool(slice(cue.place, cue.place + 1)).scores[0, cue.label]
            named.append(Feeling(words.header.pooling.labels[cue.label], float(score), cue.span, parts))
        else:
            others.setdefault(clause_head(root).i, []).append(cue)
    # A feeling that is named needs no second mention for the words around it, or for those of its cause.
    taken = {clause_head(feeling.cue.root).i for feeling in named}
    explained = {i for feeling in named if (cause := feeling.parts.cause) for i in range(cause.start, cause.end)}
    unnamed = [
        feeling
        for head, cues in others.items()
        if head not in taken and head not in explained and (feeling := _of_clause(doc[head], cues, words, lists))
    ]
    return sorted(named + unnamed, key=lambda feeling: feeling.cue.start)


def _cues(doc: Doc, words: ScoredWords, lists: WordLists) -> Iterator[_Cue]:
    pooling, effects = words.header.pooling, np.frombuffer(words.effects, np.uint8)
    # What comes before "but" counts for little in the text's label, yet someone did feel it.
    strengths = np.where(effects == Effect.FADED, WEIGHTS[Effect.FADED], 1)
    labels = pooling.carried(words.vectors / strengths[:, None])
    covered = 0
    for place in np.flatnonzero(labels < len(pooling.labels)).tolist():
        if words.effects[place] in _NO_FEELING or words.roles[place] == Role.JOINED:
            continue
        core = place
        if words.effects[place] == Effect.DENIAL and (denied := cue_of(words.cues, place)) is not None:
            core = denied if 0 <= denied < len(words.roles) else place
        span = _tokens(doc, words, min(place, core), max(place, core))
        inner = span if core == place else _tokens(doc, words, core, core)
        if span.start >= covered and _is_direct(span, inner, lists):
            span = _with_hyphens(span)
            covered = span.end
            yield _Cue(span, inner, int(labels[place]), place)


def _is_direct(span: Span, core: Span, lists: WordLists) -> bool:
    """ "Does not seem happy" is a feeling, but "without admiration" and "does not cough to be merry" are none."""
    if span.start < core.start and core.root.pos_ == "NOUN":
        return False
    between = span.doc[span.start + 1 : core.start]
    return not any(word.pos_ in ("NOUN", "VERB") and word.lower_ not in lists.light_verbs for word in between)


def _with_hyphens(span: Span) -> Span:
    """All of "grief-stricken", and of "don't like"."""
    doc, start, end = span.doc, span.start, span.end
    if start and doc[start].dep_ == "neg" and doc[start - 1].is_alpha and not doc[start - 1].whitespace_:
        start -= 1
    while start > 1 and doc[start - 1].text == "-" and not (doc[start - 1].whitespace_ or doc[start - 2].whitespace_):
        start -= 2
    while end + 1 < len(doc) and doc[end].text == "-" and not (doc[end].whitespace_ or doc[end - 1].whitespace_):
        end += 2
    return doc[start:end]


def _tokens(doc: Doc, words: ScoredWords, first: int, last: int) -> Span:
    last = last_of_phrase(words.roles, last)
    span = doc.char_span(words.offsets[first], words.offsets[last] + words.lengths[last], alignment_mode="expand")
    assert span is not None
    return span


def _of_clause(head: Token, cues: list[_Cue], words: ScoredWords, lists: WordLists) -> Feeling | None:
    """One mention for a clause that names no feeling, if its words together have a label."""
    event = clause(head)
    start, end = min(event.start_char, cues[0].span.start_char), max(event.end_char, cues[-1].span.end_char)
    pooled = words.pool(words.between(start, end))
    label = int(pooled.winners[0])
    if not (agreeing := [cue for cue in cues if cue.label == label]):
        return None
    cue = max(agreeing, key=lambda cue: words.vectors[cue.place, label])
    parts = unnamed_parts(cue.core.root, event, lists)
    return Feeling(words.header.pooling.labels[label], float(pooled.scores[0, label]), cue.span, parts)


def _is_no_one(feeler: Token | None, lists: WordLists) -> bool:
    return feeler is not None and feeler.left_edge.lower_ in lists.no_one


def _is_repeated(word: Token) -> bool:
    """In "love, love, love it", the last word stands for all."""
    after = following(word)
    after = following(after) if after and after.text == "," else after
    return after is not None and after.lower_ == word.lower_


def _is_speech_tag(word: Token, lists: WordLists) -> bool:
    """In '"Look!" cried Jane', no one weeps."""
    text = word.lower_
    if text not in lists.calling_verbs and (text not in lists.speech_verbs or text in lists.verbs):
        return False
    return any(token.is_quote for token in word.doc[max(0, word.i - 4) : word.i + 4])


def _is_endearment(word: Token, lists: WordLists) -> bool:
    """ "My dear Jane" and "come here, my love" name no feeling."""
    if word.lower_ not in lists.endearments:
        return False
    if word.lower_ not in lists.feelings:
        return True
    return word.dep_ in ("npadvmod", "appos", "intj") and not child(word, "prep", "dobj")
