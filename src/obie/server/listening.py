"""The socket, and the server on it."""

from __future__ import annotations

import os
import socket
from pathlib import Path

import uvicorn

from obie.faults import ObieError
from obie.server.app import create_app

USUAL_PORT = 8642
_PATIENCE = 2  # seconds for requests to end, once the server is told to stop


def listen(host: str, port: int | None) -> socket.socket:
    """With no port, the usual one or, if that is taken, any."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return listen(host, 0)
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "The address is unknown"
        raise ObieError(f"Cannot listen on {host}, port {port}: {cause}. Give another --host or --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Without it, each answer's body waits 40 ms.
    return listener


def address_of(listener: socket.socket, token: str | None) -> str:
    """The token is in the fragment, which a browser sends nowhere."""
    host, port = listener.getsockname()[:2]
    shown = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{shown}:{port}/{f'#token={token}' if token else ''}"


def run(folder: Path, listener: socket.socket, token: str | None, queue: int) -> None:
    app = create_app(folder, token=token, queue=queue)
    config = uvicorn.Config(
        app, lifespan="on", log_level="warning", ws="none", proxy_headers=False, timeout_graceful_shutdown=_PATIENCE
    )
    uvicorn.Server(config).run([listener])
