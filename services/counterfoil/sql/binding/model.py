"""What binding finds out. The trees stay as they were parsed, and these records point into them.

Scopes, relations and fields compare by identity, so they can be dictionary keys. Only the binder fills them.
"""

from dataclasses import dataclass, field
from typing import Literal

from sqlglot import exp

from counterfoil.sql.binding.types import UNKNOWN, Type
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Finding
from counterfoil.sql.kinds import is_temporary
from counterfoil.sql.script import Script, Statement
from counterfoil.sql.tables import Column, Table

JoinKind = Literal["from", "inner", "left", "right", "full", "cross", "semi", "anti"]
"""`from` is a scope's first relation. A comma is `cross`, and so is a join with no condition."""


@dataclass(eq=False, slots=True)
class Field:
    """A column that a relation offers or a scope outputs."""

    name: str
    """The name as the engine stores it. It is empty for an expression that has none."""
    type: Type = UNKNOWN
    column: Column | None = None
    """The definition, for a field of a table."""
    expression: exp.Expr | None = None
    """What computes an output of a SELECT, without its alias. None when a star brought it."""
    source: "Reference | None" = None
    """The column that an output passes on unchanged, whether it was named or a star brought it."""

    @property
    def origin(self) -> "Field":
        """The stored column or the expression that it passes on, through any number of subqueries."""
        origin = self
        while origin.source:
            origin = origin.source.field
        return origin


@dataclass(eq=False, slots=True)
class Relation:
    """One item of a FROM clause, or the target of a write. A table used twice is two relations."""

    name: str
    """The alias, or else the table's name. It is empty for a subquery without an alias."""
    node: exp.Expr
    fields: tuple[Field, ...] = ()
    """For a derived relation, `fields[i]` is `scope.outputs[i]` itself unless a column list renamed it."""
    table: Table | None = None
    """A table or view of the catalog, or one that the script created."""
    scope: "Scope | None" = None
    """The subquery, CTE or VALUES that it is derived from. With no table either, it is a function or unknown."""
    open: bool = False
    """It may have columns besides `fields`: an unknown table, a table function, a PIVOT."""
    recursive: bool = False
    """A recursive CTE's use of itself. `scope` is then the first branch, so scopes never form a cycle."""
    join: JoinKind = "from"
    """How it joins the relations before it. A join in parentheses is flattened."""
    join_node: exp.Join | None = None
    condition: exp.Expr | None = None
    """The ON clause that joins this relation."""
    using: "tuple[tuple[Reference, Reference], ...]" = ()
    """The earlier column and its own column, for each name in USING or NATURAL."""
    optional: bool = False
    """An outer join, its own or a later one, may fill its columns with NULL."""
    by_name: dict[str, list[Field]] = field(default_factory=dict, repr=False)
    """The relation's fields, under `Traits.key` of their names."""


@dataclass(frozen=True, slots=True)
class Reference:
    """What a name resolves to. Equal for two mentions of the same column of the same relation."""

    relation: Relation | None
    """This is None for an output alias, as in ORDER BY; `field` is then one of `scope.outputs`."""
    field: Field
    scope: "Scope"
    """The scope that owns the relation: an outer one, when the name is correlated."""

    @property
    def is_merged(self) -> bool:
        """USING or NATURAL joins on it."""
        return any(self in pair for relation in self.scope.relations for pair in relation.using)


@dataclass(eq=False, slots=True)
class Scope:
    node: exp.Expr
    """A Select; a Union, Intersect or Except; a Values; or an Insert, Update, Delete or Merge."""
    parent: "Scope | None" = None
    """The scope whose columns it may use."""
    relations: list[Relation] = field(default_factory=list)
    """The relations in join order. The target of a write is among them."""
    outputs: list[Field] = field(default_factory=list)
    """The outputs, with stars expanded. For a write, these are its RETURNING columns."""
    open: bool = False
    """It may have more outputs, because a star covered an open relation."""
    branches: "tuple[Scope, ...]" = ()
    """The operands of a set operation. A chain of the same operator is flattened."""
    group_by: list[exp.Expr | Reference] = field(default_factory=list)
    """The keys, also those inside ROLLUP, CUBE and GROUPING SETS, with positions, aliases and ALL resolved.
    A key that is a plain column is its Reference."""
    aggregates: list[exp.Expr] = field(default_factory=list)
    """The aggregate calls that collapse its rows. A call with OVER is not one."""
    windows: list[exp.Window] = field(default_factory=list)
    nodes: list[exp.Expr] = field(default_factory=list)
    """Every expression node of its own clauses, children first, so that a rule need not walk the tree."""

    @property
    def is_grouped(self) -> bool:
        return bool(self.aggregates or self.node.args.get("group"))


@dataclass(frozen=True, slots=True)
class SetColumn:
    column: Column
    value: Field
    """Its `expression` or `source` says what feeds the column. For INSERT ... SELECT it is the query's own output,
    which has neither when the query is a set operation or VALUES: follow its position into the branches or rows."""
    node: exp.Expr
    """The node at which a finding points."""


@dataclass(eq=False, slots=True)
class Write:
    """One way in which a statement changes a table. MERGE has one for each WHEN, and an upsert has two."""

    kind: Literal["insert", "update", "delete", "create", "truncate"]
    node: exp.Expr
    """The Insert, Update, Delete, When, OnConflict, Create or TruncateTable."""
    target: Relation
    """Its `table` is None when the table is unknown."""
    scope: Scope | None = None
    """The scope of the statement itself, in which SET, WHERE and ON are bound."""
    source: Scope | None = None
    """The query or VALUES of an INSERT or CREATE TABLE AS."""
    columns: tuple[Column, ...] | None = None
    """The columns that an insert's `source` must supply, in order, or None when that cannot be told."""
    assignments: tuple[SetColumn, ...] = ()
    """Includes static partition values. When the counts differ, an insert has none from `source`."""
    overwrite: bool = False

    def creates_temporary(self, dialect: Dialect) -> bool:
        name = self.target.node
        return self.kind == "create" and isinstance(name, exp.Table) and is_temporary(self.node, name, dialect)


@dataclass(frozen=True, slots=True)
class WrittenCall:
    """A function call as it was written."""

    name: str
    """The name in lower case."""
    arguments: tuple[Type, ...]
    """Told apart only for PostgreSQL, whose signatures have types."""
    qualified: bool = False
    """Written with a schema, or as a method."""


@dataclass(eq=False, slots=True)
class BoundStatement:
    statement: Statement
    catalog: Catalog
    """The catalog as the statement sees it, with the tables that earlier statements created."""
    root: Scope | None = None
    """The outermost scope. None for a statement that has no query, such as SET."""
    scopes: list[Scope] = field(default_factory=list)
    """Each comes after the scopes that it draws from."""
    writes: list[Write] = field(default_factory=list)
    calls: dict[int, tuple[exp.Expr, WrittenCall]] = field(default_factory=dict)
    """The calls, by the `id` of the node that the parser made of each."""


@dataclass(frozen=True, slots=True)
class Unsupported:
    reason: str
    line: int
    column: int


@dataclass(eq=False, slots=True)
class Bound:
    script: Script
    catalog: Catalog
    statements: list[BoundStatement] = field(default_factory=list)
    unresolved: list[Finding] = field(default_factory=list)
    """Unknown and ambiguous names. `structure_findings` includes them."""
    unsupported: list[Unsupported] = field(default_factory=list)
    """What could not be bound. While there is any, `structure` is at best `unchecked`."""
    references: dict[int, Reference] = field(default_factory=dict)
    types: dict[int, Type] = field(default_factory=dict)
    scopes: dict[int, Scope] = field(default_factory=dict)
    """These three are keyed by `id(node)`, because nodes compare by value. Use the methods below."""

    def reference(self, node: exp.Expr) -> Reference | None:
        """What a Column node, or a position in GROUP BY or ORDER BY, means. None when that is unknown.

        A member of a struct resolves to the column that holds it. A name merged by USING resolves to its left side,
        or its right side in a RIGHT JOIN.
        """
        return self.references.get(id(node))

    def type_of(self, node: exp.Expr) -> Type:
        return self.types.get(id(node), UNKNOWN)

    def scope_of(self, query: exp.Expr) -> Scope | None:
        """The scope of a query node, or of the Subquery around one."""
        return self.scopes.get(id(query))
