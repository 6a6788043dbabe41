"""Shows what a model's weight does, with a stand-in that answers from labels and is wrong in a share of its answers.

python scripts/noisy_teacher.py ONTOLOGY POOL.jsonl TEST.jsonl SHARE...

Both files hold labelled documents. Each class gets its three commonest terms as seeds; then come 200 answers
about mentions.
"""

import random
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

from obie import Document, Project
from obie.documents.labels import labels_of, read_labelled
from obie.domain.learned import MENTION
from obie.extraction.pipeline import extract
from obie.learning.evaluation import Evaluation


def main(ontology: str, pool: str, test: str, *shares: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, Project.create(Path(scratch, "p"), ontology) as project:
        known = {document.id: labels_of(document) for document in read_labelled([Path(pool)], project.ontology)}
        project.add(*(Document(id_, labels.text) for id_, labels in known.items()))
        terms = Counter((m.type, labels.text[m.start : m.end]) for labels in known.values() for m in labels.mentions)
        for name in (classes := sorted({name for name, _ in terms})):
            project.seed(name, *[term for (own, term), _ in terms.most_common() if own == name][:3])
        documents = list(read_labelled([Path(test)], project.ontology))
        read = [[replace(a, vectors=cache(a.vectors)) for a in project._domains.analyses.of(d)] for d in documents]

        def f1() -> str:
            domain, evaluation = replace(project.domain, taught=project._domains.study().taught()), Evaluation()
            for document, own in zip(documents, read, strict=True):
                evaluation.add(labels_of(document), extract(document, own, domain))
            return f"{100 * (evaluation.scores['mentions']['all'].f or 0):.1f}"

        print(f"Seeds alone: F1 {f1()}", flush=True)
        for share in map(float, shares):
            project.withdraw_llm()
            round_, chance = project._round(None, "stand-in"), random.Random(0)
            for _ in range(200):
                while (question := round_.question()).task != MENTION:
                    round_.answer({"answer": "unsure"})
                (start, end), mentions = question.spans[0], known[question.document.id].mentions
                near = next((m for m in mentions if m.start < end and start < m.end), None)
                label, where = (near.type, {"start": near.start, "end": near.end}) if near else (None, {})
                if chance.random() < share:
                    label = chance.choice([other for other in (None, *classes) if other != label])
                round_.answer({"answer": "fix", "type": label, **where} if label else {"answer": "no"})
            for weight in (0.25, 0.5, 1):
                with patch("obie.domain.verdicts._MODEL_WEIGHT", weight):
                    print(f"{share:.0%} wrong, weight {weight}: F1 {f1()}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
