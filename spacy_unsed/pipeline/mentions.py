"""The `emotion_mentions` component."""

from typing import Any

from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..errors import UnsedError
from ..mentions.cast import Characters, read_characters
from ..mentions.finding import Finder
from ..mentions.lists import lists_for
from ..mentions.stored import register_mentions, store_mentions
from ..results.record import keys_of, record_name
from ..results.words import ScoredWords
from ..settings import Settings


class EmotionMentions(Pipe):
    """Finds who feels what and why, from a detector's results and the parse. Its settings are all that it holds."""

    def __init__(self, name: str, lang: str, detector: str | None, characters: Characters) -> None:
        self.name, self.lang, self.detector = name, lang, detector
        self.characters = read_characters(characters)
        lists_for(lang)
        register_mentions()

    def __call__(self, doc: Doc) -> Doc:
        finder, words = Finder(lists_for(self.lang), self.characters), ScoredWords(doc, self._record(doc))
        finder.read(doc, words)
        store_mentions(doc, words.text, finder.finish(words.text))
        return doc

    def _record(self, doc: Doc) -> str:
        """Where the results are: those of `unsed`, or else of whichever detector ran first."""
        usual = record_name(self.detector or Settings.extension)
        if keys_of(doc, usual):
            return usual
        keys: dict[Any, Any] = doc.user_data
        for key in () if self.detector else keys:
            if type(key) is tuple and len(key) == 4 and key[2] is not None and key[1].endswith(record_name("")):
                return str(key[1])
        wanted = f"the detector that sets `._.{self.detector}`" if self.detector else "a detector"
        raise UnsedError(f'`{self.name}` needs {wanted} earlier in the pipeline. Call nlp.add_pipe("unsed") first.')
