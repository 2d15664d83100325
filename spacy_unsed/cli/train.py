"""`unsed train`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from ..files.sheets.sheet import cell_text
from ..files.terminal import as_table, note, printable
from ..methods.fitting.fitter import FOLDS, Fitter
from ..scoring.metrics import evaluate
from ..settings import Settings
from ..tables.folder import Tables, save_files
from ..training.builder import require_folder
from .inputs import Source
from .labelled import LabelColumn, LabelMap, label_reader, labelled_table
from .options import EMOTIONS_HELP, ENCODER_HELP, OVERRIDES_HELP, parse_emotions, parse_lists


def train(
    *,
    source: Source,
    output: Annotated[Path, Option("--output", "-o", help="The folder to write the fitted tables to.")],
    label_column: LabelColumn = None,
    mapping: LabelMap = None,
    emotions: Annotated[
        str | None, Option("--emotions", "-e", help=f"Labels to start from, beside the file's. {EMOTIONS_HELP}")
    ] = None,
    overrides: Annotated[list[str] | None, Option(help=OVERRIDES_HELP)] = None,
    tables: Annotated[str | None, Option(help="Start from this folder of extended tables.")] = None,
    lang: Annotated[str | None, Option(help="Start from the bundled tables of this language. [default: en]")] = None,
    method: Annotated[str, Option(help='"default", or "encoder" for the slower and better one.')] = "default",
    encoder: Annotated[str | None, Option(help=ENCODER_HELP)] = None,
) -> None:
    """Fit the model to a table of labelled texts, and show cross-validated figures before and after.

    Example: unsed train labelled.csv --output mine
    """
    require_folder(output)
    settings = Settings(
        emotions=parse_emotions(emotions) if emotions else None,
        overrides=parse_lists(overrides or [], "--overrides"),
        method=method,
        encoder=encoder,
    )
    with source.opened() as source:
        sheet, place, labels_at = labelled_table(source, label_column)
        label_of = label_reader(mapping)
        rows = [(cell_text(row[place]), label_of(row[labels_at])) for row in sheet.rows()]
    written = [(text, label) for text, label in rows if text.strip()]
    texts, labels = ([row[i] for row in written if row[1]] for i in range(2))
    note(sheet.tally(len(texts), len(rows) - len(written), {"with no true label": len(written) - len(texts)}))
    fitter = Fitter(Tables.load(tables, lang), settings, texts, labels)
    before, after = (evaluate(fitter.truth, answers) for answers in (fitter.untrained(), fitter.cross_validated()))
    fitted = fitter.tables()
    save_files(fitted.files, output)

    figures = [
        [label, measures["support"], f"{before.per_label[label]['f1']:.3f}", f"{measures['f1']:.3f}"]
        for label, measures in after.per_label.items()
    ]
    figures.append(["Macro-F1", len(texts), f"{before.macro_f1:.3f}", f"{after.macro_f1:.3f}"])
    figures.append(["Accuracy", len(texts), f"{before.accuracy:.3f}", f"{after.accuracy:.3f}"])
    typer.echo(printable(as_table(["", "rows", "F1 before", "F1 after"], figures)))
    low, high = after.interval
    typer.echo(
        f"\nAfter is cross-validated in {FOLDS} folds. Its macro-F1 has a 95% interval of {low:.3f} to {high:.3f}."
    )
    note(f"Wrote {output}. Use it with --tables {output}" + (" --method encoder." if method == "encoder" else "."))
