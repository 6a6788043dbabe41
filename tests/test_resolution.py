"""Resolving a little at a time gives what resolving all at once does, and touches little."""

import random

from harbour import SHIPS, harbour

from obie import Document
from obie.collection import reach

CARGOES = "grain", "timber"


def reports(count, ships, days):
    chance = random.Random(0)
    forms = *["The {} has delivered {cargo} on {} May 2024."] * 3, "The {} has unloaded {cargo}."
    return [
        Document(
            f"r{n}",
            chance.choice(forms).format(chance.choice(ships), chance.randint(1, days), cargo=chance.choice(CARGOES)),
            f"2024-05-{chance.randint(1, 28):02}",
        )
        for n in range(count)
    ]


def grouping(project):
    """Each member with the first of its thing, its doubt and, for a story, its block."""
    query = """SELECT document, labels, thing, doubt, iif(kind = 'story', block, NULL)
        FROM members JOIN sources ON sources.number = source ORDER BY 1, 2"""
    firsts = {}
    return [(*row[:2], firsts.setdefault(row[2], row[:2]), *row[3:]) for row in project._database.execute(query)]


def test_any_order_of_arrival_and_removal_gives_the_same_incidents_copies_and_stories(make_project):
    documents, at_once, by_turns = reports(46, SHIPS[:1], 6), harbour(make_project), harbour(make_project)
    at_once.add(*documents[:40])
    at_once.update()
    shuffled = random.Random(1).sample(documents, len(documents))
    for start in range(0, len(shuffled), 2):
        by_turns.add(*shuffled[start : start + 2])
        by_turns.update()
    for document in documents[40:]:
        by_turns.remove(document.id)
    assert 4 < at_once.knowledge().incidents().total < 30
    assert grouping(by_turns) == grouping(at_once)


def test_a_new_report_has_only_its_own_incident_grouped_again(make_project, monkeypatch):
    """The undated reports link those of all the days."""
    project, reached, border, whole = harbour(make_project), [], [], reach.Reach.linked_groups
    project.add(*reports(40, SHIPS[:1], 20))
    project.update()

    def linked_groups(self, seeds):
        groups = whole(self, seeds)
        reached.extend(member for member in self.reached if member.kind == "incident")
        border.extend(self._border)
        return groups

    monkeypatch.setattr(reach.Reach, "linked_groups", linked_groups)
    project.add(Document("new", "The Norvik has delivered grain on 27 May 2024.", "2024-05-28"))
    project.update()
    assert 1 <= len(reached) < len(border)
