"""Training the word table and the context network. It is scoring/network.py again, with gradients."""

import warnings
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from ..scoring.network import CEILING, FAINT, HIDDEN
from ..scoring.network_inputs import STATES, TAPS, Inputs, lay_out
from ..scoring.pooling import Floats
from ..text.ragged import word_places

EMBEDDING, SENTENCE = 64, 96
BATCH = 512
SHARED_RATE, WORD_RATE = 0.004, 0.04
NEUTRAL_FLOOR = 0.04
"""No target is surer than one word's evidence can be, or the network would spread it over the neighbours."""
FORCED_CHOICE, TABLE_ALONE, CONTEXT_COST = 0.3, 0.15, 0.001
"""Beside the main loss: which feeling even if faint; the table with no context; and how far context moves a word."""
FORGETTING = 0.35
"""How often a word goes without its own correction, so that what is shared learns to serve rare words."""


class TrainingSet(NamedTuple):
    """Texts as the network reads them, and what it should find in each."""

    inputs: Inputs
    starts: NDArray[np.intp]
    lengths: Floats
    """As pooling counts them."""
    targets: Floats
    """A share for each feeling, and last for neutral."""


class Student(nn.Module):
    """A word's embedding is a function of its vector, shared by all words, plus a correction of its own."""

    def __init__(self, features: Floats, feelings: int) -> None:
        super().__init__()
        self.features = torch.from_numpy(features)
        self.shared = nn.Sequential(nn.Linear(features.shape[1], 256), nn.GELU(), nn.Linear(256, EMBEDDING))
        self.corrections = nn.Embedding(len(features), EMBEDDING, sparse=True)
        self.own, self.window = nn.Linear(EMBEDDING, feelings), nn.Linear(EMBEDDING, 3 * HIDDEN, bias=False)
        self.states = nn.Embedding(STATES, HIDDEN)
        self.near, self.local = nn.Linear(len(TAPS) * HIDDEN, HIDDEN), nn.Linear(HIDDEN, feelings, bias=False)
        self.whole, self.sentence = nn.Linear(HIDDEN + feelings, SENTENCE), nn.Linear(SENTENCE, feelings, bias=False)
        for parameter in (self.corrections.weight, self.states.weight):
            nn.init.zeros_(parameter)

    def embed(self, rows: Tensor) -> Tensor:
        corrections = self.corrections(rows)
        if self.training:
            corrections = corrections * (torch.rand(len(rows), 1) > FORGETTING)
        embeddings: Tensor = self.shared(self.features[rows]) + corrections
        return functional.dropout(embeddings, 0.05, self.training)

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Each carrier's own logits, and what context adds to them."""
        layout = lay_out(inputs)
        rows, places = np.unique(layout.rows, return_inverse=True)
        window = torch.from_numpy(np.column_stack((np.roll(places, 1), places, np.roll(places, -1))))
        embeddings = self.embed(torch.from_numpy(rows))
        parts = self.window(embeddings).reshape(-1, HIDDEN)
        first = functional.embedding_bag(window * 3 + torch.arange(3), parts, mode="sum")
        states = torch.from_numpy(layout.states).long()
        first = (first + self.states((states - 1).clamp(min=0))).relu().masked_fill((states == 0)[:, None], 0)
        taps = torch.from_numpy((layout.carriers[:, None] + TAPS).ravel())
        second = self.near(first.index_select(0, taps).view(-1, self.near.in_features)).relu()
        own = self.own(embeddings).index_select(0, window[layout.carriers, 1])
        counts = torch.from_numpy(layout.counts).long()
        owners = torch.repeat_interleave(counts)
        means = _sums(torch.cat((second, own), dim=1), owners, len(counts)) / counts.clamp(min=1)[:, None]
        return own, self.local(second) + self.sentence(self.whole(means).relu()).index_select(0, owners)

    def arrays(self) -> dict[str, Floats]:
        """Each matrix as the runtime multiplies by it."""
        layers = {name: layer for name, layer in self.named_children() if isinstance(layer, nn.Linear)}
        arrays = {name: layer.weight.T for name, layer in layers.items()} | {"states": self.states.weight}
        arrays |= {f"{name}_bias": layer.bias for name, layer in layers.items() if layer.bias is not None}
        return {name: array.detach().contiguous().numpy() for name, array in arrays.items()}


def train(features: Floats, training_set: TrainingSet, epochs: Sequence[NDArray[np.intp]], progress: bool) -> Student:
    """Each epoch lists the texts to go through, in order."""
    torch.manual_seed(0)
    student = Student(features, training_set.targets.shape[1] - 1)
    weights = [parameter for name, parameter in student.named_parameters() if name != "corrections.weight"]
    shared = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=0.02, fused=True)
    own = torch.optim.Adagrad(student.corrections.parameters(), initial_accumulator_value=0.1)
    steps = [batch for epoch in epochs for batch in np.array_split(epoch, 1 + len(epoch) // BATCH)]
    for step, batch in enumerate(tqdm(steps, desc="Training the network", disable=not progress)):
        student.zero_grad()
        torch.autograd.backward(_loss(student, training_set, batch))
        rate = min(1, (step + 1) / 100, 1.5 * (1 - step / len(steps)))
        shared.param_groups[0]["lr"], own.param_groups[0]["lr"] = SHARED_RATE * rate, WORD_RATE * rate
        shared.step()
        # Adagrad warns that it does not check its own sparse tensors.
        with warnings.catch_warnings(action="ignore"):
            own.step()
    return student.eval()


def _loss(student: Student, training_set: TrainingSet, batch: NDArray[np.intp]) -> Tensor:
    sizes = training_set.starts[batch + 1] - training_set.starts[batch]
    words = word_places(training_set.starts[batch], sizes)
    whole = training_set.inputs
    ends = np.flatnonzero(whole.ends[whole.ends.searchsorted(words)] == words)
    inputs = Inputs(words, whole.rows[words], whole.states[words], whole.carries[words], ends)
    owners = torch.from_numpy(np.repeat(np.arange(len(batch)), sizes)[inputs.carries])
    lengths, targets = torch.from_numpy(training_set.lengths[batch]), torch.from_numpy(training_set.targets[batch])
    targets = targets * (1 - NEUTRAL_FLOOR)
    targets[:, -1] += NEUTRAL_FLOOR
    own, context = student(inputs)
    loss = _cross_entropy(own + context, owners, lengths, targets)
    loss += TABLE_ALONE * _cross_entropy(own, owners, lengths, targets)
    loss += CONTEXT_COST * context.square().mean(dim=1).sum()
    return loss


def _cross_entropy(logits: Tensor, owners: Tensor, lengths: Tensor, targets: Tensor) -> Tensor:
    """Pools as `Pooling` does by its rule "odds"."""
    odds = (logits - FAINT).clamp(max=30).exp()
    odds = odds * (CEILING / (CEILING + odds.sum(dim=1, keepdim=True)))
    sums = _sums(odds, owners, len(lengths)) + 1e-6
    totals = sums.sum(dim=1, keepdim=True)
    peaks = torch.full((len(lengths),), 1e-6).scatter_reduce(0, owners, odds.sum(dim=1), "amax")
    raw = (peaks[:, None] * totals / lengths[:, None]).sqrt()
    shares, felt = (sums / totals).log(), 1 - targets[:, -1:]
    whether = torch.log1p(raw) - felt * raw.log()
    which = -(targets[:, :-1] * shares).sum(dim=1, keepdim=True) * (1 + FORCED_CHOICE / (felt + 0.05))
    return (whether + which).sum()


def _sums(values: Tensor, owners: Tensor, count: int) -> Tensor:
    return values.new_zeros(count, values.shape[1]).index_add(0, owners, values)
