"""Feelings that a noun names: "her fear of him", "to her horror", "it gave her joy"."""

from spacy.tokens import Token

from .causes import as_cause, complement, reason, rest_of_clause
from .constructions import Kind, Parts
from .lists import WordLists
from .syntax import (
    NOMINAL,
    OBJECTS,
    SUBJECTS,
    VERBAL,
    antecedent,
    child,
    first_conjunct,
    following,
    object_of,
    person_behind,
    subject_of,
)

MOST_VESSELS = 3
"""As in "a sort of feeling of fear"."""


def noun_parts(word: Token, lists: WordLists) -> Parts:
    kind = Kind.SHOWN if word.lower_ in lists.showing_nouns else Kind.NAMED
    first = first_conjunct(word)
    owner = child(word, "poss") or child(first, "poss")
    of = object_of(word, ("of",))
    aside = _aside(first)
    if not owner and of and (aside or word.lower_ not in lists.directed_nouns):
        owner = person_behind(of, lists)
    if aside and owner:
        return Parts(kind, owner, rest_of_clause(aside.head, aside.left_edge.i, aside.right_edge.i + 1))
    holder, giver = holder_of(word, lists)
    feeler = antecedent(owner, lists) if owner else holder
    if kind is Kind.SHOWN and first.head.lower_ in lists.give and (person := person_behind(giver, lists)):
        # Whoever "gives her a smile" smiles, unlike whoever "causes a laugh".
        feeler, giver = person, None
    cause = complement(word, lists)
    if cause and feeler and cause.start == feeler.head.i:
        cause = None
    # "The joy she felt at the news".
    verb = child(word, "relcl") or child(word.head.head, "relcl")
    if not cause and verb and verb.lower_ in lists.having_verbs:
        cause = complement(verb, lists)
    cause = cause or as_cause(giver, word, lists) or reason(word, lists)
    return Parts(kind, feeler, cause, voiced=first.dep_ in ("attr", "ROOT") and not child(first.head, "expl"))


def _aside(noun: Token) -> Token | None:
    """The head of "to her horror" or "much to my surprise", where that stands apart from its clause."""
    if noun.dep_ != "pobj" or noun.head.lower_ != "to":
        return None
    head = (
        noun.head.head if noun.head.head.pos_ in ("ADV", "ADJ") and noun.head.head.i == noun.head.i - 1 else noun.head
    )
    start = head.left_edge
    is_apart = head.i < head.head.i or (start.i > 0 and start.nbor(-1).text == ",")
    return head if head.head.pos_ in VERBAL and is_apart else None


def holder_of(noun: Token, lists: WordLists) -> tuple[Token | None, Token | None]:
    """Who has the feeling that a noun names, and what gives it to them."""
    noun = first_conjunct(noun)
    if (place := object_of(noun, lists.meeting_places)) and place.lower_ in lists.parts:
        return person_behind(place, lists), None
    # "A look of fear" is whoever's the look is.
    for _ in range(MOST_VESSELS):
        if noun.dep_ == "pobj" and noun.head.lower_ == "of" and holds_feeling(noun.head.head, lists):
            noun = first_conjunct(noun.head.head)
    label, head = noun.dep_, noun.head
    owner = child(noun, "poss")
    if (verb := child(noun, "relcl")) and (found := _through_verb(verb, lists))[0]:
        return found
    if label == "dobj":
        feeler, giver = _through_verb(head, lists)
        return owner or feeler, giver
    if label in SUBJECTS:
        # "Fear seized her", "joy shone in his eyes", "her anger was roused by it".
        reached = child(head, "dobj") or object_of(head, lists.meeting_places)
        agent = child(head, "agent")
        return owner or person_behind(reached, lists), agent and child(agent, "pobj")
    if owner:
        return owner, None
    if label == "attr":
        places = lists.receiving_prepositions | lists.meeting_places
        reached = object_of(noun, places) or object_of(head, places)
        return person_behind(reached, lists), child(head, *SUBJECTS)
    if label in ("npadvmod", "appos") and noun.lower_ in lists.showing_nouns:
        return person_behind(subject_of(noun, lists), lists), None
    if label == "pobj" and (head.lower_ in lists.manner_prepositions or head.head.pos_ == "VERB"):
        governor = head.head
        if governor.lower_ in lists.giving_verbs and (filled := person_behind(child(governor, "dobj"), lists)):
            return filled, subject_of(governor, lists)
        if governor.pos_ in NOMINAL and head.lower_ == "of":
            return None, None
        return person_behind(subject_of(governor, lists), lists), None
    return None, None


def holds_feeling(noun: Token, lists: WordLists) -> bool:
    return noun.lower_ in lists.vessels or noun.lower_ in lists.nouns


def _first_noun(verb: Token) -> Token | None:
    """The word after a verb, past "the"."""
    after = following(verb)
    return following(after) if after and after.pos_ == "DET" else after


def _through_verb(verb: Token, lists: WordLists) -> tuple[Token | None, Token | None]:
    """As `holder_of`, for the verb that the feeling is the object of."""
    subject = subject_of(verb, lists)
    if verb.lower_ in lists.giving_verbs:
        receiver = object_of(verb, lists.receiving_prepositions | lists.meeting_places)
        # The parser seldom tells the two objects of "it caused the passengers anxiety" apart.
        candidates = (*(word for word in verb.rights if word.dep_ in OBJECTS), receiver, _first_noun(verb))
        return next(filter(None, (person_behind(word, lists) for word in candidates)), None), subject
    if verb.lower_ in lists.having_verbs:
        return person_behind(subject, lists), None
    # "She saw fear in his eyes".
    place = object_of(verb, lists.meeting_places)
    return (person_behind(place, lists) if place and place.lower_ in lists.parts else None), None
