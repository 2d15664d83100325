"""The options that choose and set up a detector, which all the commands share."""

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass, is_dataclass
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import spacy
from spacy.language import Language
from typer import Option

from ..analysis.analyser import Analyser
from ..errors import UnsedError
from ..files.nested import NESTED_FORMATS, read_nested
from ..language.emotions import bundled_catalogue, resolve_emotions, word_list
from ..language.pack import listed_packs
from ..pipeline.component import EmotionComponent
from ..pipeline.unsed import Unsed
from ..settings import EmotionSetting, OntologySettings, Settings
from ..tables.folder import Tables

EMOTIONS_HELP = (
    f"A set ({', '.join(bundled_catalogue().sets)}), labels with commas (joy,awe), "
    "or a JSON or YAML file of labels and seed words."
)
OVERRIDES_HELP = "Corrections: a JSON or YAML file, or joy=sick,lit. May be repeated."
LANG_HELP = (
    f"The texts' language: {', '.join(code for code, pack in listed_packs().items() if pack.tables)}, "
    "or that of --tables or --ontology. [default: en]"
)
ENCODER_HELP = "For --method encoder, a folder that holds the encoder. [default: fetch it from huggingface.co]"


class DetectorName(StrEnum):
    """The values of --detector."""

    UNSED = "unsed"
    ONTOLOGY = "ontology"


@dataclass
class DetectorOptions:
    """The command line's choice of a detector, and its changes to that one's settings."""

    detector: Annotated[DetectorName | None, Option(help="Which detector. [default: unsed]")] = None
    emotions: Annotated[
        str | None, Option("--emotions", "-e", help=EMOTIONS_HELP + " [default: the fitted ones, or ekman]")
    ] = None
    overrides: Annotated[list[str] | None, Option(help=OVERRIDES_HELP)] = None
    threshold: Annotated[
        float | None, Option(help="Below this score a text is neutral; 0 always picks an emotion.")
    ] = None
    tables: Annotated[str | None, Option(help="A folder from `unsed build` or `unsed train`.")] = None
    ontology: Annotated[str | None, Option(help="Your own ontology file, for the ontology detector.")] = None
    pipeline: Annotated[
        str | None, Option(help="A saved or installed spaCy pipeline. The detector is added if it has none.")
    ] = None
    method: Annotated[str | None, Option(help='"default"; "encoder", slower and better; or "paper", as published.')] = (
        None
    )
    encoder: Annotated[str | None, Option(help=ENCODER_HELP)] = None
    context: Annotated[bool | None, Option("--context/--no-context", help="Negation and modifiers. [default: on]")] = (
        None
    )
    syntax: Annotated[bool | None, Option("--syntax/--no-syntax", help="Use the tags and parse of --pipeline.")] = None
    lang: Annotated[str | None, Option(help=LANG_HELP)] = None

    def analyser(self, vet: Callable[[Tables, EmotionSetting | None], EmotionSetting | None] | None = None) -> Analyser:
        """`vet` sees the emotions before the detector does, and may change them."""
        nlp = self._pipeline()
        if self.pipeline and self.lang not in (None, nlp.lang):
            raise UnsedError(f"The pipeline is for the language {nlp.lang!r}, not {self.lang!r}. Leave out --lang.")
        ours = [component for _, component in nlp.pipeline if isinstance(component, EmotionComponent)]
        only_trees = bool(ours) and all(component.has_tree for component in ours)
        tree = self.detector is DetectorName.ONTOLOGY if self.detector else bool(self.ontology) or only_trees
        component = next((component for component in ours if component.has_tree == tree), None)
        changes = self._changes(OntologySettings() if tree else Settings())
        if vet and not tree:
            saved = component if isinstance(component, Unsed) else None
            tables = saved.tables if saved and not self.tables else Tables.load(self.tables, nlp.lang)
            changes["emotions"] = vet(
                tables, changes.get("emotions", (saved.settings if saved else Settings()).emotions)
            )
        if component and changes:
            component.reconfigure(changes)
        elif not component:
            added = nlp.add_pipe("ontology_emotion" if tree else "unsed", config=changes)
            assert isinstance(added, EmotionComponent)
            component = added
        if component.method.needs_docs and not self.pipeline:
            raise UnsedError("--method paper and --syntax need a tagger and a parser. Add --pipeline en_core_web_sm.")
        component.watch.silence()
        return Analyser(nlp, component)

    def _pipeline(self) -> Language:
        if not self.pipeline:
            lang = self.lang or (Tables.load(self.tables).lang if self.tables else "en")
            try:
                return spacy.blank(lang)
            except ImportError as error:
                raise UnsedError(f"spaCy cannot make a pipeline for the language {lang!r}: {error}") from error
        try:
            return spacy.load(self.pipeline)
        except (OSError, ValueError, AttributeError) as error:
            raise UnsedError(f"Cannot load the pipeline {self.pipeline!r}: {error}") from error

    def _changes(self, defaults: Settings | OntologySettings) -> dict[str, Any]:
        names = (asdict(Settings()) | asdict(OntologySettings())).keys() & vars(self).keys()
        changes = {name: value for name, value in vars(self).items() if name in names and value not in (None, [])}
        if foreign := sorted(changes.keys() - asdict(defaults).keys()):
            raise UnsedError(f"--{foreign[0]} belongs to the other detector. Leave it out, or change --detector.")
        if changes.pop("emotions", None):
            changes["emotions"] = parse_emotions(str(self.emotions))
        if self.overrides:
            changes["overrides"] = parse_lists(self.overrides, "--overrides")
        return changes


def parse_emotions(value: str) -> EmotionSetting:
    setting: EmotionSetting = value
    if value not in bundled_catalogue().sets:
        setting = read_nested(Path(value)) if _names_file(value) else _with_commas(value)
    resolve_emotions(setting, bundled_catalogue())
    return setting


def parse_lists(values: list[str], option: str) -> dict[str, list[str]]:
    """Lists by label, from files or from such as joy=sick,lit."""
    lists: dict[str, list[str]] = {}
    for value in values:
        label, equals, entries = value.partition("=")
        given = (
            {label.strip(): _with_commas(entries)} if equals and not _names_file(value) else read_nested(Path(value))
        )
        if not isinstance(given, dict):
            raise UnsedError(f'{value} must give a list of words for each label, as in {{"joy": ["sick"]}}.')
        for label, listed in given.items():
            lists.setdefault(str(label), []).extend(word_list(listed, f"In {option}, {label!r}"))
    return lists


def _names_file(value: str) -> bool:
    return value.lower().endswith((*NESTED_FORMATS, ".txt", ".csv")) or value.startswith(("/", "./"))


def _with_commas(value: str) -> list[str]:
    return [entry.strip() for entry in value.split(",") if entry.strip()]


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Shows typer the fields of each dataclass among the command's parameters as parameters of their own."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)}
    fields = {name: inspect.signature(group).parameters for name, group in groups.items()}
    flat = [p.replace(kind=p.KEYWORD_ONLY) for name in own for p in fields.get(name, {name: own[name]}).values()]

    @wraps(command)
    def run(**arguments: Any) -> None:
        made = {
            name: group(**{field: arguments.pop(field) for field in fields[name]}) for name, group in groups.items()
        }
        command(**arguments, **made)

    run.__dict__["__signature__"] = inspect.Signature(flat)
    run.__annotations__ = {p.name: p.annotation for p in flat}
    return run
