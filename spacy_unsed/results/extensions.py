"""The `._.` attributes. Their getters read only what is stored on the Doc, so they work in any process."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span, Token

from ..errors import UnsedError
from ..methods.ontology.tree import QUALIFIER
from ..scoring.pooling import Floats, Pooling
from .record import read_header, record_name, whole_record
from .words import words_of

Target = Doc | Span | Token


def _result(name: str, target: Target) -> tuple[Pooling, int, Floats]:
    if type(target) is Doc and (record := whole_record(target, name)):
        return read_header(record.header).pooling, record.winner, np.frombuffer(record.scores, np.float32)
    return _pooled_afresh(name, target)


def _pooled_afresh(name: str, target: Target) -> tuple[Pooling, int, Floats]:
    words, stretch = words_of(target, name)
    pooled = words.pool(stretch)
    return words.header.pooling, int(pooled.winners[0]), pooled.scores[0]


def get_label(name: str, target: Target) -> str:
    # This is the getter that runs for every Doc, so it leaves the scores where they are.
    if type(target) is Doc and (record := whole_record(target, name)):
        return read_header(record.header).pooling.answers[record.winner]
    pooling, winner, _ = _pooled_afresh(name, target)
    return pooling.answers[winner]


def get_labels(name: str, target: Target) -> list[str]:
    pooling, winner, scores = _result(name, target)
    return pooling.reaching(scores, winner)


def get_scores(name: str, target: Target) -> dict[str, float]:
    pooling, _, scores = _result(name, target)
    return dict(zip(pooling.labels, scores.tolist(), strict=True))


def get_vector(name: str, target: Target) -> Floats:
    if isinstance(target, Token):
        words, stretch = words_of(target, name)
        return np.asarray(words.vectors[stretch].sum(axis=0))
    return _result(name, target)[2].copy()


def get_valence(name: str, target: Target) -> float:
    words, stretch = words_of(target, name)
    return words.valence(stretch)


def get_nodes(name: str, target: Target) -> dict[str, float]:
    """The score of every class: frequency over depth, with children added into parents."""
    words, stretch = words_of(target, name)
    tree, nodes = words.header.tree, words.nodes[stretch]
    own = words.vectors[stretch].sum(axis=1)
    scores = np.bincount(nodes[nodes >= 0], own[nodes >= 0], len(tree)).astype(float).tolist()
    # Classes are listed breadth-first, so going backwards finishes each child before its parent.
    for node, (_, parent) in reversed(list(enumerate(tree))):
        if parent >= 0:
            scores[parent] += scores[node]
    return {label: round(score, 5) for (label, _), score in zip(tree, scores, strict=True)}


def get_path(name: str, target: Target) -> list[str]:
    """From the winning primary emotion down, by the best child each time."""
    pooling, winner, _ = _result(name, target)
    tree, scores = words_of(target, name)[0].header.tree, get_nodes(name, target)
    path: list[str] = []
    choices = [winner] if winner < len(pooling.labels) else []
    while choices:
        node = max(choices, key=lambda choice: scores[tree[choice][0]])
        path.append(tree[node][0].rpartition(QUALIFIER)[2])
        choices = [child for child, (label, parent) in enumerate(tree) if parent == node and scores[label]]
    return path


_GETTERS: dict[str, Callable[[str, Target], Any]] = {
    "": get_label,
    "s": get_labels,
    "_scores": get_scores,
    "_vector": get_vector,
}
_TREE_GETTERS: dict[str, Callable[[str, Target], Any]] = {"_nodes": get_nodes, "_path": get_path}


def register_extensions(extension: str, ontology: bool = False) -> None:
    """Adds the attributes that start with `extension`, as reading a DocBin without its pipeline may need."""
    if not extension.isidentifier():
        raise UnsedError(f'`extension` must be a name that can follow `doc._.`, such as "mood", not {extension!r}.')
    getters = _GETTERS | _TREE_GETTERS if ontology else _GETTERS | {"_valence": get_valence}
    wanted = {extension + suffix: partial(getter, record_name(extension)) for suffix, getter in getters.items()}
    kinds: Iterable[Any] = (Doc, Span, Token)
    for kind in kinds:
        for attribute, getter in wanted.items():
            if kind.has_extension(attribute) and not _same(kind.get_extension(attribute), getter):
                raise UnsedError(
                    f"{kind.__name__}._.{attribute} already belongs to other code. "
                    'Choose other names, as in config={"extension": "feeling"}.'
                )
    for kind in kinds:
        for attribute, getter in wanted.items():
            kind.set_extension(attribute, getter=getter, force=True)


def _same(extension: tuple[Any, ...], getter: partial[Any]) -> bool:
    _default, _method, present, _setter = extension
    return isinstance(present, partial) and (present.func, present.args) == (getter.func, getter.args)
