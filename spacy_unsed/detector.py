"""Emotions for a column of strings, with no Doc in between."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from numbers import Real
from operator import length_hint
from pathlib import Path
from typing import Any, Self

import numpy as np
import spacy
from spacy.language import Language
from tqdm import tqdm

from .errors import UnsedError
from .methods.choosing import chosen_emotions, make_method, saving_settings
from .methods.fitting.fitter import Fitter
from .methods.other_languages import LanguageWatch
from .methods.protocol import Analysis, valences
from .results.explanation import Explanation, explain
from .results.record import record_name, store, write_header
from .scoring.pooling import Floats
from .settings import EmotionSetting, Overrides, Settings
from .tables.folder import Tables, save_files
from .text.batching import BATCH_ITEMS, batches
from .text.tokenising import tokenise

SLOW_BATCH = 256
"""For the encoder, so that its progress can be seen."""


class Detector:
    """Gives the labels of a blank pipeline with the `unsed` component, faster. Threads may share one."""

    def __init__(
        self,
        emotions: EmotionSetting | None = None,
        *,
        lang: str | None = None,
        method: str = "default",
        context: bool = True,
        threshold: float | None = None,
        overrides: Overrides | None = None,
        tables: str | Path | None = None,
        encoder: str | Path | None = None,
    ) -> None:
        if method == "paper":
            raise UnsedError('method="paper" needs a tagger, so it works only in a spaCy pipeline.')
        settings = Settings(
            emotions=emotions,
            method=method,
            context=context,
            threshold=threshold,
            overrides=overrides or {},
            encoder=None if encoder is None else str(encoder),
        )
        loaded = Tables.load(tables, lang)
        if lang not in (None, loaded.lang):
            raise UnsedError(f"The tables are for the language {loaded.lang!r}, not {lang!r}. Leave `lang` out.")
        self.__setstate__((loaded, settings))

    @property
    def labels(self) -> tuple[str, ...]:
        return self._method.pooling.labels

    def predict(self, texts: Iterable[str | None]) -> list[str | None]:
        """A label for each text, or None where the text is None or NaN."""
        labels: list[str | None] = []
        for analysis, missing in self._analyse(texts):
            found = self._answers.take(analysis.pooled.winners).tolist()
            for place in missing:
                found[place] = None
            labels += found
        return labels

    def scores(self, texts: Iterable[str | None]) -> Floats:
        """A row for each text, in the order of `labels`. It is NaN where the text is None or NaN."""
        return self._numbers(texts, lambda analysis: analysis.pooled.scores, (len(self.labels),))

    def valence(self, texts: Iterable[str | None]) -> Floats:
        """From -1 for an unpleasant text to 1 for a pleasant one. It is NaN where the text is None or NaN."""
        return self._numbers(texts, valences, ())

    def explain(self, text: str) -> Explanation:
        """What `explain(doc)` gives for the text in a blank pipeline."""
        if not isinstance(text, str):
            raise UnsedError(f"Give one text to explain, not a {type(text).__name__}.")
        doc = tokenise(self._blank, text)
        analysis, tokens = self._method.docs([doc])
        self._watch.see(analysis, lambda _: text)
        store([doc], record_name(Settings.extension), write_header(self._method.pooling), analysis, tokens)
        return explain(doc)

    def fit(self, texts: Iterable[str], labels: Iterable[str]) -> Self:
        """Adapts the untrained model to these labels, of which "neutral" may be one. Any earlier fit is dropped."""
        fitter = Fitter(self._tables, self._settings, list(_column(texts, "texts")), list(_column(labels, "labels")))
        self.__setstate__((fitter.tables(), self._settings))
        return self

    def to_disk(self, path: str | Path) -> None:
        """Writes a tables folder that holds the fit, the emotions, the overrides and the threshold."""
        emotions = chosen_emotions(self._tables, self._settings)
        save_files(saving_settings(self._tables, self._settings, emotions).files, Path(path).expanduser())

    @cached_property
    def _blank(self) -> Language:
        return spacy.blank(self._tables.lang)

    def _numbers(self, texts: Iterable[Any], pick: Callable[[Analysis], Any], shape: tuple[int, ...]) -> Floats:
        rows = [np.zeros((0, *shape), dtype=np.float32)]
        for analysis, missing in self._analyse(texts):
            rows.append(pick(analysis))
            rows[-1][missing] = np.nan
        return np.concatenate(rows)

    def _analyse(self, texts: Iterable[Any]) -> Iterator[tuple[Analysis, list[int]]]:
        slow = self._settings.method == "encoder"
        column = _column(texts, "texts")
        if slow:
            column = tqdm(column, total=length_hint(texts) or None, unit=" texts", delay=2)
        for batch in batches(column, length_hint, most=SLOW_BATCH if slow else BATCH_ITEMS):
            missing = (
                [] if set(map(type, batch)) == {str} else [i for i, t in enumerate(batch) if not isinstance(t, str)]
            )
            for i in missing:
                _require_missing(batch[i])
                batch[i] = ""
            analysis = self._method.texts(batch)
            self._watch.see(analysis, batch.__getitem__)
            yield analysis, missing

    def __getstate__(self) -> tuple[Tables, Settings]:
        return self._tables, self._settings

    def __setstate__(self, state: tuple[Tables, Settings]) -> None:
        self._tables, self._settings = state
        self._method = make_method(self._tables, self._settings)
        self._answers = np.array(self._method.pooling.answers, dtype=object)
        if self._settings.method != "encoder":
            self._method.preload()
        # What the method makes at first use is part of loading.
        self._method.texts([""])
        self._watch = LanguageWatch(self._tables.lang, 'Detector(lang="{}")')


def _column(texts: Any, what: str) -> Any:
    if type(texts) is list:
        return texts
    if isinstance(texts, str | bytes | Mapping) or getattr(texts, "ndim", 1) != 1 or texts is None:
        raise UnsedError(f"Give a list or column of {what}, not a {type(texts).__name__}. For one text, write [text].")
    # An Arrow column gives scalars of its own, so it is turned into strings a slice at a time.
    if not hasattr(texts, "to_pylist"):
        return iter(texts)
    return chain.from_iterable(texts[i : i + BATCH_ITEMS].to_pylist() for i in range(0, len(texts), BATCH_ITEMS))


def _require_missing(value: Any) -> None:
    # Only NaN differs from itself; pandas' NA will not say whether it does.
    if not (
        value is None or type(value).__name__ in ("NAType", "NaTType") or (isinstance(value, Real) and value != value)
    ):
        raise UnsedError(f"Each text must be a string, None or NaN, not the {type(value).__name__} {value!r:.40}.")
