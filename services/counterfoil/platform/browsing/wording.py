"""What the browser's tools tell a model."""

import math
from collections.abc import Collection, Sequence

from counterfoil.connectors.browser.models import Sight
from counterfoil.platform.files.models import LoadedFile

PART = 12_000


def describe_page(sight: Sight, origins: Collection[str], part: int = 1) -> str:
    lines = [*sight.notes]
    if sight.failed or not sight.state.moves:
        lines.append(f"You may reach only these origins: {', '.join(origins)}")
    if not sight.state.moves:
        return "\n".join([*lines, "No page is open."])
    parts = max(math.ceil(len(sight.text) / PART), 1)
    lines += [f"Address: {sight.url}", f"Title: {sight.title}", sight.text[(part - 1) * PART : part * PART]]
    if parts > 1:
        lines.append(f"[Part {part} of {parts}. read_page gives the others.]")
    return "\n".join(lines)


def describe_change(before: Sight, after: Sight) -> str:
    """A form of ten fields would otherwise cost ten copies of its page."""
    known = set(before.text.splitlines())
    new = "\n".join(line for line in after.text.splitlines() if line not in known)
    return "\n".join([*after.notes, "New on the page:", new[:PART] or "nothing"])


def describe_load(loaded: LoadedFile, notes: Sequence[str]) -> str:
    lines = []
    for table in loaded.tables:
        columns = ", ".join(f"{column.name} {column.type}" for column in table.columns)
        verb = "Replaced" if table.name in loaded.replaced else "Loaded"
        lines += [f"{verb} the table {table.name} with {table.rows:,} rows: {columns}", *table.reading.notes]
    return "\n".join([*lines, *notes])
