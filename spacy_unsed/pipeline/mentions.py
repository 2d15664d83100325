"""The `emotion_mentions` component."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc

from ..errors import UnsedError
from ..mentions.carriers import scored_docs
from ..mentions.cast import Characters, read_characters
from ..mentions.finding import Finder
from ..mentions.lists import lists_for
from ..mentions.stored import register_mentions, store_mentions
from ..results.record import keys_of, record_name
from ..settings import Settings
from .batched import BatchedPipe


class EmotionMentions(BatchedPipe):
    """Finds who feels what and why, from a detector's results and the parse. Its settings are all that it holds."""

    def __init__(self, name: str, lang: str, detector: str | None, characters: Characters) -> None:
        self.name, self.lang, self.detector = name, lang, detector
        self.characters = read_characters(characters)
        lists_for(lang)
        register_mentions()

    def _annotate(self, docs: Sequence[Doc]) -> None:
        for scored in scored_docs(docs, map(self._record, docs)):
            finder, text = Finder(lists_for(self.lang), self.characters), scored.words.text
            finder.read(scored)
            store_mentions(scored.doc, text, finder.finish(text))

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
