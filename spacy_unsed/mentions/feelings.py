"""The feelings of a parsed Doc: the words that the detector found, each with its experiencer and cause."""

from collections import defaultdict
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..language.emotions import bundled_catalogue
from ..results.words import ScoredWords
from .assertion import is_denied, is_only_possible
from .carriers import ScoredDoc
from .constructions import Kind, Parts
from .cues import Cue, find_cues
from .expressions import idiom_parts, named_parts, unnamed_parts
from .lists import WordLists
from .syntax import clause, clause_head


class Feeling(NamedTuple):
    """A mention whose character is not yet known."""

    emotion: str
    score: float
    cue: Span
    parts: Parts


def find_feelings(scored: ScoredDoc, lists: WordLists) -> list[Feeling]:
    doc, words, _ = scored
    labels = words.header.pooling.labels
    named: list[Feeling] = []
    others: list[Cue] = []
    for cue in find_cues(scored, lists):
        is_users = labels[cue.label] not in bundled_catalogue().seeds
        if parts := idiom_parts(cue.idiom, lists) if cue.idiom else named_parts(cue.word, lists, is_users):
            if not is_denied(cue.word, parts.experiencer, lists):
                if parts.experiencer and is_only_possible(cue.word, parts.experiencer, lists):
                    parts = parts._replace(kind=Kind.POSSIBLE)
                named.append(Feeling(labels[cue.label], cue.score, cue.span, parts))
        elif cue.is_strong:
            others.append(cue)
    if not others:
        return named
    # A feeling that is named colours the words of its clause, its cause and its sentence. They are no second mention.
    taken = {clause_head(feeling.cue.root).i for feeling in named}
    taken.update(i for feeling in named if (cause := feeling.parts.cause) for i in range(cause.start, cause.end))
    told = {(feeling.cue[0].sent.start, feeling.emotion) for feeling in named}
    clauses: dict[int, list[Cue]] = defaultdict(list)
    for cue in others:
        head = clause_head(cue.word).i
        if head not in taken and (cue.word.sent.start, labels[cue.label]) not in told:
            clauses[head].append(cue)
    unnamed = filter(None, (_of_clause(doc[head], cues, words, lists) for head, cues in clauses.items()))
    return sorted([*named, *unnamed], key=lambda feeling: feeling.cue.start)


def _of_clause(head: Token, cues: list[Cue], words: ScoredWords, lists: WordLists) -> Feeling | None:
    """One mention for a clause that names no feeling, if its words together have a label."""
    event = clause(head)
    start, end = min(event.start_char, cues[0].span.start_char), max(event.end_char, cues[-1].span.end_char)
    pooled = words.pool(words.between(start, end))
    label = int(pooled.winners[0])
    if not (agreeing := [cue for cue in cues if cue.label == label]):
        return None
    cue = max(agreeing, key=lambda cue: cue.score)
    parts = unnamed_parts(cue.word, event, lists)
    return parts and Feeling(words.header.pooling.labels[label], float(pooled.scores[0, label]), cue.span, parts)
