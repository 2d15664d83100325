"""A sentence-transformers model, made quick on a CPU. It needs the `encoder` extra."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import torch

from ..errors import UnsedError
from ..scoring.pooling import Floats
from ..tables.vectors import unit

PROBE = "Is this the encoder that the head was fitted on?"
CPU_BATCH_PIECES, GPU_BATCH_PIECES = 400, 16_000
"""Word pieces in a batch. On a CPU, the activations then stay in its cache."""


class Int8Linear(torch.nn.Module):
    """A linear layer in eight bits. Each word piece has its own scale, so a result never depends on its batch."""

    def __init__(self, layer: torch.nn.Linear) -> None:
        super().__init__()
        self.weight, self.scales = _in_eight_bits(layer.weight.detach())
        self.bias = layer.bias

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rows, scales = _in_eight_bits(inputs.reshape(-1, inputs.shape[-1]))
        outputs = torch._int_mm(rows, self.weight.T).float().mul_(scales).mul_(self.scales.T)
        return (outputs if self.bias is None else outputs.add_(self.bias)).view(*inputs.shape[:-1], -1)


def _in_eight_bits(rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    scales = rows.abs().amax(dim=1, keepdim=True).clamp_(min=1e-9).div_(127)
    return (rows / scales).round_().to(torch.int8), scales


class SentenceEncoder:
    """Runs on a GPU if there is one."""

    def __init__(self, name: str, remedy: str) -> None:
        """`remedy` says what to set if the model cannot be had."""
        from sentence_transformers import SentenceTransformer

        try:
            self.model: Any = SentenceTransformer(name, model_kwargs={"dtype": torch.float32}).eval()
        except (OSError, ValueError) as error:
            raise UnsedError(
                f"Cannot load the encoder {name!r}: {error}\n"
                f"A model that is not on this machine is fetched from huggingface.co. With no network, set {remedy}."
            ) from error
        self._batch_pieces = GPU_BATCH_PIECES
        if self.model.device.type == "cpu":
            self._use_eight_bits()

    def through_projection(self, weights: Floats) -> Floats:
        """From weights on a text's encoding, the same on the word pieces whose mean it is projected from."""
        for layer in reversed([module.linear for module in self.model if hasattr(module, "linear")]):
            weights = layer.weight.detach().cpu().numpy().T @ weights
        return weights

    def _use_eight_bits(self) -> None:
        # torch multiplies eight-bit matrices quickly only with these instructions.
        if torch.cpu.get_capabilities().get("avx512_vnni"):
            self._batch_pieces = CPU_BATCH_PIECES
            for module in list(self.model[0].modules()):
                for key, child in module.named_children():
                    if isinstance(child, torch.nn.Linear):
                        setattr(module, key, Int8Linear(child))
        else:
            # Its own layers have one scale for a whole batch, so each text must be a batch.
            self._batch_pieces = 0
            with warnings.catch_warnings(action="ignore"):
                quantization: Any = torch.ao.quantization
                scheme = {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
                quantization.quantize_dynamic(self.model[0], scheme, inplace=True)

    def outputs(self, pieces: Sequence[Sequence[int]]) -> Iterator[tuple[list[int], dict[str, torch.Tensor]]]:
        """The places of some of the texts, and the model's output for them. Texts of one length need no padding."""
        lengths: defaultdict[int, list[int]] = defaultdict(list)
        for place, own in enumerate(pieces):
            lengths[len(own)].append(place)
        for length, places in lengths.items():
            size = max(1, self._batch_pieces // length)
            for batch in (places[start : start + size] for start in range(0, len(places), size)):
                ids = torch.tensor([pieces[place] for place in batch], device=self.model.device)
                with torch.inference_mode():
                    output = self.model({"input_ids": ids, "attention_mask": torch.ones_like(ids)})
                yield batch, output

    def encode(self, texts: list[str], most_pieces: int) -> Floats:
        """A unit vector for the start of each text."""
        found = self.outputs(self.model.tokenizer(texts, truncation=True, max_length=most_pieces)["input_ids"])
        vectors = {p: v for places, out in found for p, v in zip(places, out["sentence_embedding"].cpu(), strict=True)}
        return unit(torch.stack([vectors[place] for place in range(len(texts))]).numpy())
