"""Calls that a model wrote in its text, because its server did not parse them. Text that only shows one stays text."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from counterfoil.harness.snapshot import ToolSchema
from counterfoil.harness.transcript import Call, Turn

MOST_OPENINGS = 50

Written = tuple[str, str]
"""A tool's name and its arguments."""

_THOUGHT = re.compile(r"\s*<think>(.*?)(?:</think>|\Z)\s*", re.DOTALL)
_OPENING = re.compile(r"<tool_call>|^[ \t]*(?:```(?:json|tool_call)?\s*$|[\[{]|<function=)|```json", re.MULTILINE)
_WRAPPING = re.compile(r"(?:[\s,\[\]]|</?tool_call>|```(?:json|tool_call)?)*")
_FUNCTION = re.compile(r"<function=([\w.-]+)>(.*?)</function>", re.DOTALL)
_PARAMETER = re.compile(r"<parameter=(\w+)>\n?(.*?)\n?</parameter>", re.DOTALL)
_NAME = re.compile(r'"name"\s*:\s*"(\w+)"|<function=(\w+)')
_ILLUSTRATION = re.compile(r"\bexample\b|\be\.g\.|\bwould\b|\blooks? like\b|例如|比如|示例", re.IGNORECASE)
_DECODER = json.JSONDecoder(strict=False)


def with_written_calls(turn: Turn, tools: Sequence[ToolSchema], position: int) -> Turn:
    """Whatever the model wrote while thinking is neither a call nor part of its reply."""
    if thought := _THOUGHT.match(turn.text):
        turn = replace(turn, text=turn.text[thought.end() :], reasoning=turn.reasoning + thought[1])
    if turn.calls:
        return turn
    schemas = {tool.name: tool.parameters.get("properties", {}) for tool in tools}
    text, written = _split(turn.text, schemas)
    calls = tuple(
        Call(f"call_{position}_{number}", name, arguments) for number, (name, arguments) in enumerate(written)
    )
    return replace(turn, text=text.strip(), calls=calls) if calls else turn


def _split(text: str, schemas: Mapping[str, Any]) -> tuple[str, list[Written]]:
    """A tag outside code is always a call. Plain JSON is one only if it names a tool, and ends the reply."""
    for opening in islice(_OPENING.finditer(text), MOST_OPENINGS):
        before = text[: opening.start()]
        if before.count("`") % 2:
            continue
        if opening[0] == "<tool_call>":
            return _tagged(text, opening.start(), schemas)
        calls, end = _run_of_calls(text, opening.start(), schemas)
        introduction = before.rstrip().rpartition("\n")[2]
        offered = all(name in schemas for name, _ in calls)
        if calls and offered and end == len(text) and not _ILLUSTRATION.search(introduction):
            return before, calls
    return text, []


def _tagged(text: str, start: int, schemas: Mapping[str, Any]) -> tuple[str, list[Written]]:
    prose, calls = [text[:start]], []
    for _ in range(MOST_OPENINGS):
        found, end = _run_of_calls(text, start, schemas)
        following = text.find("<tool_call>", end if found else start + 1)
        following = len(text) if following < 0 else following
        if not found and (name := _NAME.search(text, start, following)):
            # It is passed on as it is, so that the model is told that its arguments are malformed.
            found, end = [(name[1] or name[2], text[start:following])], following
        calls += found
        prose.append(text[end:following])
        if (start := following) == len(text):
            break
    return "".join([*prose, text[start:]]), calls


def _run_of_calls(text: str, start: int, schemas: Mapping[str, Any]) -> tuple[list[Written], int]:
    """Returns the calls that follow one another from `start`, and where they end. A broken call's tag is left."""
    calls: list[Written] = []
    end = start
    while (wrapping := _WRAPPING.match(text, end)) and (found := _call_at(text, wrapping.end(), schemas)):
        calls.append(found[0])
        end = found[1]
    return calls, end + len(wrapping[0].partition("<tool_call>")[0]) if calls and wrapping else start


def _call_at(text: str, start: int, schemas: Mapping[str, Any]) -> tuple[Written, int] | None:
    if function := _FUNCTION.match(text, start):
        if function[2].count("<parameter=") != len(parameters := _PARAMETER.findall(function[2])):
            return None
        fields = schemas.get(function[1], {})
        arguments = {name: _typed(value, fields.get(name, {})) for name, value in parameters}
        return (function[1], json.dumps(arguments)), function.end()
    try:
        value, end = _DECODER.raw_decode(text, start)
    except (ValueError, RecursionError):
        return None
    match value.get("function", value) if isinstance(value, dict) else None:
        case {"name": str(name), "arguments": given, **rest} | {"name": str(name), "parameters": given, **rest}:
            if rest.keys() <= {"id", "type"} and isinstance(given, dict | str) and name.isidentifier():
                return (name, json.dumps(_typed(given, {}) if isinstance(given, str) else given)), end
    return None


def _typed(value: str, schema: Mapping[str, Any]) -> object:
    if schema.get("type") != "string":
        with suppress(ValueError, RecursionError):
            return _DECODER.decode(value)
    return value
