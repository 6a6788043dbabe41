import json
import signal
import subprocess
import sys

import pytest
from hypothesis import settings

from obie import Document, Project

# A shell starts a background job with Ctrl-C ignored, and the servers that the tests stop would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

INCIDENTS = """
classes:
  Person: {disjoint_with: Organization, synonyms: [rebel, mayor, judge, soldier]}
  Organization:
  Company: Organization
  Place:
  Facility: {synonyms: [bridge, depot, school, embassy]}
  Weapon:
  Gun: Weapon
  Explosive: Weapon
  Bomb: Explosive
  VehicleBomb: {is_a: Bomb, synonyms: car bomb}
  Symptom: {synonyms: [fever, cough, rash, headache]}
  Order:
events:
  Incident:
    roles: {perpetrator: Person, victim: Person, target: Facility, weapon: Weapon, place: Place, day: date}
  Bombing: Incident
  Murder: Incident
  Retaliation: {roles: {cause: Incident, response: Incident}}
relations:
  worksFor: {domain: Person, range: Organization}
  founder: {domain: Organization, range: Person}
"""


@pytest.fixture
def make_project(tmp_path):
    """Makes a project from the text of an ontology and of rules."""
    projects = []

    def make(ontology=INCIDENTS, rules="", seeds=None, **options):
        file = tmp_path / f"ontology{len(projects)}.yaml"
        file.write_text(ontology, encoding="utf-8")
        projects.append(project := Project.create(tmp_path / f"project{len(projects)}", file, **options))
        (project.folder / "rules.yaml").write_text(rules, encoding="utf-8")
        for name, terms in (seeds or {}).items():
            project.seed(name, *terms)
        return project

    yield make
    for project in projects:
        project.close()


@pytest.fixture
def incidents(make_project):
    rules = """
- {event: Bombing, pattern: <weapon is Explosive> exploded}
- {event: Bombing, pattern: "<perpetrator>? bombed|blew_up <target is Facility>"}
- {event: Murder, pattern: "<perpetrator>? murdered <victim>"}
"""
    return make_project(rules=rules)


@pytest.fixture
def jsonl(tmp_path):
    def write(records, name="input.jsonl"):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def obie(tmp_path):
    """Runs the command line as a user would, and checks its exit status."""

    def run(*arguments, status=0, env=None):
        command = [sys.executable, "-m", "obie", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=tmp_path, env=env, check=False)
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def make_collection(tmp_path):
    """Makes a project with the core ontology, and documents from a mapping of ids to texts or to texts and dates."""
    projects = []

    def make(texts):
        projects.append(project := Project.create(tmp_path / f"collection{len(projects)}"))
        project.add(*(Document(id_, *([own] if isinstance(own, str) else own)) for id_, own in texts.items()))
        return project

    yield make
    for project in projects:
        project.close()
