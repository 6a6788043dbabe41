"""The CPU time and peak memory of each export format, on a project's facts repeated to so many documents.

python scripts/export_costs.py PROJECT DOCUMENTS [FORMAT...]
"""

import os
import sys
import tempfile
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

from obie import Project, exports


def main(folder, count, *formats):
    with Project(folder) as project:
        facts, ontology = list(project.facts()), project.ontology
    for name in formats or exports.FORMATS:
        with tempfile.TemporaryDirectory() as scratch:
            target = Path(scratch, f"out{exports.FORMATS[name].suffix}")
            if not (child := os.fork()):
                repeated = enumerate(islice(cycle(facts), int(count)))
                copies = (replace(found, document=replace(found.document, id=f"d{n}")) for n, found in repeated)
                exports.write(copies, ontology, name, target)
                os._exit(0)
            usage = os.wait4(child, 0)[2]
            seconds, size = usage.ru_utime + usage.ru_stime, target.stat().st_size
            print(
                f"{name:20} {seconds:6.1f} s {usage.ru_maxrss / 1024:6.0f} MiB of memory {size / 1e6:7.1f} MB written"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
