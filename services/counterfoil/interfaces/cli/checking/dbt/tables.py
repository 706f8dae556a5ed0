"""The tables and views of a dbt project, as the checks need them."""

from collections.abc import Mapping
from dataclasses import replace
from graphlib import TopologicalSorter

from sqlglot import exp
from sqlglot.errors import SqlglotError

from counterfoil.interfaces.cli.checking.dbt.artifacts import BuiltRelation, BuiltRelations, DbtManifest, DbtNode
from counterfoil.interfaces.cli.checking.dbt.keys import Declared, declarations, with_keys
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.traits import TRAITS
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.script import parse_script
from counterfoil.sql.tables import Column, Table

_RELATIONS = ("model", "seed", "snapshot", "source")
_REBUILT_EACH_RUN = ("table", "view", "materialized_view")


def project_tables(manifest: DbtManifest, built: BuiltRelations, dialect: Dialect) -> list[Table]:
    """Each relation with its columns and declared keys. One whose columns cannot be told has none."""
    everything = {**manifest.sources, **manifest.nodes}
    nodes = {key: node for key, node in everything.items() if node.resource_type in _RELATIONS}
    in_warehouse = {**built.sources, **built.nodes}
    parents = {key: [other for other in node.depends_on.nodes if other in nodes] for key, node in nodes.items()}
    tables: dict[str, Table] = {}
    visible: dict[str, dict[str, Table]] = {}
    """What a model that refers to a node reads: its table, or all that an ephemeral model reads."""
    for key in TopologicalSorter(parents).static_order():
        node = nodes[key]
        visible[key] = {name: table for parent in parents[key] for name, table in visible[parent].items()}
        if table := _as_built(node, in_warehouse.get(key), dialect):
            if node.is_sql_model and node.compiled_code and (_is_rebuilt(node) or not table.columns):
                table = _as_written(table, node.compiled_code, Catalog.of(dialect, visible[key].values()))
            tables[key], visible[key] = table, {key: table}

    declared = declarations(manifest)
    return _merged({key: with_keys(table, declared.get(key, Declared()), tables) for key, table in tables.items()})


def _is_rebuilt(node: DbtNode) -> bool:
    """An incremental model keeps the columns that it has, unless its configuration says otherwise."""
    return node.config.materialized in _REBUILT_EACH_RUN


def _as_built(node: DbtNode, built: BuiltRelation | None, dialect: Dialect) -> Table | None:
    """Return the table as dbt built it, or None for an ephemeral model and for a source that is a file or a
    function."""
    if not node.relation_name or node.config.materialized == "ephemeral":
        return None
    try:
        parts = exp.to_table(node.relation_name, dialect=dialect).parts
    except (SqlglotError, ValueError):
        return None
    if not parts or not all(isinstance(part, exp.Identifier) for part in parts):
        return None
    *namespace, name = map(TRAITS[dialect].spell, parts)
    listed = sorted(built.columns.values(), key=lambda column: column.index) if built else []
    # BigQuery's catalog also lists each member of a struct, under a dotted name.
    columns = (Column(each.name, each.type) for each in listed if dialect != "bigquery" or "." not in each.name)
    return Table(name, tuple(columns), tuple(namespace))


def _as_written(table: Table, sql: str, catalog: Catalog) -> Table:
    """A model with the columns that its SQL gives today, because a pull request changes models that are not yet built.

    A column keeps the type that the warehouse reported. If the SQL cannot be followed, the table stays as it was built.
    """
    try:
        bound = bind(parse_script(sql, catalog.dialect), catalog)
    except Exception:  # The model's own check meets the same failure, and reports it.
        return table
    query = bound.statements[-1].root if bound.statements else None
    if query is None or query.open or bound.unsupported or not all(output.name for output in query.outputs):
        return table
    known = {column.name.casefold(): column for column in table.columns}
    columns = []
    for output in query.outputs:
        passed_on = output.origin.column
        columns.append(known.get(output.name.casefold()) or Column(output.name, passed_on.type if passed_on else ""))
    return replace(table, columns=tuple(columns))


def _merged(tables: Mapping[str, Table]) -> list[Table]:
    """One table for each name, since a source may point at a seed or at another source's table."""
    by_name: dict[str, Table] = {}
    for table in sorted(tables.values(), key=lambda table: (bool(table.columns), len(table.keys))):
        by_name[table.qualified_name] = table
    return list(by_name.values())
