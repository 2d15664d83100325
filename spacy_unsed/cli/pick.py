"""`unsed pick`"""

from typing import Annotated

from typer import Option

from ..analysis.labelling import Labeller
from ..analysis.picking import rows_to_label
from ..files.sheets import output_format, write_sheet
from ..files.terminal import note
from .inputs import Source, TableOutput, with_progress
from .options import DetectorOptions


def pick(
    *,
    source: Source,
    count: Annotated[int, Option("--count", "-n", min=1, help="How many rows to pick.")] = 300,
    output: TableOutput = None,
    options: DetectorOptions,
) -> None:
    """Pick the rows most worth labelling, with an empty column for your labels, for `unsed train`.

    Example: unsed pick reviews.csv --emotions feedback --output to-label.xlsx
    """
    with source.opened() as source:
        format = output_format(output, source.format)
        source.protect_from(output)
        labeller = Labeller(options.analyser())
        sheet, place = source.table(labeller.analyser.abbreviations)
        picked = rows_to_label(labeller, with_progress(sheet.rows(), "rows"), place, count)
        rows = ([number, row[place], label, None] for number, row, label in picked)
        write_sheet(output, format, ["row", "text", "suggestion", "label"], rows)
    note(sheet.tally(labeller.labelled, labeller.labels[None]))
    note(
        f"Picked {len(picked):,}. Fill in the column 'label', with \"neutral\" where none fits, and run `unsed train`."
    )
    for doubt in labeller.doubts():
        note(doubt)
