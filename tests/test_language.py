from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from obie.documents.casing import restore_case
from obie.documents.sections import SECTION_LENGTH, paragraphs, sections
from obie.language.clauses import find_clauses
from obie.language.derivation import verb_behind
from obie.language.dictionary import usual_form
from obie.language.parse import Parse
from obie.language.parser import parse_text
from obie.language.phrases import equivalents
from obie.language.realis import stance_of

AWKWARD = [
    "Mara",
    "VOSS",
    "THE",
    "said",
    " ",
    " ",
    "\r\n",
    "\n\n",
    "\t",
    "\ufeff",
    "😀",
    "e\u0301",
    "İ",
    "ß",
    ".",
    "(",
    "'S",
]
TEXTS = st.one_of(st.lists(st.sampled_from(AWKWARD), max_size=30).map("".join), st.text(max_size=40))


def links(text, verb):
    parse = parse_text(text)
    clause = next(clause for clause in find_clauses(parse).values() if verb in (clause.verb, clause.lemma))
    return {(link.relation, parse.lowers[link.token]) for link in clause.links}


@pytest.mark.parametrize(
    "text",
    [
        "Rebels murdered the judge.",
        "The judge was murdered by rebels.",
        "The murder of the judge by rebels shocked the town.",
        "The police found the rebels who murdered the judge.",
        "They mourned the judge whom the rebels murdered.",
        "They mourned a judge murdered by rebels.",
        "The rebels threatened to murder the judge.",
        "The army accused the rebels of murdering the judge.",
        "The rebels kidnapped and murdered the judge.",
        "The rebels entered the town, murdering the judge.",
        "The general ordered the rebels to murder the judge.",
        "THE JUDGE WAS MURDERED BY REBELS.",
    ],
)
def test_every_wording_has_one_logical_form(text):
    assert links(text, "murder") >= {("subject", "rebels"), ("object", "judge")}


def test_a_phrasal_verb_is_one_predicate():
    assert links("The rebels blew it up.", "blow up") == {("subject", "rebels"), ("object", "it")}


def test_each_conjunct_has_the_place():
    assert links("They burned the bus and the truck.", "burn") >= {("object", "bus"), ("object", "truck")}


@pytest.mark.parametrize("text", ["The mayor is dead.", "The mayor was found dead.", "They buried the dead mayor."])
def test_an_adjective_has_a_subject(text):
    assert ("subject", "mayor") in links(text, "dead")


def test_an_appositive_stands_for_its_phrase():
    parse = parse_text("They shot the mayor, Ana Reyes.")
    assert [parse.words[token] for token in equivalents(parse, parse.words.index("mayor"))] == ["mayor", "Reyes"]


@pytest.mark.parametrize(
    ("noun", "verb"),
    [
        ("explosion", "explode"),
        ("assassination", "assassinate"),
        ("kidnapping", "kidnap"),
        ("takeover", "take over"),
        ("dismissal", "dismiss"),
        ("embassy", None),
    ],
)
def test_a_noun_knows_its_verb(noun, verb):
    assert verb_behind(noun) == verb


@pytest.mark.parametrize(
    ("text", "word", "realis"),
    [
        ("Rebels attacked the depot.", "attacked", "actual"),
        ("Rebels did not attack the depot.", "attack", "negated"),
        ("Officials denied that rebels attacked the depot.", "attacked", "negated"),
        ("Officials did not deny that rebels attacked the depot.", "attacked", "actual"),
        ("Police did not say who attacked the depot.", "attacked", "actual"),
        ("Rebels didn’t attack the depot.", "attack", "negated"),
        ("Rebels nearly attacked the depot.", "attacked", "negated"),
        ("Rebels no longer attack the depot.", "attack", "negated"),
        ("It is not true that rebels attacked the depot.", "attacked", "negated"),
        ("There was no attack.", "attack", "negated"),
        ("The attack did not hurt anyone.", "attack", "actual"),
        ("The union called off the strike.", "strike", "negated"),
        ("Rebels may attack the depot.", "attack", "hypothetical"),
        ("Rebels threatened to attack the depot.", "attack", "hypothetical"),
        ("If rebels attack the depot, we leave.", "attack", "hypothetical"),
        ("The threat of a strike has passed.", "strike", "hypothetical"),
        ("Rebels tried to attack the depot.", "attack", "attempted"),
        ("Rebels often attack depots.", "attack", "generic"),
        ("ON MAY 20 REBELS ATTACKED THE DEPOT.", "attacked", "actual"),
    ],
)
def test_realis(text, word, realis):
    parse = parse_text(text)
    assert stance_of(parse, parse.lowers.index(word)).realis == realis


def test_upper_case_is_restored():
    text = "THE FMLN SAID IN SAN SALVADOR THAT IT HAS AK-47 RIFLES. IT'S A LIE."
    assert restore_case(text, usual_form) == "The FMLN said in San Salvador that it has AK-47 rifles. It's a lie."


def test_a_headline_follows_the_spelling_of_its_document_and_the_rest_stays():
    text = "FIRE HITS NORVANE PLANT\n\nA spokesman for NorVane told the BBC."
    assert restore_case(text, usual_form) == "Fire hits NorVane plant\n\nA spokesman for NorVane told the BBC."


@given(TEXTS)
def test_restoring_case_keeps_every_offset(text):
    assert len(restore_case(text, usual_form)) == len(text)


@given(TEXTS)
def test_tokens_point_at_their_own_characters(text):
    parse = parse_text(text, offset=7)
    written = [text[start - 7 : end - 7] for start, end in zip(parse.starts, parse.ends, strict=True)]
    assert [word.upper() for word in written if word.isalnum()] == [w.upper() for w in parse.words if w.isalnum()]
    assert all(end <= start for end, start in zip(parse.ends, parse.starts[1:], strict=False))
    assert Parse.from_bytes(parse.to_bytes()) == parse


def test_a_short_line_that_ends_in_a_preposition_runs_on():
    assert paragraphs("It sank in\nOslo.") == [(0, 16)]


def test_a_wrapped_line_runs_on_and_a_heading_does_not():
    text = (
        "Depot attacked\nRebels attacked a fuel depot on the edge of San\nMiguel on Monday.\n- One hurt\n\nMore soon."
    )
    assert [text[start:end] for start, end in paragraphs(text)] == [
        "Depot attacked",
        "Rebels attacked a fuel depot on the edge of San\nMiguel on Monday.",
        "- One hurt",
        "More soon.",
    ]


@pytest.mark.parametrize("piece", ["One more line. ", "word ", "x"])
def test_sections_are_bounded_and_cover_the_text(piece):
    text = piece * (3 * SECTION_LENGTH // len(piece))
    cut = sections(text)
    assert (cut[0][0], cut[-1][1]) == (0, len(text))
    assert all(one[1] == other[0] for one, other in pairwise(cut))
    assert all(end - start <= SECTION_LENGTH and end % len(piece) == 0 for start, end in cut)
