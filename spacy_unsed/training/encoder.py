"""The teacher: a sentence encoder whose answers are kept on disk, so that a build can resume."""

import hashlib
import json
import warnings
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ..errors import UnsedError
from ..files.streams import replacing

CHUNK = 1024
MAX_TOKENS = 48


class Encoder:
    """Encodes each text once, however often a build is run."""

    def __init__(self, name: str, cache: Path, progress: bool = True) -> None:
        self.name = name
        self.public_name = Path(name).resolve().name if Path(name).exists() else name
        """Tables are shared, so they record no path of the builder's machine."""
        self.progress = progress
        self.cache = cache / hashlib.sha256(name.encode()).hexdigest()[:16]
        self.cache.mkdir(parents=True, exist_ok=True)
        self.encoded: dict[str, NDArray[np.float16]] = {}
        for path in sorted(self.cache.glob("[!.]*.npz")):
            with np.load(path) as chunk:
                self.encoded.update(zip(json.loads(chunk["texts"].tobytes()), chunk["vectors"], strict=True))

    def encode(self, texts: Sequence[str], what: str) -> NDArray[np.float32]:
        """One unit vector for each text."""
        missing = [text for text in dict.fromkeys(texts) if text not in self.encoded]
        with tqdm(total=len(missing), desc=f"Encoding {what}", disable=not (self.progress and missing)) as bar:
            for start in range(0, len(missing), CHUNK):
                chunk = missing[start : start + CHUNK]
                self._keep(chunk, self._run(chunk))
                bar.update(len(chunk))
        return np.array([self.encoded[text] for text in texts], dtype=np.float32)

    def _run(self, texts: list[str]) -> NDArray[np.float16]:
        # Batches of one token length waste no work on padding.
        lengths = np.array([len(ids) for ids in self._model.tokenizer(texts)["input_ids"]])
        order = np.argsort(lengths, kind="stable")
        vectors = np.concatenate(
            [
                self._model.encode([texts[i] for i in group], batch_size=64, normalize_embeddings=True)
                for group in np.split(order, np.flatnonzero(np.diff(lengths[order])) + 1)
            ]
        )
        return np.asarray(vectors[np.argsort(order)], dtype=np.float16)

    def _keep(self, texts: list[str], vectors: NDArray[np.float16]) -> None:
        listing = json.dumps(texts).encode()
        path = self.cache / f"{hashlib.sha256(listing).hexdigest()[:24]}.npz"
        with replacing(path) as partial, partial.open("wb") as file:
            np.savez(file, texts=np.frombuffer(listing, np.uint8), vectors=vectors)
        self.encoded.update(zip(texts, vectors, strict=True))

    @cached_property
    def _model(self) -> Any:
        import torch
        from sentence_transformers import SentenceTransformer

        try:
            model = SentenceTransformer(self.name, model_kwargs={"dtype": torch.float32})
        except (OSError, ValueError) as error:
            raise UnsedError(
                f"Cannot load the encoder {self.name!r}: {error}\n"
                "Give the name of a sentence-transformers model, or a folder that holds one."
            ) from error
        model.max_seq_length = MAX_TOKENS
        if model.device.type != "cpu":
            return model
        # Eight-bit weights nearly halve the time on a CPU.
        with warnings.catch_warnings(action="ignore"):
            quantization: Any = torch.ao.quantization
            return quantization.quantize_dynamic(model, {torch.nn.Linear: quantization.per_channel_dynamic_qconfig})
