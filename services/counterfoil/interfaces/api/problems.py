"""Every error is an RFC 9457 problem with a stable `code`."""

from collections.abc import Mapping
from http import HTTPStatus

import sqlalchemy as sa
import structlog
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from counterfoil.errors import CounterfoilError, TooMany
from counterfoil.platform.store.outages import refusal_for
from counterfoil.validation import explain

HTTP_CODES = {404: "unknown_route", 405: "method_not_allowed", 413: "too_large"}

log = structlog.get_logger()


def problem(status: int, code: str, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    detail = detail.encode(errors="replace").decode()
    body = {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail}
    headers = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else headers
    return JSONResponse(body, status, headers, media_type="application/problem+json")


def retry_advice(error: CounterfoilError) -> dict[str, str]:
    return {"Retry-After": str(error.retry_after)} if isinstance(error, TooMany) else {}


def answer_with_problems(app: FastAPI) -> None:
    @app.exception_handler(CounterfoilError)
    async def refusal(_: Request, error: CounterfoilError) -> JSONResponse:
        return problem(error.status, error.code, error.message, retry_advice(error))

    @app.exception_handler(RequestValidationError)
    async def invalid_request(_: Request, error: RequestValidationError) -> JSONResponse:
        if isinstance(error.body, bytes):
            return problem(422, "invalid_request", "send the body as JSON, with `Content-Type: application/json`")
        return problem(422, "invalid_request", explain(error.errors()[:10]))

    @app.exception_handler(HTTPException)
    async def http_error(_: Request, error: HTTPException) -> JSONResponse:
        if isinstance(error.__cause__, RecursionError):
            return problem(422, "invalid_request", "the JSON nests hundreds of levels deep, which no route takes")
        return problem(error.status_code, HTTP_CODES.get(error.status_code, "bad_request"), error.detail, error.headers)

    @app.exception_handler(sa.exc.OperationalError)
    @app.exception_handler(sa.exc.TimeoutError)
    async def store_unavailable(_: Request, outage: Exception) -> JSONResponse:
        log.error("store_unavailable", cause=str(getattr(outage, "orig", outage)))
        error = refusal_for(outage)
        return problem(error.status, error.code, error.message, {"Retry-After": "1"})

    @app.exception_handler(Exception)
    async def fault(_: Request, error: Exception) -> JSONResponse:
        detail = f"internal error ({type(error).__name__}); see the server's log"
        # Uvicorn closes the connection. A client that was not told would lose its next request.
        return problem(500, "internal_error", detail, {"Connection": "close"})
