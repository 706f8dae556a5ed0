"""The operations of an OpenAPI 2 or 3 document, each as a tool with one flat list of arguments."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from counterfoil.connectors.toolsets.methods import OVERRIDING_HEADER
from counterfoil.connectors.toolsets.schemas import Unusable, compact, field_names, prose, resolved
from counterfoil.connectors.toolsets.toolset import HIDDEN, Json, LeftOut, RemoteTool

METHODS = "get", "head", "post", "put", "patch", "delete", "options", "trace"
FORM, MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_ARGUMENT = re.compile(r"[A-Za-z0-9_.-]{1,64}")
_NOT_FOR_MODELS = re.compile(
    r"authorization|cookie|host|accept(-encoding)?|content-(type|length)|transfer-encoding|connection|upgrade"
    rf"|(x-)?(forwarded|proxy|original|rewrite|real-ip|remote-user|auth-request).*|{OVERRIDING_HEADER}",
    re.IGNORECASE,
)
"""They say who is calling, or could turn the request into another."""
_SEPARATORS = {"ssv": " ", "spaceDelimited": " ", "tsv": "\t", "pipes": "|", "pipeDelimited": "|"}


@dataclass(frozen=True)
class Slot:
    """Where one argument goes."""

    place: Literal["path", "query", "header", "field", "body"]
    name: str
    separator: str | None = None
    """Between the items of a list. With none, the name is repeated."""
    style: str = "form"
    """OpenAPI's name for how a list or an object is written, or `json`."""
    is_path: bool = False
    """The document says that its value may hold slashes, as the path of a file does."""


@dataclass(frozen=True)
class Endpoint:
    tool: RemoteTool
    method: str
    path: str
    slots: dict[str, Slot]
    media_type: str | None
    needs_body: bool
    server: str | None
    """Its own, if it has one."""
    deep_fields: frozenset[str]
    """The fields of a form whose lists are numbered."""

    def serves(self, path: str) -> bool:
        fixed_parts = PLACEHOLDER.split(re.split("[?#]", self.path)[0])[::2]
        return bool(re.fullmatch("[^/]+".join(map(re.escape, fixed_parts)), path))


def endpoints(document: Json, supplied: Collection[str]) -> Iterator[Endpoint | LeftOut]:
    """`supplied` are the headers and query keys that the operator gives, in lower case."""
    for path, stated in document["paths"].items():
        if str(path).startswith("x-"):
            continue
        try:
            item = resolved(stated, document)
        except Unusable as error:
            yield LeftOut(prose(str(path), 300), str(error))
            continue
        for method in (method for method in METHODS if method in item):
            route = prose(f"{method.upper()} {path}", 300)
            try:
                yield _endpoint(document, path, method, item, supplied)
            except Unusable as error:
                yield LeftOut(route, str(error))
            except (AttributeError, LookupError, TypeError, ValueError, RecursionError):
                yield LeftOut(route, "it is not written as OpenAPI says; run the document through a validator")


def server_of(holder: Json) -> str | None:
    """The first that a document, path or operation names, with its variables at their defaults."""
    if "swagger" in holder:
        host = holder.get("host") and f"{(holder.get('schemes') or ['https'])[0]}://{holder['host']}"
        return f"{host or ''}{holder.get('basePath') or ''}" or None
    if not (servers := holder.get("servers")):
        return None
    variables = servers[0].get("variables") or {}
    return PLACEHOLDER.sub(lambda found: str(variables.get(found[1], {}).get("default", "")), servers[0]["url"])


def _endpoint(document: Json, path: str, method: str, item: Json, supplied: Collection[str]) -> Endpoint:
    if not path.startswith("/"):
        raise Unusable("its path does not start with /")
    if HIDDEN in path:
        raise Unusable("its path holds one of the toolset's credentials; move that part of it into `url`")
    if method == "trace":
        raise Unusable("TRACE would only repeat the request, with its credentials")
    operation, reads = item[method], method in ("get", "head")
    if reads and resolved(operation.get("requestBody"), document).get("required"):
        raise Unusable(f"it needs a body, which is never sent with a {method.upper()}")
    stated = [resolved(each, document) for holder in (item, operation) for each in holder.get("parameters") or ()]
    implied = [{"in": "path", "name": name, "type": "string"} for name in PLACEHOLDER.findall(path)]
    parameters = list({(each["in"], each["name"]): each for each in (*implied, *stated)}.values())
    slots: dict[str, Slot] = {}
    schema: Json = {"type": "object", "properties": {}, "required": []}
    for parameter in parameters:
        if _is_argument(parameter, supplied):
            name = re.sub(r"[^A-Za-z0-9_.-]+", "_", parameter["name"])[:56]
            name = f"{parameter['in']}_{name}" if name in slots else name
            slots[name], schema["properties"][name] = _slot(parameter, document), _schema(parameter, document)
            if parameter["in"] == "path" or parameter.get("required") is True:
                schema["required"].append(name)
    media_type, body, needs_body = (None, {}, False) if reads else _body(document, operation, parameters)
    arguments = compact(schema, document) if slots else {"type": "object"}
    if media_type:
        arguments = _with_body(arguments, slots, compact(body, document), media_type, needs_body)
    summary = prose(operation.get("summary"), 200)
    description = prose(operation.get("description"), 600)
    if operation.get("deprecated"):
        description = f"Deprecated. {description}"
    name = prose(operation.get("operationId"), 200) or f"{method} {path}"
    route, returns = f"{method.upper()} {path}", _returns(document, operation)
    tool = RemoteTool(name, summary, description, {"properties": {}} | arguments, reads, route, returns)
    server, deep = server_of(operation) or server_of(item), _deep_fields(document, operation)
    return Endpoint(tool, method.upper(), path, slots, media_type, needs_body, server, deep)


def _is_argument(parameter: Json, supplied: Collection[str]) -> bool:
    place, name = parameter["in"], parameter["name"]
    if place == "cookie" and parameter.get("required") and "cookie" not in supplied:
        raise Unusable(f"it needs the cookie {prose(name, 60)}; give a Cookie among the toolset's headers")
    is_reserved = name.lower() in supplied or (place == "header" and _NOT_FOR_MODELS.fullmatch(name))
    return bool(place == "path" or (place in ("query", "header") and not is_reserved))


def _slot(parameter: Json, document: Json) -> Slot:
    style = parameter.get("collectionFormat", "csv") if "swagger" in document else parameter.get("style", "form")
    explodes = parameter["in"] == "query" and parameter.get("explode", style in ("form", "multi", "deepObject"))
    separator = None if explodes else _SEPARATORS.get(style, ",")
    is_path = True in (parameter.get("x-multi-segment"), parameter.get("allowReserved"))
    return Slot(parameter["in"], parameter["name"], separator, "json" if "content" in parameter else style, is_path)


def _schema(parameter: Json, document: Json) -> Json:
    """OpenAPI 2 writes a parameter's type on the parameter itself."""
    holder = next(iter(parameter.get("content", {}).values()), parameter)
    schema = resolved(holder.get("schema", parameter), document) | {"readOnly": False}
    is_file = {"type": "string", "format": "binary"} if schema.get("type") == "file" else {}
    return schema | is_file | {"description": parameter.get("description") or schema.get("description")}


def _body(document: Json, operation: Json, parameters: list[Json]) -> tuple[str | None, Any, bool]:
    """Its media type, its schema, and whether it must be sent."""
    consumes = operation.get("consumes") or document.get("consumes") or []
    stated = resolved(operation.get("requestBody"), document)
    content = {media: (entry or {}).get("schema", {}) for media, entry in (stated.get("content") or {}).items()}
    if whole := next((each for each in parameters if each["in"] == "body"), None):
        stated, content = whole, dict.fromkeys(consumes or ["application/json"], whole.get("schema", {}))
    elif fields := [each for each in parameters if each["in"] == "formData"]:
        required = [each["name"] for each in fields if each.get("required")]
        schema = {"properties": {each["name"]: _schema(each, document) for each in fields}, "required": required}
        stated, content = {"required": required}, {MULTIPART if consumes == [MULTIPART] else FORM: schema}
    for wanted in r"application/json\b(?!-)", r".*json|\*/\*|application/\*", FORM, MULTIPART, r"text/|.*(xml|yaml)":
        if media := next((media for media in content if re.match(wanted, media)), None):
            is_text = wanted.startswith("text/")
            schema = {"type": "string", "description": f"As {media}."} if is_text else content[media]
            return "application/json" if "*" in media else media, schema, bool(stated.get("required"))
    if content:
        raise Unusable(f"it takes a file ({prose(next(iter(content)), 60)}), which a model cannot supply")
    return None, {}, False


def _returns(document: Json, operation: Json) -> str:
    """It only helps to find the tool, so a fault here leaves no operation out."""
    with suppress(Unusable, AttributeError, LookupError, StopIteration):
        answer = resolved(next(each for code, each in operation["responses"].items() if str(code)[0] == "2"), document)
        holder = next(iter(answer.get("content", {}).values()), answer)
        return " ".join(field_names(holder.get("schema"), document))[:2_000]
    return ""


def _deep_fields(document: Json, operation: Json) -> frozenset[str]:
    form = (resolved(operation.get("requestBody"), document).get("content") or {}).get(FORM) or {}
    return frozenset(name for name, way in form.get("encoding", {}).items() if way.get("style") == "deepObject")


def _with_body(arguments: Json, slots: dict[str, Slot], body: Json, media_type: str, needs_body: bool) -> Json:
    """A plain object's fields join the other arguments. Any other body is the one argument `body`."""
    files = {name for name, field in body.get("properties", {}).items() if _is_file(field)}
    fields = {name: field for name, field in body.get("properties", {}).items() if name not in files}
    required = body.get("required", []) if needs_body else []
    if _is_file(body) or files & set(required) or (files and not fields):
        raise Unusable("it takes a file, which a model cannot supply")
    is_plain = not body.keys() & {"anyOf", "additionalProperties"} and (fields or media_type.startswith(FORM))
    if is_plain and set(required) <= set(fields) and all(_ARGUMENT.fullmatch(n) and n not in slots for n in fields):
        slots |= {name: Slot("field", name) for name in fields}
    else:
        name = "request_body" if "body" in slots else "body"
        slots[name], fields, required = Slot("body", name), {name: body}, [name] if needs_body else []
    required = [*arguments.get("required", ()), *required]
    return {"type": "object", "properties": arguments.get("properties", {}) | fields} | (
        {"required": required} if required else {}
    )


def _is_file(schema: Json) -> bool:
    return "binary" in (schema.get("format"), schema.get("items", {}).get("format"))
