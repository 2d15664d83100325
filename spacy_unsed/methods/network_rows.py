"""Which row of the network stands for each row of a lexicon."""

import numpy as np
from numpy.typing import NDArray

from ..language.cues import Cues
from ..language.roles import Role
from ..scoring.network_inputs import Inputs, Voice, network_inputs, places_read
from ..tables.folder import Tables
from ..text.codes import END, SPECIAL, STOP, UNKNOWN
from ..text.lexicon import Lexicon
from .lookup import Words

_ANONYMOUS = (Role.IDENTITY, Role.FOREIGN)


class NetworkRows:
    """Names, words for identity and unknown words share one row, so that none of them can change a score."""

    def __init__(self, tables: Tables, lexicon: Lexicon, cues: Cues, naming: NDArray[np.bool_] | None = None) -> None:
        """For a network that is about to be trained, `naming` tells which rows of the lexicon name a feeling."""
        assert tables.vectors
        words = len(SPECIAL) + len(tables.vectors.words)
        cued = {phrase: lexicon.rows[" ".join(phrase)] for phrase in (*cues.roles, *cues.glosses)}
        beyond = sorted({row for row in cued.values() if row >= words})
        self.phrases = tables.network.phrases if tables.network else [lexicon.names[row] for row in beyond]
        self.origins = np.array([*range(words), *(lexicon.rows.get(name, UNKNOWN) for name in self.phrases)])
        """The reverse of `rows`."""
        self.rows = np.full(len(lexicon), UNKNOWN, dtype=np.int32)
        self.rows[self.origins] = np.arange(len(self.origins))
        self.rows[[UNKNOWN, STOP]] = UNKNOWN, END
        for phrase, gloss in cues.glosses.items():
            # A user's cue file may hold idioms that the network never saw.
            if gloss and self.rows[cued[phrase]] == UNKNOWN:
                self.rows[cued[phrase]] = self.rows[lexicon.find(gloss[0])]
        self.rows[[cued[phrase] for phrase, role in cues.roles.items() if role in _ANONYMOUS]] = UNKNOWN
        for first, *others in cues.alike:
            self.rows[list(map(lexicon.find, others))] = self.rows[lexicon.find(first)]
        if tables.network:
            naming = tables.network["naming"].take(self.rows)
        assert naming is not None
        self.voices = np.where(naming, Voice.UNLESS_CANCELLED, Voice.ALWAYS).astype(np.uint8)
        self.voices[self.rows == UNKNOWN] = Voice.NEVER
        self.voices[[cued[phrase] for phrase, gloss in cues.glosses.items() if not gloss]] = Voice.NEVER

    def inputs(self, words: Words) -> Inputs:
        places = places_read(words.roles)
        rows = words.rows.take(places)
        return network_inputs(places, self.rows.take(rows), self.voices.take(rows), words.roles, words.context)
