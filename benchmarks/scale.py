"""How time and memory grow: the build from 10M to 100M words, and all else at a tenth and at full size."""

import argparse
import csv
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import redirect_stdout
from datetime import date, timedelta
from functools import partial
from itertools import chain, cycle, islice
from pathlib import Path

from speed import ONE_THREAD, cpu_seconds, peak_megabytes

EXAMPLES = Path(__file__).resolve().parents[1] / "assets" / "examples"
PARSED_CHARACTERS = 100_000
"""So much of the novel is parsed, once."""
WIKIPEDIA_WORDS = 5e9
SENTENCE = "She was not sad, but he was so happy. "
EXTREMES = {
    "One document, 5M characters": lambda share: SENTENCE * int(5e6 * share / len(SENTENCE)),
    "100k emoji in a row": lambda share: "😭" * int(1e5 * share),
    "A token of 1M characters": lambda share: "ab" * int(5e5 * share),
    "10k negations in a sentence": lambda share: "not sad " * int(1e4 * share),
}

Run = Callable[[], object]
"""What is timed. Each function that gives one first does all that is not, for a share of the full size."""


def command(*arguments: object) -> Run:
    from spacy_unsed.cli import app

    return lambda: app(list(map(str, arguments)), standalone_mode=False)


def build(words: float, folder: Path) -> Run:
    return command("build", folder / f"{words:.0f}.jsonl", "--output", folder / "tables", "--jobs", 1)


def tokenise(words: float, folder: Path) -> Run:
    from spacy_unsed.language.morphology import Stemmer
    from spacy_unsed.language.pack import pack_for
    from spacy_unsed.text.batching import batches
    from spacy_unsed.training.corpus import PIECE, Corpus
    from spacy_unsed.training.counting import Plan, Tokeniser

    corpus = Corpus([folder / f"{words:.0f}.jsonl"])
    tokeniser = Tokeniser(Plan(Stemmer("en", "en"), pack_for("en").cue_text(), ()))
    return lambda: [len(tokeniser.numbers(texts)) for texts in batches(corpus.documents(), len, PIECE)]


def extreme(name: str, way: str, share: float, folder: Path) -> Run:
    from spacy_unsed import Detector

    text = EXTREMES[name](share)
    if way == "Detector":
        return partial(Detector().predict, [text])
    return components(text) if way == "components" else on_text(way, text, folder)


def on_text(name: str, text: str, folder: Path) -> Run:
    (path := folder / "text.txt").write_text(text, encoding="utf-8")
    return command(name, path, "--output", folder / ("out.csv" if name == "label" else "out.html"))


def components(text: str) -> Run:
    """On a Doc that is already tokenized, reading every sentence's and every token's result."""
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.blank("en")
    for name in ("sentencizer", "unsed", "ontology_emotion"):
        nlp.add_pipe(name)
    words = list(text) if text[0] == "😭" else text.replace(".", " .").replace(",", " ,").split()
    doc = Doc(nlp.vocab, words)
    return lambda: [(part._.emotion, part._.ontology_emotion) for parts in (nlp(doc).sents, doc) for part in parts]


def new_texts(count: float) -> Iterator[str]:
    """Each has a word of its own, so that an unbounded cache would show."""
    letters = str.maketrans("0123456789", "bcdfghjklm")
    return (SENTENCE + str(i).translate(letters) for i in range(round(count)))


def write_table(folder: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    with (path := folder / "rows.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(chain([columns], rows))
    return path


def stream(share: float, folder: Path) -> Run:
    from spacy_unsed import Detector

    detector, texts = Detector(), new_texts(1e7 * share)
    return lambda: [len(detector.predict(islice(texts, 100_000))) for _ in range(round(100 * share))]


def label_rows(share: float, folder: Path) -> Run:
    path = write_table(folder, ("id", "text"), enumerate(new_texts(1e6 * share)))
    return command("label", path, "--column", "text", "--output", folder / "out.csv")


def report_rows(share: float, folder: Path) -> Run:
    texts = enumerate(new_texts(1e6 * share))
    rows = ((text, f"Shop {i % 7}", date(2024, 1, 1) + timedelta(i % 365)) for i, text in texts)
    path = write_table(folder, ("text", "shop", "day"), rows)
    return command("report", path, "--group", "shop", "--date", "day", "--output", folder / "out.html")


def labelled_rows(count: float, labels: int = 7, sentences: int = 1) -> list[tuple[str, str]]:
    """Random examples, with made-up labels: what a fit costs does not depend on whether it can learn them."""
    from spacy_unsed.training.examples import written_examples

    rng, texts = random.Random(0), [example.text for example in written_examples(EXAMPLES)]
    return [(" ".join(rng.choices(texts, k=sentences)), f"kind {i % labels}") for i in range(round(count))]


def fit(count: int, labels: int, sentences: int, share: float, folder: Path) -> Run:
    from spacy_unsed import Detector

    return partial(Detector().fit, *zip(*labelled_rows(count * share, labels, sentences), strict=True))


def on_labelled(name: str, share: float, folder: Path) -> Run:
    path = write_table(folder, ("text", "label"), labelled_rows(1e5 * share))
    return command(
        name, path, "--output", folder / {"train": "fitted", "evaluate": "out.json", "pick": "out.csv"}[name]
    )


def mentions(share: float, folder: Path) -> Run:
    """The component alone, on one Doc, reading every mention."""
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.blank("en")
    copies = [Doc(nlp.vocab).from_disk(folder / "parsed")] * round(5e6 * share / PARSED_CHARACTERS)
    doc, component = nlp.add_pipe("unsed")(Doc.from_docs(copies)), nlp.add_pipe("emotion_mentions")
    return lambda: list(component(doc)._.emotion_mentions)


def report_novel(share: float, folder: Path) -> Run:
    novel, size = (folder / "novel").read_text("utf-8"), round(5e6 * share)
    return on_text("report", (novel * (1 + size // len(novel)))[:size], folder)


CASES: dict[tuple[str, str], Callable[[float, Path], Run]] = {
    **{(x, way): partial(extreme, x, way) for x in EXTREMES for way in ("Detector", "components", "label", "report")},
    ("10M texts", "Detector"): stream,
    ("1M rows", "label"): label_rows,
    ("1M rows, with groups and dates", "report"): report_rows,
    ("A novel repeated to 5M characters", "report"): report_novel,
    ("A parsed Doc of 5M characters", "emotion_mentions"): mentions,
    **{("100k labelled rows", name): partial(on_labelled, name) for name in ("pick", "train", "evaluate")},
    ("100k labelled rows", "Detector.fit"): partial(fit, 100_000, 7, 1),
    ("100k rows with 100 labels", "Detector.fit"): partial(fit, 100_000, 100, 1),
    ("10k labelled rows of 400 words", "Detector.fit"): partial(fit, 10_000, 7, 50),
}
JOBS = {"build": build, "tokenise": tokenise} | {": ".join(names): job for names, job in CASES.items()}


def write_novel(shared: Path, folder: Path) -> None:
    import spacy

    from spacy_unsed.files.books import body
    from spacy_unsed.files.streams import read_text

    novel = read_text(shared / "samples" / "books" / "1342-0.txt")
    (folder / "novel").write_text(novel := novel[slice(*body(novel))], "utf-8")
    spacy.load("en_core_web_sm")(novel[:PARSED_CHARACTERS]).to_disk(folder / "parsed", exclude=["tensor"])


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


def measure(job: str, size: float, folder: Path) -> list[float]:
    """CPU seconds and peak megabytes, in a fresh process."""
    arguments = [sys.executable, __file__, "--measure", job, str(size), folder]
    return json.loads(subprocess.run(arguments, env=os.environ | ONE_THREAD, capture_output=True, check=True).stdout)


def print_builds(shared: Path, folder: Path) -> None:
    from tasks import print_head, print_row

    from spacy_unsed.training.corpus import Corpus

    print_head("Words", "Build, seconds", "M words a second", "Times tokenising alone", "Peak MB")
    for words in (10**7, 10**8):
        write_corpus(shared, words, folder / f"{words}.jsonl")
        (seconds, peak), (tokenising, _) = measure("build", words, folder), measure("tokenise", words, folder)
        print_row(
            f"{words:,}", *(f"{x:.1f}" for x in (seconds, words / seconds / 1e6, seconds / tokenising)), round(peak)
        )
    start = cpu_seconds()
    dump = Corpus.find([str(shared / "samples" / "mediawiki" / "enwiki-latest*")], None, print)
    parsing = sum(len(text.split()) for text in dump.documents()) / (cpu_seconds() - start)
    hours = WIKIPEDIA_WORDS * (1 / parsing + seconds / words) / 3600
    print(f"\nA dump is unpacked and stripped at {parsing:,.0f} words a second: {hours:.0f} core-hours for 5 billion.")


def main() -> None:
    from tasks import SHARED, print_head, print_row

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED, help="the folder that holds corpus/ and samples/")
    parser.add_argument("--only", default="", help="a pattern for the rows to measure, such as 'fit|train' or 'build'")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        write_novel(options.shared, folder := Path(name))
        if re.search(options.only, "build"):
            print_builds(options.shared, folder)
        print_head("Input", "Through", "Seconds at a tenth", "Seconds", "Peak MB at a tenth", "Peak MB")
        for names in CASES:
            if re.search(options.only, job := ": ".join(names)):
                (small, small_peak), (large, peak) = measure(job, 0.1, folder), measure(job, 1, folder)
                print_row(*names, f"{small:.2g}", f"{large:.3g}", round(small_peak), round(peak))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--measure"]:
        # spaCy imports torch if it can, and most users have none.
        sys.modules["torch"] = None
        run = JOBS[sys.argv[2]](float(sys.argv[3]), Path(sys.argv[4]))
        begun = cpu_seconds()
        with redirect_stdout(sys.stderr):
            run()
        print(json.dumps([cpu_seconds() - begun, peak_megabytes()]))
    else:
        main()
