"""From a place in a model's compiled SQL to the same place in the file that a person wrote."""

import re
from difflib import SequenceMatcher, get_close_matches

from counterfoil.sql.tokens import LINE_BREAK


class Places:
    """dbt keeps no source map, so the two texts are aligned by the lines that Jinja left alone."""

    def __init__(self, compiled: str, source: str) -> None:
        self._compiled, self._source = LINE_BREAK.split(compiled), LINE_BREAK.split(source)
        stripped = [line.strip() for line in self._compiled], [line.strip() for line in self._source]
        self._blocks = SequenceMatcher(None, *stripped).get_opcodes()

    def place(self, line: int, column: int) -> tuple[int, int]:
        """Both count from 1. SQL that a macro wrote is placed at the Jinja that it replaced."""
        index = min(line, len(self._compiled)) - 1
        source_index = self._source_index(index)
        compiled, source = self._compiled[index], self._source[source_index]
        rest = compiled[column - 1 :].rstrip()
        if compiled[:column] == source[:column]:
            return source_index + 1, column
        if rest and source.rstrip().endswith(rest):
            return source_index + 1, len(source.rstrip()) - len(rest) + 1
        word = re.match(r"\w+", rest)
        found = (word and re.search(rf"\b{word[0]}\b", source)) or re.search(r"\{[{%]", source)
        return source_index + 1, (found.start() if found else len(source) - len(source.lstrip())) + 1

    def _source_index(self, index: int) -> int:
        kind, start, _, source_start, source_end = next(block for block in self._blocks if block[1] <= index < block[2])
        if kind == "equal":
            return source_start + index - start
        # A loop or a macro may repeat lines around those that were aligned, so their origin is the Jinja before them.
        candidates = range(source_start, source_end) or range(source_start - 1, -1, -1)
        lines = {self._source[at].strip(): at for at in reversed(candidates)}
        if similar := get_close_matches(self._compiled[index].strip(), lines, n=1):
            return lines[similar[0]]
        with_jinja = (at for at in candidates if "{{" in self._source[at])
        return next(with_jinja, min(source_start, len(self._source) - 1))
