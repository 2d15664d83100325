"""Each interface beside its peer, on one core. Every figure comes from a fresh process, so caches are cold."""

import argparse
import csv
import json
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
SENTENCES = 1_000_000

# What is measured, its peer, the input (a number of sentences, or the novel), and the target for our time over theirs.
COMPARISONS = [
    ("Detector.predict", "NRCLex on tokens", SENTENCES, "1"),
    ("Detector.predict", "NRCLex on tokens", 10_000, ""),
    ("Detector.predict", "NRCLex on tokens", "novel", ""),
    ("Detector.predict, one at a time", "blank nlp(text)", 10_000, "3"),
    ("nlp.pipe", "blank nlp.pipe", 200_000, "1.7"),
    ("nlp.pipe", "NRCLex on raw text", 50_000, ""),
    ("nlp.pipe", "blank nlp.pipe", "novel", ""),
    ("nlp(text)", "blank nlp(text)", 50_000, ""),
    ("nlp.pipe, ontology_emotion", "nlp.pipe", 200_000, "1"),
    ("unsed after en_core_web_sm", "en_core_web_sm", 3_000, "0.03"),
    ("unsed with syntax after en_core_web_sm", "en_core_web_sm", 3_000, ""),
    ("unsed label", "Detector.predict", SENTENCES, "2"),
    ("add_pipe and first text", "import spacy", 1, "1"),
    ("Detector.predict", "all-mpnet-base-v2", 1_000, ""),
    ("the network alone", "Detector.predict", SENTENCES, "0.5"),
    ("Detector.predict, context off", "NRCLex on tokens", SENTENCES, "0.5"),
    ("Detector.predict, encoder", "sentence-t5-base", 500, "0.67"),
]


def prepare(name: str, texts: list[str], folder: Path) -> Callable[[], object]:
    """Does all that is not to be timed, and returns the rest."""
    if name == "import spacy":
        return lambda: __import__("spacy")
    import spacy

    if name == "add_pipe and first text":
        nlp = spacy.blank("en")
        return lambda: nlp.add_pipe("unsed") and nlp(texts[0])._.emotion
    if name.startswith("NRCLex"):
        return nrclex(texts, raw="raw" in name)
    if name in ("all-mpnet-base-v2", "sentence-t5-base"):
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(f"sentence-transformers/{name}", device="cpu", model_kwargs={"dtype": "float32"})
        return lambda: model.encode(texts)
    if name == "the network alone":
        return network_alone(texts)
    if name.startswith("Detector"):
        from spacy_unsed import Detector

        predict = Detector(method="encoder" if "encoder" in name else "default", context="off" not in name).predict
        return (lambda: [predict([text]) for text in texts]) if "one at" in name else lambda: predict(texts)
    if name == "unsed label":
        with (folder / "rows.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
        command = [sys.executable, "-m", "spacy_unsed", "label", folder / "rows.csv", "-o", folder / "labelled.csv"]
        return lambda: subprocess.run(command, check=True, capture_output=True)
    return pipeline(name, texts, spacy.load("en_core_web_sm") if "en_core" in name else spacy.blank("en"))


def network_alone(texts: list[str]) -> Callable[[], object]:
    from spacy_unsed import Detector
    from spacy_unsed.text.batching import batches

    method = Detector()._method
    read = list(map(method.reader.texts, batches(texts, len)))
    return lambda: [method._evidence(words, method._columns, None) is None for words in read]


def pipeline(name: str, texts: list[str], nlp) -> Callable[[], object]:
    if name in ("blank nlp.pipe", "en_core_web_sm"):
        return lambda: [None for _ in nlp.pipe(texts)]
    if name == "blank nlp(text)":
        return lambda: [nlp(text) and None for text in texts]
    if name.startswith("nlp"):
        if "ontology" in name:
            nlp.add_pipe("ontology_emotion")
            return lambda: [doc._.ontology_emotion for doc in nlp.pipe(texts)]
        nlp.add_pipe("unsed")
        return lambda: [doc._.emotion for doc in (nlp.pipe(texts) if name == "nlp.pipe" else map(nlp, texts))]
    # The component alone: beside a parser, its share is smaller than the noise between two whole runs.
    docs = list(nlp.pipe(texts))
    component = nlp.add_pipe("unsed", config={"syntax": "syntax" in name})
    return lambda: [doc._.emotion for doc in component.pipe(docs)]


def nrclex(texts: list[str], raw: bool) -> Callable[[], object]:
    from nrclex import NRCLex

    lexicon, find_words = NRCLex(), re.compile(r"[a-z']+").findall
    if raw:
        lexicon.load_raw_text("Loads WordNet.")

    def run() -> None:
        for text in texts:
            lexicon.load_raw_text(text) if raw else lexicon.load_token_list(find_words(text.lower()))
            lexicon.top_emotions  # noqa: B018

    return run


def measure_here(name: str, size: str, folder: Path) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    if name in ("import spacy", "add_pipe and first text"):
        # spaCy imports torch if it can, which would flatter us.
        sys.modules["torch"] = None
    with (folder / ("novel" if size == "novel" else "sentences")).open(encoding="utf-8") as file:
        texts = [file.read()] if size == "novel" else [next(file).rstrip("\n") for _ in range(int(size))]
    run = prepare(name, texts, folder)
    before, start = peak_megabytes(), cpu_seconds()
    run()
    print(json.dumps([cpu_seconds() - start, peak_megabytes() - before]))


def cpu_seconds() -> float:
    """Of this process and its children. Unlike the clock, it is little moved by other work on the machine."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def peak_megabytes() -> float:
    # Unlike getrusage, this does not inherit the peak of the process that started this one.
    status = Path("/proc/self/status")
    found = status.exists() and re.search(r"VmHWM:\s*(\d+)", status.read_text())
    return int(found[1]) / 1024 if found else resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def write_inputs(shared: Path, folder: Path) -> None:
    from spacy_unsed.files.books import Unit, body, split
    from spacy_unsed.files.streams import read_text
    from spacy_unsed.training.corpus import Corpus

    sentences: dict[str, None] = {}
    for part in sorted((shared / "corpus").iterdir()):
        enough = len(sentences) + SENTENCES // 3 + 1
        for text in Corpus.find([str(part)], None, print).documents():
            sentences |= dict.fromkeys(
                " ".join(text[a:b].split()) for a, b in split(text, Unit.SENTENCE, ("mr", "mrs"))
            )
            if len(sentences) >= enough:
                break
    (folder / "sentences").write_text(
        "\n".join(random.Random(0).sample(list(sentences), SENTENCES)), "utf-8", "replace"
    )
    novel = read_text(shared / "samples" / "books" / "1342-0.txt")
    (folder / "novel").write_text(novel[slice(*body(novel))], "utf-8")


def main() -> None:
    from tasks import SHARED, print_head, print_row

    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--shared", type=Path, default=SHARED, help="the folder that holds corpus/ and samples/")
    options.add_argument("--repeats", type=int, default=3, help="the best of this many runs counts")
    options.add_argument("--only", default="", help="only the rows that hold this text")
    options.add_argument("--json", type=Path, help="write texts a second here, for plot.py")
    arguments = options.parse_args()
    rates = {}
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(arguments.shared, Path(folder))

        def measure(name: str, size: object) -> list[float]:
            command = [sys.executable, __file__, "--measure", name, str(size), folder]
            done = subprocess.run(command, env=os.environ | ONE_THREAD, capture_output=True, text=True)
            if done.returncode:
                raise RuntimeError(done.stderr.strip().splitlines()[-1])
            return json.loads(done.stdout.splitlines()[-1])

        print_head("Interface", "Beside", "Texts", "Seconds", "Peer's", "Time ratio", "At most", "Added MB")
        for ours, peer, size, target in (row for row in COMPARISONS if arguments.only in row[0] + row[1]):
            try:
                runs = [(measure(ours, size), measure(peer, size)) for _ in range(arguments.repeats)]
            except RuntimeError as error:
                print(f"Not measured: {ours} beside {peer}: {error}", file=sys.stderr)
                continue
            (seconds, megabytes), (peer_seconds, _) = map(min, zip(*runs, strict=True))
            memory = "" if ours == "unsed label" else round(megabytes)
            print_row(
                ours,
                peer,
                size if size == "novel" else f"{size:,}",
                *(f"{x:.3g}" for x in (seconds, peer_seconds, seconds / peer_seconds)),
                target,
                memory,
            )
            if size != "novel":
                rates = {ours: size / seconds, peer: size / peer_seconds} | rates
    if arguments.json:
        arguments.json.write_text(json.dumps(rates))


if __name__ == "__main__":
    measure_here(*sys.argv[2:4], Path(sys.argv[4])) if sys.argv[1:2] == ["--measure"] else main()
