import numpy as np
import pytest

from obie.extraction.slots import grouped
from obie.language.abbreviations import definitions
from obie.language.parser import parse_text
from obie.learning.linear import fit_held_out


def test_fillers_part_into_incidents_and_a_sure_one_may_be_in_both():
    together = np.array([[0, 0.9, 0.1, 0.6], [0.9, 0, 0.1, 0.6], [0.1, 0.1, 0, 0.5], [0.6, 0.6, 0.5, 0]])
    assert sorted(map(sorted, grouped(together, np.array([0.6, 0.6, 0.6, 0.9])))) == [[0, 1, 3], [2, 3]]
    assert sorted(map(sorted, grouped(together, np.array([0.6, 0.6, 0.6, 0.5])))) == [[0, 1, 3], [2]]


def test_a_held_out_fit_learns_from_words_and_cannot_learn_noise():
    chance = np.random.default_rng(0)
    labels, noise = chance.integers(2, size=(2, 400))
    bags = [[{["bomb", "kidnap"][label], f"unit {row // 4}"}] for row, label in enumerate(labels)]
    for truth, accuracy in ((labels, 1), (noise, 0.5)):
        _, chances = fit_held_out(np.zeros((400, 1)), np.eye(2)[truth], np.arange(400) // 4, bags, 2)
        assert (chances.argmax(axis=1) == truth).mean() == pytest.approx(accuracy, abs=0.08)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We trained a support vector machine (SVM) on it.", [("svm", "support vector machine")]),
        ("They were given doxorubicin (DOX, 5 mg).", [("dox", "doxorubicin")]),
        ("She left Leeds (UK) in May (see above).", []),
        ("It ends with a bracket (", []),
    ],
)
def test_abbreviations_are_found_with_what_they_stand_for(text, expected):
    parse = parse_text(text)
    assert [(parse.term(short), parse.term(long)) for short, long in definitions(parse)] == expected
