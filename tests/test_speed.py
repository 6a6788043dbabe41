"""The short cuts: each must give what the long way gives, or what the `fast` setting promises."""

import random
from dataclasses import replace

import numpy as np
import onnx
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from invented import DRUGS, ONTOLOGY, PEOPLE, VESSELS, labelled, reports
from reading import roles, typed
from spacy.tokens import Doc

from obie import Document
from obie.domain.network import Inputs, Network, logits_of
from obie.domain.skim import rough_sentences
from obie.extraction.pipeline import extract
from obie.extraction.triage import vectors_for
from obie.language import encoder
from obie.language.models import DEFAULT_ENCODER, SHALLOW_ENCODER, SMALL_ENCODER, parser_folder
from obie.language.parser import parse_text
from obie.loading import load
from obie.store import encoders, fast

PROSE = [
    "Let's go, y'all; there is gonna be rain in New York on 3 May 2021. I ain't sure that Acme Corp. got $5 million.",
    "The geese were flying better than Dr. Maria Reyes of the University of Leeds had hoped, but nobody saw them",
    "Paris",
]
IDLE = ["The weather was mild", "Shops opened late", "Children played outside", "Prices rose again", "A band rehearsed"]


def test_the_parse_is_spacys_own():
    parse, nlp = parse_text("\n\n".join(PROSE)), spacy.load(parser_folder())
    spaces = [end < start for end, start in zip(parse.ends, [*parse.starts[1:], 0], strict=True)]
    first, expected, names = 0, [], []
    for stop in np.cumsum([len(parse_text(text)) for text in PROSE]).tolist():
        doc = nlp(Doc(nlp.vocab, parse.words[first:stop], [*spaces[first : stop - 1], False]))
        expected += [(t.lemma_.lower(), t.pos_, t.tag_, t.dep_, first + t.head.i) for t in doc]
        names += [(first + name.start, first + name.end, name.label_) for name in doc.ents]
        first = stop
    assert list(zip(parse.lemmas, parse.pos, parse.tags, parse.deps, parse.heads, strict=True)) == expected
    assert parse.names == names
    assert len(names) > 4


@given(st.integers(0, 1000))
def test_a_network_answers_as_it_did_while_learning(seed):
    chance = np.random.default_rng(seed)
    vocabulary = np.unique(chance.integers(1 << 32, size=40, dtype=np.uint32))
    shapes = (len(vocabulary), 2), (6, 5), (5,), (5, 3), (3,)
    network = Network(vocabulary, *(chance.standard_normal(shape, np.float32) for shape in shapes))
    firsts, codes = chance.integers(4, size=(9, 2)), [*vocabulary.tolist(), 0, 7, (1 << 32) - 1]
    features = [chance.choice(codes, size=chance.integers(12)).tolist() for _ in firsts]
    table = chance.integers(-99, 99, (6, 3), np.int8)
    inputs, rows = (
        Inputs.of(table, np.stack([firsts, firsts + np.array([1, 2])], axis=2), features, int),
        np.array([7, 0, 3, 3]),
    )
    units = network.activations(inputs.dense(rows), inputs.sparse(vocabulary)[rows])
    assert np.allclose(logits_of([network], inputs, rows), units @ network.output + network.output_bias, atol=1e-3)


@given(st.text(st.sampled_from('aB .!"\n'), max_size=60))
def test_rough_sentences_hold_every_word_once(text):
    stretches = [stretch for paragraph in rough_sentences(text) for stretch in paragraph]
    assert [word for start, end in stretches for word in text[start:end].split()] == text.split()


def test_the_graph_for_a_gpu_gives_the_same_vectors(monkeypatch):
    parse = parse_text(PROSE[0])
    expected = encoder.load_encoder(SMALL_ENCODER).encode(parse)
    import onnxruntime  # The encoder has switched its telemetry off by now.

    def on_cpu(graph, options, providers):
        assert providers[0][0] == "CUDAExecutionProvider"
        assert "MatMulIntegerToFloat" not in {node.op_type for node in onnx.load_from_string(graph).graph.node}
        session = real(graph, options, ["CPUExecutionProvider"])
        session.get_providers = onnxruntime.get_available_providers
        return session

    real = onnxruntime.InferenceSession
    monkeypatch.setattr(onnxruntime, "InferenceSession", on_cpu)
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: ["CUDAExecutionProvider"])
    assert np.abs(encoder.Encoder(SMALL_ENCODER).encode(parse) - expected).mean() < 0.02


BOMBED = '- {name: a, event: Bombing, pattern: "<perpetrator>? bombed <target>"}\n'
MURDERED = '- {name: b, event: Murder, pattern: "<perpetrator>? murdered|shot <victim>"}\n'
ORDER = "- {name: c, mention: Order, tokens: order NUM}\n"
EVENTS = """
classes: {Order: }
events: {Bombing: {roles: {perpetrator: text, target: text}}, Murder: {roles: {perpetrator: text, victim: text}}}
"""
NEWS = ["Rebels bombed the bridge.", "They shot the mayor.", "The murder of a judge shocked us.", "He gave order 66."]


@pytest.mark.parametrize(
    ("edited", "touched"),
    [
        ("# A comment.\n" + BOMBED + MURDERED, 0),
        (BOMBED + MURDERED.replace("|shot", ""), 2),
        (MURDERED, 1),
        (BOMBED + MURDERED + ORDER, 1),
        (MURDERED + BOMBED, 3),
    ],
)
def test_an_edit_of_the_rules_rereads_only_what_it_may_touch(make_project, edited, touched):
    documents = [Document(str(number), text) for number, text in enumerate(NEWS)]
    project, fresh = make_project(EVENTS, BOMBED + MURDERED), make_project(EVENTS, edited)
    for own in (project, fresh):
        own.add(*documents)
    assert project.update() == len(NEWS)
    (project.folder / "rules.yaml").write_text(edited)
    assert project.update() == touched
    assert list(project.facts()) == list(fresh.facts())


def story(number, chance):
    """One seizure among idle sentences."""
    before, after = (". ".join(chance.sample(IDLE, 2)) for _ in range(2))
    told = f"Police [Seizure seized] [Drug {chance.choice(DRUGS)}] from [Person {chance.choice(PEOPLE)}]"
    document, spans = labelled(f"s{number}", f"{before}. {told}. {after}.")
    arguments = [{"role": "cargo", "filler": "Drug"}, {"role": "suspect", "filler": "Person"}]
    events = [{"type": "Seizure", "trigger": spans.pop("Seizure"), "arguments": arguments}]
    return {**document, "mentions": list(spans.values()), "partial": ["mentions"], "events": events}


def fast_extract(project, text):
    return extract(Document("text", text), (), project._domains.current(fast=True)[1])


def test_plenty_of_labelled_events_choose_the_small_encoder_and_teach_what_to_skip(make_project, jsonl, monkeypatch):
    monkeypatch.setattr(encoders, "PLENTY", 500)
    monkeypatch.setattr("obie.learning.shortcuts._FEWEST_SENTENCES", 30)
    monkeypatch.setattr(fast, "LEAST_TEXT", 1000)
    project, chance = make_project(ONTOLOGY), random.Random(0)
    assert project._domains.analyses.encoder == DEFAULT_ENCODER
    project.train(jsonl([story(number, chance) for number in range(40)]))
    assert project._domains.analyses.encoder == SMALL_ENCODER
    text = "Shops opened late on Friday. Police seized heroin from Anna Novak. The weather was mild. A band rehearsed."
    assert [time.span.text for time in project.extract_text(text).times] == ["Friday"]
    found = fast_extract(project, text)
    assert [roles(event) for event in found.events] == [{"cargo": "heroin", "suspect": "Anna Novak"}]
    assert found.times == ()
    assert project._domains.fast_classifiers().skim.encoder == SHALLOW_ENCODER
    (project.folder / "rules.yaml").write_text("- {event: Sinking, pattern: <ship>? rehearses}")
    assert [event.type for event in fast_extract(project, text).events] == ["Seizure", "Sinking"]


def test_the_default_encoder_reads_only_sentences_like_those_with_facts(make_project, jsonl, monkeypatch, tmp_path):
    monkeypatch.setattr("obie.learning.shortcuts._FEWEST_SENTENCES", 30)
    project, chance = make_project(ONTOLOGY), random.Random(0)
    project.train(jsonl([story(number, chance) for number in range(40)]))
    document = Document("a", "Shops opened late. Police seized heroin from Anna Novak. A band rehearsed.")
    [analysis] = project._domains.analyses.of(document)
    whole, mixed = analysis.vectors().astype(float), vectors_for(analysis, project.domain).astype(float)
    errors = [np.abs(whole - mixed)[first:stop].mean() / whole.std() for first, stop in analysis.parse.sentences]
    assert errors[1] < 0.001 < min(errors[0], errors[2]) <= max(errors) < 0.3
    [found] = project.extract(document)
    assert [roles(event) for event in found.events] == [{"cargo": "heroin", "suspect": "Anna Novak"}]
    project.pack(tmp_path / "seizures.obie")
    with load(tmp_path / "seizures.obie") as packed:
        assert packed.domain.learned.triage
        assert [event.confidence for event in next(packed.extract(document)).events] == [found.events[0].confidence]


def test_a_named_encoder_is_kept_however_many_the_labels(make_project, monkeypatch):
    monkeypatch.setattr(encoders, "PLENTY", 1)
    document = Document("a", "It sank.", metadata={"events": []})
    chosen = [
        make_project(ONTOLOGY, encoder=name)._domains._encoders.choose([own]).encoder
        for name, own in [
            (None, document),
            (DEFAULT_ENCODER, document),
            (None, replace(document, metadata={"events": [], "mentions": []})),
            (None, replace(document, metadata={"templates": []})),
        ]
    ]
    assert chosen == [SMALL_ENCODER, *[DEFAULT_ENCODER] * 3]


def test_fast_learns_from_what_the_default_finds_and_forgets_a_removed_document(make_project, monkeypatch):
    project = make_project(ONTOLOGY, seeds={"Drug": DRUGS, "Vessel": VESSELS})
    project.add(*(Document(**record) for record in reports(40)))
    assert project._domains.current(fast=True)[1] is project.domain  # too little to learn from
    monkeypatch.setattr(fast, "LEAST_TEXT", 1000)
    project.remove("r0")
    assert project._domains.fast_classifiers() is None
    learned = project._domains.current(fast=True)[1].learned
    assert (learned.skim.encoder, len(learned.scaler.mean)) == (SMALL_ENCODER, 384)
    assert {"Drug", "Vessel"} <= learned.committees["mention"].well_taught
    assert ("ketamine", "Drug") in typed(fast_extract(project, "Police seized ketamine from Laura Chen on Monday."))
