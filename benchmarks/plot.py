"""Accuracy against speed, from the JSON that accuracy.py and speed.py wrote."""

import json
import sys
from pathlib import Path

import matplotlib.pyplot as plt

# The name in the picture, the row of the accuracy table, and the interface that was timed.
SYSTEMS = [
    ("unsed (Detector)", "unsed", "Detector.predict"),
    ("unsed (spaCy)", "unsed", "nlp.pipe"),
    ("unsed, encoder", "unsed, encoder", "Detector.predict, encoder"),
    ("ontology_emotion", "ontology_emotion", "nlp.pipe, ontology_emotion"),
    ("ontology_emotion, paper", "ontology_emotion, paper", "nlp.pipe, ontology_emotion"),
    ("unsed, paper (needs a parser)", "unsed, paper", "en_core_web_sm"),
    ("NRCLex on tokens", "NRCLex", "NRCLex on tokens"),
    ("NRCLex on raw text", "NRCLex", "NRCLex on raw text"),
    ("all-mpnet-base-v2, zero-shot", "all-mpnet-base-v2", "all-mpnet-base-v2"),
]


def main(accuracy_file: str, speed_file: str, picture: str) -> None:
    accuracy, speed = (json.loads(Path(file).read_text()) for file in (accuracy_file, speed_file))
    figure, axes = plt.subplots(figsize=(7.5, 3.6), layout="constrained")
    for name, row, interface in SYSTEMS:
        if row in accuracy and interface in speed:
            point = speed[interface], accuracy[row]
            axes.plot(*point, "o", color="#0072b2" if row.startswith(("unsed", "ontology")) else "#777777")
            axes.annotate(name, point, (0, 7), textcoords="offset points", ha="center", fontsize=9)
    axes.set(xscale="log", xlim=(1.5, 1.5e6), ylim=(0.1, 0.66))
    axes.set(xlabel="Sentences a second, on one core", ylabel="Macro-F1, mean of ten tasks")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(picture, dpi=120)


if __name__ == "__main__":
    main(*sys.argv[1:])
