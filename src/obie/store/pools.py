"""Chooses the pool from the project's documents, and keeps it in the cache once it is prepared."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from zipfile import BadZipFile

from obie.annotations import Document
from obie.domain.learned import LEARNING_VERSION, Domain
from obie.domain.saving import dump, load
from obie.domain.verdicts import Verdict
from obie.drafts import put_in_cache
from obie.faults import ObieError
from obie.language.analysis import Analysis
from obie.language.threads import one_thread
from obie.learning.pool import POOL_WORDS, Pool, choose_documents, prepare_pool, teachable
from obie.learning.study import Study
from obie.progress import Progress, tracked
from obie.store.analyses import Analyses
from obie.store.database import digest_of
from obie.store.documents import Documents


def open_study(
    documents: Documents,
    analyses: Analyses,
    cache_folder: Path,
    base: tuple[str, Domain],
    verdicts: Sequence[Verdict],
    progress: Progress,
) -> Study:
    """`base` is the domain before teaching, with its digest."""
    digest, domain = base
    answered = filter(None, map(documents.get, sorted({verdict.document for verdict in verdicts})))
    seeds = (entry.term for entry in domain.lexicon.entries if entry.source == "seed")
    chosen = {document.id: document for document in choose_documents(documents.sample(), seeds, answered)}
    labels = teachable(domain, (verdict.label for verdict in verdicts if verdict.label))

    @cache
    def sections(id_: str) -> list[Analysis]:
        words, kept = 0, []
        for analysis in analyses.of(chosen[id_], keep=True):
            kept.append(analysis)
            if (words := words + len(analysis.parse)) > POOL_WORDS / min(len(chosen), 3):
                break
        return kept

    texts = (f"{id_} {digest_of(document.text)}" for id_, document in chosen.items())
    file = cache_folder / f"pool-{digest_of(digest, repr(labels), str(LEARNING_VERSION), *texts)}.npz"
    pool: Pool | None = None
    with suppress(OSError, ValueError, KeyError, BadZipFile):  # Not cached, or damaged: either way it is made again.
        pool = load(file.read_bytes(), Pool)
    if not pool:
        read = [
            (id_, n, analysis)
            for id_ in tracked(chosen, "Parsing", progress)
            for n, analysis in enumerate(sections(id_))
        ]
        if not read:
            raise ObieError("The project has no documents to learn from. Use `obie add` first.")
        with one_thread():
            pool = prepare_pool(read, labels, domain, analyses.of, progress)
        for old in cache_folder.glob("pool-*"):
            old.unlink(missing_ok=True)
        put_in_cache(file, dump(pool))

    def section(id_: str, number: int) -> tuple[Document, Analysis]:
        return chosen[id_], next(islice(sections(id_), number, None))

    return Study(pool, domain, section)
