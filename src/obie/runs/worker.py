"""A worker on this machine: it opens the project's folder, and answers each batch that its parent sends."""

from __future__ import annotations

import gc
import os
import pickle
import sys
from contextlib import suppress

from obie.faults import BREAKDOWNS, ObieError
from obie.progress import silent
from obie.runs.orphans import end_with_parent
from obie.runs.processes import Job
from obie.runs.reader import Reader
from obie.store.database import connect, unsynced
from obie.store.domains import Domains
from obie.store.folder import Folder


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the answers.

    def answer(message: object) -> None:
        answers.write(pickle.dumps(message))
        answers.flush()

    job: Job = pickle.load(sys.stdin.buffer)
    try:
        folder = Folder(job.folder)
        domains = Domains(database := connect(folder.database), folder, silent)
        if job.digest not in domains.possible_digests():
            return
        reader = Reader.of(domains, keep=job.keep, stages=job.stages, fast=job.fast)
    except (ObieError, *BREAKDOWNS):
        return  # The parent reads for itself.
    domains.analyses.limit_cache(1 / job.workers)
    answer(reader.digest == job.digest)
    while True:
        batch = pickle.load(sys.stdin.buffer)
        try:
            with unsynced(database):
                outcomes = reader.read(batch)
        except BREAKDOWNS as error:
            answer(error)
        else:
            answer(outcomes)


if __name__ == "__main__":
    gc.set_threshold(20_000, 20, 20)  # as in the command line
    end_with_parent()
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # The parent has gone.
        _serve()
    os._exit(0)
