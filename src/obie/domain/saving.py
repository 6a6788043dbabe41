"""What was learned, as arrays and JSON in one archive. Nothing is pickled, so loading runs no code."""

from __future__ import annotations

import io
import json
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from obie.domain.committee import Committee, Tally
from obie.domain.learned import InducedRule, Learned
from obie.domain.network import Network, Scaler

_RECORDS: dict[str, Any] = {kind.__name__: kind for kind in (Learned, Committee, Tally, Network, Scaler, InducedRule)}


def dump_learned(learned: Learned) -> bytes:
    arrays: dict[str, Any] = {}

    def plain(value: Any, is_weight: bool = False) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name := f"array{len(arrays)}"] = (
                value.astype(np.float16) if is_weight and value.dtype == np.float32 else value
            )
            return {"array": name}
        if type(value).__name__ in _RECORDS:
            return {
                "record": type(value).__name__,
                "fields": [plain(getattr(value, f.name), isinstance(value, Network)) for f in fields(value)],
            }
        if isinstance(value, Mapping):
            return {"mapping": {key: plain(item) for key, item in value.items()}}
        return list(map(plain, value)) if isinstance(value, tuple) else value

    outline = np.frombuffer(json.dumps(plain(learned)).encode(), np.uint8)
    archive = io.BytesIO()
    np.savez(archive, outline=outline, **arrays)
    return archive.getvalue()


def load_learned(content: bytes) -> Learned:
    arrays = np.load(io.BytesIO(content), allow_pickle=False)

    def rebuilt(value: Any) -> Any:
        if not isinstance(value, dict):
            return tuple(map(rebuilt, value)) if isinstance(value, list) else value
        if "record" in value:
            return _RECORDS[value["record"]](*rebuilt(value["fields"]))
        if "mapping" in value:
            return {key: rebuilt(item) for key, item in value["mapping"].items()}
        array = arrays[value["array"]]
        return array.astype(np.float32) if array.dtype == np.float16 else array

    learned: Learned = rebuilt(json.loads(arrays["outline"].tobytes()))
    return learned
