"""The search for the global constants: each is tried at other values, on the tuning half alone.

Those of training (training/teaching.py, training/student.py) need a new network for each value, and are not here.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

import accuracy
import fitting
import peers
from tasks import SHARED, load_tasks, print_head, print_row

from spacy_unsed import Detector
from spacy_unsed.methods import kinship, learned, network_evidence
from spacy_unsed.methods.fitting import weights


def default(task):
    return task.macro_f1(Detector(task.emotions, threshold=task.threshold).predict(task.texts))


def encoder(task):
    return task.macro_f1(accuracy.encoder(task))


def transformer(task):
    return task.macro_f1(accuracy.transformer(task))


def fitted(task):
    """On 300 of its rows, and measured on the others."""
    count = min(300, len(task.rows) // 2)
    rest = replace(task, rows=task.rows[count:])
    return rest.macro_f1(fitting.ours(replace(task, rows=task.rows[:count]), rest))


def searches(group):
    """For each constant: its module, its name and the values to try."""
    if group is encoder:
        from spacy_unsed.methods import encoded

        return [
            (encoded, "TEACHER", (0.5, 1)),
            (encoded, "STUDENT", (0, 0.25, 0.7)),
            (encoded, "ENCODER_SCALE", (0.7, 3)),
            (encoded, "NAMED_SHARE", (0, 2)),
        ]
    return {
        default: [
            (learned, "SCALE", (0.2, 0.3, 0.5, 0.8)),
            (network_evidence, "NAMED", (1, 2, 4)),
            (kinship, "NARROWER", (0.3, 1)),
            (kinship, "NEARBY", (0.1, 0.5)),
            (kinship, "BALANCE", (0, 0.6, 1)),
        ],
        fitted: [(weights, "SHARPNESS", (0.3, 0.8)), (weights, "BALANCE", (0.0, 1.0))],
        transformer: [
            (peers, "TRANSFORMER_THRESHOLD", (0.1, 0.2, 0.25, 0.3)),
            (peers, "TRANSFORMER_TEMPERATURE", (0.01, 0.06)),
        ],
    }[group]


def main() -> None:
    groups = {group.__name__: group for group in (default, fitted, encoder, transformer)}
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("group", nargs="?", choices=groups, default="default")
    options.add_argument("--shared", type=Path, default=SHARED, help="the folder that holds benchmarks/")
    options.add_argument("--rows", type=int, default=10_000, help="at most this many of each task")
    arguments = options.parse_args()
    halves = [task.half("tuning") for task in load_tasks(arguments.shared)]
    tasks = [replace(t, rows=random.Random(0).sample(t.rows, min(len(t.rows), arguments.rows))) for t in halves]
    measure = groups[arguments.group]

    def row(name: str) -> None:
        figures = list(map(measure, tasks))
        print_row(name, *figures, fmean(figures))

    print_head("Constant", *(task.name for task in tasks), "Mean")
    row("As they are")
    for module, name, values in searches(measure):
        for value in values:
            with patch.object(module, name, value):
                row(f"{name} = {value}")


if __name__ == "__main__":
    main()
