"""The tables that a script reads and writes. Grants rest on this, so what is in doubt makes it incomplete."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

from sqlglot import exp

from counterfoil.sql.catalog import Catalog
from counterfoil.sql.comments import executed_comments
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.footprint.hazards import SUSPECTS, Hazard, hazards_of, unknown_table_hazard
from counterfoil.sql.footprint.names import WRITERS, Path, folded, names_cte, table_path, targets
from counterfoil.sql.kinds import DEFINITIONS, is_temporary, kind_of, outside_temporary_schema
from counterfoil.sql.script import Script, Statement
from counterfoil.sql.tables import Table

Kind = Literal["query", "write", "ddl", "sync"]
Origin = Literal["trusted", "proposed", "created", "temporary", "unknown"]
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
    """Those of the above, as written, that are neither in the catalog, nor proposed, nor created by the script."""
    proposed: frozenset[str] = frozenset()
    """Those of the above that were taken from `Options.proposed`."""
    complete: bool = True
    """False when the script may touch more: it does not parse, is opaque, or calls a table or file function."""


@dataclass(frozen=True, slots=True)
class Use:
    """One mention of a table."""

    node: exp.Expr
    path: tuple[str, ...]
    """As written."""
    name: str
    origin: Origin
    table: Table | None
    """Its definition, when trusted or proposed."""
    action: Literal["read", "write", "create"]


@dataclass(frozen=True, slots=True)
class Traced:
    statement: Statement
    kind: str | None
    uses: tuple[Use, ...]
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
    def uses(self) -> list[Use]:
        return [use for traced in self.statements for use in traced.uses]

    @property
    def kind(self) -> Kind:
        """What the script leaves behind: nothing, changed rows, or only definitions."""
        if not self.footprint.writes:
            return "query"
        return "ddl" if all(traced.only_defines or traced.kind == "set" for traced in self.statements) else "write"

    @property
    def footprint(self) -> Footprint:
        uses = [use for use in self.uses if use.origin != "temporary"]
        return Footprint(
            reads=frozenset(use.name for use in uses if use.action == "read"),
            writes=frozenset(use.name for use in uses if use.action != "read"),
            unknown=frozenset(use.name for use in uses if use.origin == "unknown"),
            proposed=frozenset(use.name for use in uses if use.origin == "proposed"),
            complete=not self.executed_comments
            and all(traced.kind and not traced.hazards for traced in self.statements),
        )


def trace(script: Script, catalog: Catalog, proposed: Sequence[Table] = ()) -> Trace:
    """Follow a script in order. A view counts as itself, and a trusted table is never taken for a new one."""
    tracer = _Tracer(script.dialect, catalog, Catalog.of(script.dialect, proposed))
    return Trace(tuple(tracer.follow(statement) for statement in script.statements), tuple(executed_comments(script)))


@dataclass(slots=True)
class _Tracer:
    dialect: Dialect
    trusted: Catalog
    proposed: Catalog
    temporary: set[tuple[str, ...]] = field(default_factory=set)
    created: dict[tuple[str, ...], Use] = field(default_factory=dict)

    def follow(self, statement: Statement) -> Traced:
        tree, kind = statement.tree, kind_of(statement.tree)
        if kind is None:
            return Traced(statement, None, (), ())
        uses: list[Use] = []
        hazards: list[Hazard] = []
        writers: dict[int, exp.Expr] = {}
        aliases: set[int] = set()
        for node in tree.walk():  # parents first, so a target is known to be one when it is reached
            node_type: type = type(node)
            role = _role(node_type, self.dialect)
            if role == "writer":
                written, pointers = targets(node, self.dialect)
                writers |= dict.fromkeys(map(id, written), node)
                aliases.update(map(id, pointers))
                hazards += self._target_hazards(node, written)
            elif role == "suspect" or id(node) in writers:
                hazards += hazards_of(node, self.dialect)
                path, writer = table_path(node, self.dialect), writers.get(id(node))
                if path and id(node) not in aliases and (writer or not names_cte(node, path, self.dialect)):
                    uses.append(self._use(node, path, writer))
        # A table may refer to itself in its own definition, as a foreign key does.
        own = {use.name for use in uses if use.action == "create"}
        uses = [use for use in uses if not (use.name in own and use.node.find_ancestor(exp.Reference))]
        hazards += (hazard for use in uses if (hazard := self._use_hazard(use)))
        for use in uses:
            self._remember(use, tree)
        return Traced(statement, kind, tuple(uses), tuple(hazards))

    def _use(self, node: exp.Expr, path: Path, writer: exp.Expr | None) -> Use:
        written, key = tuple(part.name for part in path), self._key(path)
        creates = isinstance(writer, exp.Into) or (isinstance(writer, exp.Create) and writer.kind != "INDEX")
        action: Literal["read", "write", "create"] = "create" if creates else "write" if writer else "read"
        declared = writer is not None and isinstance(node, exp.Table) and is_temporary(writer, node, self.dialect)
        if (declared and (creates or isinstance(writer, exp.Drop))) or (key in self.temporary and not creates):
            return Use(node, written, ".".join(key), "temporary", None, action)
        if table := self.trusted.find(written):
            return Use(node, written, table.qualified_name, "trusted", table, action)
        if creates or key in self.created:
            name = ".".join(key if self.dialect in ("oracle", "postgres", "redshift", "snowflake") else written)
            return Use(node, written, self.created[key].name if key in self.created else name, "created", None, action)
        if table := self.proposed.find(written):
            return Use(node, written, table.qualified_name, "proposed", table, action)
        return Use(node, written, ".".join(written), "unknown", None, action)

    def _remember(self, use: Use, tree: exp.Expr) -> None:
        if use.action == "read" or use.origin not in ("created", "temporary"):
            return
        key = self._key(table_path(use.node, self.dialect) or ())
        if use.action == "create" and use.origin == "created":
            self.created[key] = use
        elif use.action == "create":
            self.temporary.add(key)
        elif isinstance(tree, exp.Drop):
            self.temporary.discard(key)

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

    def _use_hazard(self, use: Use) -> Hazard | None:
        if use.origin == "unknown":
            return unknown_table_hazard(use.name, use.node)
        # A new table may lie over files, but only a person who accepts it can vouch for what they hold.
        definition = use if use.origin == "temporary" and use.action == "create" else None
        if use.origin == "created" and use.action == "read":
            definition = self.created.get(self._key(table_path(use.node, self.dialect) or ()))
        if definition and _lies_outside(definition.node.root()):
            message = f"{use.name} takes its rows from outside the warehouse; have its DDL accepted before reading it"
            return Hazard("outside_access", message, use.node)
        return None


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
