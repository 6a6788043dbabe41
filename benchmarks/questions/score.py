"""Asks a project each question of a file, and counts the right first answers.

    python benchmarks/questions/score.py PROJECT benchmarks/questions/muc4-final.tsv

PROJECT holds the corpus, extracted. A row has a question and a regular expression that a right answer
matches; with none, the right reply is "I do not know". An answer of over 12 words is wrong whatever it holds.
"""

import csv
import re
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from obie import Project

LONGEST_ANSWER = 12


def main(folder: str, file: str) -> None:
    with Path(file).open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t"))
    asked, right, times = Counter[str](), Counter[str](), []
    with Project(folder) as project:
        explorer = project.explore(update=False)
        explorer.ask(rows[0]["question"])  # The parser loads on first use.
        for row in rows:
            start = time.process_time()
            reply = explorer.ask(row["question"])
            times.append(time.process_time() - start)
            first = reply.answers[0] if reply.answers else None
            if row["answer"]:
                is_short = first and len(first.text.split()) <= LONGEST_ANSWER
                is_right = bool(first and is_short and re.search(row["answer"], first.text, re.IGNORECASE))
                groups = ["answerable", f"kind: {reply.kind}", f"basis: {first.basis if first else 'none'}"]
            else:
                is_right, groups = not first, ["unanswerable"]
            asked.update(groups)
            right.update(groups * is_right)
            given = f"{first.text} ({first.basis}, {first.fit})" if first else reply.remark
            print("right" if is_right else "WRONG", row["question"], "→", given)
    for group in sorted(asked):
        print(f"{group}: {right[group]} of {asked[group]}")
    print(f"CPU seconds a question: median {statistics.median(times):.2f}, longest {max(times):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
