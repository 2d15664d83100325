"""Writing to a terminal, where users' text must stay text."""

import re
import sys
from collections.abc import Sequence
from typing import Any

from wasabi.tables import table

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Control characters, which could recolour or rewrite the screen, are shown as escapes."""
    return _CONTROLS.sub(lambda match: ascii(match.group())[1:-1], text.replace("\r\n", "\n"))


def note(message: str) -> None:
    print(printable(message), file=sys.stderr)


def as_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Names on the left, and figures on the right."""
    aligns: Any = ["l"] + ["r"] * (len(header) - 1)
    return str(table(rows, header, aligns=aligns, spacing=2)).strip("\n")
