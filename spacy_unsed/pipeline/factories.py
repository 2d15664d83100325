"""spaCy's entry points. Every program that makes a pipeline imports this, so the components load only on use.

There is no `from __future__ import annotations` here: spaCy validates the config against real types.
"""

from contextlib import suppress
from dataclasses import asdict
from traceback import walk_stack
from typing import TYPE_CHECKING

from spacy.language import Language

from ..errors import UnsedError
from ..mentions.stored import register_mentions
from ..results.extensions import register_extensions
from ..settings import OntologySettings, Settings

if TYPE_CHECKING:
    from .mentions import EmotionMentions
    from .ontology import OntologyEmotion
    from .unsed import Unsed

# So that a program that only reads a DocBin has them. A clash is reported when a component is added.
with suppress(UnsedError):
    register_extensions(Settings.extension)
with suppress(UnsedError):
    register_extensions(OntologySettings.extension, ontology=True)
with suppress(UnsedError):
    register_mentions()


def _score_weights(extension: str) -> dict[str, float | None]:
    return {f"{extension}_macro_f": 1.0, f"{extension}_accuracy": 0.0, f"{extension}_f_per_type": None}


@Language.factory(
    "unsed",
    default_config=asdict(Settings()),
    assigns=["doc._.emotion", "doc._.emotion_scores"],
    default_score_weights=_score_weights(Settings.extension),
)
def make_unsed(
    nlp: Language,
    name: str,
    emotions: str | list[str] | dict[str, list[str]] | None,
    method: str,
    context: bool,
    syntax: bool,
    threshold: float | None,
    overrides: dict[str, list[str]],
    tables: str | None,
    extension: str,
    encoder: str | None,
) -> "Unsed":
    from .component import require_storable
    from .unsed import Unsed

    settings = Settings(
        emotions=emotions,
        method=method,
        context=context,
        syntax=syntax,
        threshold=threshold,
        overrides=overrides,
        tables=tables,
        extension=extension,
        encoder=encoder,
    )
    require_storable(settings)
    return Unsed(nlp, name, settings, lazy=_may_be_loading())


@Language.factory(
    "ontology_emotion",
    default_config=asdict(OntologySettings()),
    assigns=["doc._.ontology_emotion", "doc.spans"],
    default_score_weights=_score_weights(OntologySettings.extension),
)
def make_ontology_emotion(
    nlp: Language, name: str, ontology: str | None, method: str, context: bool, extension: str
) -> "OntologyEmotion":
    from .ontology import OntologyEmotion

    settings = OntologySettings(ontology=ontology, method=method, context=context, extension=extension)
    return OntologyEmotion(nlp, name, settings, lazy=_may_be_loading())


@Language.factory(
    "emotion_mentions",
    default_config={"detector": None, "characters": []},
    requires=["token.dep", "token.pos"],
    assigns=["doc._.emotion_mentions", "doc.spans"],
)
def make_emotion_mentions(
    nlp: Language, name: str, detector: str | None, characters: dict[str, list[str]] | list[str | list[str]]
) -> "EmotionMentions":
    from .mentions import EmotionMentions

    return EmotionMentions(name, str(nlp.lang), detector, characters)


def _may_be_loading() -> bool:
    """spaCy tells a factory nothing of its caller, yet `spacy.load` must not fail on a path that has since gone."""
    return any(frame.f_code.co_qualname == "Language.from_config" for frame, _ in walk_stack(None))
