"""The tables that a script reads and writes. Grants rest on this, so what is in doubt makes it incomplete."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from sqlglot import exp

from counterfoil.sql.catalog import Catalog, table_key
from counterfoil.sql.comments import executed_comments
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.footprint.hazards import SUSPECTS, Hazard, hazards_of, unknown_table_hazard
from counterfoil.sql.footprint.names import WRITERS, Path, folded, names_cte, table_path, targets
from counterfoil.sql.footprint.session import SessionState
from counterfoil.sql.kinds import DEFINITIONS, SESSION_KINDS, is_temporary, kind_of, outside_temporary_schema
from counterfoil.sql.namespace import Namespace
from counterfoil.sql.schema.model import TableChange
from counterfoil.sql.script import Script, Statement
from counterfoil.sql.scripting import function_name
from counterfoil.sql.tables import Table

Kind = Literal["query", "write", "ddl", "sync"]
Origin = Literal["trusted", "proposed", "created", "temporary", "absent", "unknown"]
"""`absent` is an unknown table under DROP ... IF EXISTS. That is no mistake, but the warehouse may hold one."""
OUTSIDE_ENGINE = re.compile(
    "file|url|s3|hdfs|mysql|postgresql|sqlite|mongodb|kafka|[jo]dbc|federated|connect"
    "|merge|mrg_myisam|distributed|dictionary|buffer|executable",
    re.IGNORECASE,
)
OUTSIDE_OPTIONS = frozenset({"connection", "dbtable", "external_location", "location", "path", "table", "uris", "url"})


@dataclass(frozen=True, slots=True)
class Footprint:
    """The tables that a script touches, by qualified name, without its temporary tables."""

    reads: frozenset[str] = frozenset()
    writes: frozenset[str] = frozenset()
    """Includes the tables that it creates."""
    unknown: frozenset[str] = frozenset()
    """The tables, as written, that are neither in the catalog, nor proposed, nor created by the script."""
    proposed: frozenset[str] = frozenset()
    """The tables that were taken from `Options.proposed` or `Options.pending`."""
    complete: bool = True
    """False when the script may touch more: it does not parse, is opaque, or calls a table or file function."""


@dataclass(frozen=True, slots=True)
class TableUse:
    """One mention of a table."""

    node: exp.Expr
    path: tuple[str, ...]
    """The parts of the name, as written."""
    name: str
    origin: Origin
    table: Table | None
    """The table's definition, when it is trusted or proposed."""
    action: Literal["read", "write", "create"]
    guessed: bool = False
    """Whether its definition does not say whether it is in the database or schema that USE chose."""
    change: TableChange | None = None
    """For a proposed table: the pending change that leads to it from what the warehouse has."""


@dataclass(frozen=True, slots=True)
class Traced:
    statement: Statement
    kind: str | None
    uses: tuple[TableUse, ...]
    hazards: tuple[Hazard, ...]

    @property
    def only_defines(self) -> bool:
        """Unlike CREATE TABLE AS or SELECT INTO, which also fill the table."""
        tree = self.statement.tree
        fills = self.kind == "create_table" and (not isinstance(tree, exp.Create) or bool(tree.expression))
        return self.kind in DEFINITIONS and not fills


@dataclass(frozen=True, slots=True)
class Trace:
    statements: tuple[Traced, ...]
    executed_comments: tuple[int, ...]

    @property
    def uses(self) -> list[TableUse]:
        return [use for traced in self.statements for use in traced.uses]

    @property
    def kind(self) -> Kind:
        """What the script leaves behind: nothing, changed rows, or only definitions."""
        if not self.footprint.writes and not any(each.kind == "create_schema" for each in self.statements):
            return "query"
        return "ddl" if all(each.only_defines or each.kind in SESSION_KINDS for each in self.statements) else "write"

    @property
    def footprint(self) -> Footprint:
        uses = [use for use in self.uses if use.origin != "temporary"]
        return Footprint(
            reads=frozenset(use.name for use in uses if use.action == "read"),
            writes=frozenset(use.name for use in uses if use.action != "read" or _is_parent(use)),
            unknown=frozenset(use.name for use in uses if use.origin in ("unknown", "absent")),
            proposed=frozenset(use.name for use in uses if use.origin == "proposed"),
            complete=not self.executed_comments
            and all(traced.kind and not traced.hazards for traced in self.statements),
        )


def _is_parent(use: TableUse) -> bool:
    """Whatever is written to a partition, or to a table that inherits, shows in its parent too."""
    return use.node.find_ancestor(exp.PartitionedOfProperty, exp.InheritsProperty) is not None


def trace(
    script: Script, catalog: Catalog, proposed: Sequence[Table] = (), pending: Sequence[TableChange] = ()
) -> Trace:
    """Follow a script in order. A view counts as itself, and a trusted table is never taken for a new one.

    The catalog already shows the `pending` changes, and a table that one of them leaves counts as proposed.
    """
    tracer = _Tracer(script.dialect, catalog, Catalog.of(script.dialect, proposed), SessionState(script.dialect))
    tracer.pending = {table_key(change.name): change for change in pending}
    followed = [tracer.follow(statement) for statement in script.statements]
    return Trace(tuple(map(tracer.with_rebuilt, followed)), tuple(executed_comments(script)))


@dataclass(slots=True)
class _Tracer:
    dialect: Dialect
    trusted: Catalog
    proposed: Catalog
    session: SessionState
    namespace: Namespace = field(default_factory=Namespace)
    created: dict[tuple[str, ...], TableUse] = field(default_factory=dict)
    pending: dict[str, TableChange] = field(default_factory=dict)

    def follow(self, statement: Statement) -> Traced:
        tree, kind = statement.tree, kind_of(statement.tree)
        if kind is None:
            return Traced(statement, None, (), ())
        self.namespace = statement.namespace
        uses: list[TableUse] = []
        hazards = list(self.session.hazards(statement, kind))
        writers: dict[int, exp.Expr] = {}
        aliases: set[int] = set()
        for node in _nodes(tree, kind):  # parents first, so a target is known to be one when it is reached
            node_type: type = type(node)
            role = _role(node_type, self.dialect)
            if role == "writer":
                written, pointers = targets(node, self.dialect)
                writers |= dict.fromkeys(map(id, written), node)
                aliases.update(map(id, pointers))
                hazards += self._target_hazards(node, written)
            elif role == "suspect" or id(node) in writers:
                hazards += (hazard for hazard in hazards_of(node, self.dialect) if not self._calls_own(hazard))
                path, writer = table_path(node, self.dialect), writers.get(id(node))
                if path and id(node) not in aliases and (writer or not names_cte(node, path, self.dialect)):
                    use = self._use(node, path, writer)
                    uses += self._shards(use) or [use]
        # A table may refer to itself in its own definition, as a foreign key does.
        own = {use.name for use in uses if use.action == "create"}
        uses = [use for use in uses if not (use.name in own and use.node.find_ancestor(exp.Reference))]
        hazards += (hazard for use in uses if (hazard := self._use_hazard(use)))
        for use in uses:
            self._remember(use, tree)
        if isinstance(tree, exp.Create) and kind in ("function", "create_view"):
            read = [self._key_of(use) for use in uses if (use.origin, use.action) == ("temporary", "read")]
            name = function_name(tree) if kind == "function" else next((use.path[-1] for use in uses), "")
            self.session.define(name, statement, read, is_function=kind == "function")
        return Traced(statement, kind, tuple(uses), tuple(hazards))

    def with_rebuilt(self, traced: Traced) -> Traced:
        """A table that the script drops if it exists, and then creates, is the script's own from the start."""
        if not any(use.origin == "absent" for use in traced.uses):
            return traced
        made = {use.name for use in self.created.values()}
        uses = (replace(use, origin="created") if use.name in made else use for use in traced.uses)
        return replace(traced, uses=tuple(uses))

    def _use(self, node: exp.Expr, path: Path, writer: exp.Expr | None) -> TableUse:
        written, key = tuple(part.name for part in path), self._key(path)
        creates = isinstance(writer, exp.Into) or (isinstance(writer, exp.Create) and writer.kind != "INDEX")
        action: Literal["read", "write", "create"] = "create" if creates else "write" if writer else "read"
        declared = writer is not None and isinstance(node, exp.Table) and is_temporary(writer, node, self.dialect)
        if (declared and (creates or isinstance(writer, exp.Drop))) or (key in self.session.temporary and not creates):
            return TableUse(node, written, ".".join(key), "temporary", None, action)
        folds = self.dialect in ("oracle", "postgres", "redshift", "snowflake")
        new_path = self._placed(key if folds else written)
        # A CREATE does not search the path: it makes its table in the first schema.
        if table := self.trusted.find(self._placed(written)) if creates else self.namespace.find(self.trusted, written):
            change = self.pending.get(table_key(table.qualified_name)) if self.pending else None
            origin: Origin = "proposed" if change else "trusted"
            return TableUse(node, written, table.qualified_name, origin, table, action, change=change)
        if table := self.namespace.guess(self.trusted, written):
            return TableUse(node, written, table.qualified_name, "trusted", table, action, guessed=True)
        if earlier := self.created.get(self._placed(key)):
            return TableUse(node, written, earlier.name, "created", None, action)
        if creates:
            return TableUse(node, written, ".".join(new_path), "created", None, action)
        if table := self.namespace.find(self.proposed, written):
            return TableUse(node, written, table.qualified_name, "proposed", table, action)
        # A table that is only hidden by the grants is there to be dropped, so it never counts as absent.
        may_be_absent = isinstance(writer, exp.Drop) and writer.args.get("exists")
        if may_be_absent and not self.namespace.find(self.trusted.unrestricted(), written):
            return TableUse(node, written, ".".join(new_path), "absent", None, action)
        return TableUse(node, written, ".".join(self._placed(written)), "unknown", None, action)

    def _shards(self, use: TableUse) -> list[TableUse]:
        shards = self.trusted.shards(use.path) if (use.origin, use.action) == ("unknown", "read") else ()
        return [replace(use, name=table.qualified_name, origin="trusted", table=table) for table in shards]

    def _calls_own(self, hazard: Hazard) -> bool:
        """The tables behind the script's own table function were counted where it was defined."""
        is_bare = isinstance(hazard.node, exp.Anonymous) and not (hazard.node.parent and hazard.node.parent.text("db"))
        is_bare &= not isinstance(hazard.node.parent, exp.Dot)
        return hazard.code == "table_function" and is_bare and hazard.node.name.lower() in self.session.functions

    def _remember(self, use: TableUse, tree: exp.Expr) -> None:
        if use.action == "read" or use.origin not in ("created", "temporary"):
            return
        key = self._key_of(use)
        if use.action == "create" and use.origin == "created":
            self.created[self._placed(key)] = use
        elif use.action == "create":
            self.session.temporary.add(key)
        elif isinstance(tree, exp.Drop):
            self.session.temporary.discard(key)

    def _placed(self, path: Sequence[str]) -> tuple[str, ...]:
        return self.namespace.paths(path, self.dialect)[0]

    def _key_of(self, use: TableUse) -> tuple[str, ...]:
        return self._key(table_path(use.node, self.dialect) or ())

    def _key(self, path: Path) -> tuple[str, ...]:
        return outside_temporary_schema([folded(part, self.dialect) for part in path], self.dialect)

    def _target_hazards(self, writer: exp.Expr, written: list[exp.Expr]) -> Iterator[Hazard]:
        if writer.args.get("cascade") or writer.text("option").upper() == "CASCADE":
            yield Hazard("hidden_table", "CASCADE changes tables that it does not name; name each one", writer)
        if isinstance(writer, exp.Alter) and writer.find(exp.AlterRename, exp.SwapTable):
            yield Hazard("hidden_table", "renaming moves a table out from under its grants; create a new one", writer)
        if isinstance(writer, exp.Analyze) and not written:
            yield Hazard("hidden_table", "this covers every table; name the one that is meant", writer)
        for target in written:
            path = table_path(target, self.dialect)
            is_cte = path and self.dialect == "tsql" and names_cte(target, path, self.dialect)
            if is_cte or not (path or isinstance(target, exp.Directory | exp.Table)):
                message = "the tables behind this target cannot be told; write to a table by its name"
                yield Hazard("hidden_table", message, target, certain=False)

    def _use_hazard(self, use: TableUse) -> Hazard | None:
        if use.origin == "unknown":
            return unknown_table_hazard(use.name, use.node)
        if use.guessed:
            place = ".".join(self._placed(use.path)[:-1])
            message = f"the definitions do not say whether {use.name} is in {place}; start the dump with the same USE"
            return Hazard("unknown_database", message, use.node, certain=False)
        # A new table may lie over files, but only a person who accepts it can vouch for what they hold.
        definition = use if use.origin == "temporary" and use.action == "create" else None
        if use.origin == "created" and use.action == "read":
            definition = self.created.get(self._placed(self._key_of(use)))
        if definition and _lies_outside(definition.node.root()):
            message = f"{use.name} takes its rows from outside the warehouse; have its DDL accepted before reading it"
            return Hazard("outside_access", message, use.node)
        return None


def _nodes(tree: exp.Expr, kind: str) -> Iterator[exp.Expr]:
    """All but the name of a schema or a function, which the parser takes for a table's."""
    if kind == "function":
        defaults = tree.this.expressions if tree.this else []
        return (node for part in (*defaults, tree.expression) if isinstance(part, exp.Expr) for node in part.walk())
    return iter(()) if kind in ("use", "create_schema") else tree.walk()


@cache
def _role(kind: type[exp.Expr], dialect: Dialect) -> Literal["writer", "suspect"] | None:
    if issubclass(kind, WRITERS) or kind in (exp.TruncateTable, exp.Drop):
        return "writer"
    # Most nodes are columns, and only here can one be a table or a sequence.
    if issubclass(kind, exp.Column) and dialect not in ("clickhouse", "oracle", "snowflake", "sqlite"):
        return None
    return "suspect" if issubclass(kind, SUSPECTS) else None


def _lies_outside(create: exp.Expr) -> bool:
    engine = create.find(exp.EngineProperty)
    options = (item.name.lower() for item in create.find_all(exp.Property))
    return bool(
        create.find(exp.LocationProperty, exp.ExternalProperty)
        or (create.text("kind") == "VIEW" and not create.expression)
        or (engine and OUTSIDE_ENGINE.fullmatch(engine.this.name))
        or not OUTSIDE_OPTIONS.isdisjoint(options)
    )
