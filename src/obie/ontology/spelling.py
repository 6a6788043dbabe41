"""The ways in which people write a term's name, and the term that each means."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

from obie.faults import ObieError, did_you_mean
from obie.ontology.vocabularies import local_name

if TYPE_CHECKING:
    from obie.ontology.model import Class, Property


def spellings(terms: Iterable[Class | Property]) -> dict[str, list[str]]:
    """Each way that a user may write a term, with the terms that it can mean. An exact name means only itself."""
    found: dict[str, list[str]] = defaultdict(list)
    terms = list(terms)
    for term in terms:
        as_in_obo = term.name.replace("_", ":")  # "DOID:162"
        for spelling in {*map(folded, {term.name, local_name(term.name), term.label, as_in_obo}), term.iri}:
            found[spelling].append(term.name)
    former = {
        key: [term.name]
        for term in terms
        for name in term.formerly
        for key in (f"={name}", folded(name), folded(name.replace("_", ":")))
    }
    return {**former, **found, **{f"={term.name}": [term.name] for term in terms}}


def resolve(name: str, known: dict[str, list[str]], missing: str) -> str:
    meant = known.get(f"={name}") or known.get(name) or known.get(folded(name))
    if not meant:
        raise ObieError(f'{missing} "{name}".{did_you_mean(name, {n for names in known.values() for n in names})}')
    if len(meant) > 1:
        raise ObieError(f'"{name}" could mean {" or ".join(meant)}. Write one of those.')
    return meant[0]


def folded(name: str) -> str:
    return name.casefold().replace(" ", "").replace("_", "").replace("-", "")
