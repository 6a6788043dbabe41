import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse, serialize

from obie import ObieError
from obie.ontology import read_ontology
from obie.ontology.rdf import read_rdf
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


@pytest.fixture(params=["o.ttl", "o.owl", "o.yaml", "o.ttl.gz"])
def ontology(request, tmp_path):
    turtle = TURTLE.encode()
    xml = serialize(parse(turtle, RdfFormat.TURTLE), format=RdfFormat.RDF_XML)
    contents = {"o.ttl": turtle, "o.owl": xml, "o.yaml": SKETCH.encode("utf-16"), "o.ttl.gz": gzip.compress(turtle)}
    (tmp_path / request.param).write_bytes(contents[request.param])
    return read_ontology(tmp_path / request.param)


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


def test_a_class_with_no_parent_child_or_label_is_kept():
    assert read_rdf(PREFIXES + ":LoneThing a owl:Class .", "o.ttl").classes["LoneThing"].label == "lone thing"


def test_equal_names_in_two_namespaces_stay_apart():
    ontology = read_rdf(PREFIXES + ":Person a owl:Class . schema:Person a owl:Class .", "o.ttl")
    assert list(ontology.classes) == ["Person", "schema:Person"]


def test_a_cycle_in_rdf_ends():
    ontology = read_rdf(PREFIXES + ":A rdfs:subClassOf :B . :B rdfs:subClassOf :A .", "o.ttl")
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
        ("o.owl", "<?xml version='1.0'?><rdf:RDF", "Not valid RDF/XML"),
        ("o.owl", "<Ontology xmlns='x'><Declaration></Declaration></Ontology>", "OWL/XML"),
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
