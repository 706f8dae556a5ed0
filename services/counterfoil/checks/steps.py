"""A traced script as an engine needs it: its statements as steps, and the tables for a scratch database."""

from dataclasses import replace
from itertools import pairwise

from sqlglot import exp
from sqlglot.tokenizer_core import TokenType

from counterfoil.connectors.warehouses.planning import PlanStep
from counterfoil.sql.footprint.trace import Trace, Traced
from counterfoil.sql.kinds import ROW_CHANGES
from counterfoil.sql.parameters import Rendered, render
from counterfoil.sql.script import Script, Statement
from counterfoil.sql.tables import Column, Table

STARTS_A_QUERY = {TokenType.SELECT, TokenType.WITH, TokenType.VALUES, TokenType.FROM, TokenType.PIVOT}


def step_of(traced: Traced, script: Script, unset: str) -> tuple[PlanStep, Rendered]:
    statement, kind = traced.statement, traced.kind or ""
    rendered = render(statement.text, script.dialect, script.values, unset)
    start = query_start(statement)
    if start is not None:
        start = len(render(statement.text[:start], script.dialect, script.values, unset).text)
    defined = {use.origin for use in traced.uses if use.action != "read"}
    temporary = kind not in ROW_CHANGES and defined == {"temporary"}
    fills = kind == "create_table" and not traced.only_defines and not _ends_with(statement, "WITH", "NO", "DATA")
    return PlanStep(rendered.text, kind, start, temporary, fills), rendered


def session_obstacle(trace: Trace) -> str | None:
    """Planning runs nothing, so after one of these an engine would look for other tables than a job does."""
    for traced in trace.statements:
        if traced.kind in ("use", "variable", "function"):
            return f"line {traced.statement.line} changes the session, and planning may not run it"
    return None


def scratch_tables(trace: Trace) -> tuple[Table, ...]:
    """The definitions that the script uses, each under the name that the script calls it, and nothing else."""
    tables: dict[tuple[str, ...], Table] = {}
    for use in trace.uses:
        if use.table:
            namespace = () if [part.lower() for part in use.path[:-1]] == ["main"] else use.path[:-1]
            key = tuple(part.lower() for part in (*namespace, use.table.name))
            tables[key] = replace(
                use.table, namespace=namespace, columns=tuple(map(_scratch_column, use.table.columns))
            )
    return tuple(tables.values())


def _scratch_column(column: Column) -> Column:
    """A generated column stays one, because an INSERT must leave it out."""
    return replace(column, type=f"{column.type} GENERATED ALWAYS AS (NULL)") if column.generated else column


def _ends_with(statement: Statement, *words: str) -> bool:
    return tuple(token.text.upper() for token in statement.tokens[-len(words) :]) == words


def query_start(statement: Statement) -> int | None:
    """The offset of the query that an INSERT or a CREATE ends with."""
    tree = statement.tree
    if not isinstance(tree, exp.Insert | exp.Create) or not isinstance(tree.expression, exp.Query | exp.Values):
        return None
    if any(tree.args.get(clause) for clause in ("with_", "conflict", "returning")):
        return None
    if _ends_with(statement, "WITH", "NO", "DATA") or _ends_with(statement, "WITH", "DATA"):
        return None
    depth, outermost, after_as = 0, statement.tokens[0], False
    for before, token in pairwise(statement.tokens):
        if depth == 0:
            outermost, after_as = token, before.token_type == TokenType.ALIAS
        is_select = token.token_type == TokenType.SELECT
        if is_select or (token.token_type in STARTS_A_QUERY and (after_as or isinstance(tree, exp.Insert))):
            return outermost.start - statement.start
        depth += (token.token_type == TokenType.L_PAREN) - (token.token_type == TokenType.R_PAREN)
    return None
