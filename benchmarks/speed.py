"""Each interface beside its peer, on one core. Every figure comes from a fresh process, so caches are cold."""

import argparse
import gc
import json
import lzma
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
NO_TORCH = "import sys; sys.modules['torch'] = None; from spacy_unsed.cli import app; app()"
"""spaCy imports torch if it can, and most users have none."""
SENTENCES = 1_000_000
LANGUAGES = {"es": 100_000, "de": 100_000, "fr": 100_000, "pt": 14_000}
"""How many translated pairs each is timed on."""
WHOLE_TEXTS = ("novel", "book")

# What is measured, its peer, the input, how many of its texts, and the target for our time over theirs.
COMPARISONS = [
    ("Detector.predict", "NRCLex on tokens", "sentences", SENTENCES, "1"),
    ("Detector.predict", "NRCLex on tokens", "sentences", 10_000, ""),
    ("Detector.predict", "NRCLex on tokens", "posts", 300_000, ""),
    ("Detector.predict", "NRCLex on tokens", "novel", 1, ""),
    ("Detector.predict, context off", "NRCLex on tokens", "sentences", SENTENCES, "0.5"),
    ("Detector.predict, context off", "NRCLex on tokens", "sentences", 10_000, "1"),
    ("Detector.predict, context off", "NRCLex on tokens", "posts", 300_000, ""),
    ("Detector.predict, context off", "NRCLex on tokens", "posts", 10_000, "1"),
    ("Detector.predict, one at a time", "blank nlp(text)", "sentences", 10_000, "3"),
    ("Detector.predict, one at a time", "blank nlp(text)", "posts", 10_000, "3"),
    *((f"Detector.predict, {lang}", "Detector.predict", lang, pairs, "1.3") for lang, pairs in LANGUAGES.items()),
    ("Detector.predict", "all-mpnet-base-v2", "sentences", 1_000, ""),
    ("Detector.predict, encoder", "sentence-t5-base", "sentences", 500, "0.67"),
    ("nlp.pipe", "blank nlp.pipe", "sentences", 200_000, "1.7"),
    ("nlp.pipe", "blank nlp.pipe", "posts", 10_000, "1.7"),
    ("nlp.pipe", "blank nlp.pipe", "novel", 1, "1.7"),
    ("nlp.pipe", "NRCLex on raw text", "sentences", 50_000, ""),
    ("nlp(text)", "blank nlp(text)", "sentences", 10_000, ""),
    ("nlp.pipe, ontology_emotion", "nlp.pipe", "sentences", 200_000, "1"),
    ("unsed after en_core_web_sm", "en_core_web_sm", "sentences", 3_000, "0.03"),
    ("unsed with syntax after en_core_web_sm", "en_core_web_sm", "sentences", 3_000, ""),
    ("emotion_mentions after en_core_web_sm", "en_core_web_sm", "posts", 3_000, ""),
    ("add_pipe and first text", "import spacy", "sentences", 1, "1"),
    ("unsed label", "Detector.predict", "sentences", SENTENCES, "2"),
    ("unsed label, two cores, by the clock", "unsed label, by the clock", "sentences", SENTENCES, "0.625"),
    ("unsed label, xlsx", "pandas, xlsx", "posts", 100_000, "1"),
    ("unsed label, xlsx", "pandas with calamine, xlsx", "posts", 100_000, ""),
    ("unsed report", "unsed label", "book", 1, "5"),
    ("unsed report", "unsed label", "posts", 100_000, ""),
]


def prepare(name: str, texts: list[str], folder: Path) -> Callable[[], object]:
    """Does all that is not to be timed, and returns the rest."""
    if name == "import spacy":
        return lambda: __import__("spacy")
    if name.startswith(("unsed label", "unsed report", "pandas")):
        return on_a_file(name, texts, folder)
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
    if name.startswith("Detector"):
        from spacy_unsed import Detector

        option = name.partition(", ")[2]
        method = "encoder" if option == "encoder" else "default"
        predict = Detector(
            method=method, context=option != "context off", lang=option if option in LANGUAGES else None
        ).predict
        return (lambda: [predict([text]) for text in texts]) if "one at" in name else lambda: predict(texts)
    return pipeline(name, texts, spacy.load("en_core_web_sm") if "en_core" in name else spacy.blank("en"))


def on_a_file(name: str, texts: list[str], folder: Path) -> Callable[[], object]:
    """Each in a process of its own, so that start-up counts."""
    import pandas

    suffix = ".xlsx" if "xlsx" in name else ".csv" if len(texts) > 1 else ".txt"
    path, table = folder / f"input{suffix}", pandas.DataFrame({"text": texts}).rename_axis("id")
    if suffix == ".txt":
        path.write_text(texts[0], "utf-8")
    else:
        table.to_excel(path) if suffix == ".xlsx" else table.to_csv(path)
    output = folder / ("output.html" if "report" in name else "output.xlsx" if "xlsx" in name else "output.csv")
    if name.startswith("pandas"):
        engine = "calamine" if "calamine" in name else "openpyxl"
        copy = (
            f"import sys, pandas; pandas.read_excel(sys.argv[1], engine={engine!r}).to_excel(sys.argv[2], index=False)"
        )
        command = ["-c", copy, path, output]
    else:
        command = ["-c", NO_TORCH, "report" if "report" in name else "label", path, "--output", output]
    return lambda: subprocess.run([sys.executable, *command], check=True, capture_output=True)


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
    if "mentions" in name:
        nlp.add_pipe("unsed")
        docs, mentions = list(nlp.pipe(texts)), nlp.add_pipe("emotion_mentions")
        return lambda: [len(mentions(doc)._.emotion_mentions) for doc in docs]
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


def measure_here(name: str, kind: str, count: str, folder: str) -> None:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: 2 if "two cores" in name else 1])
    if name in ("import spacy", "add_pipe and first text"):
        # spaCy imports torch if it can, which would flatter us.
        sys.modules["torch"] = None
    # English is timed on the translations of the other language's sentences.
    path = Path(folder, f"{kind}-en" if kind in LANGUAGES and not name.endswith(kind) else kind)
    with path.open(encoding="utf-8") as file:
        texts = [file.read()] if kind in WHOLE_TEXTS else [next(file).rstrip("\n") for _ in range(int(count))]
    run, seconds = prepare(name, texts, Path(folder)), time.perf_counter if "clock" in name else cpu_seconds
    # Otherwise a full collection that loading made due may fall in either run, and outlast a short one.
    gc.collect()
    before, start = peak_megabytes(), seconds()
    run()
    print(json.dumps([seconds() - start, peak_megabytes() - before]))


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
    write_lines(folder / "sentences", random.Random(0).sample(list(sentences), SENTENCES))
    posts = sorted({row["text"] for path in (shared / "sentences" / "en").iterdir() for row in read_rows(path)})
    write_lines(folder / "posts", random.Random(0).sample(posts, len(posts)))
    for lang in LANGUAGES:
        pairs = [row for row in read_rows(shared / "sentences" / f"{lang}.jsonl.xz") if row.get("en")]
        write_lines(folder / lang, [pair["text"] for pair in pairs])
        write_lines(folder / f"{lang}-en", [pair["en"] for pair in pairs])
    novel = read_text(shared / "samples" / "books" / "1342-0.txt")
    (folder / "novel").write_text(novel[slice(*body(novel))], "utf-8")
    fiction = read_rows(min((shared / "corpus" / "gutenberg").iterdir()))
    (folder / "book").write_text("\n\n".join(row["text"] for row in fiction)[:5_000_000], "utf-8", "replace")


def read_rows(path: Path) -> list[dict[str, str]]:
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def write_lines(path: Path, texts: list[str]) -> None:
    path.write_text("\n".join(" ".join(text.split()) for text in texts), "utf-8", "replace")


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

        def measure(name: str, kind: str, count: int) -> list[float]:
            command = [sys.executable, __file__, "--measure", name, kind, str(count), folder]
            done = subprocess.run(command, env=os.environ | ONE_THREAD, capture_output=True, text=True)
            if done.returncode:
                raise RuntimeError(done.stderr.strip().splitlines()[-1])
            return json.loads(done.stdout.splitlines()[-1])

        print_head("Interface", "Beside", "Input", "Seconds", "Peer's", "Time ratio", "At most", "Added MB")
        for ours, peer, kind, count, target in (row for row in COMPARISONS if arguments.only in row[0] + row[1]):
            try:
                runs = [(measure(ours, kind, count), measure(peer, kind, count)) for _ in range(arguments.repeats)]
            except RuntimeError as error:
                print(f"Not measured: {ours} beside {peer}: {error}", file=sys.stderr)
                continue
            (seconds, megabytes), (peer_seconds, _) = map(min, zip(*runs, strict=True))
            memory = "" if ours.startswith(("unsed label", "unsed report")) else round(megabytes)
            print_row(
                ours,
                peer,
                kind.removesuffix("s") if count == 1 else f"{count:,} {'pairs' if kind in LANGUAGES else kind}",
                *(f"{x:.3g}" for x in (seconds, peer_seconds, seconds / peer_seconds)),
                target,
                memory,
            )
            if kind == "sentences":
                rates = {ours: count / seconds, peer: count / peer_seconds} | rates
    if arguments.json:
        arguments.json.write_text(json.dumps(rates))


if __name__ == "__main__":
    measure_here(*sys.argv[2:]) if sys.argv[1:2] == ["--measure"] else main()
