"""What the labels say of each word, in the one form that fine-tuning learns from."""

from __future__ import annotations

from obie.domain.learned import MENTION, PARTICIPANT, TIME, TRIGGER
from obie.language.parse import Tokens
from obie.learning.lessons import Lesson
from obie.learning.links import labelled_relations
from obie.learning.templates import filler_places, incident_places


def marks_of(lesson: Lesson) -> list[set[str]]:
    marks: list[set[str]] = [set() for _ in lesson.parse.words]

    def mark(tokens: Tokens, name: str, edges: str = "") -> None:
        for token in range(*tokens):
            marks[token].add(name)
        if edges:
            marks[tokens[0]].add(f"opens {edges}")
            marks[tokens[1] - 1].add(f"closes {edges}")

    for kind in (MENTION, TRIGGER, PARTICIPANT, TIME):
        for tokens, type_ in lesson.spans(kind):
            mark(tokens, f"{kind} {type_}", kind)
    for _, _, role, (tokens, _) in lesson.arguments:
        mark(tokens, f"role {role}")
    for type_, pairs in labelled_relations(lesson):
        for subject, object_ in (
            pair for pair in pairs if len({lesson.parse.sentence_of(end[0]) for end in pair}) == 1
        ):
            mark(subject, f"subject {type_}")
            mark(object_, f"object {type_}")
    for prefix, places in (("filler", filler_places(lesson)), ("incident", incident_places(lesson))):
        for tokens, names in places.items():
            for name in names:
                mark(tokens, f"{prefix} {name}", "filler")
    return marks
