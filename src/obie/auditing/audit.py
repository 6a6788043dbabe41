"""`Project.audit`: beginning an audit, asking its questions, its report, and closing it."""

from __future__ import annotations

import secrets
import sqlite3
from collections.abc import Callable, Iterable, Iterator

from obie.annotations import Annotations
from obie.auditing.report import Report, layers_of
from obie.auditing.rounds import AuditRound, Sample
from obie.auditing.sampling import FACTS, KINDS, PASSAGES, Draw, draw, frame_of
from obie.auditing.sifting import sifted
from obie.auditing.turns import usual_kinds, waiting, waiting_for
from obie.collection.facts import one_of
from obie.faults import ObieError
from obie.store.audits import Audits
from obie.store.database import snapshot, transaction
from obie.store.documents import Documents
from obie.store.domains import Domains
from obie.store.log import Logged

_MOST_CHANGED = 0.05  # So small a share of the facts cannot move a figure by more than as many points.
NOT_AUDITED = "The project has not been audited. Begin with `obie audit`."
_CLOSE = "Close it with `obie audit --close`, and then begin another."


class Audit:
    def __init__(self, database: sqlite3.Connection, domains: Domains, update: Callable[[], object]) -> None:
        """`update` brings the knowledge base up to date."""
        self._database, self._domains, self._update, self._audits = database, domains, update, Audits(database)

    def begin(self, *, seed: int | None = None) -> None:
        """Brings the knowledge base up to date and draws the sample, unless an audit is open already."""
        if self._audits.is_open():
            return
        if not Documents(self._database).have_words():
            raise ObieError("The project has no documents to audit. Add some first.")
        if seed is not None and seed < 0:
            raise ObieError("A seed is a whole number from 0 up.")
        self._update()
        seed, digests = secrets.randbits(32) if seed is None else seed, self._domains.possible_digests()
        with snapshot(self._database):
            frame = frame_of(self._database, self._domains.ontology())
            facts, last = self._database.execute("SELECT count(*), coalesce(max(number), 0) FROM statements").fetchone()
            query = "SELECT max(domain_digest) FROM facts WHERE domain_digest IN (?, ?, ?, ?)"
            if not (domain := self._database.execute(query, digests).fetchone()[0]):
                raise ObieError("No document could be read, so there is nothing to audit.")
            about = {"seed": seed, "domain": domain, "documents": Documents(self._database).count()}
        sample = [vars(draw(frame, kind, seed)) for kind in KINDS]
        with transaction(self._database):
            if not self._audits.is_open():  # Another process may have been quicker.
                self._audits.begin(about | {"facts": facts, "last": last}, sample)

    def ask(
        self, kinds: str | Iterable[str] = (), *, only: str | None = None, precision: float | None = None
    ) -> AuditRound:
        """Goes on with the open audit: about some kinds of fact, and `only` "facts" or "passages".

        With a `precision` such as 0.95, it asks just what settles the thresholds for that, and then ends.
        """
        _check(precision)
        kinds = [one_of(kind, KINDS, "kind of fact") for kind in ([kinds] if isinstance(kinds, str) else kinds)]
        only = only and one_of(only, (FACTS, PASSAGES), "kind of question")
        begun = self._begun()
        if not self._audits.is_open():
            raise ObieError("The audit is closed. Begin another.")
        if stale := self._staleness(begun):
            raise ObieError(f"The audit is stale. {stale} {_CLOSE}")
        sample = Sample(self._database, self._domains)
        kinds = kinds or usual_kinds(sample.lots)

        def choose() -> Iterator[Draw]:
            return (
                waiting_for(precision, sample.findings(), kinds)
                if precision
                else waiting(sample.findings(), kinds, only)
            )

        return AuditRound(self._database, sample, begun.number, choose)

    def report(self, *, precision: float | None = None) -> Report | None:
        """Of the latest audit, if there is one. With a `precision` such as 0.95, it has the thresholds for that."""
        _check(precision)
        if not (begun := self._audits.latest()):
            return None
        stale = self._staleness(begun)
        with snapshot(self._database):
            layers = layers_of(Sample(self._database, self._domains).findings(), precision)
            return Report(begun.time, begun.content["documents"], not self._audits.is_open(), stale, precision, layers)

    def close(self, *, teach: bool = True) -> int:
        """Ends the audit. With `teach`, its answers become corrections; returns how many did."""
        with transaction(self._database):
            if not self._audits.is_open():
                raise ObieError("No audit is open.")
            return self._audits.close(self._domains.ontology(), teach=teach)

    def sift(self, documents: Iterable[Annotations], precision: float) -> Iterator[Annotations]:
        """The knowledge base's documents with only the facts that the audit shows to have that precision."""
        self._begun()
        report, ontology = self.report(precision=precision), self._domains.ontology()
        assert report
        if report.stale:
            raise ObieError(f"The audit is stale, so its thresholds no longer hold. {report.stale}")
        if not (least := report.least_confidences):
            wanted = f"{100 * precision:g}"
            raise ObieError(f"No threshold is known to give {wanted}%. See `obie audit --precision {wanted}`.")
        return (sifted(found, least, ontology) for found in documents)

    def _begun(self) -> Logged:
        if not (begun := self._audits.latest()):
            raise ObieError(NOT_AUDITED)
        return begun

    def _staleness(self, begun: Logged) -> str | None:
        then = begun.content
        documents, unread, others, facts, new = self._database.execute(
            """SELECT count(*), count(*) - (SELECT count(*) FROM facts),
                (SELECT count(*) FROM facts WHERE domain_digest NOT IN (?, '')), (SELECT count(*) FROM statements),
                (SELECT count(*) FROM statements WHERE number > ?) FROM documents""",
            (then["domain"], then["last"]),
        ).fetchone()
        if others > _MOST_CHANGED * documents or then["domain"] not in self._domains.possible_digests():
            return "The ontology, rules, settings or what was taught have changed since its sample was drawn."
        changed = (new + then["facts"] - (facts - new)) / (then["facts"] or 1) + unread / then["documents"]
        if max(changed, abs(documents / then["documents"] - 1)) > _MOST_CHANGED:
            return f"Over {_MOST_CHANGED:.0%} of the documents or facts have come or gone since its sample was drawn."
        return None


def _check(precision: float | None) -> None:
    if precision is not None and not 0 < precision < 1:
        raise ObieError("A precision lies above 0 and below 1, as 0.95 does.")
