"""What the two detectors share as spaCy components: annotating Docs, scoring examples, and saving themselves whole."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from configparser import Error as ConfigError
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, ClassVar, Generic, Self, TypeVar

import srsly
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config
from thinc.api import Config

from ..errors import UnsedError
from ..language.emotions import NEUTRAL
from ..methods.other_languages import LanguageWatch
from ..methods.protocol import Analysis, Method
from ..results.extensions import get_label, register_extensions
from ..results.record import record_name, store, write_header
from ..scoring.metrics import evaluate
from ..settings import OntologySettings, Settings
from ..tables.folder import ReadFile, save_files
from ..text.reading import Tokens
from .batched import BatchedPipe

FORMAT = 2
SETTINGS = "settings.json"

S = TypeVar("S", Settings, OntologySettings)


# Generic comes first because Pipe, in early releases of spaCy 3.8, hides the hooks of the bases after it.
class EmotionComponent(Generic[S], BatchedPipe):
    """A method in a pipeline. A subclass says where its model comes from, and how it is saved."""

    source_setting: ClassVar[str]
    """The setting that names the user's own file or folder."""
    has_tree: ClassVar[bool] = False

    def __init__(self, nlp: Language, name: str, settings: S, *, lazy: bool = False) -> None:
        """`spacy.load` makes a `lazy` one, from a path that may be gone, and then calls `from_disk`."""
        self.nlp, self.name, self.lang = nlp, name, str(nlp.lang)
        self._from_config = lazy
        self.settings: S = settings
        self._method: Method | None = None
        self._require_own_extension(settings.extension)
        register_extensions(settings.extension, self.has_tree)
        if not lazy:
            self.load()

    def initialize(self, get_examples: Any = None, *, nlp: Language | None = None) -> None:
        self.load()

    @property
    def labels(self) -> tuple[str, ...]:
        # `spacy.load` asks for these before it has restored the component.
        return self._method.pooling.labels if self._method else ()

    @property
    def extension(self) -> str:
        return self.settings.extension

    @property
    def method(self) -> Method:
        return self.load()

    @property
    def checksum(self) -> str:
        """Of the tables or the ontology."""
        raise NotImplementedError

    def load(self) -> Method:
        """Reads the tables or ontology if that was put off, and so raises any fault in them."""
        return self._method or self._configure(self.settings, None)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """The true label is the top one in the reference's `cats`, or neutral if none reaches 0.5."""
        labelled = [example for example in examples if example.reference.cats]
        names = [f"{self.extension}_{measure}" for measure in ("macro_f", "accuracy", "f_per_type")]
        if not labelled:
            return dict.fromkeys(names)
        tops = [max(example.reference.cats.items(), key=lambda cat: cat[1]) for example in labelled]
        result = evaluate(
            [label if value >= 0.5 else NEUTRAL for label, value in tops],
            [get_label(record_name(self.extension), example.predicted) for example in labelled],
        )
        per_type = {
            label: {"p": m["precision"], "r": m["recall"], "f": m["f1"]} for label, m in result.per_label.items()
        }
        scores = dict(zip(names, (result.macro_f1, result.accuracy, per_type), strict=True))
        if self._stands_for_textcat():
            scores |= {"cats_score": result.macro_f1, "cats_score_desc": "macro F", "cats_f_per_type": per_type}
        return scores

    def reconfigure(self, changes: Mapping[str, Any]) -> None:
        """Other settings, with the same tables or ontology unless the changes name new ones."""
        self._change(self.settings, changes, self._files().__getitem__)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        self._require_own_extension(self.extension)
        return bytes(srsly.msgpack_dumps(self._files()))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._restore(srsly.msgpack_loads(data).__getitem__, {})

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        # A sourced component does not know the pipeline that it is in, but that one's config is written first.
        for name, config in _components_beside(Path(path)).items():
            if name != Path(path).name and config.get("extension") == self.extension:
                raise _clash(name, self.extension)
        save_files(self._files(), Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        # Where the settings that it was made with differ from config.cfg, they are from `spacy.load(config=...)`.
        written = _components_beside(Path(path)).get(self.name, {}) if self._from_config else {}
        changes = {
            key: value for key, value in asdict(self.settings).items() if _differ(written.get(key, value), value)
        }
        return self._restore(lambda name: (Path(path) / name).read_bytes(), changes)

    def __reduce__(self) -> tuple[Any, ...]:
        # The pipeline holds this component, so the files are read before any of the pipeline is needed.
        return _unpickle, (type(self), self.name, self.lang, self.settings, self._files()), self.nlp

    def __setstate__(self, nlp: Language) -> None:
        self.nlp = nlp

    def _build(self, settings: S, saved: ReadFile | None) -> Method:
        """Reads the tables or ontology, from `saved` if given and else from where the settings say."""
        raise NotImplementedError

    def _model_files(self) -> Mapping[str, bytes]:
        raise NotImplementedError

    def _add_spans(self, docs: Sequence[Doc], analysis: Analysis, tokens: Tokens) -> None:
        """For a component whose matches belong in `doc.spans`."""

    def _annotate(self, docs: Sequence[Doc]) -> None:
        self._require_own_extension(self.extension)
        analysis, tokens = self.method.docs(docs)
        self.watch.see(analysis, lambda place: docs[place].text)
        store(docs, record_name(self.extension), self._header, analysis, tokens)
        self._add_spans(docs, analysis, tokens)

    def _configure(self, settings: S, saved: ReadFile | None) -> Method:
        register_extensions(settings.extension, self.has_tree)
        method = self._build(settings, saved)
        self.settings, self._method, self._header = settings, method, write_header(method.pooling, method.tree)
        self.watch = LanguageWatch(self.lang, 'spacy.blank("{}")')
        return method

    def _change(self, settings: S, changes: Mapping[str, Any], saved: ReadFile) -> None:
        if unknown := changes.keys() - asdict(settings).keys():
            raise UnsedError(f"There is no setting {min(unknown)!r}. Choose from {', '.join(asdict(settings))}.")
        settings = replace(settings, **changes)
        require_storable(settings)
        self._require_own_extension(settings.extension)
        self._configure(settings, None if self.source_setting in changes else saved)
        for name, component in self.nlp.components:
            if component is self:
                self.nlp.get_pipe_config(name).update(json.loads(_as_json(settings)))

    def _files(self) -> dict[str, bytes]:
        self.load()
        saved = {"format": FORMAT, "settings": json.loads(_as_json(self.settings))}
        return {SETTINGS: json.dumps(saved).encode(), **self._model_files()}

    def _restore(self, read: ReadFile, changes: Mapping[str, Any]) -> Self:
        try:
            saved = json.loads(read(SETTINGS))
            settings = None if saved["format"] > FORMAT else type(self.settings)(**saved["settings"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UnsedError(
                f"The saved {self.name} component is damaged ({error}). Save the pipeline again."
            ) from error
        if settings is None:
            raise UnsedError(f"The {self.name} component was saved by a newer version of spacy-unsed. Upgrade it.")
        self._from_config = False
        self._change(settings, changes, read)
        return self

    def _others(self) -> list[tuple[str, "EmotionComponent[Any]"]]:
        """The other detectors of its pipeline, the disabled ones too."""
        return [(name, c) for name, c in self.nlp.components if c is not self and isinstance(c, EmotionComponent)]

    def _require_own_extension(self, extension: str) -> None:
        for name, other in self._others():
            if other.extension == extension and name != self.name:
                raise _clash(name, extension)

    def _stands_for_textcat(self) -> bool:
        """`spacy evaluate` prints only spaCy's own scores, so one detector fills a text categorizer's, if free."""
        if any("doc.cats" in self.nlp.get_pipe_meta(name).assigns for name in self.nlp.pipe_names):
            return False
        detectors = [component for _, component in self.nlp.pipeline if isinstance(component, EmotionComponent)]
        return min(detectors, key=lambda detector: detector.has_tree, default=self) is self


def require_storable(settings: Settings | OntologySettings) -> None:
    """A label is a key in spaCy's config file, and some keys make a saved pipeline impossible to load."""
    for label in (key for value in asdict(settings).values() if isinstance(value, Mapping) for key in value):
        section = {"emotions": {label: ["word"]}}
        with suppress(ValueError, ConfigError):
            if not label.startswith("@") and Config().from_str(Config(section).to_str()) == section:
                continue
        raise UnsedError(
            f"spaCy's config cannot store the label {label!r}. Use a name that starts with a letter, without : or =."
        )


def _as_json(settings: Settings | OntologySettings) -> str:
    return json.dumps(asdict(settings), default=os.fspath)


def _differ(one: object, other: object) -> bool:
    """Each pass through spaCy's config may double a dollar sign."""
    return len({json.dumps(value, sort_keys=True).replace("$", "") for value in (one, other)}) > 1


def _components_beside(folder: Path) -> Mapping[str, Mapping[str, Any]]:
    """Each component's config, if `folder` is part of a saved pipeline."""
    path = folder.parent / "config.cfg"
    components = load_config(path, interpolate=True).get("components", {}) if path.is_file() else {}
    return components if folder.name in components else {}


def _clash(other: str, extension: str) -> UnsedError:
    return UnsedError(
        f"The component {other!r} also sets `._.{extension}`, and its results would be overwritten. "
        'Give one of the two other names, as in config={"extension": "mood"}, or remove it.'
    )


def _unpickle(
    kind: type[EmotionComponent[Any]], name: str, lang: str, settings: Any, files: Mapping[str, bytes]
) -> EmotionComponent[Any]:
    component = kind.__new__(kind)
    component.name, component.lang, component._from_config = name, lang, False
    component._configure(settings, files.__getitem__)
    return component
