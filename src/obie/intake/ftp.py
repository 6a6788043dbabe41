"""A watched folder or file on an FTP server."""

from __future__ import annotations

import ftplib
import io
import ssl
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath
from typing import TypeVar
from urllib.parse import unquote, urlsplit

from obie.faults import Fault
from obie.intake.arrivals import Arrival, Settling, is_passed_over, read_fetched
from obie.intake.fetching import login_for
from obie.remote import Unanswered, shown, too_large, within

T = TypeVar("T")
Listing = dict[str, tuple[int, str]]
"""Each file's size and time, by its name."""


@dataclass(frozen=True, slots=True)
class FtpSource:
    """ftplib opens each data connection to the server itself, whatever address that announces."""

    url: str
    settling: Settling
    seconds: float
    limit: int

    def arrivals(self) -> Iterator[Arrival | Fault]:
        is_secure = urlsplit(self.url).scheme == "ftps"
        with closing(ftplib.FTP_TLS(context=ssl.create_default_context()) if is_secure else ftplib.FTP()) as server:
            folder, listing = self._bounded(partial(self._listing, server), shown(self.url))
            files = {
                f"{folder}/{name}": (name, size, f"{size} {time}")
                for name, (size, time) in sorted(listing.items())
                if size and not is_passed_over(name)
            }
            for address in self.settling.ready({address: version for address, (*_, version) in files.items()}):
                name, size, version = files[address]
                if size > self.limit:
                    yield from too_large(address, self.limit).faults
                    yield Arrival(address, version, [])
                    continue
                content = self._bounded(partial(self._content, server, name, address), address)
                if isinstance(content, Fault):
                    yield content
                    yield Arrival(address, version, [])
                elif len(content) == size:  # Or else it is still being written.
                    documents, faults = read_fetched(content, address, "".join(PurePosixPath(name).suffixes), address)
                    yield from faults
                    yield Arrival(address, version, documents)

    def _bounded(self, work: Callable[[], T], place: str) -> T:
        try:
            return within(self.seconds, place, work)
        except (ftplib.Error, OSError, EOFError, ValueError) as error:
            raise Unanswered(Fault(place, f"Cannot be read: {str(error).rstrip('.') or 'it hung up'}.")) from error

    def _listing(self, server: ftplib.FTP) -> tuple[str, Listing]:
        """Also gives the address of the folder that the files are in."""
        parts, address = urlsplit(self.url), shown(self.url).rstrip("/")
        server.connect(parts.hostname or "", parts.port or 21, self.seconds + 1)
        server.login(*login_for(self.url) or ())
        if isinstance(server, ftplib.FTP_TLS):
            server.prot_p()
        path = PurePosixPath(unquote(parts.path[1:]))  # As in any FTP address, from the user's own folder.
        try:
            server.cwd(str(path))
        except ftplib.error_perm:
            server.cwd(str(path.parent))
            return address.rpartition("/")[0], {path.name: _state(server, path.name)}
        with suppress(ftplib.error_perm):  # An old server has no MLSD.
            files = ((name, facts) for name, facts in server.mlsd() if facts.get("type", "").lower() == "file")
            return address, {name: (int(facts.get("size", 0)), facts.get("modify", "")) for name, facts in files}
        listing = {}
        for name in server.nlst():
            with suppress(ftplib.error_perm):  # A folder has no size.
                listing[name] = _state(server, name)
        return address, listing

    def _content(self, server: ftplib.FTP, name: str, address: str) -> bytes | Fault:
        content = io.BytesIO()

        def keep(chunk: bytes) -> None:
            if content.tell() + len(chunk) > self.limit:
                raise too_large(address, self.limit)
            content.write(chunk)

        try:
            server.retrbinary(f"RETR {name}", keep)
        except ftplib.error_perm as error:
            return Fault(address, f"Cannot be read: {str(error).rstrip('.')}.")
        return content.getvalue()


def _state(server: ftplib.FTP, name: str) -> tuple[int, str]:
    server.voidcmd("TYPE I")
    return server.size(name) or 0, server.voidcmd(f"MDTM {name}").split()[-1]
