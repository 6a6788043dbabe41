"""How many workers this machine, or the container that we run in, has room for."""

from __future__ import annotations

import math
import os
from pathlib import Path

import psutil

WORKER_MEMORY = 1_500_000_000  # bytes
_CONTROL_GROUP = Path("/sys/fs/cgroup")


def room_for_workers() -> int:
    return max(1, min(_cores(), _free_memory() // WORKER_MEMORY))


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    match _limit("cpu.max"):
        case [quota, period]:
            return min(cores, math.ceil(quota / period))
    return cores


def _free_memory() -> int:
    free: int = psutil.virtual_memory().available
    match _limit("memory.max"):
        case [most]:
            return min(free, most - psutil.Process().memory_info().rss)
    return free


def _limit(name: str) -> list[int]:
    try:
        return [int(number) for number in (_CONTROL_GROUP / name).read_text().split()]
    except (OSError, ValueError):  # No container, or "max".
        return []
