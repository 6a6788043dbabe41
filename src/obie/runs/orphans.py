"""A worker whose parent was killed must not go on using the machine and writing to the project."""

from __future__ import annotations

import os
import threading
import time

_INTERVAL = 0.2  # seconds


def end_with_parent() -> None:
    """At once, even in the middle of a long document. On Windows a worker ends only when it next uses its pipe."""
    parent = os.getppid()

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(_INTERVAL)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
