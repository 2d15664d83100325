"""The context network: each word's evidence for each feeling, from its own row, its neighbours and its sentence.

The order in which a matrix product adds its terms can depend on the size of the batch. So weights and activations are
rounded to a grid on which float32 adds exactly, and a text's scores never depend on what is scored with it.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.api import NumpyOps

from ..tables.network import Network
from .network_inputs import Inputs, lay_out
from .pooling import Floats

HIDDEN = 32
CEILING = 30.0
"""The most evidence that one word can give, as odds against neutral."""
FAINT = 5.0
"""Taken from every logit, so that a word starts out with next to no evidence."""
BLOCK = 4000
"""Words that go through the layers at once, so that they stay in the processor's cache."""
_ACTIVATION_GRID, _WEIGHT_GRID = 128, 512
_MOST = 2.0**20
"""No activation comes near it. Clipping is four times as fast as np.maximum."""
_ONE_THREAD = 2**18
_OPS = NumpyOps()


class ContextNetwork:
    """The stored network, with its first layer and each word's own logits worked out into tables."""

    def __init__(self, network: Network) -> None:
        def weights(name: str) -> Floats:
            return np.asarray(np.rint(network[name] * _WEIGHT_GRID) / _WEIGHT_GRID)

        # Activations are whole numbers of grid steps, until the logits are taken.
        embeddings = network.embeddings()
        self._own = embeddings @ (network["own"] * _ACTIVATION_GRID)
        self._own += network["own_bias"] * _ACTIVATION_GRID
        self._window = (embeddings @ (network["window"] * _ACTIVATION_GRID)).reshape(-1, HIDDEN)
        # Most words are in the first state, so that is added in advance.
        states = network["states"] * _ACTIVATION_GRID
        self._window[1::3] += states[0]
        self._states = states - states[0]
        self._near_bias, self._whole_bias = (network[name] * _ACTIVATION_GRID for name in ("near_bias", "whole_bias"))
        for table in (self._own, self._window, self._states):
            np.rint(table, out=table)
        self._near, self._local, self._whole, self._sentence = map(weights, ("near", "local", "whole", "sentence"))

    def alone(self, rows: NDArray[np.intp], shares: Floats) -> Floats:
        """The evidence of each of the rows, with no context."""
        columns, blocks = _with_total(shares), range(0, len(rows), BLOCK)
        return np.concatenate([_evidence(self._own.take(rows[i : i + BLOCK], axis=0), columns) for i in blocks])

    def evidence(self, inputs: Inputs, shares: Floats) -> tuple[NDArray[np.intp], Floats]:
        """The places of the words that can carry a feeling, and their odds. `shares` deals feelings to columns."""
        columns = _with_total(shares)
        found = [_evidence(self._logits(block), columns) for block in _blocks(inputs)]
        return inputs.places[inputs.carries], np.concatenate(found)

    def _logits(self, inputs: Inputs) -> Floats:
        layout = lay_out(inputs)
        if not len(layout.carriers):
            return np.zeros((0, self._own.shape[1]), dtype=np.float32)
        padded = np.empty((len(inputs.rows) + 1, HIDDEN), dtype=np.float32)
        first, padded[-1] = padded[:-1], 0
        np.add(self._window.take(3 * layout.before, axis=0), self._window.take(3 * inputs.rows + 1, axis=0), out=first)
        first += self._window.take(3 * layout.after + 2, axis=0)
        changed = inputs.states.nonzero()[0]
        first[changed] += self._states.take(inputs.states.take(changed), axis=0)
        first.clip(0, _MOST, out=first)
        taps = padded.take(layout.taps, axis=0).reshape(len(layout.taps), -1)
        second = _activated(_product(taps, self._near), self._near_bias)
        logits: Floats = self._own.take(inputs.rows.take(layout.carriers), axis=0)
        counts = layout.counts[layout.counts > 0]
        means = np.rint(np.concatenate((_OPS.reduce_mean(second, counts), _OPS.reduce_mean(logits, counts)), axis=1))
        logits += _product(second, self._local)
        logits += _product(_activated(_product(means, self._whole), self._whole_bias), self._sentence).repeat(
            counts, axis=0
        )
        return logits


def _product(rows: NDArray[Any], matrix: NDArray[Any]) -> NDArray[Any]:
    """In pieces that OpenBLAS will not share between threads, which here would triple the work and save no time."""
    step = _ONE_THREAD // matrix.size
    if len(rows) <= step:
        return np.asarray(rows @ matrix)
    result, whole = np.empty((len(rows), matrix.shape[1]), dtype=rows.dtype), len(rows) // step * step
    np.matmul(
        rows[:whole].reshape(-1, step, len(matrix)), matrix, out=result[:whole].reshape(-1, step, matrix.shape[1])
    )
    np.matmul(rows[whole:], matrix, out=result[whole:])
    return result


def _activated(sums: Floats, bias: Floats) -> Floats:
    sums += bias
    return np.rint(sums.clip(0, _MOST, out=sums), out=sums)


def _with_total(shares: Floats) -> NDArray[np.float64]:
    return np.concatenate((shares, np.ones((len(shares), 1))), axis=1)


def _evidence(logits: Floats, shares: NDArray[np.float64]) -> Floats:
    """The logits are used up. The last column of `shares` is all ones, for the total."""
    logits *= np.float32(1 / _ACTIVATION_GRID)
    np.exp(logits.clip(-60, 40, out=logits), out=logits)
    # Odds have too wide a range for a grid. In float64, the order of the terms is lost in rounding to float32.
    odds = _product(logits.astype(np.float64), shares)
    odds *= CEILING / (odds[:, -1:] + CEILING * np.exp(FAINT))
    return np.asarray(odds[:, :-1], dtype=np.float32)


def _blocks(inputs: Inputs) -> Iterator[Inputs]:
    """Whole sentences."""
    if len(inputs.rows) <= BLOCK:
        yield inputs
        return
    cuts = np.unique(inputs.ends.searchsorted(np.arange(BLOCK, len(inputs.rows), BLOCK)) + 1).tolist()
    start = 0
    for first, last in pairwise(dict.fromkeys([0, *cuts, len(inputs.ends)])):
        words = slice(start, inputs.ends[last - 1] + 1)
        places, rows, states, carries, _ = inputs
        yield Inputs(places[words], rows[words], states[words], carries[words], inputs.ends[first:last] - start)
        start = words.stop
