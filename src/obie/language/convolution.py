"""The networks of spaCy's small model, run from their weights with none of the bookkeeping that training needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from thinc.api import Model, NumpyOps

_Floats = NDArray[np.float32]
_BEGINS, _CONTINUES, _ENDS, _WHOLE = "BILU"


class Convolution:
    """Embeds each token's forms, and then mixes it with its neighbours layer by layer."""

    def __init__(self, model: Model[Any, Any]) -> None:
        parts: list[Any] = list(model.walk(order="dfs_pre"))
        self._tables = [(p.get_param("E"), p.attrs["seed"]) for p in parts if p.name == "hashembed"]
        maxouts, norms = ([part for part in parts if part.name == name] for name in ("maxout", "layernorm"))
        self._layers = [
            (
                np.ascontiguousarray(maxout.get_param("W").T.reshape(maxout.get_dim("nI"), -1)),
                maxout.get_param("b").T.ravel(),
                norm.get_param("G"),
                norm.get_param("b"),
            )
            for maxout, norm in zip(maxouts, norms, strict=True)
        ]
        self._ops: Any = NumpyOps()

    def __call__(self, forms: NDArray[np.uint64], kinds: NDArray[np.intp], sizes: Sequence[int]) -> _Floats:
        """`kinds` gives each token's row of `forms`. Empty rows keep the paragraphs out of each other's sight."""
        parts = [
            table[self._ops.hash(np.ascontiguousarray(column), seed).T % len(table)].sum(axis=0)
            for column, (table, seed) in zip(forms.T, self._tables, strict=False)
        ]
        embedded, reach = _layer(np.concatenate(parts, axis=1), *self._layers[0]), len(self._layers) - 1
        rows = np.arange(len(kinds)) + reach * np.repeat(np.arange(1, len(sizes) + 1), sizes)
        states: _Floats = np.zeros((rows[-1] + 1 + reach, embedded.shape[1]), np.float32)
        states[rows] = embedded[kinds]
        for weights in self._layers[1:]:
            states[1:-1] += _layer(np.concatenate([states[:-2], states[1:-1], states[2:]], axis=1), *weights)
        return states.take(rows, axis=0)


def _layer(given: _Floats, matrix: _Floats, bias: _Floats, scale: _Floats, shift: _Floats) -> _Floats:
    pieces = given @ matrix
    pieces += bias
    states: _Floats = pieces.reshape(len(given), -1, len(scale)).max(axis=1)
    states -= (np.einsum("ij->i", states) / len(scale))[:, None]
    states /= np.sqrt(np.einsum("ij,ij->i", states, states) / len(scale) + np.float32(1e-8))[:, None]
    states *= scale
    states += shift
    return states


class Namer:
    """spaCy's finder of names. Outside a name its move depends on the token alone, so those are made all at once."""

    def __init__(self, pipe: Any) -> None:
        reader, lower, upper = pipe.model.layers
        self.convolution, narrowing = Convolution(reader.layers[0]), reader.layers[-1]
        self._narrowing = narrowing.get_param("W").T, narrowing.get_param("b")
        # By what is looked at: the next token, and the open name's first and last. Then by piece of the maxout.
        self._lower = [np.concatenate(weights.transpose(1, 0, 2)).T for weights in lower.get_param("W")]
        self._bias = lower.get_param("b").T.ravel()
        self._outside = lower.get_param("pad")[0, 1:].sum(axis=0).T.ravel()
        self._upper = upper.get_param("W").T, upper.get_param("b")
        self._moves = [pipe.moves.get_class_name(move).partition("-")[::2] for move in range(pipe.moves.n_moves)]
        self._numbers = {move: number for number, move in enumerate(self._moves)}
        self._begins = np.array([kind == _BEGINS for kind, _ in self._moves])
        self._opens = np.array([kind == "O" or (kind in _BEGINS + _WHOLE and bool(own)) for kind, own in self._moves])

    def names(self, states: _Floats, closes: NDArray[np.bool_]) -> Iterator[tuple[int, int, str]]:
        """`closes` marks the last token of each sentence."""
        states = states @ self._narrowing[0] + self._narrowing[1]
        units = states @ self._lower[0] + self._bias
        is_valid = self._opens & ~(closes[:, None] & self._begins)
        moves = np.where(is_valid, self._scores(units + self._outside), -np.inf).argmax(axis=1)
        firsts = np.flatnonzero(moves != self._numbers["O", ""])
        kinds, labels = zip(*(self._moves[move] for move in moves[firsts]), strict=True) if len(firsts) else ((), ())
        onward, final = (np.array([self._numbers[kind, own] for own in labels], int) for kind in (_CONTINUES, _ENDS))
        lasts, unfinished = firsts.copy(), np.flatnonzero([kind == _BEGINS for kind in kinds])
        while len(unfinished):
            lasts[unfinished] += 1
            first, at, rows = firsts[unfinished], lasts[unfinished], np.arange(len(unfinished))
            scores = self._scores(units[at] + states[first] @ self._lower[1] + states[at - 1] @ self._lower[2])
            unfinished = unfinished[(scores[rows, onward[unfinished]] >= scores[rows, final[unfinished]]) & ~closes[at]]
        stop = 0
        for start, last, label in zip(firsts.tolist(), lasts.tolist(), labels, strict=True):
            if start >= stop:
                yield start, (stop := last + 1), label

    def _scores(self, units: _Floats) -> _Floats:
        scores: _Floats = np.maximum(*np.split(units, 2, axis=1)) @ self._upper[0] + self._upper[1]
        return scores
