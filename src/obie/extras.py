"""Libraries that only some users need, and that an extra installs."""

from __future__ import annotations

import sys
from importlib.util import find_spec

from obie.faults import ObieError


def require(module: str, extra: str, purpose: str) -> None:
    """Call it before importing a top-level module, as in `require("torch", "tune", "Fine-tuning")`."""
    if not find_spec(module):
        # Another environment's pip would look for obie in the package index.
        command = f'{sys.executable} -m pip install "obie[{extra}]"'
        raise ObieError(f"{purpose} needs {module}. Install it with `{command}`.")
