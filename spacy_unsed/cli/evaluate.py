"""`unsed evaluate`"""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from ..analysis.labelling import Labeller
from ..errors import UnsedError
from ..files.sheets.sheet import Sheet, cell_text, plain
from ..files.streams import replacing
from ..files.terminal import as_table, note, printable
from ..language.emotions import NEUTRAL, bundled_catalogue
from ..scoring import metrics
from .inputs import Source, with_progress
from .options import DetectorOptions

LABEL_NAMES = ("label", "gold", "gold_label", "true_label", "truth", "emotion", "class", "category")
MAX_LABELS = 300
SWEEP = (0, 0.5, 0.65, 0.8, 0.9, 1, 1.1, 1.2, 1.35, 1.5, 1.75, 2)
"""Multiples of the threshold."""


def evaluate(
    *,
    source: Source,
    label_column: Annotated[
        str | None, typer.Option(help='The column of true labels. [default: "label" or the like]')
    ] = None,
    sweep: Annotated[
        bool, typer.Option("--sweep", help="Also give macro-F1 at other thresholds, to choose one.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON.")] = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Also write the JSON to this file.")] = None,
    options: DetectorOptions,
) -> None:
    """Measure a detector on a labelled table: precision, recall, F1, macro-F1 with its interval, and the confusions.

    Example: unsed evaluate labelled.csv --emotions isear --threshold 0
    """
    with source.opened() as source:
        source.protect_from(output)
        if source.format == ".txt":
            raise UnsedError("Evaluation needs a table with a column of texts and a column of labels.")
        labeller = Labeller(options.analyser())
        pooling = labeller.analyser.pooling
        sheet, place = source.table(())
        labels_at = _label_column(sheet, label_column, place)
        spelling = {label.casefold(): label for label in pooling.answers}
        results = []
        for batch in labeller.batches(with_progress(sheet.rows(), "rows"), place):
            scores = batch.analysis.pooled.scores
            for row, label, top, best in zip(
                batch.rows, batch.labels, scores.max(axis=1), scores.argmax(axis=1), strict=True
            ):
                if label and (true := cell_text(row[labels_at]).strip().casefold()):
                    results.append((spelling.get(true, true), label, float(top), pooling.labels[best]))
    if not results:
        raise UnsedError(f"No row of {sheet.path.name} has both a text and a label.")
    truth, predicted, tops, bests = zip(*results, strict=True)
    if len(set(truth)) > MAX_LABELS:
        raise UnsedError(f"{sheet.columns[labels_at]!r} has over {MAX_LABELS} different values. Check --label-column.")
    note(sheet.tally(len(results), labeller.labels[None], {"with no true label": labeller.labelled - len(results)}))
    if labels_at in _detectors_columns(sheet):
        if truth == predicted:
            raise UnsedError(
                f"{sheet.columns[labels_at]!r} holds the detector's own answers, so it would be scored against itself. "
                "Name a column of true labels with --label-column."
            )
        note(f"{sheet.columns[labels_at]!r} came from `unsed label`. Unless you checked each row, it is not the truth.")
    if impossible := sorted(set(truth) - set(pooling.answers)):
        note(f"The detector never answers {', '.join(impossible[:30])}. Choose the emotions with --emotions.")
    if NEUTRAL not in truth and NEUTRAL in predicted and pooling.threshold:
        note(
            "No row is labelled neutral, so each neutral answer counts as wrong. --threshold 0 always picks an emotion."
        )
    for doubt in labeller.doubts():
        note(doubt)

    result = metrics.evaluate(truth, predicted)
    swept = {}
    unit = pooling.threshold or float(np.median(tops))
    for threshold in (float(f"{unit * times:.3g}") for times in SWEEP if sweep and unit * times <= 1):
        reached = replace(pooling, threshold=threshold).reaches(np.array(tops, dtype=np.float32))
        guesses = np.where(reached, bests, NEUTRAL).tolist()
        swept[threshold] = metrics.macro_f1(truth, guesses)
    extra = {"sweep": [{"threshold": t, "macro_f1": f1} for t, f1 in swept.items()]} if sweep else {}
    data = json.dumps(
        {"rows": len(truth), **asdict(result), **extra, "method": labeller.analyser.provenance()}, indent=1
    )
    typer.echo(data if as_json else printable("\n".join(_lines(result, swept))))
    if output:
        with replacing(output) as partial:
            partial.write_text(data + "\n")


def _label_column(sheet: Sheet, name: str | None, text_place: int) -> int:
    if name:
        return sheet.column(name)
    names, answers = list(map(plain, sheet.columns)), _detectors_columns(sheet)
    others = [place for place in range(len(names)) if place != text_place and place not in answers]
    found = [place for option in LABEL_NAMES for place in others if names[place].replace(" ", "_") == option]
    # Beside `unsed label`'s columns, the only other one is more often an id than the truth.
    if not (found := found or (others if len(names) == 2 else [])):
        own = "The columns from `unsed label` are the detector's own answers. " if answers else ""
        listed = ", ".join(repr(sheet.columns[place]) for place in others) or "there is none"
        raise UnsedError(f"{own}Name the column of true labels with --label-column: {listed}.")
    note(f"Reading the labels in {sheet.columns[found[0]]!r}; --label-column picks another.")
    return found[0]


def _detectors_columns(sheet: Sheet) -> set[int]:
    """The places of what `unsed label` wrote: a label, and further columns whose names start with the label's."""
    names = list(map(plain, sheet.columns))
    ends = ("words", "known", *bundled_catalogue().seeds)
    further = {f"{stem}_{end}": stem for stem in names for end in ends}
    own = {name for column in names if column in further for name in (column, further[column])}
    return {place for place, name in enumerate(names) if name in own}


def _lines(result: metrics.Evaluation, swept: dict[float, float]) -> Iterator[str]:
    measures = [
        [label, *(f"{m[key]:.3f}" for key in ("precision", "recall", "f1")), m["support"]]
        for label, m in result.per_label.items()
    ]
    yield as_table(["", "precision", "recall", "F1", "rows"], measures)
    low, high = result.interval
    yield f"\nMacro-F1 {result.macro_f1:.3f} (95% bootstrap interval {low:.3f} to {high:.3f})"
    yield f"Accuracy {result.accuracy:.3f}"
    yield "\nConfusion matrix: a row for each true label, a column for each answer"
    yield as_table(
        ["", *result.labels], [[name, *row] for name, row in zip(result.labels, result.confusion, strict=False)]
    )
    if swept:
        best = max(swept.values())
        rows = [[f"{threshold:g}", f"{f1:.3f}", "best" if f1 == best else ""] for threshold, f1 in swept.items()]
        yield "\n" + as_table(["Threshold", "Macro-F1", ""], rows)
