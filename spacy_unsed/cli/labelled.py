"""The column of true labels, which `evaluate` and `train` read."""

from collections.abc import Callable
from typing import Annotated, Any

from typer import Option

from ..errors import UnsedError
from ..files.sheets.sheet import Sheet, cell_text, plain
from ..files.terminal import note
from ..language.emotions import bundled_catalogue
from .inputs import Source
from .options import parse_lists

LABEL_NAMES = ("label", "gold", "gold_label", "true_label", "truth", "emotion", "class", "category")

LabelColumn = Annotated[str | None, Option(help='The column of true labels. [default: "label" or the like]')]
LabelMap = Annotated[
    list[str] | None,
    Option("--map", help="Read the file's labels as others: joy=happy,glad, or a JSON or YAML file. May be repeated."),
]


def label_reader(mapping: list[str] | None) -> Callable[[Any], str]:
    """Gives a cell's label, or "" if it has none."""
    listed = parse_lists(mapping or [], "--map")
    renamed: dict[str, str] = {}
    for label, theirs in listed.items():
        for name in theirs:
            if renamed.setdefault(name.strip().casefold(), label) != label:
                raise UnsedError(f"--map lists {name!r} under two labels. Keep one.")
    return lambda cell: renamed.get((text := cell_text(cell).strip()).casefold(), text)


def labelled_table(source: Source, name: str | None) -> tuple[Sheet, int, int]:
    """The rows, and the places of the text and of the true label in each."""
    if source.format == ".txt":
        raise UnsedError("This needs a table with a column of texts and a column of labels.")
    sheet, place = source.table(())
    return sheet, place, _label_column(sheet, name, place)


def _label_column(sheet: Sheet, name: str | None, text_place: int) -> int:
    if name:
        return sheet.column(name)
    names, answers = list(map(plain, sheet.columns)), detectors_columns(sheet)
    others = [place for place in range(len(names)) if place != text_place and place not in answers]
    found = [place for option in LABEL_NAMES for place in others if names[place].replace(" ", "_") == option]
    # Beside `unsed label`'s columns, the only other one is more often an id than the truth.
    if not (found := found or (others if len(names) == 2 else [])):
        own = "The columns from `unsed label` are the detector's own answers. " if answers else ""
        listed = ", ".join(repr(sheet.columns[place]) for place in others) or "there is none"
        raise UnsedError(f"{own}Name the column of true labels with --label-column: {listed}.")
    note(f"Reading the labels in {sheet.columns[found[0]]!r}; --label-column picks another.")
    return found[0]


def detectors_columns(sheet: Sheet) -> set[int]:
    """The places of what `unsed label` wrote: a label, and further columns whose names start with the label's."""
    names = list(map(plain, sheet.columns))
    ends = ("words", "known", "valence", *bundled_catalogue().seeds)
    further = {f"{stem}_{end}": stem for stem in names for end in ends}
    own = {name for column in names if column in further for name in (column, further[column])}
    return {place for place, name in enumerate(names) if name in own}
