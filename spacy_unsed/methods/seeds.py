"""Finding the seeds that are unknown, or that suit another label better."""

from ..errors import UnsedError
from ..language.emotions import resolve_emotions
from ..settings import EmotionSetting
from ..tables.folder import Tables
from .affinity import Affinity
from .default import lexicon_of

BETTER_FIT = 0.05


def usable_emotions(tables: Tables, setting: EmotionSetting, flags: list[str]) -> EmotionSetting:
    """The emotions without their unknown seeds, so that the rest can still be shown. Adds to `flags`."""
    affinity = Affinity(tables, lexicon_of(tables))
    emotions = resolve_emotions(setting, tables.catalogue)
    known = {emotion.label: list(filter(affinity.knows, emotion.seeds)) for emotion in emotions}
    usable = {label: seeds for label, seeds in known.items() if seeds}
    for emotion in emotions:
        for seed in emotion.seeds:
            if seed not in known[emotion.label]:
                flags.append(f"! The seed {seed!r} of {emotion.label} is unknown.")
            elif len(known[emotion.label]) > 1:
                fits = dict(zip(usable, affinity.fit(seed, list(usable.values())).tolist(), strict=True))
                if fits[best := max(fits, key=fits.__getitem__)] > fits[emotion.label] + BETTER_FIT:
                    flags.append(f"! The seed {seed!r} of {emotion.label} fits {best} better.")
    if not usable:
        raise UnsedError(
            "Every seed is unknown to the tables: " + ", ".join(seed for e in emotions for seed in e.seeds)
        )
    if isinstance(setting, dict):
        return usable
    return setting if len(usable) == len(emotions) else list(usable)
