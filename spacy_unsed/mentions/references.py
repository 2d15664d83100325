"""The words of a parsed Doc that refer to people, and the speech that they are the subject of, as plain data."""

from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from spacy.attrs import LOWER, POS, SENT_START
from spacy.parts_of_speech import PROPN
from spacy.strings import get_string_id
from spacy.tokens import Doc, Token

from .lists import WordLists, lists_for
from .syntax import OBJECTS, SUBJECTS, VERBAL, child, following, subject_of


class Gender(Enum):
    """Which pronoun a person takes."""

    HE = auto()
    SHE = auto()


class Form(Enum):
    """What sort of word refers to a person."""

    NAME = auto()
    NOUN = auto()
    FIRST = auto()
    SECOND = auto()
    THIRD = auto()
    REFLEXIVE = auto()


class Function(Enum):
    """What a reference does in its sentence."""

    SUBJECT = auto()
    """Of a main clause."""
    INNER_SUBJECT = auto()
    OBJECT = auto()
    OWNER = auto()
    ADDRESS = auto()
    THING = auto()
    """In a place where few people's names stand: "in London", "my Kindle"."""
    OTHER = auto()


class Reference(NamedTuple):
    """A name, a pronoun, or a noun for a person. Places are offsets of characters."""

    start: int
    end: int
    text: str
    form: Form
    gender: Gender | None
    function: Function
    sentence: int
    """Where its sentence starts."""
    anchor: int | None
    """For a pronoun, the subject of its verb, which "him" cannot be and "himself" must be. For a noun, its owner."""


class Saying(NamedTuple):
    """A verb of speech, and where its subject is."""

    verb: int
    subject: int
    reports: bool
    """Whether it reports speech itself, as in "she replied that she had not"."""


def find_references(doc: Doc, lists: WordLists, place: Callable[[int], int]) -> tuple[list[Reference], list[Saying]]:
    """`place` turns an offset in the Doc into one in the whole text."""
    columns = doc.to_array([LOWER, POS, SENT_START, "IS_TITLE"])
    listed = _listed(doc.lang_)
    lower = columns[:, 0]
    is_listed = listed[listed.searchsorted(lower) % len(listed)] == lower
    places = np.flatnonzero(is_listed | (columns[:, 1] == PROPN) | (columns[:, 3] == 1))
    openings = np.maximum.accumulate(np.where(columns[:, 2] == 1, np.arange(len(doc)), 0))
    references: list[Reference] = []
    sayings: list[Saying] = []
    covered = 0
    for i, opening in zip(places.tolist(), openings[places].tolist(), strict=True):
        if i < covered:
            continue
        first = last = doc[i]
        text = first.lower_
        if text in lists.speech_verbs and first.pos_ != "PROPN":
            if subject := _speaker(first, lists):
                sayings.append(Saying(place(first.idx), place(subject.idx), _reports(first, lists)))
            continue
        if name_end := _end_of_name(first, lists):
            last, form, gender = name_end, Form.NAME, None
        elif found := _word_for_person(first, lists):
            form, gender = found
        else:
            continue
        covered = last.i + 1
        written = first.text if last is first else " ".join(doc[i:covered].text.split())
        function = _function(first, last, form, lists)
        start, end, sentence = place(first.idx), place(last.idx + len(last) - 1) + 1, place(doc[opening].idx)
        anchor = _anchor(first, form, function, lists)
        tied = place(anchor.idx) if anchor else None
        references.append(Reference(start, end, written, form, gender, function, sentence, tied))
    return references, sayings


def may_have_names(doc: Doc, lists: WordLists) -> bool:
    """A quick test that spares most reviews the search for people."""
    pos, capital = doc.to_array([POS, "IS_TITLE"]).T
    return any(_end_of_name(doc[i], lists) for i in np.flatnonzero((pos == PROPN) | (capital == 1)).tolist())


@cache
def _listed(lang: str) -> NDArray[np.uint64]:
    lists = lists_for(lang)
    words = lists.first_person | lists.second_person | lists.he | lists.she | lists.speech_verbs
    return np.array(sorted(map(get_string_id, words | lists.women | lists.men | lists.beings)), dtype=np.uint64)


def _speaker(word: Token, lists: WordLists) -> Token | None:
    if word.pos_ == "NOUN" and word.head.pos_ == "AUX":
        # '"No," was her answer.'
        return child(word, "poss")
    is_verb = word.pos_ in VERBAL or (word.i and word.nbor(-1).is_quote)
    return subject_of(word, lists) if is_verb and not child(word, "neg", "auxpass") else None


def _reports(verb: Token, lists: WordLists) -> bool:
    for word in verb.doc[verb.i + 1 : verb.i + 6]:
        if word.is_punct:
            break
        if word.lower_ in lists.reporting:
            return True
    return False


def _word_for_person(token: Token, lists: WordLists) -> tuple[Form, Gender | None] | None:
    text = token.lower_
    if text in lists.he or text in lists.she:
        return Form.REFLEXIVE if text in lists.reflexives else Form.THIRD, Gender.HE if text in lists.he else Gender.SHE
    if text in lists.first_person:
        return Form.FIRST, None
    if text in lists.second_person:
        return Form.SECOND, None
    # "Her sister Jane" is one person, and so is "she was a good girl".
    if (
        token.tag_ not in ("NN", "NNP")
        or token.dep_ in ("compound", "attr", "appos")
        or token.lower_ not in lists.people
    ):
        return None
    if (after := following(token)) and after.pos_ == "PROPN":
        return None
    return Form.NOUN, Gender.SHE if text in lists.women else Gender.HE if text in lists.men else None


def _end_of_name(first: Token, lists: WordLists) -> Token | None:
    """The last token of the name that starts at `first`, if one does."""
    names = lists.names
    if first.lower_ in lists.first_person:
        return None
    if first.lower_ in names.not_names and first.lower_ not in names.titles:
        return None
    if first.lower_ in lists.people and first.i and first.nbor(-1).tag_ == "PRP$" and first.dep_ != "compound":
        return None
    is_title = first.lower_.rstrip(".") in names.titles and first.text[0].isupper()
    if not is_title and not _is_name_word(first, lists):
        return None
    last = first
    after = following(first)
    if is_title and after and after.text == ".":
        after = following(after)
    while after and after.i - first.i < 8:
        if after.text[0].isupper() and (_is_name_word(after, lists) or (is_title and last is first and after.is_alpha)):
            if after.lower_ in lists.first_person or (not is_title and after.lower_.rstrip(".") in names.titles):
                break
            last = after
        elif after.lower_ not in names.particles:
            break
        after = following(after)
    # "Sir" alone is no name, but "the Queen" is.
    if is_title and last is first and not (first.i and first.nbor(-1).pos_ == "DET"):
        return None
    return last


def _is_name_word(token: Token, lists: WordLists) -> bool:
    text = token.text
    if not text[0].isupper() or not text.rstrip(".").replace("'", "").replace("’", "").isalpha():
        return False
    if token.pos_ == "PROPN":
        return True
    is_opening = token.is_sent_start or not token.i or token.nbor(-1).is_punct
    if token.lower_ in lists.names.male or token.lower_ in lists.names.female:
        return not is_opening or token.pos_ not in VERBAL
    return token.is_title and not is_opening and token.pos_ in ("NOUN", "ADJ") and token.dep_ != "amod"


def _function(first: Token, last: Token, form: Form, lists: WordLists) -> Function:
    root = last if last is first else first.doc[first.i : last.i + 1].root
    label = root.dep_
    if form is Form.NAME and first.i:
        if _is_set_off(first, last, lists):
            return Function.ADDRESS
        if label == "compound" or first.nbor(-1).lower_ in lists.before_things:
            return Function.THING
    # After "Jane and Mary", neither is the likelier "she".
    is_joined = (joined := child(root, "conj")) is not None and joined.pos_ == "PROPN"
    if label in SUBJECTS and not is_joined:
        verb = root.head
        while verb.dep_ == "conj":
            verb = verb.head
        is_main = verb.dep_ == "ROOT" or (verb.dep_ == "ccomp" and verb.i < verb.head.i)
        return Function.SUBJECT if is_main else Function.INNER_SUBJECT
    return Function.OWNER if label == "poss" else Function.OBJECT if label in OBJECTS else Function.OTHER


def _anchor(word: Token, form: Form, function: Function, lists: WordLists) -> Token | None:
    if form is Form.NOUN:
        return child(word, "poss")
    if form in (Form.THIRD, Form.REFLEXIVE) and function in (Function.OBJECT, Function.OTHER):
        return subject_of(word.head.head if word.dep_ == "pobj" else word.head, lists)
    return None


def _is_set_off(first: Token, last: Token, lists: WordLists) -> bool:
    """Whether punctuation stands on both sides, as in "Come, my dear Jane, and see". A name alone is an answer."""
    doc, start = first.doc, first.i
    if last.i + 1 == len(doc) or (after := doc[last.i + 1].text) not in (",", ".", "!", "?", ";", "--", "—"):
        return False
    while start and (doc[start - 1].lower_ in lists.before_addresses or doc[start - 1].is_space):
        start -= 1
    if not start or not (before := doc[start - 1]).is_punct or child(last, "conj", "relcl"):
        return False
    return after == "," or not before.is_quote or start < first.i
