"""Reads what stands beside a place's name: the "Texas" of "Paris, Texas", the "state" of "Washington state"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from obie.annotations import Mention
from obie.language.gazetteer import Reading, lies_in, readings

_KINDS = {"city": "town", "town": "town", "state": "region", "province": "region", "region": "region"}
_KIND_AROUND = re.compile(rf"(?:the )?(?:({'|'.join(_KINDS)}) of (.+)|(.+) ({'|'.join(_KINDS)}))", re.I)
_KIND_BEFORE = re.compile(r"\bthe (?:U\.?S\.? )?(city|town|province|state) of\s+$", re.I)  # not "the capital city of"
_KIND_AFTER = re.compile(r"\s+(state|province)(?=\s*[,.;)]|\s+(?:and|in|on|is|was|has)\b)")
_ARTICLE = re.compile(r"(?<=\b[Tt]he )")
_PART = re.compile(r"(?:the )?(?:(?:north|south|east|west|-)+(?:ern)?|central|downtown|rural|upstate) (.+)", re.I)
_FOLLOWING = re.compile(r",\s{1,2}([A-Z][\w.]*(?: [A-Z][\w.]*){0,2})")
_COMMA, _JOINT, _LISTING = (
    re.compile(p) for p in (r"\s*,\s*(?:the )?", r" +(?:in (?:the )?|\()?", r",? (?:and|or) (?:the )?")
)
_CLOSED = re.compile(r"\s*(?:[^\w\s'’]|$|(?:in|on|at|to|for|from|and|with|where|when|last|by)\b)|(?<=\.)")
_WELL_KNOWN = 500_000


@dataclass(eq=False)
class Toponym:
    """One name. A mention such as "Paris, Texas" holds two, and stands for the first."""

    name: str
    start: int
    end: int
    options: list[Reading]
    mention: Mention | None = None
    container: Toponym | None = None  # Where the text puts it. If it has no options then, the gazetteer lacks it.
    is_container: bool = False


def read_toponyms(text: str, mentions: Sequence[Mention]) -> list[Toponym]:
    """The names in order, each with only the readings that its neighbours leave it."""
    names: list[Toponym] = []
    for mention, following in zip_longest(mentions, mentions[1:]):
        names += _parts(text, mention)
        if (missed := _missed(text, mention.span.end)) and not (following and following.span.start < missed.end):
            names.append(missed)
    gaps = [text[one.end : other.start] if 0 < other.start - one.end < 12 else "" for one, other in pairwise(names)]
    for at, (inner, outer) in enumerate(pairwise(names)):
        if outer.is_container:
            continue
        if _COMMA.fullmatch(gaps[at]):
            _qualify(
                inner, outer, is_listed=_is_listed(names, gaps, at), is_closed=bool(_CLOSED.match(text, outer.end))
            )
        elif _JOINT.fullmatch(gaps[at]) and _usual_kind(inner) != "country":  # not "a bank of Greece in New York"
            _nest(inner, outer)
    for items in _lists(names, gaps):
        if sum(_usual_kind(item) == "region" for item in items) > max(len(items) / 2, 1):
            for item in items:  # Washington is a state among states.
                item.options = [o for o in item.options if o.place.kind == "region"] or item.options
    return [name for name in names if name.mention or name.is_container]


def _lists(names: Sequence[Toponym], gaps: Sequence[str]) -> list[list[Toponym]]:
    lists: list[list[Toponym]] = []
    for name, gap in zip(names, ["", *gaps], strict=False):
        if not (_COMMA.fullmatch(gap) or _LISTING.fullmatch(gap)):
            lists.append([])
        if not name.is_container:
            lists[-1].append(name)
    return lists


def _parts(text: str, mention: Mention) -> Iterator[Toponym]:
    span = mention.span
    whole = _toponym(text, span.start, span.end, mention)
    if whole.options:
        yield whole
    elif "," in span.text.strip(", "):
        for number, name in enumerate(re.finditer(r"[^,\s](?:[^,]*[^,\s])?", span.text)):
            yield _toponym(text, span.start + name.start(), span.start + name.end(), None if number else mention)
    elif (part := _PART.fullmatch(span.text)) and (
        around := _toponym(text, span.start + part.start(1), span.end)
    ).options:
        whole.container, around.is_container = around, True
        yield from (whole, around)
    else:
        for space in list(re.finditer(r"\s+", span.text))[-3:]:  # "Austin TX"
            inner = _toponym(text, span.start, span.start + space.start(), mention)
            if _nest(inner, outer := _toponym(text, span.start + space.end(), span.end)):
                yield from (inner, outer)
                return
        yield whole


def _toponym(text: str, start: int, end: int, mention: Mention | None = None) -> Toponym:
    name = " ".join(text[start:end].split())
    options, kind = readings(name), ""
    if not options and (around := _KIND_AROUND.fullmatch(name)):
        options, kind = readings(around[2] or around[3]), around[1] or around[4]
        options = tuple(option for option in options if option.place.kind == _KINDS[kind.lower()])
    elif beside := _KIND_BEFORE.search(text, max(start - 30, 0), start) or _KIND_AFTER.match(text, end):
        options = tuple(option for option in options if option.place.kind == _KINDS[beside[1].lower()]) or options
    elif (name.lower().startswith("the ") or _ARTICLE.match(text, start)) and _CLOSED.match(text, end):
        # "The Hague" is a town, but "the Alamo" and "the White House" are not the towns of those names.
        options = tuple(o for o in options if o.place.kind != "town" or o.place.name.startswith("The "))
    is_code = name.replace(".", "").isupper() or "." in name  # "TX" and "Va.", but not "In" or "Me"
    return Toponym(name, start, end, [option for option in options if is_code or not option.is_code], mention)


def _missed(text: str, offset: int) -> Toponym | None:
    """A region or country after a comma, which may not have been taken for a place: "Fresno, Calif."."""
    if not (found := _FOLLOWING.match(text, offset)):
        return None
    ends = [found.start(1) + word.end() for word in re.finditer(r"\S+", found[1])]
    for end in reversed(ends):
        name = _toponym(text, found.start(1), end)
        # "Boston, Miss Smith said" names no state.
        if _areas(name) and (end == ends[-1] or text[end - 1] == "."):
            return name
    return None


def _is_listed(names: Sequence[Toponym], gaps: Sequence[str], at: int) -> bool:
    """Whether a name and the next are items of a list, as in "Washington, Oregon and Idaho"."""

    def opens_pair(number: int) -> bool:
        return number < len(gaps) and bool(_COMMA.fullmatch(gaps[number]) and _nested(*names[number : number + 2]))

    if at and _COMMA.fullmatch(gaps[at - 1]) and not (names[at - 1].is_container or names[at].is_container):
        return True
    goes_on = at + 1 < len(gaps) and (_LISTING.fullmatch(gaps[at + 1]) or _COMMA.fullmatch(gaps[at + 1]))
    return bool(goes_on) and not opens_pair(at + 1) and not opens_pair(at + 2)


def _qualify(inner: Toponym, outer: Toponym, *, is_listed: bool, is_closed: bool) -> None:
    """Two names with a comma between them. The second is not closed if it may be a subject: "In Rome, Spain won"."""
    is_area = _usual_kind(inner) not in ("town", None)
    if is_area and (is_listed or inner.is_container):
        inner_areas = Toponym(inner.name, inner.start, inner.end, _areas(inner))
        if _nest(inner_areas, outer):
            inner.options, inner.container = inner_areas.options, outer
        return
    if _nest(inner, outer) or is_area or is_listed or inner.is_container:
        return
    areas = [area for area in _areas(outer) if is_closed or area.place.kind == "region" or not inner.options]
    if areas:
        inner.options, inner.container, outer.options, outer.is_container = [], outer, areas, True


def _nest(inner: Toponym, outer: Toponym) -> bool:
    """Keeps the readings by which the one lies in the other, if there are any."""
    if pairs := _nested(inner, outer):
        inner.options, outer.options = (list(dict.fromkeys(side)) for side in zip(*pairs, strict=True))
        inner.container, outer.is_container = outer, True
    return bool(pairs)


def _nested(inner: Toponym, outer: Toponym) -> list[tuple[Reading, Reading]]:
    return [(option, area) for area in _areas(outer) for option in inner.options if lies_in(option, area)]


def _areas(name: Toponym) -> list[Reading]:
    """The readings that are countries or their regions."""
    return [option for option in name.options if option.place.kind != "town" and option.place.country]


def _usual_kind(name: Toponym) -> str | None:
    usual = max(name.options, key=lambda option: option.weight, default=None)
    return usual.place.kind if usual and (usual.weight >= _WELL_KNOWN or usual.place.kind == "country") else None
