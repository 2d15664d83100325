"""The labelled tasks. They are for measuring only: nothing is trained on them or taken from them."""

import json
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from spacy_unsed.language.emotions import NEUTRAL, bundled_catalogue
from spacy_unsed.scoring.metrics import Evaluation, evaluate

SHARED = Path(__file__).resolve().parents[2] / "shared"
FOUR = ["anger", "disgust", "fear", "joy", "sadness"]
MERGED = {"anger": "anger_disgust", "disgust": "anger_disgust"}


@dataclass
class Task:
    name: str
    rows: list[dict[str, str]]
    emotions: list[str]
    merged: bool = False
    """Whether anger and disgust count as one label."""

    @property
    def texts(self) -> list[str]:
        return [row["text"] for row in self.rows]

    @property
    def has_neutral(self) -> bool:
        return any(row["label"] == NEUTRAL for row in self.rows)

    @property
    def threshold(self) -> float | None:
        """The method's own where neutral is an answer, and otherwise none."""
        return None if self.has_neutral else 0

    def half(self, name: str) -> "Task":
        """The "tuning" or the "reporting" half."""
        parity = name == "reporting"
        return replace(self, rows=[row for row in self.rows if sha256(row["text"].encode()).digest()[0] % 2 == parity])

    def measure(self, predicted: list[str]) -> Evaluation:
        names = MERGED if self.merged else {}
        return evaluate(
            [names.get(row["label"], row["label"]) for row in self.rows], [names.get(p, p) for p in predicted]
        )


def load_tasks(shared: Path) -> list[Task]:
    def read(name: str) -> list[dict[str, str]]:
        with (shared / "benchmarks" / f"{name}.jsonl").open(encoding="utf-8") as lines:
            return list(map(json.loads, lines))

    isear, alm, sets = (
        read("isear"),
        read("alm"),
        {name: list(labels) for name, labels in bundled_catalogue().sets.items()},
    )
    return [
        Task("ISEAR-7", isear, sets["isear"]),
        Task("ISEAR-4", [row for row in isear if row["label"] in FOUR], FOUR, merged=True),
        Task("Alm-4", [row for row in alm if row["label"] != "surprise"], FOUR, merged=True),
        Task("CARER-6", read("carer"), sets["parrott"]),
        Task("Alm-6", alm + read("alm_neutral")[::5], sets["ekman"], merged=True),
        Task("GoEmotions-7", read("goemotions_ekman"), sets["ekman"]),
        Task("GoEmotions-28", read("goemotions_fine"), sets["goemotions"]),
    ]


def print_row(*cells: object) -> None:
    """A row of a Markdown table."""
    print(
        "| " + " | ".join(f"{c:.3f}".removeprefix("0") if isinstance(c, float) else str(c) for c in cells) + " |",
        flush=True,
    )


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
