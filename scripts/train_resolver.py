"""Rebuilds the two resolvers that ship in the package. docs/models.md is their model card.

python scripts/train_resolver.py GUM_TRAIN.jsonl.gz ONTOGUM_TRAIN.jsonl.gz LITBANK_TRAIN.jsonl.gz
"""

import gzip
import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from obie.annotations import Document, Zone
from obie.domain.network import Floats, Inputs, Network
from obie.domain.saving import dump
from obie.extraction.features import Features
from obie.extraction.general.antecedents import NONE, antecedent_choices
from obie.extraction.general.choices import Choices
from obie.extraction.general.extents import Head, Tree, edge_choices, possible_heads
from obie.extraction.general.referring import SORTS
from obie.extraction.general.resolver import Resolver, resolver_file
from obie.language.analysis import Analysis
from obie.language.clauses import dependents
from obie.language.encoder import load_encoder
from obie.language.models import DEFAULT_ENCODER
from obie.language.parser import parse_text
from obie.language.threads import one_thread
from obie.learning.descent import Recipe, fit_network, fit_ranker
from obie.learning.projection import principal_scaler

Record = dict[str, Any]
OPEN_LICENCES = ("CC-BY-4.0", "CC-BY-2.5", "CC-BY-SA-3.0")
SORT_OF = {"Person": "person", "Organization": "organisation", "Event": "event", "Time": "time", "Abstract": "abstract"}
SORT_OF |= dict.fromkeys(("Place", "Facility", "Location", "GeopoliticalEntity"), "place")
DIMENSIONS = 128
SORTING = Recipe(units=128, embedding=16, epochs=6, dropout=0.3, easy_share=1)
BOUNDING = Recipe(units=64, embedding=16, epochs=3, dropout=0.2)
LINKING = Recipe(units=96, embedding=32, epochs=6, dropout=0.2, embedding_rate=0.05)


@dataclass
class Text:
    analysis: Analysis
    heads: list[Head]
    sorts: dict[Head, str]
    extents: dict[Head, tuple[int, int]]
    chains: dict[Head, str]
    is_complete: bool  # LitBank labels only people, places, organisations and vehicles.


def read(file: str) -> list[Record]:
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def analyse(record: Record) -> Analysis:
    zones = tuple(Zone("speech", s["start"], s["end"], s["name"]) for s in record.get("speakers", ()))
    parse = parse_text(record["text"])
    vectors = cache(partial(load_encoder(DEFAULT_ENCODER).encode, parse))
    return Analysis(Document(record["id"], record["text"], zones=zones), parse, vectors)


def on_heads(analysis: Analysis, record: Record) -> dict[Head, tuple[tuple[int, int], Record]]:
    """Each labelled phrase, without its "'s", and its entity."""
    parse, owners = analysis.parse, {id_: entity for entity in record["entities"] for id_ in entity["mentions"]}
    found = {}
    for mention in sorted(record["mentions"], key=lambda mention: mention["end"] - mention["start"]):
        if tokens := parse.tokens_at(mention["start"], mention["end"]):
            first, stop = tokens[0], tokens[1] - (parse.tags[tokens[1] - 1] == "POS" and tokens[1] > tokens[0] + 1)
            roots = [t for t in range(first, stop) if parse.heads[t] == t or not first <= parse.heads[t] < stop]
            head = next((t for t in roots if parse.pos[t] in ("NOUN", "PROPN") and parse.deps[t] != "compound"), None)
            head = parse.head_of((first, stop)) if head is None else head
            is_list = any(conjunct < stop for conjunct in dependents(parse, head, "conj"))
            found[head, is_list] = (first, stop), owners[mention["id"]]
    return found


def prepare(phrases: Record, chains: Record | None) -> Text:
    """GUM gives every phrase its sort. OntoGUM gives the chains, and makes one phrase of an apposition."""
    analysis = analyse(phrases)
    typed, linked = on_heads(analysis, phrases), on_heads(analysis, chains or phrases)
    extents = {h: tokens for h, (tokens, _) in typed.items() if not dependents(analysis.parse, h[0], "appos")}
    return Text(
        analysis,
        possible_heads(analysis.parse),
        {head: SORT_OF.get(entity["type"], "object") for head, (_, entity) in typed.items()},
        extents | {head: tokens for head, (tokens, _) in linked.items() if chains},
        {head: entity["id"] for head, (_, entity) in linked.items()},
        is_complete=bool(chains),
    )


def joined(parts: Sequence[Inputs]) -> Inputs:
    starts = np.cumsum([0, *(len(part.table) for part in parts)]).tolist()
    return Inputs.joined(np.concatenate([part.table for part in parts]), zip(starts, parts, strict=False))


def fit_sorts(texts: Sequence[tuple[Text, Features]]) -> tuple[Network, ...]:
    inputs, labels = joined([features.tokens() for _, features in texts]), (None, *SORTS)
    allowed, rows, start = np.zeros((len(inputs), len(labels)), bool), [], 0
    for text, _ in texts:
        unlabelled = [None] if text.is_complete else [None, *SORTS[3:]]
        for token in sorted({token for token, _ in text.heads}):
            sort = text.sorts.get((token, False)) or text.sorts.get((token, True))
            allowed[start + token] = [label in ([sort] if sort else unlabelled) for label in labels]
            rows.append(start + token)
        start += len(text.analysis.parse)
    return (fit_network(inputs, allowed, np.array(rows), SORTING, seed=0),)


def fit_choices(lessons: Iterable[tuple[Choices, Any]], recipe: Recipe, copies: int = 1) -> tuple[Network, ...]:
    choices, right = zip(*lessons, strict=True)
    groups = np.concatenate([(number << 32) + own.choosers for number, own in enumerate(choices)])
    inputs = joined([own.inputs for own in choices])
    return tuple(fit_ranker(inputs, groups, np.concatenate(right), recipe, seed=seed) for seed in range(copies))


def edge_lesson(text: Text, features: Features, side: int) -> tuple[Choices, Any]:
    heads = [head for head in text.heads if head in text.extents]
    choices = edge_choices(Tree(text.analysis.parse), features.table, heads, side)
    edges = np.array([text.extents[head][0] if side < 0 else text.extents[head][1] - 1 for head in heads])
    return choices, choices.options == edges[choices.choosers]


def link_lesson(resolver: Resolver, text: Text, features: Features, sorts: Floats) -> tuple[Choices, Any]:
    tree = Tree(text.analysis.parse)
    found = resolver.phrases(features, tree, text.heads, sorts)
    choices = antecedent_choices(text.analysis, tree, features.table, found)
    by_extent = {text.extents[head]: chain for head, chain in text.chains.items() if head in text.extents}
    chains = np.array([by_extent.get(r.tokens) or text.chains.get((r.head, r.form == "list"), "") for r in found])
    is_new, own = choices.options == NONE, chains[choices.choosers]
    right = ~is_new & (own != "") & (own == chains[choices.options])
    right |= is_new & (np.bincount(choices.choosers, right) == 0)[choices.choosers]
    # LitBank's scheme differs for common nouns, so it teaches only pronouns and names.
    teaches = np.array([text.is_complete or r.is_pronoun or r.form == "name" for r in found])[choices.choosers]
    return choices, right & teaches & (text.is_complete | (own != ""))


def train(texts: Sequence[Text], with_vectors: bool) -> Resolver:
    sample = np.concatenate([text.analysis.vectors()[::4] for text in texts]).astype(np.float32)
    blank = Resolver(principal_scaler(sample, DIMENSIONS) if with_vectors else None, (), (), ())
    seen = [(text, blank.features(text.analysis)) for text in texts]
    firsts, lasts = (fit_choices((edge_lesson(*pair, side) for pair in seen), BOUNDING) for side in (-1, 1))
    resolver = replace(blank, sorts=fit_sorts(seen), firsts=firsts, lasts=lasts)
    # Links are learned from sorts as they come out on unseen text, mistakes included.
    halves = [replace(resolver, sorts=fit_sorts(seen[half::2])) for half in (1, 0)]
    lessons = (
        link_lesson(resolver, text, features, halves[number % 2].sorts_of(features, text.heads))
        for number, (text, features) in enumerate(seen)
    )
    return replace(resolver, antecedents=fit_choices(lessons, LINKING, copies=2))


def main(gum: str, ontogum: str, litbank: str) -> None:
    chains = {record["id"]: record for record in read(ontogum)}
    texts = [prepare(record, chains[record["id"]]) for record in read(gum) if record["licence"] in OPEN_LICENCES]
    texts += [prepare(record, None) for record in read(litbank)]
    for with_vectors in (True, False):
        with one_thread():
            resolver_file(with_vectors).write_bytes(dump(train(texts, with_vectors)))


if __name__ == "__main__":
    main(*sys.argv[1:])
