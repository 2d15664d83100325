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
from .network_inputs import REACH, TAPS, Layout
from .pooling import Floats

HIDDEN = 32
CEILING = 30.0
"""The most evidence that one word can give, as odds against neutral."""
FAINT = 5.0
"""Taken from every logit, so that a word starts out with next to no evidence."""
BLOCK = 1500
"""Carriers that go through the layers at once, so that they stay in the processor's cache."""
_ACTIVATION_GRID, _WEIGHT_GRID = 128, 512
_ONE_THREAD = 2**18
_OPS = NumpyOps()
_MOST_STEPS = 2**12
"""Bounds the four terms of the first layer, so that their sum fits in 16 bits. Trained ones stay far below it."""
_TAPS = np.array(TAPS)

# Constants are arrays, which numpy takes twice as fast as Python's numbers. Clipping is faster than np.maximum.
_ACTIVE_STEPS = np.array(0, np.int16), np.array(4 * _MOST_STEPS, np.int16)
_ACTIVE = np.array(0, np.float32), np.array(2**20, np.float32)
_SAFE_LOGITS = np.array(-60, np.float32), np.array(40, np.float32)
_GRID_STEP = np.array(1 / _ACTIVATION_GRID, np.float32)
_CEILING, _NEUTRAL_ODDS = np.array(CEILING), np.array(CEILING * np.exp(FAINT))

ShareColumns = NDArray[np.float64]


def with_total(shares: Floats) -> ShareColumns:
    """From how much of each feeling goes to each column, what the network needs to deal its evidence to them."""
    return np.concatenate((shares, np.ones((len(shares), 1))), axis=1)


class ContextNetwork:
    """The stored network, with each word's own logits and its part in the first layer worked out into tables.

    Activations are whole numbers of grid steps, until the logits are taken.
    """

    def __init__(self, network: Network, context: bool = True) -> None:
        """Without `context` it can only read words `alone`, and takes a third of the memory."""

        def weights(name: str) -> Floats:
            return np.asarray(np.rint(network[name] * _WEIGHT_GRID) / _WEIGHT_GRID)

        def steps(name: str) -> Floats:
            return np.asarray(network[name] * _ACTIVATION_GRID)

        embeddings = network.embeddings()
        self._own = _table(embeddings, steps("own"), steps("own_bias"))
        if not context:
            return
        # What the word before, the word itself and the next word add. Nothing can lift a gap above zero.
        states, (before, itself, after) = steps("states"), np.hsplit(steps("window"), 3)
        tables = _table(embeddings, before), _table(embeddings, itself, states[0]), _table(embeddings, after)
        self._window = list(enumerate(tables, start=-1))
        self._states = np.vstack((np.full(HIDDEN, -3 * _MOST_STEPS, dtype=np.int16), _whole_steps(states - states[0])))
        self._near_bias, self._whole_bias = map(steps, ("near_bias", "whole_bias"))
        self._near, self._local, self._whole, self._sentence = map(weights, ("near", "local", "whole", "sentence"))

    def alone(self, rows: NDArray[np.integer[Any]], columns: ShareColumns) -> Floats:
        """The evidence of each of the rows, with no context."""
        odds = np.empty((len(rows), columns.shape[1] - 1), dtype=np.float32)
        for start in range(0, len(rows), BLOCK):
            odds[start : start + BLOCK] = _evidence(self._own_logits(rows[start : start + BLOCK]), columns)
        return odds

    def evidence(self, layout: Layout, columns: ShareColumns) -> Floats:
        """The odds of each carrier."""
        odds = np.empty((len(layout.carriers), columns.shape[1] - 1), dtype=np.float32)
        for block, counts in _blocks(layout.counts, len(odds)):
            carriers = layout.carriers[block]
            second = _activated(_product(self._taps(layout, carriers), self._near), self._near_bias)
            logits = self._own_logits(layout.rows.take(carriers))
            means = np.concatenate((_OPS.reduce_mean(second, counts), _OPS.reduce_mean(logits, counts)), axis=1)
            whole = _activated(_product(np.rint(means), self._whole), self._whole_bias)
            logits += _product(second, self._local)
            logits += _product(whole, self._sentence).repeat(counts, axis=0)
            odds[block] = _evidence(logits, columns)
        return odds

    def _own_logits(self, rows: NDArray[np.integer[Any]]) -> Floats:
        return self._own.take(rows, axis=0).astype(np.float32)

    def _taps(self, layout: Layout, spots: NDArray[np.intp]) -> Floats:
        """The first layer at the `TAPS` of each of the spots."""
        start, end = int(spots[0]) - REACH, int(spots[-1]) + REACH
        first = self._states.take(layout.states[start:end], axis=0)
        for offset, table in self._window:
            first += table.take(layout.rows[start + offset : end + offset], axis=0)
        active: Floats = first.clip(*_ACTIVE_STEPS, out=first).astype(np.float32)
        taps: NDArray[np.intp] = spots[:, None] + (_TAPS - start)
        return active.take(taps, axis=0).reshape(len(spots), -1)


def _whole_steps(values: Floats) -> NDArray[np.int16]:
    return np.rint(values).clip(-_MOST_STEPS, _MOST_STEPS).astype(np.int16)


def _table(embeddings: Floats, weights: Floats, bias: Floats | float = 0) -> NDArray[np.int16]:
    table = np.empty((len(embeddings), weights.shape[1]), dtype=np.int16)
    for start in range(0, len(table), BLOCK):
        table[start : start + BLOCK] = _whole_steps(embeddings[start : start + BLOCK] @ weights + bias)
    return table


def _product(rows: NDArray[Any], matrix: NDArray[Any]) -> NDArray[Any]:
    """In pieces that OpenBLAS will not share between threads, which here would triple the work and save no time."""
    step = _ONE_THREAD // matrix.size
    if len(rows) <= step:
        return np.asarray(rows.dot(matrix))
    result, whole = np.empty((len(rows), matrix.shape[1]), dtype=rows.dtype), len(rows) // step * step
    np.matmul(
        rows[:whole].reshape(-1, step, len(matrix)), matrix, out=result[:whole].reshape(-1, step, matrix.shape[1])
    )
    np.matmul(rows[whole:], matrix, out=result[whole:])
    return result


def _activated(sums: Floats, bias: Floats) -> Floats:
    sums += bias
    return np.rint(sums.clip(*_ACTIVE, out=sums), out=sums)


def _evidence(logits: Floats, columns: ShareColumns) -> NDArray[np.float64]:
    """The logits are used up."""
    logits *= _GRID_STEP
    np.exp(logits.clip(*_SAFE_LOGITS, out=logits), out=logits)
    # Odds have too wide a range for a grid. In float64, the order of the terms is lost in rounding to float32.
    odds: NDArray[np.float64] = _product(logits.astype(np.float64), columns)
    odds *= _CEILING / (odds[:, -1:] + _NEUTRAL_ODDS)
    return odds[:, :-1]


def _blocks(counts: NDArray[np.int32], carriers: int) -> Iterator[tuple[slice, NDArray[np.int32]]]:
    """The carriers of some whole sentences, and how many each of those has."""
    if carriers > BLOCK:
        bounds = np.append(0, counts.cumsum())
        cuts = bounds.searchsorted(np.arange(0, carriers, BLOCK)).tolist()
        for first, last in pairwise(dict.fromkeys([*cuts, len(counts)])):
            yield slice(bounds[first], bounds[last]), counts[first:last]
    elif carriers:
        yield slice(None), counts
