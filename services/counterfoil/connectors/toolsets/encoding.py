"""A tool's arguments as the parts of an HTTP request. Each value stays within the part that it was given for."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode

from counterfoil.connectors.toolsets.endpoints import FORM, MULTIPART, PLACEHOLDER, Endpoint, Slot
from counterfoil.connectors.toolsets.methods import overrides_method
from counterfoil.connectors.toolsets.toolset import Json, NotSent


@dataclass(frozen=True)
class Encoded:
    path: str
    """The path includes its query."""
    content: Json
    """The headers and body, as the HTTP client takes them."""


def encoded(endpoint: Endpoint, arguments: Json) -> Encoded:
    given = [(endpoint.slots[name], value) for name, value in arguments.items()]

    def placed(place: str) -> list[tuple[Slot, Any]]:
        return [(slot, value) for slot, value in given if slot.place == place and value is not None]

    segments = {slot.name: quote(_joined(value, slot), safe=",") for slot, value in placed("path")}
    # Some documents tell two operations at one path apart by a fragment, or fix a part of the query in the path.
    template, _, fixed = endpoint.path.partition("#")[0].partition("?")
    path = _path(template, segments)
    query = [pair for slot, value in placed("query") for pair in _query(slot, value)]
    search = _search(PLACEHOLDER.sub(lambda found: segments.get(found[1], ""), fixed), query)
    headers = {slot.name: _joined(value, slot) for slot, value in placed("header")}
    if not all(value.isascii() and value.isprintable() for value in headers.values()):
        raise NotSent("a header may hold only printable ASCII")
    fields = {slot.name: value for slot, value in given if slot.place == "field"}
    body = next((value for _, value in placed("body")), fields if fields or endpoint.needs_body else None)
    return Encoded(f"{path}?{search}" if search else path, _content(endpoint, body, headers))


def lengthens_path(endpoint: Endpoint, arguments: Json) -> bool:
    """A server that decodes the path before it routes it could then reach an operation that its document omits."""
    given = ((endpoint.slots[name], value) for name, value in arguments.items())
    segments = (_joined(value, slot) for slot, value in given if slot.place == "path" and not slot.is_path)
    return any(len(decoded_steps(quote(segment))) > 1 for segment in segments)


def decoded_steps(path: str) -> list[str]:
    """Gives the path's segments as a server sees them if it decodes the path before it routes it."""
    return re.split("/|%2F|%5C", path.partition("?")[0])


def _path(template: str, segments: dict[str, str]) -> str:
    if not all(segments.get(name) for name in PLACEHOLDER.findall(template)):
        raise NotSent("a path argument is empty; give each a value")
    path = PLACEHOLDER.sub(lambda found: segments[found[1]], template)
    if {".", ".."} & set(decoded_steps(path)):
        raise NotSent("a path argument holds . or .., which would lead to another operation")
    return path


def _search(fixed: str, query: list[tuple[str, str]]) -> str:
    """The members of an object become keys of the query, so a model may have chosen the keys too."""
    settled, given = dict(parse_qsl(fixed)), urlencode(query)
    refused = [name for name, value in query if settled.get(name, value) != value]
    if overrides_method(given):
        refused.append("_method")
    if refused:
        raise NotSent(f"{refused[0]} cannot be given, because it could turn the request into another")
    return "&".join(filter(None, [fixed, given]))


def _content(endpoint: Endpoint, body: Any, headers: dict[str, str]) -> Json:
    if (media_type := endpoint.media_type) is None or body is None:
        return {"headers": headers}
    if media_type.startswith((FORM, MULTIPART)):
        if not isinstance(body, dict):
            raise NotSent("the body of a form must be an object")
        pairs = [pair for name, value in body.items() for pair in _bracketed(name, value, name in endpoint.deep_fields)]
        if media_type.startswith(MULTIPART):
            return {"headers": headers, "files": [(name, (None, value)) for name, value in pairs]}
        text = urlencode(pairs)
    else:
        text = json.dumps(body, ensure_ascii=False) if "json" in media_type else _text(body)
    return {"headers": headers | {"Content-Type": media_type}, "content": text.encode()}


def _query(slot: Slot, value: Any) -> Iterator[tuple[str, str]]:
    if slot.separator or slot.style == "json":
        yield slot.name, _joined(value, slot)
    elif slot.style == "form" and isinstance(value, dict):
        yield from (pair for name, member in value.items() for pair in _bracketed(name, member))
    else:
        yield from _bracketed(slot.name, value, numbered=slot.style == "deepObject")


def _bracketed(name: str, value: Any, numbered: bool = False) -> Iterator[tuple[str, str]]:
    """Nested values are written `a[b][0]=c`, as the services that take them in a form or a query expect."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _bracketed(f"{name}[{key}]", member, numbered=True)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _bracketed(f"{name}[{index}]" if numbered or isinstance(item, dict) else name, item)
    else:
        yield name, "" if value is None else _text(value)


def _joined(value: Any, slot: Slot) -> str:
    if slot.style == "json":
        return json.dumps(value)
    items = [part for pair in value.items() for part in pair] if isinstance(value, dict) else value
    return (slot.separator or ",").join(map(_text, items)) if isinstance(items, list) else _text(value)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
