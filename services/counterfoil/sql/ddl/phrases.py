"""Types, expressions and option lists: where each ends, which is all that a definition needs to know of them."""

from collections.abc import Container

from counterfoil.sql.ddl.cursor import END, Cursor

_TYPE_SUFFIXES = frozenset({"PRECISION", "VARYING", "UNSIGNED", "SIGNED", "ZEROFILL", "ARRAY", "LARGE", "OBJECT"})
_TYPE_PREFIXES = frozenset({"NATIONAL", "LONG", "UNSIGNED"})
_PREFIXED_TYPES = frozenset({"CHAR", "CHARACTER", "VARCHAR", "VARBINARY", "RAW", "INT", "INTEGER"})
_INTERVAL_FIELDS = frozenset({"YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "TO"})
_ZONES = (("WITH", "TIME", "ZONE"), ("WITHOUT", "TIME", "ZONE"), ("WITH", "LOCAL", "TIME", "ZONE"))
_OPERATORS = frozenset("+-*/%|&^~<>=!?:.")
_WORD_OPERATORS = frozenset({"AND", "OR", "IN", "LIKE", "ILIKE", "BETWEEN", "DIV", "MOD", "IS"})


def read_type(cursor: Cursor) -> str:
    start = cursor.at
    if not cursor.at_name:
        raise cursor.unexpected("a type")
    first = cursor.advance()
    if first in _TYPE_PREFIXES:
        cursor.take_any(_PREFIXED_TYPES)
    while True:
        word = cursor.word
        if word in ("(", "["):
            cursor.skip()
        elif word == "<":
            _skip_angles(cursor)
        elif word == ".":
            cursor.advance()
            cursor.name()
        elif word in _TYPE_SUFFIXES or (first == "INTERVAL" and word in _INTERVAL_FIELDS):
            cursor.advance()
        elif not (word.startswith("WITH") and any(cursor.take(*zone) for zone in _ZONES)):
            break
    text = cursor.text_since(start)
    return text.replace("[", "").replace("]", "") if cursor.dialect == "tsql" else text


def read_expression(cursor: Cursor) -> str:
    """Operands joined by operators. It stops at the first word that cannot go on, so a missing comma shows."""
    start = cursor.at
    while True:
        _skip_operand(cursor)
        while cursor.take(":", ":"):
            read_type(cursor)
        if not (cursor.take_any(_OPERATORS) or cursor.take_any(_WORD_OPERATORS) or cursor.take("AT", "TIME", "ZONE")):
            return cursor.text_since(start)


def read_options(cursor: Cursor) -> dict[str, list[str]]:
    """The quoted texts given to each name in `(name = value, ...)`."""
    options: dict[str, list[str]] = {}
    cursor.expect("(")
    while not cursor.take(")"):
        values = options.setdefault(cursor.advance().strip("'\"").lower(), [])
        while cursor.word not in (",", ")"):
            if cursor.at_string:
                values.append(cursor.string())
            elif cursor.word == "[" and cursor.peek() == "(":
                cursor.skip()  # BigQuery's labels are an array of pairs.
            elif not cursor.take_any(("[", "]")):
                cursor.skip()
            if cursor.word == "," and cursor.peek()[:1] == "'" and cursor.peek(2) in (",", "]"):
                cursor.advance()  # the next item of an array
        cursor.take(",")
    return options


def read_comment(cursor: Cursor) -> str:
    cursor.take("=")
    return cursor.string()


def names_until(cursor: Cursor, stops: Container[str]) -> list[str]:
    """Every name in an expression, but for those of functions, up to a stop outside brackets."""
    start = cursor.at
    cursor.skip_to(stops)
    end, names = cursor.at, []
    cursor.seek(start)
    while cursor.at < end:
        if cursor.at_name and cursor.peek() != "(" and cursor.word != '""':
            names.append(cursor.name())
        else:
            cursor.advance()
    return names


def _skip_operand(cursor: Cursor) -> None:
    while cursor.take_any(_OPERATORS) or cursor.take("NOT") or cursor.take("NEXT", "VALUE", "FOR"):
        pass
    first = cursor.word
    if first in (",", ")", END):
        raise cursor.unexpected("a value")
    cursor.skip()
    if first == "CASE":
        depth = 1
        while depth:
            depth += (cursor.word == "CASE") - (cursor.word == "END")
            cursor.skip()
    elif first.isdigit() and cursor.take("."):
        if cursor.word[:1].isdigit():
            cursor.advance()
    elif first in ("ARRAY", "STRUCT") and cursor.word == "<":
        _skip_angles(cursor)
    elif first == "INTERVAL" or cursor.word[:1] == "'" or (first == "MAP" and cursor.word == "{"):
        cursor.skip()  # the rest of a typed literal, such as DATE '2024-01-01' or b'0'
        cursor.take_any(_INTERVAL_FIELDS)
    while cursor.word in ("(", "["):
        cursor.skip()


def _skip_angles(cursor: Cursor) -> None:
    cursor.advance()
    depth = 1
    while depth:
        depth += (cursor.word == "<") - (cursor.word == ">")
        cursor.skip()
