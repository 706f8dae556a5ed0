"""Plan DDL, and SQL on tables that the warehouse does not have in that shape yet, without touching a real table.

On a server each such table gets an empty temporary twin, which a reading account may make, and the statement is pointed
at that. A scratch database is private already, and only needs the old definition out of the way.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlglot import exp

from counterfoil.checks.steps import query_start, step_of
from counterfoil.connectors.warehouses.copies import temporary_definition
from counterfoil.connectors.warehouses.errors import SqlRefused, Unplanned
from counterfoil.connectors.warehouses.planning import Planner, PlanStep
from counterfoil.connectors.warehouses.protocol import Warehouse
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.ddl.render import quote_name, quote_path
from counterfoil.sql.footprint.trace import TableUse, Trace, Traced
from counterfoil.sql.kinds import DEFINITIONS
from counterfoil.sql.parameters import render
from counterfoil.sql.rehearsal.load import PrivateNames
from counterfoil.sql.rehearsal.redirect import Redirection, Unrehearsable
from counterfoil.sql.schema.comparing import matters_to_sql
from counterfoil.sql.schema.definitions import definitions_of, with_table_names
from counterfoil.sql.schema.following import is_followed
from counterfoil.sql.schema.views import split_view
from counterfoil.sql.schema.written import WrittenTable
from counterfoil.sql.tables import Table

_SEQUENCE = re.compile(r"(?i)\bnextval\(\s*'(\w+)'")
_NOTHING_TO_PLAN = frozenset({"comment", "create_schema", "drop_table", "drop_view", "drop_index"})


def private_plans(
    engine: Warehouse, bound: Bound, trace: Trace, plan: Planner, unset: str
) -> "ScratchPlans | ServerPlans | None":
    """None for an engine on which nothing private can be made."""
    if engine.embedded:
        return ScratchPlans(bound, trace, plan, unset)
    return ServerPlans(bound, trace, plan, unset) if engine.has("copies") else None


class _Plans:
    def __init__(self, bound: Bound, trace: Trace, plan: Planner, unset: str) -> None:
        self._bound, self._trace, self._plan, self._unset = bound, trace, plan, unset
        self._dialect = bound.script.dialect
        self._changes = {each.traced.statement.start: each.change for each in definitions_of(bound, trace)}

    def _changes_nothing(self, traced: Traced) -> bool:
        """Such as an ALTER whose column is already there, which the engine would refuse and `apply` passes over."""
        change = self._changes.get(traced.statement.start)
        return change is not None and change.after is change.before

    def _rendered(self, sql: str) -> str:
        return render(sql, self._dialect, self._bound.script.values, self._unset).text


class ScratchPlans(_Plans):
    def plan(self, traced: Traced) -> bool:
        """Returns whether the statement needs no more planning."""
        written = [use for use in traced.uses if use.action != "read" and use.origin != "temporary"]
        if traced.kind not in DEFINITIONS or traced.kind == "create_schema" or not written:
            return traced.kind == "create_schema"
        use, change = written[0], self._changes.get(traced.statement.start)
        if self._dialect == "duckdb" and len(use.path) == 2:
            self._send(f"CREATE SCHEMA IF NOT EXISTS {quote_name(use.path[0], self._dialect)}", "create_schema")
        for sequence in _SEQUENCE.findall(traced.statement.text) if self._dialect == "duckdb" else ():
            self._send(f"CREATE SEQUENCE IF NOT EXISTS {sequence}", "create_schema")
        if traced.kind == "create_view":
            self._send(split_view(traced.statement.text, self._dialect)[1], "query")
        is_restated = use.action == "create" and traced.only_defines and use.table is not None
        if is_restated and traced.kind == "create_table" and not (change and matters_to_sql(change, self._dialect)):
            return True
        # The scratch database holds a view as a table.
        is_dropped = traced.kind in ("drop_table", "drop_view") and all(each.table for each in written)
        if is_restated or (is_dropped and traced.kind == "drop_view"):
            for each in written:
                self._send(f"DROP TABLE IF EXISTS {quote_path(each.path, self._dialect)}", "drop_table")
            return is_dropped
        return traced.kind == "comment" or (traced.kind == "alter_table" and self._changes_nothing(traced))

    def _send(self, sql: str, kind: str) -> None:
        with _at_the_statement({}):
            self._plan(PlanStep(self._rendered(sql), kind))


class ServerPlans(_Plans):
    def __init__(self, bound: Bound, trace: Trace, plan: Planner, unset: str) -> None:
        super().__init__(bound, trace, plan, unset)
        self._private = PrivateNames(None, self._dialect)
        self._twins: dict[str, str] = {}
        self._shown: dict[str, str] = {}
        """The real name behind each private one, for the engine's messages."""

    def plan(self, traced: Traced) -> bool:
        """Returns whether the statement needs no more planning."""
        written = [use for use in traced.uses if use.action != "read" and use.origin != "temporary"]
        defines = traced.kind in DEFINITIONS and (bool(written) or traced.kind == "create_schema")
        unmade = [use for use in traced.uses if use.origin == "proposed" or use.name in self._twins]
        if (
            self._dialect == "mysql"
            and not defines
            and any(use.table and use.table.kind == "view" for use in traced.uses)
        ):
            unmade += written  # MySQL can prepare a write that reads a view only if it writes a temporary table.
        if not (defines or unmade or traced.kind == "refresh_view"):
            return False
        is_last_drop = traced.kind == "drop_table" and traced.statement.start in self._changes
        if is_last_drop and defines:
            return False  # It has no plan, and unlike the DROP of a rebuild it has an effect.
        if defines and (
            traced.kind in _NOTHING_TO_PLAN or (traced.kind == "alter_table" and self._changes_nothing(traced))
        ):
            return True
        with _at_the_statement(self._shown):
            for use in unmade:
                self._twin(use)
            if traced.kind == "refresh_view":
                name = self._twins.get(written[0].name) or quote_path(written[0].path, self._dialect)
                self._plan(PlanStep(f"SELECT * FROM {name}", "query"))
            elif not defines:
                self._redirected(traced)
            elif traced.statement.tree.expression and written[0].action == "create":
                self._from_query(traced, written[0])
            else:
                self._on_twins(traced, written[0])
        return True

    def _twin(self, use: TableUse) -> str:
        if use.name not in self._twins:
            if use.table is None or not all(column.type for column in use.table.columns):
                raise Unplanned(f"{use.name} does not exist there yet, and the types of its columns are not known")
            self._make(use.table, self._name(use))
        return self._twins[use.name]

    def _make(self, table: Table, name: str) -> None:
        sql = temporary_definition(replace(table, kind="table", query=None), name, self._dialect)
        try:
            self._plan(PlanStep(sql, "create_table", temporary=True))
        except SqlRefused:
            raise Unplanned(f"it cannot make a temporary table like {table.qualified_name}") from None

    def _name(self, use: TableUse) -> str:
        name = self._twins[use.name] = self._private.new()
        self._shown[name] = use.path[-1]
        return name

    def _redirected(self, traced: Traced) -> None:
        step, redirection = step_of(traced, self._bound.script, self._unset)[0], self._redirection(traced)
        written = (use for use in traced.uses if use.action != "read")
        step = replace(step, writes_only_temporary=all(use.name in self._twins for use in written))
        if (first := _first_of_query(traced)) is None:
            self._plan(replace(step, sql=self._rendered(redirection.text())))
        else:
            head, query = self._rendered(redirection.text(last=first - 1)), self._rendered(redirection.text(first))
            self._plan(replace(step, sql=f"{head} {query}", query_start=len(head) + 1))

    def _from_query(self, traced: Traced, made: TableUse) -> None:
        """A view, or CREATE TABLE AS. It gets a twin only if a later statement needs one."""
        if (first := _first_of_query(traced)) is None:
            raise Unplanned(f"the query of {made.name} cannot be told from its options")
        reads = replace(traced, uses=tuple(use for use in traced.uses if use.action == "read"))
        query = self._rendered(self._redirection(reads).text(first))
        self._plan(PlanStep(query, "query"))
        later = (each for each in self._trace.statements if each.statement.start > traced.statement.start)
        if any(use.name == made.name for each in later for use in each.uses):
            if isinstance(listed := traced.statement.tree.this, exp.Schema):
                names = ", ".join(quote_name(column.name, self._dialect) for column in listed.expressions)
                query = f"WITH listed ({names}) AS ({query}\n) SELECT * FROM listed"
            head = f"CREATE TEMPORARY TABLE {self._name(made)} AS "
            self._plan(PlanStep(head + query, "create_table", len(head), temporary=True, fills=True))

    def _on_twins(self, traced: Traced, subject: TableUse) -> None:
        """CREATE TABLE, CREATE INDEX and ALTER TABLE. Every table that they name is replaced, so none is touched."""
        tree, kind = traced.statement.tree, traced.kind or ""
        is_plain = is_followed(tree) if isinstance(tree, exp.Alter) else isinstance(tree, exp.Create)
        names_a_key = any(drop.kind != "COLUMN" for drop in tree.find_all(exp.Drop))
        if not is_plain or names_a_key or tree.find(exp.PartitionedOfProperty):
            raise Unplanned(f"this {kind.replace('_', ' ').upper()} cannot be tried on a temporary table")
        for use in (use for use in traced.uses if use.action != "create" and use.origin != "temporary"):
            self._twin(use)
        if subject.action == "create":
            self._name(subject)
        sql = with_table_names(replace(traced, uses=(*traced.uses, *_self_references(traced, subject))), self._twins)
        if self._dialect == "mysql" and tree.find(exp.Reference):
            if kind != "create_table":
                return  # A temporary table can have no foreign key here.
            sql = _without_foreign_keys(sql, self._twins[subject.name])
        sql = (
            re.sub(r"(?is)^CREATE\b.*?\bTABLE\b", "CREATE TEMPORARY TABLE", sql, count=1)
            if kind == "create_table"
            else sql
        )
        self._plan(PlanStep(self._rendered(sql), kind, temporary=True))

    def _redirection(self, traced: Traced) -> Redirection:
        # A proposed view has a twin too, which may be written to no more than the view.
        uses = tuple(replace(use, table=None) if use.action == "read" else use for use in traced.uses)
        try:
            return Redirection(self._bound, replace(traced, uses=uses), self._twins)
        except Unrehearsable as cause:
            raise Unplanned(str(cause)) from None


def _first_of_query(traced: Traced) -> int | None:
    """The place among its tokens of the query that a statement ends with."""
    statement, start = traced.statement, query_start(traced.statement)
    return next((n for n, token in enumerate(statement.tokens) if token.start - statement.start == start), None)


def _self_references(traced: Traced, subject: TableUse) -> Iterator[TableUse]:
    known = {id(use.node) for use in traced.uses}
    for table in traced.statement.tree.find_all(exp.Table):
        if id(table) not in known and table.find_ancestor(exp.Reference):
            yield replace(subject, node=table, path=tuple(part.name for part in table.parts))


def _without_foreign_keys(create: str, name: str) -> str:
    table = WrittenTable.read(create, "mysql")
    columns = tuple(replace(column, sql=column.plain) for column in table.columns)
    keys = tuple(replace(each, column=None) for each in table.keys if not (each.key and each.key.kind == "foreign"))
    return replace(table, columns=columns, keys=keys).create_statement(name)


@contextmanager
def _at_the_statement(shown: dict[str, str]) -> Iterator[None]:
    """The engine saw other text than the author's, so its offsets and its private names mean nothing to them."""
    try:
        yield
    except SqlRefused as refused:
        message = refused.message
        for private in sorted(shown, key=len, reverse=True):
            message = message.replace(private, shown[private])
        raise SqlRefused(message) from None
