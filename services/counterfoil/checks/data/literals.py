"""Text that the SQL looks for in a column, and that no row has."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from sqlglot import exp

from counterfoil.checks.data.context import Context
from counterfoil.checks.data.days import stored_column
from counterfoil.checks.data.differences import as_value
from counterfoil.sql.binding.model import Reference
from counterfoil.sql.binding.types import declared_type
from counterfoil.sql.findings import StoredValues
from counterfoil.sql.literals import literal
from counterfoil.sql.logic.syntax import bare, sides
from counterfoil.sql.tables import Table

MOST_LITERALS = 40
MOST_CATEGORIES = 500
NEAR_VALUES = 8


@dataclass(frozen=True, slots=True)
class _Search:
    test: exp.Expr
    subject: exp.Expr
    """A column, or an expression of one column."""
    operator: str
    texts: list[exp.Expr]


def judge_literals(context: Context) -> None:
    load = context.load
    searches = (search for each in load.bound.statements for search in _searches(each.statement.tree))
    asked: set[tuple[str, str]] = set()
    for search in searches:
        found = {load.bound.reference(column) for column in search.subject.find_all(exp.Column)}
        reference = found.pop() if len(found) == 1 else None
        if reference is None or search.subject.find(exp.Query, exp.AggFunc, exp.Window):
            continue
        stored = stored_column(reference)
        if stored.relation and stored.relation.table and load.is_source(stored.relation) and _is_text(context, stored):
            identity = stored.relation.table.qualified_name, search.test.sql()
            if identity not in asked and len(asked) < MOST_LITERALS and not load.depends_on_day(search.test):
                asked.add(identity)
                with context.findings.measuring(f"the values of {stored.field.name}"):
                    _judge(context, search, stored.relation.table, stored.field.name)


def _searches(tree: exp.Expr) -> Iterator[_Search]:
    for node in tree.walk(bfs=False):
        candidates: list[tuple[exp.Expr, str, list[exp.Expr]]] = []
        if isinstance(node, exp.EQ | exp.NEQ | exp.NullSafeEQ | exp.NullSafeNEQ) and not _is_assignment(node):
            candidates = [(subject, "=", [value]) for subject, value in sides(node)]
        elif isinstance(node, exp.Like | exp.ILike) and not isinstance(node.parent, exp.Escape):
            candidates = [(node.this, node.key.upper(), [bare(node.expression)])]
        elif isinstance(node, exp.In):
            candidates = [(node.this, "=", node.expressions)]
        elif isinstance(node, exp.Case) and node.this:
            candidates = [(node.this, "=", [branch.this for branch in node.args["ifs"]])]
        for subject, operator, values in candidates:
            if texts := [value for value in values if value.is_string and value.name.strip()]:
                yield _Search(node, subject, operator, texts[:MOST_LITERALS])


def _is_assignment(node: exp.Expr) -> bool:
    return node.arg_key == "expressions" and isinstance(node.parent, exp.Update | exp.OnConflict)


def _is_text(context: Context, stored: Reference) -> bool:
    column = stored.field.column
    return column is not None and declared_type(column.type, context.load.dialect).kind in ("text", "unknown")


def _judge(context: Context, search: _Search, table: Table, column: str) -> None:
    load, workspace = context.load, context.workspace
    holder = exp.Paren(this=search.subject.copy())
    subject = holder.transform(lambda node: exp.Var(this=load.name(column)) if isinstance(node, exp.Column) else node)
    value, rows = subject.sql(load.dialect, comments=False), context.load.rows_of(table)
    first = f"SELECT {value} AS seen FROM {rows} AS t LIMIT {10 * workspace.options.small_table}"
    query = f"SELECT DISTINCT seen FROM ({first}) AS sampled WHERE seen IS NOT NULL LIMIT {MOST_CATEGORIES}"

    def is_held(text: exp.Expr) -> bool:
        test = f"{value} {search.operator} {literal(text.name, load.dialect)}"
        return bool(workspace.session.fetch(f"SELECT 1 FROM {rows} AS t WHERE {test} LIMIT 1"))

    missing = [text for text in search.texts if not _is_declared(table, column, text.name) and not is_held(text)]
    if not missing or not (stored := [str(as_value(each)) for (each,) in workspace.session.fetch(query)]):
        return
    unnamed = set(stored) - {text.name for text in search.texts}
    for text in missing:
        likeness = {each: _likeness(text.name, each) for each in stored}
        values = StoredValues(near=tuple(sorted(stored, key=lambda each: (-likeness[each], each))[:NEAR_VALUES]))
        verb = "has" if search.operator == "=" else "matches"
        message = f"no row of {table.name} {verb} {literal(text.name, load.dialect)} in {column}"
        suggestion = "use the value as it is stored; if that is not known, ask"
        if any(likeness[each] >= 0.8 for each in unnamed):
            context.findings.risk("value_not_found", text, f"{message}, but some have one like it", suggestion, values)
        elif len(missing) == len(search.texts):
            context.findings.doubt("value_not_found", text, message, suggestion, values)
        else:
            context.findings.note("value_not_found", text, message, values)


def _is_declared(table: Table, column: str, text: str) -> bool:
    """A value that the definition lists is spelled right, however rare it is."""
    types = [each.type for each in table.columns if each.name == column]
    return any(f"'{text}'" in listing for listing in (*types, *(each for each in table.checks if column in each)))


def _likeness(written: str, stored: str) -> float:
    one, other = (re.sub(r"[\W_]", "", text).casefold() for text in (written, stored))
    return SequenceMatcher(None, one, other).ratio()
