"""Rank tools for a request: by its words (BM25) and their synonyms, its kind of action, and optionally meaning."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

import snowballstemmer

from counterfoil.connectors.toolsets.toolset import RemoteTool
from counterfoil.platform.catalog.search import terms
from counterfoil.platform.toolsets.intents import FILLER, intent_of_request, intent_of_tool

TITLE, ROUTE, DESCRIPTION, ARGUMENTS, DETAILS, RETURNS, TOOLSET = 3.0, 2.0, 0.6, 0.5, 0.3, 0.4, 2.0
SATURATION = 2.0
SYNONYM = 0.6
COVERAGE = 0.4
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
    matches = _matches(words, indexes)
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


def _matches(words: frozenset[str], indexes: Sequence[ToolIndex]) -> dict[str, float]:
    """Each word counts once for a tool: as itself or, for less, as its best synonym."""
    size = sum(len(index.names) for index in indexes)

    def rarity(word: str) -> float:
        return math.log(1 + size / (1 + sum(len(index.postings.get(word, ())) for index in indexes)))

    worths = {word: {word: rarity(word)} for word in words}
    for phrase, synonyms in _thesaurus():
        if phrase <= words:
            word = max(phrase)
            worths[word] |= {other: SYNONYM * min(rarity(word), rarity(other)) for other in synonyms - words}
    matches: dict[str, float] = defaultdict(float)
    for index, forms in product(indexes, worths.values()):
        found: dict[int, float] = {}
        for form, worth in forms.items():
            for number, weight in index.postings.get(form, {}).items():
                found[number] = max(found.get(number, 0), weight * worth)
        for number, score in found.items():
            matches[index.names[number]] += score
    return matches


@cache
def _thesaurus() -> list[tuple[frozenset[str], frozenset[str]]]:
    """Each word or phrase of a line, with all the single words of that line."""
    lines = Path(__file__).with_name("synonyms.txt").read_text("utf-8").splitlines()
    groups = [[_words(phrase) for phrase in line.split(",")] for line in lines]
    singles = [frozenset(word for phrase in group if len(phrase) == 1 for word in phrase) for group in groups]
    return [(phrase, words) for group, words in zip(groups, singles, strict=True) for phrase in group if phrase]


def _weights(about: str, tool: RemoteTool) -> dict[str, float]:
    arguments = tool.parameters["properties"]
    details = (
        str(part) for each in arguments.values() for part in (each.get("description", ""), *each.get("enum", ()))
    )
    fields = (
        (title_of(tool), TITLE, 4),
        (f"{tool.route.partition(' ')[2]} {tool.name}", ROUTE, 8),
        (tool.description, DESCRIPTION, 25),
        (" ".join(arguments), ARGUMENTS, 10),
        (" ".join(details), DETAILS, 40),
        (tool.returns, RETURNS, 15),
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
