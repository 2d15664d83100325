"""Agrawal and An's method, to the letter. What they leave open is listed in docs/paper.md."""

from collections.abc import Sequence

import numpy as np
from spacy.attrs import POS
from spacy.symbols import ADJ, ADV, AUX, NOUN, PROPN, VERB
from spacy.tokens import Doc, Token

from .alignment import Alignment
from .context import Effect
from .emotions import Emotion, EmotionSetting, Overrides, resolve_emotions, resolve_overrides
from .lexicon import SPECIAL, Lexicon, rows_of
from .method import spell_overrides
from .pmi import Company
from .pooling import Floats, Pooling, resolve_threshold
from .reading import Tokens
from .roles import Role
from .scorer import Analysis, Roles, Scorer, role_table
from .spelling import speller_for
from .syntax import PREDICATES, require_annotation
from .tables import Tables

NAVA = (NOUN, PROPN, ADJ, VERB, ADV)
THRESHOLD_LIFT = 1.15
"""The default threshold, in multiples of the PMI of words that meet by chance alone."""


class PaperScorer(Scorer):
    def __init__(
        self, tables: Tables, emotions: EmotionSetting, overrides: Overrides, threshold: float | None, use_context: bool
    ) -> None:
        chosen = resolve_emotions(emotions, paper=True)
        labels = tuple(emotion.label for emotion in chosen)
        entries = resolve_overrides(overrides, labels)
        words = list(dict.fromkeys(word for layer in tables.layers for word in layer.words))
        lexicon = Lexicon(speller_for(tables.cues, entries), words, tables.stemmer, casual=False)
        company = Company(tables.layers, lexicon.stems)
        # Eq. 3: a word's vector holds its relatedness to each emotion.
        known = np.column_stack([company.paper_relatedness(_seeds(emotion, tables, company)) for emotion in chosen])
        overridden = {lexicon.add(p): label for p, label in spell_overrides(lexicon, entries, tables.lang).items()}
        matrix = np.zeros((len(lexicon), len(labels)), dtype=np.float32)
        matrix[len(SPECIAL) : len(known)] = known[len(SPECIAL) :]
        for row, label in overridden.items():
            matrix[row] = [known.max() * (label == other) for other in labels]

        chance = 2 * tables.record["window"] / sum(layer["words"] for layer in tables.record["layers"])
        roles = role_table(lexicon, np.full(len(lexicon), Role.PLAIN, dtype=np.uint8), None, {})
        super().__init__(
            lexicon, matrix, roles, Pooling(labels, resolve_threshold(threshold, THRESHOLD_LIFT * chance), "mean")
        )
        self.use_context = use_context

    def docs(self, docs: Sequence[Doc]) -> tuple[Analysis, Tokens]:
        require_annotation(docs, 'method="paper"' + " with context" * self.use_context, self.use_context)
        codes, tokens = self.reader.docs(docs)
        rows = rows_of(codes)
        tags = np.concatenate([np.append(doc.to_array(POS).astype(np.int64), 0) for doc in docs])
        nava = np.repeat(np.isin(tags, NAVA), tokens.word_counts)
        roles = self.roles.take(codes)
        roles[~nava & np.isin(roles, list(b"wWuU"))] = Role.FUNCTION
        alone = self.matrix[rows] * nava[:, None]
        vectors, effects = alone.copy(), bytearray(len(rows))
        if self.use_context:
            alignment = Alignment(docs, tokens)
            for doc in docs:
                _adjust(doc, alignment, alone, vectors, effects, roles)
        return self.pool(rows, roles.tobytes(), effects, vectors), tokens


def _adjust(doc: Doc, alignment: Alignment, alone: Floats, vectors: Floats, effects: bytearray, roles: Roles) -> None:
    for token in doc:
        if token.dep_ in ("acomp", "amod") and token.head.pos in NAVA:
            for influencer, dependent in zip(alignment.words(token), alignment.words(token.head), strict=False):
                # Eq. 4.
                vectors[dependent] = (vectors[dependent] + alone[influencer]) / 2
                effects[dependent] = Effect.AVERAGED
    for token in doc:
        if token.dep_ == "neg":
            if token.pos not in NAVA:
                roles[alignment.words(token)] = Role.NEGATOR
            for word in (word for negated in _negated(token.head) for word in alignment.words(negated)):
                vectors[word] = 0
                effects[word] = Effect.NEGATED


def _negated(head: Token) -> list[Token]:
    """In "She is not sad", spaCy hangs "not" on "is"; the paper's Stanford dependencies hang it on "sad"."""
    copula = head.pos == AUX or head.lemma_ == "be"
    return [head, *(child for child in head.children if copula and child.dep_ in PREDICATES)]


def _seeds(emotion: Emotion, tables: Tables, company: Company) -> list[str]:
    stems = tables.stemmer.stems([seed.lower() for seed in emotion.seeds])
    unknown = [seed for seed, stem in zip(emotion.seeds, stems, strict=True) if not company.has_column(stem)]
    emotion.require_seeds(unknown)
    return list(filter(company.has_column, stems))
