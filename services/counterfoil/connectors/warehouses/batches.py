"""Rows in transit, about a megabyte at a time.

A value travels as the text that its engine prints, so no driver's idea of a number or a time comes between. A boolean
is 1 or 0, and an instant is its time in UTC, without an offset.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

BATCH_BYTES = 1 << 20
Cell = str | bytes | None
Columns = list[Sequence[Cell]]
Batch = bytes | Columns
"""Bytes are whole lines in PostgreSQL's COPY format, which pass between servers without being taken apart."""

_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})
_ESCAPED = re.compile(r"\\(.)")
_MEANINGS = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}


def as_columns(batch: Batch) -> Columns:
    if not isinstance(batch, bytes):
        return batch
    width = batch.count(b"\t", 0, batch.index(b"\n")) + 1
    cells = [_read(cell) if "\\" in cell else cell for cell in batch[:-1].decode().replace("\n", "\t").split("\t")]
    return [cells[place::width] for place in range(width)]


def as_lines(batch: Batch) -> bytes:
    if isinstance(batch, bytes):
        return batch
    return "".join("\t".join(row) + "\n" for row in zip(*map(_written, batch), strict=True)).encode()


def row_count(batch: Batch) -> int:
    return batch.count(b"\n") if isinstance(batch, bytes) else len(batch[0])


def gathered(fetch: Callable[[int], Sequence[Sequence[Any]]]) -> Iterator[Columns]:
    """A cursor's rows, taken a few at a time because any of them may be wide."""
    columns: list[list[Cell]] = []
    size = 0
    while rows := fetch(64):
        columns = columns or [[] for _ in rows[0]]
        for column, values in zip(columns, zip(*rows, strict=True), strict=True):
            cells = [repr(value) if isinstance(value, int | float) else value for value in values]
            size += len(cells) + sum(map(len, filter(None, cells)))
            column += cells
        if size >= BATCH_BYTES:
            yield list(columns)
            columns, size = [], 0
    if columns:
        yield list(columns)


def _read(cell: str) -> str | None:
    return None if cell == "\\N" else _ESCAPED.sub(lambda match: _MEANINGS.get(match[1], match[1]), cell)


def _written(column: Sequence[Cell]) -> list[str]:
    return [
        "\\N" if cell is None else cell.translate(_ESCAPES) if isinstance(cell, str) else f"\\\\x{cell.hex()}"
        for cell in column
    ]
