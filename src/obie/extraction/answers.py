"""An answer always holds for its own span, whatever is learned later and whatever the rules say."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from obie.annotations import Filler, Template
from obie.domain.committee import with_openings
from obie.domain.learned import FILLER, MENTION, RELATION, TRIGGER
from obie.domain.lexicon import term_words
from obie.domain.verdicts import Verdict
from obie.extraction.candidates import known_terms
from obie.extraction.chart import Chart, Proposal
from obie.language.analysis import Analysis
from obie.language.parse import Tokens

ORIGIN = "your answer"
Placed = dict[tuple[str, tuple[int, ...]], Verdict]
"""The latest verdict for each task and run of tokens; for a relation, the two runs end to end."""


def place_verdicts(analysis: Analysis, document: str, verdicts: Iterable[Verdict]) -> Placed:
    """Those about this section, and those about a term everywhere. One about the very span has the last word."""
    own: Placed = {}
    by_term: dict[str, dict[str, Verdict]] = defaultdict(dict)
    for verdict in verdicts:
        if verdict.everywhere and len(verdict.spans) == 1:
            by_term[" ".join(term_words(verdict.spans[0].quote))][verdict.task] = verdict
        if verdict.document == document and (run := tokens_of(analysis, verdict)):
            own.pop((verdict.task, run), None)
            own[verdict.task, run] = verdict
    runs = known_terms(analysis.parse, with_openings(by_term)) if by_term else ()
    general: Placed = {(task, run): v for run in runs for task, v in by_term[analysis.parse.term(run)].items()}
    return {key: verdict for key, verdict in general.items() if key not in own} | own


def tokens_of(analysis: Analysis, verdict: Verdict) -> tuple[int, ...] | None:
    runs = [(place := anchor.find(analysis.text)) and analysis.parse.tokens_at(*place) for anchor in verdict.spans]
    return tuple(token for run in runs for token in run or ()) if all(runs) else None


def hold_spans(chart: Chart) -> None:
    for (task, run), verdict in chart.verdicts.items():
        tokens = run[0], run[1]
        if task in (MENTION, TRIGGER) and not _is_action(chart, verdict.label):
            rivals = chart.mentions if task == MENTION else chart.triggers
            is_general = verdict.everywhere and chart.analysis.span(tokens).start != verdict.spans[0].start
            around = [t for t in rivals if t[0] < tokens[1] and tokens[0] < t[1] and rivals[t].type]
            if is_general and any(t[1] - t[0] > tokens[1] - tokens[0] for t in around):
                continue  # What is said of "York" everywhere is not said of "New York".
            for rival in around if verdict.label else {tokens}.intersection(around):
                chart.withdraw(task == MENTION, rival, keep_roles=rival == tokens and bool(verdict.label))
            chart.note(tokens, f"you answered that it is {verdict.label or f'no {task}'}.")
            if verdict.label:
                answered = Proposal(tokens, verdict.label, 1.0, ORIGIN)
                chart.add_mention(answered, may_overlap=True) if task == MENTION else chart.add_trigger(answered)


def hold_links(chart: Chart) -> None:
    for (task, run), verdict in chart.verdicts.items():
        ends: list[Tokens] = list(zip(run[::2], run[1::2], strict=True))
        if task == TRIGGER and ends[0] in chart.actions and not verdict.label:
            chart.withdraw(False, ends[0], keep_roles=False)
            del chart.actions[ends[0]]
        elif task == TRIGGER and ends[0] in chart.actions:
            chart.triggers[ends[0]] = replace(chart.triggers[ends[0]], confidence=1.0, origin=ORIGIN)
        elif task == RELATION:
            for key in [key for key in chart.relations if list(key[1:]) == ends]:
                del chart.relations[key]
            if verdict.label:
                subject, object_ = (chart.add_mention(Proposal(end, None, 1.0, ORIGIN)) for end in ends)
                chart.add_relation(Proposal(object_, verdict.label, 1.0, ORIGIN), subject, object_)
        elif task == FILLER:
            _hold_role(chart, ends[0], verdict)


def _hold_role(chart: Chart, filler: Tokens, verdict: Verdict) -> None:
    """A confirmed filler goes to the event that had it, or else to the nearest of its kind in the sentence."""
    owners = []
    for trigger, arguments in chart.arguments.items():
        for role in [role for role, own in arguments if own == filler]:
            owners.append(trigger)
            if role != verdict.label:
                del arguments[role, filler]
    sentence = chart.analysis.sentence(filler[0])
    near = (
        t
        for t in sorted(chart.triggers, key=lambda t: abs(t[0] - filler[0]))
        if chart.analysis.sentence(t[0]) == sentence
    )
    fitting = (t for t in (*owners, *near) if t in chart.triggers and chart.triggers[t].type == verdict.event)
    if verdict.label and (event := next(fitting, None)):
        chart.add_argument(event, verdict.label, chart.add_mention(Proposal(filler, None, 1.0, ORIGIN)), 1.0, ORIGIN)


def _is_action(chart: Chart, label: str | None) -> bool:
    """General events are read last, and make no incidents."""
    return bool(label and "action" in chart.ontology.kinds(label))


def held_reports(chart: Chart, reports: Iterable[Template]) -> Iterator[Template]:
    """The reports without any filler that was answered about, and then one for each filler that was confirmed."""
    answered = {chart.analysis.span((run[0], run[1])): v for (task, run), v in chart.verdicts.items() if task == FILLER}
    events = defaultdict(list)
    for trigger, arguments in chart.arguments.items():
        for _, tokens in arguments:
            events[tokens].append(trigger)
    # A classifier's report rests on its sentence, so it goes where she has said that no event there happened.
    denied = {chart.analysis.sentence(trigger[0]) for trigger in chart.triggers if chart.said_realis(trigger)}
    denied -= {
        chart.analysis.sentence(t[0]) for t in chart.triggers if t not in chart.actions and chart.has_happened(t)
    }
    for report in reports:
        kept = tuple(f for f in report.fillers if f.span not in answered and f.evidence.sentence not in denied)
        if kept or not report.fillers:
            yield replace(report, fillers=kept)
    for span, verdict in answered.items():
        tokens = chart.analysis.tokens(span)
        # Who "will not recall" is the company of that recall, which still makes no incident.
        is_told = not events[tokens] or any(map(chart.has_happened, events[tokens]))
        if verdict.label and verdict.event and is_told and not _is_action(chart, verdict.event):
            evidence, names = chart.evidence(ORIGIN, tokens[0]), (" ".join(span.text.split()),)
            filler = Filler(verdict.label, names, span, 1.0, evidence, chart.value_of(tokens))
            yield Template(verdict.event, (filler,), 1.0, evidence)
