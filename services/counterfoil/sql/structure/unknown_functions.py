"""Whether a function that is in no list is a mistake, or may be one that the warehouse defines."""

from collections.abc import Collection
from difflib import get_close_matches
from functools import cache

import sqlglot
from sqlglot import exp
from sqlglot.tokenizer_core import Token

from counterfoil.sql.binding.vocabulary import RECORDED, built_in_functions
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.structure.faults import NodeFault

_EQUIVALENTS = (
    "coalesce ifnull nvl isnull",
    "string_agg group_concat listagg",
    "to_char date_format strftime format_date",
    "extract datepart date_part year month day quarter",
    "now getdate sysdate curdate current_timestamp",
    "strpos instr locate charindex",
    "length len",
    "avg average mean",
    "sum total",
    "stddev stdev",
    "random rand",
    "array_agg collect_list",
    "to_date str_to_date parse_date",
    "percentile_cont median",
    "date_add dateadd",
    "date_diff datediff",
    "date_trunc datetrunc",
    "if iff iif",
    "substr substring",
)
_MEANT = {name: group.split() for group in _EQUIVALENTS for name in group.split()}
_SPELLED_OUT_OPERATORS = frozenset({"add", "subtract", "multiply", "divide", "count_distinct"})
_EXTENSION_PREFIXES = ("st_", "h3_", "hll_", "time_bucket")
_QUALIFY_THEIR_OWN = frozenset({"bigquery", "tsql"})
"""In these dialects, a call of a stored scalar function must name its schema."""


def unknown_function(dialect: Dialect, node: exp.Expr | Token, name: str) -> NodeFault:
    """An error when the name is surely a slip, and otherwise a risk, which the user can confirm."""
    built_in = built_in_functions(dialect)
    meant = [other for other in _MEANT.get(name, ()) if other in built_in]
    if dialect in RECORDED:
        meant = meant or get_close_matches(name[:64], built_in, n=1, cutoff=0.85)
        is_foreign = name in _built_in_elsewhere()
    else:
        # A transcribed list may lack a real function, which would often resemble a listed one or exist elsewhere.
        meant = meant or _mistyped(name, built_in)
        is_foreign = name in _built_in_elsewhere() and dialect in _QUALIFY_THEIR_OWN and not _is_in_from(node)
    is_slip = bool(meant) or is_foreign or name in _SPELLED_OUT_OPERATORS
    if is_slip and not name.startswith(_EXTENSION_PREFIXES) and not _wraps_built_in(name, built_in):
        advice = f"did you mean {meant[0]}?" if meant else "if it is your own, write its schema before it"
        return NodeFault(
            "unknown_function", node, f'{dialect} has no function "{name}"; {advice}', next(iter(meant), None)
        )
    message = f'"{name}" is not built into {dialect}; make sure that the warehouse defines it'
    return NodeFault("unknown_function", node, message, severity="risk", concerns=name)


def _mistyped(name: str, built_in: Collection[str]) -> list[str]:
    """The built-in names that differ by one slip of the fingers. A name that another engine has is not such a slip."""
    if name in _built_in_elsewhere():
        return []
    return [other for other in get_close_matches(name[:64], built_in, cutoff=0.65) if _is_typo(name, other)]


def _is_typo(written: str, meant: str) -> bool:
    """Whether a letter was dropped, doubled or swapped with the next, or one inside a long name is wrong.

    A new first or last letter does not count, because that is how people name a variant of their own.
    """
    for at in range(1, len(meant)):
        before, letter, after = meant[:at], meant[at], meant[at + 1 :]
        if letter.isdigit():
            continue
        if written in (before + letter * 2 + after, before[:-1] + letter + before[-1] + after):
            return True
        if len(meant) >= 5 and written == before + after:
            return True
        is_long = len(meant) >= 7 and bool(after)
        if is_long and written[:at] == before and written[at + 1 :] in (after, letter + after):
            return True
    return False


def _is_in_from(node: exp.Expr | Token) -> bool:
    """A table function needs no schema."""
    return isinstance(node, exp.Expr) and isinstance(node.parent, exp.Table | exp.Lateral)


def _wraps_built_in(name: str, built_in: Collection[str]) -> bool:
    """Whether the name wraps that of a built-in function, as `f_unaccent` and `to_date2` do."""
    if name in _built_in_elsewhere() or name in _SPELLED_OUT_OPERATORS:
        return False
    return name.partition("_")[2] in built_in or name.rstrip("0123456789") in built_in


@cache
def _built_in_elsewhere() -> frozenset[str]:
    recorded = (name for dialect in RECORDED for name in built_in_functions(dialect))
    parsers = (sqlglot.Dialect.get_or_raise(dialect).parser_class for dialect in ("tsql", "snowflake", "oracle"))
    parsed = (name.lower() for parser in parsers for name in (*parser.FUNCTIONS, *parser.FUNCTION_PARSERS))
    return frozenset((*recorded, *parsed, *_MEANT))
