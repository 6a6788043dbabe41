"""Posts a watch list's news to the address that the user names."""

from __future__ import annotations

from dataclasses import asdict
from html import escape
from urllib.parse import urlsplit

from obie.faults import Fault, ObieError
from obie.finding.values import News
from obie.remote import request, shown

_LIMIT = 1_000_000  # bytes of the answer, which is not read
_MOST_LINES = 10


def post_news(url: str, news: News, seconds: float) -> None:
    """Raises ObieError unless the server has taken it."""
    place = urlsplit(shown(url))._replace(path="").geturl()  # The path of a chat service's webhook is its secret.
    lines = [f"{news.watchlist}: {fact.text} ({fact.document})" for fact in news.facts[:_MOST_LINES]]
    lines += [f"and {len(news.facts) - _MOST_LINES:,} more"] * (len(news.facts) > _MOST_LINES)
    # Chat services show "text", and would obey a document's <!channel>.
    body = {"watchlist": news.watchlist, "facts": list(map(asdict, news.facts))}
    response = request(
        url, body=body | {"text": escape("\n".join(lines), quote=False)}, seconds=seconds, limit=_LIMIT, place=place
    )
    if not 200 <= response.status < 300:
        raise ObieError(Fault(place, f"{response}."))
