"""`unsed evaluate`"""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from ..analysis.labelling import Labeller
from ..errors import UnsedError
from ..files.sheets import output_format, write_sheet
from ..files.sheets.sheet import Sheet
from ..files.streams import replacing
from ..files.terminal import as_table, note, printable
from ..language.emotions import NEUTRAL
from ..scoring import metrics
from ..scoring.pooling import Pooling
from .inputs import Source, with_progress
from .labelled import LabelColumn, LabelMap, detectors_columns, label_reader, labelled_table
from .options import DetectorOptions

MAX_LABELS = 300
SWEEP = (0, 0.5, 0.65, 0.8, 0.9, 1, 1.1, 1.2, 1.35, 1.5, 1.75, 2)
"""Multiples of the threshold."""


class Judged(NamedTuple):
    """A row with a true label, and what the detector made of it. Its text is kept only if that is wrong."""

    number: int
    text: str
    label: str
    answer: str
    score: float
    best: str
    """The answer at any threshold that the score reaches."""
    words: str


def evaluate(
    *,
    source: Source,
    label_column: LabelColumn = None,
    mapping: LabelMap = None,
    sweep: Annotated[
        bool, typer.Option("--sweep", help="Also give macro-F1 at other thresholds, to choose one.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON.")] = False,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Also write the JSON to this file.")] = None,
    errors: Annotated[
        Path | None,
        typer.Option(help="Write the wrong rows to this table, the most confident first, with their words."),
    ] = None,
    options: DetectorOptions,
) -> None:
    """Measure a detector on a labelled table: precision, recall, F1, macro-F1 with its interval, and the confusions.

    Example: unsed evaluate labelled.csv --emotions isear --threshold 0
    """
    errors_format = output_format(errors, ".csv")
    with source.opened() as source:
        for path in (output, errors):
            source.protect_from(path)
        labeller = Labeller(options.analyser())
        pooling = labeller.analyser.pooling
        sheet, place, labels_at = labelled_table(source, label_column)
        results = list(_judged(labeller, sheet, place, labels_at, label_reader(mapping)))
    if not results:
        raise UnsedError(f"No row of {sheet.path.name} has both a text and a label.")
    truth, predicted = [row.label for row in results], [row.answer for row in results]
    if len(set(truth)) > MAX_LABELS:
        raise UnsedError(f"{sheet.columns[labels_at]!r} has over {MAX_LABELS} different values. Check --label-column.")
    note(sheet.tally(len(results), labeller.labels[None], {"with no true label": labeller.labelled - len(results)}))
    if labels_at in detectors_columns(sheet):
        if truth == predicted:
            raise UnsedError(
                f"{sheet.columns[labels_at]!r} holds the detector's own answers, so it would be scored against itself. "
                "Name a column of true labels with --label-column."
            )
        note(f"{sheet.columns[labels_at]!r} came from `unsed label`. Unless you checked each row, it is not the truth.")
    for remark in (*_mismatches(set(truth), set(predicted), pooling), *labeller.doubts()):
        note(remark)

    result = metrics.evaluate(truth, predicted)
    swept = _sweep(results, pooling) if sweep else {}
    extra = {"sweep": [{"threshold": t, "macro_f1": f1} for t, f1 in swept.items()]} if sweep else {}
    data = json.dumps(
        {"rows": len(truth), **asdict(result), **extra, "method": labeller.analyser.provenance()}, indent=1
    )
    typer.echo(data if as_json else printable("\n".join(_lines(result, swept))))
    if output:
        with replacing(output) as partial:
            partial.write_text(data + "\n")
    if errors:
        wrong = sorted((row for row in results if row.answer != row.label), key=lambda row: -_confidence(row))
        rows = ([row.number, row.text, row.label, row.answer, round(_confidence(row), 3), row.words] for row in wrong)
        write_sheet(errors, errors_format, ["row", "text", "label", "answer", "confidence", "words"], rows)
        note(f"Wrote {len(wrong):,} wrong rows to {errors}.")


def _judged(
    labeller: Labeller, sheet: Sheet, place: int, labels_at: int, label_of: Callable[[Any], str]
) -> Iterator[Judged]:
    pooling, numbers = labeller.analyser.pooling, count(1)
    spelling = {label.casefold(): label for label in pooling.answers}
    for batch in labeller.batches(with_progress(sheet.rows(), "rows"), place):
        scores, words = batch.analysis.pooled.scores, labeller.analyser.deciding_words(batch.analysis)
        found = (batch.rows, batch.texts, batch.labels, scores.max(axis=1).tolist(), scores.argmax(axis=1), words)
        for row, text, answer, top, best, own, number in zip(*found, numbers, strict=False):
            if answer and (true := label_of(row[labels_at]).casefold()):
                true = spelling.get(true, true)
                yield Judged(
                    number, "" if true == answer else text, true, answer, top, pooling.labels[best], ", ".join(own)
                )


def _mismatches(truth: set[str], predicted: set[str], pooling: Pooling) -> Iterator[str]:
    """Where the file's labels and the detector's do not fit each other."""
    if impossible := sorted(truth - set(pooling.answers)):
        yield (
            f"The detector never answers {', '.join(impossible[:30])}. "
            "Choose the emotions with --emotions, or rename the labels with --map."
        )
    if NEUTRAL in predicted - truth and pooling.threshold:
        yield (
            "No row is labelled neutral, so each neutral answer counts as wrong. --threshold 0 always picks an emotion."
        )


def _sweep(results: list[Judged], pooling: Pooling) -> dict[float, float]:
    """Macro-F1 by threshold."""
    truth, bests = [row.label for row in results], np.array([row.best for row in results], dtype=object)
    tops = np.array([row.score for row in results], dtype=np.float32)
    unit = pooling.threshold or float(np.median(tops))
    swept = {}
    for threshold in (float(f"{unit * times:.3g}") for times in SWEEP if unit * times <= 1):
        reached = replace(pooling, threshold=threshold).reaches(tops)
        swept[threshold] = metrics.macro_f1(truth, np.where(reached, bests, NEUTRAL).tolist())
    return swept


def _confidence(row: Judged) -> float:
    return 1 - row.score if row.answer == NEUTRAL else row.score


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
