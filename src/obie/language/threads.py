"""How many threads work runs on."""

from __future__ import annotations

import os
from contextlib import AbstractContextManager
from functools import cache

from threadpoolctl import ThreadpoolController


def thread_count() -> int:
    """For work that is split by hand: one for each core that the process may use, or as OMP_NUM_THREADS says."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return min(int(asked) or cores, cores) if asked.isdecimal() else cores


def one_thread() -> AbstractContextManager[object]:
    """Our matrices are small: BLAS threads would spin more than they work, and their number would alter the sums."""
    limit: AbstractContextManager[object] = _controller().limit(limits=1)
    return limit


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()
