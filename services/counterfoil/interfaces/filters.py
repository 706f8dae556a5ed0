"""A metric request's filter as a person types it, on the command line or in a form."""

import csv
import re

from counterfoil.errors import Invalid

_FILTER = re.compile(
    r"\s*(?P<dimension>[^=!<>]+?)\s*(?P<op>!=|<>|<=|>=|==?|<|>|\snot in\s|\sin\s)(?P<value>.+)", re.I | re.S
)
_SPELLINGS = {"<>": "!=", "==": "="}


def typed_filter(text: str) -> dict[str, object]:
    """`city = north`, `day >= 2024-03-01`, `city in north, south` or `city = null`. The dimension decides the type."""
    if len(text) > 10_000 or not (found := _FILTER.fullmatch(" ".join(text.splitlines()))):
        raise Invalid("invalid_filter", f'cannot read the filter "{text[:100]}"; write it as in "city = north"')
    op, written = found["op"].strip().lower(), found["value"].strip()
    if not op.endswith("in"):
        return {"dimension": found["dimension"], "op": _SPELLINGS.get(op, op), "value": _value(written)}
    listed = written[1:-1].strip() if written[:1] + written[-1:] in ("()", "[]") else written
    items = next(csv.reader([listed], quotechar="'" if listed.startswith("'") else '"', skipinitialspace=True), [])
    return {"dimension": found["dimension"], "op": op, "value": [_value(item.strip()) for item in items]}


def _value(text: str) -> str | None:
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1]
    return None if text.lower() == "null" else text
