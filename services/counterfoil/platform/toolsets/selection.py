"""Rank tools for a request: by its words (BM25), by the kind of action that it asks for, and optionally by meaning."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import snowballstemmer

from counterfoil.connectors.toolsets.toolset import RemoteTool
from counterfoil.platform.catalog.search import terms
from counterfoil.platform.toolsets.intents import FILLER, intent_of_request, intent_of_tool

TITLE, ROUTE, DESCRIPTION, ARGUMENTS, TOOLSET = 3.0, 2.0, 0.6, 0.5, 2.0
SATURATION = 2.0
COVERAGE = 0.3
"""For a tool whose title says nothing that the request does not."""
INTENT = 0.35
MEANING = 3.5
MAX_REQUEST = 2_000
"""Characters from each end of a long request, where people say what they want."""


class ToolIndex:
    """Of one toolset, so that only what a user is granted takes part in their ranking."""

    def __init__(self, about: str, tools: Mapping[str, RemoteTool]) -> None:
        self.names = list(tools)
        self.intents = [intent_of_tool(tool, title_of(tool)) for tool in tools.values()]
        self.titles = [_words(title_of(tool)) for tool in tools.values()]
        self.postings: dict[str, dict[int, float]] = defaultdict(dict)
        for number, tool in enumerate(tools.values()):
            for word, weight in _weights(about, tool).items():
                self.postings[word][number] = weight / (weight + SATURATION)


def best(request: str, indexes: Sequence[ToolIndex], count: int, closeness: Mapping[str, float]) -> list[str]:
    """Names, best first. `closeness` is each tool's cosine with the request, or empty."""
    words, intent = _words(gist(request)), intent_of_request(gist(request))
    size = sum(len(index.names) for index in indexes)
    rarity = {word: math.log(1 + size / (1 + sum(len(i.postings.get(word, ())) for i in indexes))) for word in words}
    matches: dict[str, float] = defaultdict(float)
    for index in indexes:
        for word in words:
            for number, weight in index.postings.get(word, {}).items():
                matches[index.names[number]] += weight * rarity[word]
    top = max(matches.values(), default=1)
    scores = {
        name: matches.get(name, 0) / top
        + COVERAGE * len(title & words) / (len(title) or 1)
        + INTENT * intent.get(kind, 0)
        + MEANING * closeness.get(name, 0)
        for index in indexes
        for name, title, kind in zip(index.names, index.titles, index.intents, strict=True)
    }
    return heapq.nlargest(count, scores, key=scores.__getitem__)


def gist(request: str) -> str:
    return request if len(request) <= 2 * MAX_REQUEST else f"{request[:MAX_REQUEST]} {request[-MAX_REQUEST:]}"


def title_of(tool: RemoteTool) -> str:
    return tool.summary or re.split(r"(?<=[.。])\s", tool.description, maxsplit=1)[0][:200] or tool.name


def _weights(about: str, tool: RemoteTool) -> dict[str, float]:
    arguments = " ".join(tool.parameters["properties"])
    fields = (
        (title_of(tool), TITLE, 4),
        (f"{tool.route.partition(' ')[2]} {tool.name}", ROUTE, 8),
        (tool.description, DESCRIPTION, 25),
        (arguments, ARGUMENTS, 10),
        (about, TOOLSET, 10),
    )
    weights: dict[str, float] = defaultdict(float)
    for text, weight, usual_length in fields:
        for word in (found := _words(text)):
            weights[word] += weight / (0.5 + 0.5 * len(found) / usual_length)
    return weights


def _words(text: str) -> frozenset[str]:
    return frozenset(_stem(word) for word in terms(text) if word not in FILLER and not word.isdecimal())


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    """A stemmer keeps state, so threads cannot share one."""
    return str(snowballstemmer.stemmer("english").stemWord(word))
