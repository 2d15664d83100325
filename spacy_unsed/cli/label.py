"""`unsed label`"""

import atexit
import gc
from typing import Annotated

from typer import Option

from ..analysis.jobs import Jobs
from ..analysis.labelling import Labeller
from ..files.sheets import output_format, write_blocks
from ..files.terminal import note
from .inputs import Source, TableOutput, with_progress
from .options import DetectorOptions


def label(
    *,
    source: Source,
    output: TableOutput = None,
    jobs: Annotated[
        int | None,
        Option(
            "--jobs",
            "-j",
            min=1,
            help="Processes to label a large input with. [default: all cores up to 4; 1 with a parser or the encoder]",
        ),
    ] = None,
    options: DetectorOptions,
) -> None:
    """Label each row of a table, or each line, sentence, paragraph or chapter of a text.

    Adds the label, a score for each emotion, the words that decided it, the share of words known, and the valence.

    Example: unsed label reviews.csv --column review --output labelled.csv
    """
    # Python would spend its last quarter of a second looking for cycles among spaCy's objects.
    atexit.register(gc.freeze)
    with source.opened() as source:
        format = output_format(output, source.format)
        if source.by or not source.can_be_extended:
            source.protect_from(output)
        labeller = Labeller(options.analyser())
        sheet, place = source.pieces(labeller.analyser.abbreviations)
        added = labeller.new_columns(sheet.columns)
        if added[0] != labeller.analyser.component.extension:
            note(f"The usual column names are taken, so the label is in {added[0]!r}.")
        with Jobs(labeller.analyser, options.analyser, jobs) as processes:
            blocks = labeller.labelled_blocks(with_progress(sheet.rows(), "rows"), place, processes.label_all)
            write_blocks(output, format, sheet.columns + added, blocks, sheet)
    note(sheet.tally(labeller.labelled, labeller.labels[None]))
    for remark in labeller.remarks():
        note(remark)
