"""Reading an ontology file: RDF/XML, Turtle, or nested YAML or JSON. Nothing that it refers to is ever fetched."""

import re
from collections import defaultdict
from collections.abc import Hashable
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from xml.etree import ElementTree

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef

from ...errors import UnsedError
from ...files.nested import MAX_BYTES, NESTED_FORMATS, read_nested
from ...files.streams import format_of, read_small_text, reading
from ...language.pack import DATA, pack_for
from ...text.spelling import camel_parts
from .tree import Class, Declared, build_tree, require_size

REMEDY = "In Protégé, save it as Turtle or RDF/XML"

_XML = re.compile(r"\s*<(?:[?!]|[\w:]+\s)")
_NOT_CLASSES = (OWL.Thing, OWL.Nothing, RDFS.Resource)


def read_ontology(file: str | None, lang: str) -> list[Class]:
    if file is None and not pack_for(lang).ontology:
        raise UnsedError(f"The bundled ontology is English. Set `ontology` to a file of words in {lang!r}.")
    path = DATA / pack_for(lang).ontology if file is None else Path(file).expanduser()
    with reading(path):
        path.stat()
    try:
        if format_of(path) in NESTED_FORMATS:
            return build_tree(_nested(read_nested(path)))
        return build_tree(_classes(_graph(path), lang))
    except UnsedError as error:
        raise UnsedError(f"Cannot use the ontology {path}: {str(error).removesuffix('.')}.") from error


def _require_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise UnsedError(f"it is too large: {size:,} bytes, and the limit is {MAX_BYTES:,}")


def _graph(path: Path) -> Graph:
    text, syntax = read_small_text(path, MAX_BYTES), "turtle"
    if _XML.match(text):
        # rdflib takes quadratic time over nested entities, so they are expanded, and measured, first.
        try:
            root = ElementTree.fromstring(text.lstrip())
            text, syntax = ElementTree.tostring(root, "unicode"), "xml"
        except (ElementTree.ParseError, RecursionError) as error:
            raise UnsedError(f"its XML cannot be read ({error}); entities in other files are never read") from error
        if root.tag == f"{{{OWL}}}Ontology":
            raise UnsedError(f"it is in OWL/XML, a syntax that cannot be read. {REMEDY}")
        _require_bytes(len(text))
    try:
        return Graph().parse(data=text, format=syntax, publicID="http://example.org/ontology")
    # rdflib's parsers raise anything from SyntaxError to IndexError.
    except Exception as error:
        raise UnsedError(f"its syntax is not valid Turtle or RDF/XML ({str(error)!r:.200}). {REMEDY}") from error


def _classes(graph: Graph, lang: str) -> dict[Hashable, Declared]:
    def is_class(node: object) -> bool:
        # Restrictions and unions are blank nodes.
        if not isinstance(node, URIRef) or node.startswith(str(SKOS)):
            return False
        return node not in _NOT_CLASSES and (node, RDF.type, OWL.Restriction) not in graph

    nodes = {node for kind in (OWL.Class, RDFS.Class) for node in graph.subjects(RDF.type, kind)}
    links = set(graph.subject_objects(RDFS.subClassOf))
    broader = set(graph.subject_objects(SKOS.broader))
    broader.update((low, high) for high, low in graph.subject_objects(SKOS.narrower))
    # A thesaurus may declare the classes of its concepts, which are no emotions.
    has_subclasses = any(is_class(low) and is_class(high) for low, high in links)
    is_thesaurus = not has_subclasses and bool(broader or not any(map(is_class, nodes)))
    if is_thesaurus:
        nodes, links = set(graph.subjects(RDF.type, SKOS.Concept)), broader
    parents = defaultdict(list)
    for low, high in links:
        nodes.update((low, high))
        parents[low].append(high)
    declared: dict[Hashable, Declared] = {}
    for node in filter(is_class, nodes):
        forms = [
            " ".join(label.lower().split())
            for kind in (SKOS.prefLabel, RDFS.label, SKOS.altLabel, SKOS.hiddenLabel)
            for label in graph.objects(node, kind)
            if isinstance(label, Literal) and label.strip() and (label.language or lang).lower().split("-")[0] == lang
        ]
        fragment = unquote(re.split("[#/:]", str(node).rstrip("/#"))[-1])
        local = " ".join(" ".join(camel_parts(fragment)).replace("_", " ").lower().split())
        # A name with digits, such as OWLClass_0012, is an identifier and not a word.
        name = forms[0] if forms and (is_thesaurus or re.search(r"\d", local)) else local
        declared[node] = Declared(name, forms, sorted(filter(is_class, parents[node]), key=str))
    return declared


def _nested(data: Any) -> dict[Hashable, Declared]:
    """Mappings and lists to any depth. In "anger, angry", the first word names the class and the rest are its forms."""
    declared: dict[Hashable, Declared] = {}
    # YAML's aliases can make a list hold itself.
    pending: list[tuple[Any, list[Hashable], tuple[int, ...]]] = [(data, [], ())]
    for value, parents, above in pending:
        require_size(max(len(declared), len(pending) // 4))
        if id(value) in above:
            raise UnsedError("its classes form a cycle, through a YAML alias. Remove the alias")
        if isinstance(value, list):
            pending += [(item, parents, (*above, id(value))) for item in value]
        elif value is not None:
            for entry, below in value.items() if isinstance(value, dict) else [(value, None)]:
                if not isinstance(entry, str) or not entry.strip(" ,") or entry.startswith("@"):
                    raise UnsedError(
                        f"{entry!r} is not a class name. Nest names as in joy: [delight]; JSON-LD cannot be read"
                    )
                name, *forms = (form.strip() for form in entry.split(",") if form.strip())
                pending.append((below, [len(declared)], (*above, id(value))))
                declared[len(declared)] = Declared(name, forms, parents)
    return declared
