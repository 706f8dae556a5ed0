"""Keys, as a dbt project declares them in tests and constraints."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from counterfoil.interfaces.cli.checking.dbt.artifacts import DbtManifest, DbtNode, GenericTest
from counterfoil.sql.tables import ForeignKey, Table


@dataclass(frozen=True, slots=True)
class Relationship:
    column: str
    parent: str
    """The `unique_id` of the node referred to."""
    parent_column: str


@dataclass(slots=True)
class Declared:
    """What is declared of one node, with names as the YAML spells them."""

    unique: list[list[str]] = field(default_factory=list)
    not_null: list[str] = field(default_factory=list)
    relationships: list[Relationship] = field(default_factory=list)


def declarations(manifest: DbtManifest) -> Mapping[str, Declared]:
    """Return the declared keys, by the `unique_id` of each model, seed, snapshot or source."""
    declared: dict[str, Declared] = defaultdict(Declared)
    for node in manifest.nodes.values():
        if node.test_metadata is None:
            _add_constraints(declared[node.unique_id], node)
        elif node.depends_on.nodes and not node.config.where:
            # A test of a source has no attached node, but dbt renders what is tested after a test's other references.
            tested = node.attached_node or node.depends_on.nodes[-1]
            parent = next((other for other in node.depends_on.nodes if other != tested), tested)
            _add_test(declared[tested], node.test_metadata, parent)
    return declared


def with_keys(table: Table, declared: Declared, tables: Mapping[str, Table]) -> Table:
    """A test of an expression, or of a column that does not exist, is no key."""
    not_null = {name for written in declared.not_null for name in _columns(table, [written])}
    unique = dict.fromkeys(key for written in declared.unique if (key := _columns(table, written)))
    primary_key = next((key for key in unique if not_null.issuperset(key)), ())
    foreign_keys = []
    for link in declared.relationships:
        parent = tables.get(link.parent)
        if parent and (own := _columns(table, [link.column])) and (other := _columns(parent, [link.parent_column])):
            foreign_keys.append(ForeignKey(own, parent.qualified_name, other))
    return replace(
        table,
        columns=tuple(replace(column, nullable=column.name not in not_null) for column in table.columns),
        primary_key=primary_key,
        unique_keys=tuple(key for key in unique if key != primary_key),
        foreign_keys=tuple(foreign_keys),
    )


def _add_test(declared: Declared, test: GenericTest, parent: str) -> None:
    column = str(test.arguments.get("column_name", ""))
    if test.name == "unique":
        declared.unique.append([column])
    elif test.name == "not_null":
        declared.not_null.append(column)
    elif test.name == "relationships":
        declared.relationships.append(Relationship(column, parent, str(test.arguments.get("field", ""))))
    elif test.name == "unique_combination_of_columns":
        columns = test.arguments.get("combination_of_columns")
        declared.unique.append([str(name) for name in columns] if isinstance(columns, list) else [])


def _add_constraints(declared: Declared, node: DbtNode) -> None:
    constraints = [(constraint.type, constraint.columns) for constraint in node.constraints]
    constraints += [(each.type, [column.name]) for column in node.columns.values() for each in column.constraints]
    for kind, columns in constraints:
        if kind in ("primary_key", "unique"):
            declared.unique.append(columns)
        if kind in ("primary_key", "not_null"):
            declared.not_null += columns


def _columns(table: Table, written: Iterable[str]) -> tuple[str, ...]:
    """Return the table's own spelling of each name, or nothing if it lacks any of them."""
    spellings = {column.name.casefold(): column.name for column in table.columns}
    names = [name.strip().strip('"`[]').casefold() for name in written]
    return tuple(spellings[name] for name in names) if spellings.keys() >= set(names) else ()
