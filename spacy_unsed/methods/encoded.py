"""`method="encoder"`: the teacher itself. Its head is linear in the mean word piece, so it splits into words."""

import threading
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
import spacy
from numpy.typing import NDArray
from spacy.tokens import Doc

from ..errors import UnsedError
from ..language.emotions import Emotion
from ..language.roles import IS_KNOWN, IS_SENTENCE_END, IS_WORD, Role, capitalised, last_of_phrase
from ..scoring.effects import Effect
from ..scoring.network import CEILING, ShareColumns
from ..scoring.pooling import Floats, odds_factors
from ..settings import Settings
from ..tables.folder import Tables
from ..tables.vectors import unit
from ..text.markup import traced
from ..text.reading import Tokens
from ..text.tokenising import tokenise
from .learned import Learned
from .lookup import Words
from .protocol import text_starts
from .sentence_encoder import PROBE, SentenceEncoder

MOST_PIECES = 127
"""A longer text is encoded sentence by sentence, and a longer sentence in parts."""
TEACHER, STUDENT = 0.75, 0.45
"""The powers of the two models' odds. The teacher knows events better, and the network named feelings."""
ENCODER_SCALE = 1.4
ANY_PERSON, ANY_NAME = "person", "Sam"
"""What the encoder reads for words for identity and for names, so that which one it is cannot change a score."""
NAMED_SHARE = 0.8
"""How much of the network's own evidence is kept on the words that name a feeling."""
_TINY = np.float32(1e-9)


class Passage(NamedTuple):
    """What the encoder reads at once."""

    pieces: list[int]
    owners: NDArray[np.intp]
    """The word of the batch that each piece belongs to."""


class Encoded(Learned):
    """The teacher says how much of each feeling a passage has. Overrides, seeds and fitting work as by default."""

    def __init__(self, tables: Tables, settings: Settings, emotions: Sequence[Emotion], floor: bool) -> None:
        super().__init__(tables, settings, emotions, floor)
        assert tables.network
        teacher = tables.manifest["network"]["teacher"]
        self._encoder = SentenceEncoder(settings.encoder or teacher, f"`encoder` to a folder that holds {teacher}")
        probe, expected = self._encoder.encode([PROBE], MOST_PIECES)[0], tables.network["probe"]
        if probe.shape != expected.shape or probe @ expected < 0.99:
            raise UnsedError(f"{settings.encoder} is not {teacher}, which the head was fitted on. Give a copy of that.")
        # Against neutral, so that these give the logs of odds.
        weights, bias = tables.network["teacher"], tables.network["teacher_bias"]
        self._head, self._bias = weights[:, :-1] - weights[:, -1:], bias[:-1] - bias[-1]
        self._head_on_pieces = self._encoder.through_projection(self._head)
        self._blank, self._lock = spacy.blank(tables.lang), threading.Lock()
        seeds = {emotion.label: [*emotion.seeds, emotion.label][0] for emotion in emotions}
        self._stand_ins = {row: seeds.get(label, "") for row, label in self.entries.overridden.items()}

    def _read(self, texts: Sequence[str], columns: ShareColumns) -> tuple[Words, Floats]:
        with self._lock, self._blank.memory_zone():
            docs = [tokenise(self._blank, text) for text in texts]
            words, tokens = self.reader.docs(docs)
            return words, self._evidence(words, columns, (docs, tokens))

    def _evidence(self, words: Words, columns: ShareColumns, source: tuple[Sequence[Doc], Tokens] | None) -> Floats:
        assert source
        network = super()._evidence(words, self._by_feeling, None)
        kinds = np.frombuffer(words.roles, np.uint8)
        passages = list(self._passages(words, *source))
        pushes, values = np.zeros_like(network), np.zeros_like(network)
        for places, output in self._encoder.outputs([passage.pieces for passage in passages]):
            encodings, by_piece = (
                unit(output["sentence_embedding"].cpu().numpy()),
                output["token_embeddings"].cpu().numpy(),
            )
            for place, encoding, pieces in zip(places, encodings, by_piece, strict=True):
                owners = passages[place].owners
                np.add.at(pushes, owners, (pieces @ self._head_on_pieces)[: len(owners)])
                own = slice(owners[0], last_of_phrase(words.roles, owners[-1]) + 1)
                values[own] += _dealt(encoding @ self._head + self._bias, pushes[own], network[own], kinds[own])
        named = self._network.naming.take(words.rows)
        values[named] += NAMED_SHARE * network[named]
        return np.asarray(np.einsum("ij,jk->ik", values, columns[:, :-1].astype(np.float32)))

    def _passages(self, words: Words, docs: Sequence[Doc], tokens: Tokens) -> Iterator[Passage]:
        offsets, lengths = tokens.word_extents().T
        kinds, starts = np.frombuffer(words.roles, np.uint8), text_starts(words.rows).tolist()
        # A phrase's first word stands for all of it.
        heads = np.maximum.accumulate(np.where(kinds == Role.JOINED, 0, np.arange(len(kinds))))
        tokenizer = self._encoder.model.tokenizer
        for doc, first, after in zip(docs, starts, [*starts[1:], len(kinds)], strict=True):
            if not IS_KNOWN.take(kinds[first:after]).any():
                continue
            clean, origins, _ = traced(doc.text)
            letters = list(clean)
            for word, last, stand_in in self._replaced(words, first, after):
                start, end = (bisect_left(origins, at) for at in (offsets[word], offsets[last] + lengths[last]))
                letters[start:end] = [stand_in, *[""] * (end - start - 1)]
            found = tokenizer("".join(letters), add_special_tokens=False, return_offsets_mapping=True, verbose=False)
            if not found["input_ids"]:
                continue
            sources = np.repeat(origins, list(map(len, letters)))[
                [max(0, end - 1) for _, end in found["offset_mapping"]]
            ]
            owners = heads[first + np.maximum(offsets[first : after - 1].searchsorted(sources, "right") - 1, 0)]
            for start, end in _parts(owners, kinds):
                yield Passage([*found["input_ids"][start:end], tokenizer.eos_token_id], owners[start:end])

    def _replaced(self, words: Words, first: int, after: int) -> Iterator[tuple[int, int, str]]:
        """The first and last word of each stretch that the encoder must not read, and what it reads instead."""
        for stand_in, run in groupby(range(first, after), lambda word: _anonymous(words, word)):
            places = [word for word in run if words.roles[word] != Role.JOINED]
            if stand_in and places:
                yield places[0], last_of_phrase(words.roles, places[-1]), stand_in
            else:
                for word in places:
                    if (seed := self._stand_ins.get(words.rows[word])) is not None:
                        yield word, last_of_phrase(words.roles, word), seed


def _anonymous(words: Words, word: int) -> str | None:
    while words.roles[word] == Role.JOINED:
        word -= 1
    if words.roles[word] == Role.IDENTITY:
        return ANY_PERSON
    is_name = words.roles[word] in capitalised(Role.NAME) or words.context.effects[word] == Effect.NAME
    return ANY_NAME if is_name else None


def _parts(owners: NDArray[np.intp], kinds: NDArray[np.uint8]) -> Iterator[tuple[int, int]]:
    closing = IS_SENTENCE_END.take(kinds[owners])
    ends = (np.flatnonzero(closing[:-1] & ~closing[1:]) + 1).tolist() if len(owners) > MOST_PIECES else []
    for start, end in pairwise([0, *ends, len(owners)]):
        yield from pairwise([*range(start, end, MOST_PIECES), end])


def _dealt(logs: Floats, pushes: Floats, network: Floats, kinds: NDArray[np.uint8]) -> Floats:
    """A passage's odds, dealt to its words: half by how far each pushed the teacher, and half as the network would."""
    first = np.zeros(1, dtype=np.intp)
    sums = network.sum(axis=0)
    odds = ENCODER_SCALE * np.exp(TEACHER * logs) * (sums * odds_factors(network, kinds, first) + 1e-3) ** STUDENT
    odds *= CEILING / (CEILING + odds.sum())
    # What the rules negate, and names, have no voice in the network, nor here unless no word has.
    voiced = np.asarray(network.any(axis=1)) if network.any() else IS_WORD.take(kinds)
    pushes = np.where(voiced[:, None], np.maximum(pushes, 0) ** 2 + _TINY, 0)
    parts = pushes / (pushes.sum(axis=0) + _TINY**2) + network / (sums + _TINY)
    values = odds * parts / (parts.sum(axis=0) + _TINY)
    return np.asarray(values / (odds_factors(values, kinds, first) + _TINY))
