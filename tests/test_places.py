import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from obie.annotations import Document, Evidence, Mention, Place, Span
from obie.extraction import places
from obie.extraction.chains import PLACE, Chains, Traits
from obie.extraction.places import resolve_places


def resolved(marked):
    """The place, or None, of each name in brackets."""
    text, mentions = re.sub(r"[\[\]]", "", marked), []
    for number, name in enumerate(re.finditer(r"\[(.*?)\]", marked)):
        span = Span(start := name.start() - 2 * number, start + len(name[1]), name[1])
        mentions.append(Mention(span, "Place", 1, Evidence(span, "test")))
    return list(map(resolve_places(Document("d", text), mentions).get, mentions))


def where(place):
    """ "US/Texas" for a region, with "town" before it for a town, and "?" for what the gazetteer lacks."""
    opening = place and {"town": "town ", None: "? "}.get(place.kind, "")
    return place and opening + "/".join(filter(None, (place.country, place.region)))


PARIS, PARIS_TEXAS, LONDON = "town FR/Île-de-France", "town US/Texas", "town GB/England"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She flew to [Paris].", [PARIS]),
        ("She flew to [Paris], [Texas].", [PARIS_TEXAS, "US/Texas"]),
        ("She flew to [Paris, Texas].", [PARIS_TEXAS]),
        ("She flew to [Paris], Texas.", [PARIS_TEXAS]),
        ("[PARIS], Tex. (AP) - It rained.", [PARIS_TEXAS]),
        ("Write to [Paris TX] 75460.", [PARIS_TEXAS]),
        ("[Paris], [Texas], [USA]", [PARIS_TEXAS, "US/Texas", "US"]),
        ("[Fresno], [Calif.], is hot.", ["town US/California", "US/California"]),
        ("[London], [Ontario]", ["town CA/Ontario", "CA/Ontario"]),
        ("[Sydney], [Nova Scotia]", ["town CA/Nova Scotia", "CA/Nova Scotia"]),
        ("[Lebanon], [Ohio]", ["town US/Ohio", "US/Ohio"]),
        ("[Rochester], Kent", [LONDON]),
        ("[Washington], D.C.", ["town US/District of Columbia"]),
        ("[Portland], ME", ["town US/Maine"]),
        ("[Cambridge] in [Massachusetts]", ["town US/Massachusetts", "US/Massachusetts"]),
        # One sense for each document, unless the text says otherwise.
        ("[Paris] is small. I like [Paris, Texas]. [Paris] is hot.", [PARIS_TEXAS] * 3),
        ("[Paris, Texas] is not [Paris, France].", [PARIS_TEXAS, PARIS]),
        # The other places decide.
        ("[Georgia] voted.", [None]),
        ("[Georgia] voted, and [Atlanta] cheered.", ["US/Georgia", "town US/Georgia"]),
        ("[Georgia] borders on [Russia].", ["GE", "RU"]),
        ("[Cambridge] voted.", [None]),
        ("[Cambridge] is near [Boston].", ["town US/Massachusetts"] * 2),
        ("[Cambridge] is near [London].", [LONDON] * 2),
        ("[Springfield] voted.", [None]),
        ("the state of [New York] and the mayor of [New York]", ["US/New York", "town US/New York"]),
        ("[Washington State] voted.", ["US/Washington"]),
        # Lists and openings qualify nothing.
        ("[Washington], [Oregon] and [Idaho]", ["US/Washington", "US/Oregon", "US/Idaho"]),
        ("[Mexico], [Texas] and [Cuba]", ["MX", "US/Texas", "CU"]),
        ("[London], [Paris] and [Spain]", [LONDON, PARIS, "ES"]),
        ("In [Paris], [Spain] won.", [PARIS, "ES"]),
        ("In [Paris], Miss Voss won.", [PARIS]),
        ("[Paris], [Texas] and [London], [Ontario]", [PARIS_TEXAS, "US/Texas", "town CA/Ontario", "CA/Ontario"]),
        # What the gazetteer lacks.
        ("[Smallville], [Kansas] is calm.", ["? US/Kansas", "US/Kansas"]),
        ("[Tokyo, Kansas] is calm. [Tokyo] sleeps.", ["? US/Kansas"] * 2),
        ("[northern Iraq]", ["? IQ"]),
        ("the capital city of [Greece]", ["GR"]),
        ("the [Hague] and the [Paris] mayor", ["town NL/Zuid-Holland", PARIS]),
        ("the envoy of [Greece] in [New York]", ["GR", "town US/New York"]),
        ("[the White House] and [Texas]", [None, "US/Texas"]),
        ("[Baltimore] and [the Middle East]", ["town US/Maryland", ""]),
        ("[Dominica], [Grenada]", ["DM", "GD"]),
        ("[Livorno], [Tuscany]", ["town IT/Toscana", "IT/Toscana"]),
        ("[Smallville], [Earth], [the West] and [IN]", [None] * 4),
        ("[the U.S.], [UK], [Britain], [Burma] or [Singapore]", ["US", "GB", "GB", "MM", "SG"]),
        ("[St. Louis] and [Bombay]", ["town US/Missouri", "town IN/Mahārāshtra"]),
    ],
)
def test_places_are_resolved_by_their_context(text, expected):
    assert list(map(where, resolved(text))) == expected


def test_a_place_has_what_is_known_and_nothing_else():
    paris, europe, smallville = resolved("[Paris, Texas]; [Europe]; [Smallville, Kansas]")
    assert (round(paris.latitude), round(paris.longitude), paris.iri) == (34, -96, "https://sws.geonames.org/4717560/")
    assert (europe.kind, europe.country) == ("continent", None)
    assert smallville == Place("Smallville", None, "US", "Kansas")


def test_without_the_extra_nothing_is_resolved(monkeypatch):
    monkeypatch.setattr(places, "gazetteer_version", lambda: "")
    assert resolved("[Paris]") == [None]


NAMES = ["[Paris]", "[Texas]", "[Georgia]", "[TX]", "[Paris, ]", "[,]", "[east Texas]", "[Nowhere, US]", "Ohio"]


@given(st.lists(st.sampled_from([*NAMES, ", ", " and ", " in ", " ", "."]), max_size=12))
def test_coordinates_come_only_with_a_place_of_the_gazetteer(parts):
    for place in filter(None, resolved("".join(parts))):
        assert (place.kind is None) == (place.latitude is None)


@pytest.mark.parametrize(
    ("name", "is_one"),
    [(("conservatoire", "de", "paris"), False), (("paris", "hilton"), False), (("paris",), True)],
)
def test_what_is_named_after_a_place_is_not_that_place(make_project, name, is_one):
    chains = Chains(make_project("classes: {Site: }").domain)
    chains.traits((0, 1)).absorb(Traits(names={("paris",)}, values={(PLACE, "FR")}))
    chains.traits((2, 3)).names.add(name)
    assert chains.join((0, 1), (2, 3)) == is_one


def test_the_world_is_none_of_its_countries(make_collection):
    text = "The world looks to the United States. The United States has fed the world, and the world knows it."
    [found] = make_collection({"a": text}).facts()
    names = [{mention.span.text for mention in entity.mentions} for entity in found.entities]
    assert {"world"} in [own - {"it"} for own in names]
    assert {"United States"} in [own - {"it"} for own in names]
