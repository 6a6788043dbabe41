import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from obie.language.addresses import find_addresses
from obie.language.amounts import find_amounts
from obie.language.parser import parse_text
from obie.language.times import find_times


def amounts(text):
    parse = parse_text(text)
    taken = {token for time in find_times(parse, None) for token in range(*time.tokens)}
    return [
        (text[parse.starts[amount.tokens[0]] : parse.ends[amount.tokens[1] - 1]], amount.kind, *amount.value.values())
        for amount in find_amounts(parse, taken)
    ]


def addresses(text):
    return [
        (text[found.start : found.end], found.kind, found.value) for found in find_addresses(text, parse_text(text))
    ]


@pytest.mark.parametrize(
    ("sentence", "words", "expected"),
    [
        ("It cost {}.", "$3.2 million", ("money", 3_200_000, "USD")),
        ("It cost {}.", "EUR 5bn", ("money", 5_000_000_000, "EUR")),
        ("It cost {} then.", "£4.1m", ("money", 4_100_000, "GBP")),
        ("It cost {}.", "C$1,250.50", ("money", 1250.5, "CAD")),
        ("It cost {}.", "1.234,50 €", ("money", 1234.5, "EUR")),
        ("It cost {}.", "Rs 1,50,000", ("money", 150_000, "INR")),
        ("It cost {}.", "twelve dollars", ("money", 12, "USD")),
        ("It cost {}.", "half a million pounds", ("money", 500_000, "GBP")),
        ("It cost {}.", "one and a half billion yen", ("money", 1_500_000_000, "JPY")),
        ("It cost {}.", "28 cents", ("money", 0.28, "USD")),
        ("It cost {}.", "300 pesos", ("money", 300)),
        ("It cost {}.", "$5-7 million", ("money", 5_000_000, 7_000_000, "USD")),
        ("It cost {}.", "between $500 and $2 million", ("money", 500, 2_000_000, "USD")),
        ("It cost {}.", "millions of dollars", ("money", 1_000_000, "USD", "more than")),
        ("It rose {}.", "4.5 per cent", ("percentage", 4.5, "%")),
        ("It rose {}.", "two percentage points", ("percentage", 2, "pp")),
        ("Growth was {}.", "-0.3%", ("percentage", -0.3, "%")),
        ("It is {} away.", "about 30 km", ("measure", 30, "km", "about")),
        ("It is {} long.", "5m", ("measure", 5, "m")),
        ("It is {} long.", "2 1/2 miles", ("measure", 2.5, "mi")),
        ("It weighs {}.", "12 pounds", ("measure", 12, "lb")),
        ("It weighs {}.", "5 to 7 tonnes", ("measure", 5, 7, "t")),
        ("It was {} outside.", "−5 °C", ("measure", -5, "°C")),
        ("They sold {} eggs.", "two dozen", ("count", 24)),
        ("It has {} users.", "5m", ("count", 5_000_000)),
        ("They counted {} birds.", "two thousand three hundred and forty-five", ("count", 2345)),
        ("They counted {} birds.", "between two hundred and three hundred", ("count", 200, 300)),
        ("The blast killed {}.", "at least 12", ("count", 12, "at least")),
        ("They held {} people.", "more than a hundred", ("count", 100, "more than")),
        ("They held {} of people.", "hundreds", ("count", 100, "more than")),
        ("They held {} of people.", "tens of thousands", ("count", 10_000, "more than")),
        ("They sent {} soldiers in 1989.", "2000", ("count", 2000)),
        ("On 3 May {} men left.", "20", ("count", 20)),
        ("They took over {} firms.", "three", ("count", 3)),
    ],
)
def test_amounts(sentence, words, expected):
    assert amounts(sentence.format(words)) == [(words, *expected)]


@pytest.mark.parametrize(
    "text",
    [
        "One never knows, and no one cares.",
        "1. Open the door.\n2. Close the windows.",
        "They fly Boeing 747 jets.",
        "Order A-17 replaces A-17b; see A-17.",
        "The third man came 2nd.",
        "See page 12 and the notes [3].",
        "A 34-year-old nurse waited for three days.",
        "They built a 5G network before COP 26.",
    ],
)
def test_other_numbers_are_no_amounts(text):
    assert amounts(text) == []


def test_a_change_is_two_amounts():
    assert [found[2:] for found in amounts("Output rose from 5 to 7 million tonnes.")] == [(5e6, "t"), (7e6, "t")]
    assert [found[2:] for found in amounts("Profit rose 5% to $7 million.")] == [(5, "%"), (7e6, "USD")]


def test_the_value_names_its_parts():
    [amount] = find_amounts(parse_text("It cost about $5 to $7."))
    assert json.dumps(amount.value) == '{"number": 5, "upper": 7, "unit": "USD", "bound": "about"}'


@pytest.mark.parametrize(
    ("written", "kind", "value"),
    [
        ("hxxps://files[.]example[.]org/a", "url", "https://files.example.org/a"),
        ("https://example.org/wiki/Mill_(Leeds)?a=1&b=2", "url", None),
        ("www.example.org", "url", None),
        ("example[.]shop/pay", "url", "example.shop/pay"),
        ("ops[at]example[.]org", "email", "ops@example.org"),
        ("ops [at] example [dot] org", "email", "ops@example.org"),
        ("Mara.O'Neil+news@Example.ORG", "email", "Mara.O'Neil+news@example.org"),
        ("192.0.2[.]7", "ip", "192.0.2.7"),
        ("2001:DB8:0::1", "ip", "2001:db8::1"),
        ("+44 (0)20 7946 0958", "phone", "+442079460958"),
        ("+1 202-555-0143", "phone", "+12025550143"),
        ("(202) 555-0143", "phone", "2025550143"),
        ("020 7946 0958", "phone", "02079460958"),
        ("12 Mill Lane, Leeds LS1 4AB", "postal", None),
        (
            "350 N. 5th Ave., Suite 20\nSpringfield, IL 62701",
            "postal",
            "350 N. 5th Ave., Suite 20, Springfield, IL 62701",
        ),
        ("P.O. Box 12, Reno, NV 89501-1234", "postal", None),
        ("221B Baker Street", "postal", None),
    ],
)
@pytest.mark.parametrize("sentence", ["😀 Try {}.", "It is here ({}), they said.", '"{}"'])
def test_addresses(sentence, written, kind, value):
    assert addresses(sentence.format(written)) == [(written, kind, value or written)]


@pytest.mark.parametrize(
    "text",
    [
        "Open setup.py and notes.txt in version 2.5.10.1 of ASP.NET.",
        "It ran 1990-1995, cost 1 200 000 and rose +1.5 at 10:30:15.",
        "The host 300.1.2.3 is wrong.It was odd.",
        "In 1987 Wall Street crashed.",
        "THE 56 KILLINGS THAT HAVE TAKEN PLACE WERE NOT SOLVED.",
    ],
)
def test_lookalikes_are_no_addresses(text):
    assert addresses(text) == []


def test_addresses_are_found_only_in_the_parsed_stretch():
    text = "See a@example.org.\n\nOr b@example.org.\n\nOr c@example.org."
    [found] = find_addresses(text, parse_text(text[20:37], offset=20))
    assert text[found.start : found.end] == "b@example.org"


PIECES = (
    "$|€|USD|5|0|1,000|1.5|1,5|1/2|0/1|½|.|,|-|+|44|2025550143|m|bn|million|a|half|and|hundred|dozen|hundreds|of|to|between"
    "|%|km|pounds|cents|people|at least|http://|hxxp[:]//|www|[.]|[at]|@|example|org|(|)|[|/|::|Mill|Lane|\n|İ|٣|²|😀"
)


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(PIECES.split("|")), st.sampled_from([" ", ""])), max_size=14))
def test_any_text_gives_valid_amounts_and_addresses(pieces):
    text = "".join(word + gap for word, gap in pieces)
    parse = parse_text(text)
    for amount in find_amounts(parse):
        assert 0 <= amount.tokens[0] < amount.tokens[1] <= len(parse)
        assert amount.upper is None or amount.number < amount.upper
        assert json.loads(json.dumps(amount.value, allow_nan=False))["number"] == amount.number
    end = 0
    for address in find_addresses(text, parse):
        assert end <= address.start < address.end <= len(text)
        assert address.value == address.value.strip() != ""
        end = address.end
