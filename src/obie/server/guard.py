"""Who may use the server, and how much a request may hold."""

from __future__ import annotations

import ipaddress
import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from obie.server.errors import Refusal

MOST_JSON, MOST_UPLOAD = 16 << 20, 256 << 20  # bytes
_HEADERS = {
    # The pages load nothing from elsewhere and run no inline script, so markup in a document could do nothing.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return False


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers, received = Headers(scope=scope), 0
        is_public = scope["path"] in ("/", "/health") or scope["path"].startswith("/pages/")
        limit = MOST_UPLOAD if headers.get("content-type", "").startswith("multipart/") else MOST_JSON

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            _check_size(received, limit)
            return message

        async def marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(
                    {**_HEADERS, "Cache-Control": "no-cache" if is_public else "no-store"}
                )
            await send(message)

        try:
            self._check_sender(headers, is_public)
            _check_size(int(headers.get("content-length", 0)), limit)
        except Refusal as refusal:
            return await refusal.response()(scope, receive, marked)
        return await self._app(scope, counted, marked)

    def _check_sender(self, headers: Headers, is_public: bool) -> None:
        host, origin = headers.get("host", ""), headers.get("origin")
        # Another site can point its own name at this machine. It cannot know the token.
        if not self._token and not is_loopback(re.sub(r":\d+$", "", host)):
            raise Refusal(403, "The Host header names another machine. Open this server as localhost or 127.0.0.1.")
        if is_public:
            return
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if is_foreign or origin not in (None, f"http://{host}", f"https://{host}"):
            raise Refusal(403, "The request comes from another site's page, which may not use this project.")
        given = headers.get("authorization", "").encode()
        if self._token and not secrets.compare_digest(given, f"Bearer {self._token}".encode()):
            raise Refusal(401, "This server needs its token. Open the whole address that `obie serve` printed.")


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(413, f"The request holds more than {limit >> 20} MiB. Send it in parts.")
