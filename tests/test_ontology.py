import json
import socket

import pytest
from conftest import pipeline
from spacy import displacy

from spacy_unsed import UnsedError

PREFIXES = """@prefix : <http://example.org/moods#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
TURTLE = (
    PREFIXES
    + """
<http://example.org/moods> a owl:Ontology ; owl:imports <http://example.org/other> .
:Calm a owl:Class ; rdfs:subClassOf owl:Thing .
:Upset a owl:Class .
:InnerPeace rdfs:subClassOf :Calm , [ a owl:Restriction ; owl:onProperty :p ; owl:someValuesFrom :Upset ] .
:C_0012 rdfs:subClassOf :InnerPeace ; rdfs:label "serenity"@en , "serene"@en-GB , "Ruhe"@de .
"""
)
RDF_XML = """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [ <!ENTITY m "http://example.org/moods#"> <!ENTITY owl "http://www.w3.org/2002/07/owl#"> ]>
<rdf:RDF xml:base="http://example.org/moods" xmlns:owl="http://www.w3.org/2002/07/owl#"
 xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">
<owl:Ontology rdf:about=""><owl:imports rdf:resource="http://example.org/other"/></owl:Ontology>
<owl:Class rdf:about="&m;Calm"><rdfs:subClassOf rdf:resource="&owl;Thing"/></owl:Class>
<owl:Class rdf:ID="Upset"/>
<owl:Class rdf:about="#InnerPeace"><rdfs:subClassOf rdf:resource="&m;Calm"/>
 <rdfs:subClassOf><owl:Restriction><owl:onProperty rdf:resource="#p"/></owl:Restriction></rdfs:subClassOf></owl:Class>
<owl:Class rdf:about="#C_0012"><rdfs:subClassOf rdf:resource="&m;InnerPeace"/><rdfs:label xml:lang="en">serenity</rdfs:label>
 <rdfs:label>serene</rdfs:label><rdfs:label xml:lang="de">Ruhe</rdfs:label></owl:Class>
</rdf:RDF>"""
NESTED = {"upset": None, "calm": {"inner peace": ["serenity, serene"]}}
LAUGHS = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))


def with_file(tmp_path, name, content, encoding="utf-8", **config):
    (tmp_path / name).write_text(content, encoding=encoding)
    return pipeline("ontology_emotion", ontology=tmp_path / name, **config)


def test_the_papers_scores_by_hand():
    doc = pipeline("ontology_emotion", method="paper")("Joy, delight and not delight; zest. Rage, angry grief.")
    scores = {label: score for label, score in doc._.ontology_emotion_scores.items() if score}
    assert scores == pytest.approx({"joy": 1 + 2 / 3 + 1 / 2, "anger": 1 / 2, "sadness": 1 / 3}, abs=1e-5)
    nodes = doc._.ontology_emotion_nodes
    assert [nodes[n] for n in ("delight", "cheerfulness", "zest", "sadness > sadness", "envy")] == pytest.approx(
        [2 / 3, 2 / 3, 1 / 2, 1 / 3, 0], abs=1e-5
    )
    assert doc._.ontology_emotion_path == ["joy", "cheerfulness", "delight"]
    assert doc[2]._.ontology_emotion_vector == pytest.approx([0, 0, 1 / 3, 0, 0, 0])


def test_ties_go_by_the_alphabet(nlp):
    assert [
        nlp(t)._.ontology_emotion for t in ("joy fear", "fear joy", "joy grief woe gloom", "woe woe woe surprise")
    ] == ["fear", "fear", "joy", "sadness"]


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("the angriest man", ["anger"]),
        ("She grieved", ["sadness", "sadness", "grief"]),
        ("I am fed up", ["anger", "exasperation"]),
        ("I am not angry", []),
        ("I have never been so happy", ["joy", "cheerfulness", "happiness"]),
        ("Please come, in spite of the rain", []),
        ("", []),
    ],
)
def test_default_matching(nlp, text, path):
    doc = nlp(text)
    assert (doc._.ontology_emotion_path, doc._.ontology_emotion) == (path, path[0] if path else "neutral")


def test_spans(nlp):
    _, _, doc = nlp.pipe(["A table.", "", "“Over the moon”, not sad, then furious"])
    found = [(span.text, span.label_, span.kb_id_) for span in doc.spans["ontology_emotion"]]
    assert found == [("Over the moon", "joy", "delight"), ("furious", "anger", "fury")]
    assert "anger" in displacy.render(doc, style="span", options={"spans_key": "ontology_emotion"})


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("a.ttl", TURTLE, "utf-8"),
        ("a.owl", TURTLE, "utf-8-sig"),
        ("a.owl", RDF_XML, "utf-8"),
        ("a.rdf", RDF_XML, "utf-16"),
        ("a.json", json.dumps(NESTED), "utf-8"),
        ("a.yaml", "Emotion:\n  upset:\n  calm:\n    inner peace:\n      - serenity, serene\n", "utf-8"),
    ],
)
def test_every_syntax_gives_the_same_tree_with_no_network(tmp_path, monkeypatch, name, content, encoding):
    monkeypatch.setattr(socket, "socket", None)
    doc = with_file(tmp_path, name, content, encoding)("Inner peace: serene Ruhe")
    assert doc._.ontology_emotion_nodes == {"calm": 0.83333, "upset": 0, "inner peace": 0.83333, "serenity": 0.33333}


def test_a_skos_hierarchy(tmp_path):
    concepts = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
    skos:Concept a owl:Class . :Term a owl:Class ; rdfs:subClassOf skos:Concept .
    :scheme a skos:ConceptScheme ; skos:prefLabel "Feelings" ; skos:hasTopConcept :a , :Upset .
    :a a skos:Concept ; skos:prefLabel "Calm"@en , "Ruhe"@de ; skos:narrower :InnerPeace ; skos:related :Upset .
    :Upset a skos:Concept .
    :c1 a :Term ; skos:broader :InnerPeace ; skos:prefLabel "serenity" ; skos:altLabel "serene" ."""
    doc = with_file(tmp_path, "a.ttl", PREFIXES + concepts)("Inner peace: serene Ruhe")
    assert doc._.ontology_emotion_nodes == {"calm": 0.83333, "upset": 0, "inner peace": 0.83333, "serenity": 0.33333}


def test_two_parents_and_a_word_at_two_levels(tmp_path):
    classes = ":B a owl:Class . :Z a owl:Class . :Mid rdfs:subClassOf :B . :Tie rdfs:subClassOf :Z , :B . "
    classes += ':Both rdfs:subClassOf :Mid , :Z . :Deep rdfs:subClassOf :Both ; rdfs:label "mid" .'
    nlp = with_file(tmp_path, "a.ttl", PREFIXES + classes)
    assert [nlp(t)._.ontology_emotion_path for t in ("both", "tie", "mid")] == [
        ["z", "both"],
        ["b", "tie"],
        ["b", "mid"],
    ]


def test_the_longest_phrase_wins(tmp_path):
    nlp = with_file(tmp_path, "a.yaml", "a: [cold]\nb: [cold feet]")
    assert nlp("cold feet")._.ontology_emotion_scores == {"a": 0, "b": 0.5}


def test_another_language(tmp_path):
    nlp = with_file(tmp_path, "a.yaml", "miedo: [asustado]\nalegría: [contento]", lang="es")
    assert [nlp(t)._.ontology_emotion for t in ("Están asustadas", "No estoy contento")] == ["miedo", "neutral"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.ttl", PREFIXES + ":A rdfs:subClassOf :B . :B rdfs:subClassOf :A . :C a owl:Class .", "cycle"),
        ("a.yaml", "a: &x [b, *x]", "cycle"),
        ("a.ttl", PREFIXES, "empty"),
        ("a.json", "{}", "empty"),
        ("a.yaml", "neutral: [fine]", "neutral"),
        ("a.json", '{"a": [', "not valid JSON"),
        ("a.json", '{"@context": "http://example.org/"}', "JSON-LD"),
        ("a.owx", '<?xml version="1.0"?><Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "OWL/XML"),
        ("a.ofn", "Prefix(:=<http://example.org/>)\nOntology()", "not valid Turtle"),
        ("a.ttl", "#" * 5_000_001, "too large"),
        ("a.json", json.dumps({"a": [f"w{i}" for i in range(5001)]}), "5,000 classes"),
        ("a.owl", '<!DOCTYPE r [<!ENTITY x SYSTEM "other.txt">]><r >&x;</r>', "other files are never read"),
        ("a.owl", f'<!DOCTYPE r [<!ENTITY e0 "ha">{LAUGHS}]><r >&e9;</r>', "XML cannot be read"),
    ],
    ids=lambda value: value[:12],
)
def test_errors(tmp_path, name, content, message):
    with pytest.raises(UnsedError, match=message):
        with_file(tmp_path, name, content)("text")


def test_the_bundled_tree_is_parrotts(shared, nlp):
    lines = (shared / "papers/parrott_tree.md").read_text().splitlines()
    rows = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines if line.startswith("| ")][2:]
    assert len(rows) == 25
    for primary, secondary, tertiary in rows:
        for word in tertiary.split(", "):
            path = (
                [primary]
                if word == primary
                else [primary, secondary]
                if word == secondary
                else [primary, secondary, word]
            )
            assert nlp(word)._.ontology_emotion_path == path


def test_a_name_is_no_emotion():
    texts = ["Joy Patel sent it", "We stayed in Pleasant Valley", "Joy is all I feel", "I Am So Happy With It"]
    labels = [doc._.ontology_emotion for doc in pipeline("ontology_emotion").pipe(texts)]
    assert labels == ["neutral", "neutral", "joy", "joy"]
