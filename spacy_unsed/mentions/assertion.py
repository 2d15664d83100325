"""Whether a text says that a feeling or an event is so, rather than denying, asking about or foretelling it.

The detector has already taken away what follows a negator, a condition or a wish. The rest needs the parse.
"""

from spacy.tokens import Token

from .lists import WordLists
from .syntax import PREDICATES, child

_COMPLEMENTS = (*PREDICATES, "dobj", "xcomp", "ccomp", "conj")
_FINITE = ("VBD", "VBP", "VBZ")


def is_denied(word: Token, feeler: Token | None, lists: WordLists) -> bool:
    """As in "no one was afraid" and "unmoved by any feeling of remorse"."""
    if feeler and feeler.left_edge.lower_ in lists.no_one:
        return True
    nouns = (word, word.head.head) if word.dep_ == "pobj" and word.head.head.pos_ == "NOUN" else (word,)
    return any(modifier.lower_ in lists.any for noun in nouns for modifier in noun.lefts)


def is_only_possible(word: Token, feeler: Token, lists: WordLists) -> bool:
    """As in "are you angry?" and "she will be glad". But "I shall be glad to come" tells what is felt now."""
    verb = _tensed(word)
    return _is_asked(word, verb, lists) or (feeler.lower_ not in lists.writers and _is_foretold(verb, lists))


def has_happened(verb: Token, lists: WordLists) -> bool:
    """What is only asked about or supposed is no event, though what "would not" or "could not" be done is."""
    if _is_in_question(verb):
        return False
    return child(verb, "neg") is not None or not any(word.lower_ in lists.supposing for word in verb.lefts)


def _tensed(word: Token) -> Token:
    """The verb whose tense and mood hold for a feeling. None reaches "her fear" or "the frightened child"."""
    while word.dep_ in _COMPLEMENTS and word.tag_ not in _FINITE:
        if any(left.dep_ in ("aux", "auxpass", "poss") and left.tag_ not in ("TO", "VB") for left in word.lefts):
            break
        word = word.head
    return word


def _is_foretold(verb: Token, lists: WordLists) -> bool:
    if verb.lower_ in lists.going:
        return child(verb, "xcomp") is not None
    # In "she would not stop crying", the modal tells of a refusal.
    return any(aux.tag_ == "MD" and aux.lower_ in lists.foretelling for aux in verb.lefts) and not child(verb, "neg")


def _is_asked(word: Token, verb: Token, lists: WordLists) -> bool:
    """Such a question opens with its verb. "Why are you angry?" takes the anger for granted."""
    if (mark := child(verb, "mark")) and mark.lower_ in lists.whether:
        return True
    helper = child(verb, "aux", "auxpass") or verb
    if helper.pos_ != "AUX":
        return False
    opens = helper.is_sent_start or (before := helper.nbor(-1)).is_punct or before.is_space or before.dep_ == "cc"
    subject = child(verb, "nsubj", "nsubjpass")
    return opens and (subject is None or subject.i > helper.i) and _is_in_question(word)


def _is_in_question(word: Token) -> bool:
    for token in word.doc[word.i + 1 : word.sent.end]:
        if token.is_punct and token.text in ".!?":
            return token.text == "?"
    return False
