"""The settings of each detector, as the components, `Detector` and the commands share them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real

from .errors import UnsedError

EmotionSetting = str | Sequence[str] | Mapping[str, Sequence[str]]
Overrides = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Settings:
    """Of `unsed` and `Detector`. Each is described in docs/python.md."""

    emotions: EmotionSetting | None = None
    method: str = "default"
    context: bool = True
    syntax: bool = False
    threshold: float | None = None
    overrides: Overrides = field(default_factory=dict)
    tables: str | None = None
    extension: str = "emotion"
    encoder: str | None = None

    def __post_init__(self) -> None:
        _require_method(self.method, ("default", "encoder", "paper"))
        if self.encoder is not None and self.method != "encoder":
            raise UnsedError('`encoder` is only for method="encoder". Set that too, or leave `encoder` out.')
        if self.threshold is not None and not (isinstance(self.threshold, Real) and 0 <= self.threshold <= 1):
            raise UnsedError(f"`threshold` must be a number from 0 to 1, as scores are, not {self.threshold!r}.")

    def threshold_or(self, default: float) -> float:
        return default if self.threshold is None else float(self.threshold)


@dataclass(frozen=True)
class OntologySettings:
    """Of `ontology_emotion`. Each is described in docs/ontology.md."""

    ontology: str | None = None
    method: str = "default"
    context: bool = True
    extension: str = "ontology_emotion"

    def __post_init__(self) -> None:
        _require_method(self.method, ("default", "paper"))


def _require_method(method: str, known: Sequence[str]) -> None:
    if method not in known:
        raise UnsedError(f"`method` must be {' or '.join(map(repr, known))}, not {method!r}.")
