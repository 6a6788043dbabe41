"""Draws docs/learning-curves.svg: F1 against the effort spent on answers. It needs matplotlib.

python scripts/learning_curves.py TRIAL CORPUS...

TRIAL is the program that teaches on a corpus and scores the result, as docs/figures.md describes. Results are kept in
docs/learning-curves.json, and only those missing there are measured; delete it to measure all again.
"""

import json
import subprocess
import sys
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parent.parent / "docs"
EFFORTS = (0, 100, 300)


def measure(trial: str, corpus: str, effort: int) -> float:
    command = [sys.executable, trial, "teach", corpus, "--effort", str(effort)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["mentions"]["f1"]


def main(trial: str, *corpora: str) -> None:
    file = DOCS / "learning-curves.json"
    results = json.loads(file.read_text()) if file.exists() else {}
    figure = Figure(figsize=(6, 3.4), layout="constrained")
    axes = figure.subplots()
    for corpus, marker in zip(corpora, "os^Dv", strict=False):
        scores = results.setdefault(Path(corpus).name, {})
        for effort in EFFORTS:
            if str(effort) not in scores:
                scores[str(effort)] = measure(trial, corpus, effort)
                file.write_text(json.dumps(results, indent=2) + "\n")
        axes.plot(EFFORTS, [scores[str(effort)] for effort in EFFORTS], marker=marker, label=Path(corpus).name)
    axes.set(xlabel="Effort (300 is about a quarter of an hour)", ylabel="F1 on mentions", xticks=EFFORTS)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(DOCS / "learning-curves.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main(*sys.argv[1:])
