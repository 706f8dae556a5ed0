"""Building and writing DuckDB syntax trees."""

from functools import lru_cache
from itertools import islice

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, UnsupportedError

from counterfoil.sql.binding.types import Kind
from counterfoil.sql.translation.program import Untranslatable

MAX_REPEATED_NODES = 2_000
NUMBERS = ("integer", "decimal", "float")
MOMENTS = ("date", "timestamp")


def build(template: str, *arguments: exp.Expr) -> exp.Expr:
    """DuckDB SQL in which $1, $2 and so on stand for trees."""
    holder = exp.Paren(this=_parsed(template).copy())
    unused = set(range(len(arguments)))
    for hole in list(holder.find_all(exp.Placeholder)):
        index = int(hole.name) - 1
        argument = arguments[index] if index in unused else repeated(arguments[index])
        unused.discard(index)
        needs_brackets = isinstance(argument, exp.Binary | exp.Unary | exp.Predicate) and not (
            isinstance(argument, exp.Paren) or isinstance(hole.parent, exp.Func)
        )
        hole.replace(exp.Paren(this=argument) if needs_brackets else argument)
    built: exp.Expr = holder.this
    return exp.Paren(this=built) if isinstance(built, exp.Binary) else built


def repeated(node: exp.Expr) -> exp.Expr:
    """A copy, for a translation that names a value twice. Nested, those would double at each level."""
    if next(islice(node.walk(), MAX_REPEATED_NODES, None), None):
        raise Untranslatable("its translation would be too large")
    return node.copy()


def rewrap(node: exp.Expr, template: str, kind: Kind) -> None:
    """Put a node inside a template, where it stands."""
    stand_in = node.replace(exp.null())
    stand_in.replace(typed(build(template, node), kind))


def kind_of(node: exp.Expr | None) -> Kind:
    kind: Kind = (node and node.meta_get("kind")) or "unknown"
    return kind


def typed(node: exp.Expr, kind: Kind) -> exp.Expr:
    node.meta["kind"] = kind
    return node


def write(node: exp.Expr) -> str:
    try:
        return node.sql("duckdb", identify=True, comments=False, unsupported_level=ErrorLevel.IMMEDIATE)
    except UnsupportedError as error:
        raise Untranslatable(f"DuckDB has no equivalent for a part of it ({error})") from None


@lru_cache(maxsize=512)
def _parsed(template: str) -> exp.Expr:
    return sqlglot.parse_one(template, "duckdb")
