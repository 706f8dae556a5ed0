"""A table whose values are all still text, in a UTF-8 file that DuckDB can scan."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from counterfoil.connectors.duck import literal
from counterfoil.connectors.files.models import MAX_ROW_SIZE, FileReading, Mark, Quoting
from counterfoil.wording import counted

_QUOTES = {"double": ('"', '"'), "backslash": ('"', "\\"), "none": ("", "")}


@dataclass(frozen=True)
class Cells:
    path: Path
    titles: Sequence[str]
    """The titles are as they were written, so some may be blank or alike."""
    reading: FileReading
    delimiter: str = ","
    quoting: Quoting = "double"
    skip_header: bool = False
    mark: Mark | None = "point"
    """What the dot in `1.234` is, when nothing else tells."""
    strings: frozenset[int] = frozenset()
    """Columns that the file itself calls text, which are therefore not numbers."""

    def scan(self) -> str:
        """A table function with the columns c0, c1 and so on. Nothing is left for DuckDB to guess."""
        columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(len(self.titles)))
        quote, escape = _QUOTES[self.quoting]
        # A record stops at the last key known by then, and its "" is not its null.
        of_records = ", null_padding = true, parallel = false, allow_quoted_nulls = false"
        return (
            f"read_csv({literal(self.path)}, auto_detect = false, hive_partitioning = false, columns = {{{columns}}}, "
            f"header = {self.skip_header}, delim = {literal(self.delimiter)}, quote = '{quote}', escape = '{escape}', "
            f"max_line_size = {MAX_ROW_SIZE}{of_records if self.reading.format == 'json' else ''})"
        )


def write_rows(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(rows)


def data_rows(rows: Iterable[tuple[int, list[str]]], footer: int, notes: list[str]) -> Iterator[tuple[int, list[str]]]:
    """Numbered rows, without the empty ones and the footer. Both are added to `notes` at the end."""
    held: deque[tuple[int, list[str]]] = deque()
    empty = 0
    for number, row in rows:
        if not any(map(str.strip, row)):
            empty += 1
            continue
        held.append((number, row))
        if len(held) > footer:
            yield held.popleft()
    if empty:
        notes.append(f"left out {counted(empty, 'empty row')}")
    if held:
        notes.append(f"left out {counted(len(held), 'row')} of footer, from row {held[0][0]}")


def shown(value: str) -> str:
    return '"' + (value if len(value) <= 40 else value[:39] + "…") + '"'
