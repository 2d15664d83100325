"""The `goemotions` step of project.yml: the published TSV, which has numbers for labels, as a labelled table."""

from pathlib import Path

from ...errors import UnsedError
from ...files.sheets import write_sheet
from ...files.streams import read_text
from ...language.emotions import NEUTRAL, bundled_catalogue


def convert(source: Path, output: Path) -> None:
    """Keeps the rows that have one label."""
    labels = {str(number): label for number, label in enumerate((*bundled_catalogue().sets["goemotions"], NEUTRAL))}
    cells = [line.split("\t") for line in read_text(source).split("\n")]
    rows = [[row[0], labels[row[1]]] for row in cells if len(row) == 3 and row[1] in labels]
    if not rows:
        raise UnsedError(f"{source} is not GoEmotions' TSV. Delete it, and run `spacy project assets` again.")
    write_sheet(output, ".jsonl", ["text", "label"], rows)
