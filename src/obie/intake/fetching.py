"""Fetches a source that the user names, and what it leads to.

A link or redirect may lead to the source's own server or to the public web. Only a source that is itself on a private
network may also lead to her other sources there.
"""

from __future__ import annotations

import netrc
import socket
from base64 import b64encode
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import unquote, urljoin, urlsplit

from obie.faults import Fault, ObieError
from obie.remote import Response, Unanswered, is_address, is_proxied, request, shown, within, without_login

_MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)
_NAT64, _GLOBAL_UNICAST = ip_network("64:ff9b::/96"), ip_network("2000::/3")


def is_public(address: str) -> bool:
    """An IPv6 address that only carries an IPv4 one is judged as that."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if inner := ip.ipv4_mapped or ip.sixtofour or (ip in _NAT64 and ip_address(ip.packed[-4:])):
            return is_public(str(inner))
        return ip in _GLOBAL_UNICAST and ip.is_global
    return ip.is_global and not ip.is_multicast


def login_for(url: str) -> tuple[str, str] | None:
    """The user and password in the address, or else those that ~/.netrc has for its very host."""
    parts = urlsplit(url)
    if parts.password is not None:
        return unquote(parts.username or ""), unquote(parts.password)
    try:
        user, _, password = netrc.netrc().hosts[parts.hostname or ""]
    except (FileNotFoundError, KeyError):
        return (unquote(parts.username), "") if parts.username else None
    except netrc.NetrcParseError as error:  # Its own message may quote a password.
        raise ObieError(Fault("~/.netrc", "Cannot be used. Check its form, and that only you may read it.")) from error
    return user, password or ""


class Fetcher:
    """For one look at a source. A name is looked up once, so it cannot be public when checked and private when used."""

    def __init__(self, source: str, others: Iterable[str], *, seconds: float, limit: int) -> None:
        self._seconds, self._limit = seconds, limit
        self._addresses: dict[str, list[str]] = {}
        is_inside = not is_proxied(source) and not any(map(is_public, self._looked_up(source)))
        self._named = {_server(url): url for url in (*(others if is_inside else ()), source)}

    def get(self, url: str, headers: Mapping[str, str] | None = None) -> tuple[str, Response]:
        """Returns the last address too. Raises Unanswered where a later try may do better, and else ObieError."""
        first = url
        for _ in range(_MOST_REDIRECTS + 1):
            response = self._request(url, headers or {})
            if response.status not in _REDIRECTS or "location" not in response.headers:
                if response.status not in (200, 304):
                    raise (Unanswered if response.is_busy else ObieError)(Fault(shown(url), f"{response}."))
                return without_login(url), response
            try:
                url = urljoin(url, response.headers["location"])
            except ValueError:
                url = response.headers["location"]
        raise ObieError(Fault(shown(first), f"Redirects more than {_MOST_REDIRECTS} times."))

    def _request(self, url: str, headers: Mapping[str, str]) -> Response:
        if not is_address(url):
            raise ObieError(Fault(url[:200], "Is not followed: it is no http or https address."))
        named = self._named.get(_server(url))
        if named and urlsplit(url).scheme in (urlsplit(named).scheme, "https") and (login := login_for(named)):
            headers = {**headers, "authorization": f"Basic {b64encode(':'.join(login).encode()).decode()}"}
        send = partial(request, without_login(url), seconds=self._seconds, limit=self._limit, headers=headers)
        if named and is_proxied(url):  # Behind a proxy, only the proxy may know the name.
            return send()
        *addresses, last = self._looked_up(url)
        if not named and not all(map(is_public, (*addresses, last))):
            message = "Is not followed: it is on a private network, and you did not name it as a source."
            raise ObieError(Fault(shown(url), message))
        for address in addresses[:1]:
            with suppress(Unanswered):
                return send(via=address)
        return send(via=last)

    def _looked_up(self, url: str) -> list[str]:
        host = urlsplit(url).hostname or ""
        if host not in self._addresses:
            try:
                found = within(self._seconds, shown(url), lambda: socket.getaddrinfo(host, None))
            except (OSError, UnicodeError) as error:
                raise Unanswered(Fault(shown(url), "Cannot be reached: its host's name is not known.")) from error
            self._addresses[host] = list(dict.fromkeys(str(entry[4][0]) for entry in found))
        return self._addresses[host]


def _server(url: str) -> tuple[str | None, int | None]:
    """Another port is another server, but a site may move from http to https."""
    parts = urlsplit(url)
    return parts.hostname, None if parts.port in (80, 443) else parts.port
