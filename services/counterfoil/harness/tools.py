"""A tool's arguments: their schema for the model, and their validation."""

from typing import Any

from pydantic import BaseModel

from counterfoil.harness.snapshot import ToolSchema

ASK_USER = "ask_user"
FINISH = "finish"
READ_RESULT = "read_result"
SEARCH_TOOLS = "search_tools"


def tool_schema(name: str, arguments: type[BaseModel]) -> ToolSchema:
    """The class's docstring describes the tool."""
    schema = arguments.model_json_schema()
    description = " ".join(schema.pop("description").split())
    definitions = schema.pop("$defs", {})
    return ToolSchema(name=name, description=description, parameters=_flatten(schema, definitions))


def _flatten(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Some servers reject `$ref`. Titles, limits and "or null" only cost tokens."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]] | schema
    choices = [choice for choice in schema.get("anyOf", ()) if choice != {"type": "null"}]
    flat: dict[str, Any] = {
        key: schema[key] for key in ("type", "description", "enum", "format", "required") if key in schema
    }
    if len(choices) == 1:
        return _flatten(choices[0], definitions) | flat
    if choices:
        flat["anyOf"] = [_flatten(choice, definitions) for choice in choices]
    if "items" in schema:
        flat["items"] = _flatten(schema["items"], definitions)
    if "properties" in schema:
        flat["properties"] = {name: _flatten(field, definitions) for name, field in schema["properties"].items()}
    return flat
