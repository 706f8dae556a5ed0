"""Each function exists, and takes the arguments that it is given."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import sqlglot
from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.sql.binding.aggregates import whole_call, window_of
from counterfoil.sql.binding.calls import token_at
from counterfoil.sql.binding.model import Bound, BoundStatement, WrittenCall
from counterfoil.sql.binding.vocabulary import Signature, built_in_functions
from counterfoil.sql.declared_functions import declared_function
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.structure.faults import NodeFault
from counterfoil.sql.structure.unknown_functions import unknown_function

_NOT_BEFORE_CALLS = (TokenType.DOT, TokenType.INTO, TokenType.TABLE, TokenType.WITH, TokenType.ALIAS, TokenType.VAR)
_BIGQUERY_TRUNCATIONS = frozenset({"date_trunc", "datetime_trunc", "time_trunc", "timestamp_trunc"})
_MAX_UNKNOWN_NAMES = 50
"""Looking for the nearest name is slow, so only this many are reported in one statement."""


def function_calls(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    dialect, tokens = bound.script.dialect, statement.statement.tokens
    if not (built_in := built_in_functions(dialect)):
        return
    unknown: dict[str, exp.Expr | Token] = {}
    faults: list[tuple[str, NodeFault]] = []
    for node, call in statement.calls.values():
        start = node.meta_get("start")
        if isinstance(node, exp.Star) or (start is not None and _has_namespace(tokens, token_at(tokens, start))):
            continue
        if signatures := built_in.get(call.name):
            faults += ((call.name, fault) for fault in _misuse(dialect, node, call, signatures))
            if dialect == "bigquery" and call.name in _BIGQUERY_TRUNCATIONS:
                yield from _unit_before_value(tokens, node, call)
        else:
            unknown.setdefault(call.name, node)
    # Only a statement with a query is searched, since T-SQL's IF (...) statement looks like a call.
    for token in _calls_with_own_grammar(tokens, dialect) if statement.root else ():
        if token.text.lower() not in built_in:
            unknown.setdefault(token.text.lower(), token)
    if not (faults or unknown):
        return

    # The user's own function may also overload a built-in one, so neither its name nor its arguments are judged.
    own = _own_functions(bound, statement)
    yield from (fault for name, fault in faults if name not in own)
    for name in [name for name in unknown if name not in own][:_MAX_UNKNOWN_NAMES]:
        yield unknown_function(dialect, unknown[name], name)


def _own_functions(bound: Bound, statement: BoundStatement) -> set[str]:
    """The names that the dump declares, and those that the script has declared by this statement."""
    so_far = (each for each in bound.script.statements if each.start <= statement.statement.start)
    return {*bound.catalog.functions, *filter(None, (declared_function(each.text) for each in so_far))}


def _has_namespace(tokens: Sequence[Token], at: int) -> bool:
    """Whether the name at this index is outside the dialect's list.

    Besides `schema.name()`, BigQuery may quote a whole path, T-SQL has `geography::Point()`, and ODBC `{fn NOW()}`.
    """
    before = tokens[at - 1]
    return (
        before.token_type in (TokenType.DOT, TokenType.DCOLON) or before.text.lower() == "fn" or "." in tokens[at].text
    )


def _unit_before_value(tokens: Sequence[Token], node: exp.Expr, call: WrittenCall) -> Iterator[NodeFault]:
    first = tokens[token_at(tokens, node.meta["start"]) + 2]
    if first.token_type == TokenType.STRING and first.text.isalpha():
        right = f"{call.name.upper()}(value, {first.text.upper()})"
        yield NodeFault("function_types", node, f"bigquery takes the unit last, and without quotes; write {right}")


def _misuse(
    dialect: Dialect, node: exp.Expr, call: WrittenCall, signatures: Sequence[Signature]
) -> Iterator[NodeFault]:
    name, roles = call.name, {signature.role for signature in signatures}
    if not any(signature.takes(len(call.arguments)) for signature in signatures):
        if _is_countable(dialect, node):
            counts = _counts(signatures)
            message = f"{name} takes {counts} {'argument' if counts == '1' else 'arguments'}, not {len(call.arguments)}"
            yield NodeFault("function_arity", node, message)
    elif not any(signature.accepts(call.arguments) for signature in signatures):
        given = ", ".join(argument.kind for argument in call.arguments)
        fitting = (each for each in signatures if each.takes(len(call.arguments)) and "other" not in each.parameters)
        options = " or ".join(list(dict.fromkeys(f"({', '.join(each.parameters)})" for each in fitting))[:5])
        yield NodeFault("function_types", node, f"{name} cannot take ({given}); cast to {options or 'its own type'}")
    elif roles == {"later"}:
        yield NodeFault("later_release", node, f"{name} needs a recent release of {dialect}", severity="note")
    elif roles == {"scalar"} and (window_of(node) or whole_call(node) is not node):
        yield NodeFault(
            "faulty_window", node, f"{name} is not an aggregate, so it takes no OVER, FILTER or WITHIN GROUP"
        )
    elif roles == {"ordered"} and (window_of(node) or not isinstance(node.parent, exp.WithinGroup)):
        yield NodeFault("faulty_window", node, f"{name} needs WITHIN GROUP (ORDER BY ...), and takes no OVER")
    elif roles == {"aggregate"} and isinstance(node.parent, exp.WithinGroup):
        yield NodeFault("faulty_window", node, f"{name} takes no WITHIN GROUP; put ORDER BY after its last argument")


def _is_countable(dialect: Dialect, call: exp.Expr) -> bool:
    """Arguments are counted by their commas, which misleads in the few forms below."""
    if isinstance(call.this, exp.Distinct) and dialect != "postgres":
        return False  # count(DISTINCT a, b)
    if dialect == "bigquery":  # STRUCT<a INT64, b INT64>
        return not any(each.args.get("nested") for each in call.find_all(exp.DataType))
    if dialect == "duckdb":  # mode() WITHIN GROUP (ORDER BY a), *COLUMNS(...), and LAMBDA a, b: a + b
        return not (isinstance(call.parent, exp.WithinGroup) or call.find(exp.Columns, exp.Lambda))
    return True


def _counts(signatures: Sequence[Signature]) -> str:
    least = min(signature.least for signature in signatures)
    if any(signature.most is None for signature in signatures):
        return f"at least {least}"
    return " or ".join(str(count) for count in range(least, 20) if any(each.takes(count) for each in signatures))


def _calls_with_own_grammar(tokens: Sequence[Token], dialect: Dialect) -> Iterator[Token]:
    """The parser keeps no place for these calls, so they are found among the tokens."""
    names = _names_with_own_grammar(dialect)
    for at, (token, following) in enumerate(pairwise(tokens)):
        is_call = following.token_type == TokenType.L_PAREN and token.token_type == TokenType.VAR
        if is_call and token.text.upper() in names and tokens[at - 1].token_type not in _NOT_BEFORE_CALLS:
            yield token


@cache
def _names_with_own_grammar(dialect: Dialect) -> frozenset[str]:
    return frozenset((*sqlglot.Dialect.get_or_raise(dialect).parser_class.FUNCTION_PARSERS, "IF"))
