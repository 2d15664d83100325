"""`report_books` and `report_table`: the reports of `unsed report`, from Python."""

import warnings
from collections.abc import Iterable, Sequence
from enum import StrEnum
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import spacy
from spacy.language import Language

from ...errors import LanguageWarning, UnsedError
from ...files.books import Unit, has_words
from ...files.sheets import open_sheet
from ...files.sheets.pieces import Pieces
from ...files.sheets.sheet import Hints, Sheet
from ...files.streams import read_text, text_files
from ...mentions.cast import Characters, read_characters
from ...methods.other_languages import advice
from ...pipeline.component import EmotionComponent
from ..analyser import Analyser
from ..labelling import Labeller
from .base import Report
from .book.reading import read_book
from .book.report import BookReport, ShelfReport
from .choices import BINS, MOST_BINS, Period, TableChoices
from .table.report import TableReport

E = TypeVar("E", bound=StrEnum)


def report_books(
    *paths: str | Path,
    bins: int = BINS,
    characters: Characters | None = None,
    nlp: Language | None = None,
    **settings: Any,
) -> Report:
    """On one text file, or on several files and folders side by side.

    `settings` are those of the `unsed` component, such as `emotions`. Or give `nlp`, a pipeline that has a detector;
    if it has a parser too, the report on one book shows its characters.
    """
    if not paths or not 1 <= bins <= MOST_BINS:
        raise UnsedError(f"Give at least one file or folder, and from 1 to {MOST_BINS} bins.")
    labeller, [first, *others] = Labeller(_analyser(nlp, settings)), map(Path, paths)
    if first.is_dir() or others:
        files = (file for path in (first, *others) for file in text_files(path, _unheard).items())
        texts = ((name, text) for name, path in files if has_words(text := read_text(path)))
        title = None if others else first.resolve().name
        shelf = ShelfReport(title, (read_book(*book, labeller) for book in texts), bins, labeller.analyser)
        return _with_warning(shelf, labeller)
    book = read_book(first.name, read_text(first), labeller)
    return _with_warning(BookReport(book, bins, labeller.analyser, read_characters(characters or {})), labeller)


def report_table(
    data: Any,
    column: str | None = None,
    *,
    group: str | Sequence[str] = (),
    date: str | None = None,
    date_format: str | None = None,
    period: str | None = None,
    by: str | None = None,
    sort: str = TableChoices.sort,
    title: str | None = None,
    nlp: Language | None = None,
    **settings: Any,
) -> Report:
    """On a DataFrame, a list of records or of texts, or a file. The keywords are the options of `unsed report`.

    `nlp` and `settings` are as for `report_books`. With a parser, the report has causes.
    """
    groups = [group] if isinstance(group, str) else list(group)
    choices = TableChoices(groups, date, date_format, _member(Period, period, "period"), sort)
    is_file = isinstance(data, str | PathLike)
    sheet = open_sheet(Path(data), Hints(column)) if is_file else _in_memory(data)
    labeller, text = Labeller(_analyser(nlp, settings)), sheet.text_column(column)
    if unit := _member(Unit, by, "by"):
        sheet = Pieces(sheet, text, unit, labeller.analyser.abbreviations, choices.columns)
        text = sheet.text
    report = TableReport(title or (sheet.path.name if is_file else "the table"), sheet, text, choices, labeller)
    return _with_warning(report, labeller)


def _with_warning(report: Report, labeller: Labeller) -> Report:
    if labeller.languages:
        warnings.warn(advice(labeller.languages, labeller.analyser.component.lang, 'lang="{}"'), LanguageWarning, 3)
    return report


def _analyser(nlp: Language | None, settings: dict[str, Any]) -> Analyser:
    if nlp is None:
        nlp = spacy.blank(settings.pop("lang", "en"))
        nlp.add_pipe("unsed", config={k: str(v) if isinstance(v, Path) else v for k, v in settings.items()})
    elif settings:
        raise UnsedError(
            f"Give `nlp` or settings, not both. Set `{next(iter(settings))}` in the pipeline's own detector."
        )
    for _, component in nlp.pipeline:
        if isinstance(component, EmotionComponent):
            return Analyser(nlp, component)
    raise UnsedError('This pipeline has no detector. Call nlp.add_pipe("unsed") first.')


def _in_memory(data: Any) -> Sheet:
    if hasattr(data, "notna"):
        # pandas has its own kinds of missing value, and a missing date passes for a date.
        data = data.astype(object).where(data.notna(), None)
        data = data.to_dict("records") if data.ndim == 2 else data.tolist()
    if not isinstance(data, Iterable) or isinstance(data, dict):
        raise UnsedError(f"Give a DataFrame, a list of records or texts, or a path, not a {type(data).__name__}.")
    records = [record if isinstance(record, dict) else {"text": record} for record in data]
    keys = list({key: None for record in records for key in record}) or ["text"]
    return Sheet(Path("the table"), "", list(map(str, keys)), lambda: (list(map(r.get, keys)) for r in records))


def _member(kind: type[E], value: str | None, name: str) -> E | None:
    if value is not None and value not in list(kind):
        raise UnsedError(f"`{name}` must be one of {', '.join(kind)}, not {value!r}.")
    return None if value is None else kind(value)


def _unheard(_: str) -> None:
    """Only the commands make remarks."""
