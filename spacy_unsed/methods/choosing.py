"""From settings to a method."""

from ..settings import Settings
from ..tables.folder import Tables
from .default import default_method
from .paper import Paper
from .protocol import Method


def make_method(tables: Tables, settings: Settings) -> Method:
    return Paper(tables, settings) if settings.method == "paper" else default_method(tables, settings)
