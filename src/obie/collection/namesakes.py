"""Divides the names of one block into things: by their words, their traits and the company that they keep."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher

from obie.annotations import values_agree
from obie.collection.expansions import Contexts, is_rare
from obie.collection.forms import ALIKE, Member, Words, likeness
from obie.collection.portraits import rarity
from obie.extraction.variants import given_name_forms, is_given_name

Group = list[Member]
_IDENTIFIERS = ("link", "place")
_CONTRASTING = ("another", "other", "second", "third", "fourth")
_MOST_RIVALS = 30  # A name is compared with so many of the commonest that are like it.
_MOST_ASKED = 200
_OVERWHELMING = 0.8
_USUAL_SURNAME = 8000  # its rank among all words
_FAMOUS = 20  # A name in more documents than this is taken to be one person's, whatever she is called in each.
_AKIN = 2


def group_names(members: Sequence[Member], contexts: Contexts) -> list[Group]:
    """Sets the `doubt` of those that rest on their context."""
    by_name: dict[Words, Group] = defaultdict(list)
    for member in members:
        member.doubt = f'"{member.name}" was taken as short for a longer name.' if member.expansion else None
        by_name[member.words].append(member)
    groups = [part for own in by_name.values() for part in _by_sort(own, contexts)]
    joined = _join_variants(sorted(groups, key=lambda g: (-len(g), -len(g[0].words), g[0].key)), contexts)
    return [own for group in joined for part in _by_traits(group, contexts) for own in _by_calling(part, contexts)]


def group_descriptions(members: Sequence[Member]) -> list[Group]:
    """They have one head noun, in reports of one story. A document's "red car" is not its "blue car"."""
    main: dict[str, set[str]] = {}
    groups: list[Group] = [[]]
    for member in sorted(members, key=lambda member: len(member.form.words)):
        words = set(member.form.words)
        if words.isdisjoint(_CONTRASTING) and main.setdefault(member.document, words) <= words:
            main[member.document] = words
            groups[0].append(member)
        else:
            groups.append([member])
    return [group for group in groups if group]


def _by_sort(members: Group, contexts: Contexts) -> list[Group]:
    """Jordan the person is not Jordan the place, but a name is often given the wrong class."""
    sorts: dict[str, Group] = defaultdict(list)
    common = [member for member in members if member.form.is_common and not member.expansion]
    for member in members:
        if member.expansion or not member.form.is_common:
            sorts[member.form.sort].append(member)
    parts = [own for _, own in sorted(sorts.items(), key=lambda item: (not item[0], -len(item[1]), item[0]))]
    groups: list[Group] = []
    for part in (*parts, *([member] for member in common)):
        is_long = len(part[0].words) > 1
        is_coined = not part[0].form.is_common and any(map(is_rare, part[0].words)) and part[0].form.sort != "place"
        is_stray = groups and is_long and 3 * len(part) <= len(groups[0])
        if groups and (not part[0].form.sort or is_stray or (is_coined and groups[0][0].form.sort != "place")):
            groups[0] += part
        elif home := _likeliest(part, groups[-_MOST_RIVALS:], contexts):
            home += _doubted(part, "It has the same name and a like context.")
        else:
            groups.append(part)
    return groups


def _join_variants(groups: list[Group], contexts: Contexts) -> list[Group]:
    """Each name joins a commoner one, so a bare "J. Reyes" cannot tie Jon Reyes to Jane Reyes."""
    kept: list[Group] = []
    generic = _generic_endings(groups)
    index: dict[str, list[Group]] = defaultdict(list)
    for group in sorted(groups, key=lambda group: len(group[0].words[0]) < 3):
        words, is_person = group[0].words, group[0].form.sort == "person"
        handles = {*words[:-1], *(given_name_forms(words[0]) if is_person else ())} if len(words) > 1 else set()
        handles |= {words[0][0]} if is_person and len(words) > 1 and len(words[0]) < 3 else set()
        near = {id(other): other for handle in sorted(handles) for other in index[handle][:_MOST_RIVALS]}
        options = [(other, fit) for other in near.values() if (fit := _fit(group, other, generic))]
        sure = [other for other, fit in options if fit > 1]
        if len(sure) == 1:
            sure[0] += group
        elif home := _likeliest(group, sure or [other for other, _ in options], contexts):
            home += _doubted(group, "It has a like name and a like context.")
        else:
            kept.append(group)
            for handle in {*words[:-1], *([words[0][0]] if is_person and len(words) > 1 else [])}:
                index[handle].append(group)
    return kept


def _generic_endings(groups: list[Group]) -> set[Words]:
    """The "National Police" is neither the Colombian nor the Peruvian, if the collection has both."""
    before = defaultdict(set)
    for words in (group[0].words for group in groups if group[0].form.sort != "person"):
        for start in range(1, len(words)):
            before[words[start:]].add(words[start - 1])
    return {ending for ending, own in before.items() if len(own) > 1}


def _fit(group: Group, other: Group, generic: set[Words]) -> int:
    """2 where the words suffice, 1 where the context must agree, and 0 for another name."""
    ours, theirs = group[0], other[0]
    one, two = sorted((ours.words, theirs.words), key=len)
    sorts = {ours.form.sort, theirs.form.sort}
    if one == two or _lists(group, "rivals", theirs.words) or _lists(other, "rivals", ours.words):
        return 0
    if one in generic and two[-len(one) :] == one:
        return 0
    if _numbers(one) != _numbers(two) or len(sorts - {""}) > 1:
        return 0
    if _lists(group, "aliases", theirs.words) or _lists(other, "aliases", ours.words):
        return 2
    if ours.form.sort == "person" and one[-1] == two[-1]:
        is_same_given = one[0] == two[0] or two[0] in given_name_forms(one[0])
        middles = [words[1:-1] for words in (one, two)]
        if all(middles) and not {word[0] for word in middles[0]} <= {word[0] for word in middles[1]}:
            return 0
        if is_same_given and len(one[0]) > 1:
            return 2 if one[0] == two[0] or len(one) == len(two) else 1
        short, long = sorted((one[0], two[0]), key=len)  # "J.", "Mo" and "Ted" need the context.
        return int(long.startswith(short) or one[0] in two or (len(short) < 3 and short[0] == long[0]))
    if "".join(one) == "".join(two):
        return 2
    rest = iter(two)
    is_abridged = all(word in rest for word in one) and (one[0] == two[0] or "place" not in sorts)
    is_misspelt = len(one) == len(two) and all(_is_like(a, b) for a, b in zip(one, two, strict=True))
    return int(is_abridged or (is_misspelt and len(sorts) == 1))


def _lists(group: Group, key: str, words: Words) -> bool:
    return any(words in getattr(member.form, key) for member in group[:_MOST_ASKED])


def _is_like(one: str, other: str) -> bool:
    """ "Labs" and "Laboratories", "Centre" and "Center"."""
    short, long = sorted((one.removesuffix("s"), other.removesuffix("s")), key=len)
    return (len(short) > 2 and long.startswith(short)) or SequenceMatcher(None, short, long).ratio() > 0.8


def _numbers(words: Words) -> list[str]:
    return [word for word in words if word.isdigit()]


def _by_traits(members: Group, contexts: Contexts) -> list[Group]:
    """Two with one name are two if a trait differs, unless they also have one job or employer: sources do err."""
    by_traits: dict[tuple[tuple[str, str], ...], Group] = defaultdict(list)
    for member in members:
        by_traits[member.form.traits].append(member)
    plain = by_traits.pop((), [])
    groups: list[Group] = []
    for _, part in sorted(by_traits.items(), key=lambda item: (-len(item[1]), item[0])):
        clashes = [(group, set(_clashes(part[0], group))) for group in groups[:_MOST_RIVALS]]
        options = [group for group, own in clashes if not own] or [
            group for group, own in clashes if own.isdisjoint(_IDENTIFIERS) and _are_tied(part, group, contexts)
        ]
        if options:
            ((len(options) > 1 and _likeliest(part, options, contexts)) or options[0]).extend(part)
        else:
            groups.append(part)
    if len(groups) < 2:
        return [members]
    rest = share_out(plain, groups, contexts)
    return [*groups, *([rest] if rest else [])]


def _by_calling(members: Group, contexts: Contexts) -> list[Group]:
    """John Smith the baker and John Smith the senator are two, unless their documents have something else in common."""
    words = members[0].words
    is_usual = len(words) == 2 and is_given_name(words[0]) and rarity(words[1]) < _USUAL_SURNAME
    if not (is_usual and members[0].form.sort == "person" and 1 < len(members) <= _FAMOUS):
        return [members]
    groups: list[Group] = []
    tied = [member for member in members if any(token[0] == "+" for token in contexts([member]))]
    for member in tied:
        alike = [g for g in groups if any(likeness(contexts([member]), contexts([m]), words) >= _AKIN for m in g)]
        groups = [[*(m for group in alike for m in group), member], *(g for g in groups if g not in alike)]
    if len(groups) < 2:
        return [members]
    rest = share_out([member for member in members if member not in tied], groups, contexts)
    return [*groups, *([rest] if rest else [])]


def share_out(members: Iterable[Member], groups: Sequence[Group], contexts: Contexts) -> Group:
    """Adds each to the group whose context is most like its own, or that is nearly all. Returns the rest."""
    largest, rest = max(groups, key=len), list[Member]()
    usual = largest if len(largest) >= _OVERWHELMING * sum(map(len, groups)) else None
    known = [(group, contexts(group)) for group in groups[:_MOST_RIVALS]]
    for member in members:
        scores = [likeness(contexts([member]), context, member.name.lower().split()) for _, context in known]
        best, second = sorted([*scores, 0], reverse=True)[:2]
        home = known[scores.index(best)][0] if best - second >= 1 else usual
        (rest if home is None else home).extend(_doubted([member], "Several have this name."))
    return rest


def _clashes(member: Member, group: Group) -> Iterator[str]:
    theirs = {trait for form in {other.form.traits for other in group} for trait in form}
    for name, value in member.form.traits:
        values = [other for trait, other in theirs if trait == name]
        if values and not any(_agree(name, value, other) for other in values):
            yield name


def _agree(trait: str, one: str, other: str) -> bool:
    """An age gives the year of birth only to within one."""
    return abs(int(one) - int(other)) <= 1 if trait == "born" else values_agree(one, other)


def _are_tied(one: Group, other: Group, contexts: Contexts) -> bool:
    return any(token[0] == "+" for token in contexts(one) & contexts(other))


def _likeliest(group: Group, options: Sequence[Group], contexts: Contexts) -> Group | None:
    scores = [likeness(contexts(group), contexts(other), group[0].words + other[0].words) for other in options]
    return options[scores.index(max(scores))] if scores and max(scores) >= ALIKE else None


def _doubted(members: Group, reason: str) -> Group:
    for member in members:
        member.doubt = reason
    return members
