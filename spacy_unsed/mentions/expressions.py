"""Which construction a cue is in: a word of feeling, an idiom, a judgement or an event."""

from spacy.tokens import Span, Token

from .assertion import has_happened
from .causes import as_cause, stated_cause
from .constructions import Kind, Parts
from .lists import WordLists
from .nouns import noun_parts
from .predicates import adverb_parts, felt_parts, stirring_parts, verb_parts
from .syntax import (
    NOMINAL,
    OBJECTS,
    PREDICATES,
    child,
    clause_head,
    first_conjunct,
    is_person,
    person_behind,
    subject_of,
)


def named_parts(word: Token, lists: WordLists, is_users: bool = False) -> Parts | None:
    """For a word that names or shows a feeling, and otherwise None. No list holds the words of a user's own emotion."""
    text, pos = word.lower_, word.pos_
    if text in lists.nouns and (
        pos in NOMINAL
        or not ((pos == "VERB" and text in lists.showing_nouns) or text in lists.verbs or text in lists.adjectives)
    ):
        return noun_parts(word, lists)
    if text in lists.verbs and not (text in lists.adjectives and pos == "ADJ"):
        return verb_parts(word, lists)
    if text in lists.adjectives:
        return felt_parts(word, lists, only_people=text in lists.two_way_adjectives)
    if text in lists.stirring_adjectives:
        return stirring_parts(word, lists, Kind.NAMED)
    if pos == "ADV":
        return adverb_parts(word, lists)
    if is_users and (pos == "ADJ" or (pos == "NOUN" and child(word, "poss"))):
        return felt_parts(word, lists, only_people=True) if pos == "ADJ" else noun_parts(word, lists)
    # Whatever is felt is a feeling.
    first = first_conjunct(word)
    if first.head.lower_ in lists.feel and text not in lists.vessels and first.dep_ in (*PREDICATES, "dobj"):
        return noun_parts(word, lists) if pos == "NOUN" else felt_parts(word, lists, only_people=True)
    return None


def idiom_parts(idiom: Span, lists: WordLists) -> Parts | None:
    """For a phrase that the detector knows as a whole."""
    root, last = idiom.root, idiom[-1]
    subject = subject_of(root, lists)
    # "It broke my heart" and "he let me down" hold their experiencer.
    for word in idiom[1:]:
        if word.pos_ == "PRON" and word.lower_ in lists.people and word.dep_ in ("poss", "dobj", "nsubj"):
            is_own = subject is None or _same_person(subject, word, lists)
            if root.lower_ in lists.feeling_verbs:
                return verb_parts(root, lists)
            cause = stated_cause(root, lists, last) if is_own else as_cause(subject, last, lists)
            return Parts(Kind.NAMED, subject if is_own and subject else word, cause)
    if root.pos_ == "NOUN" and root.dep_ not in PREDICATES:
        return noun_parts(root, lists) if root.lower_ in lists.nouns else None
    if last.pos_ == "ADP" and len(idiom) > 1 and child(last, "pobj", "pcomp"):
        # The "of" of "tired of" starts the cause.
        last = last.nbor(-1)
    if subject is None and root.pos_ != "NOUN":
        return Parts(Kind.NAMED, None, stated_cause(root, lists, last), voiced=True)
    if person := person_behind(subject, lists):
        return Parts(Kind.NAMED, person, stated_cause(root, lists, last) or as_cause(child(root, "dobj"), root, lists))
    return named_parts(root, lists)


def unnamed_parts(word: Token, event: Span, lists: WordLists) -> Parts | None:
    """For any other word: an adjective judges a thing, and the rest imply a feeling about their clause."""
    if word.pos_ == "ADJ" and not ((subject := subject_of(word, lists)) and subject.lower_ in lists.writers):
        return stirring_parts(word, lists, Kind.JUDGED)
    if word.pos_ == "INTJ" or len(event) == 1 or not any(map(str.isalpha, word.text)):
        return Parts(Kind.SHOWN, voiced=True)
    verb = clause_head(word)
    subject = subject_of(verb, lists)
    if word.lower_.endswith("ly") and word.head.lower_ in lists.speech_verbs and 0 < word.i - word.head.i <= 3:
        return Parts(Kind.SHOWN, person_behind(subject, lists))
    if word.lower_ in lists.thinking_verbs or not has_happened(verb, lists):
        return None
    is_about_another = subject is not None and subject.lower_ in lists.he | lists.she
    return Parts(Kind.IMPLIED, _affected(word, verb, event, lists), event, voiced=not is_about_another)


def _affected(word: Token, verb: Token, event: Span, lists: WordLists) -> Token | None:
    """Whom an event befalls: whoever tells it, if they are in it, else whom it is done to, else the only one there."""
    subject = subject_of(verb, lists)
    # A word deep in the clause, as in "I met the owner of the stolen car", need not touch anyone in it.
    if verb not in (word, word.head) and not (word.dep_ == "pobj" and word.head.head == verb):
        return None
    for token in (subject, *event) if subject else event:
        is_part = token == subject or verb in (token.head, token.head.head)
        if is_part and token.lower_ in lists.writers and token.head.dep_ not in ("npadvmod", "appos"):
            return token
    if verb.lower_ in lists.dying_verbs:
        return subject and child(subject, "poss")
    if child(verb, "auxpass") or verb.lower_ in lists.befalling_verbs or verb.lower_ in lists.meeting_verbs:
        return person_behind(subject, lists)
    others = [token for token in event if token.i > verb.i and token.dep_ != "poss" and is_person(token, lists)]
    if not others:
        return person_behind(subject, lists)
    return others[0] if word == verb and others[0].dep_ in OBJECTS else None


def _same_person(subject: Token, pronoun: Token, lists: WordLists) -> bool:
    if pronoun.dep_ != "poss":
        return False
    groups = (lists.first_person, lists.first_plural, lists.second_person, lists.he, lists.she)
    group = next((group for group in groups if pronoun.lower_ in group), lists.other_people)
    return subject.lower_ in group or (subject.pos_ == "PROPN" and pronoun.head.lower_ not in lists.parts)
