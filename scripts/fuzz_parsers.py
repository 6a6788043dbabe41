"""Feeds each parser damaged and pumped input, and prints each distinct crash and each input that took too long."""

import argparse
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from fuzzing import PARSERS, Bench, accepts, damaged, pumped, samples_of

PATIENCE = 2  # CPU seconds for one input


class TooSlow(BaseException):
    pass


def interrupt(*_):
    raise TooSlow


def fuzz(name, bench, options):
    """Half of the time goes to each kind of input."""
    chance, samples, counts, faults = random.Random(options.seed), samples_of(name), Counter(), set()
    for sample in samples:
        PARSERS[name].check(sample, bench)
    for kind, make in (("damaged", damaged), ("pumped", lambda *given: pumped(*given, options.length))):
        end = time.process_time() + options.seconds / 2
        while time.process_time() < end:
            text = make(chance, samples)
            counts[kind] += 1
            signal.setitimer(signal.ITIMER_PROF, PATIENCE)
            try:
                counts["accepted"] += accepts(name, text, bench)
            except (Exception, TooSlow) as error:
                signal.setitimer(signal.ITIMER_PROF, 0)
                frames = traceback.extract_tb(error.__traceback__)
                last = [frame for frame in frames if "site-packages" not in frame.filename and "obie" in frame.filename]
                where = (last or frames)[-1]
                if (fault := (type(error).__name__, Path(where.filename).name, where.lineno)) not in faults:
                    faults.add(fault)
                    (file := options.keep / f"{name.replace('/', ' ')} {options.seed}-{len(faults)}").write_text(text)
                    print(f"  {fault}: {str(error)[:200]!r} in {file}")
            signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"{name}: {dict(counts)}, {len(faults)} faults", flush=True)
    return counts + Counter(faults=len(faults))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parsers", nargs="*", default=list(PARSERS))
    parser.add_argument("--seconds", type=float, default=10, help="of CPU time for each parser")
    parser.add_argument("--length", type=int, default=20_000, help="of a pumped input")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, default=Path(), help="the folder for the inputs that fail")
    options = parser.parse_args()
    signal.signal(signal.SIGPROF, interrupt)
    resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        total = sum((fuzz(name, bench, options) for name in options.parsers), Counter())
    print(dict(total))
    return bool(total["faults"])


if __name__ == "__main__":
    sys.exit(main())
