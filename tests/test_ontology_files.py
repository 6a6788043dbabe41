"""SKOS, LinkML and tables; imports, branches, checks and limits."""

import gzip
import io
import json
import shutil
import zipfile

import pytest
from test_ontology import FILES, OBO, PREFIXES, TURTLE

from obie import ObieError, Project
from obie.ontology import formats, read_ontology
from obie.ontology.checking import check_ontology
from obie.store import ontologies, ontology_cache

RDF_XML = """<?xml version="1.0"?><!DOCTYPE rdf:RDF [{}]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#"
  xmlns:rdfs="http://www.w3.org/2000/01/rdf-schema#">{}</rdf:RDF>"""
LINKML = """
id: https://example.org/drugs
name: drugs
imports: [linkml:types, common]
classes:
  small molecule: {is_a: Substance, aliases: [drug], description: A medicine., slots: [treats]}
  Patient: {class_uri: schema:Person, attributes: {age: {range: years}, route: {range: Route}, notes: }}
slots:
  treats: {range: Patient, multivalued: true}
types:
  years: {typeof: integer}
enums:
  Route: {permissible_values: {BY_MOUTH: {aliases: [oral]}}}
"""


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (file := tmp_path / "given" / name).parent.mkdir(exist_ok=True, parents=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    return write


def parents(ontology):
    return {name: term.parents for name, term in ontology.classes.items()}


def workbook(rows):
    def cells(row, number):
        texts = (f'<c r="{"ABCD"[n]}{number}" t="inlineStr"><is><t>{cell}</t></is></c>' for n, cell in enumerate(row))
        return f'<row r="{number}">{"".join(texts)}</row>'

    relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = '<Relationships><Relationship Id="r1" Type="{}" Target="{}"/></Relationships>'
    sheet = "".join(cells(row, number) for number, row in enumerate(rows, 1))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", link.format(f"{relations}/officeDocument", "xl/workbook.xml"))
        book = f'<workbook xmlns:r="{relations}"><sheets><sheet name="Terms" r:id="r1"/></sheets></workbook>'
        archive.writestr("xl/workbook.xml", book)
        archive.writestr("xl/_rels/workbook.xml.rels", link.format(f"{relations}/worksheet", "worksheets/s.xml"))
        archive.writestr("xl/worksheets/s.xml", f"<worksheet><sheetData>{sheet}</sheetData></worksheet>")
    return content.getvalue()


def test_skos_concepts_are_classes(write):
    text = """:c1 a skos:Concept ; skos:prefLabel "Waves"@en ; skos:narrower :c3 .
        :c2 a skos:Concept ; skos:prefLabel "Sound" ; skos:broader :c1 ; skos:hiddenLabel "noise" .
        :c3 a skos:Concept . :scheme a skos:ConceptScheme ."""
    ontology = read_ontology(write("o", PREFIXES + text))
    assert parents(ontology) == {"c1": (), "c2": ("c1",), "c3": ("c1",)}
    assert ontology.classes[ontology.class_named("sound")].synonyms == ("noise",)


def test_schema_orgs_domains_and_datatypes(write):
    text = """@prefix s: <http://schema.org/> . :FoodShop a rdfs:Class ; rdfs:label "FoodShop" . :Cook a rdfs:Class .
        :opened s:domainIncludes :FoodShop, :Cook ; s:rangeIncludes s:Date .
        :chef s:domainIncludes :FoodShop ; s:rangeIncludes s:Text, :Cook ."""
    ontology = read_ontology(write("o", PREFIXES + text))
    assert list(ontology.classes) == ["Cook", "FoodShop"]
    assert (ontology.properties["opened"].domain, ontology.values_of("opened")) == (("Cook", "FoodShop"), ("date",))
    assert ontology.values_of("chef") == ("Cook",)
    assert ontology.classes["FoodShop"].synonyms == ("food shop",)


def test_individuals_and_synonyms_are_found_in_text(write, tmp_path):
    text = ':Vessel a owl:Class ; skos:altLabel "tanker" . :Sea_Otter a :Vessel ; skos:altLabel "Old Zeb" .'
    with Project.create(tmp_path / "p", write("o", PREFIXES + text)) as project:
        iri = "https://example.org/t#Sea_Otter"
        assert project.ontology.classes["Vessel"].members == (("Old Zeb", iri), ("Sea Otter", iri))
        found = project.extract_text("Old Zeb sank. Two tankers came. Nobody saw Sea Otter.")
        assert [mention.span.text for mention in found.mentions] == ["Old Zeb", "tankers", "Sea Otter"]


def test_an_obsolete_term_stays_without_its_words(write):
    ontology = read_ontology(write("o", '[Term]\nid: EX:1\nname: dropsy\nsynonym: "oedema" []\nis_obsolete: true'))
    term = ontology.classes[ontology.class_named("EX:1")]
    assert (term.iri, term.label, term.synonyms) == ("http://purl.obolibrary.org/obo/EX_1", "obsolete dropsy", ())


def test_linkml_with_its_import(write):
    write("common.yaml", "id: https://example.org/common\nimports: [drugs]\nclasses:\n  Substance:\n")
    ontology = read_ontology(write("drugs.yaml", LINKML))
    assert parents(ontology) == {"Patient": (), "Route": (), "SmallMolecule": ("Substance",), "Substance": ()}
    assert ontology.classes["Substance"].iri == "https://example.org/common/Substance"
    assert ontology.classes["SmallMolecule"].synonyms == ("drug",)
    assert ontology.classes["Route"].examples == ("by mouth", "oral")
    assert ontology.kinds("Patient") == {"person"}
    ranges = {name: ontology.values_of(name) for name in ontology.properties}
    assert ranges == {"age": ("integer",), "notes": ("text",), "route": ("Route",), "treats": ("Patient",)}


@pytest.mark.parametrize(
    "content",
    [
        'term,parent,synonyms\nAnimal,,\nDog,Animal,"hound, cur"\nGuide dog,dog,\n',
        "Our terms;;\r\n\r\nParent Class;NAME;Aliases\r\nAnimal;Dog;hound|cur\r\n;;\r\nDog;Guide dog;".encode("utf-16"),
        "id\tlabel\tparent id\tsynonyms\n1\tAnimal\t-\n2\tDog\t1\thound; cur\n3\tGuide dog\t2\n",
        "Level 1,Level 2,Level 3,Synonyms\nAnimal,,,\n,Dog,,hound|cur\n,,Guide dog,\n",
        gzip.compress(b"level 1,level 2,term,synonyms\nAnimal,Dog,Guide dog,\nAnimal,,Dog,hound|cur\n"),
        workbook([["Terms"], ["Term", "Broader", "Synonyms"], ["Dog", "Animal", "hound;cur"], ["Guide dog", "Dog"]]),
    ],
    ids=range(6),
)
def test_a_table_as_people_save_it(write, tmp_path, content):
    with Project.create(tmp_path / "p", write("terms", content)) as project:
        assert parents(project.ontology) == {"Animal": (), "Dog": ("Animal",), "Guide dog": ("Dog",)}
        assert project.ontology.classes["Dog"].synonyms == ("cur", "hound")


def test_terms_that_differ_in_case_stay_apart_but_a_parent_may_be_typed_loosely(write):
    ontology = read_ontology(write("o", "term,parent\nTurkey,\nturkey,Bird\nBird,\nhen,BIRD.\nAnkara,Turkey\n---,\n"))
    assert parents(ontology) == {"Ankara": ("Turkey",), "Bird": (), "Turkey": (), "hen": ("Bird",), "turkey": ("Bird",)}


def test_imports_come_from_local_files_and_stay_in_the_project(write, tmp_path):
    def module(name, text):
        return f"{PREFIXES} <https://example.org/{name}> a owl:Ontology {text}"

    entry = '<uri name="https://example.org/c" uri="deep/third.obo"/>'
    write("catalog-v001.xml", f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{entry}</catalog>')
    write("deep/third.obo", "[Term]\nid: https://example.org/t#Thing3")
    write(
        "any name.ttl", module("b", "; owl:imports <https://example.org/a>, <https://example.org/c> . :B a owl:Class .")
    )
    write("near.ttl", PREFIXES + ":Near a owl:Class .")
    write("stranger.ttl", module("z", ". :Stranger a owl:Class ."))
    wanted = "<https://example.org/b>, <near.ttl>, <https://example.org/gone>"
    main, reports = write("a.ttl", module("a", f"; owl:imports {wanted} . :A rdfs:subClassOf :B .")), []
    with Project.create(tmp_path / "p", main, on_report=reports.append) as project:
        shutil.rmtree(main.parent)
        assert parents(project.ontology) == {"A": ("B",), "B": (), "Near": (), "Thing3": ()}
    assert [doubt.message for doubt in reports[0].doubts] == [
        "The import https://example.org/gone is not among the files beside it, and is never fetched."
    ]


def test_a_superclass_from_outside_is_no_class_unless_the_project_had_it(write, tmp_path):
    file = write("o.ttl", PREFIXES + ":Cook a owl:Class ; rdfs:subClassOf <https://example.net/Person> .")
    with Project.create(tmp_path / "p", file) as project:
        assert (list(project.ontology.classes), project.ontology.kinds("Cook")) == (["Cook"], {"person"})
    (project.folder / "obie.toml").write_text("")  # as it was before the setting
    with Project(project.folder) as project:
        assert parents(project.ontology) == {"Cook": ("Person",), "Person": ()}


def test_a_branch_keeps_what_it_inherits(write, tmp_path):
    with Project.create(tmp_path / "p", write("o", TURTLE), branches=["bombing", "Bomb"]) as project:
        ontology = project.ontology
    assert parents(ontology) == {"Bomb": (), "Bombing": (), "VehicleBomb": ("Bomb",)}
    assert (ontology.events, list(ontology.properties)) == (("Bombing",), ["means"])
    assert ontology.range_of("means", "Bombing") == ("Bomb",)


def test_a_check_reports_everything_at_once(write, obie):
    text = """:A rdfs:subClassOf :B . :B rdfs:subClassOf :A . :C rdfs:subClassOf :D . :D rdfs:subClassOf :C .
        :Company a owl:Class ; rdfs:lable "firm" . :Bank a owl:Class ; rdfs:subClassOf :Compny ; owl:hasKey () .
        :Hospital a owl:Class . :Hospitel a owl:Class ; rdfs:subclassOf :Company .
        :Company owl:disjointWith :Hospital . :Clinic rdfs:subClassOf :Company, :Hospital ."""
    report = json.loads(obie("ontology", "check", write("o.ttl", PREFIXES + text), "--json", status=1).stdout)
    assert [(fault["place"].rpartition(":")[2], fault["message"]) for fault in report["faults"]] == [
        ("9", 'There is no rdfs:lable. Did you mean "label"?'),
        ("10", 'There is no rdfs:subclassOf. It was read as "subClassOf".'),
        ("8", "A is its own ancestor: A is a B is a A. Remove one of these links."),
        ("8", "C is its own ancestor: C is a D is a C. Remove one of these links."),
        ("9", 'The class "Compny" is used but never declared. Did you mean "Company"?'),
    ]
    assert [doubt["message"] for doubt in report["doubts"]] == [
        "Clinic can have no members: it is both Company and Hospital, which are disjoint.",
        '"hospitel" and "hospital" differ by one letter. Is one a slip?',
    ]
    assert {"kind": "owl:hasKey", "count": 1, "terms": ["Bank"]} in report["unused"]


def test_a_check_of_yaml_goes_past_its_faults(write):
    report = check_ontology(write("o.yaml", "classes: {A: B, B: A, C: C, D: Nope, Airport: , Airprot: }"))
    assert (len(report.faults), len(report.doubts)) == (3, 1)


def test_a_sound_ontology_has_no_faults(write):
    for content in (*FILES.values(), OBO):
        report = check_ontology(write("o", content))
        assert not report.doubts
        assert all("partOf" in fault.message for fault in report.faults)


def test_internal_entities_are_read(write):
    entities = '<!ENTITY b "https://example.org/"><!ENTITY t "&b;t#">'
    body = '<owl:Class rdf:about="&t;A B"><rdfs:label><![CDATA[&t;]]> &amp;</rdfs:label></owl:Class>'
    [term] = read_ontology(write("o", RDF_XML.format(entities, body))).classes.values()
    assert (term.iri, term.label) == ("https://example.org/t#A%20B", "&t; &")


_LAUGHS = '<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 12))
_ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))
PAST_LIMITS = {
    "entities expand too far": RDF_XML.format(_LAUGHS, ""),
    "expand too far": RDF_XML.format(f'<!ENTITY e "{"x" * 9000}">', f"<rdfs:label>{'&e;' * 100}</rdfs:label>"),
    "lies outside this file": RDF_XML.format('<!ENTITY e SYSTEM "beside.txt">', "&e;"),
    "never fetched": '{"@context": "https://example.org/context", "@id": "A"}',
    "200 levels of nesting": RDF_XML.format("", "<a>" * 300),
    "levels of nesting": '{"@graph": ' + "[" * 300,
    "of nesting": "Ontology(" + "ObjectComplementOf(" * 300,
    "nesting": PREFIXES + "<< " * 300,
    "repeated by aliases": _ALIASES + "classes: [A]",
    "deeper than the limit": "term,parent\n" + "".join(f"t{n + 1},t{n}\n" for n in range(300)),
    "the limit for an ontology": gzip.compress(b" " * 100_001),
}


@pytest.mark.parametrize("message", PAST_LIMITS)
def test_past_a_limit_comes_a_refusal(write, monkeypatch, message):
    monkeypatch.setattr(formats, "SIZE_LIMIT", 100_000)
    with pytest.raises(ObieError, match=message):
        read_ontology(write("o", PAST_LIMITS[message]))


def test_a_large_ontology_is_parsed_once_for_each_version(write, tmp_path, monkeypatch):
    monkeypatch.setattr(ontology_cache, "LARGE", 0)
    parsed, survey = [], ontologies.survey
    monkeypatch.setattr(ontologies, "survey", lambda file, **options: parsed.append(file) or survey(file, **options))
    Project.create(folder := tmp_path / "p", file := write("o.ttl", TURTLE)).close()
    with Project(folder) as project:
        project.remove()
        assert (project.ontology.classes, parsed) == (read_ontology(file).classes, [])
        assert project.ontology.digest == read_ontology(file).digest
    (folder / "ontology.ttl").write_text(TURTLE + ":New a owl:Class .")
    for _ in range(2):
        with Project(folder) as project:
            assert "New" in project.ontology.classes
    assert len(parsed) == 1
