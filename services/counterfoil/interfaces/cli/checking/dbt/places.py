"""From a place in a model's compiled SQL to the same place in the file that a person wrote."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from counterfoil.interfaces.cli.checking.dbt.alignment import aligned
from counterfoil.sql.script import position

_WORD = re.compile(r"\w+|\S")
_LOOP = re.compile(r"\{%-?\s*(?:end)?for\b")
_JINJA_OR_WORD = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|\w+|\S", re.DOTALL)


class Places:
    """dbt keeps no source map, so the two texts are aligned by the words that Jinja left alone."""

    def __init__(self, compiled: str, source: str) -> None:
        self._compiled_text, self._source_text = compiled, source
        self._compiled = list(_WORD.finditer(compiled))
        self._source = list(_JINJA_OR_WORD.finditer(source))
        self._calls = [at for at, word in enumerate(self._source) if word[0].startswith("{{")]
        self._loops = [at for at, word in enumerate(self._source) if _LOOP.match(word[0])]

    def place(self, line: int, column: int) -> tuple[int, int]:
        """Lines and columns count from 1. SQL that a macro wrote is placed at the macro's call."""
        if not (self._compiled and self._source):
            return 1, 1
        index = max(bisect_right(self._compiled, (line, column), key=self._compiled_place) - 1, 0)
        if self._compiled_place(self._compiled[index])[0] < line:
            index = min(index + 1, len(self._compiled) - 1)  # The place is in the line's indentation.
        return position(self._source_text, self._source[self._source_index(index)].start())

    def _compiled_place(self, word: re.Match[str]) -> tuple[int, int]:
        return position(self._compiled_text, word.start())

    @cached_property
    def _pairs(self) -> list[tuple[int, int]]:
        """Equal words, between a pair that stands for the texts' starts and one that stands for their ends."""
        ends = len(self._compiled), len(self._source)
        return [(-1, -1), *aligned(_texts(self._compiled), _texts(self._source)), ends]

    @cached_property
    def _phrases(self) -> dict[tuple[str, ...], list[int]]:
        """Where each two words follow each other in the source."""
        places = defaultdict(list)
        for at in range(len(self._source)):
            places[tuple(_texts(self._source[at : at + 2]))].append(at)
        return places

    def _source_index(self, index: int) -> int:
        after = bisect_left(self._pairs, (index, 0))
        if self._pairs[after][0] == index:
            return self._pairs[after][1]
        replaced = range(self._pairs[after - 1][1] + 1, self._pairs[after][1])
        same = self._phrases.get(tuple(_texts(self._compiled[index : index + 2])), [])
        # A loop repeats its words, and only one of the copies could be aligned.
        is_at_loop = any(at in replaced for at in self._loops)
        best = [at for at in same if is_at_loop or at in replaced] or [at for at in self._calls if at in replaced]
        last = len(self._source) - 1
        return min(best or same or self._calls or [min(replaced.start, last)], key=lambda at: abs(at - replaced.start))


def _texts(words: Sequence[re.Match[str]]) -> list[str]:
    return [word[0] for word in words]
