"""`unsed pack`: the English model, carried over to another language through translated pairs."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

import emoji
import numpy as np

from ..errors import UnsedError
from ..language.emotions import Catalogue
from ..language.roles import Role
from ..methods.affinity import Affinity
from ..methods.entries import lexicon_of
from ..scoring.pooling import Floats
from ..tables.folder import Part, Tables
from ..tables.vectors import COMMON, Vectors, unit
from ..text.codes import SPECIAL
from ..text.lexicon import Lexicon
from ..text.spelling import Speller
from .builder import Build, buildable_language
from .carrying import carried_vectors, full_vectors, narrowed
from .corpus import Corpus
from .counting import WINDOW
from .encoder import Encoder
from .examples import Example
from .pack_teaching import PackTexts, teach_pack
from .pack_words import pack_words
from .pairs import Pair

DIMENSIONS = 64
"""Of the stored vectors, which serve users' seeds and `fit`. The network learns from the full ones."""
SEEDS = 5


@dataclass
class PackBuild:
    """One run of `unsed pack`."""

    lang: str
    pairs: Sequence[Pair]
    encoder: Encoder
    work: Path
    note: Callable[[str], None]
    epochs: int | None
    cues: str = ""
    seeds: Mapping[str, Sequence[str]] = field(default_factory=dict)
    examples: Sequence[Example] = ()
    english_examples: Sequence[Example] = ()
    english_sentences: Sequence[str] = ()
    credit: str = ""

    def run(self) -> Tables:
        english = Tables.load(None)
        tables, vectors = self._without_network(english)
        assert tables.vectors
        texts = PackTexts(self.pairs, self.examples, self.english_examples, self.english_sentences)
        network = teach_pack(tables, english, texts, self.encoder, self.epochs)
        rows = Affinity(tables, lexicon_of(tables)).rows(
            [s for seeds in tables.catalogue.seeds.values() for s in seeds]
        )
        narrow = narrowed(vectors, DIMENSIONS, vectors[np.array(rows) - len(SPECIAL)])
        stored = self._part(tables.vectors.words, tables.vectors.names, narrow)
        return tables.changed(vectors=stored, network=network).with_stems(tables.stemmer)

    def _without_network(self, english: Tables) -> tuple[Tables, Floats]:
        """Tables with counts, seeds and full vectors; and those vectors."""
        assert english.vectors
        base, translated = self._base(english), [pair for pair in self.pairs if pair.english]
        texts = [example.text for example in self.examples]
        given = [seed for seeds in self.seeds.values() for seed in seeds]
        poles = [*base.cues.words(Role.PLEASANT), *base.cues.words(Role.UNPLEASANT)]
        words, names = pack_words(self.pairs, texts, base.cues, [*given, *poles], english, self.encoder)
        self.note(f"Placing {len(words):,} words by {len(translated):,} pairs.")
        lexicon = Lexicon(Speller(base.cues), [*words, *names], base.stemmer)
        vectors = carried_vectors(lexicon, words, translated, english, self.encoder)
        seeds = _nearest_seeds(english, words, vectors) | {label: tuple(own) for label, own in self.seeds.items()}
        # Emoji mean the same in any language.
        pictures = [place for place, word in enumerate(english.vectors.words) if emoji.is_emoji(word)]
        words = [*words, *(english.vectors.words[place] for place in pictures)]
        vectors = np.vstack((vectors, full_vectors(english)[pictures]))

        base = base.changed(emotions=_as_toml(replace(english.catalogue, seeds=seeds, paper={})))
        corpus = self.work / "sentences.jsonl"
        lines = (json.dumps({"text": text}) + "\n" for text in (*(pair.text for pair in self.pairs), *texts))
        corpus.write_text("".join(lines), encoding="utf-8")
        # Seeds that the sentences lack still have vectors, so that is no news.
        emotions = {label: list(own) for label, own in seeds.items()}
        counting = Build(Corpus([corpus]), self.work, lambda _: None, emotions=emotions, credit=self.credit)
        layer = counting.count(base, self.work)
        return base.changed(layer, vectors=self._part(words, names, vectors)), vectors

    def _base(self, english: Tables) -> Tables:
        base = Tables.empty(buildable_language(self.lang), True, WINDOW)
        base = base.changed(cues=self.cues) if self.cues else base
        if not (base.cues.words(Role.PLEASANT) and base.cues.words(Role.UNPLEASANT)):
            raise UnsedError(
                "A pack needs a cue file with at least some pleasant and unpleasant words under [roles]. "
                "Give one with --cues."
            )
        if unknown := self.seeds.keys() - english.catalogue.seeds.keys():
            raise UnsedError(f"--seeds has {min(unknown)!r}. Choose from {', '.join(english.catalogue.seeds)}.")
        if not any(pair.english for pair in self.pairs):
            raise UnsedError("Every translated pair is held out, so there is nothing to learn from. Check --held-out.")
        return base

    def _part(self, words: list[str], names: list[str], vectors: Floats) -> Part:
        return Part({"encoder": self.encoder.public_name, "words": len(words)}, Vectors.pack(words, names, vectors))


def _nearest_seeds(english: Tables, words: Sequence[str], vectors: Floats) -> dict[str, tuple[str, ...]]:
    """For each label, the common words that lie nearest to its English seeds."""
    known, common = unit(full_vectors(english)), unit(vectors[: 2 * COMMON])
    rows = Affinity(english, lexicon_of(english)).rows
    nearness = {
        label: common @ known[np.array(rows(seeds)) - len(SPECIAL)].sum(axis=0)
        for label, seeds in english.catalogue.seeds.items()
    }
    return {label: tuple(words[i] for i in np.argsort(-near)[:SEEDS]) for label, near in nearness.items()}


def _as_toml(catalogue: Catalogue) -> str:
    return "".join(
        f"[{section}]\n" + "".join(f"{k} = {json.dumps(' '.join(v), ensure_ascii=False)}\n" for k, v in part.items())
        for section, part in asdict(catalogue).items()
    )
