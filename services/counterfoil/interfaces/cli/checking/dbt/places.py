"""From a place in a model's compiled SQL to the same place in the file that a person wrote."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cached_property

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
    def _blocks(self) -> Sequence[tuple[str, int, int, int, int]]:
        return SequenceMatcher(None, _texts(self._compiled), _texts(self._source)).get_opcodes()

    def _source_index(self, index: int) -> int:
        kind, start, _, source_start, source_end = next(block for block in self._blocks if block[1] <= index < block[2])
        if kind == "equal":
            return source_start + index - start
        pair = _texts(self._compiled[index : index + 2])
        replaced = range(source_start, source_end)
        nearest_first = sorted(range(len(self._source)), key=lambda at: abs(at - source_start))
        same = [at for at in nearest_first if _texts(self._source[at : at + 2]) == pair]
        calls = [at for at in nearest_first if self._source[at][0].startswith("{{")]
        # A loop repeats its words, and only one of the copies could be aligned.
        is_at_loop = any(_LOOP.match(self._source[at][0]) for at in replaced)
        best = [at for at in same if is_at_loop or at in replaced] or [at for at in calls if at in replaced]
        return (best or same or calls or nearest_first)[0]


def _texts(words: Sequence[re.Match[str]]) -> list[str]:
    return [word[0] for word in words]
