"""`unsed report`"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from ..analysis.labelling import Labeller
from ..analysis.mentions import default_parser
from ..analysis.report.choices import BINS, MOST_BINS, PAGE_FORMATS, Period, TableChoices, report_format
from ..errors import UnsedError
from ..files.books import Unit
from ..files.nested import read_nested
from ..files.sheets import OUTPUT_FORMATS
from ..files.terminal import note, printable
from ..mentions.cast import read_characters
from .inputs import Source, with_progress
from .options import DetectorOptions

# Reports are imported when one is asked for, since matplotlib would slow the start of every command.
if TYPE_CHECKING:
    from ..analysis.report.base import Report

_SHOW_HELP = (
    "Which figure or numbers. Books: arcs, means, chapters, peaks, words, characters. "
    "Tables: shares, groups, trend, group-trends, topics, causes, findings. [default: the main ones]"
)


def report(
    *,
    source: Source,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A page (.html), a figure (.svg, .png, .pdf) or numbers (.csv, .xlsx, .json). "
            "[default: the page, to standard output]",
        ),
    ] = None,
    show: Annotated[str | None, Option(help=_SHOW_HELP)] = None,
    group: Annotated[list[str] | None, Option(help="A column to group a table by. May be repeated.")] = None,
    sort: Annotated[
        str, Option(help="The order of groups: name, size, or an emotion for its share.")
    ] = TableChoices.sort,
    date: Annotated[str | None, Option(help="A column of dates, for a table's trend.")] = None,
    date_format: Annotated[str | None, Option(help="How the dates are written, such as %d/%m/%Y.")] = None,
    period: Annotated[Period | None, Option(help="The step of the trend. [default: one that suits the dates]")] = None,
    compare: Annotated[list[Path] | None, Option(help="Another book, to draw with this one. May be repeated.")] = None,
    bins: Annotated[int, Option(min=1, max=MOST_BINS, help="The number of equal parts in a book's arc.")] = BINS,
    characters: Annotated[
        Path | None, Option(help="A JSON or YAML file of a book's names and aliases, as for `unsed mentions`.")
    ] = None,
    options: DetectorOptions,
) -> None:
    """Report on a book's emotional arc, or on a table's emotions: their shares, trends and topics.

    A text file is a book, and a folder is a shelf of them; with --by, their units are the rows of a table.
    With --pipeline en_core_web_sm, a book's report has its characters, and a table's has causes.

    \b
    Examples:
      unsed report novel.txt --output novel.html
      unsed report novel.txt --compare other.txt --output arcs.pdf
      unsed report reviews.csv --group product --date created --output report.html
    """
    format = report_format(output, show)
    if date and not period and not show and format in OUTPUT_FORMATS:
        # A program that reads the shares must not find weeks in one run and months in the next.
        period = Period.MONTH
    choices = TableChoices(group or [], date, date_format, period, sort)
    aliases = read_characters(read_nested(characters)) if characters else {}
    if characters or show in ("characters", "causes"):
        options = replace(options, pipeline=options.pipeline or default_parser())
    with source.opened() as source:
        sources = [source, *(replace(source, file=other) for other in compare or [])]
        for each in sources:
            each.protect_from(output)
        labeller = Labeller(options.analyser())
        if all(each.format == ".txt" for each in sources) and source.by in (None, Unit.CHAPTER) and not choices.columns:
            made = _on_books(sources, bins, aliases, labeller)
            show = show or ("chapters" if source.by and format not in PAGE_FORMATS else None)
        elif compare or characters:
            raise UnsedError("--compare and --characters are for books. To compare the rows of a table, use --group.")
        else:
            made = _on_table(source, choices, labeller)
    if output:
        made.save(output, show)
    else:
        typer.echo(printable(made.page()))
    for doubt in labeller.doubts():
        note(doubt)
    if output:
        note(f"Wrote {output}.")


def _on_books(sources: list[Source], bins: int, aliases: Mapping[str, str], labeller: Labeller) -> "Report":
    from ..analysis.report.book.reading import read_book
    from ..analysis.report.book.report import BookReport, ShelfReport

    books = (read_book(*book, labeller) for book in chain.from_iterable(source.books() for source in sources))
    first, *others = sources
    if others or first.file.is_dir():
        made = ShelfReport(None if others else first.file.resolve().name, books, bins, labeller.analyser)
    else:
        made = BookReport(next(books), bins, labeller.analyser, aliases)
    for arc in made.arcs:
        if arc.words < bins:
            note(f"{arc.file} has only {arc.words} words, so it gets that many bins.")
    return made


def _on_table(source: Source, choices: TableChoices, labeller: Labeller) -> "Report":
    from ..analysis.report.table.report import TableReport

    if source.format == ".txt" and not source.by:
        raise UnsedError("--group and --date are for tables. To group text files, use --by sentence --group file.")
    sheet, text = source.pieces(labeller.analyser.abbreviations, choices.columns)
    made = TableReport(
        source.file.resolve().name, sheet, text, choices, labeller, lambda rows: with_progress(rows, "rows")
    )
    for remark in (sheet.tally(labeller.labelled, labeller.labels[None]), *made.remarks()):
        note(remark)
    return made
