"""How much faster `obie extract` is on all cores than on one, start-up included. It needs Linux and an idle machine.

python benchmarks/cores.py [PROJECT INPUT...]

With no arguments it reads 10,000 of the documents of scale.py.
"""

import filecmp
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scale import make_job


def seconds(arguments: list[str], output: Path, cores: set[int]) -> float:
    os.sched_setaffinity(0, cores)
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "obie", "extract", *arguments, "-o", output], check=True)
    return time.perf_counter() - start


def main(arguments: list[str]) -> None:
    cores = os.sched_getaffinity(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if not arguments:
            make_job(folder, 10_000)
            arguments = [str(folder / "project"), str(folder / "documents.jsonl")]
        (folder / "first.txt").write_text("This makes whatever the project keeps from one run to the next.")
        seconds([arguments[0], str(folder / "first.txt")], folder / "first.jsonl", cores)
        one, every = (
            seconds(arguments, folder / "one.jsonl", {min(cores)}),
            seconds(arguments, folder / "all.jsonl", cores),
        )
        assert filecmp.cmp(folder / "one.jsonl", folder / "all.jsonl", shallow=False)
    print(f"1 core: {one:.1f} s. {len(cores)} cores: {every:.1f} s, {one / every:.2f} times as fast, same output.")


if __name__ == "__main__":
    main(sys.argv[1:])
