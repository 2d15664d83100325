"""The labelled tasks. They are for measuring only: nothing is trained on them or taken from them."""

import json
import lzma
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import islice
from pathlib import Path
from statistics import fmean

from scipy.stats import spearmanr

from spacy_unsed.language.emotions import NEUTRAL, bundled_catalogue
from spacy_unsed.scoring.metrics import Evaluation, evaluate, macro_f1

SHARED = Path(__file__).resolve().parents[2] / "shared"
FOUR = ["anger", "disgust", "fear", "joy", "sadness"]
MERGED = {"anger": "anger_disgust", "disgust": "anger_disgust"}
POLARITY = dict.fromkeys(("frustration", "confusion", "disappointment", "distrust"), "negative")
POLARITY |= dict.fromkeys(("satisfaction", "trust"), "positive")
GRADES = ["negative", "neutral", "positive"]


@dataclass
class Task:
    name: str
    rows: list[dict[str, str]]
    emotions: list[str]
    merged: dict[str, str] = field(default_factory=dict)
    """Labels that count as another."""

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
        return evaluate(*self._merged(predicted))

    def macro_f1(self, predicted: list[str]) -> float:
        return macro_f1(*self._merged(predicted))

    def _merged(self, predicted: list[str]) -> list[list[str]]:
        truth = [row["label"] for row in self.rows]
        return [[self.merged.get(label, label) for label in labels] for labels in (truth, predicted)]


def read_rows(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def load_tasks(shared: Path) -> list[Task]:
    def read(name: str) -> list[dict[str, str]]:
        return read_rows(shared / "benchmarks" / f"{name}.jsonl")

    isear, alm, sets = (
        read("isear"),
        read("alm"),
        {name: list(labels) for name, labels in bundled_catalogue().sets.items()},
    )
    return [
        Task("ISEAR-7", isear, sets["isear"]),
        Task("ISEAR-4", [row for row in isear if row["label"] in FOUR], FOUR, MERGED),
        Task("Alm-4", [row for row in alm if row["label"] != "surprise"], FOUR, MERGED),
        Task("CARER-6", read("carer"), sets["parrott"]),
        Task("Alm-6", alm + read("alm_neutral")[::5], sets["ekman"], MERGED),
        Task("GoEmotions-7", read("goemotions_ekman"), sets["ekman"]),
        Task("GoEmotions-28", read("goemotions_fine"), sets["goemotions"]),
        Task("enVENT-12", envent := read("envent"), sorted({row["label"] for row in envent})),
        Task("Apps-9", read("app_reviews"), sets["plutchik"]),
        Task("Airline-3", read("airline"), sets["feedback"], POLARITY),
    ]


def valence_correlation(airline: Task, valences: Sequence[float]) -> float:
    """Spearman's, with the three grades."""
    return float(spearmanr([GRADES.index(row["label"]) for row in airline.rows], valences).statistic)


def load_semeval(shared: Path) -> Task:
    """Each row has any number of `labels`."""
    rows = read_rows(shared / "benchmarks" / "semeval2018.jsonl")
    return Task("SemEval-2018", rows, sorted({label for row in rows for label in row["labels"]}))


def jaccard(semeval: Task, found: Sequence[Sequence[str]]) -> float:
    pairs = [(set(row["labels"]), set(labels)) for row, labels in zip(semeval.rows, found, strict=True)]
    return fmean(len(true & ours) / len(true | ours) if true | ours else 1 for true, ours in pairs)


def long_articles(shared: Path, count: int = 1000) -> list[str]:
    """Wikipedia's, of 300 words or more."""
    with lzma.open(shared / "corpus/wikipedia/wikipedia-00.jsonl.xz", "rt", encoding="utf-8") as lines:
        texts = (json.loads(line)["text"] for line in lines)
        return list(islice((text for text in texts if len(text.split()) >= 300), count))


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
