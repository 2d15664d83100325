"""From classes and their parents, in whatever syntax they came, to one tree in breadth-first order."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from ...errors import UnsedError
from ...language.emotions import MAX_EMOTIONS, NEUTRAL

MAX_CLASSES = 5000
QUALIFIER = " > "
"""Joins the name of a class to its parent's, where the name alone is not unique."""
UMBRELLAS = ("thing", "emotion", "emotions", "feeling", "feelings")
"""A sole top class with such a name stands for Thing: it would otherwise be the only label."""


@dataclass
class Declared:
    """A class as its file gives it."""

    name: str
    forms: list[str] = field(default_factory=list)
    parents: list[Hashable] = field(default_factory=list)


class Class(NamedTuple):
    """A class in its place in the tree."""

    key: str
    """The name, after the parent's if an earlier class has the same: "sadness > sadness"."""
    parent: int
    depth: int
    name: str
    forms: list[str]


def build_tree(declared: Mapping[Hashable, Declared]) -> list[Class]:
    """A class with two parents goes under the one that comes first: the shallower, then by the alphabet."""
    require_size(len(declared))
    try:
        TopologicalSorter({key: item.parents for key, item in declared.items()}).prepare()
    except CycleError as error:
        cycle = " > ".join(declared[key].name for key in error.args[1][:12])
        raise UnsedError(f"its classes form a cycle ({cycle}). Remove one of these subclass links") from error
    children: dict[Hashable, list[Hashable]] = {key: [] for key in (None, *declared)}
    for key, item in sorted(declared.items(), key=lambda entry: (entry[1].name, str(entry[0]))):
        for parent in item.parents or [None]:
            children[parent].append(key)
    tops = children[None]
    if len(tops) == 1 and declared[tops[0]].name.lower() in UMBRELLAS:
        tops = children[tops[0]]
    _check_primaries([declared[key].name for key in tops])

    tree: list[Class] = []
    queue = [(key, -1) for key in tops]
    placed, keys = set(tops), set()
    for key, parent in queue:
        name, forms = declared[key].name, declared[key].forms
        below = [child for child in dict.fromkeys(children[key]) if child not in placed]
        if name in keys and not below and set(forms) <= {name}:
            # It could never score, since its word counts higher up.
            continue
        unique = name
        while unique in keys:
            unique = tree[parent].key + QUALIFIER + unique
        keys.add(unique)
        placed.update(below)
        queue += [(child, len(tree)) for child in below]
        tree.append(Class(unique, parent, tree[parent].depth + 1 if parent >= 0 else 1, name, forms))
    return tree


def require_size(classes: int) -> None:
    if classes > MAX_CLASSES:
        raise UnsedError(f"it has more than {MAX_CLASSES:,} classes, which is the limit. Keep only its emotions")


def _check_primaries(names: list[str]) -> None:
    if not names:
        raise UnsedError("it is empty. It needs at least one class")
    if len(names) > MAX_EMOTIONS:
        raise UnsedError(f"it has {len(names)} top classes, and the limit is {MAX_EMOTIONS}. Group them")
    if NEUTRAL in map(str.lower, names):
        raise UnsedError(f"it has a top class {NEUTRAL!r}, the label that means no emotion. Remove or rename it")
    if len(set(names)) < len(names):
        raise UnsedError(f"it has two top classes called {max(names, key=names.count)!r}. Merge or rename them")
