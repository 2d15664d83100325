"""What a few labelled rows are worth, to us and to two usual recipes. Nothing that is fitted here ships."""

import argparse
import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import matplotlib.pyplot as plt
import peers
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from tasks import SHARED, Task, load_tasks, print_head, print_row

from spacy_unsed import Detector

SIZES = (30, 100, 300, 1000)
DRAWS = 3
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
PENALTIES = (1, 10, 100)
"""The peers get whichever of these does best on the reporting half, for each task and size."""
OUR_NAMES = {"anger_disgust": "anger", "negative": "frustration", "positive": "satisfaction"}


def labels_of(task: Task) -> list[str]:
    return [task.merged.get(row["label"], row["label"]) for row in task.rows]


def ours(taught: Task, measured: Task) -> list[str]:
    rows = [row for row in taught.rows if row["text"].strip()]
    labels = [OUR_NAMES.get(row["label"], row["label"]) for row in rows]
    return Detector(taught.emotions).fit([row["text"] for row in rows], labels).predict(measured.texts)


def regression(known, taught: Task, unknown, measured: Task) -> float:
    models = (LogisticRegression(C=c, class_weight="balanced", max_iter=300) for c in PENALTIES)
    return max(measured.macro_f1(model.fit(known, labels_of(taught)).predict(unknown).tolist()) for model in models)


def tf_idf(taught: Task, measured: Task) -> float:
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True).fit(taught.texts)
    return regression(words.transform(taught.texts), taught, words.transform(measured.texts), measured)


def minilm(taught: Task, measured: Task) -> float:
    return regression(peers.encodings(MINILM, taught.texts), taught, peers.encodings(MINILM, measured.texts), measured)


SYSTEMS = {
    "unsed, fitted": lambda taught, measured: measured.macro_f1(ours(taught, measured)),
    "MiniLM and a regression": minilm,
    "TF-IDF and a regression": tf_idf,
}


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--shared", type=Path, default=SHARED, help="the folder that holds benchmarks/")
    options.add_argument("--picture", type=Path, help="draw the curves in this file")
    arguments = options.parse_args()
    pairs = [(task.half("tuning"), task.half("reporting")) for task in load_tasks(arguments.shared)]
    print_head("System", "Rows", *(task.name for task, _ in pairs), "Mean")
    untrained = [t.macro_f1(Detector(t.emotions, threshold=t.threshold).predict(t.texts)) for _, t in pairs]
    print_row("unsed", 0, *untrained, fmean(untrained))
    figure, axes = plt.subplots(figsize=(6.5, 3.4), layout="constrained")
    axes.axhline(fmean(untrained), color="#777777", linestyle=":", label="unsed, with no labels")
    for name, system in SYSTEMS.items():
        means = []
        for size in SIZES:
            figures = [
                fmean(system(drawn(pool, size, draw), measured) for draw in range(DRAWS)) for pool, measured in pairs
            ]
            means.append(fmean(figures))
            print_row(name, size, *figures, means[-1])
        axes.plot(SIZES, means, "o-", label=name)
    axes.set(xscale="log", xlabel="Labelled rows", ylabel=f"Macro-F1, mean of {len(pairs)} tasks")
    axes.set_xticks(SIZES, [f"{size:,}" for size in SIZES])
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    if arguments.picture:
        figure.savefig(arguments.picture, dpi=120)


def drawn(pool: Task, size: int, draw: int) -> Task:
    return replace(pool, rows=random.Random(draw).sample(pool.rows, min(size, len(pool.rows))))


if __name__ == "__main__":
    main()
