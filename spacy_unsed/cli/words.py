"""`unsed words`"""

import textwrap
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ..affinity import Affinity
from ..emotions import EmotionSetting, resolve_emotions
from ..errors import UnsedError
from ..lexicon import SPECIAL
from ..method import lexicon_of
from ..sheets import output_format, write_sheet
from ..tables import Tables
from ..terminal import note, printable
from .options import Choice

FAMILIAR = 20_000
"""The listing keeps to the commonest words, which a reader can judge and texts will hold."""
BETTER_FIT = 0.05


def words(
    *,
    top: Annotated[int, typer.Option(min=1, help="How many words to list for each emotion.")] = 25,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="Export every word's values to a .csv, .tsv, .json, .jsonl or .xlsx file."),
    ] = None,
    choice: Choice,
) -> None:
    """List the words that most carry each emotion, and flag seeds that are unknown or fit another label better.

    Example: unsed words --emotions nostalgia,awe,boredom
    """
    format = output_format(output, ".csv")
    flags: list[str] = []
    scorer = choice.engine(lambda tables, emotions: _vet(tables, emotions, flags)).component.scorer
    names, matrix, pooling = scorer.lexicon.names, scorer.matrix, scorer.pooling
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
        kept = [row for row in range(len(SPECIAL), len(names)) if matrix[row].any()]
        exported = ([names[row], pooling.answers[carried[row]], *values[row]] for row in kept)
        write_sheet(output, format, ["word", "emotion", *pooling.labels], exported)
        note(f"Wrote {len(kept):,} words and phrases to {output}.")


def _vet(tables: Tables, setting: EmotionSetting, flags: list[str]) -> EmotionSetting:
    """The emotions without their unknown seeds, so that the rest can still be shown."""
    affinity = Affinity(tables, lexicon_of(tables))
    emotions = resolve_emotions(setting)
    known = {emotion.label: list(filter(affinity.knows, emotion.seeds)) for emotion in emotions}
    usable = {label: seeds for label, seeds in known.items() if seeds}
    for emotion in emotions:
        for seed in emotion.seeds:
            if seed not in known[emotion.label]:
                flags.append(f"! The seed {seed!r} of {emotion.label} is unknown.")
            elif len(known[emotion.label]) > 1:
                fits = dict(zip(usable, affinity.fit(seed, list(usable.values())).tolist(), strict=True))
                if fits[best := max(fits, key=fits.__getitem__)] > fits[emotion.label] + BETTER_FIT:
                    flags.append(f"! The seed {seed!r} of {emotion.label} fits {best} better.")
    if not usable:
        raise UnsedError(
            "Every seed is unknown to the tables: " + ", ".join(seed for e in emotions for seed in e.seeds)
        )
    if isinstance(setting, dict):
        return usable
    return setting if len(usable) == len(emotions) else list(usable)
