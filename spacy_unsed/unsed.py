"""The `unsed` component."""

from collections.abc import Mapping

from .component import EmotionComponent, ReadFile
from .errors import UnsedError
from .method import default_scorer
from .paper import PaperScorer
from .scorer import Scorer
from .tables import Tables


class Unsed(EmotionComponent):
    source_setting = "tables"
    tables: Tables

    @property
    def needs_docs(self) -> bool:
        return bool(self.settings["syntax"] or self.settings["method"] == "paper")

    @property
    def checksum(self) -> str:
        self.load()
        return self.tables.checksum

    def _build(self, saved: ReadFile | None) -> Scorer:
        settings = self.settings
        self.tables = Tables(saved, "the saved pipeline") if saved else Tables.load(settings["tables"])
        if self.tables.lang != self.lang:
            raise UnsedError(
                f"The tables are for the language {self.tables.lang!r}, but the pipeline is for {self.lang!r}. Use "
                f"spacy.blank({self.tables.lang!r}), or set `tables` to a folder from `unsed build --lang {self.lang}`."
            )
        shared = (self.tables, settings["emotions"], settings["overrides"], settings["threshold"], settings["context"])
        return PaperScorer(*shared) if settings["method"] == "paper" else default_scorer(*shared, settings["syntax"])

    def _data_files(self) -> Mapping[str, bytes]:
        return self.tables.files
