"""Rules, and the YAML file that people write them in."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from obie.domain.clause_patterns import parse_syntactic
from obie.domain.implications import Implication, read_implication
from obie.domain.patterns import TRIGGER, Slot, SyntacticPattern, TokenPattern, parse_tokens
from obie.domain.verdicts import Ruling
from obie.faults import ObieError, did_you_mean
from obie.language.realis import MODALITIES, TENSES
from obie.located import Located, read_yaml
from obie.ontology import Ontology
from obie.ontology.vocabularies import DATATYPES

RULE_CONFIDENCE = 0.85
_KINDS = ("mention", "event", "relation")
_KEYS = ("name", *_KINDS, "pattern", "tokens", "roles", "when", "confidence", "tests")
_CONDITIONS = {
    "voice": ("active", "passive"),
    "form": ("verb", "gerund", "noun", "adjective"),
    "negated": ("true", "false"),
    "tense": TENSES,
    "modality": MODALITIES,
}


@dataclass(frozen=True, slots=True)
class RuleTest:
    text: str
    expected: frozenset[tuple[str, str]] | None  # each slot's name with a filler's text; None for no match
    place: str


@dataclass(frozen=True, slots=True)
class Rule:
    name: str
    kind: str  # "mention", "event" or "relation"
    type: str
    pattern: SyntacticPattern | TokenPattern
    roles: Mapping[str, str]  # by slot: an event's role, "subject" or "object" of a relation, or "mention"
    conditions: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    confidence: float = RULE_CONFIDENCE
    tests: tuple[RuleTest, ...] = ()
    origin: str = ""


def slot_range(ontology: Ontology, kind: str, type_: str, role: str | None) -> tuple[str, ...]:
    """The classes or datatype that the ontology allows in a rule's slot."""
    if kind == "mention" or not role:
        return ()
    if kind == "relation":
        return ontology.properties[type_].domain if role == "subject" else ontology.values_of(type_)
    return ontology.values_of(role, type_)


def read_rules(text: str, file: str, ontology: Ontology) -> tuple[tuple[Rule, ...], tuple[Implication, ...]]:
    """The rules that read text, and the if-then rules that read facts."""
    root, implications = read_yaml(text, file), []
    rules: dict[str, Rule] = {}
    for number, item in enumerate(root.items(), 1):
        if not item.is_mapping:
            item.fault("A rule is a list item with keys, such as `- event: Fire` and `pattern: fire at <site>`.")
        elif any(key.text() in ("if", "then") for key, _ in item.entries()):
            own = item.fields(("name", "if", "then", "confidence"))
            name, confidence = (
                own["name"].text() or f"#{number}",
                1 if own["confidence"].is_empty else _confidence(own["confidence"]),
            )
            implications.append(read_implication(own["if"], own["then"], name, confidence, ontology))
        elif rule := _rule(item, f"#{number}", ontology):
            if rule.name in rules:
                item.fault(f'Another rule is named "{rule.name}". Rename one.')
            rules[rule.name] = rule
    root.raise_faults()
    return tuple(rules.values()), tuple(filter(None, implications))


@contextmanager
def _faults_at(where: Located) -> Iterator[None]:
    try:
        yield
    except ObieError as error:
        where.fault(str(error))


def _rule(item: Located, default_name: str, ontology: Ontology) -> Rule | None:
    for key, _ in item.entries():
        if key.text() in (*_CONDITIONS, "rules"):
            fix = "The file is a bare list of rules." if key.text() == "rules" else "Put it under `when:`."
            key.fault(f'"{key.text()}" does not belong here. {fix}')
            return None
    fields = item.fields(_KEYS)
    kinds, notations = ([key for key in keys if not fields[key].is_empty] for keys in (_KINDS, ("pattern", "tokens")))
    conditions, confidence = _conditions(fields["when"]), _confidence(fields["confidence"])
    if len(kinds) != 1 or len(notations) != 1:
        item.fault(
            "A rule needs one of mention, event and relation to say what it finds, and one of pattern and tokens."
        )
        return None
    kind, written = kinds[0], fields[notations[0]]
    type_ = pattern = None
    with _faults_at(fields[kind]):
        type_ = {"mention": ontology.class_named, "event": ontology.event_named, "relation": ontology.relation_named}[
            kind
        ](fields[kind].text())
    with _faults_at(written):
        parse = parse_syntactic if notations[0] == "pattern" else parse_tokens
        pattern = _with_classes(parse(written.text()), ontology)
    if not type_ or not pattern:
        return None
    roles = _roles(kind, type_, pattern, fields["roles"], written, ontology)
    for slot in pattern.slots:
        wanted, allowed = set(slot.hard) - set(DATATYPES), slot_range(ontology, kind, type_, roles.get(slot.name))
        below = [set().union(*map(ontology.descendants, set(side) - set(DATATYPES))) for side in (wanted, allowed)]
        if all(below) and below[0].isdisjoint(below[1]):
            written.fault(f"<{slot.name}> can never be filled: the ontology wants {' or '.join(allowed)} there.")
    name = fields["name"].text() or default_name
    tests = tuple(_test(test, pattern) for test in fields["tests"].items())
    return Rule(name, kind, type_, pattern, roles, conditions, confidence, tests, f"rule {name}: {written.text()}")


def _with_classes(pattern: SyntacticPattern | TokenPattern, ontology: Ontology) -> SyntacticPattern | TokenPattern:
    def named(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name if name in DATATYPES else ontology.class_named(name) for name in names)

    def resolved(slot: Slot) -> Slot:
        slot = replace(slot, hard=named(slot.hard), soft=named(slot.soft), owner=slot.owner and resolved(slot.owner))
        if slot.name == TRIGGER and not slot.shape and not (slot.hard and set(slot.hard) <= set(ontology.events)):
            raise ObieError("The trigger slot needs an event class, as in <trigger is SomeEvent>.")
        return slot

    if isinstance(pattern, TokenPattern):
        return TokenPattern(tuple(resolved(part) if isinstance(part, Slot) else part for part in pattern.parts))
    trigger, other = (
        pattern.trigger and resolved(pattern.trigger),
        pattern.other and _with_classes(pattern.other, ontology),
    )
    assert not isinstance(other, TokenPattern)
    return replace(pattern, phrases=tuple(map(resolved, pattern.phrases)), trigger=trigger, other=other)


def _roles(
    kind: str,
    type_: str,
    pattern: SyntacticPattern | TokenPattern,
    given: Located,
    written: Located,
    ontology: Ontology,
) -> dict[str, str]:
    """A slot fills the role that it is named after. One whose name starts with "_" is only context."""
    slots = [slot.name for slot in pattern.slots if not slot.name.startswith("_")]
    wanted = {name: (name, written) for name in slots}
    for key, value in given.entries():
        if key.text() not in wanted:
            key.fault(f"The pattern has no slot <{key.text()}>.{did_you_mean(key.text(), slots)}")
        wanted[key.text()] = value.text(), value
    roles = {}
    if kind == "event":
        for slot, (role, where) in wanted.items():
            with _faults_at(where):
                roles[slot] = ontology.role_named(type_, role)
    elif kind == "relation":
        roles = {slot: role for slot, (role, _) in wanted.items()}
        if sorted(roles.values()) != ["object", "subject"]:
            written.fault('A relation needs the slots <subject> and <object>. Start any other slot\'s name with "_".')
    else:
        roles = dict.fromkeys(slots, "mention")
        if len(slots) != 1 and (slots or isinstance(pattern, SyntacticPattern)):
            written.fault('A mention rule needs one slot, for the mention. Start any other slot\'s name with "_".')
    return roles


def _conditions(when: Located) -> dict[str, tuple[str, ...]]:
    conditions = {}
    for name, given in when.fields(_CONDITIONS).items():
        values = tuple({"yes": "true", "no": "false"}.get(text.lower(), text.lower()) for text, _ in given.texts())
        for value in set(values).difference(_CONDITIONS[name]):
            given.fault(f'The condition {name} cannot be "{value}".{did_you_mean(value, _CONDITIONS[name])}')
        if values:
            conditions[name] = values
    return conditions


def _confidence(given: Located) -> float:
    try:
        confidence = float(given.text() or RULE_CONFIDENCE)
    except ValueError:
        confidence = 0
    if not 0 < confidence <= 1:
        given.fault(f'A confidence is a number above 0 and up to 1, such as 0.8, not "{given.text()}".')
    return confidence


def _test(test: Located, pattern: SyntacticPattern | TokenPattern) -> RuleTest:
    fields = test.fields(("text", "finds")) if test.is_mapping else None
    if not fields or fields["text"].is_empty or fields["finds"].is_empty:
        test.fault("A test needs `text:` and `finds:`, which is each slot's filler, or the word nothing.")
        return RuleTest("", None, test.place)
    text, finds = fields["text"].text(), fields["finds"]
    if not finds.is_mapping and [text for text, _ in finds.texts()] == ["nothing"]:
        return RuleTest(text, None, test.place)
    names = [*(slot.name for slot in pattern.slots), TRIGGER, "mention"]
    for key, _ in finds.entries():
        if key.text() not in names:
            key.fault(f"The pattern has no slot <{key.text()}>.{did_you_mean(key.text(), names)}")
    expected = frozenset((key.text(), filler.text()) for key, value in finds.entries() for filler in value.items())
    return RuleTest(text, expected, test.place)


def rule_of(ruling: Ruling) -> Rule:
    """A pattern that a person gave a role."""
    assert ruling.event and ruling.label
    pattern = parse_syntactic(ruling.pattern)
    roles = {slot.name: ruling.label for slot in pattern.slots}
    return Rule(
        ruling.pattern, "event", ruling.event, pattern, roles, origin=f"rule that you approved: {ruling.pattern}"
    )
