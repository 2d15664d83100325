"""`unsed label`"""

from ..analysis.labelling import Labeller
from ..files.sheets import output_format, write_sheet
from ..files.terminal import note
from .inputs import Source, TableOutput, with_progress
from .options import DetectorOptions


def label(
    *,
    source: Source,
    output: TableOutput = None,
    options: DetectorOptions,
) -> None:
    """Label each row of a table, or each line, sentence, paragraph or chapter of a text.

    Adds the label, a score for each emotion, the words that decided it, the share of words known, and the valence.

    Example: unsed label reviews.csv --column review --output labelled.csv
    """
    with source.opened() as source:
        format = output_format(output, source.format)
        if source.by or not source.can_be_extended:
            source.protect_from(output)
        labeller = Labeller(options.analyser())
        sheet, place = source.pieces(labeller.analyser.abbreviations)
        added = labeller.new_columns(sheet.columns)
        if added[0] != labeller.analyser.component.extension:
            note(f"The usual column names are taken, so the label is in {added[0]!r}.")
        rows = labeller.labelled_rows(with_progress(sheet.rows(), "rows"), place)
        write_sheet(output, format, sheet.columns + added, rows, sheet)
    note(sheet.tally(labeller.labelled, labeller.labels[None]))
    for remark in labeller.remarks():
        note(remark)
