"""One template for each incident: reports are merged unless time, place, participants or topic tell them apart."""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Sequence
from dataclasses import replace

from obie.annotations import Annotations, Filler, Mention, Span, values_agree
from obie.domain.learned import FILLER, INCIDENT, SAME, TRIGGER, Domain
from obie.extraction.answers import ORIGIN
from obie.extraction.reports import Report, is_record
from obie.extraction.scenarios import REACH, as_part_of, implied_events, refined, spread, wholes_of
from obie.extraction.variants import name_words, shortens
from obie.language.dictionary import word_forms

_OPEN_INCIDENTS = 20  # A report may belong to any of so many latest incidents.
_FAINT = 0.3  # of the confidence of a role's surest filler
_AROUND = 100  # Those are looked for among so many reports on either side.


class Incidents:
    def __init__(self, found: Annotations, topics: Sequence[int], domain: Domain) -> None:
        """`topics` are the offsets at which the document turns to another story."""
        self.found, self.topics, self.domain, self.ontology = found, sorted(topics), domain, domain.ontology
        self.is_learned = has_learned_templates(domain)
        self.typed = sorted((mention for mention in found.mentions if mention.type), key=lambda mention: mention.span)
        self._told: list[tuple[int, int]] = []  # where each report so far starts, and its incident's number
        own = [verdict for verdict in domain.verdicts if verdict.document == found.document.id]
        denied = (v.spans[0].find(found.document.text) for v in own if v.task == FILLER and not v.label)
        self.no_fillers = {Span(*place, found.document.text[slice(*place)]) for place in denied if place}
        answers = (verdict for verdict in own if verdict.task == SAME)
        located = (([anchor.find(found.document.text) for anchor in v.spans], bool(v.label)) for v in answers)
        self.answers = {(one, other): is_same for (one, other), is_same in located if one and other}

    def of(self, reports: Iterable[Report]) -> list[Report]:
        types = {mention.span: mention.type or "" for mention in self.typed}
        ordered = [refined(report, types, self.ontology) for report in sorted(reports, key=lambda r: min(r.anchors))]
        incidents: list[Report] = []
        # A report with no fillers cannot be told from its neighbours, and a related event needs its scenario's anchor.
        for report in sorted(ordered, key=lambda r: (bool(self._wholes(r)), not r.template.fillers)):
            self._place(report, incidents)
        used = {self._thing(filler.span) for incident in incidents for filler in incident.template.fillers}
        incidents = [self._completed(incident, used) for incident in incidents]
        return sorted((i for i in incidents if is_record(i, self.ontology)), key=lambda incident: min(incident.anchors))

    def _place(self, report: Report, incidents: list[Report]) -> None:
        wholes = self._wholes(report)
        at = bisect_left(self._told, (start := min(report.anchors).start, 0))
        around = sorted({number for _, number in self._told[max(at - _AROUND, 0) : at + _AROUND]})
        nearest = sorted(around, key=lambda number: _remoteness(incidents[number], report))[:_OPEN_INCIDENTS]
        options = []
        for rank, number in enumerate(nearest):
            incident = incidents[number]
            is_part = self.ontology.is_a(incident.template.type, *wholes)
            own = as_part_of(report, incident.template.type, self.ontology) if is_part else report
            said = self._answer(incident, own)
            if said or (said is None and self._may_be_one(incident, own, is_part)):
                options.append(((bool(said), _shared(incident, own), -rank), number, own, is_part))
        if options:
            _, number, own, is_part = max(options, key=lambda option: option[0])
            incidents[number] = self._merged(incidents[number], own, is_part)
            insort(self._told, (start, number))
            return
        # "A car bomb killed three" tells of a bombing, though no word for one is used.
        beside = (m.type or "" for m, _ in self._near(report) if report.template.evidence.sentence.contains(m.span))
        implied = {event for type_ in beside for event in implied_events(type_, sorted(wholes), self.ontology)}
        report = as_part_of(report, implied.pop(), self.ontology) if len(implied) == 1 else report
        insort(self._told, (start, len(incidents)))
        incidents.append(
            replace(report, template=replace(report.template, fillers=_merged_fillers(report.template.fillers)))
        )

    def _wholes(self, report: Report) -> set[str]:
        return wholes_of(report.template.type, self.ontology)

    def _answer(self, incident: Report, report: Report) -> bool | None:
        def holds(side: Report, place: tuple[int, int]) -> bool:
            return any(anchor.overlaps(Span(*place, "")) for anchor in side.anchors)

        said = [
            is_same
            for pair, is_same in self.answers.items()
            if any(holds(incident, one) and holds(report, other) for one, other in (pair, pair[::-1]))
        ]
        return said[-1] if said else None

    def _may_be_one(self, incident: Report, report: Report, is_part: bool) -> bool:
        ontology, telling = self.ontology, self.domain.learned.telling_roles
        ours, theirs, shared = incident.template, report.template, _shared(incident, report)
        if not ontology.on_one_line(ours.type, theirs.type) or (report.is_new and not is_part):
            return False
        if not shared and self._topic(min(report.anchors)) not in map(self._topic, incident.anchors):
            return False
        if is_part:  # Its deaths and arrests may come on another day and in another place.
            return True
        if incident.days and report.days and not any(values_agree(a, b) for a in incident.days for b in report.days):
            return False
        # A judge's fillers come sentence by sentence. Two sentences with triggers of their own are two reports.
        is_retold = FILLER in self.domain.taught.judges and ours.triggers and theirs.triggers
        is_pooled = self.is_learned and not (is_retold and set(ours.triggers).isdisjoint(theirs.triggers))
        overlaps = [a.may_overlap(b) for a in incident.places for b in report.places]
        for role in {filler.role for filler in theirs.fillers}:
            # One place has many names, from its street to its country. The gazetteer or a shared participant tells.
            is_place = any(map(ontology.is_place, ontology.range_of(role, theirs.type)))
            is_lenient = is_pooled or (is_place and (any(overlaps) if overlaps else shared))
            sides = [
                [f for f in side.fillers if f.role == role and (role in telling or _is_named(f))]
                for side in (ours, theirs)
            ]
            is_clash = all(sides) and not any(_are_one(a, b) for a in sides[0] for b in sides[1])
            if is_clash and (ontology.properties[role].functional or role in telling or not is_lenient):
                return False
        return True

    def _merged(self, incident: Report, report: Report, is_part: bool) -> Report:
        ours, theirs = incident.template, report.template
        template = replace(
            ours,
            type=theirs.type if self.ontology.is_a(theirs.type, ours.type) else ours.type,
            fillers=_merged_fillers((*ours.fillers, *theirs.fillers)),
            confidence=ours.confidence if is_part else max(ours.confidence, theirs.confidence),
            realis="actual" if theirs.realis == "actual" and not is_part else ours.realis,
            triggers=tuple(sorted({*ours.triggers, *theirs.triggers})),
        )
        days = incident.days if is_part and incident.days else incident.days | report.days
        return Report(template, (*incident.anchors, *report.anchors), days, incident.places | report.places)

    def _completed(self, incident: Report, used: set[object]) -> Report:
        """With its date and, where incidents hang on triggers, the fillers that the text suggests for empty roles."""
        template = incident.template
        more: tuple[Filler, ...] = ()
        is_open = not self.is_learned or TRIGGER in self.domain.taught.judges
        if template.triggers and is_open and not self.domain.learned.committees:
            near = ((m, gap) for m, gap in self._near(incident) if m.span not in self.no_fillers)
            free = [(mention, gap) for mention, gap in near if self._thing(mention.span) not in used]
            more = tuple(spread(incident, free, self.found, self.ontology))
            used.update(self._thing(filler.span) for filler in more)
        if FILLER in self.domain.taught.judges:
            template = replace(template, fillers=_without_faint(template.fillers))
        date, fillers = max(sorted(incident.days), key=len, default=None), (*template.fillers, *more)
        telling = {filler.role for filler in fillers if not self._only_names_role(filler)}
        fillers = tuple(f for f in fillers if f.role not in telling or not self._only_names_role(f))
        return replace(incident, template=replace(template, fillers=fillers, date=date))

    def _only_names_role(self, filler: Filler) -> bool:
        """That the company was "the company" says nothing beside its name."""
        label = self.ontology.properties[filler.role].label
        return filler.evidence.origin != ORIGIN and all(label in word_forms(name) for name in filler.names)

    def _near(self, report: Report) -> list[tuple[Mention, int]]:
        """The typed mentions within its reach and its topic, each with its distance."""
        ends = min(report.anchors).start - REACH, max(report.anchors).end + REACH
        first, stop = (bisect_left(self.typed, at, key=lambda mention: mention.span.start) for at in ends)
        topics = set(map(self._topic, report.anchors))
        return [(m, _distance(report, m.span.start)) for m in self.typed[first:stop] if self._topic(m.span) in topics]

    def _thing(self, span: Span) -> object:
        return id(entity) if (entity := self.found.entity_at(span)) else span

    def _topic(self, span: Span) -> int:
        return bisect_right(self.topics, span.start)


def has_learned_templates(domain: Domain) -> bool:
    committees = domain.learned.committees
    return FILLER in domain.taught.judges or any(
        committees[task].well_taught for task in (FILLER, INCIDENT) if task in committees
    )


def _without_faint(fillers: Sequence[Filler]) -> tuple[Filler, ...]:
    """A judge's faint guess is better than an empty cell, but no match for a sure filler of the same role."""
    surest = {filler.role: filler.confidence for filler in sorted(fillers, key=lambda filler: filler.confidence)}
    return tuple(filler for filler in fillers if filler.confidence >= _FAINT * surest[filler.role])


def _remoteness(incident: Report, report: Report) -> tuple[bool, bool, int]:
    """A text goes on with what it has brought up, so what is told in a later sentence comes last."""
    sentence, start = report.template.evidence.sentence, min(report.anchors).start
    return (
        not any(map(sentence.contains, incident.anchors[-_AROUND:])),
        incident.anchors[0].start > start,
        _distance(incident, start),
    )


def _distance(report: Report, offset: int) -> int:
    return min(abs(offset - anchor.start) for anchor in report.anchors[-_OPEN_INCIDENTS:])


def _are_one(filler: Filler, other: Filler) -> bool:
    if isinstance(filler.value, str) and isinstance(other.value, str):
        return values_agree(filler.value, other.value)
    if filler.value and other.value:
        return filler.value == other.value
    names, others = ({name_words([name]) for name in side.names} for side in (filler, other))
    return any(shortens(*sorted((a, b), key=len), is_person=True) for a in names for b in others)


def _is_named(filler: Filler) -> bool:
    """A capital that only opens the sentence makes no name, and nor does a weekday's."""
    opens_sentence = filler.span.start == filler.evidence.sentence.start and len(filler.names) == 1
    return not filler.value and any(map(str.isupper, filler.names[0][opens_sentence:]))


def _shared(incident: Report, report: Report) -> int:
    ours, theirs = incident.template.fillers, report.template.fillers
    return sum(a.role == b.role and _is_named(a) and not a.place and _are_one(a, b) for a in ours for b in theirs)


def _merged_fillers(fillers: Sequence[Filler]) -> tuple[Filler, ...]:
    kept: list[Filler] = []
    for filler in sorted(
        fillers, key=lambda f: (f.role, not _is_named(f), -len(str(f.value or "")), -f.confidence, f.span)
    ):
        number = next(
            (n for n, other in enumerate(kept) if other.role == filler.role and _are_one(other, filler)), None
        )
        if number is None:
            kept.append(filler)
        else:
            kept[number] = replace(kept[number], names=tuple(dict.fromkeys((*kept[number].names, *filler.names))))
    return tuple(kept)
