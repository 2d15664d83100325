"""The phrase or clause that says what a feeling is at, about or because of."""

from spacy.tokens import Span, Token

from .lists import WordLists
from .syntax import (
    PREDICATES,
    SUBJECTS,
    VERBAL,
    antecedent,
    child,
    clause,
    clause_head,
    extended,
    first_conjunct,
    following,
    noun_phrase,
    phrase,
    subject_of,
    trimmed,
)

LONGEST_LIST = 5
"""Of feelings that share a cause."""

_CLAUSE_LABELS = ("ccomp", "xcomp", "advcl", "acl", "relcl", "pcomp")


def stated_cause(word: Token, lists: WordLists, last: Token | None = None) -> Span | None:
    """The complement of a word of feeling, or else a clause of reason. `last` ends the idiom that `word` heads."""
    return complement(word, lists, last) or reason(word, lists)


def complement(word: Token, lists: WordLists, last: Token | None = None) -> Span | None:
    """Such as "of him" or "that he left". In "shocked and saddened by the news", both words have the one."""
    for _ in range(LONGEST_LIST):
        if found := _own_complement(word, lists, last):
            return found
        joined = child(word, "conj")
        if not joined or joined.i - word.i > 3 or joined.lower_ not in lists.feelings or child(joined, *SUBJECTS):
            break
        word, last = joined, None
    return None


def _own_complement(word: Token, lists: WordLists, last: Token | None) -> Span | None:
    """The parser often hangs a complement elsewhere, so the next word is tried first."""
    after = following(last or word)
    while after and (after.dep_ == "prt" or (after.pos_ == "ADV" and after.lower_ not in lists.reasons)):
        after = following(after)
    if after and after.lower_ in lists.cause_prepositions and _tells_when(after, lists):
        after = following(after.right_edge)
    if after and (found := _starting_at(after, word, lists)):
        return found
    heads = [word]
    if (first := first_conjunct(word)).dep_ in PREDICATES:
        heads.append(first.head)
    for head in heads:
        for dependent in head.rights:
            start = dependent.left_edge
            is_attached = dependent.dep_ in ("prep", "agent", "ccomp", "xcomp") and start.i > (last or word).i
            if is_attached and (found := _starting_at(start, word, lists)):
                return found
    return None


def reason(word: Token, lists: WordLists) -> Span | None:
    """A clause with "because" or "when", or a phrase with "because of", on the verb that the word belongs to."""
    for dependent in clause_head(word).children:
        if dependent.dep_ in ("advcl", "prep") and not dependent.is_ancestor(word) and dependent.i != word.i:
            opening = dependent.left_edge.lower_
            if opening in lists.reasons and opening not in lists.relatives:
                return phrase(dependent, dependent.left_edge.i)
    return None


def as_cause(thing: Token | None, word: Token, lists: WordLists) -> Span | None:
    """A subject or object as the cause of `word`. The "it" of "it annoys me that he left" gives way to the clause."""
    if thing is None:
        return None
    thing = antecedent(thing, lists)
    if thing.lower_ in lists.placeholders and thing.i < word.i and (meant := _postponed(word, lists)):
        return meant
    if named_later := _after_copula(thing, word, lists):
        return named_later
    whole = phrase(thing)
    # "The noise that scared her" would hold the feeling in its own cause.
    return whole if whole and not whole.start <= word.i < whole.end else noun_phrase(thing)


def _after_copula(thing: Token, word: Token, lists: WordLists) -> Span | None:
    """The "noise" of "what annoys me is the noise" and of "the thing I hate is the noise"."""
    if thing.lower_ not in lists.blanks:
        return None
    own = clause_head(word)
    subject = own.head if own.dep_ == "relcl" else next((t for t in (word, *word.ancestors) if t.dep_ == "csubj"), None)
    meant = subject and subject.dep_ in SUBJECTS and child(subject.head, "attr", "ccomp", "xcomp")
    return phrase(meant) if meant and meant.i > word.i else None


def _postponed(word: Token, lists: WordLists) -> Span | None:
    if (own := complement(word, lists)) and not (
        own[0].dep_ == "prep" and own[0].lower_ in lists.receiving_prepositions
    ):
        return own
    head = word
    for _ in range(3):
        for dependent in head.rights:
            if dependent.dep_ in _CLAUSE_LABELS and dependent.left_edge.i > word.i and dependent.pos_ in VERBAL:
                opening = dependent.left_edge
                if dependent.dep_ != "advcl" or opening.lower_ in lists.reasons or opening.pos_ in ("PART", "ADP"):
                    return phrase(dependent, opening.i)
        if head.dep_ not in (*PREDICATES, "ccomp", "dobj", "conj"):
            break
        head = head.head
    return None


def _starting_at(start: Token, word: Token, lists: WordLists) -> Span | None:
    text = start.lower_
    if start.dep_ in ("mark", "aux", "advmod") and start.head.i > start.i:
        opens = text in lists.reasons or text in lists.cause_prepositions
        # "How" in "how much I love him" hangs on "much".
        head = clause_head(start) if start.dep_ == "advmod" and clause_head(start).i > start.i else start.head
        found = phrase(head, start.i) if opens and not _is_result(start, word, lists) else None
        return found and extended(found)
    if text in lists.cause_prepositions or (text == "in" and word.lower_ in lists.taking_in):
        if _tells_when(start, lists):
            return None
        noun = child(start, "pobj", "pcomp")
        if noun is None:
            return _stranded(start)
        found = None if _tells_how(noun, start, lists) else phrase(start, start.i)
        return found and extended(found)
    if word.pos_ == "NOUN":
        return None
    if start.tag_ == "VBG" or (start.lower_.endswith("ing") and start.pos_ == "NOUN" and start.head.i <= start.i):
        found = phrase(start, start.i)
        return found and extended(found)
    # "Glad you came" has no "that".
    verb = clause_head(start)
    if verb.i > start.i and verb != clause_head(word) and start.dep_ in (*SUBJECTS, "det", "poss", "expl"):
        return phrase(verb, start.i)
    return None


def _stranded(preposition: Token) -> Span | None:
    """ "The man she was afraid of"."""
    verb = clause_head(preposition)
    return noun_phrase(verb.head) if verb.dep_ == "relcl" else None


def _tells_when(preposition: Token, lists: WordLists) -> bool:
    noun = child(preposition, "pobj") or following(preposition)
    is_time = noun is not None and noun.lower_ in lists.times and not child(noun, "prep", "relcl", "acl", "poss")
    return is_time and preposition.lower_ not in lists.topic_prepositions


def _tells_how(noun: Token, preposition: Token, lists: WordLists) -> bool:
    """ "With rage" tells how, not why."""
    is_manner = preposition.lower_ in lists.manner_prepositions and not child(noun, "poss")
    return is_manner and noun.lower_ in lists.nouns


def _is_result(start: Token, word: Token, lists: WordLists) -> bool:
    """ "Too scared to move", and "so angry that I left" where the same person acts."""
    degrees = {modifier.lower_ for modifier in word.children if modifier.dep_ == "advmod"}
    if start.dep_ == "aux":
        # "Not too pleased to see you" is mildly put, and no result.
        return not degrees.isdisjoint(lists.too) and not child(first_conjunct(word).head, "neg")
    if degrees.isdisjoint(lists.so) or start.lower_ not in lists.relatives:
        return False
    feeler, actor = subject_of(word, lists), child(start.head, "nsubj")
    if not feeler or not actor or actor.lower_ not in lists.writers | lists.he | lists.she:
        return False
    return actor.lower_ == feeler.lower_ or (feeler.pos_ != "PRON" and actor.lower_ not in lists.writers)


def rest_of_clause(verb: Token, start: int, end: int) -> Span | None:
    """The longer side of a clause, without the aside from `start` to `end`."""
    whole, doc = clause(verb), verb.doc
    sides = (
        doc[whole.start : max(whole.start, min(start, whole.end))],
        doc[min(max(end, whole.start), whole.end) : whole.end],
    )
    return trimmed(max(sides, key=len))
