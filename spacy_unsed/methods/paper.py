"""Agrawal and An's method, to the letter. What they leave open is listed in docs/paper.md."""

from collections.abc import Iterator, Sequence

import numpy as np
from spacy.attrs import POS
from spacy.symbols import ADJ, ADV, AUX, NOUN, PROPN, VERB
from spacy.tokens import Doc, Token

from ..language.emotions import Emotion, resolve_overrides
from ..language.roles import CHARGED, Role
from ..scoring.effects import Change, Effect
from ..scoring.pooling import IS_AFFECT_WORD, Floats, Pooling, sides_of
from ..scoring.syntax import PREDICATES, require_annotation
from ..settings import Settings
from ..tables.folder import Tables
from ..tables.pmi import Cooccurrence
from ..text.alignment import Alignment
from ..text.codes import SPECIAL
from ..text.lexicon import Lexicon
from ..text.reading import Tokens
from ..text.spelling import speller_for
from .entries import spell_overrides
from .lookup import Lookup, WordReader, Words
from .protocol import Analysis
from .word_roles import Roles, role_table

NAVA = (NOUN, PROPN, ADJ, VERB, ADV)
THRESHOLD_LIFT = 1.15
"""The default threshold, in multiples of the PMI of words that meet by chance alone."""


class Paper(Lookup):
    """PMI vectors of the nouns, adjectives, verbs and adverbs, adjusted by the parse and averaged."""

    def __init__(self, tables: Tables, settings: Settings, chosen: Sequence[Emotion]) -> None:
        labels = tuple(emotion.label for emotion in chosen)
        entries = resolve_overrides(settings.overrides, labels)
        words = list(dict.fromkeys(word for layer in tables.layers for word in layer.words))
        lexicon = Lexicon(speller_for(tables.cues, entries, tables.literal), words, tables.stemmer, casual=False)
        counts = Cooccurrence(tables.layers, lexicon.stems)
        # Eq. 3: a word's vector holds its relatedness to each emotion.
        known = np.column_stack([counts.paper_relatedness(_seeds(emotion, tables, counts)) for emotion in chosen])
        overridden = {lexicon.add(p): label for p, label in spell_overrides(lexicon, entries, tables.lang).items()}
        matrix = np.zeros((len(lexicon), len(labels)), dtype=np.float32)
        matrix[len(SPECIAL) : len(known)] = known[len(SPECIAL) :]
        for row, label in overridden.items():
            matrix[row] = [known.max() if label == other else 0 for other in labels]

        pleasant, unpleasant = (tables.stemmer.stems(tables.cues.words(role)) for role in CHARGED)
        valence = np.zeros(len(lexicon), dtype=np.float32)
        valence[len(SPECIAL) : len(known)] = (counts.relatedness(pleasant) - counts.relatedness(unpleasant))[
            len(SPECIAL) :
        ]
        matrix = np.hstack((matrix, sides_of(valence)))

        chance = 2 * tables.manifest["window"] / sum(layer["words"] for layer in tables.manifest["layers"])
        roles = role_table(lexicon, np.full(len(lexicon), Role.PLAIN, dtype=np.uint8), None, {})
        pooling = Pooling(labels, settings.threshold_or(THRESHOLD_LIFT * chance), "mean")
        super().__init__(WordReader(lexicon, roles, literal=tables.literal), matrix, pooling)
        self.needs_docs, self._use_context = True, settings.context

    def docs(self, docs: Sequence[Doc]) -> tuple[Analysis, Tokens]:
        require_annotation(
            docs, 'method="paper" with context' if self._use_context else 'method="paper"', self._use_context
        )
        (rows, read_roles, context), tokens = self.reader.docs(docs)
        tags = np.concatenate([np.append(doc.to_array(POS).astype(np.int64), 0) for doc in docs])
        nava = np.repeat(np.isin(tags, NAVA), tokens.word_counts)
        roles = np.frombuffer(read_roles, np.uint8).copy()
        roles[~nava & IS_AFFECT_WORD.take(roles)] = Role.FUNCTION
        alone = np.where(nava[:, None], self.matrix[rows], 0)
        vectors = alone.copy()
        if self._use_context:
            alignment = Alignment(docs, tokens)
            for doc in docs:
                context.apply(_adjust(doc, alignment, alone, vectors, roles))
        return self._pool(Words(rows, roles.tobytes(), context), vectors), tokens


def _adjust(doc: Doc, alignment: Alignment, alone: Floats, vectors: Floats, roles: Roles) -> Iterator[Change]:
    for token in doc:
        if token.dep_ in ("acomp", "amod") and token.head.pos in NAVA:
            for influencer, dependent in zip(alignment.words(token), alignment.words(token.head), strict=False):
                # Eq. 4.
                vectors[dependent] = (vectors[dependent] + alone[influencer]) / 2
                yield dependent, dependent + 1, Effect.AVERAGED, None
    for token in doc:
        if token.dep_ == "neg":
            negator = alignment.words(token)
            if token.pos not in NAVA:
                roles[negator] = Role.NEGATOR
            for word in (word for negated in _negated(token.head) for word in alignment.words(negated)):
                vectors[word] = 0
                yield word, word + 1, Effect.NEGATED, negator[0] if negator else None


def _negated(head: Token) -> list[Token]:
    """In "She is not sad", spaCy hangs "not" on "is"; the paper's Stanford dependencies hang it on "sad"."""
    copula = head.pos == AUX or head.lemma_ == "be"
    return [head, *(child for child in head.children if copula and child.dep_ in PREDICATES)]


def _seeds(emotion: Emotion, tables: Tables, counts: Cooccurrence) -> list[str]:
    stems = tables.stemmer.stems([seed.lower() for seed in emotion.seeds])
    unknown = [seed for seed, stem in zip(emotion.seeds, stems, strict=True) if not counts.has_column(stem)]
    emotion.require_seeds(unknown, tables.lang)
    return list(filter(counts.has_column, stems))
