"""A page is only ever given a stand-in for a password. The real one is put into a request as it leaves.

So no outline, screenshot, stored state or approval can hold it, whatever the page's scripts do with the field.
"""

import html
import json
import re
import secrets
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import quote, quote_plus

from counterfoil.connectors.browser.models import Held, PageRequest

if TYPE_CHECKING:
    from counterfoil.connectors.browser.network import Response

HIDDEN = "********"
_STAND_IN = re.compile(r"Cf9-[0-9a-f]{12}")


def new_stand_in() -> str:
    """It is random, and hidden from the model, which could otherwise have the password posted from another field."""
    return f"Cf9-{secrets.token_hex(6)}"


def without_stand_ins(text: str) -> str:
    return _STAND_IN.sub(HIDDEN, text)


def stand_ins_of(held: Held) -> set[str]:
    """Those that were typed into a password field, and that the request carries."""
    return {move.value for move in held.moves if move.password and move.value.encode() in held.request.body}


def with_password(request: PageRequest, stand_ins: Collection[str], password: str) -> PageRequest:
    kind, body = request.headers.get("content-type", "").lower(), request.body
    if "x-www-form-urlencoded" in kind:
        password = quote_plus(password)
    elif "json" in kind or body.lstrip().startswith((b"{", b"[")):
        password = json.dumps(password)[1:-1]
    for stand_in in stand_ins:
        body = body.replace(stand_in.encode(), password.encode())
    return request.model_copy(update={"body": body})


def without_password(response: "Response", password: str) -> "Response":
    """A site that refuses a sign-in may show the form again, filled in."""
    spellings = {password, quote(password, safe=""), quote_plus(password), json.dumps(password)[1:-1]}
    spellings |= {html.escape(password), html.escape(password, quote=False)}
    echo = re.compile("|".join(map(re.escape, sorted(spellings, key=len, reverse=True))))
    headers = tuple((name, echo.sub(HIDDEN, text) if name == "location" else text) for name, text in response.headers)
    body = echo.sub(HIDDEN, response.body.decode(errors="surrogateescape")).encode(errors="surrogateescape")
    return replace(response, headers=headers, body=body)
