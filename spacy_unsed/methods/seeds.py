"""Finding the seeds that are unknown, or that suit another label better."""

from ..errors import UnsedError
from ..settings import EmotionSetting, Settings
from ..tables.folder import Tables
from .affinity import Affinity
from .choosing import chosen_emotions
from .entries import lexicon_of

BETTER_FIT = 0.05


def usable_emotions(tables: Tables, setting: EmotionSetting | None, flags: list[str]) -> EmotionSetting | None:
    """The emotions without their unknown seeds, so that the rest can still be shown. Adds to `flags`."""
    if tables.head or (setting is None and tables.saved):
        return setting
    affinity = Affinity(tables, lexicon_of(tables))
    emotions = chosen_emotions(tables, Settings(emotions=setting))
    known = {
        emotion.label: [seed for seed in emotion.seeds if affinity.knows(seed) or (tables.network and " " in seed)]
        for emotion in emotions
    }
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
