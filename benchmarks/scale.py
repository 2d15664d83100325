"""How time and memory grow: the build from 10M to 100M words, and extreme inputs at one and ten times their size."""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from datetime import date, timedelta
from itertools import chain, cycle, islice
from pathlib import Path

from speed import ONE_THREAD, cpu_seconds, peak_megabytes

WIKIPEDIA_WORDS = 5e9
SENTENCE = "She was not sad, but he was so happy. "
EXTREMES = {
    "One document, 5M characters": lambda share: SENTENCE * int(5e6 * share / len(SENTENCE)),
    "100k emoji in a row": lambda share: "😭" * int(1e5 * share),
    "A token of 1M characters": lambda share: "ab" * int(5e5 * share),
    "10k negations in a sentence": lambda share: "not sad " * int(1e4 * share),
}


def command(*arguments: object) -> Callable[[], object]:
    from spacy_unsed.cli import app

    return lambda: app(list(map(str, arguments)), standalone_mode=False)


def components(text: str) -> Callable[[], object]:
    """On a Doc that is already tokenized, reading every sentence's and every token's result."""
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.blank("en")
    for name in ("sentencizer", "unsed", "ontology_emotion"):
        nlp.add_pipe(name)
    words = list(text) if text[0] == "😭" else text.replace(".", " .").replace(",", " ,").split()
    doc = Doc(nlp.vocab, words)
    return lambda: [(part._.emotion, part._.ontology_emotion) for parts in (nlp(doc).sents, doc) for part in parts]


def prepare(name: str, size: float, folder: Path) -> Callable[[], object]:
    from spacy_unsed import Detector
    from spacy_unsed.language.morphology import Stemmer
    from spacy_unsed.language.pack import pack_for
    from spacy_unsed.text.batching import batches
    from spacy_unsed.training.corpus import PIECE, Corpus
    from spacy_unsed.training.counting import Plan, Tokeniser

    corpus = folder / f"{size:.0f}.jsonl"
    if name == "build":
        return command("build", corpus, "--output", folder / "tables", "--jobs", 1)
    if name == "tokenise":
        tokeniser = Tokeniser(Plan(Stemmer("en", "en"), pack_for("en").cue_text(), ()))
        return lambda: [len(tokeniser.numbers(texts)) for texts in batches(Corpus([corpus]).documents(), len, PIECE)]
    # Each text has a word of its own, so that an unbounded cache would show.
    texts = (f"{SENTENCE}{str(i).translate(str.maketrans('0123456789', 'bcdfghjklm'))}" for i in range(int(size)))
    if name == "stream":
        detector = Detector()
        return lambda: [len(detector.predict(islice(texts, 100_000))) for _ in range(int(size) // 100_000)]
    if name == "dated rows":
        rows = ((text, f"Shop {i % 7}", date(2024, 1, 1) + timedelta(i % 365)) for i, text in enumerate(texts))
        with (path := folder / "rows.csv").open("w", newline="") as file:
            csv.writer(file).writerows(chain([("text", "shop", "day")], rows))
        return command("report", path, "--group", "shop", "--date", "day", "--output", folder / "out.html")
    if name == "rows":
        with (folder / "rows.csv").open("w", newline="") as file:
            csv.writer(file).writerows(enumerate(["text", *texts]))
        return command("label", folder / "rows.csv", "--column", "text", "--output", folder / "out.csv")
    interface, _, extreme = name.partition(": ")
    (path := folder / "text.txt").write_text(text := EXTREMES[extreme](size), encoding="utf-8")
    if interface == "Detector":
        predict = Detector().predict
        return lambda: predict([text])
    if interface == "components":
        return components(text)
    return command(interface, path, "--output", folder / ("out.csv" if interface == "label" else "out.html"))


def write_corpus(shared: Path, words: int, path: Path) -> None:
    from spacy_unsed.training.corpus import Corpus

    files = Corpus.find([str(shared / "corpus")], None, print).files
    # Files of each kind in turn, so that a small corpus is as varied as a large one.
    documents = Corpus(sorted(files, key=lambda file: file.name.rpartition("-")[2])).documents()
    with path.open("w") as file:
        for text in cycle(documents):
            file.write(json.dumps({"text": text}) + "\n")
            if (words := words - len(text.split())) <= 0:
                return


def main() -> None:
    from tasks import SHARED, print_head, print_row

    from spacy_unsed.training.corpus import Corpus

    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--shared", type=Path, default=SHARED, help="the folder that holds corpus/ and samples/")
    shared = options.parse_args().shared
    with tempfile.TemporaryDirectory() as folder:

        def measure(name: str, size: float) -> list[float]:
            arguments = [sys.executable, __file__, "--measure", name, str(size), folder]
            return json.loads(
                subprocess.run(arguments, env=os.environ | ONE_THREAD, capture_output=True, check=True).stdout
            )

        print_head("Words", "Build, seconds", "M words a second", "Times tokenising alone", "Peak MB")
        for words in (10**7, 10**8):
            write_corpus(shared, words, Path(folder, f"{words}.jsonl"))
            (seconds, peak), (tokenising, _) = measure("build", words), measure("tokenise", words)
            print_row(
                f"{words:,}",
                f"{seconds:.1f}",
                f"{words / seconds / 1e6:.1f}",
                f"{seconds / tokenising:.1f}",
                round(peak),
            )
        start = cpu_seconds()
        dump = Corpus.find([str(shared / "samples" / "mediawiki" / "enwiki-latest*")], None, print)
        parsing = sum(len(text.split()) for text in dump.documents()) / (cpu_seconds() - start)
        hours = WIKIPEDIA_WORDS * (1 / parsing + seconds / words) / 3600
        print(
            f"\nA dump is unpacked and stripped at {parsing:,.0f} words a second: {hours:.0f} core-hours for 5 billion."
        )

        print_head("Input", "Through", "Seconds at a tenth", "Seconds", "Peak MB at a tenth", "Peak MB")
        cases = [(x, way, f"{way}: {x}", 1) for x in EXTREMES for way in ("Detector", "components", "label", "report")]
        for title, way, name, size in [
            *cases,
            ("10M texts", "Detector", "stream", 1e7),
            ("1M rows", "label", "rows", 1e6),
            ("1M rows, with groups and dates", "report", "dated rows", 1e6),
        ]:
            (small, small_peak), (large, peak) = measure(name, size / 10), measure(name, size)
            print_row(title, way, f"{small:.2g}", f"{large:.3g}", round(small_peak), round(peak))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        # spaCy imports torch if it can, and most users have none.
        sys.modules["torch"] = None
        run = prepare(sys.argv[2], float(sys.argv[3]), Path(sys.argv[4]))
        begun = cpu_seconds()
        run()
        print(json.dumps([cpu_seconds() - begun, peak_megabytes()]))
    else:
        main()
