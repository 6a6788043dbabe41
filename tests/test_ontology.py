import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse, serialize

from obie import ObieError
from obie.ontology import read_ontology
from obie.ontology.sketch import read_sketch

TURTLE = """
@prefix : <https://example.org/t#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix schema: <https://schema.org/> .
:Vehicle a owl:Class ; owl:disjointWith :Worker .
:Bomb a owl:Class .
:Worker a owl:Class ; rdfs:subClassOf schema:Person .
:Wheel a owl:Class ; rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :Vehicle ] .
:VehicleBomb a owl:Class ; rdfs:subClassOf :Vehicle, :Bomb ; rdfs:label "car bomb"@en, "Autobombe"@de ;
    skos:altLabel "truck bomb" ; rdfs:comment "A bomb in a vehicle." .
:Attack a owl:Class ; rdfs:subClassOf schema:Event .
:Bombing a owl:Class ; rdfs:subClassOf :Attack,
    [ a owl:Restriction ; owl:onProperty :means ; owl:allValuesFrom :Bomb ] .
:beetle a :Vehicle ; rdfs:label "Beetle" .
:means a owl:ObjectProperty ; rdfs:domain :Attack ; rdfs:range [ owl:unionOf ( :Bomb :Vehicle ) ] .
:born a owl:DatatypeProperty, owl:FunctionalProperty ; rdfs:domain :Worker ; rdfs:range xsd:date .
:knows a owl:SymmetricProperty ; rdfs:domain :Worker ; rdfs:range :Worker .
:leads a owl:TransitiveProperty ; rdfs:domain :Worker ; rdfs:range :Worker ; owl:inverseOf :ledBy .
:ledBy a owl:ObjectProperty ; rdfs:domain :Worker ; rdfs:range :Worker .
"""
SKETCH = """
namespace: https://example.org/t#
classes:
  Vehicle: {disjoint_with: Worker, examples: Beetle}
  Bomb:
  Worker:
    is_a: schema:Person
    attributes:
      born: {range: Date, functional: yes}
  Wheel: {part_of: Vehicle}
  VehicleBomb:
    is_a: vehicle, BOMB
    label: car bomb
    synonyms: [truck bomb]
    definition: A bomb in a vehicle.
events:
  Attack:
    roles: {means: [Bomb, Vehicle]}
  Bombing:
    is_a: Attack
    roles: {means: Bomb}
relations:
  knows: {domain: Worker, range: Worker, symmetric: true}
  leads: {domain: Worker, range: Worker, transitive: true, inverse: ledBy}
"""
PREFIXES = TURTLE[: TURTLE.index(":Vehicle a")]


AXIOMS = """
Prefix(:=<https://example.org/t#>)
Ontology(<https://example.org/t>  # a comment
  Declaration(Class(:Vehicle)) Declaration(Class(:Bomb)) Declaration(Class(:Worker)) Declaration(Class(:Wheel))
  Declaration(Class(:Attack)) Declaration(ObjectProperty(:ledBy)) Declaration(NamedIndividual(:beetle))
  DisjointClasses(:Vehicle :Worker)
  SubClassOf(Annotation(rdfs:comment "Why (so)?") :Worker <https://schema.org/Person>)
  SubClassOf(:Wheel ObjectSomeValuesFrom(:partOf :Vehicle))
  Declaration(Class(:VehicleBomb)) EquivalentClasses(:VehicleBomb ObjectIntersectionOf(:Vehicle :Bomb))
  AnnotationAssertion(rdfs:label :VehicleBomb "car bomb"@en) AnnotationAssertion(rdfs:label :VehicleBomb "Autobombe"@de)
  AnnotationAssertion(skos:altLabel :VehicleBomb "truck bomb"^^xsd:string)
  AnnotationAssertion(rdfs:comment :VehicleBomb "A bomb in a vehicle.")
  SubClassOf(:Attack <https://schema.org/Event>)
  SubClassOf(:Bombing :Attack) SubClassOf(:Bombing ObjectAllValuesFrom(:means :Bomb))
  ClassAssertion(:Vehicle :beetle) AnnotationAssertion(rdfs:label :beetle "Beetle")
  ObjectPropertyDomain(:means :Attack) ObjectPropertyRange(:means ObjectUnionOf(:Bomb :Vehicle))
  DataPropertyDomain(:born :Worker) DataPropertyRange(:born xsd:date) FunctionalDataProperty(:born)
  SymmetricObjectProperty(:knows) TransitiveObjectProperty(:leads) InverseObjectProperties(:leads :ledBy)
)
"""
OBO = r"""format-version: 1.4
idspace: t https://example.org/t#
idspace: schema https://schema.org/

[Term]
id: t:Vehicle
disjoint_from: t:Worker ! worker
[Term]
id: t:Bomb
[Term]
id: t:Worker
is_a: schema:Person
[Term]
id: t:Wheel
relationship: part_of t:Vehicle {source="x"} ! vehicle
[Term]
id: t:VehicleBomb
name: car bomb ! a comment
def: "A bomb in a vehicle." [url:https\://example.org]
synonym: "truck bomb" EXACT []
synonym: "weapon" BROAD []
is_a: t:Vehicle
intersection_of: t:Bomb
[Term]
id: t:Attack
is_a: schema:Event
[Term]
id: t:Bombing
is_a: t:Attack
[Instance]
id: t:beetle
name: Beetle
instance_of: t:Vehicle
"""


def in_rdf(format, text=TURTLE):
    return serialize(parse(text, RdfFormat.TURTLE), format=format)


def owl_xml():
    """The axioms as OWL/XML, with an entity as editors write them."""

    def element(token):
        if token["open"]:
            unclosed.append(token["open"])
            return "" if token["open"] in kinds else f"<{token['open']}>"
        if token[0] == ")":
            return "" if (name := unclosed.pop()) in kinds else f"</{name}>"
        if token["text"]:
            return f'<Literal xml:lang="{token["language"] or ""}">{token["text"]}</Literal>'
        kind = unclosed[-1] if unclosed[-1] in kinds else "Class"
        if token[0].startswith((":", "<")):
            return f'<{kind} IRI="{re.sub("^:", "&t;", token[0].strip("<>"))}"/>'
        return f'<{kind} abbreviatedIRI="{token[0]}"/>'

    unclosed, kinds = [], ("Class", "ObjectProperty", "NamedIndividual")
    tokens = r'(?P<open>\w+)\(|\)|"(?P<text>[^"]*)"(@(?P<language>\w+)|\^\^xsd:string)?|[^\s()]+'
    body = re.sub(tokens, element, AXIOMS.partition("a comment")[2].rpartition(")")[0])
    head = '<!DOCTYPE Ontology [<!ENTITY t "https://example.org/t#">]><Ontology xmlns="http://www.w3.org/2002/07/owl#">'
    return f"{head}{body}</Ontology>"


def daml():
    text = in_rdf(RdfFormat.RDF_XML).decode()
    for owl, old in {"allValuesFrom": "toClass", "someValuesFrom": "hasClass", "Functional": "Unique"}.items():
        text = text.replace(owl, old)
    return text.replace("http://www.w3.org/2002/07/owl#", "http://www.daml.org/2001/03/daml+oil#")


FILES = {
    "Turtle": TURTLE.encode(),
    "gzipped Turtle": gzip.compress(TURTLE.encode()),
    "RDF/XML": in_rdf(RdfFormat.RDF_XML),
    "N-Triples": in_rdf(RdfFormat.N_TRIPLES),
    "JSON-LD": in_rdf(RdfFormat.JSON_LD),
    "DAML+OIL": daml().encode(),
    "functional": AXIOMS.encode("utf-8-sig"),
    "OWL/XML": owl_xml().encode(),
    "YAML": SKETCH.encode("utf-16"),
}


@pytest.fixture
def read(tmp_path):
    """The file's name tells nothing of its format."""

    def read(content, name="download"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_ontology(tmp_path / name)

    return read


@pytest.fixture
def turtle(read):
    return lambda text: read(PREFIXES + text)


@pytest.fixture(params=FILES)
def ontology(request, read):
    return read(FILES[request.param])


def test_obo_gives_the_same_classes(read):
    for text in (OBO, OBO.replace("\n", "\r\n")):
        test_every_format_gives_the_same_classes(read(text))


def test_every_format_gives_the_same_classes(ontology):
    assert list(ontology.classes) == ["Attack", "Bomb", "Bombing", "Vehicle", "VehicleBomb", "Wheel", "Worker"]
    term = ontology.classes["VehicleBomb"]
    assert term.iri == "https://example.org/t#VehicleBomb"
    assert (term.parents, term.label, term.synonyms) == (("Bomb", "Vehicle"), "car bomb", ("truck bomb",))
    assert term.definition == "A bomb in a vehicle."
    assert ontology.classes["Wheel"].part_of == ("Vehicle",)
    assert ontology.classes["Vehicle"].examples == ("Beetle",)
    assert ontology.kinds("Worker") == {"person"}


def test_every_format_gives_the_same_properties(ontology):
    properties = ontology.properties
    assert (properties["born"].datatype, properties["born"].functional) == ("date", True)
    assert properties["knows"].symmetric and properties["leads"].transitive
    assert (properties["leads"].inverse, properties["ledBy"].inverse) == ("ledBy", "leads")
    assert list(ontology.relations) == ["born", "knows", "leads", "ledBy"]


def test_roles_are_inherited_and_can_be_narrowed(ontology):
    assert ontology.events == ("Attack", "Bombing")
    assert list(ontology.roles("Bombing")) == ["means"]
    assert ontology.range_of("means", "Attack") == ("Bomb", "Vehicle")
    assert ontology.range_of("means", "Bombing") == ("Bomb",)


def test_disjointness_is_inherited_both_ways(ontology):
    assert ontology.are_disjoint("Worker", "VehicleBomb")
    assert not ontology.are_disjoint("Worker", "Bomb")


def test_a_class_with_no_parent_child_or_label_is_kept(turtle):
    assert turtle(":LoneThing a owl:Class .").classes["LoneThing"].label == "lone thing"


def test_equal_names_in_two_namespaces_stay_apart(turtle):
    ontology = turtle(":Person a owl:Class . schema:Person a owl:Class .")
    assert list(ontology.classes) == ["Person", "schema:Person"]


def test_a_cycle_in_rdf_ends(turtle):
    ontology = turtle(":A rdfs:subClassOf :B . :B rdfs:subClassOf :A .")
    assert ontology.ancestors("A") == {"A", "B"}


def test_a_name_is_found_by_label_or_in_any_case(ontology):
    assert {ontology.class_named(name) for name in ("vehiclebomb", "Car Bomb", "vehicle_bomb")} == {"VehicleBomb"}
    with pytest.raises(ObieError, match=r'no class "Bom". Did you mean "Bomb"'):
        ontology.class_named("Bom")


def test_all_faults_of_a_sketch_come_at_once_with_their_lines():
    text = "classes:\n  Company:\n  Bank: Compny\n  A: B\n  B: A\n  Firm: {synonym: x}\n  Company:\n"
    with pytest.raises(ObieError) as raised:
        read_sketch(text, "o.yaml")
    faults = str(raised.value).splitlines()
    assert faults[0] == 'o.yaml:3: There is no class "Compny". Did you mean "Company"?'
    assert "is its own ancestor" in faults[1]
    assert faults[2:] == [
        'o.yaml:6: Unknown key "synonym". Did you mean "synonyms"?',
        'o.yaml:7: "Company" is already given at o.yaml:2. Join the two.',
    ]


def test_words_that_yaml_would_convert_stay_as_typed():
    ontology = read_sketch("classes:\n  - Gas: {examples: [NO, 1.10, null]}\n  - Metal\n", "o.yaml")
    assert ontology.classes["Gas"].examples == ("1.10", "NO", "null")
    assert "Metal" in ontology.classes


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("o.ttl", PREFIXES + ":A a owl:Class\n:B a owl:Class .", r"o.ttl:9: Not valid Turtle"),
        ("o.owl", "<?xml version='1.0'?><rdf:RDF", "o.owl:1: Not valid XML"),
        ("o.owl", "<Ontology xmlns='x'><Declaration></Declaration></Ontology>", "Holds no classes"),
        ("o.owl", "<!DOCTYPE html><html><body>Not found", "is a web page"),
        ("o.owl", "Prefix: : <http://x/>\nClass: A", "Manchester"),
        ("o.ofn", "Ontology(\nDeclaration(Class(x:A)))", 'o.ofn:2: .* "x:" is not declared'),
        ("o.ofn", "Ontology(Declaration(Class(<urn:a>))", "never closed"),
        ("o.obo", "[Term]\nname: cancer", "o.obo:1: This stanza has no id"),
        ("o.csv", "Dog,Animal\nCat,Animal", "needs a header"),
        ("o.csv", "term,parent\nDog,Animal\n,Animal", "o.csv:3: The row names no term"),
        ("o.csv", "id,term,parent\n1,Bank,\n2,Bank,\n3,Levee,Bank", 'o.csv:4: Several terms are called "Bank"'),
        ("o.yaml", "classes:\n\tA:", "o.yaml:2: Not valid YAML"),
        ("o.yaml", "classes:\n  Ship:\n  events:\n  Sinking:", "o.yaml:3: .* indented"),
        ("o.yaml", "classes: {Human: 'schema:Persn'}", 'slip for "Person"'),
        ("o.yaml", "", "Holds no classes"),
        ("o.yaml", "[" * 100, "Too intricate"),
    ],
)
def test_a_broken_file_is_named_with_its_fault(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(ObieError, match=message):
        read_ontology(tmp_path / name)


WORDS = ["classes", "events", "relations", "is_a", "roles", "range", "domain", "inverse", "A", "B", "date", "x y"]
PIECES = st.sampled_from([*WORDS, ":", ": ", "\n", "\n  ", "\n    ", "- ", "[", "]", "{", "}", ", ", "&a ", "*a"])


@given(st.lists(PIECES, max_size=25))
def test_any_sketch_gives_an_ontology_or_a_placed_fault(pieces):
    try:
        ontology = read_sketch("".join(pieces), "o.yaml")
    except ObieError as error:
        assert all(fault.place.startswith("o.yaml") for fault in error.faults)
    else:
        assert all(parent in ontology.classes for term in ontology.classes.values() for parent in term.parents)
