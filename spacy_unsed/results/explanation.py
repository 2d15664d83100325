"""Why a text got its label: each word's contribution, and what context did to it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from html import escape
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..language.roles import CHARGED, MARK_ROLES, Role, in_any_case, last_of_phrase
from ..scoring.effects import Effect, cue_of
from ..scoring.pooling import Pooling
from .colours import colour_of
from .record import record_name
from .words import ScoredWords, words_of

NOTABLE = 0.2
"""A word is shown if it gives this share of the largest contribution, or if context changed a word of feeling."""
FAINT = 0.15
"""By the default method, a smaller contribution is shown only if there is no larger one."""

_NOTES = {
    Effect.INTENSIFIED: "intensified",
    Effect.SOFTENED: "softened",
    Effect.FADED: "faded",
    Effect.MODIFIER: "only modifies another word",
    Effect.OVERRULED: "overruled",
    Effect.UNREAL: "made unreal",
    Effect.NEGATED: "negated",
    Effect.DENIAL: "denies something pleasant",
    Effect.NAME: "part of a name",
    Effect.FOREIGN: "in another language",
    Effect.SPEECH_TAG: "only tells who speaks",
    Effect.HEDGE: "only a polite answer",
    Effect.AVERAGED: "averaged with its modifier",
}
CHANGED = 3.0
"""The network's work on a word is told where it multiplied or divided the word's evidence by this much."""
_WEAKENED = "weakened"
_OF_FEELING = in_any_case(*CHARGED, Role.NAME_LIKE)


@dataclass(frozen=True)
class Word:
    """A word or phrase of an explained text."""

    text: str
    start: int
    end: int
    """Offsets in the explained text."""
    contributions: dict[str, float]
    context: str
    """Such as "negated by not". Empty if context left the word alone."""
    notable: bool

    @property
    def emotion(self) -> str | None:
        return max(self.contributions, key=self.contributions.__getitem__) if any(self.contributions.values()) else None


@dataclass(frozen=True)
class Explanation:
    """A text's label and scores, and the words that they come from."""

    text: str
    label: str
    threshold: float
    scores: dict[str, float]
    raw_scores: dict[str, float]
    """The sums of the words' contributions, before any scaling to 0..1."""
    words: list[Word]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def pieces(self) -> Iterator[tuple[str, Word | None]]:
        """The whole text in order, cut at its notable words. Of words that share a token, the strongest is given."""
        shown: list[Word] = []
        for word in (word for word in self.words if word.notable):
            if not shown or word.start >= shown[-1].end:
                shown.append(word)
            elif max(word.contributions.values()) > max(shown[-1].contributions.values()):
                shown[-1] = word
        end = 0
        for word in shown:
            yield self.text[end : word.start], None
            yield word.text, word
            end = word.end
        yield self.text[end:], None

    def highlighted(self) -> str:
        """The text as HTML, with its notable words marked."""
        return "".join(_mark(word) if word else escape(text) for text, word in self.pieces())

    def _repr_html_(self) -> str:
        scores = ", ".join(f"{escape(label)} {score:.3g}" for label, score in self.scores.items())
        notes = "".join(f"<li>{escape(describe(word))}</li>" for word in self.words if word.notable)
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><b>{escape(self.label)}</b> <small>({scores})</small>'
            f'<p style="white-space:pre-wrap">{self.highlighted()}</p><ul>{notes}</ul></div>'
        )


def explain(target: Doc | Span, extension: str = "emotion") -> Explanation:
    """For the ontology detector, `extension` is "ontology_emotion"."""
    scored, stretch = words_of(target, record_name(extension))
    pooling, pooled = scored.header.pooling, scored.pool(stretch)
    contributions = scored.vectors[stretch] * pooled.factors[0]
    origin = target[0].idx if len(target) else 0
    largest = float(contributions.max(initial=0))
    floor = max(NOTABLE * largest, min(FAINT, largest) if pooling.rule in ("odds", "peak") else 0)
    words, changes = [], _learned_changes(scored, stretch, pooling)
    for place, row in enumerate(contributions.tolist(), stretch.start):
        role = scored.roles[place]
        if role in MARK_ROLES or role == Role.JOINED:
            continue
        start, end = _extent(scored, place, stretch.stop)
        learned = changes.get(place, "")
        context = _context(scored, place) or learned
        muted = context and (role in _OF_FEELING or pooling.rule == "mean" or learned.startswith(_WEAKENED))
        notable = bool(muted) or (max(row) > 0 and max(row) >= floor)
        own = dict(zip(pooling.labels, row, strict=True))
        words.append(Word(scored.text[start:end], start - origin, end - origin, own, context, notable))
    scores, raw = (
        dict(zip(pooling.labels, v.tolist(), strict=True)) for v in (pooled.scores[0], contributions.sum(0, float))
    )
    return Explanation(target.text, pooling.answers[pooled.winners[0]], pooling.threshold, scores, raw, words)


def describe(word: Word) -> str:
    """Such as "sad: negated by not" or "glad: joy 0.92, intensified by very"."""
    amount = f"{word.emotion} {word.contributions[word.emotion]:.2g}" if word.emotion else ""
    return f"{' '.join(word.text.split())}: {', '.join(filter(None, (amount, word.context)))}"


def _extent(scored: ScoredWords, place: int, stop: int) -> tuple[int, int]:
    last = min(last_of_phrase(scored.roles, place), stop - 1)
    return int(scored.offsets[place]), int(scored.offsets[last] + scored.lengths[last])


def _context(scored: ScoredWords, place: int) -> str:
    if not (effect := scored.effects[place]):
        return ""
    note, cue = _NOTES[Effect(effect)], cue_of(scored.cues, place)
    # A Doc that was cut out of another may have lost the cue.
    if cue is None or effect in (Effect.DENIAL, Effect.MODIFIER) or not 0 <= cue < len(scored.roles):
        return note
    start, end = _extent(scored, cue, len(scored.roles))
    return f"{note} by {' '.join(scored.text[start:end].split())}"


def _learned_changes(scored: ScoredWords, words: slice, pooling: Pooling) -> dict[int, str]:
    """By place, how the network's value for a word differs from the word's own."""
    (labels, before), vectors = scored.alone[words].T, scored.vectors[words]
    if np.isnan(before).all():
        return {}
    labels, after = np.nan_to_num(labels).astype(np.intp), vectors.max(axis=1)
    had, has = (pooling.carried(values[:, None]) == 0 for values in (before, after))
    changes = {
        "turned from {} by its context": has & had & (vectors[np.arange(len(labels)), labels] * CHANGED < after),
        _WEAKENED + " from {} by its context": had & (after * CHANGED < before),
        "drawn from its context": has & ~had & (before * CHANGED < after),
    }
    return {
        words.start + word: note.format(pooling.labels[labels[word]])
        for note, changed in changes.items()
        for word in np.flatnonzero(changed).tolist()
    }


def _mark(word: Word) -> str:
    if not word.emotion:
        return f'<s title="{escape(describe(word))}">{escape(word.text)}</s>'
    colour = colour_of(word.emotion)
    style = f"background:{colour}33;border-bottom:2px solid {colour};color:inherit"
    return f'<mark style="{style}" title="{escape(describe(word))}">{escape(word.text)}</mark>'
