"""From settings to a method. Tables that were saved from a detector supply the settings that are not given."""

from collections.abc import Sequence
from dataclasses import replace

from ..errors import UnsedError
from ..language.emotions import NEUTRAL, Emotion, resolve_emotions, resolve_overrides
from ..settings import Settings
from ..tables.folder import Tables
from .by_rules import rules_method
from .learned import Learned
from .paper import Paper
from .protocol import Method

DEFAULT_SET = "ekman"


def make_method(tables: Tables, settings: Settings, emotions: Sequence[Emotion] | None = None) -> Method:
    """`emotions` stand in for those of the settings, in a model that is about to be fitted."""
    floor, emotions = emotions is not None, emotions or chosen_emotions(tables, settings)
    if settings.method == "paper":
        return Paper(tables, settings, emotions)
    settings = with_saved_settings(tables, settings, emotions)
    if settings.method == "encoder":
        return _encoded(tables, settings, emotions, floor)
    return Learned(tables, settings, emotions, floor) if tables.network else rules_method(tables, settings, emotions)


def chosen_emotions(tables: Tables, settings: Settings) -> list[Emotion]:
    saved = [Emotion(label, tuple(seeds), bundled) for label, seeds, bundled in tables.saved.get("emotions", ())]
    if saved and settings.emotions is None:
        return saved
    setting = DEFAULT_SET if settings.emotions is None else settings.emotions
    given = resolve_emotions(setting, tables.catalogue, paper=settings.method == "paper")
    if not tables.head or settings.method == "paper":
        return given
    labels = [emotion.label for emotion in saved]
    if {emotion.label for emotion in given} not in (set(labels), set(tables.manifest["head"]["start"])):
        raise UnsedError(
            f"These tables were fitted to the labels {', '.join(labels)}. Leave `emotions` out to use them."
        )
    return saved


def with_saved_settings(tables: Tables, settings: Settings, emotions: Sequence[Emotion]) -> Settings:
    if tables.head and (fitted := tables.manifest["head"]["method"]) != settings.method:
        raise UnsedError(f"These tables were fitted with the method {fitted!r}. Set `method` to that.")
    answers = [*(emotion.label for emotion in emotions), NEUTRAL]
    saved = {entry: label for entry, label in tables.saved.get("overrides", {}).items() if label in answers}
    corrected = saved | resolve_overrides(settings.overrides, answers[:-1])
    return replace(
        settings,
        overrides={label: [entry for entry in corrected if corrected[entry] == label] for label in answers},
        threshold=tables.saved.get("threshold") if settings.threshold is None else settings.threshold,
    )


def saving_settings(tables: Tables, settings: Settings, emotions: Sequence[Emotion]) -> Tables:
    """Tables that need no settings in order to give the answers that they give with these."""
    settings = with_saved_settings(tables, settings, emotions)
    saved = {
        "emotions": [[emotion.label, list(emotion.seeds), emotion.bundled] for emotion in emotions],
        "overrides": resolve_overrides(settings.overrides, [emotion.label for emotion in emotions]),
        "threshold": None if settings.threshold is None else float(settings.threshold),
    }
    return tables.changed(settings=saved)


def _encoded(tables: Tables, settings: Settings, emotions: Sequence[Emotion], floor: bool) -> Method:
    if not (tables.network and "teacher" in tables.network):
        raise UnsedError(
            'These tables have no head for method="encoder". Use the bundled English ones, or extend those.'
        )
    if not settings.context:
        raise UnsedError('method="encoder" always reads words in their context. Leave `context` on.')
    try:
        from .encoded import Encoded

        return Encoded(tables, settings, emotions, floor)
    except ImportError as error:
        raise UnsedError(
            f'method="encoder" needs {error.name}. Install this package with its extra: pip install ".[encoder]".'
        ) from error
