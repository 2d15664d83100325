"""A sentence encoder whose answers are kept on disk, so that a build can resume."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from ..files.streams import replacing
from ..methods.sentence_encoder import SentenceEncoder

CHUNK = 4096
MAX_PIECES = 128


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
        self.prepare(texts, what)
        return np.array([self.encoded[text] for text in texts], dtype=np.float32)

    def prepare(self, texts: Sequence[str], what: str) -> None:
        missing = [text for text in dict.fromkeys(texts) if text not in self.encoded]
        with tqdm(total=len(missing), desc=f"Encoding {what}", disable=not (self.progress and missing)) as bar:
            for start in range(0, len(missing), CHUNK):
                chunk = missing[start : start + CHUNK]
                self._keep(chunk, self._run(chunk))
                bar.update(len(chunk))

    def piece_counts(self, words: list[str]) -> list[int]:
        """How many pieces its tokenizer cuts each word into. A spelling that was common in its training takes few."""
        return list(map(len, self._model.model.tokenizer(words, add_special_tokens=False)["input_ids"]))

    def _run(self, texts: list[str]) -> NDArray[np.float16]:
        return self._model.encode(texts, MAX_PIECES).astype(np.float16)

    def _keep(self, texts: list[str], vectors: NDArray[np.float16]) -> None:
        listing = json.dumps(texts).encode()
        path = self.cache / f"{hashlib.sha256(listing).hexdigest()[:24]}.npz"
        with replacing(path) as partial, partial.open("wb") as file:
            np.savez(file, texts=np.frombuffer(listing, np.uint8), vectors=vectors)
        self.encoded.update(zip(texts, vectors, strict=True))

    @cached_property
    def _model(self) -> SentenceEncoder:
        return SentenceEncoder(self.name, "--encoder to a folder that holds a sentence-transformers model")
