"""Every error has one shape, which names its causes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from fastapi import FastAPI, Request
from fastapi.encoders import jsonable_encoder
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from obie.faults import BREAKDOWNS, Fault, ObieError, faults_of


@dataclass(frozen=True, slots=True)
class Problem:
    faults: tuple[Fault, ...]


class Refusal(HTTPException):
    def __init__(self, status: int, *faults: Fault | str) -> None:
        headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}
        super().__init__(status, headers=headers.get(status))
        self.faults = ObieError(*faults).faults

    def response(self) -> JSONResponse:
        return _response(self.status_code, self.faults, self.headers)


def name_causes(app: FastAPI) -> None:
    @app.exception_handler(ObieError)
    async def unusable(_: Request, error: ObieError) -> JSONResponse:
        return _response(400, error.faults)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = (Fault(".".join(map(str, item["loc"])), f"{item['msg']}.") for item in error.errors()[:20])
        return _response(422, tuple(faults))

    @app.exception_handler(HTTPException)
    async def refused(_: Request, error: HTTPException) -> JSONResponse:
        if isinstance(error, Refusal):
            return error.response()
        return _response(error.status_code, (Fault("", f"{error.detail}."),), error.headers)

    async def unavailable(_: Request, error: Exception) -> JSONResponse:
        return _response(503, faults_of(error))

    for kind in BREAKDOWNS:
        app.add_exception_handler(kind, unavailable)


def _response(status: int, faults: tuple[Fault, ...], headers: Mapping[str, str] | None = None) -> JSONResponse:
    # A fault may quote a request, and half of a surrogate pair cannot be sent.
    content = jsonable_encoder(Problem(faults), custom_encoder={str: lambda s: s.encode(errors="replace").decode()})
    return JSONResponse(content, status, headers)
