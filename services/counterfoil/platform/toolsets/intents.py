"""What kind of action a request asks for, and a tool takes. Services have several tools for each thing."""

import re
from typing import Literal

from counterfoil.connectors.toolsets.toolset import RemoteTool

Intent = Literal["read", "create", "change", "delete"]

_VERBS: dict[Intent, str] = {
    "read": "get(?! rid)|list|show|find|search|look|read|fetch|retrieve|check|tell|see|view|download|display|count|"
    "what|which|who|whose|when|where|why|how|is|are|was|were|did|does|do|has|have|查|列出|哪|什么|多少|是否",
    "create": "create|add|new|make|open|file|start|begin|send|post|submit|upload|register|invite|set up|"
    "创建|新建|添加|发送",
    "change": "update|change|edit|set|rename|modify|replace|move|switch|turn|enable|correct|adjust|assign|mark|make|"
    "reword|allow|give|put|修改|更新|设置",
    "delete": "delete|remove|drop|get rid|revoke|undo|unlink|disable|stop|cancel|clear|erase|take .{1,60}? off|"
    "删除|移除|取消",
}
_PATTERNS = {kind: re.compile(rf"(?<![a-z])(?:{verbs})s?(?![a-z])") for kind, verbs in _VERBS.items()}
_METHODS: dict[str, Intent] = {"POST": "create", "PUT": "change", "PATCH": "change", "DELETE": "delete"}
_COURTESY = re.compile(r"\b(?:can|could|would|will) you\b|\bplease\b")
FILLER = frozenset(
    "i me my we us our you your he him his she her they them their this these those there what which who whom how "  # noqa: SIM905
    "when where why do doe did has have had was were been can could would should will please just now so if but "
    "about into up out off any some need want like tell show s t".split()
)
"""Spelt as `terms` gives them."""


def intent_of_request(request: str) -> dict[Intent, float]:
    """The first verb counts in full, and later ones by half. With none, it more likely asks for a change."""
    text = _COURTESY.sub("", request.casefold()).strip()
    places = {kind: found.start() for kind, pattern in _PATTERNS.items() if (found := pattern.search(text))}
    if text.endswith(("?", "？")) and text == request.casefold().strip():
        places["read"] = -1
    elif places.get("read", 0) > 0 and not re.search(r"[,.:;，。]\s*$", text[: places["read"]]):
        del places["read"]  # "that", "is" and "has" are in any sentence.
    if not places:
        return {"create": 0.5, "change": 0.5, "delete": 0.25}
    return {kind: 1 if place == min(places.values()) else 0.5 for kind, place in places.items()}


def intent_of_tool(tool: RemoteTool, title: str) -> Intent:
    if tool.read_only:
        return "read"
    method, opening = tool.route.partition(" ")[0], re.sub(r"[_-]", " ", title.casefold())
    stated = (kind for kind, pattern in _PATTERNS.items() if pattern.match(opening))
    return "delete" if method == "DELETE" else next(stated, _METHODS.get(method, "change"))
