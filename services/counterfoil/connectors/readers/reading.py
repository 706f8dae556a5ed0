"""Choose a reader, and say what went wrong in words that hold no secret."""

from dataclasses import replace
from importlib import import_module

from counterfoil.connectors.addresses import address_of, describe, existing_file
from counterfoil.connectors.readers.request import Failed, Request
from counterfoil.connectors.results.rows import Rows
from counterfoil.connectors.waiting import within
from counterfoil.connectors.warehouse.script import GRACE_SECONDS
from counterfoil.errors import CounterfoilError, Forbidden, Invalid, TooLarge, Unavailable
from counterfoil.sql.dialects import Dialect


class FailedOnRows(Invalid):
    """The engine's message may quote a row."""


def read_rows(dialect: Dialect, request: Request) -> Rows:
    """It blocks for at most the request's seconds and `GRACE_SECONDS`."""
    try:
        return within(request.seconds + GRACE_SECONDS, lambda: _read(dialect, request))
    except TimeoutError:
        raise _refusal(Failed("connection", "it stopped answering"), request) from None
    except Failed as failure:
        raise _refusal(failure, request) from None


def _read(dialect: Dialect, request: Request) -> Rows:
    try:
        address = address_of(request.url, dialect, "url") if request.url else None
    except ValueError as error:
        raise Failed("connection", str(error)) from None
    try:
        if address is None or dialect in ("sqlite", "duckdb"):
            from counterfoil.connectors.readers.embedded import read

            return read(dialect, address and existing_file(address), replace(request, url=None))
        rows: Rows = import_module(f"{__package__}.{dialect}").read(address, request)
    except Failed:
        raise
    except ImportError:
        raise Failed("connection", f"its driver is missing (install counterfoil[{dialect}])") from None
    except Exception as error:  # drivers share no base class
        if address is None:
            raise
        raise Failed("connection", describe(error, address)) from None
    return rows


def _refusal(failure: Failed, request: Request) -> CounterfoilError:
    text = failure.message.replace(request.key, "***") if request.key else failure.message
    message = text.strip().partition("\n")[0][:500].rstrip(".")
    match failure.cause:
        case "sql":
            return Invalid("query_failed", f"the engine refused the query: {message}")
        case "data":
            return FailedOnRows("query_failed", f"the query failed while it ran: {message}")
        case "timeout":
            advice = "narrow it, or have query_seconds raised"
            return Invalid("query_timeout", f"the query was cancelled after {request.seconds:g} s; {advice}")
        case "size":
            return TooLarge("result_too_large", f"the query was stopped: {message}; select fewer rows or columns")
        case "function":
            cause = f"{message}() is the warehouse's own function or has effects, so what it touches cannot be told"
            return Forbidden("unvetted_function", f"{cause}; write it out, or read it through a granted view")
    return Unavailable("source_unavailable", f"cannot query the source: {message}; check its url and permissions")
