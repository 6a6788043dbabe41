"""Cues that can be looked up and not read, so that classifiers can travel without their documents' wording."""

from __future__ import annotations

import hashlib

MARK = "\x01"  # which the parser reads as a space, so no term holds it


def veiled(cue: str) -> str:
    return MARK + hashlib.blake2b(cue.encode(errors="surrogatepass"), digest_size=8).hexdigest()
