"""The teacher: a linear head on a sentence encoder, fitted to the examples."""

from typing import NamedTuple

import numpy as np
import torch

from ..scoring.pooling import Floats

PENALTY = 3e-3
WHITENING = 0.35
"""Each axis of the encodings is divided by this power of its spread, so that the penalty treats them more alike."""
STEPS = 100


class TeacherHead(NamedTuple):
    """From an encoding to a logit for each feeling, and last for neutral."""

    weights: Floats
    bias: Floats

    def logits(self, encodings: Floats) -> Floats:
        return encodings @ self.weights + self.bias


def fit_head(encodings: Floats, shares: Floats) -> TeacherHead:
    centre = encodings.mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov(encodings.T))
    axes /= np.maximum(variances, 1e-3 * variances.mean()) ** (WHITENING / 2)
    axes = (axes / ((encodings - centre) @ axes).std()).astype(np.float32)
    inputs, targets = torch.from_numpy((encodings - centre) @ axes), torch.from_numpy(shares)
    weights = torch.zeros(inputs.shape[1], shares.shape[1], requires_grad=True)
    bias = torch.zeros(shares.shape[1], requires_grad=True)
    optimiser = torch.optim.LBFGS([weights, bias], max_iter=STEPS, history_size=20, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        value = torch.nn.functional.cross_entropy(inputs @ weights + bias, targets) + PENALTY * weights.square().sum()
        torch.autograd.backward(value)
        return value

    optimiser.step(loss)
    folded = axes @ weights.detach().numpy()
    return TeacherHead(folded, bias.detach().numpy() - centre @ folded)
