"""A sample of a corpus's sentences that stays within bounds, and is the same each time."""

from hashlib import blake2b


class Pool:
    """Sentences with weights. Each has a fixed chance, and those whose chance is under a falling bar are kept."""

    def __init__(self, most: int) -> None:
        self.weights: dict[str, float] = {}
        self._most, self._bar = most, 1.0

    def admits(self, sentence: str, share: float = 1) -> bool:
        """`share` is for a document of which only so much is wanted."""
        return chance(sentence, b"pool") < share * self._bar

    def add(self, sentence: str, weight: float = 1) -> None:
        self.weights[sentence] = max(weight, self.weights.get(sentence, 0))

    def thin(self) -> None:
        """Drops about half, if there are too many."""
        if len(self.weights) > self._most:
            self._bar /= 2
            self.weights = {sentence: weight for sentence, weight in self.weights.items() if self.admits(sentence)}


def chance(sentence: str, purpose: bytes) -> float:
    """A number in [0, 1) that depends on the sentence alone, so the same corpus gives the same sample."""
    return int.from_bytes(blake2b(sentence.encode(errors="replace"), digest_size=6, salt=purpose).digest()) / 2**48
