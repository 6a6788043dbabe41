"""Output as a folder of files, each named after what it came from, so that a run can go on where it stopped."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from obie import exports
from obie.annotations import Document
from obie.faults import Fault, ObieError
from obie.runs.batches import Outcome, batched
from obie.runs.reader import Reader
from obie.store.database import digest_of

SHARD_WEIGHT = 500_000
_OURS = re.compile(r"part-(\d{6,})-(?:[0-9a-f]{12}|incomplete)\.jsonl")


@dataclass(slots=True)
class Shards:
    written: int = 0
    kept: int = 0  # from an earlier run


def write_shards(
    documents: Iterable[Document],
    read: Callable[[Iterable[Document]], Iterator[Outcome]],
    reader: Reader,
    folder: Path,
    on_fault: Callable[[Fault], None],
) -> Shards:
    """In the order of their names, the files hold what one file would."""
    earlier, shards = _earlier(folder), Shards()
    domain = digest_of(reader.digest, repr(reader.domain.verdicts))  # The latest corrections are not in the digest.
    under_way: deque[tuple[int, Path, int]] = deque()  # each one's number, file and count of documents

    def settle(number: int, file: Path | None) -> None:
        for other in earlier.pop(number, ()):
            if other != file:
                other.unlink(missing_ok=True)

    def wanted() -> Iterator[Document]:
        for number, group in enumerate(batched(documents, SHARD_WEIGHT)):
            file = folder / f"part-{number:06}-{digest_of(domain, *map(repr, group))[:12]}.jsonl"
            if file in earlier.get(number, ()):
                settle(number, file)
                shards.kept += 1
            else:
                under_way.append((number, file, len(group)))
                yield from group

    outcomes = read(wanted())
    for first in outcomes:
        number, file, count = under_way.popleft()
        found = []
        for outcome in (first, *islice(outcomes, count - 1)):
            if isinstance(outcome, Fault):
                on_fault(outcome)
                file = folder / f"part-{number:06}-incomplete.jsonl"  # so that the next run tries again
            else:
                found.append(outcome)
        folder.mkdir(parents=True, exist_ok=True)
        exports.write(found, reader.domain.ontology, "jsonl", file)
        settle(number, file)
        shards.written += 1
    # Where no input can be used, an earlier output is worth more than an empty one.
    for number in list(earlier) if shards.written or shards.kept else ():
        settle(number, None)
    return shards


def _earlier(folder: Path) -> dict[int, list[Path]]:
    if folder.exists() and not folder.is_dir():
        raise ObieError(Fault(str(folder), "This is a file. Name a folder for the shards."))
    files = defaultdict(list)
    for file in folder.glob("*"):
        if name := _OURS.fullmatch(file.name):
            files[int(name[1])].append(file)
    return files
