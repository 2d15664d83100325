"""The `ontology_emotion` component."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256

from spacy.tokens import Doc, Span, SpanGroup

from ..alignment import Alignment
from ..component import EmotionComponent, ReadFile
from ..errors import UnsedError
from ..reading import Tokens
from ..roles import last_of_phrase
from ..scorer import Analysis, Scorer
from .scoring import ontology_scorer
from .tree import Class

TREE = "ontology.json"


class OntologyEmotion(EmotionComponent):
    source_setting = "ontology"
    has_tree = True
    _tree: list[Class]

    @property
    def checksum(self) -> str:
        self.load()
        return sha256(self._data_files()[TREE]).hexdigest()

    def _build(self, saved: ReadFile | None) -> Scorer:
        if saved:
            try:
                self._tree = [Class(*fields) for fields in json.loads(saved(TREE))]
            except (OSError, ValueError, KeyError, TypeError) as error:
                raise UnsedError(f"The saved ontology is damaged ({error}). Save the pipeline again.") from error
        else:
            from .syntaxes import read_ontology

            if self.settings["ontology"] is None and self.lang != "en":
                raise UnsedError(
                    f"The bundled ontology is English. Set `ontology` to a file of words in {self.lang!r}."
                )
            self._tree = read_ontology(self.settings["ontology"], self.lang)
        return ontology_scorer(self._tree, self.lang, self.settings["method"] == "paper", self.settings["context"])

    def _data_files(self) -> Mapping[str, bytes]:
        return {TREE: json.dumps(self._tree).encode()}

    def _add_spans(self, docs: Sequence[Doc], analysis: Analysis, tokens: Tokens) -> None:
        """Each match that counts, labelled with its primary emotion, with its class as `kb_id_`."""
        spans: dict[int, list[Span]] = {}
        words, primaries = analysis.vectors.nonzero()
        if len(words):
            nodes, labels = self.scorer.nodes, self.labels
            assert nodes is not None
            alignment = Alignment(docs, tokens)
            owners, firsts = alignment.locate(words)
            _, lasts = alignment.locate([last_of_phrase(analysis.roles, word) for word in words.tolist()])
            classes = nodes.take(analysis.rows.take(words)).tolist()
            for owner, first, last, primary, node in zip(
                owners, firsts, lasts, primaries.tolist(), classes, strict=True
            ):
                span = Span(docs[owner], first, last + 1, label=labels[primary], kb_id=self._tree[node].name)
                spans.setdefault(owner, []).append(span)
        name = self.extension
        for owner, doc in enumerate(docs):
            doc.spans[name] = SpanGroup(doc, name=name, spans=spans.get(owner, ()))
