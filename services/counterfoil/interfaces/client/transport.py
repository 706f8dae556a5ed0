"""Requests, pages and problems."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar
from urllib.parse import quote

import httpx2
from pydantic import BaseModel, TypeAdapter
from pydantic_core import to_json

from counterfoil.errors import CounterfoilError, Invalid, TooMany, Unauthenticated, Unavailable
from counterfoil.home import DEFAULT_PORT, Home
from counterfoil.interfaces.client.local import await_server, saved

T = TypeVar("T")
M = TypeVar("M", bound=BaseModel)
Fields = Mapping[str, Any]
_REFUSALS = {refusal.status: refusal for refusal in CounterfoilError.__subclasses__()}


def route(*parts: str | int) -> str:
    """Each part stays one segment, whatever it holds."""
    return "/v1/" + "/".join(quote(str(part), safe="").replace(".", "%2E") for part in parts)


class Transport:
    def __init__(self, url: str | None, token: str | None) -> None:
        home = Home.from_environment()
        url, token = url or os.environ.get("COUNTERFOIL_URL"), token or os.environ.get("COUNTERFOIL_TOKEN")
        if home.is_starting() or not (url or token):
            await_server(home)
        local = saved(home.server_url)
        self.url = (url or local or f"http://127.0.0.1:{DEFAULT_PORT}").rstrip("/")
        # The saved admin token goes only to the server that saved it.
        token = token or (saved(home.admin_token) if self.url == local else None)
        if not token:
            raise Unauthenticated(
                "token_required", "set COUNTERFOIL_URL and COUNTERFOIL_TOKEN, or run `counterfoil serve`"
            )
        if not (token.isascii() and token.strip().isprintable()):
            raise Invalid("invalid_token", "the token holds characters that no token has; copy it again")
        headers = {"Authorization": f"Bearer {token.strip()}"}
        try:
            self._http = httpx2.Client(base_url=self.url, headers=headers, timeout=httpx2.Timeout(None, connect=10))
        except httpx2.InvalidURL as error:
            raise Invalid("invalid_url", f"{self.url} is not a URL ({error}); check COUNTERFOIL_URL") from None

    def call(
        self,
        result: type[T],
        method: str,
        path: str,
        body: Fields | bytes | None = None,
        *,
        key: str | None = None,
        **query: Any,
    ) -> T:
        """Fields and query values that are None are left out. `key` is an idempotency key."""
        headers = {"Idempotency-Key": key} if key else {}
        if isinstance(body, Mapping):
            body, headers["Content-Type"] = to_json(_given(body)), "application/json"
        with self.open(method, path, content=body, params=_given(query), headers=headers) as response:
            return TypeAdapter(result).validate_json(response.read())

    def pages(self, item: type[M], path: str, **query: Any) -> Iterator[M]:
        """Every item, a page at a time."""
        while True:
            with self.open("GET", path, params=_given(query)) as response:
                response.read()
            page = response.json()
            yield from map(item.model_validate, page["items"])
            if not page["next"]:
                return
            query["after"] = page["next"]

    @contextmanager
    def open(self, method: str, path: str, **options: Any) -> Iterator[httpx2.Response]:
        try:
            with self._http.stream(method, path, **options) as response:
                if not response.is_success:
                    response.read()
                    raise self._refusal(response)
                yield response
        except httpx2.TransportError as error:
            message = f"cannot reach {self.url} ({error}); start `counterfoil serve`, or set COUNTERFOIL_URL"
            raise Unavailable("unreachable", message) from None

    def close(self) -> None:
        self._http.close()

    def _refusal(self, response: httpx2.Response) -> CounterfoilError:
        if response.headers.get("content-type") != "application/problem+json":
            return Unavailable("unreachable", f"{self.url} answered {response.status_code}; check COUNTERFOIL_URL")
        problem = response.json()
        if response.status_code == TooMany.status:
            return TooMany(problem["code"], problem["detail"], int(response.headers.get("retry-after", 1)))
        return refusal(problem)


def refusal(problem: Fields) -> CounterfoilError:
    return _REFUSALS.get(problem["status"], CounterfoilError)(problem["code"], problem["detail"])


def _given(fields: Fields) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}
