"""Causes, experiencers and speakers against people's labels, and the time that mentions take.

python benchmarks/mentions.py [--half tuning] [--speed]
"""

import argparse
import gc
import json
import os
import re
import resource
import subprocess
import sys
import time
from bisect import bisect_right
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from spacy.tokens import Doc
from tasks import SHARED, Task, print_head, print_row

from spacy_unsed.analysis.analyser import Analyser
from spacy_unsed.analysis.mentions import PARSER, MentionRecord, mentions_of
from spacy_unsed.files.books import Unit, split
from spacy_unsed.files.streams import read_text

TUNING_NOVEL = "PrideAndPrejudice"


def read(shared: Path, name: str) -> list[dict]:
    with (shared / "benchmarks" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def strongest(doc: Doc, part: str):
    """The part, from the strongest mention that has one."""
    mentions = [mention for mention in doc._.emotion_mentions if getattr(mention, part)]
    return getattr(max(mentions, key=lambda mention: mention.score), part) if mentions else None


def is_cause(span, row: dict) -> bool:
    start, end = row["cause"]
    shared = min(end, span.end_char) - max(start, span.start_char)
    return shared / (max(end, span.end_char) - min(start, span.start_char)) >= 0.5


def is_experiencer(span, row: dict) -> bool:
    return span.root.lower_ in re.findall(r"\w+", " ".join(row["experiencers"]).lower())


def measure(docs: list[Doc], rows: list[dict], part: str, is_right: Callable) -> tuple[float, float, float]:
    answers = [(span, row) for doc, row in zip(docs, rows, strict=True) if (span := strongest(doc, part))]
    right = sum(is_right(span, row) for span, row in answers)
    return right / len(answers), right / len(rows), 2 * right / (len(answers) + len(rows))


def own_feelings(novel: dict, records: list[MentionRecord]) -> Iterator[tuple[MentionRecord, str]]:
    """Each mention of "I", "me" or "my" inside a quotation, with the true speaker."""
    quotes = sorted(novel["quotes"], key=lambda quote: quote["span"])
    starts = [quote["span"][0] for quote in quotes]
    for record in records:
        quote = quotes[bisect_right(starts, record.start) - 1]
        is_inside = quote["span"][0] <= record.start < quote["span"][1]
        if is_inside and (record.experiencer or "").lower() in ("i", "me", "my"):
            yield record, quote["speaker"]


def names_speaker(character: str, speaker: str, novel: dict) -> bool:
    aliases = (speaker, *novel["aliases"].get(speaker, ()))
    return character.lower() in {alias.lower().removeprefix("the ") for alias in aliases}


def accuracy(shared: Path, half: str) -> None:
    nlp = spacy.load(PARSER)
    analyser = Analyser(nlp, nlp.add_pipe("unsed"))
    nlp.add_pipe("emotion_mentions")
    print_head("Part", "Texts", "Precision", "Recall", "F1")
    for part, is_right in (("cause", is_cause), ("experiencer", is_experiencer)):
        rows = Task(part, read(shared, part + "s"), []).half(half).rows
        print_row(part, len(rows), *measure(list(nlp.pipe(row["text"] for row in rows)), rows, part, is_right))
    print_head("Novel", "Mentions", "Coverage", "Precision")
    novels = [novel for novel in read(shared, "speakers") if (novel["title"] == TUNING_NOVEL) == (half == "tuning")]
    counts = {}
    for novel, records in zip(novels, mentions_of(analyser, (n["text"] for n in novels), books=True), strict=True):
        own = list(own_feelings(novel, records))
        named = [names_speaker(record.character, speaker, novel) for record, speaker in own if record.character]
        counts[novel["title"]] = len(own), len(named), sum(named)
    counts["All"] = tuple(map(sum, zip(*counts.values(), strict=True)))
    for title, (total, named, right) in counts.items():
        print_row(title, total, named / total, right / named)


def seconds(work: Callable[[], object]) -> float:
    # A full collection of the earlier inputs' garbage would otherwise be charged to whichever step it fell in.
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def program_seconds(*arguments: str) -> float:
    before = sum(os.times()[2:4])
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return sum(os.times()[2:4]) - before


def speed(shared: Path) -> None:
    """In seconds of processor time. The parser is en_core_web_sm less the entity recognizer, which is not needed."""
    book = shared / "samples/books/1342-0.txt"
    text = read_text(book)
    nlp = spacy.load(PARSER, exclude=["ner"])
    others = spacy.blank("en", vocab=nlp.vocab)
    detector, component = others.add_pipe("unsed"), others.add_pipe("emotion_mentions")
    paragraphs = [text[start:end] for start, end in split(text, Unit.PARAGRAPH, ())]
    inputs = {
        "A novel, by paragraph": paragraphs,
        "A novel, in pieces of 100 paragraphs": ["\n\n".join(paragraphs[i : i + 100]) for i in range(0, 1000, 100)],
        "Reviews": [row["text"] for row in read(shared, "app_reviews")],
    }
    print_head("Input", "Parser", "Component", "Added")
    parsing = {}
    for name, texts in inputs.items():
        docs: list[Doc] = []
        parsing[name] = seconds(lambda: docs.extend(nlp.pipe(texts, batch_size=max(1, len(texts) // 30))))  # noqa: B023
        list(detector.pipe(docs))
        own = seconds(lambda: list(component.pipe(docs)))  # noqa: B023
        print_row(name, f"{parsing[name]:.1f}", f"{own:.2f}", f"{own / parsing[name]:.0%}")
    start_up = program_seconds("-c", f"import spacy; spacy.load({PARSER!r})")
    with TemporaryDirectory() as folder:
        whole = program_seconds("-m", "spacy_unsed", "mentions", str(book), "-o", f"{folder}/out.csv")
    parse, memory = parsing["A novel, by paragraph"], resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print_head("Command", "Times the parsing", "Times the parsing and spaCy's start-up", "Memory")
    print_row(f"{whole:.1f}", f"{whole / parse:.2f}", f"{whole / (parse + start_up):.2f}", f"{memory:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED)
    parser.add_argument("--half", choices=["tuning", "reporting"], default="reporting")
    parser.add_argument("--speed", action="store_true")
    arguments = parser.parse_args()
    speed(arguments.shared) if arguments.speed else accuracy(arguments.shared, arguments.half)
