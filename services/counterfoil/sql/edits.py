"""Snippet edits: each must match exactly once, and all apply or none do."""

from collections.abc import Sequence
from itertools import pairwise

from counterfoil.errors import Invalid


def apply_edits(sql: str, edits: Sequence[tuple[str, str]], noun: str = "SQL") -> str:
    """Every `(old, new)` pair is matched against `sql` as given, so their order does not matter."""
    spans = sorted(
        (_only_match(sql, old, number, noun), old, new, number) for number, (old, new) in enumerate(edits, 1)
    )
    for (start, old, _, number), (next_start, _, _, next_number) in pairwise(spans):
        if start + len(old) > next_start:
            raise _refusal(f"edits {number} and {next_number} overlap; merge them into one")
    pieces, position = [], 0
    for start, old, new, _ in spans:
        pieces += [sql[position:start], new]
        position = start + len(old)
    return "".join([*pieces, sql[position:]])


def _only_match(sql: str, old: str, number: int, noun: str) -> int:
    if not old:
        raise _refusal(f"edit {number} has an empty `old`; quote the text beside the place, and repeat it in `new`")
    if (start := sql.find(old)) < 0:
        spacing = "".join(old.split()) in "".join(sql.split())
        cause = f"differs from the {noun} in spaces or line breaks" if spacing else f"is not in the {noun}"
        raise _refusal(f"edit {number}: `old` {cause}; copy it exactly from the base revision")
    if (second := sql.find(old, start + 1)) >= 0:
        first_line, second_line = (sql.count("\n", 0, position) + 1 for position in (start, second))
        where = f"lines {first_line} and {second_line}"
        raise _refusal(f"edit {number}: `old` matches more than once ({where}); include more of the text around it")
    return start


def _refusal(cause: str) -> Invalid:
    return Invalid("edit_failed", f"{cause}. No edit was applied")
