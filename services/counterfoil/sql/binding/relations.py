"""Bind one item of a FROM clause."""

from collections.abc import Iterable, Sequence

from sqlglot import exp

from counterfoil.sql.binding.binder import Binder, Cte, VisibleNames
from counterfoil.sql.binding.columns import named_relations
from counterfoil.sql.binding.expressions import QUERIES, bind_expression
from counterfoil.sql.binding.generators import generated_fields
from counterfoil.sql.binding.model import Field, Relation, Scope
from counterfoil.sql.binding.types import INTEGER, declared_type
from counterfoil.sql.dialects import HAS_DUAL
from counterfoil.sql.kinds import outside_temporary_schema
from counterfoil.sql.tables import Table

_LOOSE_ARGUMENTS = ("bigquery", "clickhouse", "duckdb", "oracle", "sqlite", "trino")
"""Here a table function's argument may name a table, a model, an option, or a column that is joined later."""


def bind_relation(binder: Binder, node: exp.Expr, view: VisibleNames) -> Relation:
    """`view` holds the relations before this one, which a lateral item may use."""
    inner = node.this if isinstance(node, exp.Lateral) else node
    if isinstance(inner, QUERIES):
        lateral = inner is not node or binder.traits.implicit_lateral
        scope = binder.bind_query(binder, inner, view.ctes, view if lateral else view.outer)
        relation = _derived(node, "", scope)
    elif isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier | exp.Dot):
        relation = _named(binder, node, view)
    else:
        relation = _generated(binder, node, view)
    alias = node.args.get("alias") or inner.args.get("alias")
    if isinstance(alias, exp.TableAlias):
        if alias.this:
            relation.name = binder.traits.spell(alias.this)
        rename_fields(binder, relation, alias)
    if isinstance(inner, exp.Unnest) and (offset := inner.args.get("offset")):
        position = binder.traits.spell(offset) if isinstance(offset, exp.Expr) else "ordinality"
        relation.fields += (Field(position, INTEGER),)
    return binder.index(relation)


def table_relation(binder: Binder, node: exp.Table, ctes: Iterable[Cte] = ()) -> Relation:
    """The relation of a name that means a table, not yet indexed. `ctes` serve only as suggestions."""
    name = binder.traits.spell(node.parts[-1])
    table = find_table(binder, node)
    if table is None:
        _refuse_table(binder, node, [cte.node.alias for cte in ctes])
        return Relation(name, node, open=True)
    return relation_of(binder, table, node, name)


def relation_of(binder: Binder, table: Table, node: exp.Expr, name: str) -> Relation:
    dialect = binder.dialect
    fields = tuple([Field(column.name, declared_type(column.type, dialect), column) for column in table.columns])
    return Relation(name, node, fields, table, open=not fields)


def table_path(binder: Binder, node: exp.Table) -> list[str]:
    path = [binder.traits.spell(part) for part in node.parts]
    if isinstance(node.this, exp.Identifier) and node.this.args.get("temporary"):
        path[-1] = f"#{path[-1]}"
    return path


def find_table(binder: Binder, node: exp.Table) -> Table | None:
    path = table_path(binder, node)
    catalog, namespace = binder.statement.catalog, binder.statement.statement.namespace
    if shards := catalog.shards(path):
        # BigQuery takes the columns from the newest shard. Its keys do not hold across the others.
        return Table(path[-1], shards[-1].columns, shards[-1].namespace)
    table = namespace.find(catalog, path) or namespace.guess(catalog, path)
    if table is None and (outside := outside_temporary_schema(path, binder.dialect)) != tuple(path):
        table = catalog.find(outside)
    return table if table and binder.traits.key(table.name) == binder.traits.key(path[-1]) else None


def rename_fields(binder: Binder, relation: Relation, alias: exp.TableAlias) -> None:
    """Apply a column list, as in `AS t (a, b)`."""
    if not (names := [binder.traits.spell(_name_of(column)) for column in alias.columns]):
        return
    fields = relation.fields
    too_few = len(names) < len(fields) and binder.dialect in ("mysql", "spark", "sqlite", "trino", "tsql")
    if not relation.open and binder.dialect != "duckdb" and (len(names) > len(fields) or too_few):
        message = f"{alias.name or 'the alias'} names {len(names)} columns, but there are {len(fields)}"
        binder.refuse("alias_arity", alias, message)
    known: Sequence[Field] = () if relation.open else fields
    renamed = [Field(n, f.type, f.column, f.expression, f.source) for n, f in zip(names, known, strict=False)]
    relation.fields = (*renamed, *(Field(name) for name in names[len(renamed) :]), *fields[len(names) :])
    # A list must name all of a generator's columns, except where it may be short or names the element.
    if isinstance(relation.node, exp.Lateral | exp.Unnest) and not relation.scope:
        relation.open &= binder.dialect in ("postgres", "bigquery", "duckdb")
    if isinstance(alias.columns[0], exp.ColumnDef):
        relation.open = False


def _name_of(column: exp.Expr) -> exp.Expr:
    return column.this if isinstance(column, exp.ColumnDef) else column


def _derived(node: exp.Expr, name: str, scope: Scope | None) -> Relation:
    if scope is None:
        return Relation(name, node, open=True)
    return Relation(name, node, tuple(scope.outputs), scope=scope, open=scope.open)


def _named(binder: Binder, node: exp.Table, view: VisibleNames) -> Relation:
    first, name = node.parts[0], binder.traits.spell(node.parts[-1])
    if first is node.this:
        if cte := view.ctes.get(binder.traits.key(name)):
            return _use_of_cte(binder, node, name, cte)
        if name.lower() == "dual" and binder.dialect in HAS_DUAL and not find_table(binder, node):
            return Relation(name, node, (Field("DUMMY"),) if binder.dialect == "oracle" else ())
    elif binder.dialect in ("bigquery", "redshift") and _is_nested_array(binder, first, view):
        return Relation(name, node, open=True)
    return table_relation(binder, node, view.ctes.values())


def _use_of_cte(binder: Binder, node: exp.Table, name: str, cte: Cte) -> Relation:
    relation = _derived(node, name, cte.scope)
    relation.recursive = cte.recursive
    if cte.scope:
        reported = len(binder.bound.unresolved)
        rename_fields(binder, relation, cte.node.args["alias"])
        del binder.bound.unresolved[reported:]  # A faulty column list was reported where the CTE is defined.
    relation.open |= bool(cte.node.parent and cte.node.parent.args.get("search"))
    return relation


def _is_nested_array(binder: Binder, first: exp.Expr, view: VisibleNames | None) -> bool:
    while view and not named_relations(binder, binder.traits.key_of(first), view):
        view = view.outer
    return view is not None


def _refuse_table(binder: Binder, node: exp.Table, ctes: Sequence[str]) -> None:
    path = binder.statement.statement.namespace.paths([part.name for part in node.parts], binder.dialect)[0]
    written = ".".join(path)
    catalog = binder.statement.catalog if binder.may_suggest else ()
    namesakes = [table for table in catalog if table.name.casefold() == node.name.casefold()]
    if namesakes:
        first = namesakes[0]
        suggestion: str | None = ".".join(binder.written(part) for part in (*first.namespace, first.name))
    else:
        suggestion = binder.nearest(node.name, (*ctes, *(table.name for table in catalog)))
    several = len(namesakes) > 1 and len(path) == 1
    message = f'several schemas have a table "{written}"' if several else f'there is no table "{written}"'
    if namesakes and len(path) > len(namesakes[0].namespace) + 1:
        message += f", as the dump does not say that its tables are in {path[0]}"
    binder.refuse("unknown_table", node, message, suggestion)


def _generated(binder: Binder, node: exp.Expr, view: VisibleNames) -> Relation:
    call = node if isinstance(node, exp.Unnest) else node.this
    if not isinstance(call, exp.Func | exp.Dot):
        binder.give_up(node, f"{node.sql(binder.dialect)[:60]} is not a table or a query")
        return Relation("", node, open=True)
    for argument in _arguments(binder, call):
        bind_expression(binder, argument, view)
    fields = generated_fields(binder, node, call)
    name = (call.name if isinstance(call, exp.Anonymous) else "").lower()
    return Relation(name, node, fields or (), open=fields is None)


def _arguments(binder: Binder, call: exp.Expr) -> list[exp.Expr]:
    """The parts of a table function's call that are expressions."""
    if isinstance(call, exp.Unnest):
        return call.expressions
    if isinstance(call, exp.Explode | exp.Inline | exp.GenerateSeries) or binder.dialect == "postgres":
        return [call]
    if isinstance(call, exp.JSONTable | exp.OpenJSON):
        return [call.this]
    if isinstance(call, exp.Func) and binder.dialect not in _LOOSE_ARGUMENTS:
        return list(call.iter_expressions())
    if call.find(exp.Column):
        binder.give_up(call, f"the arguments of {call.sql(binder.dialect)[:60]} are not checked")
    return []
