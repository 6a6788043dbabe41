"""Fine-tuning, on a tiny encoder with random weights. Most of it needs the extra `tune`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from invented import ONTOLOGY, reports
from reading import typed
from safetensors.numpy import save_file

from obie import ObieError
from obie.language.encoder import load_encoder
from obie.language.graph import read_checkpoint
from obie.language.models import DEFAULT_ENCODER, encoder_folder
from obie.language.parser import parse_text

WIDTH = 32


@pytest.fixture
def tiny(tmp_path):
    chance, folder = np.random.default_rng(0), tmp_path / "tiny"
    folder.mkdir()
    shutil.copy(encoder_folder(DEFAULT_ENCODER) / "tokenizer.json", folder)
    shapes = {
        "embeddings.word_embeddings.weight": (30527, WIDTH),
        "embeddings.position_embeddings.weight": (260, WIDTH),
    }
    shapes |= {"encoder.relative_attention_bias.weight": (32, 2)}
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{number}" for number in range(6)):
        norms += f"{layer}.attention.output", f"{layer}.output"
        parts = [f"attention.self.{part}" for part in ("query", "key", "value")]
        for part in (*parts, "attention.output.dense", "intermediate.dense", "output.dense"):
            shapes |= {f"{layer}.{part}.weight": (WIDTH, WIDTH), f"{layer}.{part}.bias": (WIDTH,)}
    weights = {name: 0.2 * chance.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    for name in norms:
        weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"] = np.float32([[1], [0]]).repeat(WIDTH, 1)
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": "mpnet", "num_hidden_layers": 6, "hidden_size": WIDTH, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config | {"layer_norm_eps": 1e-5, "pad_token_id": 1}))
    yield str(folder)
    shutil.rmtree(encoder_folder(str(folder)))


def test_torch_and_the_graph_compute_the_same(tiny):
    torch = pytest.importorskip("torch")
    from obie.learning.tuning import encode

    checkpoint = read_checkpoint(*(Path(tiny, f) for f in ("config.json", "model.safetensors")))
    encoder, parse = load_encoder(tiny), parse_text("The mine was shut in May.")
    [window] = encoder.windows(parse)
    ids = torch.tensor([[encoder.ends[0], *(piece for [piece] in window), encoder.ends[1], -1, -1]])
    exact = encode(checkpoint, {name: torch.tensor(array) for name, array in checkpoint.weights.items()}, ids)
    assert np.abs(exact[0, 1:-3].numpy() - encoder.encode(parse)).mean() < 0.05


def test_a_tuned_encoder_is_used_until_one_of_its_documents_is_removed(make_project, jsonl, tiny):
    pytest.importorskip("torch")
    project = make_project(ONTOLOGY, encoder=tiny)
    project.train(jsonl(reports(60, "mentions")), fine_tune=True)
    [tuned] = (project.folder / "tuned").iterdir()
    parse = parse_text("Police seized opium.")
    assert not np.array_equal(load_encoder(str(tuned)).encode(parse), load_encoder(tiny).encode(parse))
    assert ("opium", "Drug") in typed(project.extract_text("Police seized opium from Anna Novak on Friday."))
    project.remove(json.loads((tuned / "card.json").read_text())["documents"][0])
    assert not (project.folder / "tuned").exists()
    assert ("opium", "Drug") in typed(project.extract_text("Police seized opium from Anna Novak on Friday."))


def test_without_torch_the_extra_is_named_and_nothing_changes(make_project, jsonl, monkeypatch):
    monkeypatch.setattr("obie.extras.find_spec", lambda name: None)
    project = make_project(ONTOLOGY)
    with pytest.raises(ObieError, match=r"obie\[tune\]"):
        project.train(jsonl(reports(4, "mentions")), fine_tune=True)
    assert not project.domain.learned.committees
