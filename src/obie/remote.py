"""Requests to the addresses that the user names, each bounded in time and size. No redirect is followed here."""

from __future__ import annotations

import json
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, TypeVar
from urllib.parse import urlsplit

from obie.faults import Fault, ObieError

if TYPE_CHECKING:
    import ssl

T = TypeVar("T")
WEB = ("http", "https")
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


class Unanswered(ObieError):
    """The server was away, slow or busy. Another try may do better."""


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    reason: str
    headers: Mapping[str, str]  # by names in lower case
    content: bytes

    @property
    def is_busy(self) -> bool:
        return self.status in (408, 429) or self.status >= 500

    def __str__(self) -> str:
        return f"HTTP {self.status} {self.reason}".strip()


def is_address(text: str, schemes: tuple[str, ...] = WEB) -> bool:
    try:
        parts = urlsplit(text)
        return parts.scheme in schemes and bool(parts.hostname) and parts.port != 0 and text.isprintable()
    except ValueError:
        return False


def without_login(url: str) -> str:
    parts = urlsplit(url)
    return parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()


def shown(url: str) -> str:
    """As it may be printed or stored: a login or a query may hold a secret."""
    return urlsplit(without_login(url))._replace(query="", fragment="").geturl()


def within(seconds: float, place: str, work: Callable[[], T]) -> T:
    """A socket's time-out starts again with every byte, so a server that drips them would hold us for ever."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return result.result(seconds)
    except TimeoutError as error:
        raise Unanswered(Fault(place, f"Gave no whole answer within {seconds:g} seconds.")) from error


def too_large(place: str, limit: int) -> ObieError:
    return ObieError(Fault(place, f"Holds more than the limit of {limit / 1e6:g} MB."))


def is_proxied(url: str) -> bool:
    """What is meant for this machine never goes to a proxy."""
    from urllib.request import getproxies, proxy_bypass

    parts = urlsplit(url)
    host, proxies = parts.hostname or "", getproxies()
    return host not in _LOOPBACK and (parts.scheme in proxies or "all" in proxies) and not proxy_bypass(host)


def request(
    url: str,
    *,
    seconds: float,
    limit: int,
    body: object = None,
    headers: Mapping[str, str] | None = None,
    via: str | None = None,
    place: str = "",
) -> Response:
    """GETs, or POSTs `body` as JSON. `via` is the IP address to connect to, so that the name is not looked up again."""
    import httpx2

    place, deadline = place or shown(url), time.monotonic() + seconds

    def exchange() -> Response:
        target = httpx2.URL(url)
        sent = {"user-agent": "obie", "host": target.netloc.decode(), **(headers or {})}
        with (
            httpx2.Client(verify=_certificates(), trust_env=is_proxied(url), timeout=seconds + 1) as client,
            client.stream(
                "GET" if body is None else "POST",
                target.copy_with(host=via) if via else target,
                content=None if body is None else json.dumps(body),
                headers=sent if body is None else sent | {"content-type": "application/json"},
                extensions={"sni_hostname": target.raw_host.decode()} if via else None,
            ) as response,
        ):
            content = bytearray()
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > limit:
                    raise too_large(place, limit)
                if time.monotonic() > deadline:
                    raise TimeoutError
            return Response(response.status_code, response.reason_phrase, dict(response.headers), bytes(content))

    try:
        return within(seconds, place, exchange)
    except (httpx2.InvalidURL, httpx2.DecodingError, UnicodeError) as error:
        raise ObieError(Fault(place, f"Cannot be read: {str(error).rstrip('.')}.")) from error
    except httpx2.HTTPError as error:
        raise Unanswered(Fault(place, f"Cannot be reached: {str(error).rstrip('.') or 'it hung up'}.")) from error


@cache
def _certificates() -> ssl.SSLContext:
    import httpx2

    return httpx2.create_ssl_context()
