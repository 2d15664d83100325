"""Emotion detection for spaCy that needs no labelled data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import LanguageWarning, UnsedError
from .pipeline import factories  # noqa: F401  Registers the components and their attributes.
from .results.extensions import register_extensions
from .version import VERSION

if TYPE_CHECKING:
    from .analysis.mentions import book_mentions
    from .analysis.report.api import report_books, report_table
    from .detector import Detector
    from .results.explanation import explain

__version__ = VERSION
__all__ = [
    "Detector",
    "LanguageWarning",
    "UnsedError",
    "book_mentions",
    "explain",
    "register_extensions",
    "report_books",
    "report_table",
]

_LOADED_ON_USE = {
    "Detector": ".detector",
    "book_mentions": ".analysis.mentions",
    "explain": ".results.explanation",
    "report_books": ".analysis.report.api",
    "report_table": ".analysis.report.api",
}


def __getattr__(name: str) -> Any:
    if name not in _LOADED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LOADED_ON_USE[name], __name__), name)
