import os

import numpy as np
import pytest

from obie.language.encoder import load_encoder
from obie.language.models import DEFAULT_ENCODER
from obie.language.parser import parse_text


def vectors(text):
    return load_encoder(DEFAULT_ENCODER).encode(parse_text(text)).astype(np.float32)


def likeness(one, other):
    return float(one @ other / np.linalg.norm(one) / np.linalg.norm(other))


def test_a_word_is_read_in_its_context():
    coal, gold, blast = (
        vectors(text)[1]
        for text in ("The mine produces coal.", "The mine yields gold ore.", "The mine exploded under a tank.")
    )
    assert likeness(coal, gold) > likeness(coal, blast)


def test_a_sentence_does_not_see_its_neighbours():
    alone = vectors("The mine produces coal.")
    beside = vectors("The mine produces coal. Soldiers defused a bomb.")[: len(alone)]
    assert min(map(likeness, alone, beside)) > 0.999


@pytest.mark.parametrize("text", ["the " + "very " * 700 + "long sentence", "x" * 500 + " \u00ad 😀 <s> [SEP]"])
def test_every_token_gets_a_vector(text):
    found = vectors(text)
    assert len(found) == len(parse_text(text))
    assert np.isfinite(found).all()


def test_a_model_that_cannot_be_fetched_names_the_way_out_and_leaves_nothing(obie, tmp_path):
    models, encoder = tmp_path / "models", tmp_path / "encoder"
    encoder.mkdir()
    for fetched in ("en_core_web_sm-3.8.0", "cased-vocabulary"):
        (models / fetched).mkdir(parents=True)
    done = obie("models", "fetch", "--encoder", encoder, status=1, env={**os.environ, "OBIE_MODELS": str(models)})
    assert "config.json" in done.stderr
    assert "OBIE_MODELS" in done.stderr
    assert len([folder for folder in models.iterdir() if folder.is_dir()]) == 2
