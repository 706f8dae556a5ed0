"""Bind a script in one pass, leaving its trees as they are."""

from collections.abc import Mapping

from sqlglot import exp

from counterfoil.sql.binding.binder import Binder, Cte, Declarations, VisibleNames
from counterfoil.sql.binding.declarations import bind_function, bind_variables
from counterfoil.sql.binding.definitions import bind_alter, bind_create, bind_refresh, bind_select_into
from counterfoil.sql.binding.expressions import QUERIES
from counterfoil.sql.binding.model import Bound, BoundStatement, Scope, Write
from counterfoil.sql.binding.queries import bind_ctes, bind_query
from counterfoil.sql.binding.targets import bind_target
from counterfoil.sql.binding.traits import TRAITS
from counterfoil.sql.binding.writes import WRITES, bind_write
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.kinds import SESSION_KINDS, kind_of
from counterfoil.sql.script import Script
from counterfoil.sql.tables import Table

_NAMELESS = (exp.Rollback, exp.Semicolon, exp.Drop)


def bind(script: Script, catalog: Catalog) -> Bound:
    bound, declared = Bound(script, catalog), Declarations()
    for statement in script.statements:
        current = BoundStatement(statement, catalog)
        bound.statements.append(current)
        binder = Binder(bound, current, script.dialect, TRAITS[script.dialect], _bind_source, declared)
        try:
            if created := _bind_statement(binder, statement.tree):
                catalog = catalog.extended([created])
        except RecursionError:
            current.root, current.scopes, current.writes = None, [], []
            binder.give_up(statement.tree, "the statement is nested too deeply; split it into steps")
    return bound


def _bind_statement(binder: Binder, tree: exp.Expr) -> Table | None:
    statement = binder.statement
    if kind_of(tree) in SESSION_KINDS:
        _bind_session_statement(binder, tree)
    elif isinstance(tree, (*QUERIES, *WRITES)):
        statement.root = _bind_source(binder, tree, {}, None)
        first = tree
        while isinstance(first, exp.SetOperation):
            first = first.this
        if (into := first.args.get("into")) and isinstance(into.this, exp.Table):
            return bind_select_into(binder, into, statement.root)
    elif isinstance(tree, exp.Create) and tree.kind in ("TABLE", "VIEW"):
        return bind_create(binder, tree)
    elif isinstance(tree, exp.Alter):
        return bind_alter(binder, tree)
    elif isinstance(tree, exp.MultitableInserts) and not tree.args.get("kind"):
        ctes = bind_ctes(binder, tree, {}, None)
        for insert in tree.expressions:
            statement.root = _bind_source(binder, insert, ctes, None)
    elif kind_of(tree) == "refresh_view":
        bind_refresh(binder, tree)
    elif kind_of(tree) == "create_schema":
        return None
    elif isinstance(tree, exp.TruncateTable):
        statement.writes += [Write("truncate", tree, bind_target(binder, table)) for table in tree.expressions]
    elif not isinstance(tree, _NAMELESS) and not (isinstance(tree, exp.Analyze) and not tree.expression):
        binder.give_up(tree, f"{statement.statement.text.split()[0].upper()} statements of this form are not checked")
    return None


def _bind_session_statement(binder: Binder, tree: exp.Expr) -> None:
    """Its queries are checked, but none is the statement's root, because their rows are no result."""
    if isinstance(tree, exp.Declare):
        bind_variables(binder, tree)
    elif isinstance(tree, exp.Create):
        bind_function(binder, tree)
    elif isinstance(tree, QUERIES):
        bind_query(binder, tree, {}, None)


def _bind_source(binder: Binder, node: exp.Expr, ctes: Mapping[str, Cte], outer: VisibleNames | None) -> Scope:
    """Anything that yields rows, which in a CTE may be a write with RETURNING."""
    return (bind_write if isinstance(node, WRITES) else bind_query)(binder, node, ctes, outer)
