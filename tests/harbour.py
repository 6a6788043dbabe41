"""A small project of ships, which needs no encoder."""

from obie.annotations import Document

ONTOLOGY = """
classes:
  Vessel:
  Harbour:
  Cargo: {synonyms: [grain, timber, coal]}
events:
  Mishap:
  Collision: {is_a: Mishap, roles: {rammer: Vessel, target: Vessel}}
  Delivery: {roles: {carrier: Vessel, cargo: Cargo}}
"""
RULES = """
- {event: Collision, pattern: <rammer is Vessel> struck|rammed <target is Vessel>}
- {event: Delivery, pattern: <carrier is Vessel> unloaded|delivered <cargo is Cargo>}
"""
SHIPS = ("Norvik", "Tessaly", "Brumio", "Caldera", "Ostrava", "Velmar", "Quillon", "Zembla")


def harbour(make_project, *texts):
    project = make_project(ONTOLOGY, RULES)
    (project.folder / "terms").mkdir()
    (project.folder / "terms" / "Vessel.csv").write_text("\n".join(["term", *SHIPS]))
    add(project, *texts)
    return project


def add(project, *texts):
    """A text may start with its date and a colon. Ids count on from d0."""
    first = project.count_documents()
    dated = (text.split(": ", 1) if text[:4].isdigit() else (None, text) for text in texts)
    project.add(*(Document(f"d{first + n}", text, date) for n, (date, text) in enumerate(dated)))
