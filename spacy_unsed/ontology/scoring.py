"""A scorer from an ontology.

Frequency over depth, added up the tree, is the sum of 1/depth over the matched words; so each word gets a vector with
1/depth under its primary emotion, and the shared pooling does the rest.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..context import negation
from ..cues import Phrase, bundled_cues, parse_cues
from ..lexicon import Lexicon
from ..morphology import Stemmer
from ..pooling import Pooling
from ..roles import Role
from ..scorer import Scorer, role_table
from ..spelling import speller_for
from .tree import Class


def ontology_scorer(tree: Sequence[Class], lang: str, paper: bool, use_context: bool) -> Scorer:
    cues = parse_cues(bundled_cues(lang), lang)
    entries = [
        (entry.lower(), i) for i, node in enumerate(tree) for entry in [node.name, *(() if paper else node.forms)]
    ]
    speller = speller_for(cues, (entry for entry, _ in entries))
    spell = Lexicon(speller, casual=False).spell
    # The tree is in breadth-first order, so the first class with a word is the shallowest.
    classes: dict[Phrase, int] = {}
    for entry, node in entries:
        if phrase := spell(entry):
            classes.setdefault(phrase, node)
    # Stems would merge "pleased" and "please", so English lists its inflections instead.
    stemmer = None if paper or lang == "en" else Stemmer(lang)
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
    return Scorer(
        lexicon,
        matrix,
        role_table(lexicon, roles, cues, {}),
        Pooling(labels, 0, "sum"),
        rules=(negation,) if use_context and not paper else (),
        tree=[(item.key, item.parent) for item in tree],
        nodes=nodes,
    )
