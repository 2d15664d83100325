"""Any string as a Doc."""

import re
from itertools import pairwise

from spacy.language import Language
from spacy.tokens import Doc

_LONG_RUN = re.compile(r"(?<!\S)(?!https?://)\S{200,}")
_RUN_PIECE = 50


def tokenise(nlp: Language, text: str) -> Doc:
    text = text.encode(errors="replace").decode()
    # spaCy's tokenizer is quadratic on a long run of emoji or punctuation, so it gets such runs in pieces.
    cuts = [cut for run in _LONG_RUN.finditer(text) for cut in range(*run.span(), _RUN_PIECE)]
    pieces = [nlp.tokenizer(text[start:end]) for start, end in pairwise([0, *cuts, len(text)])]
    if not cuts:
        return pieces[0]
    words, spaces = zip(*((token.text, bool(token.whitespace_)) for piece in pieces for token in piece), strict=True)
    return Doc(nlp.vocab, list(words), list(spaces))
