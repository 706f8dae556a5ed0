"""Bind a FROM clause: its relations in order, and how each joins those before it."""

from collections.abc import Sequence

from sqlglot import exp

from counterfoil.sql.binding.binder import Binder, VisibleNames
from counterfoil.sql.binding.columns import matching_columns, named_relations
from counterfoil.sql.binding.expressions import bind_expression
from counterfoil.sql.binding.model import Field, JoinKind, Reference, Relation
from counterfoil.sql.binding.relations import bind_relation
from counterfoil.sql.binding.types import UNKNOWN

_KINDS: dict[str, JoinKind] = {"SEMI": "semi", "ANTI": "anti", "LEFT": "left", "RIGHT": "right", "FULL": "full"}


def bind_from(
    binder: Binder,
    first: exp.Expr,
    view: VisibleNames,
    joins: Sequence[exp.Join] = (),
    laterals: Sequence[exp.Expr] = (),
) -> None:
    """Add the relations to the scope, and to `view`."""
    start = len(view.relations)
    _add_item(binder, first, view)
    if start:
        view.relations[start].join = "cross"
    # The tree does not say whether a lateral view came before a join or after it, so each goes as early as it can.
    waiting = list(laterals)
    for join in joins:
        while waiting and _is_ready(binder, waiting[0], view):
            _add_lateral(binder, waiting.pop(0), view)
        start = _add_join(binder, join, view, start)
    for lateral in waiting:
        _add_lateral(binder, lateral, view)


def visible_columns(binder: Binder, view: VisibleNames) -> list[Reference]:
    """What a star stands for."""
    columns: list[Reference] = []
    for relation in view.relations:
        columns += [Reference(relation, field, view.scope) for field in relation.fields]
        if relation.using and binder.traits.using_first:
            shared = dict.fromkeys(side for pair in relation.using for side in pair)
            columns = [*shared, *(column for column in columns if column not in shared)]
    return [column for column in columns if column not in view.merged] if view.merged else columns


def _add_item(binder: Binder, node: exp.Expr, view: VisibleNames) -> None:
    if isinstance(node, exp.Final):
        node = node.this
    if _is_parenthesised_join(node):
        start = len(view.relations)
        _add_item(binder, node.this, view)
        if node.alias:
            _collapse(binder, node, view, start)
    else:
        _add(binder, bind_relation(binder, node, view), view)
    _apply_pivots(binder, node, view)
    start = len(view.relations) - 1 if not _is_parenthesised_join(node) else 0
    for join in node.args.get("joins") or ():
        start = _add_join(binder, join, view, start)
    for lateral in node.args.get("laterals") or ():
        _add_lateral(binder, lateral, view)


def _is_parenthesised_join(node: exp.Expr) -> bool:
    if not isinstance(node, exp.Subquery):
        return False
    inner = node.this
    if isinstance(inner, exp.Subquery):
        return bool(inner.args.get("joins") or inner.alias) or _is_parenthesised_join(inner)
    return isinstance(inner, exp.Table | exp.Unnest | exp.Lateral)


def _add(binder: Binder, relation: Relation, view: VisibleNames) -> None:
    if relation.name and not binder.traits.repeated_aliases:
        for other in named_relations(binder, binder.traits.key(relation.name), view):
            if other.name == relation.name and not _are_in_different_schemas(other, relation):
                message = f'"{relation.name}" names two relations in this FROM clause; give one another alias'
                binder.refuse("duplicate_alias", relation.node, message)
                break
    view.scope.relations.append(relation)
    if view.relations is not view.scope.relations:
        view.relations.append(relation)


def _are_in_different_schemas(one: Relation, other: Relation) -> bool:
    return one.node.text("db") != other.node.text("db") and one.table is not other.table


def _collapse(binder: Binder, node: exp.Expr, view: VisibleNames, start: int) -> None:
    """`(a JOIN b) AS c` offers the columns of both under one name."""
    name = binder.traits.spell(node.args["alias"].this)
    for relation in view.relations[start:]:
        relation.name = name
        relation.open |= bool(node.alias_column_names)


def _apply_pivots(binder: Binder, node: exp.Expr, view: VisibleNames) -> None:
    for pivot in node.args.get("pivots") or ():
        binder.give_up(pivot, "the columns that PIVOT and UNPIVOT produce are not checked")
        name = binder.traits.spell(pivot.args["alias"].this) if pivot.alias else view.relations[-1].name
        view.scope.relations.append(pivoted := Relation(name, pivot, open=True, join="cross"))
        view.relations = [*view.relations[:-1], pivoted]


def _is_ready(binder: Binder, lateral: exp.Expr, view: VisibleNames) -> bool:
    keys = (binder.traits.key_of(column.parts[0]) for column in lateral.find_all(exp.Column))
    return all(named_relations(binder, key, view) or matching_columns(key, view) for key in keys)


def _add_lateral(binder: Binder, lateral: exp.Expr, view: VisibleNames) -> None:
    relation = bind_relation(binder, lateral, view)
    relation.optional = bool(lateral.args.get("outer"))
    relation.join = "left" if relation.optional else "cross"
    _add(binder, relation, view)


def _add_join(binder: Binder, join: exp.Join, view: VisibleNames, start: int) -> int:
    """Returns where the operands of the next join start, which a comma may move."""
    if join.kind == "ARRAY":
        _add_array_join(binder, join, view)
        return start
    split = len(view.relations)
    _add_item(binder, join.this, view)
    left, right = view.relations[start:split], view.relations[split:]
    relation, kind = right[0], _kind(join)
    relation.join, relation.join_node, relation.condition = kind, join, join.args.get("on")
    for each in (*(left if kind in ("right", "full") else ()), *(right if kind in ("left", "full") else ())):
        each.optional = True
    if join.args.get("using") or join.method == "NATURAL":
        relation.using = _merge(binder, join, view.at("on", left), view.at("on", right))
    for condition in (relation.condition, join.args.get("match_condition")):
        if condition:
            bind_expression(binder, condition, _condition_view(binder, join, view, [*left, *right]))
    if kind in ("semi", "anti") and binder.dialect != "clickhouse":
        view.relations = [*view.relations[:start], *right] if join.side == "RIGHT" else view.relations[:split]
    _apply_pivots(binder, join, view)
    is_comma = kind == "cross" and binder.traits.comma_binds_last and binder.follows_comma(join.this)
    return split if is_comma else start


def _condition_view(binder: Binder, join: exp.Join, view: VisibleNames, operands: list[Relation]) -> VisibleNames:
    if binder.dialect != "sqlite" or join.parent is None or join is join.parent.args["joins"][-1]:
        return view.at("on", operands)
    # SQLite lets a condition use tables that are joined later.
    later = [Relation(each.this.alias_or_name, each.this, open=True) for each in join.parent.args["joins"]]
    return VisibleNames(
        view.scope, view.ctes, view.at("on", later[(join.index or 0) + 1 :]), operands, "on", view.merged
    )


def _kind(join: exp.Join) -> JoinKind:
    if kind := _KINDS.get(join.kind) or _KINDS.get(join.side):
        return kind
    if isinstance(join.this, exp.Lateral) and join.this.args.get("cross_apply") is False:
        return "left"
    return "inner" if join.args.get("on") or join.args.get("using") or join.method == "NATURAL" else "cross"


def _merge(
    binder: Binder, join: exp.Join, left: VisibleNames, right: VisibleNames
) -> tuple[tuple[Reference, Reference], ...]:
    traits = binder.traits
    names = {
        traits.key_of(name.this if isinstance(name, exp.Column) else name): name
        for name in join.args.get("using") or ()
    }
    if not names:
        keys = (traits.key(column.field.name) for column in visible_columns(binder, left))
        names = {key: join for key in keys if matching_columns(key, right)}
    pairs = []
    for key, node in names.items():
        earlier, own = _side(binder, key, node, left), _side(binder, key, node, right)
        if earlier and own:
            pairs.append((earlier, own))
            left.merged.add(earlier if join.side == "RIGHT" else own)
    return tuple(pairs)


def _side(binder: Binder, key: str, node: exp.Expr, view: VisibleNames) -> Reference | None:
    matches = matching_columns(key, view)
    if len(matches) > 1 and binder.dialect in ("postgres", "mysql"):
        binder.refuse("ambiguous_column", node, f'one side of the join has several columns "{key}"; join with ON')
    elif not matches and not any(relation.open for relation in view.relations):
        owners = ", ".join(relation.name or "the subquery" for relation in view.relations)
        suggestion = binder.nearest(key, (field.name for relation in view.relations for field in relation.fields))
        binder.refuse("unknown_column", node, f'USING names "{node.name}", which is not in {owners}', suggestion)
    return matches[0] if matches else None


def _add_array_join(binder: Binder, join: exp.Join, view: VisibleNames) -> None:
    fields = []
    for item in (join.this, *join.expressions):
        array = item.unalias()
        element = UNKNOWN if isinstance(array, exp.Table) else bind_expression(binder, array, view).element or UNKNOWN
        fields.append(Field(item.alias_or_name, element))
    _add(binder, binder.index(Relation("", join, tuple(fields), join="cross", join_node=join)), view)
