"""Tell a total or a remark at the end of a table from a row of data."""

import re
from collections.abc import Sequence

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|[合总總] *[计計])[:：]?", re.IGNORECASE)
_REMARK = re.compile(r"[*#(]|.*[:：]")


def footer_label(row: Sequence[str | None], *, words_are_odd: bool) -> str | None:
    """What the row starts with, if it looks like a footer. `words_are_odd` where the first column holds no prose."""
    first, *others = [value.strip() for value in row if value and value.strip()] or [""]
    is_alone = not others and row[0] and len(row) > 1
    is_remark = is_alone and (_REMARK.match(first) or (words_are_odd and " " in first and any(map(str.isalpha, first))))
    return first if is_remark or _TOTAL.fullmatch(first) else None
