"""Small JSON and YAML files of settings: emotions, overrides and ontologies."""

import json
from collections import Counter
from pathlib import Path
from typing import Any

from srsly.ruamel_yaml import YAML, SafeLoader, YAMLError, events, parse
from srsly.ruamel_yaml.constructor import DuplicateKeyError

from ..errors import UnsedError
from .streams import format_of, read_small_text

NESTED_FORMATS = (".json", ".yaml", ".yml")
MAX_BYTES = 5_000_000
MAX_VALUES = 50_000
MAX_DEPTH = 200

_MERGE = "Put all of its words in one list."


def read_nested(path: Path) -> Any:
    text = read_small_text(path, MAX_BYTES)
    try:
        if format_of(path) == ".json":
            return json.loads(text, object_pairs_hook=_without_repeats)
        _measure_yaml(text)
        return YAML(typ="safe", pure=True).load(text)
    except UnsedError as error:
        raise UnsedError(f"{path.name} {error}") from error
    except DuplicateKeyError as error:
        line = error.problem_mark.line + 1
        raise UnsedError(f"{path.name} has a key twice, the second on line {line}. {_MERGE}") from error
    # The loader lets through whatever a tag's constructor raises.
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, YAMLError) as error:
        raise UnsedError(f"{path.name} is not valid JSON or YAML: {error}") from error


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise UnsedError(f"has the key {key!r} twice. {_MERGE}")
    return mapping


def _measure_yaml(text: str) -> None:
    """Counts each alias as what it stands for, before anything is built: ten lines can stand for a billion values."""
    size = 0.0
    anchored: dict[str | None, float] = {}
    opened: list[tuple[str | None, float]] = []
    for event in parse(text, SafeLoader):
        if isinstance(event, events.AliasEvent):
            size += anchored.get(event.anchor, 1)
        elif isinstance(event, events.ScalarEvent):
            anchored[event.anchor] = max(1, len(event.value) * MAX_VALUES / MAX_BYTES)
            size += anchored[event.anchor]
        elif isinstance(event, events.CollectionStartEvent):
            opened.append((event.anchor, size))
            size += 1
        elif isinstance(event, events.CollectionEndEvent):
            anchor, before = opened.pop()
            anchored[anchor] = size - before
        if size > MAX_VALUES or len(opened) > MAX_DEPTH:
            raise UnsedError(
                f"is too large: the limits are {MAX_VALUES:,} values, with aliases written out, "
                f"and {MAX_DEPTH} levels. Remove the aliases, or use JSON."
            )
