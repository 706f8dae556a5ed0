"""Each function exists, and takes the arguments that it is given."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from itertools import pairwise

import sqlglot
from sqlglot import exp
from sqlglot.tokenizer_core import Token, TokenType

from counterfoil.sql.binding.aggregates import whole_call, window_of
from counterfoil.sql.binding.model import Bound, BoundStatement, Call
from counterfoil.sql.binding.vocabulary import RECORDED, Signature, Vocabulary, vocabulary
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.structure.faults import Fault

_EQUIVALENTS = (
    "coalesce ifnull nvl isnull",
    "string_agg group_concat listagg",
    "to_char date_format strftime",
    "extract year month day quarter datepart",
    "now getdate sysdate curdate",
    "strpos instr locate charindex",
    "length len",
    "avg average mean",
    "sum total",
    "stddev stdev",
    "random rand",
    "array_agg collect_list",
    "to_date str_to_date",
    "percentile_cont median",
)
_MEANT = {name: group.split() for group in _EQUIVALENTS for name in group.split()}
_SPELLED_OUT_OPERATORS = frozenset({"add", "subtract", "multiply", "divide", "count_distinct"})
_EXTENSION_PREFIXES = ("st_", "h3_", "hll_", "time_bucket")
_NOT_BEFORE_CALLS = (TokenType.DOT, TokenType.INTO, TokenType.TABLE, TokenType.WITH, TokenType.ALIAS, TokenType.VAR)


def function_calls(bound: Bound, statement: BoundStatement) -> Iterator[Fault]:
    dialect = bound.script.dialect
    if not (known := vocabulary(dialect)):
        return
    judged: set[str] = set()
    for node, call in statement.calls.values():
        if call.qualified:
            continue
        if signatures := known.functions.get(call.name):
            yield from _misuse(dialect, node, call, signatures)
        elif call.name not in judged and len(judged) < 50:
            judged.add(call.name)
            yield _unknown(dialect, known, node, call.name)
    for token in _calls_with_own_grammar(statement.statement.tokens, dialect):
        if (name := token.text.lower()) not in known.functions and name not in judged:
            yield _unknown(dialect, known, token, name)


def _misuse(dialect: Dialect, node: exp.Expr, call: Call, signatures: Sequence[Signature]) -> Iterator[Fault]:
    name, roles = call.name, {signature.role for signature in signatures}
    # count(*) has one argument here and none in the catalog, and count(DISTINCT a, b) has any number.
    if not any(signature.takes(len(call.arguments)) for signature in signatures):
        if dialect == "postgres" or not isinstance(node.this, exp.Distinct):
            message = f"{name} takes {_counts(signatures)} arguments, not {len(call.arguments)}"
            yield Fault("function_arity", node, message)
    elif not any(signature.accepts(call.arguments) for signature in signatures):
        given = ", ".join(argument.kind for argument in call.arguments)
        fitting = (each for each in signatures if each.takes(len(call.arguments)) and "other" not in each.parameters)
        options = " or ".join(list(dict.fromkeys(f"({', '.join(each.parameters)})" for each in fitting))[:5])
        yield Fault("function_types", node, f"{name} cannot take ({given}); cast to {options or 'its own type'}")
    elif roles == {"later"}:
        yield Fault("later_release", node, f"{name} needs a recent release of {dialect}", severity="note")
    elif roles == {"scalar"} and (window_of(node) or whole_call(node) is not node):
        yield Fault("faulty_window", node, f"{name} is not an aggregate, so it takes no OVER, FILTER or WITHIN GROUP")
    elif roles == {"ordered"} and (window_of(node) or not isinstance(node.parent, exp.WithinGroup)):
        yield Fault("faulty_window", node, f"{name} needs WITHIN GROUP (ORDER BY ...), and takes no OVER")
    elif roles == {"aggregate"} and isinstance(node.parent, exp.WithinGroup):
        yield Fault("faulty_window", node, f"{name} takes no WITHIN GROUP; put ORDER BY after its last argument")


def _counts(signatures: Sequence[Signature]) -> str:
    least = min(signature.least for signature in signatures)
    if any(signature.most is None for signature in signatures):
        return f"at least {least}"
    return " or ".join(str(count) for count in range(least, 20) if any(each.takes(count) for each in signatures))


def _unknown(dialect: Dialect, known: Vocabulary, node: exp.Expr | Token, name: str) -> Fault:
    """Definitions list no routines, so a name is an error only when it looks like a slip, not the user's own."""
    meant = [other for other in _MEANT.get(name, ()) if other in known.functions]
    meant = meant or get_close_matches(name[:64], known.functions, n=1, cutoff=0.85)
    is_slip = bool(meant) or name in _SPELLED_OUT_OPERATORS or name in _built_in_elsewhere()
    if is_slip and not name.startswith(_EXTENSION_PREFIXES) and not _wraps_built_in(name, known):
        advice = f"did you mean {meant[0]}?" if meant else "if it is your own, write its schema before it"
        return Fault("unknown_function", node, f'{dialect} has no function "{name}"; {advice}', next(iter(meant), None))
    message = f'"{name}" is not built into {dialect}; make sure that the warehouse defines it'
    return Fault("unknown_function", node, message, severity="risk", concerns=name)


def _wraps_built_in(name: str, known: Vocabulary) -> bool:
    """As `f_unaccent` or `to_date2` do."""
    shorter = name.partition("_")[2], name.rstrip("0123456789")
    return (
        name not in _built_in_elsewhere()
        and name not in _SPELLED_OUT_OPERATORS
        and any(map(known.functions.get, shorter))
    )


@cache
def _built_in_elsewhere() -> frozenset[str]:
    recorded = (name for dialect in RECORDED if (known := vocabulary(dialect)) for name in known.functions)
    parsers = (sqlglot.Dialect.get_or_raise(dialect).parser_class for dialect in ("tsql", "snowflake", "oracle"))
    parsed = (name.lower() for parser in parsers for name in (*parser.FUNCTIONS, *parser.FUNCTION_PARSERS))
    return frozenset((*recorded, *parsed, *_MEANT))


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
