"""What was learned, as arrays and JSON in one archive. Nothing is pickled, so loading runs no code."""

from __future__ import annotations

import io
import json
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import numpy as np

from obie.domain.committee import Committee, Tally
from obie.domain.judges import Finding, Judge, Weights
from obie.domain.learned import InducedRule
from obie.domain.linear import Linear
from obie.domain.network import Inputs, Network, Scaler
from obie.domain.sheet import Sheet
from obie.domain.skim import Skim, Triage

T = TypeVar("T")
_PARTS = Committee, Tally, Network, Scaler, InducedRule, Judge, Finding, Weights, Sheet, Inputs, Linear, Skim, Triage


def dump(record: object) -> bytes:
    arrays: dict[int, Any] = {}

    def plain(value: Any, is_weight: bool = False) -> Any:
        if isinstance(value, np.ndarray):
            # A network's weights lose nothing that matters at half precision. A shared array is written once.
            arrays.setdefault(id(value), value.astype(np.float16) if is_weight and value.dtype == np.float32 else value)
            return {"array": list(arrays).index(id(value))}
        if is_dataclass(value):
            parts = [plain(getattr(value, field.name), isinstance(value, Network)) for field in fields(value)]
            return {"record": type(value).__name__, "fields": parts}
        if isinstance(value, Mapping):
            return {"mapping": {key: plain(item) for key, item in value.items()}}
        return list(map(plain, value)) if isinstance(value, tuple) else value

    outline = np.frombuffer(json.dumps(plain(record)).encode(), np.uint8)
    archive = io.BytesIO()
    np.savez(archive, *arrays.values(), outline=outline)
    return archive.getvalue()


def load(content: bytes, kind: type[T]) -> T:
    arrays = dict(np.load(io.BytesIO(content), allow_pickle=False))
    kinds: dict[str, Any] = {part.__name__: part for part in (*_PARTS, kind)}

    def rebuilt(value: Any) -> Any:
        if not isinstance(value, dict):
            return tuple(map(rebuilt, value)) if isinstance(value, list) else value
        if "record" in value:
            return kinds[value["record"]](*rebuilt(value["fields"]))
        if "mapping" in value:
            return {key: rebuilt(item) for key, item in value["mapping"].items()}
        array = arrays[f"arr_{value['array']}"]
        return array.astype(np.float32) if array.dtype == np.float16 else array

    record: T = rebuilt(json.loads(arrays["outline"].tobytes()))
    return record
