"""What a pack holds: a ZIP archive of a manifest and of files as a project folder has them."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

FORMAT = 1
SUFFIX = ".obie"
MANIFEST = "obie-pack.json"
ONTOLOGY, RULES, ALIASES = "ontology.yaml", "rules.yaml", "aliases.yaml"
ENCODER_FILES = ("encoder.onnx", "tokenizer.json")
_MEMBER = re.compile(
    rf"{MANIFEST}|(ontology|rules|aliases)\.yaml|packed/\w+\.(json|npz)|encoder/(encoder\.onnx|tokenizer\.json)"
    r"|terms(/[^./\\:\x00-\x1f][^/\\:\x00-\x1f]*)+"
)
_FIRST_NAME = 30  # the offset at which a ZIP archive names its first member


def may_hold(name: str) -> bool:
    """No such name leads out of the folder that it is unpacked in."""
    return bool(_MEMBER.fullmatch(name))


def is_pack(path: Path) -> bool:
    if not path.is_file():
        return False
    with suppress(OSError), path.open("rb") as file:
        file.seek(_FIRST_NAME)
        return path.suffix.lower() == SUFFIX or file.read(len(MANIFEST)) == MANIFEST.encode()
    return False
