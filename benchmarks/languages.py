"""The packs for other languages: macro-F1 on BRIGHTER, agreement with English on held-out pairs, and the cases.

With --encoder CACHE, the multilingual encoder is measured too, with a linear head on the same examples.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from tasks import SHARED, Task, print_head, print_row, read_rows

from spacy_unsed import Detector
from spacy_unsed.cli.pack import ENCODER
from spacy_unsed.language.emotions import NEUTRAL, bundled_catalogue
from spacy_unsed.methods.choosing import make_method
from spacy_unsed.scoring.pooling import softmax
from spacy_unsed.settings import Settings
from spacy_unsed.tables.folder import Tables
from spacy_unsed.training.examples import label_shares, written_examples
from spacy_unsed.training.pairs import Pair, agreement, read_pairs, split_pairs

ROOT = Path(__file__).resolve().parents[1]
LANGUAGES = ("es", "de", "fr", "pt")
EKMAN = list(bundled_catalogue().sets["ekman"])


def encoder_labels(lang: str, task: Task, cache: Path) -> list[str]:
    """The head's feelings go to the six labels in the same shares as the network's do."""
    from spacy_unsed.training.encoder import Encoder
    from spacy_unsed.training.teacher import fit_head

    encoder, examples = Encoder(ENCODER, cache / "encodings", False), written_examples(ROOT / "assets/examples" / lang)
    shares = label_shares(examples, [*bundled_catalogue().kin, NEUTRAL])
    head = fit_head(encoder.encode([example.text for example in examples], "examples"), shares)
    found = softmax(head.logits(encoder.encode(task.texts, "texts")))
    method = make_method(Tables.load(None, lang), Settings(threshold=task.threshold))
    odds = found[:, :-1] / found[:, -1:] @ method.shares
    reached = method.pooling.reaches(odds.max(axis=1) / (1 + odds.max(axis=1)))
    return np.where(reached, np.array(EKMAN)[odds.argmax(axis=1)], NEUTRAL).tolist()


def retranslated(pairs: list[Pair]) -> list[Pair]:
    """Two English translations of one sentence, which show how far the English model agrees with itself."""
    first: dict[str, str] = {}
    return [Pair(first[text], en) for text, en in pairs if en and first.setdefault(text, en) != en]


def passes(detector: Detector, case: dict) -> bool:
    label, other = detector.predict([case["text"], case.get("same_label_as")])
    if "one_of" in case:
        return label in case["one_of"]
    return label not in case["none_of"] if "none_of" in case else label == other


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=SHARED)
    parser.add_argument("--half", choices=("tuning", "reporting"), default="reporting")
    parser.add_argument("--encoder", type=Path, metavar="CACHE")
    options = parser.parse_args()
    print_head("Language", "Macro-F1", "Encoder", "Agreement", "Pairs with an emotion", "Cases", "Words a second")
    twice: list[Pair] = []
    for lang in LANGUAGES:
        ours = theirs = ""
        if (path := options.shared / f"benchmarks/brighter_{lang}.jsonl").exists():
            task = Task(lang, read_rows(path), EKMAN).half(options.half)
            ours = task.macro_f1(Detector(lang=lang, threshold=task.threshold).predict(task.texts))
            theirs = task.macro_f1(encoder_labels(lang, task, options.encoder)) if options.encoder else ""
        learned, held = split_pairs(read_pairs(options.shared / f"sentences/{lang}.jsonl.xz"))
        twice += retranslated(learned)
        detector, cases = Detector(lang=lang), read_rows(ROOT / f"tests/cases/languages/{lang}.jsonl")
        texts, start = [pair.text for pair in learned], time.process_time()
        detector.predict(texts)
        speed = sum(len(text.split()) for text in texts) / (time.process_time() - start)
        passed = f"{sum(passes(detector, case) for case in cases)} of {len(cases)}"
        print_row(lang, ours, theirs, *agreement(Tables.load(None, lang), held), passed, f"{round(speed, -4):,.0f}")
    share, count = agreement(Tables.load(None), twice)
    print(f"\nOn two translations of one sentence, English agrees with itself on {share:.0%} of {count}.")


if __name__ == "__main__":
    main()
