"""Fitting word vectors so that the sum of a sentence's words points where the encoder puts the sentence."""

import warnings
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional
from tqdm import tqdm

from ..scoring.pooling import Floats
from ..text.ragged import offsets_of, word_places

EPOCHS = 2
BATCH = 512
WORD_RATE, SHARED_RATE = 0.03, 0.001
FOCUS = 2.0
"""Extra weight for errors in the directions where feelings differ."""


class EncodedSentences(NamedTuple):
    """Sentences as the detector reads them: a row and a context weight for each word."""

    rows: NDArray[np.int64]
    weights: Floats
    starts: NDArray[np.intp]
    targets: Floats


class WordModel(torch.nn.Module):
    """A word's own encoding, mapped and scaled alike for all words, plus a correction of its own.

    The shared part carries what was learned over to words that no sentence holds.
    """

    def __init__(self, encodings: Floats) -> None:
        super().__init__()
        count, width = encodings.shape
        rank = torch.arange(count, dtype=torch.float32)[:, None]
        self.encodings = torch.from_numpy(encodings)
        self.rarity = rank / (rank + 150)
        self.features = torch.cat((self.encodings, torch.log(rank + 2) / 10, self.rarity), dim=1)
        self.mapping = torch.nn.Parameter(torch.eye(width))
        self.hidden, self.scale = torch.nn.Linear(width + 2, 64), torch.nn.Linear(64, 1)
        self.own = torch.nn.Embedding(count, width + 1, sparse=True)
        for parameter in (*self.scale.parameters(), self.own.weight):
            torch.nn.init.zeros_(parameter)

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        scale = self.rarity[rows] * self.scale(self.hidden(self.features[rows]).relu()).exp()
        own: torch.Tensor = self.own(rows)
        return torch.mul(self.encodings[rows] @ self.mapping * scale + own[:, 1:], (2 * own[:, :1]).exp())


def fit(encodings: Floats, sentences: EncodedSentences, feelings: Floats, progress: bool) -> Floats:
    """A vector for each row of `encodings`. All three arrays of directions are centred, in one space."""
    torch.manual_seed(0)
    model = WordModel(encodings)
    _, strengths, axes = np.linalg.svd(feelings, full_matrices=False)
    metric = torch.eye(encodings.shape[1]) + FOCUS * torch.from_numpy((axes.T * (strengths / strengths[0])) @ axes)
    targets = torch.from_numpy(sentences.targets) @ metric
    importance = torch.from_numpy(np.maximum((sentences.targets @ feelings.T).max(axis=1), 0.1))
    importance /= importance.mean()

    shared = torch.optim.Adam([p for name, p in model.named_parameters() if name != "own.weight"])
    own = torch.optim.Adagrad(model.own.parameters(), initial_accumulator_value=0.01)
    rng = np.random.default_rng(0)
    count = len(sentences.starts)
    steps = [batch for _ in range(EPOCHS) for batch in np.array_split(rng.permutation(count), 1 + count // BATCH)]
    sizes = np.diff(sentences.starts, append=len(sentences.rows))
    for step, batch in enumerate(tqdm(steps, desc="Fitting vectors", disable=not progress)):
        offsets, words = offsets_of(sizes[batch]), word_places(sentences.starts[batch], sizes[batch])
        rows, places = map(torch.from_numpy, np.unique(sentences.rows[words], return_inverse=True))
        weights = torch.from_numpy(sentences.weights[words])
        sums = functional.embedding_bag(
            places, model(rows), torch.from_numpy(offsets), mode="sum", per_sample_weights=weights
        )
        loss = (1 - torch.cosine_similarity(sums @ metric, targets[batch])) @ importance[batch]
        model.zero_grad()
        torch.autograd.backward(loss)
        left = 1 - step / len(steps)
        shared.param_groups[0]["lr"], own.param_groups[0]["lr"] = SHARED_RATE * left, WORD_RATE * min(1, 2 * left)
        shared.step()
        # Adagrad warns that it does not check its own sparse tensors.
        with warnings.catch_warnings(action="ignore"):
            own.step()
    with torch.no_grad():
        return np.asarray(model(torch.arange(len(encodings))).numpy())
