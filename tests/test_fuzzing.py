"""Whatever a person types or a file holds: a result or a clear error, and never a traceback or a hang."""

import pytest
from fuzzing import PARSERS, Bench, accepts, damaged, pumped, samples_of
from hypothesis import given, settings
from hypothesis import strategies as st

from obie import ObieError
from obie.domain import expressions
from obie.domain.patterns import parse_tokens
from obie.ontology.sketch import read_sketch


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    return Bench(tmp_path_factory.mktemp("fuzzing"))


@pytest.mark.parametrize("name", PARSERS)
def test_the_samples_are_sound(bench, name):
    assert all(accepts(name, sample, bench) for sample in samples_of(name))


@pytest.mark.parametrize("name", PARSERS)
@settings(max_examples=10)
@given(random=st.randoms(use_true_random=True))
def test_damaged_input_is_read_or_refused_clearly(bench, name, random):
    for text in (damaged(random, samples_of(name)), pumped(random, samples_of(name), 200)):
        accepts(name, text, bench)  # It asserts what is particular to each parser.


def numbered(line, count):
    return "".join(line.replace("@", str(number)) for number in range(count))


# Each of these would take minutes or all memory, or end in a traceback, if nothing stopped it.
HARD = {
    "slashes in an open slot": ("token patterns", "<x" + "/a" * 60, "no partner"),
    "a slot of many words": ("token patterns", "<x " + "is a usually b " * 3000 + "\n=\n\n!\n!>", 'no class "a"'),
    "many slots": ("token patterns", numbered("<a@> ", 1000), "more than 40 parts"),
    "a huge count": ("token patterns", "/a{4000000000}/", "repeats or nests too much"),
    "nested repeats": ("token patterns", "/" + "(" * 30 + "a" + ")+" * 30 + "/", "repeats or nests too much"),
    "nested groups": ("token patterns", "/" + "(" * 2000 + "a" + ")" * 2000 + "/", "repeats or nests too much"),
    "aliases of a long text": (
        "YAML ontology",
        "classes:\n  A:\n    synonyms: &a " + "a, " * 100_000 + numbered("\n  B@: {synonyms: *a}", 20_000),
        "Too intricate",
    ),
    "aliases of faults": (
        "YAML ontology",
        "classes:\n  A: &a {" + numbered("k@: b, ", 400) + "}" + numbered("\n  B@: *a", 1000),
        "There are more faults",
    ),
    "a long range": ("YAML ontology", "classes: {A: }\nrelations: {r: {range: [" + "A, " * 20_000 + "B]}}", None),
    "a parent that is no IRI": ("table of terms", 'term,parent\nInn,"schema:Local ""Business"""', None),
    "a huge group of names": ("aliases", f"same: [[{numbered('name@, ', 1001)}]]", "up to 1,000 names"),
    "a long gap": ("conditions", "with a" + " " * 200_000 + "b", None),
    "many unknown settings": (
        "settings",
        numbered(f"a@ = [{'1,' * 20}]\n", 1900),
        'toml:1900: Unknown setting "a1899"',
    ),
    "a dotted name": ("settings", "a." * 40_000 + "a = 1", "toml:1: The name has too many dots"),
    "a huge setting": ("settings", "threshold = " + "9" * 5000, "too long"),
    "a deep setting": ("settings", "threshold = " + "[" * 5000, "nest too deeply"),
    "colons in roles": ("brat", "E1\tShip:T1 " + "a:b:c " * 40 + "x", None),
    "colons in a relation": ("brat", "R1\tcarries " + f"{':' * 30_000} " * 2 + "x", None),
    "a gap in an attribute": ("brat", "A1\tRealis E1 a" + " " * 200_000 + "x", None),
    "a huge offset": ("brat", "T1\tShip 4 " + "9" * 5000, None),
    "open comments": ("RDF", f'<!DOCTYPE a [<!ENTITY e "{"<!--" * 50_000}">]><a/>', "Not valid RDF/XML"),
}


@pytest.mark.parametrize("case", HARD)
def test_hard_input_is_read_or_refused_at_once(bench, case):
    name, text, refusal = HARD[case]
    if refusal:
        with pytest.raises(ObieError, match=refusal):
            PARSERS[name].check(text, bench)
    else:
        assert accepts(name, text, bench)


def test_a_slots_expression_may_hold_its_brackets_and_a_slash_elsewhere_is_text():
    first, *_, second = parse_tokens("<x = /<\\d+>/> and/or <y = a/b>").parts
    assert (first.shape[0].expression.matches("<12>"), second.name) == (True, "y")


def test_a_parent_from_outside_gets_a_valid_iri():
    term = read_sketch("classes: {Inn: 'schema:Local Business'}", "o.yaml").classes["Inn"]
    assert term.public_parents == ("https://schema.org/Local%20Business",)


def test_an_expression_that_is_slow_on_every_token_spends_its_credit_once_and_not_for_each(monkeypatch):
    class Slow:
        """It takes half a second on a long word, by a clock of its own."""

        now = 0

        def fullmatch(self, token, timeout):
            self.now += min(needed := 0.5 * (len(token) > 5), timeout)
            if needed > timeout:
                raise TimeoutError
            return token

    monkeypatch.setattr(expressions, "thread_time", lambda: slow.now)
    expression = expressions.Expression(slow := Slow())
    for _ in range(100):
        with pytest.raises(TimeoutError):
            list(map(expression.matches, ["lengthy"] * 1000))
        assert expression.matches("short")
    assert slow.now < 4
