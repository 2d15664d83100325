"""The method of an ontology.

Frequency over depth, added up the tree, is the sum of 1/depth over the matched words; so each word gets a vector with
1/depth under its primary emotion, and the shared pooling does the rest.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ...language.cues import Cues, Phrase
from ...language.morphology import Stemmer
from ...language.pack import pack_for
from ...language.roles import Role
from ...scoring.pooling import Floats, Pooling
from ...scoring.rules import names, negation, trailing_negation
from ...settings import OntologySettings
from ...text.lexicon import Lexicon
from ...text.spelling import speller_for
from ..lookup import Lookup, WordReader, Words
from ..protocol import Analysis, Method
from ..word_roles import role_table
from .tree import Class


class OntologyLookup(Lookup):
    """A lookup that also tells the class of each word."""

    def __init__(
        self, reader: WordReader, matrix: Floats, pooling: Pooling, tree: Sequence[Class], nodes: NDArray[np.int32]
    ) -> None:
        super().__init__(reader, matrix, pooling)
        self.tree, self._nodes = [(item.key, item.parent) for item in tree], nodes

    def _analyse(self, words: Words) -> Analysis:
        return super()._analyse(words)._replace(nodes=self._nodes.take(words.rows))


def ontology_method(tree: Sequence[Class], cues: Cues, settings: OntologySettings, literal: bool) -> Method:
    lang, pack, paper = cues.lang, pack_for(cues.lang), settings.method == "paper"
    entries = [
        (entry.lower(), i) for i, node in enumerate(tree) for entry in [node.name, *(() if paper else node.forms)]
    ]
    speller = speller_for(cues, (entry for entry, _ in entries), literal)
    spell = Lexicon(speller, casual=False).spell
    # The tree is in breadth-first order, so the first class with a word is the shallowest.
    classes: dict[Phrase, int] = {}
    for entry, node in entries:
        if phrase := spell(entry):
            classes.setdefault(phrase, node)
    # Stems would merge "pleased" and "please", so English lists its inflections instead.
    stemmer = None if paper or pack.suffixes else Stemmer(lang, pack.stemmers[0])
    lexicon = Lexicon(speller, list(dict.fromkeys(word for phrase in classes for word in phrase)), stemmer, not paper)
    for phrase, node in [] if paper else list(classes.items()):
        for variant in lexicon.variants(phrase, lang):
            classes.setdefault(variant, node)
    cues = replace(cues, roles={} if paper else cues.roles)
    for phrase in cues.roles:
        lexicon.add(phrase)
    rows = [lexicon.add(phrase) for phrase in classes]

    primaries: list[int] = []
    for place, item in enumerate(tree):
        primaries.append(place if item.parent < 0 else primaries[item.parent])
    labels = tuple(item.key for item in tree if item.parent < 0)
    matrix = np.zeros((len(lexicon), len(labels)), dtype=np.float32)
    nodes = np.full(len(lexicon), -1, dtype=np.int32)
    roles = np.full(len(lexicon), Role.PLAIN, dtype=np.uint8)
    for row, node in zip(rows, classes.values(), strict=True):
        matrix[row, primaries[node]] = 1 / tree[node].depth
        nodes[row], roles[row] = node, Role.PLEASANT
    rules = (negation, trailing_negation) if settings.context and not paper else ()
    # A component that was saved in format 1 keeps its answers.
    cased_rules = (names,) if rules and not literal else ()
    reader = WordReader(lexicon, role_table(lexicon, roles, cues, {}), rules, cased_rules, literal=literal)
    return OntologyLookup(reader, matrix, Pooling(labels, 0, "sum"), tree, nodes)
