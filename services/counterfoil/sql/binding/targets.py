"""The table that a write changes, and the columns that it names there."""

from collections.abc import Sequence

from sqlglot import exp

from counterfoil.sql.binding.binder import Binder, VisibleNames
from counterfoil.sql.binding.expressions import bind_expression
from counterfoil.sql.binding.model import Field, Reference, Relation, SetColumn
from counterfoil.sql.binding.relations import table_relation
from counterfoil.sql.tables import Column


def bind_target(binder: Binder, node: exp.Expr) -> Relation:
    if not isinstance(node, exp.Table) or not isinstance(node.this, exp.Identifier | exp.Dot):
        binder.give_up(node, "the target is not a table")
        return Relation("", node, open=True)
    relation = table_relation(binder, node)
    if node.alias:
        relation.name = binder.traits.spell(node.args["alias"].this)
    return binder.index(relation)


def target_column(binder: Binder, name: exp.Expr, target: Relation) -> Column | None:
    """The definition of a column that a write names. Reports it when there is none."""
    identifier = name.this if isinstance(name, exp.Column | exp.ColumnDef) else name
    if fields := target.by_name.get(binder.traits.key_of(identifier)):
        return fields[0].column
    if not target.open and name.name.lower() not in binder.traits.pseudo_columns - {"user"}:
        suggestion = binder.nearest(name.name, (field.name for field in target.fields))
        owner = target.table.name if target.table else target.name
        binder.refuse("unknown_column", name, f'{owner} has no column "{name.name}"', suggestion)
    return None


def bind_value(binder: Binder, value: exp.Expr, view: VisibleNames) -> Field:
    found = bind_expression(binder, value, view)
    return Field("", found, expression=value, source=binder.bound.reference(value))


def bind_assignments(
    binder: Binder, items: Sequence[exp.Expr], targets: Sequence[Relation], view: VisibleNames
) -> dict[Relation, list[SetColumn]]:
    """Bind a SET list. Only MySQL's has more than one possible target."""
    assignments: dict[Relation, list[SetColumn]] = {}
    for item in items:
        if not isinstance(item, exp.EQ):
            if not item.is_star:
                binder.give_up(item, f"the assignment {item.sql(binder.dialect)[:60]} is not checked")
            continue
        for name, value in _pairs(binder, item, view):
            target = _owner(binder, name, targets)
            if target and (column := target_column(binder, name, target)):
                field = target.by_name[binder.traits.key(column.name)][0]
                binder.bound.references[id(name)] = Reference(target, field, view.scope)
                assignments.setdefault(target, []).append(SetColumn(column, value, name))
    return assignments


def _pairs(binder: Binder, item: exp.EQ, view: VisibleNames) -> list[tuple[exp.Expr, Field]]:
    left, right = item.this, item.expression
    if not isinstance(left, exp.Tuple | exp.Paren):
        return [(left, bind_value(binder, right, view))]
    names = left.expressions or [left.this]
    if isinstance(right, exp.Subquery):
        scope = binder.bind_query(binder, right, view.ctes, view)
        values = [Field("") for _ in names] if scope.open else scope.outputs
    else:
        is_row = isinstance(right, exp.Tuple) or right.name.upper() == "ROW"
        values = [bind_value(binder, value, view) for value in (right.expressions if is_row else [right])]
    if len(values) != len(names):
        binder.refuse("update_arity", item, f"SET names {len(names)} columns, but gives {len(values)} values")
    return list(zip(names, values, strict=False))


def _owner(binder: Binder, name: exp.Expr, targets: Sequence[Relation]) -> Relation | None:
    """Returns None when the assignment is to part of a column, or is faulty."""
    if not isinstance(name, exp.Column):
        if not isinstance(name, exp.Dot | exp.Bracket | exp.Parameter):
            binder.refuse("syntax", name, "SET needs a column before each =")
        return None
    traits = binder.traits
    if name.table:
        qualifier = traits.key_of(name.args["table"])
        if any(traits.key_of(part) in target.by_name for target in targets for part in name.parts[:-1]) and (
            binder.dialect == "postgres" or all(traits.key(target.name) != qualifier for target in targets)
        ):
            return None
        owners = [target for target in targets if traits.key(target.name) == qualifier]
        if binder.dialect in ("postgres", "sqlite"):
            message = f"SET takes a bare column name, without {name.table}."
            binder.refuse("unknown_column", name, message.removesuffix("."), name.this.sql(binder.dialect))
        elif not owners and binder.dialect != "tsql":
            binder.refuse("unknown_qualifier", name, f'"{name.table}" is not the table that this statement changes')
        else:
            return (owners or targets)[0]
        return None
    owners = [target for target in targets if traits.key_of(name.this) in target.by_name and target.table]
    if len(owners) > 1:
        message = f'column "{name.name}" is ambiguous: it is in {" and ".join(owner.name for owner in owners)}'
        binder.refuse("ambiguous_column", name, message, f"{owners[0].name}.{name.name}")
    return (owners or [target for target in targets if target.open] or targets)[0]
