"""`unsed words`"""

import textwrap
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ..files.sheets import output_format, write_sheet
from ..files.terminal import note, printable
from ..methods.seeds import usable_emotions
from .options import DetectorOptions

FAMILIAR = 20_000
"""The listing keeps to the commonest words, which a reader can judge and texts will hold."""


def words(
    *,
    top: Annotated[int, typer.Option(min=1, help="How many words to list for each emotion.")] = 25,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Export every word's values to a .csv, .tsv, .json, .jsonl or .xlsx file."),
    ] = None,
    options: DetectorOptions,
) -> None:
    """List the words that most carry each emotion, and flag seeds that are unknown or fit another label better.

    Example: unsed words --emotions nostalgia,awe,boredom
    """
    format = output_format(output, ".csv")
    flags: list[str] = []
    method = options.analyser(lambda tables, emotions: usable_emotions(tables, emotions, flags)).component.method
    names, matrix, pooling = method.words, method.word_values(), method.pooling
    carried = pooling.carried(matrix)
    for column, label in enumerate(pooling.labels):
        rows = np.flatnonzero(carried == column)
        strongest = rows[np.lexsort((-matrix[rows, column], rows >= FAMILIAR))][:top]
        listing = ", ".join(names[row] for row in strongest) or "(no word carries it strongly)"
        typer.echo(printable(textwrap.fill(f"{label}: {listing}", 100, subsequent_indent="  ", break_on_hyphens=False)))
    for flag in flags:
        typer.echo(printable(flag))
    if output:
        values = pooling.rounded(matrix)
        kept = [row for row in range(len(names)) if matrix[row].any()]
        exported = ([names[row], pooling.answers[carried[row]], *values[row]] for row in kept)
        write_sheet(output, format, ["word", "emotion", *pooling.labels], exported)
        note(f"Wrote {len(kept):,} words and phrases to {output}.")
