"""Which changes of type keep every value on ClickHouse. It makes the others too, and wraps or cuts without an error."""

import re

_WRAPPED = re.compile(r"(?:LowCardinality|Nullable)\((.*)\)")
_INTEGER = re.compile(r"(U?)Int(\d+)")
_DECIMAL = re.compile(r"(?i)(?:decimal|numeric)\((\d+),(\d+)\)")
_INSTANT = re.compile(r"DateTime(?:64\((\d).*\)|\(.*\))?")
_SYNONYMS = {"tinyint": "Int8", "smallint": "Int16", "int": "Int32", "integer": "Int32", "bigint": "Int64"}
_WIDER = {("Float32", "Float64"), ("Date", "Date32")}


def keeps_every_value(old: str, new: str) -> bool:
    """False also where that is not known."""
    if "Nullable(" in old and "Nullable(" not in new:
        return False
    old, new = _plain(old), _plain(new)
    if old == new or (old, new) in _WIDER:
        return True
    if (was := _INTEGER.fullmatch(old)) and (now := _INTEGER.fullmatch(new)):
        return int(now[2]) > int(was[2]) and (was[1] == "U" or now[1] != "U")
    if (was := _DECIMAL.fullmatch(old)) and (now := _DECIMAL.fullmatch(new)):
        return int(now[2]) >= int(was[2]) and int(now[1]) - int(now[2]) >= int(was[1]) - int(was[2])
    if (was := _INSTANT.fullmatch(old)) and (now := _INSTANT.fullmatch(new)) and now[1]:
        # With nine digits it ends in the year 2262, before the others do.
        return int(was[1] or 0) <= int(now[1]) and not (was[1] and now[1] == "9")
    return False


def _plain(spelled: str) -> str:
    text = spelled.replace(" ", "")
    while wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1]
    return _SYNONYMS.get(text.lower(), text)
