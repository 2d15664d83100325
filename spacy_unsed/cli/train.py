"""`unsed train`"""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from ..files.sheets.sheet import cell_text
from ..files.terminal import as_table, note, printable
from ..methods.choosing import make_method
from ..methods.fitting.fitter import FOLDS, Fitter
from ..methods.other_languages import LANG_OPTION, advice, other_languages
from ..scoring.metrics import Evaluation, evaluate
from ..settings import Settings
from ..tables.folder import Tables, save_files
from ..text.batching import batches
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
    loaded = Tables.load(tables, lang)
    fitter = Fitter(loaded, settings, texts, labels)
    if found := _other_languages(loaded, texts):
        note(advice(found, loaded.lang, LANG_OPTION))
    before, after = (evaluate(fitter.truth, answers) for answers in (fitter.untrained(), fitter.cross_validated()))
    save_files(fitter.tables().files, output)
    typer.echo(printable(_figures(before, after, len(texts))))
    note(f"Wrote {output}. Use it with --tables {output}" + (" --method encoder." if method == "encoder" else "."))


def _other_languages(tables: Tables, texts: list[str]) -> Counter[str]:
    plain = make_method(tables.changed(head=None, settings={}), Settings())
    found = (other_languages(plain.texts(batch), batch.__getitem__, tables.lang) for batch in batches(texts, len))
    return sum(found, Counter())


def _figures(before: Evaluation, after: Evaluation, rows: int) -> str:
    figures = [
        [label, measures["support"], f"{before.per_label[label]['f1']:.3f}", f"{measures['f1']:.3f}"]
        for label, measures in after.per_label.items()
    ]
    figures.append(["Macro-F1", rows, f"{before.macro_f1:.3f}", f"{after.macro_f1:.3f}"])
    figures.append(["Accuracy", rows, f"{before.accuracy:.3f}", f"{after.accuracy:.3f}"])
    low, high = after.interval
    return (
        as_table(["", "rows", "F1 before", "F1 after"], figures)
        + f"\n\nAfter is cross-validated in {FOLDS} folds. Its macro-F1 has a 95% interval of {low:.3f} to {high:.3f}."
    )
