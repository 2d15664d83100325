"""Feelings that a verb, adjective or adverb names: "he frightened her", "a terrifying drop", "she said sadly"."""

from spacy.tokens import Span, Token

from .causes import as_cause, complement, reason, rest_of_clause, stated_cause
from .constructions import Kind, Parts
from .lists import WordLists
from .nouns import holder_of, holds_feeling
from .syntax import (
    PREDICATES,
    VERBAL,
    antecedent,
    child,
    first_conjunct,
    object_of,
    person_behind,
    subject_of,
    trimmed,
)


def verb_parts(word: Token, lists: WordLists) -> Parts:
    text, target = word.lower_, child(word, "dobj")
    if target is None and (name := child(word, "npadvmod")) and name.pos_ == "PROPN" and name.left_edge.i == word.i + 1:
        # The parser may take a name straight after its verb for someone addressed.
        target = name
    if target is None and (joined := child(word, "conj")) and joined.i - word.i == 2 and joined.tag_ == word.tag_:
        # "She loved and admired him".
        target = child(joined, "dobj")
    if target is None and word.dep_ == "relcl" and child(word, "nsubj") and text in lists.feeling_verbs:
        own_subject = child(word, "nsubj")
        target = word.head if own_subject and own_subject.lower_ not in lists.relatives else None
    # "His loving you".
    subject = child(word, "poss") or subject_of(word, lists)
    if text in lists.stirring_verbs:
        if target and target.lower_.endswith(("self", "selves")):
            return Parts(Kind.NAMED, _feeler(subject, lists), stated_cause(word, lists, target))
        if target:
            feeler = antecedent(target, lists)
            return Parts(
                Kind.NAMED, _feeler(feeler, lists), as_cause(subject, word, lists) or stated_cause(word, lists)
            )
        if text.endswith("ing") and not (child(word, "prep") and word.pos_ == "VERB" and child(word, "aux")):
            return stirring_parts(word, lists, Kind.NAMED)
        if word.tag_ in ("VBZ", "VBP", "VB") and not person_behind(subject, lists):
            return stirring_parts(word, lists, Kind.NAMED)
        return felt_parts(word, lists, only_people=False)
    if text in lists.showing_verbs:
        cause = stated_cause(word, lists)
        # "She smiled to the door" tells where, not why.
        cause = None if cause and cause[0].lower_ in lists.directions and cause[0].pos_ == "ADP" else cause
        return Parts(Kind.SHOWN, person_behind(subject, lists), cause, voiced=subject is None)
    if not target and _is_passive(word):
        return Parts(Kind.NAMED, object_of(word, ("by",)), as_cause(subject, word, lists))
    cause = as_cause(target, word, lists) or stated_cause(word, lists)
    return Parts(Kind.NAMED, _feeler(subject, lists), cause, voiced=subject is None or subject.lower_ == text)


def felt_parts(word: Token, lists: WordLists, only_people: bool) -> Parts:
    """An adjective or participle for the state of what it is said of."""
    subject, first = subject_of(word, lists), first_conjunct(word)
    person = person_behind(subject, lists)
    if subject and not person:
        if first.dep_ == "amod" and (subject.lower_ in lists.parts or holds_feeling(subject, lists)):
            return Parts(Kind.NAMED, holder_of(subject, lists)[0])
        # Whatever is "happy to help" or "sad about it" can feel.
        is_thing = only_people and (subject.pos_ != "NOUN" or first.dep_ == "amod" or not complement(word, lists))
        if is_thing or subject.lower_ in lists.placeholders:
            return stirring_parts(word, lists, Kind.NAMED)
        if first.dep_ == "amod":
            # "An angry letter" is its writer's anger.
            author = subject_of(subject.head, lists) if subject.dep_ == "dobj" else None
            is_own = author is not None and subject.head.lower_ not in lists.meeting_verbs
            return Parts(Kind.NAMED, child(subject, "poss") or (person_behind(author, lists) if is_own else None))
    maker = _maker(first, lists)
    cause = as_cause(maker, word, lists) if maker else None
    if first.dep_ != "amod" or first.i > first.head.i:
        cause = cause or stated_cause(word, lists)
    return Parts(Kind.NAMED, _feeler(subject, lists), cause, voiced=subject is None)


def stirring_parts(word: Token, lists: WordLists, kind: Kind) -> Parts:
    """An adjective for what causes a feeling: "a terrifying drop", "it was dreadful to her", "I found it annoying"."""
    first, thing = first_conjunct(word), subject_of(word, lists)
    verb = first.head
    feeler = person_behind(object_of(word, lists.receiving_prepositions), lists)
    if not feeler and first.dep_ in PREDICATES:
        feeler = person_behind(object_of(verb, ("to", "for")), lists)
    if kind is Kind.JUDGED and feeler and feeler.lower_ not in lists.writers:
        feeler = None
    if verb.lower_ in lists.judging_verbs and first.dep_ in ("ccomp", "oprd", "acomp", "xcomp"):
        feeler = feeler or person_behind(subject_of(verb, lists), lists)
    if first.dep_ in PREDICATES and verb.dep_ == "ccomp" and verb.head.lower_ in lists.judging_verbs:
        # "I think the ads are annoying".
        feeler = feeler or person_behind(subject_of(verb.head, lists), lists)
    if verb.lower_ in lists.feel and (person := person_behind(thing, lists)):
        return Parts(Kind.NAMED, person, stated_cause(word, lists))
    if first.dep_ in ("amod", "compound") and verb.i > word.i:
        if verb.dep_ == "dobj" and verb.head.lower_ in lists.meeting_verbs and not person_behind(verb, lists):
            feeler = feeler or person_behind(subject_of(verb.head, lists), lists)
        return Parts(kind, feeler, _described(verb, word), voiced=True)
    return Parts(kind, feeler, as_cause(thing, word, lists) or stated_cause(word, lists), voiced=True)


def adverb_parts(word: Token, lists: WordLists) -> Parts | None:
    stem = word.lower_.removesuffix("ly")
    adjectives = {stem, stem.removesuffix("i") + "y", stem + "le"}
    if adjectives.isdisjoint(lists.adjectives) and not (stem.endswith(("ed", "ing")) and stem in lists.verbs):
        return None
    verb = first_conjunct(word).head
    if verb.pos_ not in VERBAL:
        return None
    subject = subject_of(verb, lists)
    # "Sadly, it broke" is a comment on the clause, and "she said sadly" tells how she felt.
    is_comment = stem in lists.stirring_verbs and stem.endswith("ing")
    is_comment |= word.lower_ in lists.comments and word.i < verb.i
    if is_comment or not (person := person_behind(subject, lists)):
        return Parts(Kind.NAMED, None, rest_of_clause(verb, word.i, word.i + 1), voiced=True)
    return Parts(Kind.NAMED, person, reason(word, lists))


def _is_passive(verb: Token) -> bool:
    if verb.dep_ == "conj" and verb.tag_ == "VBN" and not child(verb, "aux", "nsubj"):
        return any(child(other, "auxpass") for other in (verb, *verb.conjuncts))
    return bool(child(verb, "auxpass", "agent")) or (verb.tag_ == "VBN" and verb.dep_ in ("amod", "acl"))


def _feeler(token: Token | None, lists: WordLists) -> Token | None:
    """In a place that only someone who feels can fill, any noun will do, but "what" and "it" show a wrong parse."""
    if token and token.lower_ in lists.nouns:
        return None
    is_noun = token is not None and (token.pos_ == "NOUN" or (token.is_title and token.pos_ in ("ADJ", "ADV", "VERB")))
    return person_behind(token, lists) or (token if is_noun else None)


def _maker(word: Token, lists: WordLists) -> Token | None:
    """The subject of "it made me sad" and "it made me feel sad"."""
    if word.dep_ in PREDICATES and word.head.lower_ in lists.linking_verbs and word.head.dep_ in ("ccomp", "xcomp"):
        word = word.head
    verb = word.head
    if verb.lower_ in lists.making_verbs and verb.i < word.i and (child(word, "nsubj") or child(verb, "dobj")):
        return subject_of(verb, lists)
    return None


def _described(noun: Token, adjective: Token) -> Span | None:
    """The "drop" of "a terrifying drop"."""
    while noun.dep_ == "compound" and noun.head.i > noun.i:
        noun = noun.head
    start = min((word.left_edge.i for word in noun.lefts if word.dep_ == "compound"), default=noun.i)
    return trimmed(noun.doc[max(start, adjective.i + 1) : noun.i + 1])
