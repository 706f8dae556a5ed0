"""The columns of functions that yield rows: UNNEST, explode and their kin."""

import re

from sqlglot import exp

from counterfoil.sql.binding.binder import Binder
from counterfoil.sql.binding.model import Field
from counterfoil.sql.binding.types import INTEGER, UNKNOWN, Type

_FLATTENED = ("SEQ", "KEY", "PATH", "INDEX", "VALUE", "THIS")
_FIXED = {
    ("clickhouse", "numbers"): ("number",),
    ("snowflake", "split_to_table"): ("SEQ", "INDEX", "VALUE"),
    ("spark", "range"): ("id",),
    ("tsql", "string_split"): ("value", "ordinal"),
}


def generated_fields(binder: Binder, node: exp.Expr, call: exp.Expr) -> tuple[Field, ...] | None:
    """The columns of the FROM item `node`, before its column list applies. None when they cannot be told."""
    alias = node.args.get("alias") or call.args.get("alias")
    named = binder.traits.spell(alias.this) if alias and alias.this else ""
    if isinstance(call, exp.Unnest):
        return _unnested(binder, call, named)
    if isinstance(call, exp.GenerateSeries) and binder.dialect == "postgres":
        start = binder.bound.type_of(call.args["start"])
        position = (Field("ordinality", INTEGER),) if node.args.get("ordinality") else ()
        return Field(named or "generate_series", start if start.is_numeric else UNKNOWN), *position
    if binder.dialect == "snowflake" and isinstance(call, exp.Explode):
        return tuple(Field(name) for name in _FLATTENED)
    if binder.dialect == "postgres" and isinstance(call, exp.Func):
        return _postgres_fields(binder.function_name(call), named, bool(node.args.get("ordinality")))
    if isinstance(call, exp.OpenJSON):
        return tuple(map(Field, [column.name for column in call.expressions] or ["key", "value", "type"]))
    if isinstance(call, exp.Func) and (names := _FIXED.get((binder.dialect, binder.function_name(call)))):
        return tuple(map(Field, names))
    return exploded_fields(binder, call)


def exploded_fields(binder: Binder, call: exp.Expr) -> tuple[Field, ...] | None:
    if binder.dialect not in ("spark", "hive") or not isinstance(call, exp.Explode | exp.Inline):
        return None
    holder = binder.bound.type_of(call.this)
    element = holder.element or UNKNOWN
    if isinstance(call, exp.Inline):
        return _members(element) or None
    position = (Field("pos", INTEGER),) if isinstance(call, exp.Posexplode) else ()
    if holder.kind == "map":
        return *position, Field("key", holder.key or UNKNOWN), Field("value", element)
    return (*position, Field("col", element)) if holder.kind == "array" else None


def _postgres_fields(function: str, named: str, numbered: bool) -> tuple[Field, ...] | None:
    if re.fullmatch(r"jsonb?_each(_text)?", function):
        names = ["key", "value"]
    elif re.fullmatch(r"jsonb?_array_elements(_text)?", function):
        names = ["value"]
    elif re.fullmatch(
        r"jsonb?_object_keys|(regexp_split|string)_to_table|regexp_matches|generate_subscripts", function
    ):
        names = [named or function]
    else:
        return None
    return tuple(Field(name) for name in (*names, *(["ordinality"] if numbered else [])))


def _unnested(binder: Binder, call: exp.Unnest, named: str) -> tuple[Field, ...] | None:
    elements = [binder.bound.type_of(argument) for argument in call.expressions]
    if binder.dialect not in ("postgres", "bigquery") or any(each.kind != "array" for each in elements):
        return None
    types = [each.element or UNKNOWN for each in elements]
    if any(not each.is_known or (each.kind == "struct" and not each.fields) for each in types):
        return None
    name = named if named and len(types) == 1 else "unnest"
    return *(Field(name, UNKNOWN if each.kind == "array" else each) for each in types), *_members(types[0])


def _members(struct: Type) -> tuple[Field, ...]:
    return tuple(Field(name, member) for name, member in struct.fields)
