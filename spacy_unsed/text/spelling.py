"""From a run of characters to words, in the same way for building tables and for using them.

The run is either the text between two spaces or one of spaCy's tokens; both give the same words.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import product

from ..language.cues import Cues

# Marks that are not words. None of them can be mistaken for one, since a word starts with a letter.
MARKS = {"hyphen": "-", "pause": ",", "stop": ".", "question": "?", "exclamation": "!", "line": "\n"}
DASH = "--"
"""How to read a hyphen that a space follows: it ends a clause instead of joining two words."""
MAX_WORD = 60
BLANK_LINE = r"\n[ \t\r]*+\n"

EMOJI = "[\u203c\u2049\u231a-\u23ff\u2600-\u27bf\u2b50\u2b55\U0001f300-\U0001f3fa\U0001f400-\U0001faff]"
# Python's \w leaves out combining marks, without which Indic, Arabic and Hebrew words fall apart.
_LETTERS = r"[^\W\d_][a-z]*+(?:[^\W\d_]++|[\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff])*+"
_ADDRESS = (
    r"(?i:(?:https?://|www\.)\S*[^\s.,!?)]|(?<![\w.+-])[\w.+-]{1,64}+@[\w-]++(?:\.[\w-]++)++|(?<!\w)(?:@|/?[ur]/)\w++"
    r"|(?<![\w.-])(?:[\w-]{1,63}+\.){1,5}(?:com|org|net|edu|gov|io|co|uk|ly|info|html?|jpe?g|png|gif|pdf)\b(?:/\S*)?)"
)
_APOSTROPHES = str.maketrans(dict.fromkeys("’‘ʼ`´", "'") | dict.fromkeys("\u00ad\u200b\u2060\ufeff"))
_SLICE = 500
_SYMBOL = re.compile(r"[+$%&*=@^~£€]|(?<=\w)#|\d+")
_JOINED_WORDS = re.compile(f"{_LETTERS}'{_LETTERS}")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_STRETCH = re.compile(r"(.)\1\1+")
_ECHO = re.compile(r"(..)\1{2,}")


class Speller:
    """Finds the words, emoji and marks in a run, by a language's cues."""

    def __init__(self, cues: Cues, literals: Collection[str] = ()) -> None:
        """`literals` are numbers, symbols and handles that count as words, because a user listed them."""
        self.respellings, self.abbreviations = cues.respellings, cues.abbreviations
        self.spelling = cues.spelling
        self.emoticons = {word for word, *rest in cues.glosses if not rest and _is_emoticon(word)}
        self._unusual = {*self.respellings, *map(str.lower, self.emoticons)}
        faces = _any_of(map(_face_pattern, _longest_first(self.emoticons)))
        openers = _any_of(sorted({re.escape(face[0]) for face in self.emoticons}))
        listed = _any_of(re.escape(text) + (r"\b" if text[-1].isalnum() else "") for text in _longest_first(literals))
        abbreviations = _any_of(map(re.escape, cues.abbreviations))
        literal = rf"(?P<literal>(?i:{listed}))"
        dotted = rf"(?P<address>{_ADDRESS})|(?P<abbreviation>(?i:{abbreviations})\.)"
        rest = (
            rf"(?P<face>(?={openers})(?:{faces})(?![^\W_]))"
            rf"|(?P<word>#?{_LETTERS}(?:'{_LETTERS})*+)|(?P<emoji>{EMOJI})|(?P<number>\d++(?:[.,:]\d++)*+[^\W_]*+)"
            rf"|(?P<stop>[.。।\u2029]|{BLANK_LINE})|(?P<question>\?)|(?P<exclamation>!)|(?P<line>\n)"
            r"|(?P<pause>[,;:()\[\]—–]|--++)|(?P<hyphen>-)"
        )
        self._kinds = re.compile(f"{literal}|{dotted}|{rest}")
        self._pieces = _without_groups(f"{literal}|{dotted}|{rest}")
        # Looking for addresses is the slow part, and most runs cannot hold one.
        self._undotted_pieces = _without_groups(f"{literal}|{rest}")

    def is_plain(self, word: str, known: bool) -> bool:
        """Whether `read` is sure to leave these letters, in lower case, as they are. A quick test, for speed."""
        return word not in self._unusual and not _STRETCH.search(word) and (known or not _ends_in_repeat(word))

    def split(self, run: str, ranks: Mapping[str, int] | None = None) -> list[str]:
        """The words, emoji, emoticons and marks in `run`, with their case.

        `ranks`, the known words by frequency, lets stretched words and hashtags be read.
        """
        return [word for piece in self.pieces(run) for word in self.read(piece, ranks)]

    def pieces(self, run: str) -> list[str]:
        """Its words, marks, numbers and addresses as they are written. Each reads the same when it stands alone."""
        if not run.isascii():
            run = run.translate(_APOSTROPHES)
            # Normalizing takes quadratic time over a run of combining marks, and no word is as long as a slice.
            run = "".join([unicodedata.normalize("NFKC", run[i : i + _SLICE]) for i in range(0, len(run), _SLICE)])
        elif run.isalpha():
            return [run]
        # Each of "l'eau" and "Jane's" is rare, but their parts have come before.
        if "'" in run and _JOINED_WORDS.fullmatch(run) and run.replace("'", "").lower() not in self.respellings:
            return self._apart(run)
        pattern = self._pieces if "." in run or "/" in run or "@" in run else self._undotted_pieces
        return pattern.findall(run.replace("`", "'"))

    def read(self, piece: str, ranks: Mapping[str, int] | None) -> list[str]:
        """The words of one of the `pieces`. Numbers and addresses have none."""
        if piece.isalpha() and piece not in self.emoticons:
            return self._words(piece, ranks)
        match = self._kinds.match(piece)
        kind = match.lastgroup if match else None
        if kind == "word":
            return self._words(piece, ranks)
        if kind in MARKS:
            return [MARKS[kind]]
        if kind == "abbreviation" and piece[:-1].isalpha():
            return [piece[:-1]]
        if kind == "face":
            return [self._face(piece)]
        return [piece] if kind in ("emoji", "literal") else []

    def _words(self, text: str, ranks: Mapping[str, int] | None) -> list[str]:
        hashtag = text[0] == "#"
        text = text.removeprefix("#")
        lower = text.lower()
        if respelt := self.respellings.get(lower.replace("'", "")):
            return [respelt[0].title() if text[0].isupper() else respelt[0], *respelt[1:]]
        if "'" in text:
            return [word for part in self._apart(text) for word in self._words(part, ranks)]
        if ranks is None:
            return [text]
        if plain := _unstretched(lower, ranks):
            return list(self.respellings.get(plain, [text if plain == lower else plain]))
        if len(text) <= MAX_WORD:
            parts = camel_parts(text) if hashtag else [text]
            if len(parts) == 1 and hashtag:
                parts = _segmented(lower, ranks, self.respellings.__contains__)
            if len(parts) > 1:
                return [word for part in parts for word in self._words(part.lower(), ranks)]
        return [text]

    def _apart(self, text: str) -> list[str]:
        head, *rest = text.split("'", 3)
        if rest[0] in ("t", "T") and head[-1:] in ("n", "N") and "nt" in self.respellings:
            head, rest[0] = head[:-1], "nt"
        return [part.replace("'", "") for part in (head, *rest) if part]

    def _face(self, text: str) -> str:
        if text in self.emoticons:
            return text
        face = text.rstrip(text[-1]) + text[-1]
        return face if face in self.emoticons else face[:-2] + face[-1]


def speller_for(cues: Cues, entries: Iterable[str], literal: bool = False) -> Speller:
    """A speller that keeps the numbers, symbols and handles in a user's entries, as in "1 star", "$$$" and "C++".

    A `literal` one, like that of the first release, drops the symbols that a word has around it.
    """
    plain, runs = Speller(cues), [run for entry in entries for run in entry.split()]
    literals = {piece for run in runs if not plain.split(run) for piece in re.findall(r"[@\w]+|\S", run.lower())}
    if not literal:
        worded = (
            run for run in runs if any(word.isalpha() for word in plain.split(run)) and run not in plain.emoticons
        )
        literals.update(symbol for run in worded for symbol in _SYMBOL.findall(run))
    return Speller(cues, literals) if literals else plain


def camel_parts(text: str) -> list[str]:
    """ "SoScared" and "NHSWorker" have two parts each."""
    return _CAMEL.split(text)


def _is_emoticon(word: str) -> bool:
    return word.isascii() and not (word.isalpha() and word.islower())


def _longest_first(texts: Collection[str]) -> list[str]:
    return sorted(texts, key=lambda text: (-len(text), text))


def _any_of(patterns: Iterable[str]) -> str:
    return "|".join(patterns) or "(?!)"


def _without_groups(pattern: str) -> re.Pattern[str]:
    """So that `findall` gives plain strings, which is several times as fast as making matches."""
    return re.compile(re.sub(r"\(\?P<\w+>", "(?:", pattern))


def _face_pattern(face: str) -> str:
    """With or without a nose, and with any number of mouths."""
    start = r"(?<![^\W_])" if face[0].isalnum() else r"(?<!\S)" if face[0] in "()" else ""
    nose = "-?" if face[:-1].endswith((":", ";", "=", "'")) and not face[0].isalpha() else ""
    return f"{start}{re.escape(face[:-1])}{nose}{re.escape(face[-1])}{{1,12}}+"


def _ends_in_repeat(word: str) -> bool:
    return word[-1:] == word[-2:-1] or word[-3:-1] == word[-5:-3]


def _unstretched(word: str, ranks: Mapping[str, int]) -> str | None:
    """The commonest known word that "sooo", "happyy" or "hahahaha" may stand for."""
    if _STRETCH.search(word):
        return min((w for w in _shortenings(word) if w in ranks), key=ranks.__getitem__, default=None)
    if word in ranks:
        return word
    if not _ends_in_repeat(word):
        return None
    shorter = word[:-1] if word[-2:] == word[-1] * 2 else _ECHO.sub(r"\1\1", word)
    return shorter if shorter in ranks else None


def _shortenings(word: str) -> Iterator[str]:
    parts = _STRETCH.split(word)
    if len(parts) <= 13:
        # The odd parts are the stretched letters.
        yield from map("".join, product(*[(p, p * 2) if i % 2 else (p,) for i, p in enumerate(parts)]))


def _segmented(tag: str, ranks: Mapping[str, int], respelt: Callable[[str], bool]) -> list[str]:
    """The likeliest words that spell a hashtag; by Zipf's law, a word's cost is its rank."""
    best: list[tuple[float, list[str]]] = [(1.0, [])]
    for end in range(1, len(tag) + 1):
        options = [
            (cost * 10 * (10 + ranks.get(word, 300)), [*words, word])
            for start, (cost, words) in enumerate(best)
            if ((word := tag[start:end]) in ranks and (len(word) > 2 or ranks[word] < 300)) or respelt(word)
        ]
        best.append(min(options, default=(float("inf"), [])))
    return best[-1][1] if best[-1][0] < float("inf") else [tag]
