"""The `ontology_emotion` component."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

from spacy.tokens import Doc, Span, SpanGroup

from ..errors import UnsedError
from ..language.cues import parse_cues
from ..language.pack import FORMAT_1, pack_for
from ..language.roles import last_of_phrase
from ..methods.ontology.scoring import ontology_method
from ..methods.ontology.tree import Class
from ..methods.protocol import Analysis, Method
from ..settings import OntologySettings
from ..tables.folder import ReadFile
from ..text.alignment import Alignment
from ..text.reading import Tokens
from .component import FORMAT, EmotionComponent

TREE = "ontology.json"


class SavedOntology(NamedTuple):
    """All that the detector's answers rest on."""

    tree: list[Class]
    cues: str
    edition: int
    """The format that it was first stored in. Text is read as it was then."""


class OntologyEmotion(EmotionComponent[OntologySettings]):
    """Shivhare and Saritha's detector, which also leaves its matches in `doc.spans`."""

    source_setting = "ontology"
    has_tree = True
    _ontology: SavedOntology

    @property
    def checksum(self) -> str:
        self.load()
        return sha256(self._model_files()[TREE]).hexdigest()

    def _build(self, settings: OntologySettings, saved: ReadFile | None) -> Method:
        if saved:
            ontology = self._read_saved(saved)
        else:
            from ..methods.ontology.syntaxes import read_ontology

            ontology = SavedOntology(
                read_ontology(settings.ontology, self.lang), pack_for(self.lang).cue_text(), FORMAT
            )
        method = ontology_method(ontology.tree, parse_cues(ontology.cues, self.lang), settings, ontology.edition == 1)
        self._ontology = ontology
        return method

    def _read_saved(self, saved: ReadFile) -> SavedOntology:
        try:
            data = json.loads(saved(TREE))
            # Format 1 is the tree alone.
            if isinstance(data, list):
                data = {"tree": data, "cues": pack_for(self.lang).cue_text(FORMAT_1), "edition": 1}
            return SavedOntology([Class(*fields) for fields in data["tree"]], data["cues"], data["edition"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UnsedError(f"The saved ontology is damaged ({error}). Save the pipeline again.") from error

    def _model_files(self) -> Mapping[str, bytes]:
        return {TREE: json.dumps(self._ontology._asdict()).encode()}

    def _add_spans(self, docs: Sequence[Doc], analysis: Analysis, tokens: Tokens) -> None:
        """Each match that counts, labelled with its primary emotion, with its class as `kb_id_`."""
        spans: dict[int, list[Span]] = {}
        words, primaries = analysis.vectors.nonzero()
        if len(words):
            nodes, labels = analysis.nodes, self.labels
            assert nodes is not None
            alignment = Alignment(docs, tokens)
            owners, firsts = alignment.locate(words)
            _, lasts = alignment.locate([last_of_phrase(analysis.roles, word) for word in words.tolist()])
            classes = nodes.take(words).tolist()
            for owner, first, last, primary, node in zip(
                owners, firsts, lasts, primaries.tolist(), classes, strict=True
            ):
                span = Span(docs[owner], first, last + 1, label=labels[primary], kb_id=self._ontology.tree[node].name)
                spans.setdefault(owner, []).append(span)
        name = self.extension
        for owner, doc in enumerate(docs):
            doc.spans[name] = SpanGroup(doc, name=name, spans=spans.get(owner, ()))
