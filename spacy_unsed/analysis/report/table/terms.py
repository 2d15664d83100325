"""The words and short phrases of a sentence that may be topics: not the grammar, and not the feeling itself."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from ....files.books import Stretch
from ....language.emotions import bundled_catalogue
from ....language.morphology import Stemmer
from ....language.pack import pack_for
from ....language.roles import CONTENT, Role, flags
from ...analyser import Analyser, Located
from ..marks import IS_CHARGED

LONGEST_PHRASE = 3

_IS_CONTENT = flags(*CONTENT, Role.NAME, Role.IDENTITY, Role.UNKNOWN)

Term = tuple[str, ...]
"""The stems of a word or phrase."""


class TermFinder:
    """Finds terms, by the word lists of a detector's language."""

    def __init__(self, analyser: Analyser) -> None:
        self._pooling, pack = analyser.pooling, pack_for(analyser.component.lang)
        self._stem = cache(stemmer := Stemmer(pack.code, pack.stemmers[0]))
        seeds = [seed for words in bundled_catalogue().seeds.values() for seed in words] if pack.seeds else []
        self._vague = set(stemmer.stems([*analyser.nlp.Defaults.stop_words, *pack.topic_words("vague")]))
        self._subjects = set(stemmer.stems(pack.topic_words("subjects")))
        self._feelings = set(stemmer.stems([*pack.feeling_words(), *seeds]))

    def terms(self, located: Located, sentences: Sequence[str]) -> Iterator[tuple[int, Term, Stretch]]:
        """Each with the place of its sentence, and its own place in that. A vague word counts only within a phrase."""
        run: list[tuple[str, int]] = []
        last = (-1, 0)
        for owner, start, end, stem in self._words(located, sentences):
            if owner != last[0] or sentences[owner][last[1] : start] not in (" ", "-"):
                run = []
            run, last = [*run[1 - LONGEST_PHRASE :], (stem, start)], (owner, end)
            term: Term = ()
            for earlier, first in reversed(run):
                if not self._vague.issuperset(term := (earlier, *term)):
                    yield owner, term, (first, end)

    def _words(self, located: Located, sentences: Sequence[str]) -> Iterator[tuple[int, int, int, str]]:
        roles = np.frombuffer(located.analysis.roles, np.uint8)
        # The words of a hashtag share its place, so one word of feeling rules out all of #badservice.
        places = located.owners * (located.ends.max() + 1) + located.starts
        charged = np.isin(places, places[IS_CHARGED.take(roles)])
        carrying = self._pooling.carried(located.analysis.vectors) < len(self._pooling.labels)
        words = np.flatnonzero(_IS_CONTENT.take(roles))
        columns = (
            column[words].tolist() for column in (located.owners, located.starts, located.ends, charged, carrying)
        )
        for owner, start, end, is_charged, carries in zip(*columns, strict=True):
            word = sentences[owner][start:end].lower()
            if len(word) > 1 and word[0].isalpha() and word[-1].isalnum():
                stem = self._stem(word)
                # "Surprised" is neither pleasant nor unpleasant. "Content" is a feeling only where it carries one.
                if stem in self._subjects or not (is_charged or (carries and stem in self._feelings)):
                    yield owner, start, end, stem
