"""`unsed build`, from a corpus to a tables folder."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from typing import Any

from spacy.util import get_lang_class

from ..cues import Cues, bundled_cues, parse_cues
from ..emotions import EmotionSetting, bundled, resolve_emotions
from ..errors import UnsedError
from ..method import default_scorer
from ..morphology import Stemmer
from ..roles import Role
from ..scorer import Scorer
from ..spelling import MARKS, Speller
from ..tables import Part, Tables, save_files
from .corpus import Corpus
from .counting import WINDOW, Plan
from .executors import start_workers
from .merging import merge
from .shards import count_corpus

SENTENCES = 400_000
WITHOUT_SPACES = ("ja", "th", "zh")


@dataclass
class Build:
    corpus: Corpus
    output: Path
    note: Callable[[str], None]
    extend: str | None = None
    emotions: EmotionSetting | None = None
    lang: str | None = None
    stem: bool = True
    cues: str = ""
    credit: str = ""
    encoder: str | None = None
    sentences: int = SENTENCES
    jobs: int = 1
    scheduler: str | None = None
    cache: Path | None = None
    progress: bool = False

    def run(self) -> Tables:
        if self.output.exists() and not self.output.is_dir():
            raise UnsedError(f"{self.output} is a file, and tables are a folder. Choose another --output.")
        base = Tables.load(self.extend) if self.extend else None
        settings = self._settings(base)
        cue_text = settings["cues"] or bundled_cues(settings["lang"])
        cues = parse_cues(cue_text, settings["lang"])
        if not cue_text:
            self.note(f"There are no cues for {cues.lang!r}, so negation will be ignored. Give some with --cues.")
        if self.encoder:
            _require_encoder_extra()
        work = self.cache or self.output.resolve().with_name(f".{self.output.resolve().name}.unsed-build")

        layers, vectors = base.parts() if base else ([], None)
        layers.append(self._count(settings["stemmed"], cue_text, cues, base, work))
        if self.encoder:
            vectors = self._distil(self.encoder, settings, layers, cues, work)
        tables = Tables.assemble(settings, layers, vectors)
        save_files(tables.files, self.output)
        if not self.cache:
            shutil.rmtree(work)
        return tables

    def _settings(self, base: Tables | None) -> dict[str, Any]:
        lang = self.lang or (base.lang if base else "en")
        try:
            lang = str(get_lang_class(lang).lang)
        except ImportError as error:
            raise UnsedError(f"spaCy has no language {lang!r}. Give a code such as es, de or fr.") from error
        if lang in WITHOUT_SPACES:
            raise UnsedError(f"Words in {lang!r} are not divided by spaces, which the counting relies on.")
        if base and (lang != base.lang or (base.stemmer.enabled and not self.stem) or self.encoder):
            raise UnsedError(
                f"--extend keeps the language ({base.lang}), the stemming and the vectors of the tables that it "
                "extends. Leave out --lang, --no-stem and --encoder, or build afresh without --extend."
            )
        if lang != "en" and not (self.emotions or base):
            raise UnsedError(f"The bundled seeds are English. Give seed words in {lang!r} with --emotions FILE.")
        return {
            "lang": lang,
            "stemmed": base.stemmer.enabled if base else self.stem,
            "window": WINDOW,
            "cues": self.cues or (base.record["cues"] if base else ""),
        }

    def _count(self, stemmed: bool, cue_text: str, cues: Cues, base: Tables | None, work: Path) -> Part:
        stemmer, speller = Stemmer(cues.lang, stemmed), Speller(cues)

        def stems(entries: Sequence[str]) -> list[str]:
            pieces = (word for entry in entries for run in entry.lower().split() for word in speller.split(run))
            return stemmer.stems(word for word in pieces if word not in MARKS.values())

        inherited = [stem for layer in base.layers for stem in layer.columns] if base else []
        seeds = stems([*self._own_seeds(), *_bundled_seeds(cues.lang)]) or inherited
        others = [*cues.words(Role.PLEASANT), *cues.words(Role.UNPLEASANT), *_feelings(cues.lang)]
        plan = Plan(cues.lang, stemmed, cue_text, tuple(sorted({*seeds, *inherited, *stems(others)})))
        with start_workers(self.jobs, self.scheduler) as workers:
            counted = count_corpus(self.corpus.passages(self.progress), plan, workers, work / "shards")
        if counted.resumed:
            self.note(f"Resumed: {counted.resumed} of {len(counted.shards)} shards were already counted.")
        layer = merge(counted.shards, plan)
        if set(seeds).isdisjoint(layer.columns):
            raise UnsedError(
                "The corpus never mentions a seed word of any emotion, so it can teach nothing. "
                "Use a larger corpus, or give seeds that it holds with --emotions."
            )
        if absent := [seed for seed in self._own_seeds() if not set(stems([seed])) <= set(layer.columns)]:
            self.note(f"The corpus never mentions these seeds: {', '.join(absent)}.")
        description = {
            "documents": counted.documents,
            "words": layer.words,
            "corpus_checksum": counted.checksum,
            "min_count": layer.min_count,
            "columns": len(layer.columns),
            "credit": self.credit,
        }
        return description, layer.data

    def _own_seeds(self) -> list[str]:
        chosen = resolve_emotions(self.emotions) if self.emotions else []
        return [seed for emotion in chosen if not emotion.bundled for seed in emotion.seeds]

    def _distil(self, name: str, settings: dict[str, Any], layers: list[Part], cues: Cues, work: Path) -> Part:
        from .distilling import distil
        from .encoder import Encoder
        from .vocabulary import choose_vocabulary

        def scorer_with(provisional: Part) -> Scorer:
            return default_scorer(Tables.assemble(settings, layers, provisional), self.emotions or "ekman", {})

        encoder = Encoder(name, work / "encodings", self.progress)
        self.note("Choosing words and sentences for the encoder.")
        vocabulary = choose_vocabulary(self.corpus.documents(), cues.lang)
        seeds = [*self._own_seeds(), *_bundled_seeds(cues.lang)]
        return distil(self.corpus, vocabulary, encoder, self.sentences, seeds, cues.opposites, scorer_with)


def _require_encoder_extra() -> None:
    """Before the counting, so that a missing extra is reported at once."""
    try:
        import_module(".distilling", __package__)
    except ImportError as error:
        raise UnsedError(
            f'--encoder needs {error.name}. Install this package with its extra: pip install ".[encoder]".'
        ) from error


def _bundled_seeds(lang: str) -> list[str]:
    sections = ("seeds", "paper") if lang == "en" else ()
    return [seed for section in sections for seeds in bundled(section).values() for seed in seeds]


def _feelings(lang: str) -> list[str]:
    lines = (files("spacy_unsed") / "data" / "feelings.txt").read_text(encoding="utf-8").splitlines()
    return [word for line in lines if lang == "en" and not line.startswith("#") for word in line.split()]
