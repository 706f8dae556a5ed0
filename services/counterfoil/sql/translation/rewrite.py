"""One pass over a copy of a bound tree, from the leaves up."""

from collections.abc import Callable
from datetime import datetime

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Reference, Relation, Scope
from counterfoil.sql.tables import Table
from counterfoil.sql.translation.clock import reads_clock, stopped
from counterfoil.sql.translation.coercions import coerce
from counterfoil.sql.translation.functions import portable
from counterfoil.sql.translation.nodes import kind_of
from counterfoil.sql.translation.operators import RULES
from counterfoil.sql.translation.program import Untranslatable
from counterfoil.sql.translation.semantics import is_translated
from counterfoil.sql.translation.types import column_type

LAYOUT = ("hint", "hints", "distribute", "cluster", "sort", "locks", "options")
"""Clauses that say how to run a statement, and not what it gives."""


def rewritten(tree: exp.Expr, bound: Bound, now: datetime, table_at: Callable[[exp.Expr], Table | None]) -> exp.Expr:
    """Each table takes its qualified name as one identifier, which is how the scratch database holds it."""
    dialect = bound.script.dialect
    targets = {plan.target for statement in bound.statements for plan in statement.writes}
    holder = exp.Paren(this=tree.copy())
    pairs = list(zip(tree.dfs(), holder.this.dfs(), strict=True))
    for original, node in reversed(pairs):
        if isinstance(node, exp.Identifier | exp.DataType | exp.DataTypeParam):
            continue
        node.meta["kind"] = "text" if node.is_string else bound.type_of(original).kind
        if isinstance(node, exp.Placeholder):
            raise Untranslatable(f"${{{node.name.removeprefix('_')}}} has no value; give it one in `parameters`")
        if isinstance(node, exp.Table):
            _rename(node, table_at(original))
        elif isinstance(node, exp.Column):
            _unqualify(node, bound.reference(original), targets)
        elif reads_clock(node):
            node.replace(stopped(node, now))
        elif is_translated(dialect):
            if isinstance(node, exp.Sum) and dialect == "postgres" and kind_of(node) in ("integer", "decimal"):
                node.meta["sums_bigint"] = _is_bigint(original.this, bound)
            if isinstance(node, exp.Select) and (scope := bound.scope_of(original)) and node.args.get("group"):
                _group_by_dependents(node.args["group"], scope)
            _adapt(node, bound)
    result: exp.Expr = holder.this.pop()
    return result


def _adapt(node: exp.Expr, bound: Bound) -> None:
    dialect = bound.script.dialect
    parent, key, index = node.parent, node.arg_key, node.index
    assert parent and key
    if isinstance(node, exp.Query | exp.DML):
        for clause in LAYOUT:
            node.set(clause, None)
    adapted = portable(coerce(node, dialect), dialect)
    if adapted is node and (rule := RULES.get(type(node))):
        adapted = rule(node, dialect)
    if adapted is not node:
        adapted.meta.setdefault("kind", kind_of(node))
        parent.set(key, adapted, index)


def _rename(node: exp.Table, table: Table | None) -> None:
    node.set("hints", None)
    if table is None:
        if node.name.lower() == "dual" and not node.db:
            node.replace(exp.select("1").subquery(node.alias_or_name))
        return
    is_relation = not isinstance(node.parent, exp.Schema | exp.Create | exp.Drop | exp.TruncateTable | exp.Into)
    if is_relation and not node.alias:
        node.set("alias", exp.TableAlias(this=node.this.copy()))
    node.set("this", exp.to_identifier(table.qualified_name, quoted=True))
    node.set("db", None)
    node.set("catalog", None)


def _unqualify(node: exp.Column, reference: Reference | None, targets: set[Relation]) -> None:
    if reference and reference.relation and reference.field.name.casefold() == node.name.casefold():
        node.meta["of_target"] = reference.relation in targets
        node.set("db", None)
        node.set("catalog", None)


def _group_by_dependents(group: exp.Group, scope: Scope) -> None:
    """Grouping by a table's primary key lets a query name its other columns. DuckDB wants them listed."""
    if not all(isinstance(key, exp.Column | exp.Literal) for key in group.iter_expressions()):
        return
    keys = {(key.relation, key.field.name) for key in scope.group_by if isinstance(key, Reference)}
    for relation in scope.relations:
        primary = relation.table.primary_key if relation.table else ()
        if primary and all((relation, name) in keys for name in primary):
            for field in relation.fields:
                group.append("expressions", exp.column(field.name, relation.name, quoted=True))


def _is_bigint(node: exp.Expr, bound: Bound) -> bool:
    """PostgreSQL sums these as decimals, and narrower integers as integers, which divide differently."""
    pending, seen = [node] if bound.type_of(node).kind != "decimal" else [], set()
    while pending:
        for part in pending.pop().walk(prune=lambda part: isinstance(part, exp.Predicate | exp.Cast)):
            if isinstance(part, exp.Count | exp.Sum) or (isinstance(part, exp.Cast) and part.to.is_type("bigint")):
                return True
            if (reference := bound.reference(part)) and (field := reference.field.origin) not in seen:
                if field.column and column_type(field.column.type, "postgres") == "BIGINT":
                    return True
                seen.add(field)
                pending += [field.expression] if field.expression else []
    return False
