"""Questions about a dependency parse, in the labels of spaCy's English pipelines."""

from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, Token

from .lists import WordLists

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
OBJECTS = ("dobj", "dative")
NOMINAL = ("NOUN", "PROPN", "PRON")
VERBAL = ("VERB", "AUX")
PREDICATES = ("acomp", "attr", "oprd")

_MODIFIERS = ("amod", "acl", "relcl", "appos")
_CONTROLLED = ("xcomp", "oprd", "acomp", "ccomp")
_SHARING_A_SUBJECT = (*PREDICATES, "conj", "xcomp", "advcl", "pcomp", "prep", "pobj", "dobj", "advmod", "amod", "dep")
_IN_A_NOUN_PHRASE = ("det", "predet", "poss", "amod", "compound", "nummod", "nmod")
_CLAUSES = ("ROOT", "conj", "advcl", "ccomp", "relcl", "parataxis")
_BREAKS = frozenset([";", ":", "--", "—", "–", '"', "“", "”"])
_LONGEST_PHRASE = 60
"""Tokens. A parse that runs on for longer has gone wrong."""
LONGEST_SENTENCE = 200
"""Tokens. Each feeling takes some walks through its sentence, so the time grows with the square of this."""


def with_short_sentences(doc: Doc) -> Doc:
    """The Doc itself, or a copy in which each sentence that is too long, such as a list of words, is cut up."""
    if len(doc) <= LONGEST_SENTENCE:
        return doc
    cuts = [cut for sentence in doc.sents for cut in range(sentence.start, sentence.end, LONGEST_SENTENCE)[1:]]
    if not cuts:
        return doc
    columns: list[int | str] = ["HEAD", "DEP", "POS", "TAG"]
    parse: Any = doc.to_array(columns)
    places = np.arange(len(doc))
    own, heads = (np.searchsorted(cuts, ends, "right") for ends in (places, places + parse[:, 0].astype(np.int64)))
    parse[own != heads, :2] = 0, doc.vocab.strings["ROOT"]
    copy = Doc(doc.vocab, [token.text for token in doc], [bool(token.whitespace_) for token in doc])
    return copy.from_array(columns, parse)


def child(token: Token, *labels: str) -> Token | None:
    for candidate in token.children:
        if candidate.dep_ in labels:
            return candidate
    return None


def following(token: Token) -> Token | None:
    """The next token of the sentence, past line breaks and the underscores that mark italics."""
    doc = token.doc
    for i in range(token.i + 1, len(doc)):
        after = doc[i]
        if after.is_sent_start:
            return None
        if not after.is_space and after.text != "_":
            return after
    return None


def first_conjunct(token: Token) -> Token:
    """ "Sad" for "angry" in "sad and angry", but a verb for itself."""
    while token.dep_ == "conj" and token.head.pos_ not in VERBAL and not child(token, *SUBJECTS):
        token = token.head
    return token


def is_person(token: Token, lists: WordLists) -> bool:
    if token.lower_ in lists.people:
        return True
    return token.pos_ == "PROPN" or (token.pos_ == "NOUN" and token.is_title and not token.is_sent_start)


def person_behind(token: Token | None, lists: WordLists) -> Token | None:
    """The token if it is a person, or the owner of "her heart" or "the eyes of the child"."""
    if token is None or is_person(token, lists):
        return token
    if token.lower_ in lists.quantities:
        return person_behind(object_of(token, ("of",)), lists)
    if token.lower_ in lists.parts:
        return child(token, "poss") or person_behind(object_of(token, ("of",)), lists)
    return None


def object_of(token: Token, prepositions: frozenset[str] | tuple[str, ...]) -> Token | None:
    """The noun of the first phrase under `token` that starts with one of the prepositions."""
    for preposition in token.children:
        if preposition.lower_ in prepositions and (noun := child(preposition, "pobj")):
            return noun
    return None


def antecedent(token: Token, lists: WordLists) -> Token:
    """The noun that "who" or "which" stands for, and any other token itself."""
    if token.lower_ in lists.relatives:
        verb = token.head
        while verb.dep_ in ("conj", "xcomp", "prep", "nsubj"):
            verb = verb.head
        if verb.dep_ == "relcl":
            return verb.head
    return token


def subject_of(token: Token, lists: WordLists) -> Token | None:
    """What a word is said of, through conjuncts, infinitives, participles and relative clauses."""
    while True:
        if subject := inverted_subject(token, lists) or child(token, *SUBJECTS):
            return antecedent(subject, lists)
        label, head = token.dep_, token.head
        if label in ("advcl", "conj", "amod", "acl") and (tagged := _after_tag(token, lists)):
            return tagged
        if label in _MODIFIERS and head.pos_ in NOMINAL:
            return head
        if label in _CONTROLLED and (controller := child(head, *OBJECTS)) and controller.i < token.i:
            return antecedent(controller, lists)
        if head.i == token.i or (label not in _SHARING_A_SUBJECT and label != "npadvmod"):
            return None
        token = head


def _after_tag(word: Token, lists: WordLists) -> Token | None:
    """In '"Yes," said the man, well pleased', the parser may hang "pleased" inside the quotation."""
    for i in range(word.i - 1, max(word.i - 10, 0), -1):
        before = word.doc[i]
        if before.is_quote or before.is_sent_start:
            break
        if speaker := inverted_subject(before, lists):
            return speaker
    return None


def inverted_subject(verb: Token, lists: WordLists) -> Token | None:
    """The speaker in '"No," said his wife', which the parser often takes for an object."""
    if verb.lower_ not in lists.speech_verbs or not verb.i:
        return None
    before = verb.nbor(-1)
    if before.is_space and before.i:
        before = before.nbor(-1)
    if not before.is_quote:
        return None
    noun = following(verb)
    while noun and noun.dep_ in _IN_A_NOUN_PHRASE and noun.i < noun.head.i:
        noun = noun.head
    return noun if noun and (noun.pos_ in NOMINAL or noun.is_title) else None


def noun_phrase(noun: Token) -> Span:
    """A noun with the words before it, and those that "and" joins to it."""
    start = min((word.left_edge.i for word in noun.lefts if word.dep_ in _IN_A_NOUN_PHRASE), default=noun.i)
    last = noun
    while last.dep_ not in ("poss", "appos") and (joined := child(last, "conj")) and joined.pos_ in NOMINAL:
        last = joined
    return trimmed(noun.doc[start : last.i + 1]) or noun.doc[noun.i : noun.i + 1]


def phrase(head: Token, start: int | None = None) -> Span | None:
    """All that hangs on `head`, from `start` if given, as far as a dash, semicolon or quotation mark."""
    doc = head.doc
    if start is None:
        start = head.i
        while start > max(head.left_edge.i, head.i - _LONGEST_PHRASE) and doc[start - 1].text not in _BREAKS:
            start -= 1
    end, limit = max(head.i, start) + 1, min(head.right_edge.i + 1, head.i + _LONGEST_PHRASE)
    while end < limit and not _ends_phrase(doc[end]):
        end += 1
    return trimmed(doc[start:end])


def extended(span: Span) -> Span:
    """With the "of" phrases and participles that run on from it, which the parser often hangs too high."""
    after = following(span[-1])
    while after and after.i - span.start < _LONGEST_PHRASE and (after.dep_ == "prep" or after.tag_ in ("VBG", "VBN")):
        more = phrase(after, after.i)
        if more is None:
            break
        span = span.doc[span.start : more.end]
        after = following(span[-1])
    return span


def _ends_phrase(token: Token) -> bool:
    if token.text == ",":
        # A comma inside a list goes on; one before a new clause does not.
        after = following(token)
        if after is None or after.pos_ in VERBAL:
            return True
        return clause_head(after).i > token.i or (after.dep_ == "cc" and after.head.pos_ in VERBAL)
    if token.dep_ == "cc":
        joined = [word for word in token.head.rights if word.dep_ == "conj" and word.i > token.i]
        return bool(joined) and joined[0].pos_ in VERBAL and child(joined[0], *SUBJECTS) is not None
    # Marks around a title or a word are part of the phrase, and those that end a speech are not.
    return token.nbor(-1).is_punct if token.is_quote else token.text in _BREAKS


def clause_head(token: Token) -> Token:
    while token.dep_ != "ROOT" and token.head.i != token.i:
        if token.dep_ in _CLAUSES and (token.pos_ in VERBAL or child(token, *SUBJECTS)):
            break
        token = token.head
    return token


def clause(head: Token) -> Span:
    """A verb with its own words, less the clauses that are joined or subordinate to it."""
    start, end = head.i, head.i + 1
    for word in reversed(list(head.lefts)):
        if _starts_another(word) or word.dep_ in ("ccomp", "mark"):
            break
        start = word.left_edge.i
    for word in head.rights:
        if _starts_another(word):
            break
        end = word.right_edge.i + 1
    start, end = max(start, head.i - _LONGEST_PHRASE), min(end, head.i + _LONGEST_PHRASE)
    return trimmed(head.doc[start:end]) or head.doc[head.i : head.i + 1]


def _starts_another(word: Token) -> bool:
    if word.dep_ in ("conj", "cc"):
        return word.head.pos_ in VERBAL
    return word.dep_ in ("advcl", "parataxis") or word.text in _BREAKS


def trimmed(span: Span) -> Span | None:
    """Without the punctuation, spaces and conjunctions at its ends."""
    doc, start, end = span.doc, span.start, span.end
    while start < end and _is_filler(doc[start]):
        start += 1
    while start < end and _is_filler(doc[end - 1]):
        end -= 1
    return doc[start:end] if start < end else None


def _is_filler(token: Token) -> bool:
    return (token.is_punct and token.text != "%") or token.is_space or token.is_quote or token.dep_ == "cc"
