"""The `unsed` component."""

from collections.abc import Mapping

from ..errors import UnsedError
from ..methods.choosing import make_method
from ..methods.protocol import Method
from ..settings import Settings
from ..tables.folder import ReadFile, Tables
from .component import EmotionComponent


class Unsed(EmotionComponent[Settings]):
    """Finds emotions with the tables, by the method that its settings name."""

    source_setting = "tables"
    _tables: Tables

    @property
    def tables(self) -> Tables:
        self.load()
        return self._tables

    @property
    def checksum(self) -> str:
        return self.tables.checksum

    def _build(self, settings: Settings, saved: ReadFile | None) -> Method:
        tables = Tables.read(saved, "the saved pipeline") if saved else Tables.load(settings.tables, self.lang)
        if tables.lang != self.lang:
            raise UnsedError(
                f"The tables are for the language {tables.lang!r}, but the pipeline is for {self.lang!r}. Use "
                f"spacy.blank({tables.lang!r}), or set `tables` to a folder from `unsed build --lang {self.lang}`."
            )
        method = make_method(tables, settings)
        self._tables = tables
        return method

    def _model_files(self) -> Mapping[str, bytes]:
        return self._tables.files
