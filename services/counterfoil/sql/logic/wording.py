"""Turning what a rule saw into a finding."""

from collections.abc import Callable, Iterable
from functools import cache

import sqlglot
from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Scope
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Finding, Severity

_ROW_CLAUSES = ("from_", "using", "on", "joins", "laterals", "where", "group", "qualify")


def finding(
    bound: Bound, code: str, severity: Severity, node: exp.Expr, message: str, suggestion: str, *context: exp.Expr
) -> Finding:
    """`context` is the rest of the SQL that the finding arises from."""
    concerns = "\n".join(_normalised(bound, part) for part in (node, *context)) if severity == "risk" else ""
    return Finding(code, severity, "logic", message, *bound.script.locate(node), suggestion, concerns)


def written(bound: Bound, node: exp.Expr) -> str:
    return node.sql(_grammar(bound.script.dialect), comments=False)


def quoted(bound: Bound, node: exp.Expr) -> str:
    """Short enough for a message."""
    text = written(bound, node)
    return text if len(text) <= 100 else f"{text[:97]}..."


def all_of(bound: Bound, tests: list[exp.Expr], write: Callable[[Bound, exp.Expr], str] = written) -> str:
    needs_brackets = [len(tests) > 1 and isinstance(test, exp.Or) for test in tests]
    texts = (write(bound, test) for test in tests)
    return " AND ".join(f"({text})" if needs else text for text, needs in zip(texts, needs_brackets, strict=True))


def listed(names: Iterable[str]) -> str:
    return f"({', '.join(names)})"


def row_sources(scope: Scope) -> list[exp.Expr]:
    """The clauses that decide which rows a query reads, and the CTEs that they draw on."""
    clauses: list[exp.Expr] = []
    for key in _ROW_CLAUSES:
        clause = scope.node.args.get(key) or []
        clauses += clause if isinstance(clause, list) else [clause]
    seen, pending = {scope}, [scope]
    while pending:
        current = pending.pop()
        for inner in (*current.branches, *(relation.scope for relation in current.relations)):
            if inner and inner not in seen:
                seen.add(inner)
                pending.append(inner)
                if isinstance(inner.node.parent, exp.CTE):
                    clauses.append(inner.node)
    return clauses


@cache
def _grammar(dialect: Dialect) -> sqlglot.Dialect:
    """Given a name, sqlglot would build the dialect again for each expression of a plan."""
    return sqlglot.Dialect.get_or_raise(dialect)


def _normalised(bound: Bound, node: exp.Expr) -> str:
    return node.sql(bound.script.dialect, comments=False, normalize=True)
