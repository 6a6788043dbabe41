"""What the table of incidents holds once roles have been taught."""

import re

import pytest

from obie import Document, Project

ONTOLOGY = """
classes:
  Organization:
  Product:
  Hazard:
events:
  Recall:
    roles: {company: Organization, product: Product, hazard: Hazard, units: integer, date: date}
"""
NOTICES = [
    ("Brightnest Inc.", "electric kettles", "fire hazard"),
    ("Tolliver Ltd", "strollers", "fall hazard"),
    ("Voltara Corp.", "power banks", "fire hazard"),
    ("Halden Tools Inc.", "pressure washers", "explosion hazard"),
    ("Pippin Toys Ltd", "rattles", "safety hazard"),
    ("Stepsure Inc.", "ladders", "fall hazard"),
]
COMPANIES, PRODUCTS, HAZARDS = ("|".join(map(re.escape, column)) for column in zip(*NOTICES, strict=True))
RIGHT = {
    "role": {"product": PRODUCTS, "company": COMPANIES, "hazard": HAZARDS, "units": r"\d,000"},
    "type": {"Recall": "recalled"},
}


def answer(question, texts):
    key = "role" if "role" in question else "type"
    for label, words in RIGHT[key].items():
        for found in re.finditer(words, texts[question["document"]]):
            if found.start() < question["end"] <= found.end():
                return {"answer": "fix", key: label, "start": found.start(), "end": found.end()}
    return {"answer": "no"}


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recalls")
    (folder / "recalls.yaml").write_text(ONTOLOGY)
    texts = {
        f"n{n}": f"{company} recalled {n},000 {product} because of a {hazard}. The mayor thanked the shops."
        for n, (company, product, hazard) in enumerate(NOTICES, 2)
    }
    with Project.create(folder / "project", folder / "recalls.yaml") as project:
        project.add(*(Document(id_, text) for id_, text in texts.items()))
        project.seed("Recall", "recall")
        project.seed("Hazard", "hazard")
        lesson = project.teach(focus="Recall")
        for _ in range(24):
            if question := lesson.question():
                lesson.answer(answer(question.to_json(), texts))
        lesson.finish()
        yield project


def slots(project, text):
    found = project.extract_text(text).templates
    return [{role: [names[0] for names in own] for role, own in template.slots.items()} for template in found]


def test_counts_and_dates_stay_and_are_no_part_of_other_fillers(taught):
    [template] = taught.extract_text("Wexley Inc. recalled 9,000 wooden toys on 3 May 2025.").templates
    assert {filler.role: filler.value or filler.names[0] for filler in template.fillers} == {
        "company": "Wexley Inc.",
        "product": "wooden toys",
        "units": {"number": 9000},
        "date": "2025-05-03",
    }


def test_a_denied_event_makes_no_incident(taught):
    assert slots(taught, "Wexley Inc. will not recall its blenders. The blenders pose a fire hazard.") == []


def test_two_companies_recalls_are_two_incidents(taught):
    found = slots(taught, "Wexley Inc. recalled 9,000 toasters. Thornbury Ltd recalled 4,000 bicycles.")
    assert [(own["company"], own["units"]) for own in found] == [
        (["Wexley Inc."], ["9,000"]),
        (["Thornbury Ltd"], ["4,000"]),
    ]


def test_a_dateline_fills_no_role_and_says_nothing(taught):
    text = "TORONTO, Oct 28 - Calderune Holdings said on Tuesday it had recalled 4,000 bicycles."
    [event] = taught.extract_text(text).events
    assert event.source.span.text == "Calderune Holdings"
    assert min(argument.filler.span.start for argument in event.arguments) >= text.index("Calderune")


def test_a_seed_finds_the_whole_of_its_phrase(make_project):
    project = make_project(ONTOLOGY, seeds={"Recall": ["recall"], "Hazard": ["hazard"]})
    project.add(Document("a", "Wexley Inc. recalled 900 children's coats because of an entrapment hazard."))
    [template] = next(iter(project.facts())).templates
    assert template.slots["hazard"] == [["entrapment hazard"]]
    assert template.slots["units"] == [["900"]]
