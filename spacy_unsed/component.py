"""What the two spaCy components share: annotating Docs, scoring examples, and saving themselves whole."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any, ClassVar, Self

import srsly
from spacy.tokens import Doc
from spacy.training import Example

from .batching import batches
from .emotions import NEUTRAL
from .errors import UnsedError
from .evaluation import evaluate
from .extensions import get_label, register_extensions
from .reading import Tokens
from .record import record_name, store, write_header
from .scorer import Analysis, Scorer
from .tables import save_files

FORMAT = 1
SETTINGS = "settings.json"
BATCH_TOKENS = 40_000
BATCH_DOCS = 128
"""Holding more Docs at once sets off Python's garbage collector, which then costs more than the scoring."""

ReadFile = Callable[[str], bytes]


class EmotionComponent(ABC):
    source_setting: ClassVar[str]
    """The setting that names the user's own file or folder."""
    has_tree: ClassVar[bool] = False

    def __init__(self, name: str, lang: str, settings: dict[str, Any]) -> None:
        self.name, self.lang = name, lang
        self._configure(settings, None)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = BATCH_DOCS) -> Iterator[Doc]:
        for batch in batches(docs, len, BATCH_TOKENS, min(batch_size, BATCH_DOCS)):
            for _, group in groupby(batch, lambda doc: doc.vocab):
                self._annotate(list(group))
            yield from batch

    @property
    def labels(self) -> tuple[str, ...]:
        # `spacy.load` asks for these before it has restored the component.
        return self._scorer.pooling.labels if self._scorer else ()

    @property
    def scorer(self) -> Scorer:
        return self.load()

    def load(self) -> Scorer:
        """Reads the tables or ontology if that was put off, and so raises any fault in them."""
        return self._scorer or self._prepare(None)

    @property
    def needs_docs(self) -> bool:
        """Whether it relies on the components before it, and so cannot score bare strings."""
        return False

    @property
    @abstractmethod
    def checksum(self) -> str:
        """Of the tables or the ontology."""

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """The true label is the top one in the reference's `cats`, or neutral if none reaches 0.5."""
        labelled = [example for example in examples if example.reference.cats]
        names = [f"{self.extension}_{measure}" for measure in ("macro_f", "accuracy", "f_per_type")]
        if not labelled:
            return dict.fromkeys(names)
        tops = [max(example.reference.cats.items(), key=lambda cat: cat[1]) for example in labelled]
        result = evaluate(
            [label if value >= 0.5 else NEUTRAL for label, value in tops],
            [get_label(self._record, example.predicted) for example in labelled],
        )
        per_type = {
            label: {"p": m["precision"], "r": m["recall"], "f": m["f1"]} for label, m in result.per_label.items()
        }
        return dict(zip(names, (result.macro_f1, result.accuracy, per_type), strict=True))

    def reconfigure(self, changes: Mapping[str, Any]) -> None:
        """Other settings, with the same tables or ontology unless the changes name new ones."""
        saved = None if self.source_setting in changes else self._files().__getitem__
        self._configure({**self.settings, **changes}, saved)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return bytes(srsly.msgpack_dumps(self._files()))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._restore(srsly.msgpack_loads(data).__getitem__)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        save_files(self._files(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._restore(lambda name: (Path(path) / name).read_bytes())

    def __getstate__(self) -> tuple[str, str, dict[str, bytes]]:
        return self.name, self.lang, self._files()

    def __setstate__(self, state: tuple[str, str, dict[str, bytes]]) -> None:
        self.name, self.lang, files = state
        self._restore(files.__getitem__)

    @abstractmethod
    def _build(self, saved: ReadFile | None) -> Scorer:
        """Reads the tables or ontology, from `saved` if given and else from where the settings say."""

    @abstractmethod
    def _data_files(self) -> Mapping[str, bytes]: ...

    def _configure(self, settings: dict[str, Any], saved: ReadFile | None) -> None:
        if settings["method"] not in ("default", "paper"):
            raise UnsedError(f'`method` must be "default" or "paper", not {settings["method"]!r}.')
        self.settings = settings
        self.extension: str = settings["extension"]
        register_extensions(self.extension, self.has_tree)
        self._record = record_name(self.extension)
        self._scorer: Scorer | None = None
        if saved or settings[self.source_setting] is None:
            self._prepare(saved)
        else:
            # `spacy.load` comes here first, with a path that may be gone or changed, and then calls `from_disk`.
            # If nothing does, the first use raises the error.
            with suppress(UnsedError):
                self._prepare(None)

    def _prepare(self, saved: ReadFile | None) -> Scorer:
        scorer = self._build(saved)
        self._header = write_header(scorer.pooling, scorer.tree)
        self._scorer = scorer
        return scorer

    def _annotate(self, docs: Sequence[Doc]) -> None:
        scorer = self.scorer
        analysis, tokens = scorer.docs(docs)
        nodes = None if scorer.nodes is None else scorer.nodes.take(analysis.rows)
        store(docs, self._record, self._header, analysis, tokens, nodes)
        self._add_spans(docs, analysis, tokens)

    def _add_spans(self, docs: Sequence[Doc], analysis: Analysis, tokens: Tokens) -> None:  # noqa: B027
        """For a component whose matches belong in `doc.spans`."""

    def _files(self) -> dict[str, bytes]:
        self.load()
        return {SETTINGS: json.dumps({"format": FORMAT, "settings": self.settings}).encode(), **self._data_files()}

    def _restore(self, read: ReadFile) -> Self:
        try:
            saved = json.loads(read(SETTINGS))
            newer, settings = saved["format"] > FORMAT, saved["settings"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UnsedError(
                f"The saved {self.name} component is damaged ({error}). Save the pipeline again."
            ) from error
        if newer:
            raise UnsedError(f"The {self.name} component was saved by a newer version of spacy-unsed. Upgrade it.")
        self._configure(settings, read)
        return self
