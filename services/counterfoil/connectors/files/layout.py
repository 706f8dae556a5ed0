"""Find the row that names the columns, among titles, notes and empty rows."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, takewhile

from counterfoil.connectors.files.cells import shown
from counterfoil.connectors.files.models import MAX_COLUMNS
from counterfoil.errors import Invalid, TooLarge
from counterfoil.wording import counted

HEAD_ROWS = 1_100
Rows = Sequence[Sequence[str]]

_SHAPES = {
    "year": re.compile(r"(19|20)\d\d"),
    "date": re.compile(r"\d{4}[-/]\d\d?([-/]\d\d?([ T].*)?)?|\d\d?([-/.])\d\d?\3\d{2,4}( .*)?"),
    "number": re.compile(r"[-+]?[\d.,]*\d([eE][-+]?\d+)?"),
}


def header_row(head: Rows, given: int | None) -> int:
    """Counted from 1. Taking a row of data for the header would lose it, so a doubt is a refusal."""
    if not any(map(_filled, head)):
        raise Invalid("empty_file", f"there is no value in its first {HEAD_ROWS:,} rows; check the export")
    if given is not None:
        if given and (given > len(head) or not _filled(head[given - 1])):
            raise Invalid("no_header", f"row {given} is empty; set `header` to the row that names the columns")
        return given
    counts = sorted(filter(None, map(_filled, head)))
    width = counts[len(counts) * 3 // 4]
    index = next(index for index, row in enumerate(head) if _filled(row) and not _is_title(head, index, width))
    if doubt := _doubt(head, index, width):
        advice = "set `header` to the row that names the columns, or to 0 if none does"
        raise Invalid("ambiguous_header", f"row {index + 1} may not be the header: {doubt}; {advice}")
    return index + 1


def titles(head: Rows, header: int, notes: list[str]) -> list[str]:
    if above := sum(1 for row in head[: max(header - 1, 0)] if _filled(row)):
        notes.append(f"left out {counted(above, 'row')} above the header, which is row {header}")
    return list(head[header - 1]) if header else [""] * max(map(len, head))


def column_names(written: Sequence[str]) -> list[str]:
    """One line each, and distinct whatever the case. A title that is distinct already is never changed."""
    require_narrow(len(written))
    wanted = [" ".join(re.sub(r"[\x00-\x1f\x7f\ufeff\u200b]", " ", title).split()) for title in written]
    reserved = {name.casefold() for name in wanted}
    names: dict[str, str] = {}
    for position, title in enumerate(wanted, 1):
        name = base = title or f"column_{position}"
        copy = 1
        while name.casefold() in names or (name != title and name.casefold() in reserved):
            copy += 1
            name = f"{base}_{copy}"
        names[name.casefold()] = name
    return list(names.values())


def require_narrow(columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise TooLarge("too_wide", f"it has more than {MAX_COLUMNS:,} columns; split it")


def _is_title(head: Rows, index: int, width: int) -> bool:
    row = head[index]
    if _filled(row) >= width or (len(row) == width and not row[0].strip() and _filled(row) == width - 1):
        return False  # The second is a header over an unnamed index, as pandas writes it.
    narrow = takewhile(lambda later: _filled(later) < width, head[index + 1 : index + 10])
    return _filled(row) * 2 <= width or row[0].startswith("#") or not all(map(_filled, narrow))


def _doubt(head: Rows, index: int, width: int) -> str | None:
    row, below = head[index], [later for later in head[index + 1 :] if _filled(later)]
    if below and _is_second_header(row, below):
        return "the next row looks like one too"
    shapes = [(cell.strip(), _shape(cell), _usual(below, column)) for column, cell in enumerate(row) if cell.strip()]
    if _are_periods(shapes):
        return None
    names_values = sum(own == "text" and usual not in ("text", None) for _, own, usual in shapes)
    values = [cell for cell, own, _ in shapes if own != "text"]
    if values and not names_values:
        return f"it holds {shown(values[0])}, which looks like data"
    unsure_title = index and _filled(head[index - 1]) and (width == 2 or _filled(head[index - 1]) > 1)
    return "the row above could be one too" if unsure_title and not names_values else None


def _is_second_header(row: Sequence[str], below: Rows) -> bool:
    """A row with gaps, as merged cells leave, over a fuller one that names the numbers beneath it."""
    second, rest = below[0], below[1:]
    gaps = [column for column, cell in enumerate(second) if column and cell.strip() and not _cell(row, column)]
    named = any(_shape(cell) == "text" and _usual(rest, at) not in ("text", None) for at, cell in enumerate(second))
    return bool(gaps) and named


def _are_periods(shapes: Sequence[tuple[str, str | None, str | None]]) -> bool:
    """Years, dates, or 1, 2, 3 and so on, across the top of a table of something else."""
    values = [(cell, own, usual) for cell, own, usual in shapes if own != "text"]
    if values and all(own in ("year", "date") and usual != own for _, own, usual in values):
        return len(values) > 1 or values[0][2] == "number"
    steps = [int(cell) for cell, _, _ in values if cell.isdecimal() and len(cell) < 5]
    return len(steps) == len(values) > 2 and steps[0] < 2 and all(b - a == 1 for a, b in pairwise(steps))


def _usual(rows: Rows, column: int) -> str | None:
    shapes = Counter(_shape(cell) for row in rows[:50] if (cell := _cell(row, column)))
    return shapes.most_common(1)[0][0] if shapes else None


def _shape(cell: str) -> str | None:
    if not cell.strip():
        return None
    return next((name for name, pattern in _SHAPES.items() if pattern.fullmatch(cell.strip())), "text")


def _cell(row: Sequence[str], column: int) -> str:
    return row[column].strip() if column < len(row) else ""


def _filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())
