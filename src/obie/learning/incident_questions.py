"""Questions about whole incidents: which are worth a record, and which reports are of one. What the answers teach."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse
from scipy.special import expit

from obie.annotations import Annotations, Span, Template
from obie.domain.learned import INCIDENT, SAME
from obie.domain.verdicts import Verdict
from obie.extraction.relevance import PRESUMPTION, cues_of
from obie.learning.questions import SpanQuestion
from obie.learning.regression import Array, minimum
from obie.ontology import Ontology

_MOST_PAIRS = 2  # of a document
_SPREADS = {"word": 0.4, "topic": 0.3}  # A single word proves less than a general cue.
_GENERAL_SPREAD = 1.5


def incident_questions(found: Annotations, ontology: Ontology) -> Iterator[SpanQuestion]:
    """For each type, whether it is wanted; then the joins and the partings that are most in doubt."""
    for template in {template.type: template for template in reversed(found.templates)}.values():
        sentence = template.evidence.sentence.start, template.evidence.sentence.end
        yield SpanQuestion(INCIDENT, found.document, (sentence,), template.type, sentence)
    told = sorted(((span, template) for template in found.templates for span in _anchors(template)), key=lambda t: t[0])
    pairs = [(one, other) for one, other in pairwise(told) if ontology.on_one_line(one[1].type, other[1].type)]
    # Two reports are doubtful if they are joined though far apart, or parted though near.
    pairs.sort(key=lambda pair: (pair[1][0].start - pair[0][0].start) * (-1 if pair[0][1] is pair[1][1] else 1))
    parted, joined = ([pair for pair in pairs if (pair[0][1] is pair[1][1]) == side] for side in (False, True))
    for (one, template), (other, _) in [*parted[:1], *joined][:_MOST_PAIRS]:
        text = found.document.text
        context = max(text.rfind("\n", 0, one.start) + 1, one.start - 200), min(other.end + 200, len(text))
        yield SpanQuestion(
            SAME, found.document, ((one.start, one.end), (other.start, other.end)), template.type, context
        )


def learn_relevance(answered: Iterable[Annotations], verdicts: Sequence[Verdict]) -> dict[str, float]:
    """`answered` are the documents as they are read with no answer about relevance."""
    wanted = {
        (verdict.document, verdict.event): bool(verdict.label) for verdict in verdicts if verdict.task == INCIDENT
    }
    examples = []
    for found in answered:
        for type_ in sorted({template.type for template in found.templates}):
            own, is_wanted = [t for t in found.templates if t.type == type_], wanted.get((found.document.id, type_))
            # A yes is for the incident that she was shown, and a no for all of its type.
            examples += [
                (cues_of(t, found.document), is_wanted)
                for t in (own[:1] if is_wanted else own)
                if is_wanted is not None
            ]
    if all(is_wanted for _, is_wanted in examples):
        return {}
    columns = {cue: number for number, cue in enumerate(sorted({cue for cues, _ in examples for cue in cues}))}
    spreads = np.array([_SPREADS.get(cue.partition("=")[0], _GENERAL_SPREAD) for cue in columns])
    rows, at = zip(*((row, columns[cue]) for row, (cues, _) in enumerate(examples) for cue in cues), strict=True)
    design = sparse.csr_array((spreads[list(at)], (rows, at)))
    targets = np.array([is_wanted for _, is_wanted in examples], float)

    def loss(weights: Array) -> tuple[float, Array]:
        logits = design @ weights + PRESUMPTION
        return float((np.logaddexp(0, logits) - targets * logits).sum()), design.T @ (expit(logits) - targets)

    return dict(zip(columns, (minimum(loss, len(columns)) * spreads).tolist(), strict=True))


def _anchors(template: Template) -> list[Span]:
    """Its triggers or, where labels of templates taught it, a filler from each sentence."""
    by_sentence = {filler.evidence.sentence: filler.span for filler in template.fillers}
    return list(template.triggers) or list(by_sentence.values())
