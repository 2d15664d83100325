"""spaCy's entry points. Every program that makes a pipeline imports this, so the components load only on use.

There is no `from __future__ import annotations` here: spaCy validates the config against real types.
"""

from configparser import Error as ConfigError
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from thinc.api import Config

from .errors import UnsedError
from .extensions import register_extensions

if TYPE_CHECKING:
    from .component import EmotionComponent

UNSED_DEFAULTS: dict[str, Any] = {
    "emotions": "ekman",
    "method": "default",
    "context": True,
    "syntax": False,
    "threshold": None,
    "overrides": {},
    "tables": None,
    "extension": "emotion",
}
ONTOLOGY_DEFAULTS: dict[str, Any] = {
    "ontology": None,
    "method": "default",
    "context": True,
    "extension": "ontology_emotion",
}

# So that a program that only reads a DocBin has them. A clash is reported when a component is added.
with suppress(UnsedError):
    register_extensions(UNSED_DEFAULTS["extension"])
with suppress(UnsedError):
    register_extensions(ONTOLOGY_DEFAULTS["extension"], ontology=True)


@Language.factory("unsed", default_config=UNSED_DEFAULTS, assigns=["doc._.emotion", "doc._.emotion_scores"])
def make_unsed(
    nlp: Language,
    name: str,
    emotions: str | list[str] | dict[str, list[str]],
    method: str,
    context: bool,
    syntax: bool,
    threshold: float | None,
    overrides: dict[str, list[str]],
    tables: str | None,
    extension: str,
) -> "EmotionComponent":
    from .unsed import Unsed

    values = (emotions, method, context, syntax, threshold, overrides, tables, extension)
    _require_free(nlp, extension)
    for label in (*(emotions if isinstance(emotions, dict) else ()), *overrides):
        _require_storable(label)
    return Unsed(name, str(nlp.lang), dict(zip(UNSED_DEFAULTS, values, strict=True)))


@Language.factory("ontology_emotion", default_config=ONTOLOGY_DEFAULTS, assigns=["doc._.ontology_emotion", "doc.spans"])
def make_ontology_emotion(
    nlp: Language, name: str, ontology: str | None, method: str, context: bool, extension: str
) -> "EmotionComponent":
    from .ontology.component import OntologyEmotion

    _require_free(nlp, extension)
    settings = dict(zip(ONTOLOGY_DEFAULTS, (ontology, method, context, extension), strict=True))
    return OntologyEmotion(name, str(nlp.lang), settings)


def _require_free(nlp: Language, extension: str) -> None:
    from .component import EmotionComponent

    for name, component in nlp.pipeline:
        if isinstance(component, EmotionComponent) and component.extension == extension:
            raise UnsedError(
                f"The component {name!r} already sets `._.{extension}`, and its results would be overwritten. "
                'Give this one other names, as in config={"extension": "mood"}.'
            )


def _require_storable(label: str) -> None:
    """A label is a key in spaCy's config file, and some keys make a saved pipeline impossible to load."""
    section = {"emotions": {label: ["word"]}}
    with suppress(ValueError, ConfigError):
        if not label.startswith("@") and Config().from_str(Config(section).to_str()) == section:
            return
    raise UnsedError(
        f"spaCy's config cannot store the label {label!r}. Use a name that starts with a letter, without : or =."
    )
