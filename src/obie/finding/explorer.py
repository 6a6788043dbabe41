"""Questions, watch lists, topics, paths, trends and discovery, over a project's knowledge base."""

from __future__ import annotations

import sqlite3

from obie.collection.facts import Facts
from obie.collection.knowledge import EVERYTHING, check_paging
from obie.collection.values import Filter, Hit, Page
from obie.faults import ObieError
from obie.finding.discovery import Discovery, Tools
from obie.finding.paths import find_paths
from obie.finding.themes import Themes
from obie.finding.topics import list_topics, topic_documents
from obie.finding.trends import find_trend
from obie.finding.values import Paths, Reply, Topic, Trend
from obie.finding.watchlists import Watchlists
from obie.ontology import Ontology
from obie.progress import Progress
from obie.store.analyses import Analyses
from obie.store.database import snapshot


class Explorer:
    """`Project.explore()` gives one."""

    def __init__(
        self,
        database: sqlite3.Connection,
        ontology: Ontology,
        analyses: Analyses,
        progress: Progress,
        tools: Tools,
    ) -> None:
        self._database, self._facts, self._analyses = database, Facts(database, ontology), analyses
        self.watchlists, self.themes = Watchlists(self._facts), Themes(database)
        self.discovery = Discovery(self._facts, analyses, progress, tools)

    def ask(self, question: str, *, limit: int = 3) -> Reply:
        """Answers who, what, when, where or how many, with evidence. If it does not know, it gives no answers."""
        from obie.finding.asking.answers import answer

        if limit < 1:
            raise ObieError("At least one answer must be asked for.")
        with snapshot(self._database):
            return answer(question, self._facts, self._analyses, limit)

    def topics(self, count: int | None = None) -> list[Topic]:
        """The largest first. By default their number goes by the collection's size."""
        return list_topics(self._database, count)

    def topic(self, id_: str, *, count: int | None = None, offset: int = 0, limit: int = 20) -> Page[Hit]:
        """Its documents, the most typical first. `count` is the one that `topics` was given."""
        check_paging(offset, limit)
        return topic_documents(id_, count, self._facts, offset, limit)

    def paths(self, first: str, second: str, *, longest: int = 4, limit: int = 5) -> Paths:
        """Between two profiles, each given by its id or by a name that only it has."""
        with snapshot(self._database):
            start, end = map(self._facts.headings.one, (first, second))
            return find_paths(start, end, self._facts, longest, limit)

    def trend(self, of: str = "events", where: Filter = EVERYTHING, *, by: str | None = None, limit: int = 8) -> Trend:
        """Of "mentions", "events", "descriptors" or "themes", by "day", "week", "month" or "year"."""
        with snapshot(self._database):
            return find_trend(of, where, by, limit, self._facts)
