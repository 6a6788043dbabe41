"""One vector for each token, from a frozen transformer that reads each sentence by itself."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from obie.language.graph import LONGEST_INPUT, in_floats
from obie.language.models import encoder_folder, loading
from obie.language.parse import Parse
from obie.language.threads import thread_count

Vectors = NDArray[np.float16]
_PIECES_OF_A_WORD = 12
_LONGEST_WINDOW = LONGEST_INPUT - 2 - _PIECES_OF_A_WORD
# Short sentences share a call: the weights are then read from memory less often, but attention costs more.
_WIDTH_FOR_A_PIECE, _PIECES_ON_A_GPU = 6, 1024
_GPU, _CPU = "CUDAExecutionProvider", "CPUExecutionProvider"

_Window = list[Sequence[int]]  # a sentence, or a part of a long one: the pieces of each word


class Encoder:
    def __init__(self, name: str) -> None:
        from tokenizers import Tokenizer

        with loading(folder := encoder_folder(name)):
            self._session = _open(folder / "encoder.onnx")
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        opening, closing = self._tokenizer.encode("", padding=None, truncation=None).ids
        self.ends: tuple[int, int] = opening, closing
        self._pieces = lru_cache(maxsize=1 << 17)(self._split)
        self.width: int = self._session.get_outputs()[0].shape[-1]
        self._call_size = (
            _PIECES_ON_A_GPU if _GPU in self._session.get_providers() else self.width // _WIDTH_FOR_A_PIECE
        )

    def encode(self, parse: Parse, *, only: Iterable[bool] | None = None) -> Vectors:
        """For all the sentences, or `only` those marked. Calls never span documents, so none bears on another."""
        calls = list(_calls(self.windows(parse, only), self._call_size))
        with ThreadPoolExecutor(count := thread_count()) as threads:
            parts = list((threads.map if min(count, len(calls)) > 1 else map)(self._run, calls))
        return np.concatenate([np.zeros((0, self.width), np.float16), *parts])

    def _split(self, word: str) -> Sequence[int]:
        pieces = self._tokenizer.encode(word, add_special_tokens=False, padding=None, truncation=None).ids
        return pieces[:_PIECES_OF_A_WORD] or [self.ends[1]]

    def windows(self, parse: Parse, only: Iterable[bool] | None = None) -> Iterator[_Window]:
        for first, stop in parse.sentences if only is None else compress(parse.sentences, only):
            words = [
                self._pieces(" " * (t == first or parse.starts[t] > parse.ends[t - 1]) + parse.words[t])
                for t in range(first, stop)
            ]
            if sum(map(len, words)) <= _LONGEST_WINDOW:
                yield words
                continue
            ends = np.cumsum([len(word) for word in words])
            count = int(np.ceil(ends[-1] / _LONGEST_WINDOW))
            cuts = np.searchsorted(ends, np.linspace(0, ends[-1], count + 1), side="right")
            yield from (words[cuts[part] : cuts[part + 1]] for part in range(count))

    def _run(self, windows: list[_Window]) -> Vectors:
        ids: list[int] = []
        positions: list[int] = []
        sentences: list[int] = []
        for number, window in enumerate(windows):
            pieces = [self.ends[0], *(piece for word in window for piece in word), self.ends[1]]
            ids += pieces
            positions += range(len(pieces))
            sentences += [number] * len(pieces)
        feed = {"ids": ids, "positions": positions, "sentences": sentences}
        states = self._session.run(None, {name: np.array(row, np.int64) for name, row in feed.items()})[0][0]
        is_word = np.array(positions) > 0
        is_word &= np.append(is_word[1:], False)
        sizes = np.array([len(word) for window in windows for word in window])
        firsts = np.flatnonzero(is_word)[np.cumsum(sizes) - sizes]
        return (run_sums(states, firsts, sizes) / sizes[:, None].astype(np.float32)).astype(np.float16)


def run_sums(table: NDArray[Any], firsts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.float32]:
    """The sum of each run of rows. Most runs are short, and `reduceat` takes several times as long over those."""
    sums: NDArray[np.float32] = table[firsts].astype(np.float32, copy=False)
    for step in range(1, lengths.max()):
        longer = np.flatnonzero(lengths > step)
        sums[longer] += table[firsts[longer] + step]
    return sums


def _open(file: Path) -> Any:
    """On a GPU where ONNX Runtime's GPU build finds one, and else on the CPU."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read once, on import.
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Calls run side by side instead, which wastes no time on spinning.
    if _GPU in onnxruntime.get_available_providers():
        onnxruntime.preload_dlls()
        session = onnxruntime.InferenceSession(in_floats(file), options, [(_GPU, {"use_tf32": "0"}), _CPU])
        if _GPU in session.get_providers():
            return session
    # The fused kernel takes four times as long as its parts.
    return onnxruntime.InferenceSession(file, options, [_CPU], disabled_optimizers=["SkipLayerNormFusion"])


def _calls(windows: Iterator[_Window], most: int) -> Iterator[list[_Window]]:
    call: list[_Window] = []
    size = 0
    for window in windows:
        length = sum(map(len, window))
        if call and size + length > most:
            yield call
            call, size = [], 0
        call.append(window)
        size += length
    if call:
        yield call


@cache
def load_encoder(name: str) -> Encoder:
    return Encoder(name)
