"""Each parser with sound samples of its input, and the ways to damage them. scripts/fuzz_parsers.py runs them long."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cache, cached_property, partial
from typing import NamedTuple

from conftest import INCIDENTS
from exported import SHIPS, annotations, written
from files import read, saved
from harbour import add
from hypothesis import Phase, find, settings
from test_asking import NEWS
from test_label_formats import BRAT, BRAT_TEXT
from test_ontology import AXIOMS, FILES, OBO, SKETCH, TURTLE
from test_ontology_files import LINKML
from test_times import TIMEX

from obie import Document, Fault, ObieError, Project
from obie.documents.dates import iso_date
from obie.documents.labels import read_labelled
from obie.domain.aliases import read_aliases
from obie.domain.conditions import read_conditions
from obie.domain.rules import read_rules
from obie.extraction.pipeline import extract
from obie.extraction.variants import name_words
from obie.language.addresses import find_addresses
from obie.language.amounts import find_amounts
from obie.language.parser import parse_text
from obie.language.times import find_times
from obie.ontology.checking import check_ontology
from obie.ontology.outline import sketch_text
from obie.ontology.reading import read_ontology
from obie.ontology.sketch import read_sketch
from obie.progress import silent
from obie.store.rulebook import list_rules
from obie.store.settings import read_settings
from obie.store.terms import TermLists

ODD = [
    *"()[]{}<>\"'`:;,.|/\\#&*!?+-=_@%$^~ \t\n\r0\0\x0b\x85\xa0\u2028\ufeff\u0301İß٣²½😀",
    *("", "\r\n", "\n\n", "- ", ": ", "&a ", "*a", "null", "~", "[]", "{}", '""', "!!set ", "\\u0000", "\\ud800"),
    *("-1", "0000", "9999", "1e999", "nan", "9" * 20, "9" * 5000),
]
_PIECE = re.compile(r"\w+|\s+|.", re.S)


def damaged(random, samples):
    """A sample with a few pieces or lines dropped, replaced, moved or taken from another."""
    cut = _PIECE.findall if random.random() < 0.8 else partial(str.splitlines, keepends=True)
    pieces, others = cut(random.choice(samples)), cut(random.choice(samples))
    for _ in range(random.choice([1, 1, 1, 2, 3, 6, 20])):
        at, start = random.randint(0, len(pieces)), random.randrange(len(others))
        new = random.choice([[], [random.choice(ODD)], [others[start]], others[start : start + random.randint(1, 8)]])
        pieces[at : at + random.choice([0, 1, 1, 1, 2, 5])] = new
    return "".join(pieces)


def pumped(random, samples, length):
    """A damaged sample in which a few pieces repeat, which shows deep nesting and time that is more than linear."""
    pieces = _PIECE.findall(damaged(random, samples) if random.random() < 0.5 else random.choice(samples)) or ["a"]
    at = random.randrange(len(pieces))
    unit = "".join(pieces[at : at + random.choice([1, 1, 2, 2, 3, 4, 8])])
    unit = random.choice([unit, unit, unit, unit + random.choice(ODD), random.choice(ODD)]) or " "
    rest = random.choice([pieces[at:], pieces[at + 2 :], [random.choice(ODD), *pieces[at:]], []])
    return "".join([*pieces[:at], unit * (length // len(unit)), *rest])


RULES = """- name: a bombing
  event: Bombing
  pattern: <who is Person>? bombed|blew_up <target is Facility> with <weapon usually Bomb>?
  roles: {who: perpetrator}
  when: {tense: [past, present], negated: no}
  confidence: 0.8
  tests:
    - {text: Rebels bombed the bridge., finds: {who: Rebels}}
- {mention: Order, tokens: 'order <x = /A-\\d+/>'}
- {if: [e is Murder, e victim a, a worksFor b], then: b founder a}
"""
CLAUSES = [
    "<perpetrator is Person>? bombed|blew_up <target is Facility or Place> with <weapon usually Bomb>?",
    "<victim> was shot by <perpetrator>",
    "<victim>'s murder",
    "the <target> attack",
    "fire at|in <_owner>'s <target>",
    "<trigger is Murder> followed <_x>",
    "<perpetrator> blew <target> up",
    "<target> caught fire on <day is date>",
]
TOKENS = [
    "<perpetrator is Person> , ADJ* NOUN ... <trigger = VERB> <target>?",
    r"order? /[A-Z]-\d{1,3}(?:b|c)*/+ <weapon = ADJ? bomb|mine>",
    r"<victim = /(?i)(?P<a>\w)+\1?/> ( PUNCT|SYM? ) <_x usually Place>",
    "<trigger is Incident> ... the? <place>",
]
IMPLICATIONS = [
    "- {if: [e is Murder, e victim a, a worksFor b], then: b founder a}",
    "- if: a founder b, b worksFor c\n  then: c is a Company\n  confidence: 0.5",
]
REPORT = (
    "Rebels, angry men, bombed the bridge with a car bomb. The mayor was shot by a soldier. Order A-17 (b) came. "
    "The mayor works for the firm. Rebels murdered the mayor, and blew the depot up. The school caught fire on Monday."
)
TIMES = [
    "On Tuesday, 29 Feb. 1996 at 5:30 p.m. GMT and from 9 to 5 a.m. on May 3-5, '89 they went; two days later",
    "It will open next Easter, on Thanksgiving 2024, last Christmas Eve, every other week or each Monday at 0945",
    "In the third quarter of fiscal 1990, the year-earlier period, Q2 2021, the quarter ended June 30 and 2018/19",
    "For two and a half years, 3-5 million centuries ago, in the mid-1990s, the 5th century BC, AD 44 and last summer",
    "03/04/2020, 2020-02-30T23:59:01z, 3-Jan-90, the week of March 3 to 5 April 0001, a year earlier, 1990-95, tonight",
    "the following Friday of next week, last decade, nineteen eighty-four, the year two thousand, in the sixties",
]
AMOUNTS = [
    "It paid between $5 and $7.5 million CAD, about -€1.234,50, 3.2bn pounds, 5 to 7 cents or USD 1,00,000 and 12½%.",
    "Hundreds of thousands of people, half a dozen, two hundred and three million and a half tonnes, 1 1/2 km or more",
    "a.b[at]example[.]org or hxxps://x[.]org/a(b), 10.0.0.1, ::1, tel +44 20 7946 0958, 12 Mill Lane, Leeds",
]
QUESTIONS = [
    "Who does Mara Voss work for?",
    "Please tell me how many people were injured in the storm that hit Glasgow in April 2025?",
    "By whom was Tessaly Optics not bought?",
    "Which company's chairman took part in what happened to the Ashby bridge?",
    "How old is Ivo Brandt",
    "When did the flood take place?",
]
SKETCHES = [
    SKETCH,
    INCIDENTS,
    """namespace: "https://example.org/a#"
classes:
  Ship: &ship {label: vessel, members: {"urn:a:1": [Petrel]}, attributes: {weight: number}, formerly: Boat}
  Tanker: {is_a: [Ship, "schema:Product"], narrows: {carries: Oil}, part_of: Ship, iri: "urn:a:T"}
  Oil: {disjoint_with: Ship, examples: [Brent]}
events:
  Spill: {roles: {ship: {range: Ship, functional: true}, day: date}}
relations:
  carries: {domain: Ship, range: [Oil, Ship], inverse: carriedBy, is_a: near}
  near: {symmetric: true, transitive: yes, datatype: text}
domains:
  sea: {topic: [harbour], classes: Ship, events: Spill, relations: near}
""",
]
TERM_TABLES = [
    'id,term,parent,synonyms,definition\n1,Animal,,beast,Life\n2,Dog,1,"hound, pup",\n3,Cat,Animal|schema:Person,,\n',
    "level 1;level 2;level 3;examples\nAnimal;;;\n;Dog;;Rex|Fido\n;;Puppy;\n",
]
TERM_LIST = (
    'sep=,\nterm,class,id,synonyms,conditions\nMarigold,Ship,urn:a:1,"MV Marigold|Mari",with pier in sentence\n'
    'coal,Cargo,,,"not near price; zone title"\n'
)
SETTINGS = """threshold = 0.8
[llm]
endpoint = "http://[::1]:8080/v1"
budget = 10
[watch]
sources = [
  "inbox", 'ftp://example.org:21/a',
]
interval = 1e2
"""
DOCUMENTS = {
    "a.txt": "A title\n\nLIMA, 4 May 1989 (AFP) -- It rained.\n- one\n- two\n\na\tb | c\nd\te | f\n\nTHE END IS NEAR.",
    "a.csv": 'id,date,text\n1,14/03/2024,"It rained, and then it snowed."\n2,2024-01-02,It was dry.\n',
    "a.jsonl": '{"id": 1, "date": "3 May 2020", "text": "It is", "speakers": [{"name": "A", "start": 0, "end": 2}]}\n',
    "a.json": '{"data": {"a": {"body": "It rained.", "date": "2020-05"}, "b": {"body": "It snowed."}}}',
    "a": "From a@b Mon 10:00\nFrom: Reyes, Ana <a@b.org>\nMessage-ID: <1>\nSubject: Rain\n\nYes.\n> > Rain?\n--\nAna",
}


class Bench:
    """What the checks share: a folder for their files, and projects that are made on first use."""

    def __init__(self, folder):
        self.folder = folder

    def file(self, name, text):
        return saved(self.folder, name, text)

    @cached_property
    def news(self):
        project = Project.create(self.folder / "news")
        add(project, *NEWS)
        project.update()
        return project

    @cached_property
    def incidents(self):
        """A domain with no rules, and a report as it is analysed."""
        with Project.create(self.folder / "incidents", self.file("incidents.yaml", INCIDENTS)) as project:
            [analysis] = project._domains.analyses.of(Document("report", REPORT), keep=False)
            vectors = analysis.vectors()
            return project._domains.current()[1], replace(analysis, vectors=lambda: vectors)


def _rules(template, text, bench):
    text = template.replace("%s", json.dumps(text, ensure_ascii=False)) if template else text
    with suppress(ObieError):
        list_rules(bench.file("rules.yaml", text))
    domain, analysis = bench.incidents
    rules, implications = read_rules(text, "rules.yaml", domain.ontology)
    found = extract(analysis.document, [analysis], replace(domain, rules=rules, implications=implications))
    assert all(mention.span.text == REPORT[mention.span.start : mention.span.end] != "" for mention in found.mentions)


def _ontology(name, text, bench):
    report = check_ontology(file := bench.file(name, text))
    assert report.classes or report.faults
    if not report.faults:  # Editing and packing write any ontology in the YAML form.
        ontology = read_ontology(file)
        try:
            assert read_sketch(sketch_text(ontology, name), name).classes.keys() == ontology.classes.keys()
        except ObieError as error:
            raise AssertionError(f"The YAML form cannot hold it: {error}") from error


def _times(text, bench):
    parse = parse_text(text)
    for written_on in (None, "2024-02-29", "0001-01-01", "9999-12-31")[len(text) % 2 :: 2]:
        for time in find_times(parse, written_on):
            assert 0 <= time.tokens[0] < time.tokens[1] <= len(parse)
            assert TIMEX.fullmatch(time.value), time.value
            if day := re.match(r"\d{4}-\d\d-\d\d", time.value):
                assert date.fromisoformat(day[0])


def _amounts(text, bench):
    parse = parse_text(text)
    for amount in find_amounts(parse):
        assert 0 <= amount.tokens[0] < amount.tokens[1] <= len(parse)
        assert json.loads(json.dumps(amount.value, allow_nan=False))["number"] == amount.number
    assert all(0 <= address.start < address.end <= len(text) for address in find_addresses(text, parse))


def _term_list(text, bench):
    (bench.folder / "terms").mkdir(exist_ok=True)
    bench.file("terms/ships.csv", text)
    lists = TermLists(bench.folder / "terms", bench.folder / "cache", silent)
    lists.indexes(SHIPS, lists.digests())


def _labels(name, text, bench):
    bench.file("brat.txt", BRAT_TEXT)
    _assert_foreseen(str(item) for item in read_labelled([bench.file(name, text)], SHIPS) if isinstance(item, Fault))


def _documents(name, text, bench):
    documents, faults = read(bench.file(name, text))
    assert documents or faults
    assert all(0 <= zone.start < zone.end <= len(document.text) for document in documents for zone in document.zones)
    _assert_foreseen(faults)


def _assert_foreseen(faults):
    for fault in faults:
        assert "Error(" not in fault, fault[-200:]


@cache
def _annotations():
    return find(annotations(), lambda _: True, settings=settings(phases=[Phase.generate]))


def _exported(format):
    return [written([_annotations()], format).decode()]


class Parser(NamedTuple):
    samples: list | Callable
    check: Callable  # It may raise ObieError, and nothing else.


PARSERS = {
    "rules": Parser([RULES], partial(_rules, "")),
    "syntactic patterns": Parser(CLAUSES, partial(_rules, "- {event: Bombing, pattern: %s}")),
    "token patterns": Parser(TOKENS, partial(_rules, "- {event: Bombing, tokens: %s}")),
    "if-then rules": Parser(IMPLICATIONS, partial(_rules, "")),
    "YAML ontology": Parser(SKETCHES, partial(_ontology, "o.yaml")),
    "OBO": Parser([OBO], partial(_ontology, "o.obo")),
    "OWL functional syntax": Parser([AXIOMS], partial(_ontology, "o.ofn")),
    "OWL/XML": Parser([FILES["OWL/XML"].decode()], partial(_ontology, "o.owx")),
    "RDF": Parser([TURTLE, FILES["RDF/XML"].decode(), FILES["JSON-LD"].decode()], partial(_ontology, "o.rdf")),
    "LinkML": Parser([LINKML], partial(_ontology, "o.yaml")),
    "table of terms": Parser(TERM_TABLES, partial(_ontology, "o.csv")),
    "times": Parser(TIMES, _times),
    "amounts": Parser(AMOUNTS, _amounts),
    "dates": Parser(["2024-03-31T10:00:00+02:00", "Mon, 3rd of May '89 5pm", "14/03/2024"], lambda t, _: iso_date(t)),
    "term lists": Parser([TERM_LIST], _term_list),
    "conditions": Parser(['not with "a b"|c in the same sentence; zone: title'], lambda t, _: read_conditions(t)),
    "aliases": Parser(
        ["same:\n  - [IBM, Big Blue]\n  - Acme, Roadrunner Inc.\ndifferent:\n  - [Ann Lee, A. Lee]\n"],
        lambda text, _: read_aliases(text, "aliases.yaml", lambda name: name_words([name])),
    ),
    "settings": Parser([SETTINGS], lambda text, bench: read_settings(bench.file("obie.toml", text))),
    "brat": Parser([BRAT], partial(_labels, "brat.ann")),
    "CoNLL": Parser(
        ["-DOCSTART- O\n\n1\tThe\tO\n2\tMarigold\tB-Ship\n3\tII\tE-Ship\n", "The|O old|B-Dock pier|I-Dock\n"],
        partial(_labels, "a.conll"),
    ),
    "Label Studio": Parser(partial(_exported, "label-studio"), partial(_labels, "a.json")),
    "Prodigy": Parser(partial(_exported, "prodigy"), partial(_labels, "a.jsonl")),
    "inline XML": Parser(partial(_exported, "inline-xml"), partial(_labels, "a.xml")),
    "labelled lines": Parser(partial(_exported, "jsonl"), partial(_labels, "a.jsonl")),
    **{f"documents {name}": Parser([text], partial(_documents, name)) for name, text in DOCUMENTS.items()},
    "questions": Parser(QUESTIONS, lambda text, bench: bench.news.explore(update=False).ask(text)),
    "searches": Parser(
        ['"Norvane Labs" OR storm* -Leeds “Ashby bridge”'], lambda text, bench: bench.news.knowledge().search(text)
    ),
}


@cache
def samples_of(name):
    samples = PARSERS[name].samples
    return samples() if callable(samples) else samples


def accepts(name, text, bench):
    try:
        PARSERS[name].check(text, bench)
    except ObieError as error:
        assert all(fault.message for fault in error.faults) and str(error).encode()
        return False
    return True
