"""Where a table's header is. It is the first row, unless that is clearly a title or clearly data."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import UnsedError
from .sheet import TEXT_NAMES, Hints, Row, cell_text, is_blank, name_words, plain

TITLE_ROWS = 20
COLUMN_WORDS = TEXT_NAMES | frozenset(
    word.removesuffix("s")
    for word in """id name date time timestamp created title label emotion category rating star score product customer
    user author email respondent question description note remark reason opinion summary thought subject topic headline
    caption transcript speaker source country city region language gender age status type
    texto comentario resena fecha nombre cliente producto respuesta kommentar bewertung meinung antwort datum kunde
    produkt texte commentaire avis reponse nom client produit avaliacao resposta nome produto""".split()
)
"""A cell that has only these words is the name of a column."""
ALSO_VALUES = ("email", "post", "customer", "user")
"""Such as how a complaint came, or who speaks."""
MISSING = frozenset("n/a na nan null none nil unknown missing - -- ? .".split())
CHANCE = 0.01
"""A row with no usual name is the header only if fewer than this share of rows of data would stand out as much."""

_FIGURE = re.compile(r"[-+$£€]?\d[\d\s.,:/TZ+%-]*(?:[AP]M)?")
_PROMPT = re.compile(
    r"(?!.{0,100}\b(?:I|me|my)\b)(?=.{0,100}\b(?:your?|was|any)\b)[^.!?,]{1,100}\?|[^.!?]{1,100}:", re.I
)
"""A survey's question, as against one that a customer asks."""
_ASKS_OPINION = re.compile(
    r"(?i)\b(?:think|feel|like|tell|describe|improve|recommend|rate|satisfied|experience|comment|feedback|else|how was)"
)
_IDENTIFIER = re.compile(r"[A-Za-z]\d*|[^\W\d]\w*[_\d]\w*|[a-z]{2,}[A-Z]\w*")
_STATEMENT = re.compile(r"\b(?:I|[Mm]y|me)\b|\s\S+[.!]\Z")
_STOCK_ANSWER = re.compile(r"\b(?:good|great|bad|ok|okay|fine|nice|love|awful|terrible|yes|no|nothing|thanks)\b", re.I)


class Header(NamedTuple):
    """The top of a table, in rows counted from 0."""

    place: int | None
    """None if the table has no header."""
    start: int
    """Where the data begins."""

    def columns(self, sample: Sequence[Row]) -> list[str]:
        if self.place is not None:
            return list(map(cell_text, sample[self.place]))
        width = max(map(len, sample[self.start :]))
        return ["text"] if width == 1 else [f"column_{n + 1}" for n in range(width)]

    def skipped(self) -> dict[str, int]:
        if self.place is None:
            return {"above the table": self.start}
        return {"above the header": self.place, "of the survey's extra header": self.start - self.place - 1}

    def remarks(self, path: Path, hints: Hints) -> list[str]:
        if hints.header is not None or self.place == 0:
            return []
        if self.place is None:
            return [f"{path.name} has no header, so its first row is data; --header 1 makes it the header."]
        return [f"Taking row {self.place + 1} as the header; --header picks another."]


def find_header(sample: Sequence[Row], hints: Hints, path: Path, first: int = 0) -> Header:
    """`sample` is the table's first rows, of which those before `first` are known to be no part of it."""
    filled = [i for i in range(first, len(sample)) if _filled(sample[i])]
    if not filled:
        raise UnsedError(f"{path.name} is empty.")
    if hints.header == 0:
        return Header(None, filled[0])
    if hints.header and hints.header - 1 not in filled:
        raise UnsedError(f"Row {hints.header} of {path.name} is blank or too far down to be the --header.")
    place = hints.header - 1 if hints.header else _below_title(sample, filled, hints.column)
    is_header = True if hints.header else _is_header(sample[place], sample[place + 1 :], hints.column)
    if is_header is None:
        shown = ", ".join(f"{cell!r:.40}" for cell in _filled(sample[place])[:5])
        raise UnsedError(
            f"Cannot tell whether row {place + 1} of {path.name} ({shown}) is the header. "
            f"Add --header {place + 1} if it is, a later row's number if it is a title, or --header 0 if it is data."
        )
    if not is_header:
        return Header(None, place)
    top = filled[filled.index(place) :][:3]
    return Header(place, top[_survey_rows([sample[i] for i in top])] + 1)


def has_names(row: Row, column: str | None) -> bool:
    """Whether a cell is the column that the user named, or is called as columns usually are."""
    return _has_column(row, column) or any(map(_is_name, row))


def _below_title(sample: Sequence[Row], filled: list[int], column: str | None) -> int:
    """The first row that is not part of a title."""
    for count, place in enumerate(filled[1:TITLE_ROWS], 1):
        above = [_filled(sample[i]) for i in filled[:count]]
        if _is_title(above, place - 1 not in filled, sample[place], sample[place + 1 :], column):
            return place
    return filled[0]


def _is_title(above: list[Row], has_gap: bool, row: Row, below: Sequence[Row], column: str | None) -> bool:
    """A title is narrower than the header under it, which must leave no doubt that it is one."""
    top, width, widest = above[0], len(_filled(row)), max(map(len, above))
    if _has_column(row, column) and (width > widest or not _has_column(top, column)):
        return True
    if _has_column(top, column) or any(map(_is_figure, row)) or not _is_header(row, below, None):
        return False
    is_named, is_next = has_names(row, None), len(above) == 1
    # "Customer feedback" may well be a title, but "review" or "id, review" is a header.
    is_top_named = all(_is_name(cell) for cell in top) and (len(top) > 1 or len(name_words(top[0])) == 1)
    if width == 1:
        return is_named and widest == 1 and (is_next or has_gap) and not is_top_named and str(top[0])[-1] != "?"
    if width <= widest or not any(len(_filled(other)) > 1 for other in below):
        return False
    is_typed = _stands_over_figures(row, below)
    if is_top_named:
        is_plain = all(map(_is_name, _filled(row))) or (is_typed and (is_named or width > 2))
        return len(top) == 1 and not top[0].islower() and (is_next or has_gap) and is_plain
    if is_named or is_typed:
        return has_gap or len(top) == 1 or (2 * widest <= width and not has_names(top, None))
    return is_next and len(top) == 1 and (has_gap or width > 2)


def _is_header(row: Row, below: Sequence[Row], column: str | None) -> bool | None:
    """None if it could be either."""
    cells = [cell_text(cell).strip() for cell in _filled(row)]
    if _has_column(row, column):
        return True
    # These are pandas' names for columns that have none.
    if cells == [str(n) for n in range(len(cells))] or _stands_over_figures(row, below):
        return True
    # Files that were joined repeat their whole header.
    others = [other for other in below if other != row]
    unique = [cell for i, cell in enumerate(row) if cell not in _cells_under(i, others)]
    are_short = all(_is_brief(cell) or _PROMPT.fullmatch(cell) for cell in cells)
    if len(row) == 1 and len(below) > 1 and all(len(other) > 1 for other in below):
        # Either a title, or the header of texts whose commas are not in quotation marks.
        return None
    names = [cell for cell in unique if _is_name(cell)]
    if len(names) == 1 and (plain(names[0]) in ALSO_VALUES or any(map(_STATEMENT.search, cells))):
        return True if are_short and _stands_out(row, below) else None
    if names:
        # Years are names too, as in "id, review, 2024".
        return True if not any(map(_is_figure, row)) or (are_short and not _is_figure(row[0])) else None
    if any(map(_is_figure, row)):
        return False
    if len(_filled(unique)) < len(cells):
        return None if are_short and has_names(row, None) else False
    if len(cells) > 1:
        return True if are_short and _stands_out(row, below) else None
    return _is_lone_header(cells[0], row, below)


def _is_lone_header(cell: str, row: Row, below: Sequence[Row]) -> bool | None:
    widths = [len(_filled(other)) for other in below]
    if is_blank(row[0]):
        # pandas leaves its index unnamed.
        is_index = [cell_text(cell) for cell in _cells_under(0, below[:1])] in ([], ["0"])
        return True if is_index or _stands_out(row, below) else None
    if widths and min(widths[:2]) > 1:
        return None
    if _is_brief(cell) or _PROMPT.fullmatch(cell):
        return True if _stands_out(row, below) else None
    return None if cell[-1] == "?" else False


def _stands_out(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row of unusual names differs from the rows under it more than one of those would."""
    chance = 1.0
    for place, cell in enumerate(map(str.strip, map(cell_text, row))):
        under = Counter(cell_text(other).strip() for other in _cells_under(place, below))
        if cell in under or _is_missing(cell):
            continue
        if _IDENTIFIER.fullmatch(cell) and not any(map(_IDENTIFIER.fullmatch, under)):
            return True
        if _PROMPT.fullmatch(cell):
            alike = sum(other.endswith(cell[-1]) for other in under)
            if _ASKS_OPINION.search(cell) and 5 * alike <= under.total():
                return True
        elif _is_brief(cell) and not _STOCK_ANSWER.search(cell):
            # A name is short, and comes only once in its column.
            alike = sum(count == 1 and _is_brief(other) for other, count in under.items())
        else:
            continue
        chance *= (alike + 1) / (under.total() + 1)
    return chance < CHANCE


def _is_brief(cell: str) -> bool:
    """Short enough for a name, and no sentence."""
    words = len(cell.split())
    return words == 1 or (words <= 3 and cell[-1] not in ".!?")


def _survey_rows(rows: Sequence[Row]) -> int:
    """Qualtrics and SurveyMonkey put the questions' wording and type between the header and the responses."""
    names, second, third = (["".join(cell_text(c).lower().split()) for c in row] for row in [*rows, [], []][:3])
    for count, row in ((2, third), (1, second)):
        if any(cell.startswith(('{"importid":', "{'importid':")) for cell in row):
            return count
    under = dict(zip(names, second, strict=False))
    is_qualtrics = "responseid" in (under.get("responseid"), under.get("v1")) or under.get("startdate") == "startdate"
    is_surveymonkey = "open-endedresponse" in second or under.get("respondentid") == under.get("collectorid") == ""
    return 1 if is_qualtrics or is_surveymonkey else 0


def _stands_over_figures(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row is all words, and a column under it is all numbers or dates."""
    columns = (_cells_under(i, below) for i, cell in enumerate(row) if not _is_missing(cell))
    return not any(map(_is_figure, row)) and any(cells and all(map(_is_figure, cells)) for cells in columns)


def _has_column(row: Row, column: str | None) -> bool:
    return column is not None and plain(column) in (plain(cell_text(cell)) for cell in _filled(row))


def _is_name(cell: Any) -> bool:
    words = name_words(cell) if isinstance(cell, str) and not cell[:1].isdigit() else []
    return 0 < len(words) <= 3 and COLUMN_WORDS.issuperset(words)


def _is_missing(cell: Any) -> bool:
    return is_blank(cell) or plain(cell_text(cell)) in MISSING


def _is_figure(cell: Any) -> bool:
    return bool(_FIGURE.fullmatch(cell.strip())) if isinstance(cell, str) else cell is not None


def _cells_under(place: int, rows: Sequence[Row]) -> Row:
    return _filled([row[place] for row in rows if place < len(row)])


def _filled(row: Row) -> Row:
    return [cell for cell in row if not is_blank(cell)]
