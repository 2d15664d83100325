"""Emotions for a column of strings, with no Doc in between."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from numbers import Real
from operator import length_hint
from pathlib import Path
from typing import Any

import numpy as np

from .errors import UnsedError
from .methods.choosing import make_method
from .scoring.pooling import Floats, Pooled
from .settings import EmotionSetting, Overrides, Settings
from .tables.folder import Tables
from .text.batching import BATCH_ITEMS, batches


class Detector:
    """Gives the labels of a blank pipeline with the `unsed` component, faster. Threads may share one."""

    def __init__(
        self,
        emotions: EmotionSetting = "ekman",
        *,
        context: bool = True,
        threshold: float | None = None,
        overrides: Overrides | None = None,
        tables: str | Path | None = None,
    ) -> None:
        settings = Settings(emotions=emotions, context=context, threshold=threshold, overrides=overrides or {})
        self.__setstate__((Tables.load(tables), settings))

    @property
    def labels(self) -> tuple[str, ...]:
        return self._method.pooling.labels

    def predict(self, texts: Iterable[str | None]) -> list[str | None]:
        """A label for each text, or None where the text is None or NaN."""
        answers = np.array([*self._method.pooling.answers, None], dtype=object)
        labels: list[str | None] = []
        for pooled, missing in self._pool(texts):
            pooled.winners[missing] = -1
            labels += answers.take(pooled.winners).tolist()
        return labels

    def scores(self, texts: Iterable[str | None]) -> Floats:
        """A row for each text, in the order of `labels`. It is NaN where the text is None or NaN."""
        rows = [np.zeros((0, len(self.labels)), dtype=np.float32)]
        for pooled, missing in self._pool(texts):
            pooled.scores[missing] = np.nan
            rows.append(pooled.scores)
        return np.concatenate(rows)

    def _pool(self, texts: Iterable[Any]) -> Iterator[tuple[Pooled, list[int]]]:
        if isinstance(texts, str | bytes | Mapping) or getattr(texts, "ndim", 1) != 1 or texts is None:
            raise UnsedError(f'Give a list or column of texts, such as ["I am glad"], not a {type(texts).__name__}.')
        for batch in batches(_python_values(texts), length_hint):
            missing = (
                [] if set(map(type, batch)) == {str} else [i for i, t in enumerate(batch) if not isinstance(t, str)]
            )
            for i in missing:
                _require_missing(batch[i])
                batch[i] = ""
            yield self._method.texts(batch).pooled, missing

    def __getstate__(self) -> tuple[Tables, Settings]:
        return self._tables, self._settings

    def __setstate__(self, state: tuple[Tables, Settings]) -> None:
        self._tables, self._settings = state
        self._method = make_method(self._tables, self._settings)


def _python_values(texts: Any) -> Any:
    """An Arrow column gives scalars of its own, so it is turned into strings a slice at a time."""
    if not hasattr(texts, "to_pylist"):
        return iter(texts)
    return chain.from_iterable(texts[i : i + BATCH_ITEMS].to_pylist() for i in range(0, len(texts), BATCH_ITEMS))


def _require_missing(value: Any) -> None:
    # Only NaN differs from itself; pandas' NA will not say whether it does.
    if not (
        value is None or type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, Real) and value != value)
    ):
        raise UnsedError(f"Each text must be a string, None or NaN, not the {type(value).__name__} {value!r:.40}.")
