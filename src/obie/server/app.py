"""Puts the routes, the guard and the pages together."""

from __future__ import annotations

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from obie.server.desk import DEFAULT_QUEUE, Desk
from obie.server.errors import Problem, name_causes
from obie.server.guard import Guard
from obie.server.routes import (
    audit,
    corrections,
    documents,
    exports,
    finding,
    knowledge,
    ontology,
    project,
    rules,
    serving,
    start,
    teach,
)

PAGES = Path(__file__).with_name("pages")
_ROUTES = serving, project, start, documents, ontology, teach, rules, knowledge, finding, corrections, audit, exports


def create_app(folder: Path, *, token: str | None = None, queue: int = DEFAULT_QUEUE) -> FastAPI:
    """With no `token`, it answers only requests that name this machine as their host."""

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with closing(Desk(folder, queue)) as app.state.desk:
            yield

    app = FastAPI(
        title="obie",
        version=version("obie"),
        description="Offsets count Unicode code points, and `end` is exclusive.",
        lifespan=lifespan,
        openapi_url="/api/openapi.json",
        docs_url=None,  # Those pages would load their scripts from elsewhere.
        redoc_url=None,
        responses={"4XX": {"model": Problem, "description": "It cannot be done. Each cause is named."}},
    )
    for module in _ROUTES:
        app.include_router(module.router)
    app.add_api_route("/", lambda: FileResponse(PAGES / "index.html"), include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text, which browsers will not run.
    app.mount("/pages", StaticFiles(directory=PAGES))
    app.add_middleware(Guard, token=token)
    name_causes(app)
    return app
