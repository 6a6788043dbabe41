"""Shows what each mechanism of teaching adds, by learning again from one project's answers with it switched off.

python scripts/teaching_gains.py PROJECT LABELLED.jsonl LAYER

PROJECT is a taught project, which is left as it is. The answers were given with every mechanism on.
"""

import sys
from dataclasses import replace
from functools import cache, partialmethod
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.special import softmax

from obie import Project
from obie.documents.labels import labels_of, read_labelled
from obie.domain.sheet import MEMBERS
from obie.extraction.pipeline import extract
from obie.learning.apprentice import _FINDING, Apprentice
from obie.learning.evaluation import Evaluation

SWITCHES = {
    **{
        f"the member: {m}": patch.object(Apprentice, "learn", partialmethod(Apprentice.learn, without=[m]))
        for m in MEMBERS
    },
    "harvested terms": patch("obie.learning.apprentice.harvest", lambda *_: {}),
    "patterns' votes": patch("obie.learning.apprentice.with_patterns", lambda judge, *_: judge),
    "shrinkage to ancestors": patch.object(Apprentice, "_kinship", property(lambda self: np.eye(len(self.labels)))),
    "shared votes in a list": patch("obie.domain.judges._with_neighbours", lambda *given: softmax(given[-1], axis=1)),
    "one sense in a document": patch.dict(_FINDING, {task: replace(s, one_sense=0) for task, s in _FINDING.items()}),
    "abbreviations": patch("obie.extraction.mention_sheets.definitions", lambda _: ()),
}


def main(folder: str, file: str, layer: str) -> None:
    with Project(folder) as project:
        domain, study, analyses = project.domain, project._domains.study(), project._domains.analyses
        documents = list(read_labelled([Path(file)], project.ontology))
        read = [[replace(a, vectors=cache(a.vectors)) for a in analyses.of(document)] for document in documents]

        def f1() -> float:
            taught, evaluation = replace(domain, taught=study.taught()), Evaluation()
            for document, own in zip(documents, read, strict=True):
                evaluation.add(labels_of(document), extract(document, own, taught))
            return 100 * (evaluation.scores[layer]["all"].f or 0)

        print(f"F1 with all: {(whole := f1()):.1f}")
        for name, switch in SWITCHES.items():
            with switch:
                print(f"{whole - f1():+.1f} from {name}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
