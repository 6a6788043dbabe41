"""Text for formats that cannot hold every character."""

from __future__ import annotations

import re

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def legible(text: str) -> str:
    """Each character that XML forbids gives way to one other, so that offsets hold."""
    return _NOT_IN_XML.sub(lambda match: " " if match[0].isspace() else "\ufffd", text)


def distinct_name(name: str, taken: set[str], longest: int) -> str:
    """A name for a file or a sheet on any system, where case may not count. It is added to those `taken`."""
    stem = re.sub(r"[^\w ().,-]+", "_", name).strip(" .")[-longest:].lstrip(" .") or "_"
    if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?|history", stem):  # Windows and Excel keep these.
        stem = f"_{stem}"[:longest]
    chosen, number = stem, len(taken)
    if chosen.casefold() in taken:
        number = 2 if f"{stem[: longest - 2]}-2".casefold() not in taken else number
        while (chosen := f"{stem[: longest - len(str(number)) - 1]}-{number}").casefold() in taken:
            number += 1
    taken.add(chosen.casefold())
    return chosen
