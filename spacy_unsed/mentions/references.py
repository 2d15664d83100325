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
from .syntax import OBJECTS, SUBJECTS, VERBAL, following, subject_of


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
    subject: int | None
    """Where the subject of its own verb is, which "him" cannot be and "himself" must be."""


class Saying(NamedTuple):
    """A verb of speech, and where its subject is."""

    verb: int
    subject: int | None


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
            if first.pos_ in VERBAL or (i and doc[i - 1].is_quote):
                subject = subject_of(first, lists)
                sayings.append(Saying(place(first.idx), place(subject.idx) if subject else None))
            continue
        if name_end := _end_of_name(first, lists):
            last, form, gender = name_end, Form.NAME, None
        elif found := _word_for_person(first, lists):
            form, gender = found
        else:
            continue
        covered = last.i + 1
        written = first.text if last is first else " ".join(doc[i:covered].text.split())
        function, subject = _function(first, last, form, lists)
        start, end, sentence = place(first.idx), place(last.idx + len(last) - 1) + 1, place(doc[opening].idx)
        bound = place(subject.idx) if subject else None
        references.append(Reference(start, end, written, form, gender, function, sentence, bound))
    return references, sayings


@cache
def _listed(lang: str) -> NDArray[np.uint64]:
    lists = lists_for(lang)
    words = lists.first_person | lists.second_person | lists.he | lists.she | lists.speech_verbs
    return np.array(sorted(map(get_string_id, words | lists.women | lists.men | lists.beings)), dtype=np.uint64)


def _word_for_person(token: Token, lists: WordLists) -> tuple[Form, Gender | None] | None:
    text = token.lower_
    if text in lists.he or text in lists.she:
        return Form.REFLEXIVE if text in lists.reflexives else Form.THIRD, Gender.HE if text in lists.he else Gender.SHE
    if text in lists.first_person:
        return Form.FIRST, None
    if text in lists.second_person:
        return Form.SECOND, None
    # "Her sister Jane" is one person, and so is "she was a good girl".
    if token.tag_ != "NN" or token.dep_ in ("compound", "attr", "appos") or token.lower_ not in lists.people:
        return None
    if (after := following(token)) and after.pos_ == "PROPN":
        return None
    return Form.NOUN, Gender.SHE if text in lists.women else Gender.HE if text in lists.men else None


def _end_of_name(first: Token, lists: WordLists) -> Token | None:
    """The last token of the name that starts at `first`, if one does."""
    names = lists.names
    if first.lower_ in names.not_names and first.lower_ not in names.titles:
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


def _function(first: Token, last: Token, form: Form, lists: WordLists) -> tuple[Function, Token | None]:
    root = last if last is first else first.doc[first.i : last.i + 1].root
    label = root.dep_
    if form is Form.NAME and _is_set_off(first, last, lists):
        return Function.ADDRESS, None
    if label in SUBJECTS:
        verb = root.head
        while verb.dep_ == "conj":
            verb = verb.head
        is_main = verb.dep_ == "ROOT" or (verb.dep_ == "ccomp" and verb.i < verb.head.i)
        return Function.SUBJECT if is_main else Function.INNER_SUBJECT, None
    if label == "poss":
        return Function.OWNER, None
    subject = None
    if form in (Form.THIRD, Form.REFLEXIVE):
        subject = subject_of(root.head.head if label == "pobj" else root.head, lists)
    return Function.OBJECT if label in OBJECTS else Function.OTHER, subject


def _is_set_off(first: Token, last: Token, lists: WordLists) -> bool:
    """Whether punctuation stands on both sides, as in "Come, my dear Jane, and see"."""
    doc, start = first.doc, first.i
    if last.i + 1 == len(doc) or doc[last.i + 1].text not in (",", ".", "!", "?", ";", "--", "—"):
        return False
    while start and (
        doc[start - 1].lower_ in lists.endearments or doc[start - 1].lower_ == "my" or doc[start - 1].is_space
    ):
        start -= 1
    return bool(start) and doc[start - 1].is_punct and last.dep_ != "conj"
