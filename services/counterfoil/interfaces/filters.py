"""A metric request's filters as a person types them, on the command line or in a form."""

import re
from collections.abc import Iterable

from counterfoil.errors import Invalid

_OPERATOR = r"!=|<>|<=|>=|==?|<|>|\snot in(?=[\s(\[（])|\sin(?=[\s(\[（])"
_FILTER = re.compile(rf"\s*+(?P<dimension>[^=!<>]+?)(?P<op>{_OPERATOR})(?P<value>.+)", re.I | re.S)
_SPELLINGS = {"<>": "!=", "==": "="}
_QUOTED = re.compile(r"""(?<!\w)(?:'(?:[^']|'')*+'|"(?:[^"]|"")*+"|“[^“”]*+”|‘[^‘’]*+’)(?!\w)""")
_AND = re.compile(r"\s(?:and|&&|且|并且)\s", re.I)
_COMMA = re.compile("[,，]")
_SYNTAX = re.compile(r"[=<>]|\s(?:or|\|\||或|或者)\s", re.I)
_OTHER_SEPARATOR = re.compile(r"[;；、|]")


def typed_filters(texts: Iterable[str]) -> list[dict[str, object]]:
    """`city = north`, `day >= 2024-03-01`, `city in north, south` or `city = null`, alone or joined by `and`.

    The dimension decides each value's type. Unquoted text that may be more than one value is refused, because as one
    value it would match no row.
    """
    filters = []
    for text in texts:
        if len(text) > 10_000:
            raise _refusal(text, "it is longer than 10,000 characters")
        filters += [_filter(part, text) for part in _split(" ".join(text.splitlines()), _AND)]
    return filters


def _filter(part: str, whole: str) -> dict[str, object]:
    if not (found := _FILTER.fullmatch(part)):
        raise _refusal(whole, 'write each condition as in "city = north", and quote a value that has "and" in it')
    dimension, op, written = found["dimension"].strip(), found["op"].strip().lower(), found["value"].strip()
    if syntax := _SYNTAX.search(_outside_quotes(written)):
        advice = 'join conditions with "and", list values as in "city in north, south", or quote the value'
        raise _refusal(whole, f'a value has "{syntax[0].strip()}" in it; {advice}')
    if not op.endswith("in"):
        if comma := _COMMA.search(_outside_quotes(written)):
            advice = 'list values as in "city in north, south", write a number without it, or quote the value'
            raise _refusal(whole, f'a value has "{comma[0]}" in it; {advice}')
        return {"dimension": dimension, "op": _SPELLINGS.get(op, op), "value": _value(written, whole)}
    if separator := _OTHER_SEPARATOR.search(_outside_quotes(written)):
        raise _refusal(whole, f'put commas between the values, and quote one that has "{separator[0]}" in it')
    listed = written[1:-1] if written[:1] + written[-1:] in ("()", "[]", "（）") else written
    return {"dimension": dimension, "op": op, "value": [_value(item, whole) for item in _split(listed, _COMMA) if item]}


def _value(text: str, whole: str) -> str | None:
    if _QUOTED.fullmatch(text):
        return text[1:-1].replace(text[0] * 2, text[0])
    if _QUOTED.match(text):
        raise _refusal(whole, "something follows a quoted value; put the whole value in quotes")
    return None if text.lower() == "null" else text


def _split(text: str, separator: re.Pattern[str]) -> list[str]:
    parts, start = [], 0
    for found in separator.finditer(_outside_quotes(text)):
        parts.append(text[start : found.start()].strip())
        start = found.end()
    return [*parts, text[start:].strip()]


def _outside_quotes(text: str) -> str:
    """Return text of the same length, with every quoted value blanked out."""
    return _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)


def _refusal(text: str, advice: str) -> Invalid:
    return Invalid("invalid_filter", f'cannot read the filter "{text[:100]}": {advice}')
