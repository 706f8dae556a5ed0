"""Find tables by the words in their names and comments."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from counterfoil.sql.tables import Table

NAME_WEIGHT, COMMENT_WEIGHT, COLUMN_WEIGHT = 4.0, 3.0, 1.0
VIEW_WEIGHT = 0.5
"""A view repeats the words of its tables, and would crowd them out."""
IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"([{IDEOGRAPHS}]+)|([^\W_{IDEOGRAPHS}]+)")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_STOP_WORDS = frozenset("a an and are as at be by each for from in is it of on or per that the to with".split())  # noqa: SIM905


class SearchIndex:
    def __init__(self, tables: Iterable[Table]) -> None:
        self._postings: dict[str, dict[str, float]] = defaultdict(dict)
        self._size = 0
        for table in tables:
            self._size += 1
            name = table.qualified_name
            for term, weight in _weights(table).items():
                self._postings[term][name] = weight * (VIEW_WEIGHT if table.kind == "view" else 1)

    def rank(self, query: str) -> list[tuple[str, float]]:
        """Qualified names with their scores, best first. A rare word counts for more than a common one."""
        scores: dict[str, float] = defaultdict(float)
        for term in terms(query):
            postings = self._postings.get(term, {})
            for name, weight in postings.items():
                scores[name] += weight * math.log(1 + self._size / len(postings))
        return sorted(scores.items(), key=lambda match: (-match[1], match[0]))


def _weights(table: Table) -> dict[str, float]:
    in_columns = Counter(term for column in table.columns for term in terms(column.name) | terms(column.comment))
    weights = defaultdict(float, {term: COLUMN_WEIGHT * (2 - 1 / times) for term, times in in_columns.items()})
    for text, weight in (table.name, NAME_WEIGHT), (table.comment, COMMENT_WEIGHT):
        for term in (found := terms(text)):
            # "orders" says more about the table `orders` than about `order_item_audit_log`.
            weights[term] += weight * (1 + 1 / len(found))
    for term in terms(" ".join(table.namespace)):
        weights[term] += COLUMN_WEIGHT
    return weights


def terms(text: str) -> frozenset[str]:
    return _terms(text) if len(text) > 200 else _remembered_terms(text)


def _terms(text: str) -> frozenset[str]:
    """Chinese has no spaces, so each pair of neighbouring characters counts as a word."""
    found: set[str] = set()
    for ideographs, word in _WORD.findall(text):
        found.update(map("".join, pairwise(ideographs)) if len(ideographs) > 1 else ideographs)
        found.update(_stem(part.casefold()) for part in (word, *_CAMEL_HUMP.split(word)) if part)
    return frozenset(found - _STOP_WORDS)


_remembered_terms = lru_cache(maxsize=50_000)(_terms)


def _stem(word: str) -> str:
    if len(word) <= 3 or word.endswith(("ss", "us")):
        return word
    if len(word) > 6 and word.endswith(("ed", "ing")):
        return word.removesuffix("ed").removesuffix("ing")
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word.removesuffix("s")
