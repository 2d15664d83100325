"""Speech tags: the "said Jane" that follows a quotation, and the "Jane said," that leads to one."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from ..files.books import Stretch
from .quotations import Quotation
from .references import Saying

AFTER = 45
"""How many characters after a quotation its verb of speech may stand."""
BEFORE = 200

_SENTENCE_END = re.compile(r"(?<!Mr)(?<!Mrs)(?<!Dr)(?<!St)(?<!Ms)[.!?](?!\Z)")
_LEADS_ON = re.compile(r"[,:—–-]\s*\Z")


class Tags:
    """Finds the subjects of a text's verbs of speech, as offsets."""

    def __init__(self, text: str, sayings: Sequence[Saying]) -> None:
        self._text, self._sayings = text, sayings
        self._verbs = [saying.verb for saying in sayings]

    def of(self, quotations: Sequence[Quotation], gaps: Sequence[Stretch]) -> list[int | None]:
        """`gaps` are the narration around the quotations."""
        return [self._subject(quotation, gaps[i][0], gaps[i + 1][1]) for i, quotation in enumerate(quotations)]

    def _subject(self, quotation: Quotation, before: int, after: int) -> int | None:
        """`before` and `after` are where the narration on each side of the quotation ends."""
        start, end, _ = quotation
        if self._text[end - 2 : end - 1] != ".":
            for verb, subject, reports in self._between(end, min(after, end + AFTER)):
                if end <= subject < after and not reports and not _SENTENCE_END.search(self._text, end, verb):
                    return subject
        saying = self.closing(before, start) if self.leads_on(before, start) else None
        return saying.subject if saying else None

    def leads_on(self, start: int, end: int) -> bool:
        return bool(_LEADS_ON.search(self._text, max(start, end - 5), end))

    def closing(self, start: int, end: int) -> Saying | None:
        """The verb of speech in the last sentence of a stretch of narration."""
        for saying in reversed(self._between(max(start, end - BEFORE), end)):
            if start <= saying.subject < end and not _SENTENCE_END.search(self._text, saying.verb, end):
                return saying
        return None

    def _between(self, start: int, end: int) -> Sequence[Saying]:
        return self._sayings[bisect_left(self._verbs, start) : bisect_left(self._verbs, end)]
