"""`unsed mentions`"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, count, tee
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Option

from ..analysis.analyser import Analyser
from ..analysis.mentions import MentionRecord, default_parser, mentions_of
from ..files.books import Unit, is_wrapped, split
from ..files.nested import read_nested
from ..files.sheets import output_format, write_sheet
from ..files.sheets.sheet import Row, cell_text, tally
from ..files.terminal import note
from ..mentions.cast import read_characters
from ..mentions.quotations import has_dialogue
from .inputs import Source, TableOutput, with_progress
from .options import DetectorOptions

COLUMNS = "start end emotion score cue experiencer character cause sentence kind target by_writer".split()

_PROGRESS = partial(with_progress, unit="paragraphs")
_Mentioned = Iterator[tuple[Row, int, list[MentionRecord]]]
"""For each text: the cells that its rows start with, its offset in its file, and its mentions."""


def mentions(
    *,
    source: Source,
    output: TableOutput = None,
    characters: Annotated[
        Path | None, Option(help='A JSON or YAML file of names and aliases: {"Elizabeth": ["Lizzy"]}.')
    ] = None,
    options: DetectorOptions,
) -> None:
    """List each feeling in a table or a book, with who feels it and why.

    Writes a row for each mention. Needs an English parser, and takes en_core_web_sm unless --pipeline names another.

    Example: unsed mentions novel.txt --output mentions.csv
    """
    with source.opened() as source:
        is_text = source.format == ".txt"
        format = output_format(output, source.format)
        source.protect_from(output)
        aliases = read_characters(read_nested(characters)) if characters else {}
        analyser = replace(options, pipeline=options.pipeline or default_parser()).analyser()
        sheet, place = (replace(source, by=Unit.DOCUMENT) if is_text else source).table(analyser.abbreviations)
        if is_text:
            kept, found = ["file"], _in_files(source, sheet.rows(), analyser, aliases)
        else:
            kept, found = sheet.columns, _in_cells(sheet.rows(), place, analyser, aliases)
        totals: Counter[str] = Counter()
        write_sheet(output, format, kept + _new_columns(kept), _rows(found, analyser, totals), sheet)
    if not is_text:
        note(tally(totals["texts"], "with mentions", {"with none": totals["plain"], **sheet.skipped}))
    note(
        f"Mentions: {totals['mentions']:,}, of which {totals['experiencer']:,} have an experiencer, "
        f"{totals['character']:,} a character and {totals['cause']:,} a cause."
    )


def _in_cells(rows: Iterable[Row], place: int, analyser: Analyser, aliases: Mapping[str, str]) -> _Mentioned:
    rows, ahead = tee(rows)
    found = mentions_of(analyser, (cell_text(row[place]) for row in ahead), aliases, progress=_PROGRESS)
    return ((row, 0, records) for row, records in zip(rows, found, strict=True))


def _in_files(source: Source, documents: Iterable[Row], analyser: Analyser, aliases: Mapping[str, str]) -> _Mentioned:
    """A book is read whole, whatever the unit, since who speaks depends on all that went before."""
    for name, origin, *_, text in documents:
        is_book = source.by is not Unit.LINE and (is_wrapped(text) or has_dialogue(text))
        unit = source.by or (Unit.DOCUMENT if source.file.is_dir() else Unit.LINE)
        # Sentences and chapters need the text around them, as a book's do.
        if is_book or unit in (Unit.SENTENCE, Unit.CHAPTER):
            unit = Unit.DOCUMENT
        if not source.by and not source.file.is_dir():
            note("Reading it as one book." if is_book else "Reading by line; --by document reads it as one text.")
        stretches = list(split(text, unit, analyser.abbreviations))
        texts = (text[start:end] for start, end in stretches)
        found = mentions_of(analyser, texts, aliases, books=is_book, progress=_PROGRESS)
        for (start, _), records in zip(stretches, found, strict=True):
            yield [name], origin + start, records


def _rows(found: _Mentioned, analyser: Analyser, totals: Counter[str]) -> Iterator[Row]:
    for cells, origin, records in found:
        totals.update({"texts" if records else "plain": 1, "mentions": len(records)})
        for record in records:
            totals.update(part for part in ("experiencer", "character", "cause") if getattr(record, part))
            [[score]] = analyser.pooling.rounded(np.array([[record.score]], dtype=np.float32))
            shown = record._replace(start=origin + record.start, end=origin + record.end, score=score)
            yield [*cells, *(getattr(shown, column) for column in COLUMNS)]


def _new_columns(taken: Sequence[str]) -> list[str]:
    """Names for the results that none of the user's columns has."""
    used = {name.strip().casefold() for name in taken}
    prefixes = chain(("", "mention_"), (f"mention_{n}_" for n in count(2)))
    prefix = next(prefix for prefix in prefixes if used.isdisjoint(prefix + name for name in COLUMNS))
    if prefix:
        note(f"Some of the usual column names are taken, so the new ones start with {prefix!r}.")
    return [prefix + name for name in COLUMNS]
