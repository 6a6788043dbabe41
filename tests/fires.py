"""A domain that needs no encoder, and short reports in it."""

from obie import Document

ONTOLOGY = """
classes:
  Site: {synonyms: [factory, warehouse, depot]}
events:
  Fire: {synonyms: blaze, roles: {site: Site}}
"""
RULES = "- {name: gutted, event: Fire, pattern: <trigger is Fire> gutted <site>}\n"

# Run in a worker before it reads, this makes a document's own words its undoing.
MISHAPS = """
import os, pathlib, signal
from obie.runs.reader import Reader

def extract(self, document, whole=Reader.extract):
    if "raise" in document.text:
        raise MemoryError
    if "die once" in document.text and not (mark := pathlib.Path(document.metadata["mark"])).exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    if "die always" in document.text:
        os.kill(os.getpid(), signal.SIGKILL)
    return whole(self, document)

Reader.extract = extract
"""


def reports(count):
    sites = "factory", "warehouse", "depot"
    return [
        Document(f"r{n:03}", f"A blaze gutted the {sites[n % 3]} on Monday, {n} said.", "2025-03-12", {"n": n})
        for n in range(count)
    ]


def as_records(documents):
    return [{"id": d.id, "text": d.text, "date": d.date, **d.metadata} for d in documents]
