"""`unsed report`"""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from ..analysis.labelling import Labeller
from ..analysis.report import arcs, pages, shares
from ..analysis.report.months import Dates
from ..errors import UnsedError
from ..files.sheets import output_format, write_sheet
from ..files.sheets.sheet import Row, Sheet
from ..files.streams import format_of, replacing
from ..files.terminal import note, printable
from .inputs import Source, with_progress
from .options import DetectorOptions

MAX_BINS = 2000


def report(
    *,
    source: Source,
    output: Annotated[
        Path | None,
        Option("--output", "-o", help="A .html page, or .csv for the numbers. [default: the page, to standard output]"),
    ] = None,
    group: Annotated[list[str] | None, Option(help="A column to group a table by. May be repeated.")] = None,
    date: Annotated[str | None, Option(help="A column of dates, to group a table by month.")] = None,
    date_format: Annotated[str | None, Option(help="How the dates are written, such as %d/%m/%Y.")] = None,
    bins: Annotated[int, Option(min=1, max=MAX_BINS, help="The number of equal parts in a book's arc.")] = 100,
    options: DetectorOptions,
) -> None:
    """Report on a book's emotional arc, or on how a table's emotions are distributed.

    A text file is a book, and a folder is a shelf of them; with --by, their units are the rows of a table.

    \b
    Examples:
      unsed report novel.txt --output novel.html
      unsed report reviews.csv --group product --date created --output report.html
    """
    as_page = output is None or format_of(output) in (".html", ".htm")
    format = "" if as_page else output_format(output, ".csv", others=[".html"])
    with source.opened() as source:
        source.protect_from(output)
        labeller = Labeller(analyser := options.analyser())
        title = source.file.resolve().name
        if source.format == ".txt" and not source.by:
            if group or date:
                raise UnsedError(
                    "--group and --date are for tables. To group text files, use --by sentence --group file."
                )
            traced = (arcs.trace_arc(name, text, labeller, bins, note) for name, text in source.books())
            columns, rows = arcs.COLUMNS, (row for arc in traced for row in arc.rows())
            if as_page and source.file.is_dir():
                page = pages.shelf_page(title, traced, analyser, {"bins": bins})
            elif as_page:
                page = pages.book_page(next(traced), analyser, {"bins": bins})
        else:
            sheet, place = source.table(analyser.abbreviations)
            groupings = _groupings(sheet, group or [])
            if date:
                when = sheet.column(date)
                dates = Dates((row[when] for row in sheet.rows()), date_format, sheet.epoch)
                groupings[f"month of {sheet.columns[when].strip()}"] = lambda row: dates.month(row[when])
            distribution = shares.Distribution(labeller, with_progress(sheet.rows(), "rows"), place, groupings)
            note(sheet.tally(labeller.labelled, labeller.labels[None]))
            for remark in dates.remarks() if date else ():
                note(remark)
            if not distribution.overall:
                raise UnsedError(f"The column {sheet.columns[place]!r} of {title} has no text.")
            columns, rows = shares.COLUMNS, (row for row in distribution.rows())
            if as_page:
                page = pages.table_page(title, distribution, analyser, {"texts": source.by or sheet.columns[place]})
        if not as_page:
            write_sheet(output, format, columns, rows)
        elif output:
            with replacing(output) as partial:
                partial.write_text(page, encoding="utf-8", errors="replace")
        else:
            typer.echo(printable(page))
    for doubt in labeller.doubts():
        note(doubt)
    if output:
        note(f"Wrote {output}.")


def _groupings(sheet: Sheet, names: list[str]) -> dict[str, Callable[[Row], str]]:
    """Each column alone, and all of them together."""

    def by_columns(*places: int) -> tuple[str, Callable[[Row], str]]:
        title = " / ".join(sheet.columns[place].strip() for place in places)
        return title, lambda row: " / ".join(groups[place].of(row[place]) for place in places)

    places = [sheet.column(name) for name in names]
    groups = {place: shares.GroupNames() for place in places}
    return dict([*map(by_columns, places), by_columns(*places)]) if places else {}
