"""From examples and unlabelled sentences to the network: a teacher is fitted, and a student learns from both."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from ..language.emotions import NEUTRAL, resolve_emotions
from ..language.morphology import in_dictionary
from ..language.pack import pack_for
from ..language.roles import CHARGED, Role, flags
from ..methods.by_rules import rules_method
from ..methods.choosing import chosen_emotions, make_method
from ..methods.lookup import Lookup, WordReader
from ..methods.network_rows import NetworkRows
from ..methods.protocol import text_starts
from ..methods.sentence_encoder import PROBE
from ..scoring.pooling import Floats, softmax, text_lengths
from ..settings import Settings
from ..tables.folder import Part, Tables
from ..tables.network import Network
from ..tables.vectors import unit
from ..text.batching import batches
from ..text.codes import SPECIAL
from .encoder import Encoder
from .examples import Example, label_shares
from .student import TrainingSet, train
from .teacher import fit_head
from .variants import respelt
from .vocabulary import MID_SENTENCE

REPEATS = 3
"""How often an epoch shows each example. It shows fewer of the teacher's sentences each time, down to LAST_SHARE."""
LAST_SHARE = 0.3
DOUBT = 0.2
"""The teacher's say in the target of an example."""
NAMING = 0.4
"""The affinity beyond which a word names a feeling."""
CANCELLED, CANCELLED_SHARE = 0.15, 0.97
"""The encoder half believes "not surprised". Where the rules take this much from a score, its share goes to neutral."""
NAMED, NAMED_NEUTRAL = 9.0, 0.2
"""The encoder heeds events more than named feelings, so the teacher adds the words' own scores to its logits."""


def teach(
    tables: Tables, examples: Sequence[Example], sentences: Sequence[str], encoder: Encoder, epochs: int
) -> Tables:
    """The tables with a new network."""
    feelings = list(tables.catalogue.kin)
    plain = tables.changed(network=None)
    named = _by_affinity(plain)
    named_regardless = make_method(plain, Settings(emotions=feelings, context=False))
    texts, shares = [example.text for example in examples], label_shares(examples, [*feelings, NEUTRAL])
    head = fit_head(encoder.encode(texts, "examples"), shares)

    def taught(chunk: list[str]) -> Floats:
        scores, regardless = (method.texts(chunk).pooled.scores for method in (named, named_regardless))
        logits = head.logits(encoder.encode(chunk, "sentences"))
        found = softmax(logits + NAMED * np.pad(scores, ((0, 0), (0, 1)), constant_values=NAMED_NEUTRAL))
        cancelled = CANCELLED_SHARE * np.where(regardless - scores > CANCELLED, found[:, :-1], 0).sum(axis=1)
        found *= 1 - cancelled[:, None]
        found[:, -1] += cancelled
        return found

    encoder.prepare(sentences, "sentences")
    targets = np.concatenate([taught(chunk) for chunk in batches([*texts, *sentences], len)])
    targets[: len(texts)] = DOUBT * targets[: len(texts)] + (1 - DOUBT) * shares
    arrays = {"teacher": head.weights, "teacher_bias": head.bias, "probe": encoder.encode([PROBE], "")[0]}
    description = {"teacher": encoder.public_name, "examples": len(examples), "sentences": len(sentences)}
    network = learn(plain, texts, sentences, targets, epochs, encoder.progress, arrays)
    return tables.changed(network=Part(description, network))


def learn(
    plain: Tables,
    texts: Sequence[str],
    sentences: Sequence[str],
    targets: Floats,
    epochs: int,
    progress: bool,
    more_arrays: Mapping[str, Floats],
) -> bytes:
    """A network for tables that have none. `targets` are those of the examples' `texts`, and then of the sentences."""
    feelings = list(plain.catalogue.kin)
    named = _by_affinity(plain)
    reader = rules_method(plain, Settings(), chosen_emotions(plain, Settings())).reader
    roles = reader.row_roles
    naming = flags(*CHARGED).take(roles) | (flags(Role.PLAIN).take(roles) & (named.word_values().max(axis=1) > NAMING))
    rows = NetworkRows(plain, reader.lexicon, plain.cues, naming)
    variants, origins = respelt(texts, reader.lexicon, reader.roles)
    training_set = _training_set(
        [*texts, *sentences, *variants], np.concatenate((targets, targets[origins])), reader, rows
    )

    rng = np.random.default_rng(0)
    taught_ones = np.arange(len(texts), len(texts) + len(sentences))
    labelled = np.concatenate((np.tile(np.arange(len(texts)), REPEATS), np.arange(len(variants)) + len(targets)))
    orders = [
        rng.permutation(np.concatenate((labelled, taught_ones[rng.random(len(sentences)) < share])))
        for share in np.linspace(1, LAST_SHARE, epochs)
    ]
    features = _features(plain, named, rows)
    student = train(features, training_set, orders, progress)
    with torch.no_grad():
        embeddings = student.embed(torch.arange(len(features))).numpy()
    arrays = student.arrays() | {"roles": roles[rows.origins], "naming": naming[rows.origins]}
    # With no dictionary to go by, every rare word that opens a sentence would be a name.
    if pack_for(plain.lang).suffixes:
        arrays["proper"] = _proper([reader.lexicon.names[row] for row in rows.origins], [*texts, *sentences], plain)
    arrays["priors"] = targets.mean(axis=0)[:-1]
    return Network.pack(feelings, rows.phrases, embeddings, {**arrays, **more_arrays})


def _by_affinity(plain: Tables) -> Lookup:
    """Scores each of the network's feelings by the words that name it, with no network."""
    return rules_method(plain, Settings(), resolve_emotions(list(plain.catalogue.kin), plain.catalogue))


def _training_set(texts: list[str], targets: Floats, reader: WordReader, rows: NetworkRows) -> TrainingSet:
    words = reader.texts(texts)
    inputs, starts = rows.inputs(words), text_starts(words.rows)
    lengths = text_lengths(np.frombuffer(words.roles, np.uint8), starts)
    return TrainingSet(inputs, np.append(inputs.places.searchsorted(starts), len(inputs.places)), lengths, targets)


def _features(tables: Tables, named: Lookup, rows: NetworkRows) -> Floats:
    """For each row: its vector, or that of its gloss; how common it is; and its affinity to each feeling."""
    assert tables.vectors
    lexicon, vectors = named.reader.lexicon, tables.vectors
    known = np.column_stack((unit(vectors.directions.astype(np.float32)) * 8, vectors.lengths))
    table = np.zeros((len(lexicon), known.shape[1]), dtype=np.float32)
    table[len(SPECIAL) :][: len(known)] = known
    for phrase in (*tables.cues.roles, *tables.cues.glosses):
        meaning = tables.cues.glosses.get(phrase) or phrase
        table[lexicon.rows[" ".join(phrase)]] = table[[lexicon.find(word) for word in meaning]].mean(axis=0)
    rarity = np.log(np.arange(len(lexicon)) + 10) / 10
    return np.asarray(np.column_stack((table, rarity, 2 * named.word_values()))[rows.origins], dtype=np.float32)


def _proper(words: Sequence[str], texts: Sequence[str], tables: Tables) -> NDArray[np.bool_]:
    """Which words are names if they have a capital. The corpus's own list lacks most names from other cultures."""
    inside = Counter(word for text in texts for word in MID_SENTENCE.findall(text))
    listed = in_dictionary(words, tables.stemmer)
    return np.array(
        [
            word.isalpha() and (inside[word.title()] > 2 * inside[word] + 1 or not (is_listed or inside[word] > 2))
            for word, is_listed in zip(words, listed, strict=True)
        ]
    )
