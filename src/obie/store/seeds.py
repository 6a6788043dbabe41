"""Checks the seeds that a person gives or takes back, and logs them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from obie.faults import Fault, did_you_mean
from obie.ontology import Ontology
from obie.store.log import Log


def give_seeds(log: Log, ontology: Ontology, meaning: str, terms: Iterable[str], *, withdraw: bool) -> Iterator[Fault]:
    """Yields a fault for each term that cannot be logged."""
    own = {term for owner, term in log.seeds(ontology) if owner == meaning}
    for term in dict.fromkeys(" ".join(term.split()) for term in terms):
        if not withdraw and (fault := seed_fault(term)):
            yield fault
        elif withdraw == (term in own):
            log.add_seed(meaning, term, withdrawn=withdraw)
        elif withdraw:
            yield Fault("", f'{meaning} has no seed "{term}".{did_you_mean(term, own)}')


def seed_fault(term: str) -> Fault | None:
    if not any(map(str.isalnum, term)):
        return Fault("", f'The seed "{term}" holds no word.')
    if "|" in term or (", " in term and term.islower()):
        return Fault("", f'The seed "{term}" looks like several. Give each by itself.')
    return None
