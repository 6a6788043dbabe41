"""Simulates audits, to see how often their intervals hold the true figure and their thresholds the wanted precision.

    python benchmarks/audit.py ONTOLOGY EXTRACTED.jsonl LABELLED.jsonl.gz

EXTRACTED is what `obie extract` found in the labelled documents. The labels answer the questions. The true figures are
counted from the two files alone. Sampling, questions and estimates are the product's own; to be quick, each question is
answered once and the log is left out. The first audit is also run through `Project.audit`, and must come out the same.
"""

import argparse
import json
import tempfile
from collections import Counter, defaultdict
from functools import cache
from itertools import islice, product
from pathlib import Path

import numpy as np

from obie import Document, Project
from obie.auditing.draws import Draws
from obie.auditing.findings import Findings
from obie.auditing.questions import FactQuestion
from obie.auditing.report import layers_of
from obie.auditing.sampling import FACTS, OWNERS, PASSAGES, draw, frame_of
from obie.auditing.thresholds import searches
from obie.auditing.turns import waiting
from obie.documents.labels import labels_of, read_labelled
from obie.records import from_record
from obie.store.analyses import Analyses
from obie.store.database import connect, transaction
from obie.store.documents import Documents

SIZES, GOALS = (50, 100, 300), (0.8, 0.9, 0.95)
PATIENCE, STEP = 400, 20  # answers about one kind for a threshold, and between two choices of what to ask


def found_in(found):
    """Each fact's kind, its key of spans, class and event, its confidence and its event's."""

    def at(*spans):
        return tuple((span.start, span.end) for span in spans)

    yield from (("mention", (at(m.span), m.type, None), m.confidence, 1) for m in found.mentions if m.type)
    for r in (r for r in found.relations if not r.entailed):
        yield "relation", (at(r.subject.span, r.object.span), r.type, None), r.confidence, 1
    for e in found.events:
        yield "event", (at(e.trigger), e.type, None), e.confidence, 1
        yield from (("role", (at(a.filler.span), a.role, e.type), a.confidence, e.confidence) for a in e.arguments)


def labelled_in(labels):
    """By kind, each labelled fact as the keys that would state it. A relation of two entities has many."""
    ends = {id_: [(m.start, m.end) for m in mentions] for id_, mentions in labels.ends().items()}
    events = labels.events or ()
    return {
        "mention": [[(((m.start, m.end),), m.type, None)] for m in labels.mentions or () if m.type],
        "relation": [
            [(pair, r.type, None) for pair in product(ends[r.subject], ends[r.object])] for r in labels.relations or ()
        ],
        "event": [[(((e.trigger.start, e.trigger.end),), e.type, None)] for e in events],
        "role": [[((span,), a.role, e.type) for span in ends[a.filler]] for e in events for a in e.arguments],
    }


class Truth:
    """What the labels say of the facts, as an auditor would."""

    def __init__(self, extracted, labelled):
        self.right, self.missed, self.facts = set(), defaultdict(set), defaultdict(list)
        for found in extracted:
            id_, facts = found.document.id, list(found_in(found))
            keys = {(kind, key) for kind, key, *_ in facts}
            for kind, wanted in labelled_in(labelled[id_]).items():
                for ways in wanted:
                    if hits := [(id_, kind, key) for key in ways if (kind, key) in keys]:
                        self.right.update(hits)
                    elif ways:
                        self.missed[id_, kind].add(min(ways, key=lambda key: abs(key[0][0][0] - key[0][-1][0])))
            for kind, key, *confidences in facts:
                self.facts[kind].append((key[1], (id_, kind, key) in self.right, *confidences))

    @cache  # noqa: B019
    def precision(self, kind, type_=None, least=0, least_owner=0):
        own = [r for t, r, c, o in self.facts[kind] if type_ in (None, t) and c >= least and o >= least_owner]
        return sum(own) / len(own)

    @cache  # noqa: B019
    def recall(self, kind, type_):
        right = sum(k == kind and type_ in (None, key[1]) for _, k, key in self.right)
        missed = sum(k == kind and type_ in (None, key[1]) for (_, k), keys in self.missed.items() for key in keys)
        return right / (right + missed)

    def best(self, kind):
        """The highest precision of any threshold that keeps a tenth of the facts."""
        confidences = [confidence for _, _, confidence, _ in self.facts[kind]]
        highest = np.quantile(confidences, 0.9, method="lower")
        return max(self.precision(kind, None, least) for least in set(confidences) if least <= highest)

    def reply(self, question):
        about = question.document.id, question.about
        if isinstance(question, FactQuestion):
            return {"answer": "yes" if (*about, question.claim.key) in self.right else "no"}
        start, end = question.span
        keys = [claim.key for claim in question.claims if (*about, claim.key) in self.right]
        keys += [key for key in sorted(self.missed[about]) if start <= max(key[0])[0] < end]
        listed = []
        for spans, label, event in keys:
            first, last = ({"start": span[0], "end": span[1]} for span in (spans[0], spans[-1]))
            listed.append({**first, "subject": first, "object": last, "type": label, "role": label, "event": event})
        return {"answer": "fix", f"{question.about}s": listed}


def stocked(folder, ontology, extracted):
    """A project with these facts, as if it had found them."""
    project = Project.create(folder, ontology)
    project.add(Document("first", "This is the first document."))
    project.update()
    database = connect(folder / "project.sqlite")
    [digest] = database.execute("SELECT domain_digest FROM facts").fetchone()
    project.remove("first")
    project.add(*(found.document for found in extracted))
    analyses = Analyses(database, folder / "cache", "none")
    with transaction(database):
        for found in extracted:
            Documents(database).put_facts(found, digest)
            list(analyses.of(found.document, keep=True))
    project.audit.begin(seed=0)
    return project, frame_of(database, project.ontology), Draws(database, project.ontology, analyses)


class Simulation:
    def __init__(self, frame, draws, truth, kinds, ontology):
        self.frame, self.truth, self.kinds = frame, truth, kinds
        self.intervals, self.thresholds = defaultdict(list), defaultdict(Counter)

        @cache
        def answer(drawn):
            question = draws.question(drawn)
            return question and question.judge(truth.reply(question), ontology).finding

        self.answer = answer

    def findings(self, lots, answers):
        return [Findings(lot, answers, self.answer) for lot in lots]

    def answered(self, draws, count):
        return {drawn: self.answer(drawn) for drawn in islice(filter(self.answer, draws), count)}

    def layers(self, lots, facts):
        """After so many answers about facts of each kind, and a fifth as many about passages."""
        none, answers = self.findings(lots, {}), {}
        for kind, (unit, count) in product(self.kinds, ((FACTS, facts), (PASSAGES, facts // 5))):
            answers |= self.answered(waiting(none, [kind], unit), count)
        return layers_of(self.findings(lots, answers))

    def audit(self, seed, goals):
        lots = [draw(self.frame, kind, seed) for kind in self.kinds]
        for facts in SIZES:
            for layer in self.layers(lots, facts):
                for row, name in product(layer.rows, ("precision", "recall")):
                    if own := getattr(row, name):
                        is_held = own.low - 1e-9 <= getattr(self.truth, name)(layer.kind, row.type) <= own.high + 1e-9
                        self.intervals[layer.kind, facts, name, bool(row.type)].append((is_held, own.high - own.low))
        for goal in goals:
            self.seek(lots, goal)

    def seek(self, lots, goal):
        """She answers until nothing is left to ask or her patience ends. Any false threshold on the way counts."""
        answers, least_owner = {}, 0
        for lot in lots:
            own, asked, is_false = [other for other in lots if other.kind in (lot.kind, OWNERS.get(lot.kind))], 0, False
            while True:
                search = searches(self.findings(own, answers), goal)[lot.kind]
                if (threshold := search.threshold()).outcome == "found":
                    is_false |= self.truth.precision(lot.kind, None, threshold.least_confidence, least_owner) < goal
                if asked >= PATIENCE or not (more := self.answered(search.waiting(), STEP)):
                    break
                answers, asked = answers | more, asked + len(more)
            is_found = threshold.outcome == "found"
            least_owner = threshold.least_confidence if lot.kind == "event" and is_found else 0
            counts = {threshold.outcome: 1, "false": is_false, "kept": is_found * threshold.kept, "asked": asked}
            self.thresholds[lot.kind, goal].update(counts, audits=1)

    def show(self):
        truth = self.truth
        for kind in self.kinds:
            true = f"precision {truth.precision(kind):.1%}, at best {truth.best(kind):.1%}"
            print(f"{len(truth.facts[kind]):,} {kind}s: {true}; recall {truth.recall(kind, None):.1%}")
            for facts, name in product(SIZES, ("precision", "recall")):
                (held, width), (by_class, _) = (np.mean(self.intervals[kind, facts, name, own], 0) for own in (0, 1))
                print(f"  {facts:3} facts, {name:9}: held {held:.1%}, {100 * width:.0f} wide; by class {by_class:.1%}")
            for goal in GOALS:
                own = self.thresholds[kind, goal]
                shares = (f"{name} {own[name] / own['audits']:.1%}" for name in ("found", "false", "unproven", "none"))
                cost = f"keeps {own['kept'] / (own['found'] or 1):.0%}; {own['asked'] / own['audits']:.0f} answers"
                print(f"  goal {goal:.0%}: {', '.join(shares)}; {cost}")


def check(project, simulation):
    round_ = project.audit.ask(simulation.kinds)
    for _ in range(SIZES[0] * 6 // 5 * len(simulation.kinds)):
        round_.answer(simulation.truth.reply(round_.question()))
    lots = [draw(simulation.frame, kind, 0) for kind in simulation.kinds]
    assert project.audit.report().layers == simulation.layers(lots, SIZES[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("ontology", "extracted", "labelled"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--audits", type=int, default=1000)
    parser.add_argument("--searches", type=int, default=200, help="how many of them also seek thresholds")
    options = parser.parse_args()
    extracted = [from_record(json.loads(line)) for line in options.extracted.read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as scratch:
        project, frame, draws = stocked(Path(scratch, "project"), options.ontology, extracted)
        labelled = {own.id: labels_of(own) for own in read_labelled([options.labelled], project.ontology, None)}
        layers = {"mention": "mentions", "relation": "relations", "event": "events", "role": "events"}
        kinds = [kind for kind in layers if all(labels.is_complete(layers[kind]) for labels in labelled.values())]
        simulation = Simulation(frame, draws, Truth(extracted, labelled), kinds, project.ontology)
        check(project, simulation)
        for seed in range(options.audits):
            simulation.audit(seed, GOALS if seed < options.searches else ())
        simulation.show()
        project.close()


if __name__ == "__main__":
    main()
