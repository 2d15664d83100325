"""Agrawal and An's experiments on our corpus, beside their published figures. Needs en_core_web_sm."""

import argparse
from itertools import product
from pathlib import Path

import spacy
from tasks import SHARED, load_tasks, print_head, print_row

from spacy_unsed.training.builder import Build
from spacy_unsed.training.corpus import Corpus

CORPORA = {"Wikipedia": ["wikipedia"], "Gutenberg": ["gutenberg"], "Both": ["wikipedia", "gutenberg"]}
TASKS = ("ISEAR-7", "ISEAR-4", "Alm-4", "Alm-6")
# Macro-F1, but accuracy for Alm-6, by corpus and by whether context is on. All are with stemming.
PUBLISHED = {
    ("Wikipedia", False): {"Alm-4": ".599", "Alm-6": ".563"},
    ("Gutenberg", False): {"Alm-4": ".540"},
    ("Both", False): {"Alm-4": ".618"},
    ("Wikipedia", True): {"ISEAR-7": ".430", "ISEAR-4": ".548", "Alm-4": ".606", "Alm-6": ".573"},
    ("Gutenberg", True): {"ISEAR-7": ".401", "ISEAR-4": ".486", "Alm-4": ".544"},
    ("Both", True): {"ISEAR-7": ".412", "ISEAR-4": ".520", "Alm-4": ".620"},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED, help="the folder that holds corpus/ and benchmarks/")
    parser.add_argument("--cache", type=Path, default=Path("training/paper"), help="where to keep the six tables")
    arguments = parser.parse_args()
    tasks = [task for task in load_tasks(arguments.shared) if task.name in TASKS]
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    texts = sorted({text for task in tasks for text in task.texts})
    docs = dict(zip(texts, nlp.pipe(texts), strict=True))

    print_head("Corpus", "Stemmed", "Context", *TASKS[:3], "Alm-6 accuracy")
    for corpus, stem in [*product(CORPORA, (True, False)), ("Bundled", True)]:
        tables = None if corpus == "Bundled" else arguments.cache / f"{corpus}-{'stems' if stem else 'words'}"
        if tables and not tables.exists():
            folders = [str(arguments.shared / "corpus" / name) for name in CORPORA[corpus]]
            Build(Corpus.find(folders, None, print), tables, print, stem=stem, jobs=2).run()
        for context in (False, True):
            cells = []
            for task in tasks:
                config = {"emotions": task.emotions, "threshold": task.threshold, "tables": tables and str(tables)}
                component = spacy.blank("en").add_pipe(
                    "unsed", config={"method": "paper", "context": context, **config}
                )
                result = task.measure([doc._.emotion for doc in component.pipe(docs[text] for text in task.texts)])
                ours = f"{result.accuracy if task.has_neutral else result.macro_f1:.3f}"[1:]
                theirs = stem and PUBLISHED.get((corpus, context), {}).get(task.name)
                cells.append(f"{ours} ({theirs})" if theirs else ours)
            print_row(corpus, "yes" if stem else "no", "yes" if context else "no", *cells)


if __name__ == "__main__":
    main()
