"""Servers on loopback, each on a free port, that answer as a test tells them to."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str
    headers: dict
    body: object
    method: str


@dataclass
class Site:
    """`pages` holds by path what to answer, or a function of the request that gives it.

    An answer is a body, or a status, headers and a body. A body is text, bytes, a JSON object, or an iterator of bytes.
    """

    url: str = ""
    pages: dict = field(default_factory=dict)
    requests: list = field(default_factory=list)


@contextmanager
def serving(pages=None):
    site = Site(pages=pages or {})

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            sent = self.rfile.read(int(self.headers.get("content-length", 0)))
            headers = {name.lower(): value for name, value in self.headers.items()}
            request = Request(self.path, headers, sent and json.loads(sent), self.command)
            site.requests.append(request)
            page = site.pages.get(self.path.partition("?")[0], (404, {}, ""))
            page = page(request) if callable(page) else page
            status, headers, body = page if isinstance(page, tuple) else (200, {}, page)
            body = json.dumps(body) if isinstance(body, dict) else body
            body = body.encode() if isinstance(body, str) else body
            with suppress(ConnectionError):  # The client gave up.
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                for chunk in [body] if isinstance(body, bytes) else body:
                    self.wfile.write(chunk)

        do_GET = do_HEAD = do_POST = answer

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()


@contextmanager
def ftp_serving(folder, *, mlsd=True):
    """Yields its host and port. The user is "ana", with the password "s3cret"."""
    from pyftpdlib.authorizers import DummyAuthorizer
    from pyftpdlib.handlers import FTPHandler
    from pyftpdlib.ioloop import IOLoop
    from pyftpdlib.servers import FTPServer

    class Handler(FTPHandler):
        authorizer, auth_failed_timeout = DummyAuthorizer(), 0
        proto_cmds = {name: command for name, command in FTPHandler.proto_cmds.items() if mlsd or name != "MLSD"}  # noqa: RUF012

    Handler.authorizer.add_user("ana", "s3cret", str(folder))
    server, stop = FTPServer(("127.0.0.1", 0), Handler, IOLoop()), threading.Event()

    def serve():
        while not stop.is_set():
            server.serve_forever(0.01, blocking=False, handle_exit=False)
        server.close_all()

    (thread := threading.Thread(target=serve, daemon=True)).start()
    try:
        yield "{}:{}".format(*server.address)
    finally:
        stop.set()
        thread.join()
