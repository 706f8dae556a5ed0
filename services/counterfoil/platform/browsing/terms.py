"""A held request, as the person who approves it sees it."""

import re
from base64 import b64encode
from email.message import Message
from urllib.parse import parse_qsl

from pydantic import JsonValue

from counterfoil.connectors.browser.models import Held, PageRequest
from counterfoil.connectors.browser.passwords import without_stand_ins
from counterfoil.platform.access.scopes import WEB
from counterfoil.platform.operations.steps import CallTool

TOOL = "web_request"
_ROUTINE = r"accept(-language|-encoding)?|origin|referer|user-agent|sec-.*|upgrade-insecure-requests|cache-control"
_UNSHOWN = re.compile(rf"{_ROUTINE}|cookie|authorization")


def terms_of(held: Held) -> CallTool:
    """The arguments say what it does. The definition covers every byte of it, cookies included."""
    request = held.request
    sender = "a form" if request.navigates else "a script"
    return CallTool(
        toolset=WEB,
        tool=TOOL,
        description=f"A request from {sender} of the page {held.moves[0].target.partition('?')[0][:300]}",
        target=without_stand_ins(f"{request.method} {request.url}"),
        arguments=_arguments(request),
        definition=request.sha256,
    )


def _arguments(request: PageRequest) -> dict[str, JsonValue]:
    body, kind = request.body, Message()
    headers = {name: value for name, value in request.headers.items() if not _UNSHOWN.fullmatch(name)}
    kind["content-type"] = headers.get("content-type", "")
    if (boundary := kind.get_boundary() or "").startswith("----WebKitFormBoundary"):
        # It differs each time, which must not make the same form pass for another.
        body, headers["content-type"] = body.replace(boundary.encode(), b"boundary"), kind.get_content_type()
    shown: dict[str, JsonValue] = {"headers": dict(headers)}
    try:
        text = body.decode()
    except UnicodeDecodeError:
        return {"body_base64": b64encode(body).decode(), **shown}
    text = without_stand_ins(text)
    if kind.get_content_type() == "application/x-www-form-urlencoded":
        fields = parse_qsl(text, keep_blank_values=True)
        return {"fields": [f"{name} = {value}" for name, value in fields], "body": text, **shown}
    return {"body": text, **shown}
