"""A service's JSON Schema as one that a model can be given: whole in itself, well formed, and short.

What is dropped only ever admits more, so the service stays the judge of whatever no longer stands here.
"""

import html
import json
import re
from dataclasses import dataclass
from math import isfinite
from typing import Any
from urllib.parse import unquote

from counterfoil.connectors.toolsets.toolset import Json, storable

MAX_CHARACTERS = 8_000
MAX_NODES = 1_500
MAX_CHOICES = 60
DETAIL = (8, 300), (5, 160), (3, 120), (2, 100), (1, 80), (1, 0)
"""Levels of nesting and characters of each description, tried in turn until the schema is short enough."""
TYPES = frozenset({"string", "number", "integer", "boolean", "array", "object", "null"})
_MARKUP = re.compile(r"</?(?:p|a|br|b|i|em|strong|code|ul|ol|li|div|span)\b[^<>]{0,300}>|(?<=\])\([^()\s]{1,300}\)")


class Unusable(Exception):
    """The message says why an operation is left out."""


def compact(schema: Any, document: Json) -> Json:
    found: Json | None = None
    for depth, characters in DETAIL:
        try:
            found = _Compaction(document, characters).of(schema, depth, ())
        except OverflowError:
            continue
        if len(json.dumps(found)) <= MAX_CHARACTERS:
            break
    if found is None:
        raise Unusable(f"its arguments have more than {MAX_NODES:,} parts")
    return found


def resolved(node: Any, document: Json) -> Json:
    """A reference is followed only within the document. It never fetches an address or opens a file."""
    for _ in range(20):
        if not isinstance(node, dict):
            return {}
        if not isinstance(reference := node.get("$ref"), str):
            return node
        target = _pointed_at(reference, document)
        node = target | {key: value for key, value in node.items() if key != "$ref"} if isinstance(target, dict) else {}
    raise Unusable("its references go round in a circle")


def field_names(node: Any, document: Json, depth: int = 2) -> list[str]:
    """Those at the top, and in its one list if it is a page of things."""
    schema = resolved(node, document)
    members = schema["properties"] if isinstance(schema.get("properties"), dict) else {}
    lists = [member for member in members.values() if isinstance(member, dict) and "items" in member]
    choices = [part for key in ("allOf", "anyOf", "oneOf") for part in _listed(schema.get(key))[:2]]
    within = [schema.get("items"), *choices, *(lists if len(lists) == 1 else ())] if depth else []
    return [*map(str, members), *(name for part in within for name in field_names(part, document, depth - 1))]


def prose(text: Any, characters: int) -> str:
    if not (isinstance(text, str) and characters):
        return ""
    plain = storable(" ".join(html.unescape(_MARKUP.sub("", text[: characters * 4])).split()))
    return plain if len(plain) <= characters else f"{plain[: characters - 1]}…"


def _pointed_at(reference: str, document: Json) -> Any:
    if not reference.startswith("#"):
        raise Unusable(f"it refers to another document ({prose(reference, 100)}); bundle them into one")
    node: Any = document
    try:
        for part in unquote(reference).split("/")[1:]:
            node = node[int(part) if isinstance(node, list) else part.replace("~1", "/").replace("~0", "~")]
    except (LookupError, TypeError, ValueError):
        raise Unusable(f"it refers to {prose(reference, 100)}, which the document lacks") from None
    return node


@dataclass
class _Compaction:
    document: Json
    characters: int
    nodes: int = 0

    def of(self, node: Any, depth: int, within: tuple[str, ...]) -> Json:
        """`within` holds the references that led here, so that a type which contains itself ends."""
        self.nodes += 1
        if self.nodes > MAX_NODES:
            raise OverflowError
        schema = resolved(node, self.document)
        flat = self._own(schema)
        if reference := isinstance(node, dict) and node.get("$ref"):
            depth, within = 0 if reference in within else depth, (*within, reference)
            if within.count(reference) > 2:
                return flat
        if depth:
            flat |= self._members(schema, depth, within)
            if choices := _listed(schema.get("anyOf") or schema.get("oneOf")):
                flat["anyOf"] = [self.of(choice, depth, within) for choice in choices]
                flat["anyOf"] += [{"type": "null"}] * _is_nullable(schema)
        if "items" in schema or flat.get("type") == "array":  # Some providers refuse an array without them.
            flat["items"] = self.of(schema.get("items"), depth, within) if depth else {}
        for part in _listed(schema.get("allOf")):
            flat = _merged(self.of(part, depth, within), flat)
        return flat

    def _own(self, schema: Json) -> Json:
        stated = schema.get("type", [])
        types = [name for name in (stated if isinstance(stated, list) else [stated]) if str(name) in TYPES]
        nulls = _is_nullable(schema) and "null" not in types
        flat: Json = {}
        if types:
            allowed = [*types, "null"] if nulls else types
            flat["type"] = allowed[0] if len(allowed) == 1 else allowed
        if description := prose(schema.get("description"), self.characters):
            flat["description"] = description
        choices = [schema["const"]] if "const" in schema else _listed(schema.get("enum"))
        if 0 < len(choices) <= MAX_CHOICES and all(_is_plain(choice, types) for choice in choices):
            flat["enum"] = [*choices, None] if nulls and None not in choices else choices
        if schema.get("format") in ("date", "date-time", "binary"):
            flat["format"] = schema["format"]
        if schema.get("contentMediaType") == "application/octet-stream" and "contentEncoding" not in schema:
            flat["format"] = "binary"  # A file, as OpenAPI 3.1 writes it.
        if self.characters and schema.get("default") is not None and _is_plain(schema["default"], types):
            flat["default"] = schema["default"]
        return flat

    def _members(self, schema: Json, depth: int, within: tuple[str, ...]) -> Json:
        members: Json = {}
        stated = schema.get("properties")
        properties = {str(name): member for name, member in stated.items()} if isinstance(stated, dict) else {}
        read_only = {name for name, member in properties.items() if resolved(member, self.document).get("readOnly")}
        if writable := [name for name in properties if name not in read_only]:
            members["properties"] = {name: self.of(properties[name], depth - 1, within) for name in writable}
        if required := [name for name in map(str, _listed(schema.get("required"))) if name not in read_only]:
            members["required"] = list(dict.fromkeys(required))
        if others := schema.get("additionalProperties"):
            members["additionalProperties"] = others is True or self.of(others, depth - 1, within)
        return members


def _merged(first: Json, second: Json) -> Json:
    merged = first | second
    if "properties" in merged:
        one, other = first.get("properties", {}), second.get("properties", {})
        merged["properties"] = {name: one.get(name, {}) | other.get(name, {}) for name in one | other}
    if "required" in merged:
        merged["required"] = list(dict.fromkeys([*first.get("required", ()), *second.get("required", ())]))
    return merged


def _is_plain(value: Any, types: list[str]) -> bool:
    """YAML reads `on` and `2024-01-01` as other things than the strings that were meant."""
    if isinstance(value, str):
        return len(value) <= 200 and storable(value) == value and (not types or "string" in types)
    return value is None or (isinstance(value, int | float) and types != ["string"] and isfinite(value))


def _is_nullable(schema: Json) -> bool:
    return True in (schema.get("nullable"), schema.get("x-nullable"))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
