"""Macro-F1 of every detector and its peers on every task, with an ablation and the other measures."""

import argparse
import json
import random
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import fmean

import peers
import spacy
from tasks import (
    SHARED,
    Task,
    jaccard,
    load_semeval,
    load_tasks,
    long_articles,
    print_head,
    print_row,
    valence_correlation,
)

from spacy_unsed import Detector
from spacy_unsed.methods.choosing import make_method
from spacy_unsed.settings import Settings
from spacy_unsed.tables.folder import Tables

TRANSFORMER_SAMPLE = 1000


@cache
def parsed(texts: tuple[str, ...]) -> list:
    return list(spacy.load("en_core_web_sm").pipe(texts))


def unsed(task: Task, **config) -> list[str]:
    nlp = spacy.blank("en")
    component = nlp.add_pipe("unsed", config={"emotions": task.emotions, "threshold": task.threshold, **config})
    docs = parsed(tuple(task.texts)) if component.method.needs_docs else map(nlp.make_doc, task.texts)
    return [doc._.emotion for doc in component.pipe(docs)]


def encoder(task: Task) -> list[str]:
    return Detector(task.emotions, method="encoder", threshold=task.threshold).predict(task.texts)


def transformer(task: Task) -> list[str]:
    return peers.at_its_best(task, partial(peers.transformer_labels, threshold=task.threshold))


def without_network(task: Task, vectors: bool = True) -> list[str]:
    tables = Tables.load(None).changed(network=None, **({} if vectors else {"vectors": None}))
    method = make_method(tables, Settings(emotions=task.emotions, threshold=task.threshold))
    return [method.pooling.answers[winner] for winner in method.texts(task.texts).pooled.winners]


def ontology(task: Task, method: str) -> list[str]:
    nlp = spacy.blank("en")
    nlp.add_pipe("ontology_emotion", config={"method": method})
    return [peers.label_in(task.emotions, doc._.ontology_emotion_path) for doc in nlp.pipe(task.texts)]


SYSTEMS = {
    "unsed": unsed,
    "unsed, encoder": encoder,
    "unsed, paper": partial(unsed, method="paper"),
    "ontology_emotion": partial(ontology, method="default"),
    "ontology_emotion, paper": partial(ontology, method="paper"),
    "Keyword baseline": lambda task: peers.keyword_labels(task.texts, task.emotions),
    "NRCLex": lambda task: peers.at_its_best(task, peers.nrclex_labels),
}
ABLATION = {
    "PMI and rules": partial(without_network, vectors=False),
    "PMI, vectors and rules": without_network,
    "Learned table alone": partial(unsed, context=False),
    "Table, rules and network": unsed,
}
ON_A_SAMPLE = {
    "all-mpnet-base-v2": transformer,
    "unsed, same sample": unsed,
}


def table(title: str, systems: dict, tasks: list[Task]) -> dict[str, float]:
    print_head(title, *(task.name for task in tasks), "Mean")
    means, margin = {}, 0.0
    for name, predict in systems.items():
        results = [task.measure(predict(task)) for task in tasks]
        means[name] = fmean(result.macro_f1 for result in results)
        margin = max(margin, *((result.interval[1] - result.interval[0]) / 2 for result in results))
        print_row(name, *(result.macro_f1 for result in results), means[name])
    print(f"\nThe widest 95% interval is ±{margin:.3f}.")
    return means


def other_measures(shared: Path, airline: Task) -> None:
    semeval, nlp = load_semeval(shared), spacy.blank("en")
    nlp.add_pipe("unsed", config={"emotions": semeval.emotions})
    found, articles = [doc._.emotions for doc in nlp.pipe(semeval.texts)], long_articles(shared)
    print_head("Measure", "Value")
    print_row("Valence, unsed", valence_correlation(airline, Detector().valence(airline.texts)))
    print_row("Valence, VADER", valence_correlation(airline, peers.vader_valences(airline.texts)))
    print_row("Jaccard", jaccard(semeval, found))
    print_row("Labels a text", fmean(map(len, found)))
    print_row("Long articles that are neutral", Detector().predict(articles).count("neutral") / len(articles))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--shared", type=Path, default=SHARED, help="the folder that holds benchmarks/")
    options.add_argument("--half", choices=["reporting", "tuning"], default="reporting")
    options.add_argument("--only", nargs="+", choices=SYSTEMS, help="measure these systems and no others")
    options.add_argument("--transformer", action="store_true", help="also measure all-mpnet-base-v2, on a sample")
    options.add_argument("--json", type=Path, help="write each system's mean here, for plot.py")
    arguments = options.parse_args()
    tasks = [task.half(arguments.half) for task in load_tasks(arguments.shared)]
    means = table("System", {name: SYSTEMS[name] for name in arguments.only or SYSTEMS}, tasks)
    table("Ablation", ABLATION, tasks)
    other_measures(arguments.shared, tasks[-1])
    if arguments.transformer:
        samples = [
            replace(t, rows=random.Random(0).sample(t.rows, min(len(t.rows), TRANSFORMER_SAMPLE))) for t in tasks
        ]
        means |= table(f"Up to {TRANSFORMER_SAMPLE:,} rows", ON_A_SAMPLE, samples)
    if arguments.json:
        arguments.json.write_text(json.dumps(means))


if __name__ == "__main__":
    main()
