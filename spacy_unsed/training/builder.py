"""`unsed build`, from a corpus to a tables folder."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from spacy.util import get_lang_class

from ..errors import UnsedError
from ..language.emotions import resolve_emotions
from ..language.pack import pack_for
from ..language.roles import Role
from ..methods.choosing import chosen_emotions, make_method, saving_settings
from ..methods.protocol import Method
from ..settings import EmotionSetting, Settings
from ..tables.folder import Part, Tables, save_files
from ..text.spelling import MARKS, Speller
from .corpus import Corpus
from .counting import WINDOW, Plan
from .executors import start_workers
from .merging import merge
from .shards import count_corpus

SENTENCES = 400_000


@dataclass
class Build:
    """One run of `unsed build`."""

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
        work = work_folder(self.output, self.cache)
        base = self._base()
        if not base.manifest["cues"]:
            self.note(f"There are no cues for {base.lang!r}, so negation will be ignored. Give some with --cues.")
        if self.encoder:
            require_encoder_extra()

        tables = base.changed(self.count(base, work))
        if self.encoder:
            tables = tables.changed(vectors=self._distil(self.encoder, tables, work))
        tables = tables.with_stems(base.stemmer)
        if self.emotions:
            # Seeds that `label` would refuse are refused now.
            make_method(tables, settings := Settings(emotions=self.emotions))
            if not (base.layers or pack_for(base.lang).seeds):
                # The bundled sets have no seeds in this language, so the tables are of no use without these.
                tables = saving_settings(tables, settings, chosen_emotions(tables, settings))
        save_files(tables.files, self.output)
        if not self.cache:
            shutil.rmtree(work)
        return tables

    def _base(self) -> Tables:
        """The tables that the corpus is added to."""
        base = Tables.load(self.extend, self.lang) if self.extend else None
        lang = buildable_language(self.lang or (base.lang if base else "en"))
        if base and (lang != base.lang or (base.stemmer.enabled and not self.stem) or self.encoder):
            raise UnsedError(
                f"--extend keeps the language ({base.lang}), the stemming and the vectors of the tables that it "
                "extends. Leave out --lang, --no-stem and --encoder, or build afresh without --extend."
            )
        if not (pack_for(lang).seeds or self.emotions or base):
            other = ", or add the corpus to the bundled tables with --extend default" if pack_for(lang).tables else ""
            raise UnsedError(f"New tables need seed words in {lang!r}. Give them with --emotions FILE{other}.")
        base = base or Tables.empty(lang, self.stem, WINDOW)
        return base.changed(cues=self.cues) if self.cues else base

    def count(self, base: Tables, work: Path) -> Part:
        stemmer, cues = base.stemmer, base.cues
        speller = Speller(cues)

        def stems(entries: Sequence[str]) -> list[str]:
            pieces = (word for entry in entries for run in entry.lower().split() for word in speller.split(run))
            return stemmer.stems(word for word in pieces if word not in MARKS.values())

        own_seeds = self._own_seeds(base)
        inherited = [stem for layer in base.layers for stem in layer.columns]
        seeds = stems([*own_seeds, *_bundled_seeds(base)]) or inherited
        others = [*cues.words(Role.PLEASANT), *cues.words(Role.UNPLEASANT), *pack_for(base.lang).feeling_words()]
        columns, adding = tuple(sorted({*seeds, *inherited, *stems(others)})), base.vectors is not None
        plan = Plan(stemmer, base.manifest["cues"], columns, adding and not pack_for(base.lang).capital_nouns)
        with start_workers(self.jobs, self.scheduler) as workers:
            counted = count_corpus(self.corpus.passages(self.progress), plan, workers, work / "shards")
        if counted.resumed:
            self.note(f"Resumed: {counted.resumed} of {len(counted.shards)} shards were already counted.")
        layer = merge(counted.shards, plan, adding)
        if set(seeds).isdisjoint(layer.columns):
            raise UnsedError(
                "The corpus never mentions a seed word of any emotion, so it can teach nothing. "
                "Use a larger corpus, or give seeds that it holds with --emotions."
            )
        if absent := [seed for seed in dict.fromkeys(own_seeds) if not set(stems([seed])) <= set(layer.columns)]:
            self.note(f"The corpus never mentions these seeds: {', '.join(absent)}.")
        description = {
            "documents": counted.documents,
            "words": layer.words,
            "corpus_checksum": counted.checksum,
            "min_count": layer.min_count,
            "columns": len(layer.columns),
            "credit": self.credit,
        }
        return Part(description, layer.data)

    def _own_seeds(self, tables: Tables) -> list[str]:
        chosen = resolve_emotions(self.emotions, tables.catalogue) if self.emotions else []
        return [seed for emotion in chosen if not emotion.bundled for seed in emotion.seeds]

    def _distil(self, name: str, tables: Tables, work: Path) -> Part:
        from .distilling import distil
        from .encoder import Encoder
        from .vocabulary import choose_vocabulary

        def method_with(provisional: Part) -> Method:
            return make_method(tables.changed(vectors=provisional), Settings(emotions=self.emotions))

        encoder = Encoder(name, work / "encodings", self.progress)
        self.note("Choosing words and sentences for the encoder.")
        vocabulary = choose_vocabulary(self.corpus.documents(), tables.lang)
        seeds = [*self._own_seeds(tables), *_bundled_seeds(tables)]
        return distil(self.corpus, vocabulary, encoder, self.sentences, seeds, tables.cues, method_with)


def require_folder(output: Path) -> None:
    """Before the work, so that none is wasted."""
    if output.exists() and not output.is_dir():
        raise UnsedError(f"{output} is a file, and tables are a folder. Choose another --output.")


def work_folder(output: Path, cache: Path | None) -> Path:
    """Where a build keeps what it needs in order to resume."""
    require_folder(output)
    return cache or output.resolve().with_name(f".{output.resolve().name}.unsed-build")


def buildable_language(code: str) -> str:
    """spaCy's own code for it."""
    try:
        lang = str(get_lang_class(code).lang)
    except ImportError as error:
        raise UnsedError(f"spaCy has no language {code!r}. Give a code such as es, de or fr.") from error
    if not pack_for(lang).spaces:
        raise UnsedError(f"Words in {lang!r} are not divided by spaces, which the counting relies on.")
    return lang


def require_encoder_extra(user: str = "--encoder") -> None:
    """Before the counting, so that a missing extra is reported at once."""
    try:
        import_module(".distilling", __package__)
    except ImportError as error:
        raise UnsedError(
            f'{user} needs {error.name}. Install this package with its extra: pip install ".[encoder]".'
        ) from error


def _bundled_seeds(tables: Tables) -> list[str]:
    listings = (tables.catalogue.seeds, tables.catalogue.paper) if pack_for(tables.lang).seeds else ()
    return [seed for listing in listings for seeds in listing.values() for seed in seeds]
