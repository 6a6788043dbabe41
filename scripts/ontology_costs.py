"""Times the commands on a generated ontology in each format. Usage: ontology_costs.py [CLASSES] [FORMAT...]"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from pyoxigraph import RdfFormat, parse, serialize

_TURTLE = """@prefix : <https://example.org/big#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:C0 a owl:Class .
"""
_OWL_XML = (
    '<Declaration><Class IRI="#C{0}"/></Declaration>'
    '<SubClassOf><Class IRI="#C{0}"/><Class IRI="#C{1}"/></SubClassOf>'
    + "".join(
        f'<AnnotationAssertion><AnnotationProperty abbreviatedIRI="{link}"/><IRI>#C{{0}}</IRI>'
        f"<Literal>{{{place}}}</Literal></AnnotationAssertion>\n"
        for place, link in enumerate(("rdfs:label", "skos:altLabel", "rdfs:comment"), 2)
    )
)
_AXIOMS = """Declaration(Class(:C{0})) SubClassOf(:C{0} :C{1}) AnnotationAssertion(rdfs:label :C{0} "{2}")
AnnotationAssertion(skos:altLabel :C{0} "{3}") AnnotationAssertion(rdfs:comment :C{0} "{4}")
"""
FORMS = {
    "ttl": (
        _TURTLE,
        ':C{0} a owl:Class ; rdfs:subClassOf :C{1} ; rdfs:label "{2}" ; skos:altLabel "{3}" ; rdfs:comment "{4}" .\n',
        "",
    ),
    "owx": ('<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="urn:big">', _OWL_XML, "</Ontology>"),
    "ofn": ("Prefix(:=<https://example.org/big#>) Ontology(\n", _AXIOMS, ")"),
    "obo": (
        "[Term]\nid: C0\n",
        '\n[Term]\nid: C{0}\nis_a: C{1}\nname: {2}\nsynonym: "{3}" EXACT []\ndef: "{4}" []\n',
        "",
    ),
    "yaml": ("classes:\n  C0:\n", "  C{0}: {{is_a: C{1}, label: {2}, synonyms: [{3}], definition: {4}}}\n", ""),
    "linkml": (
        "id: urn:big\nclasses:\n  C0:\n",
        "  C{0}: {{is_a: C{1}, title: {2}, aliases: [{3}], description: {4}}}\n",
        "",
    ),
    "csv": ("term,parent,label,synonyms,definition\nC0\n", "C{0},C{1},{2},{3},{4}\n", ""),
}
FROM_TURTLE = {"rdf": RdfFormat.RDF_XML, "jsonld": RdfFormat.JSON_LD}


def generated(form: str, classes: int) -> bytes:
    """Each class has a parent, a label, a synonym and a definition."""
    if form in FROM_TURTLE:
        return serialize(parse(generated("ttl", classes), RdfFormat.TURTLE), format=FROM_TURTLE[form])
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghiklmnoprstu", k=7)) for _ in range(20_000)]
    head, entry, tail = FORMS[form]
    rows = (
        (n, chance.randrange(n), *(" ".join(chance.choices(words, k=k)) for k in (2, 3, 10))) for n in range(1, classes)
    )
    return (head + "".join(entry.format(*row) for row in rows) + tail).encode()


def cost(*arguments: object) -> str:
    command = [sys.executable, "-m", "obie", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss >> 10} MiB{', FAILED' * bool(status)}"


def main(classes: str = "100000", *forms: str) -> None:
    for form in forms or (*FORMS, *FROM_TURTLE):
        with tempfile.TemporaryDirectory() as scratch:
            file, project = Path(scratch, "big"), Path(scratch, "project")
            file.write_bytes(generated(form, int(classes)))
            costs = {"init": cost("init", project, "--ontology", file), "seed": cost("seed", project, "C7", "word")}
            if form in ("ttl", "yaml"):
                costs["rename"] = cost("ontology", "rename", project, "C7", "Seventh")
            print(form, *(f"{command}: {figure}" for command, figure in costs.items()), sep="; ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
