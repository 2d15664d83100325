"""Who feels a word's feeling and why, by the construction that the word is in."""

from enum import StrEnum
from typing import NamedTuple

from spacy.tokens import Span, Token

from .causes import as_cause, complement, reason, stated_cause
from .lists import WordLists
from .syntax import (
    NOMINAL,
    OBJECTS,
    PREDICATES,
    SUBJECTS,
    VERBAL,
    antecedent,
    child,
    clause,
    clause_head,
    first_conjunct,
    object_of,
    person_behind,
    subject_of,
    trimmed,
)


class Kind(StrEnum):
    """How a mention gives its feeling."""

    NAMED = "named"
    SHOWN = "shown"
    JUDGED = "judged"
    IMPLIED = "implied"


class Parts(NamedTuple):
    """What a construction says of a feeling."""

    kind: Kind
    experiencer: Token | None = None
    cause: Span | None = None
    voiced: bool = False
    """Whether, with no experiencer stated, it is the feeling of whoever speaks or writes."""


def named_parts(word: Token, lists: WordLists) -> Parts | None:
    """For a word that names or shows a feeling, and otherwise None."""
    text, pos = word.lower_, word.pos_
    if text in lists.nouns and (
        pos in NOMINAL or not (pos == "VERB" or text in lists.verbs or text in lists.adjectives)
    ):
        return _noun(word, lists)
    if text in lists.verbs and not (text in lists.adjectives and pos == "ADJ"):
        return _verb(word, lists)
    if text in lists.adjectives:
        return _felt(word, lists, only_people=text in lists.two_way_adjectives)
    if text in lists.stirring_adjectives:
        return _stirring(word, lists, Kind.NAMED)
    if pos == "ADV":
        return _adverb(word, lists)
    # A user's own emotions have words that no list holds, but "felt" shows what they are.
    first = first_conjunct(word)
    if first.head.lemma_ == "feel" and first.dep_ in (*PREDICATES, "dobj"):
        return _noun(word, lists) if pos == "NOUN" else _felt(word, lists, only_people=True)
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
                return _verb(root, lists)
            cause = stated_cause(root, lists, last) if is_own else as_cause(subject, last, lists)
            return Parts(Kind.NAMED, subject if is_own and subject else word, cause)
    if root.pos_ == "NOUN" and root.dep_ not in PREDICATES:
        return _noun(root, lists) if root.lower_ in lists.nouns else None
    if last.pos_ == "ADP" and len(idiom) > 1 and child(last, "pobj", "pcomp"):
        # The "of" of "tired of" starts the cause.
        last = last.nbor(-1)
    if subject is None and root.pos_ != "NOUN":
        return Parts(Kind.NAMED, None, stated_cause(root, lists, last), voiced=True)
    if person := person_behind(subject, lists):
        return Parts(Kind.NAMED, person, stated_cause(root, lists, last) or as_cause(child(root, "dobj"), root, lists))
    return named_parts(root, lists)


def unnamed_parts(word: Token, event: Span, lists: WordLists) -> Parts:
    """For any other word: an adjective judges a thing, and the rest imply a feeling about their clause."""
    if word.pos_ == "ADJ" and not ((subject := subject_of(word, lists)) and subject.lower_ in lists.writers):
        return _stirring(word, lists, Kind.JUDGED)
    if word.pos_ == "INTJ" or len(event) == 1 or not any(map(str.isalpha, word.text)):
        return Parts(Kind.SHOWN, voiced=True)
    verb = clause_head(word)
    subject = subject_of(verb, lists)
    if word.pos_ == "ADV" and word.head.lower_ in lists.speech_verbs and 0 < word.i - word.head.i <= 3:
        return Parts(Kind.SHOWN, person_behind(subject, lists))
    is_about_another = subject is not None and subject.lower_ in lists.he | lists.she
    return Parts(Kind.IMPLIED, _affected(word, verb, event, lists), event, voiced=not is_about_another)


def _affected(word: Token, verb: Token, event: Span, lists: WordLists) -> Token | None:
    """Whom an event befalls: whoever tells it, if they are in it, and else the person that it is done to."""
    for token in event:
        if token.lower_ in lists.writers:
            return token
    subject = subject_of(verb, lists)
    if verb.lower_ in lists.dying_verbs:
        return subject and child(subject, "poss")
    if child(verb, "auxpass") or verb.lower_ in lists.befalling_verbs or verb.lower_ in lists.meeting_verbs:
        return person_behind(subject, lists)
    if word.pos_ == "VERB":
        return person_behind(child(word, *OBJECTS) or subject_of(word, lists), lists)
    return person_behind(child(word, "poss"), lists)


def _same_person(subject: Token, pronoun: Token, lists: WordLists) -> bool:
    if pronoun.dep_ != "poss":
        return False
    groups = (lists.first_person, lists.first_plural, lists.second_person, lists.he, lists.she)
    group = next((group for group in groups if pronoun.lower_ in group), lists.other_people)
    return subject.lower_ in group or (subject.pos_ == "PROPN" and pronoun.head.lower_ not in lists.parts)


def _verb(word: Token, lists: WordLists) -> Parts:
    text, target = word.lower_, child(word, "dobj")
    if target is None and (joined := child(word, "conj")) and joined.i - word.i == 2 and joined.tag_ == word.tag_:
        # "She loved and admired him".
        target = child(joined, "dobj")
    if target is None and word.dep_ == "relcl" and child(word, "nsubj") and text in lists.feeling_verbs:
        own_subject = child(word, "nsubj")
        target = word.head if own_subject and own_subject.lower_ not in lists.relatives else None
    subject = subject_of(word, lists)
    if text in lists.stirring_verbs:
        if target and target.lower_.endswith(("self", "selves")):
            return Parts(Kind.NAMED, _feeler(subject, lists), stated_cause(word, lists, target))
        if target:
            feeler = antecedent(target, lists)
            return Parts(Kind.NAMED, _feeler(feeler, lists), _stirrer(word, subject, lists))
        if text.endswith("ing") and not (child(word, "prep") and word.pos_ == "VERB" and child(word, "aux")):
            return _stirring(word, lists, Kind.NAMED)
        if word.tag_ in ("VBZ", "VBP", "VB") and not person_behind(subject, lists):
            return _stirring(word, lists, Kind.NAMED)
        return _felt(word, lists, only_people=False)
    if text in lists.showing_verbs:
        cause = stated_cause(word, lists)
        # "She smiled to the door" tells where, not why.
        cause = None if cause and cause[0].lower_ in lists.directions and cause[0].pos_ == "ADP" else cause
        return Parts(Kind.SHOWN, person_behind(subject, lists), cause, voiced=subject is None)
    if child(word, "auxpass", "agent") or (word.tag_ == "VBN" and word.dep_ in ("amod", "acl")):
        agent = child(word, "agent")
        return Parts(Kind.NAMED, agent and child(agent, "pobj"), as_cause(subject, word, lists))
    cause = as_cause(target, word, lists) or stated_cause(word, lists)
    return Parts(Kind.NAMED, _feeler(subject, lists), cause, voiced=subject is None or subject.lower_ == text)


def _feeler(token: Token | None, lists: WordLists) -> Token | None:
    """In a place that only someone who feels can fill, any noun will do, but "what" and "it" show a wrong parse."""
    if token and token.lower_ in lists.nouns:
        return None
    return person_behind(token, lists) or (token if token and token.pos_ == "NOUN" else None)


def _stirrer(word: Token, subject: Token | None, lists: WordLists) -> Span | None:
    return as_cause(subject, word, lists) or stated_cause(word, lists)


def _felt(word: Token, lists: WordLists, only_people: bool) -> Parts:
    """An adjective or participle for the state of what it is said of."""
    subject, first = subject_of(word, lists), first_conjunct(word)
    person = person_behind(subject, lists)
    if subject and not person:
        if first.dep_ == "amod" and (subject.lower_ in lists.parts or subject.lower_ in lists.nouns):
            return Parts(Kind.NAMED, _holder(subject, lists)[0])
        if only_people or subject.lower_ in lists.placeholders:
            return _stirring(word, lists, Kind.NAMED)
        if first.dep_ == "amod":
            return Parts(Kind.NAMED, child(subject, "poss"))
    maker = _maker(first, lists)
    cause = as_cause(maker, word, lists) if maker else None
    if first.dep_ != "amod" or first.i > first.head.i:
        cause = cause or stated_cause(word, lists)
    return Parts(Kind.NAMED, _feeler(subject, lists), cause, voiced=subject is None)


def _maker(word: Token, lists: WordLists) -> Token | None:
    """The subject of "it made me sad" and "it made me feel sad"."""
    if word.dep_ in PREDICATES and word.head.lower_ in lists.linking_verbs and word.head.dep_ in ("ccomp", "xcomp"):
        word = word.head
    verb = word.head
    if verb.lower_ in lists.making_verbs and verb.i < word.i and (child(word, "nsubj") or child(verb, "dobj")):
        return subject_of(verb, lists)
    return None


def _stirring(word: Token, lists: WordLists, kind: Kind) -> Parts:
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
    if verb.lemma_ == "feel" and (person := person_behind(thing, lists)):
        return Parts(Kind.NAMED, person, stated_cause(word, lists))
    if first.dep_ in ("amod", "compound") and verb.i > word.i:
        if verb.dep_ == "dobj" and verb.head.lower_ in lists.meeting_verbs and not person_behind(verb, lists):
            feeler = feeler or person_behind(subject_of(verb.head, lists), lists)
        return Parts(kind, feeler, _described(verb, word), voiced=True)
    return Parts(kind, feeler, as_cause(thing, word, lists) or stated_cause(word, lists), voiced=True)


def _described(noun: Token, adjective: Token) -> Span | None:
    """The "drop" of "a terrifying drop"."""
    while noun.dep_ == "compound" and noun.head.i > noun.i:
        noun = noun.head
    start = min((word.left_edge.i for word in noun.lefts if word.dep_ == "compound"), default=noun.i)
    return trimmed(noun.doc[max(start, adjective.i + 1) : noun.i + 1])


def _adverb(word: Token, lists: WordLists) -> Parts | None:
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
        return Parts(Kind.NAMED, None, _rest_of_clause(verb, word.i, word.i + 1), voiced=True)
    return Parts(Kind.NAMED, person, reason(word, lists))


def _rest_of_clause(verb: Token, start: int, end: int) -> Span | None:
    """The longer side of a clause, without the aside from `start` to `end`."""
    whole, doc = clause(verb), verb.doc
    sides = (
        doc[whole.start : max(whole.start, min(start, whole.end))],
        doc[min(max(end, whole.start), whole.end) : whole.end],
    )
    return trimmed(max(sides, key=len))


def _noun(word: Token, lists: WordLists) -> Parts:
    kind = Kind.SHOWN if word.lower_ in lists.showing_nouns else Kind.NAMED
    first = first_conjunct(word)
    owner = child(word, "poss") or child(first, "poss")
    of = object_of(word, ("of",))
    # "To her horror, the door was open".
    is_aside = first.dep_ == "pobj" and first.head.lower_ == "to" and first.head.head.pos_ in VERBAL
    is_aside = is_aside and (first.head.i < first.head.head.i or first.head.nbor(-1).text == ",")
    if not owner and of and (is_aside or word.lower_ not in lists.directed_nouns):
        owner = person_behind(of, lists)
    if is_aside and owner:
        return Parts(kind, owner, _rest_of_clause(first.head.head, first.head.i, first.head.right_edge.i + 1))
    holder, giver = _holder(word, lists)
    feeler = antecedent(owner, lists) if owner else holder
    cause = complement(word, lists)
    if cause and feeler and cause.start <= feeler.i < cause.end and feeler.i - cause.start <= 3:
        cause = None
    if (
        not cause
        and (verb := child(word, "relcl") or child(word.head.head, "relcl"))
        and verb.lower_ in lists.having_verbs
    ):
        cause = complement(verb, lists)
    cause = cause or as_cause(giver, word, lists) or reason(word, lists)
    return Parts(kind, feeler, cause, voiced=first.dep_ in ("attr", "ROOT") and not child(first.head, "expl"))


def _holder(noun: Token, lists: WordLists) -> tuple[Token | None, Token | None]:
    """Who has the feeling that a noun names, and what gives it to them."""
    noun = first_conjunct(noun)
    if (place := object_of(noun, lists.meeting_places)) and place.lower_ in lists.parts:
        return person_behind(place, lists), None
    while noun.dep_ == "pobj" and noun.head.lower_ == "of" and _holds_feeling(noun.head.head, lists):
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


def _holds_feeling(noun: Token, lists: WordLists) -> bool:
    return noun.lower_ in lists.vessels or noun.lower_ in lists.nouns


def _through_verb(verb: Token, lists: WordLists) -> tuple[Token | None, Token | None]:
    """As `_holder`, for the verb that the feeling is the object of."""
    subject = subject_of(verb, lists)
    if verb.lower_ in lists.giving_verbs:
        receiver = object_of(verb, lists.receiving_prepositions | lists.meeting_places)
        # The parser seldom tells the two objects of "it caused the passengers anxiety" apart.
        candidates = (*(word for word in verb.rights if word.dep_ in OBJECTS), receiver)
        return next(filter(None, (person_behind(word, lists) for word in candidates)), None), subject
    if verb.lower_ in lists.having_verbs:
        return person_behind(subject, lists), None
    # "She saw fear in his eyes".
    place = object_of(verb, lists.meeting_places)
    return (person_behind(place, lists) if place and place.lower_ in lists.parts else None), None
