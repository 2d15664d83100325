"""Macro-F1 of every detector and its peers on every task, with an ablation. Needs en_core_web_sm."""

import argparse
import json
import random
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import peers
import spacy
from tasks import SHARED, Task, load_tasks, print_head, print_row

from spacy_unsed.methods.default import default_method
from spacy_unsed.settings import Settings
from spacy_unsed.tables.folder import Tables

TRANSFORMER_SAMPLE = 1000


@cache
def parser():
    return spacy.load("en_core_web_sm")


@cache
def parsed(texts: tuple[str, ...]) -> list:
    return list(parser().pipe(texts))


def unsed(task: Task, **config) -> list[str]:
    nlp = spacy.blank("en")
    component = nlp.add_pipe("unsed", config={"emotions": task.emotions, "threshold": task.threshold, **config})
    docs = parsed(tuple(task.texts)) if component.method.needs_docs else map(nlp.make_doc, task.texts)
    return [doc._.emotion for doc in component.pipe(docs)]


def measure_alone(task: Task, pmi_share: float) -> list[str]:
    settings = Settings(emotions=task.emotions, threshold=task.threshold, context=False)
    method = default_method(Tables.load(None), settings, pmi_share)
    return [method.pooling.answers[winner] for winner in method.texts(task.texts).pooled.winners]


def ontology(task: Task, method: str) -> list[str]:
    nlp = spacy.blank("en")
    nlp.add_pipe("ontology_emotion", config={"method": method})
    return [peers.label_in(task.emotions, doc._.ontology_emotion_path) for doc in nlp.pipe(task.texts)]


SYSTEMS = {
    "unsed": unsed,
    "unsed, paper": partial(unsed, method="paper"),
    "ontology_emotion": partial(ontology, method="default"),
    "ontology_emotion, paper": partial(ontology, method="paper"),
    "Keyword baseline": lambda task: peers.keyword_labels(task.texts, task.emotions),
    "NRCLex": lambda task: peers.nrclex_labels(task.texts, task.emotions),
}
ABLATION = {
    "PMI": partial(measure_alone, pmi_share=1),
    "Vectors": partial(measure_alone, pmi_share=0),
    "Both": partial(unsed, context=False),
    "Both, context": unsed,
    "Both, context, parser": partial(unsed, syntax=True),
}
ON_A_SAMPLE = {
    "all-mpnet-base-v2": lambda task: peers.transformer_labels(task.texts, task.emotions, task.threshold),
    "unsed, same sample": unsed,
}


def table(title: str, systems: dict, tasks: list[Task]) -> dict[str, float]:
    print_head(title, *(task.name for task in tasks), "Mean")
    means, margin = {}, 0.0
    for name, predict in systems.items():
        results = [task.measure(predict(task)) for task in tasks]
        means[name] = sum(result.macro_f1 for result in results) / len(results)
        margin = max(margin, *((result.interval[1] - result.interval[0]) / 2 for result in results))
        print_row(name, *(result.macro_f1 for result in results), means[name])
    print(f"\nThe widest 95% interval is ±{margin:.3f}.")
    return means


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--shared", type=Path, default=SHARED, help="the folder that holds benchmarks/")
    options.add_argument("--half", choices=["reporting", "tuning"], default="reporting")
    options.add_argument("--transformer", action="store_true", help="also measure all-mpnet-base-v2, on a sample")
    options.add_argument("--json", type=Path, help="write each system's mean here, for plot.py")
    arguments = options.parse_args()
    tasks = [task.half(arguments.half) for task in load_tasks(arguments.shared)]
    means = table("System", SYSTEMS, tasks)
    table("Ablation", ABLATION, tasks)
    if arguments.transformer:
        samples = [
            replace(t, rows=random.Random(0).sample(t.rows, min(len(t.rows), TRANSFORMER_SAMPLE))) for t in tasks
        ]
        means |= table(f"Up to {TRANSFORMER_SAMPLE:,} rows", ON_A_SAMPLE, samples)
    if arguments.json:
        arguments.json.write_text(json.dumps(means))


if __name__ == "__main__":
    main()
