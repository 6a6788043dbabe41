"""Fine-tunes the encoder on a project's labels. Only this module needs torch; its result is an ONNX graph."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from obie.language.graph import LONGEST_INPUT, Checkpoint, relative_buckets
from obie.progress import Progress, tracked

_BATCH = 16  # sentences
_RATE, _HEAD_RATE, _DROPOUT = 6e-5, 2e-3, 0.1
_MOST_EPOCHS = 4
_PLAIN_SHARE = 0.35  # of the sentences with no label, which an epoch reads
WORDS = {"cpu": 250_000, "cuda": 5_000_000}
"""How many words are read at most, over all epochs."""


@dataclass(frozen=True, slots=True)
class Sentence:
    pieces: Sequence[Sequence[int]]  # of each word
    marks: Sequence[frozenset[str]]  # what the labels say of each word
    is_plain: bool


def tune(
    checkpoint: Checkpoint, sentences: Sequence[Sentence], ends: tuple[int, int], progress: Progress
) -> Checkpoint:
    """Trains the layers whose mean is the output to tell each word's marks. `ends` open and close an input."""
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    marks = {mark: n for n, mark in enumerate(sorted({m for s in sentences for word in s.marks for m in word}))}
    weights = {name: torch.tensor(array, device=device) for name, array in checkpoint.weights.items()}
    layers = tuple(f"encoder.layer.{layer}." for layer in checkpoint.output_layers[1:] or checkpoint.output_layers)
    tuned = {name: weight.requires_grad_() for name, weight in weights.items() if name.startswith(layers)}
    head = torch.nn.Linear(checkpoint.config["hidden_size"], len(marks), device=device)
    torch.nn.init.constant_(head.bias, -4)
    groups: list[dict[str, Any]] = [
        {"params": list(tuned.values()), "lr": _RATE},
        {"params": head.parameters(), "lr": _HEAD_RATE},
    ]
    optimiser, batches = torch.optim.AdamW(groups), list(_batches(sentences, WORDS[device]))
    pace = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda n: min(10 * (n + 1) / len(batches), 1 - n / len(batches))
    )
    for batch in tracked(batches, "Fine-tuning", progress):
        ids, words, targets = (part.to(device) for part in _tensors(batch, ends, marks))
        vectors = words @ encode(checkpoint, weights, ids, _DROPOUT)
        losses = functional.binary_cross_entropy_with_logits(
            head(functional.dropout(vectors, _DROPOUT)), targets, reduction="none"
        )
        (losses.sum(dim=2) * words.any(dim=2)).sum().div(_BATCH).backward()
        torch.nn.utils.clip_grad_norm_([*tuned.values(), *head.parameters()], 1)
        optimiser.step()
        optimiser.zero_grad()
        pace.step()
    return Checkpoint(
        checkpoint.config, checkpoint.weights | {name: w.detach().cpu().numpy() for name, w in tuned.items()}
    )


def encode(checkpoint: Checkpoint, weights: Mapping[str, Tensor], ids: Tensor, dropout: float = 0) -> Tensor:
    """What `language/graph.py` computes, in full precision and with gradients. An id of -1 is padding."""
    config, length = checkpoint.config, ids.shape[1]

    def linear(state: Tensor, name: str) -> Tensor:
        return functional.linear(state, weights[f"{name}.weight"], weights[f"{name}.bias"])

    def normalised(state: Tensor, name: str) -> Tensor:
        scale, shift = (weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(state, state.shape[-1:], scale, shift, config["layer_norm_eps"])

    positions = torch.tensor(checkpoint.positions[:length], device=ids.device)
    state = normalised(weights["embeddings.word_embeddings.weight"][ids] + positions, "embeddings")
    bias = torch.where(ids < 0, -1e4, 0.0)[:, None, None]
    if (table := weights.get("encoder.relative_attention_bias.weight")) is not None:
        distances = np.arange(length) - np.arange(length)[:, None] + LONGEST_INPUT
        bias = bias + table[torch.tensor(relative_buckets(len(table))[distances])].permute(2, 0, 1)
    states = []
    for name in (f"encoder.layer.{layer}" for layer in range(checkpoint.output_layers[-1] + 1)):
        query, key, value = (
            linear(state, f"{name}.attention.self.{part}")
            .unflatten(2, (config["num_attention_heads"], -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)
        mixed = functional.dropout(linear(attended, f"{name}.attention.output.dense"), dropout)
        state = normalised(state + mixed, f"{name}.attention.output")
        wide = functional.gelu(linear(state, f"{name}.intermediate.dense"))
        states.append(
            state := normalised(
                state + functional.dropout(linear(wide, f"{name}.output.dense"), dropout), f"{name}.output"
            )
        )
    return torch.stack([states[layer] for layer in checkpoint.output_layers]).mean(dim=0)


def _batches(sentences: Sequence[Sentence], budget: int) -> Iterator[list[Sentence]]:
    chance = np.random.default_rng(0)
    for _ in range(_MOST_EPOCHS):
        read = [sentence for sentence in sentences if not sentence.is_plain or chance.random() < _PLAIN_SHARE]
        # Sentences of one length waste nothing on padding.
        read.sort(key=lambda sentence: sum(map(len, sentence.pieces)) + 4 * chance.random())
        for first in chance.permutation(range(0, len(read), _BATCH)).tolist():
            batch = read[first : first + _BATCH]
            if (budget := budget - sum(len(sentence.pieces) for sentence in batch)) < 0:
                return
            yield batch


def _tensors(
    batch: Sequence[Sentence], ends: tuple[int, int], marks: Mapping[str, int]
) -> tuple[Tensor, Tensor, Tensor]:
    """The pieces, what averages them into words, and each word's marks."""
    shape = len(batch), max(len(sentence.pieces) for sentence in batch)
    length = 2 + max(sum(map(len, sentence.pieces)) for sentence in batch)
    ids, words = np.full((len(batch), length), -1), np.zeros((*shape, length), np.float32)
    targets = np.zeros((*shape, len(marks)), np.float32)
    for row, sentence in enumerate(batch):
        own = [ends[0]]
        for word, (pieces, said) in enumerate(zip(sentence.pieces, sentence.marks, strict=True)):
            words[row, word, len(own) : len(own) + len(pieces)] = 1 / len(pieces)
            targets[row, word, [marks[mark] for mark in said]] = 1
            own += pieces
        ids[row, : len(own) + 1] = [*own, ends[1]]
    return torch.tensor(ids), torch.tensor(words), torch.tensor(targets)
