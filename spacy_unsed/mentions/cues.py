"""The stretches of a Doc whose words the detector found an emotion in."""

from collections.abc import Iterator
from typing import NamedTuple

from spacy.tokens import Doc, Span, Token

from ..language.roles import CHARGED, NEGATORS, flags, last_of_phrase
from ..results.words import ScoredWords
from ..scoring.effects import Effect, cue_of
from .carriers import ScoredDoc
from .lists import WordLists
from .syntax import child, following

_IS_NEGATOR = flags(*NEGATORS)
_IS_CHARGED = flags(*CHARGED)


class Cue(NamedTuple):
    """Words that have an emotion when taken by themselves."""

    span: Span
    word: Token
    """The one whose place in the parse counts."""
    idiom: Span | None
    """The phrase, if the detector knows it as a whole."""
    label: int
    score: float
    is_strong: bool


def find_cues(scored: ScoredDoc, lists: WordLists) -> Iterator[Cue]:
    doc, words, carriers = scored
    covered = 0
    for place, label, score, is_strong in carriers:
        negator, main = _negation(words, place)
        is_idiom = last_of_phrase(words.roles, main) > main and bool(_IS_CHARGED[words.roles[main]])
        text = words.text[words.offsets[main] : words.offsets[main] + words.lengths[main]].lower()
        # A word that is neither strong nor listed would take time, and come to nothing.
        if not (is_strong or is_idiom or text in lists.feelings or text.endswith("ly")):
            continue
        core = _tokens(doc, words, main, main)
        is_idiom &= len(core) > 1
        span = core if negator is None else _tokens(doc, words, min(negator, main), max(negator, main))
        if negator is None and _IS_NEGATOR[words.roles[main]] and not is_idiom:
            span, core = _with_negated(core)
        if span.start < covered or not _is_direct(span, core, lists):
            continue
        span = _whole_words(span)
        # The last word of "grief-stricken" says how it is used.
        word = core.root if span.end <= core.end or negator is not None else span[-1]
        # The "like" of "it looks like a tuxedo" is no liking.
        if word.dep_ in ("prep", "mark") and word.pos_ in ("ADP", "SCONJ") and len(span) == 1:
            continue
        if not (_is_endearment(word, lists) or _is_speech_tag(word, lists) or _is_repeated(word)):
            covered = span.end
            yield Cue(span, word, core if is_idiom else None, label, score, is_strong)


def _negation(words: ScoredWords, place: int) -> tuple[int | None, int]:
    """The places of "not" and "happy", whichever of them has the emotion."""
    other = cue_of(words.cues, place)
    if other is not None and 0 <= other < len(words.roles):
        if words.effects[place] == Effect.DENIAL:
            return place, other
        if words.effects[place] == Effect.NEGATED:
            return other, place
    return None, place


def _with_negated(negator: Span) -> tuple[Span, Span]:
    """ "Not" says nothing without its verb."""
    doc, head = negator.doc, negator.root.head
    if not negator.end <= head.i <= negator.end + 2:
        return negator, negator
    return doc[negator.start : head.i + 1], doc[head.i : head.i + 1]


def _tokens(doc: Doc, words: ScoredWords, first: int, last: int) -> Span:
    last = last_of_phrase(words.roles, last)
    span = doc.char_span(words.offsets[first], words.offsets[last] + words.lengths[last], alignment_mode="expand")
    assert span is not None
    return span


def _is_direct(span: Span, core: Span, lists: WordLists) -> bool:
    """ "Does not seem happy" is a feeling, but "without admiration" and "does not cough to be merry" are none."""
    if span.start == core.start:
        return True
    if core.root.pos_ == "NOUN" and core.root.lower_ in lists.nouns:
        return False
    between = span.doc[span.start + 1 : core.start]
    return not any(word.pos_ in ("NOUN", "VERB") and word.lower_ not in lists.light_verbs for word in between)


def _whole_words(span: Span) -> Span:
    """All of "grief-stricken", and of "don't like"."""
    doc, start, end = span.doc, span.start, span.end
    if start and doc[start].dep_ == "neg" and doc[start - 1].is_alpha and not doc[start - 1].whitespace_:
        start -= 1
    if start > 1 and _joins(doc[start - 1]):
        start -= 2
    if end + 1 < len(doc) and _joins(doc[end]):
        end += 2
    return doc[start:end]


def _joins(token: Token) -> bool:
    return token.text == "-" and not (token.whitespace_ or token.nbor(-1).whitespace_)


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
