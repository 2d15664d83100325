"""Filling in a page's template, and saying in words how its labels were made."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ...results.colours import colour_of
from ..analyser import Analyser

COLUMNS_ACROSS = 7
"""Of emotions. More would not fit on A4, so a wider table is cut into several."""
_LISTED = 30


def render(template: str, title: str, analyser: Analyser, **fields: Any) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "colour": colour_of,
        "number": "{:,}".format,
        "rate": "{:.1f}".format,
        "percent": percent,
        "across": across,
        "chapter": lambda name: f"Chapter {name}" if name[:1].isdigit() else name,
    }
    environment.globals |= {"labels": analyser.pooling.labels, "answers": analyser.pooling.answers}
    page = environment.get_template(template).render(title=title, method=list(_method(analyser)), **fields)
    return page.encode(errors="replace").decode()


def percent(share: float) -> str:
    return "<0.1%" if 0 < share < 0.0005 else f"{share:.1%}"


def across(labels: Sequence[str]) -> list[range]:
    """The places of the labels, in as few and as even tables as fit."""
    tables = -(-len(labels) // COLUMNS_ACROSS)
    return [range(n * len(labels) // tables, (n + 1) * len(labels) // tables) for n in range(tables)]


def listed(items: Sequence[object]) -> str:
    names = [str(item) for item in items[:_LISTED]] + ([f"{len(items) - _LISTED:,} more"] if items[_LISTED:] else [])
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def _method(analyser: Analyser) -> Iterator[str]:
    facts, labels = analyser.provenance(), analyser.pooling.labels
    if analyser.component.has_tree:
        yield f"The labels are from the ontology detector of {facts['version']}, which looks words up in a tree."
    else:
        yield f"The labels are from {facts['version']}, which gives each word a value for each emotion."
    if facts["method"] != "default":
        yield f"It used its {facts['method']} method."
    yield f"The emotions are {listed(labels)}."
    if isinstance(facts.get("emotions"), Mapping):
        yield from (f"The seeds of {label} are {listed(seeds)}." for label, seeds in facts["emotions"].items() if seeds)
    yield f"Context, such as negation, was {'taken into account' if facts['context'] else 'ignored'}."
    if analyser.component.method.needs_docs:
        yield f"Tags and parses are from {facts['pipeline']}."
    if facts["threshold"]:
        yield f"A text is neutral if no emotion scores {facts['threshold']:g}."
    for label, words in facts.get("overrides", {}).items():
        yield f"These were set to {label}: {listed(words)}."
    source = analyser.component.source_setting
    yield f"The checksum of the {source} is {facts[f'{source} checksum']}."
