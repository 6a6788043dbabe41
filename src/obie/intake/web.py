"""A watched page, file or feed on the web."""

from __future__ import annotations

import io
import json
import mimetypes
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from html import escape
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import urldefrag, urlsplit

from obie.annotations import Document
from obie.documents.dates import stated_date
from obie.documents.sources import Source, short_digest
from obie.documents.zones import TITLE, Block, assemble
from obie.faults import Fault, ObieError
from obie.intake.arrivals import Arrival, Receipts, read_fetched
from obie.intake.fetching import Fetcher
from obie.remote import Response, Unanswered, is_address, shown, without_login
from obie.store.database import digest_of

MOST_ENTRIES = 1000
_TRIES = 3  # at an entry's page, one in each look, before its summary has to do
_FEED = re.compile(rb"<rss[\s>]|<(?:\w+:)?feed[\s>]|http://purl\.org/rss/1\.0/")
_VALIDATORS = {"etag": "if-none-match", "last-modified": "if-modified-since"}


@dataclass(frozen=True, slots=True)
class WebSource:
    url: str
    ledger: Receipts
    new_fetcher: Callable[[], Fetcher]

    @property
    def _name(self) -> str:
        """A query may hold a key, so only its digest tells two sources apart."""
        query = urlsplit(self.url).query
        return shown(self.url) + f"?{short_digest(query.encode())}" * bool(query)

    def arrivals(self) -> Iterator[Arrival | Fault]:
        fetcher, known = self.new_fetcher(), json.loads(self.ledger.version(self.url) or "{}")
        address, response = fetcher.get(self.url, known.get("asks"))
        asks = {
            _VALIDATORS[name]: said for name, said in response.headers.items() if name in _VALIDATORS and said.isascii()
        }
        digest = short_digest(response.content)
        if response.status == 304 or digest == known.get("digest"):
            return
        version = json.dumps({"asks": asks, "digest": digest})
        if not (feed := _feed(address, response)):
            documents, faults = read_fetched(response.content, self._name, _suffix(address, response), shown(self.url))
            yield from faults
            yield Arrival(self.url, version, documents)
            return
        if len(feed.entries) > MOST_ENTRIES:
            yield Fault(shown(self.url), f"Has more than {MOST_ENTRIES:,} entries. Only the first so many are read.")
        is_whole = True
        for entry in feed.entries[:MOST_ENTRIES]:
            try:
                yield from self._of_entry(entry, fetcher)
            except Unanswered as error:
                is_whole = False  # The feed is read again next time, even if it has not changed.
                yield from error.faults
        if is_whole:
            self.ledger.note(self.url, version)

    def _of_entry(self, entry: Any, fetcher: Fetcher) -> Iterator[Arrival | Fault]:
        """Its full text if the feed has that, or else the page that it links to, or failing that its summary."""
        title, link, summary = (str(entry.get(field) or "") for field in ("title", "link", "summary"))
        content = [part for part in entry.get("content", ()) if part.value.strip()]
        own_id = str(entry.get("id") or f"{link} {title or summary}")
        key, version = f"{self.url} {own_id}", digest_of(title, link, summary, *(part.value for part in content))
        if self.ledger.version(key) == version:
            return
        documents: list[Document] = []
        if link and not content:
            try:
                address, page = fetcher.get(link)
                name = urldefrag(without_login(link)).url
                documents, faults = read_fetched(page.content, name, _suffix(address, page), shown(link))
                yield from faults
            except ObieError as error:
                tries = int(self.ledger.version(f"tries {key}") or 0) + 1
                if isinstance(error, Unanswered) and tries < _TRIES:
                    self.ledger.note(f"tries {key}", str(tries))
                    raise
                yield from error.faults
        if not documents:
            id_ = f"{self._name}#{short_digest(own_id.encode(errors='replace'))}"
            parts = entry.get("title_detail"), content[0] if content else entry.get("summary_detail")
            documents, faults = _stated(id_, *parts)
            yield from faults
        stated = entry.get("published_parsed") or dict(entry).get("updated_parsed")
        date = stated_date(entry.get("published")) or (stated and time.strftime("%Y-%m-%d", stated))
        about = {"feed": shown(self.url)} | ({"link": without_login(link)} if is_address(link) else {})
        dated = [replace(d, date=d.date or date or None, metadata={**d.metadata, **about}) for d in documents]
        yield Arrival(key, version, dated)


def _feed(address: str, response: Response) -> Any:
    if not _FEED.search(response.content[:4096].replace(b"\0", b"")):
        return None
    import feedparser

    # Given bytes or a string, feedparser would try them as a file's name.
    headers = {"content-location": address, "content-type": response.headers.get("content-type", "application/xml")}
    feed = feedparser.parse(io.BytesIO(response.content), response_headers=headers)
    return feed if feed.get("version") else None


def _stated(id_: str, title: Any, body: Any) -> tuple[list[Document], list[Fault]]:
    """An entry's own words. Each part is plain text or HTML, as its type says."""
    from obie.documents.web import fragment_blocks

    def blocks(part: Any) -> list[Block]:
        if not (part and part.value.strip()):
            return []
        markup = part.value if "html" in part.type else escape(part.value).replace("\n\n", "<p>")
        return list(fragment_blocks(Source.of(b"", id_, id_, None), markup))

    try:
        heading = [replace(block, marks=(TITLE,)) for block in blocks(title)[:1]]
        document = assemble([*heading, *blocks(body)], {"title": heading[0].text if heading else None})
    except ObieError as error:
        return [], list(error.faults)
    return ([replace(document, id=id_)], []) if document.text.strip() else ([], [Fault(id_, "Holds no text.")])


def _suffix(address: str, response: Response) -> str:
    """Servers call much plain text or bytes that the file's name tells better."""
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    own = "".join(PurePosixPath(urlsplit(address).path).suffixes[-2:])
    is_vague = kind in ("text/plain", "application/octet-stream", "application/gzip") or own.endswith(
        (".jsonl", ".ndjson")
    )
    return (not is_vague and mimetypes.guess_extension(kind)) or own
