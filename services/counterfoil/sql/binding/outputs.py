"""Bind a select list or a RETURNING list, expanding its stars."""

from collections.abc import Sequence

from sqlglot import exp

from counterfoil.sql.binding.aggregates import bare_call
from counterfoil.sql.binding.binder import Binder, VisibleNames
from counterfoil.sql.binding.columns import is_element, matching_columns, named_relations, outwards, refuse_qualifier
from counterfoil.sql.binding.expressions import bind_expression
from counterfoil.sql.binding.generators import exploded_fields
from counterfoil.sql.binding.joins import visible_columns
from counterfoil.sql.binding.model import Field, Reference, Relation

MAX_OUTPUTS = 10_000
"""More than engines allow. Stars over stars could otherwise double the columns at each step."""
_TIME_WINDOWS = ("window", "session_window")
_MANY_COLUMNS = (exp.Columns, exp.Apply)
_GENERATORS = ("stack", "json_tuple", "parse_url_tuple", "inline_outer", "untuple")


def bind_outputs(binder: Binder, items: Sequence[exp.Expr], view: VisibleNames) -> None:
    scope = view.scope
    for item in items:
        for output in _outputs(binder, item, view):
            scope.outputs.append(output)
            if output.name:
                view.aliases.setdefault(binder.traits.key(output.name), []).append(output)
        if len(scope.outputs) > MAX_OUTPUTS:
            binder.give_up(item, f"a query has more than {MAX_OUTPUTS:,} columns")
            scope.outputs, scope.open = [], True
            return


def _outputs(binder: Binder, item: exp.Expr, view: VisibleNames) -> Sequence[Field]:
    if isinstance(item, exp.Star):
        if not view.scope.relations and isinstance(view.scope.node, exp.Select) and binder.dialect != "clickhouse":
            binder.refuse("unknown_table", item, "SELECT * needs a FROM clause")
        view.scope.open |= any(relation.open for relation in view.relations)
        return _modified(binder, item, _passed_on(binder, visible_columns(binder, view)), view)
    if isinstance(item, exp.Column) and isinstance(item.this, exp.Star):
        return _modified(binder, item.this, _qualified_star(binder, item, view), view)
    value = item.this if isinstance(item, exp.Alias | exp.Aliases) else item
    if _is_pattern(binder, value):
        return _unknown_columns(binder, item, view)
    found = binder.bound.types[id(item)] = bind_expression(binder, value, view)
    if isinstance(item, exp.Aliases):
        return [Field(binder.traits.spell(name), expression=value) for name in item.expressions]
    if value is item and _may_be_many(binder, value):
        return exploded_fields(binder, value) or _unknown_columns(binder, item, view)
    name = binder.traits.spell(item.args["alias"]) if value is not item else _implicit_name(binder, value)
    return [Field(name, found, expression=value, source=_source(binder, value))]


def _is_pattern(binder: Binder, value: exp.Expr) -> bool:
    """Whether this is DuckDB's COLUMNS(...), or the regular expression with which Hive leaves columns out."""
    if binder.dialect in ("hive", "spark"):
        return isinstance(value, exp.Column) and value.name.endswith((".+", ".*"))
    return binder.dialect in ("duckdb", "clickhouse") and value.find(*_MANY_COLUMNS) is not None


def _source(binder: Binder, value: exp.Expr) -> Reference | None:
    while isinstance(value, exp.Paren):
        value = value.this
    reference = binder.bound.reference(value)
    if reference is None or binder.traits.key(reference.field.name) != binder.traits.key_of(value.this):
        return None  # A struct's member is not its column.
    return reference


def _may_be_many(binder: Binder, value: exp.Expr) -> bool:
    if isinstance(value, exp.Explode | exp.Inline):
        return binder.dialect in ("spark", "hive", "duckdb")
    if isinstance(value, exp.QueryTransform):
        return True
    if isinstance(value, exp.Dot):
        return isinstance(value.expression, exp.Star)
    return (
        isinstance(value, exp.Func) and (value.name if isinstance(value, exp.Anonymous) else value.key) in _GENERATORS
    )


def _unknown_columns(binder: Binder, item: exp.Expr, view: VisibleNames) -> Sequence[Field]:
    binder.give_up(item, f"the columns of {item.sql(binder.dialect)[:60]} are not known")
    view.scope.open = True
    return ()


def _implicit_name(binder: Binder, value: exp.Expr) -> str:
    while isinstance(value, exp.Paren) or (binder.dialect == "postgres" and _keeps_name(value)):
        value = value.this
    if isinstance(value, exp.Column):
        return binder.traits.spell(value.this)
    if isinstance(value, exp.Dot) and isinstance(value.expression, exp.Identifier):
        return binder.traits.spell(value.expression)
    if binder.dialect in ("spark", "hive") and isinstance(value, exp.Cast) and isinstance(value.this, exp.Column):
        return value.this.name
    if binder.dialect == "spark" and isinstance(value, exp.Anonymous) and value.name.lower() in _TIME_WINDOWS:
        return value.name
    if binder.dialect == "mysql" and value.is_string:
        return value.name
    if binder.dialect not in ("postgres", "redshift"):
        return ""
    if (scope := binder.bound.scope_of(value)) and scope.outputs:
        return scope.outputs[0].name
    call = bare_call(value)
    return binder.function_name(call) if isinstance(call, exp.Func) else ""


def _keeps_name(value: exp.Expr) -> bool:
    return isinstance(value, exp.Cast | exp.Window | exp.Bracket | exp.Collate)


def _qualified_star(binder: Binder, item: exp.Column, view: VisibleNames) -> list[Field]:
    key = binder.traits.key_of(item.args["table"])
    owner: VisibleNames | None = view
    while owner and not named_relations(binder, key, owner):
        owner = owner.outer
    if owner:
        relations = named_relations(binder, key, owner)
        view.scope.open |= any(relation.open for relation in relations)
        return _passed_on(binder, [Reference(each, field, owner.scope) for each in relations for field in each.fields])
    # The struct may be an outer query's, as in `(SELECT AS STRUCT payload.* EXCEPT (email))`.
    views = list(outwards(view)) if binder.traits.structs else [view]
    holders = [column for each in views for column in matching_columns(key, each)] if binder.traits.structs else []
    if item.db:
        holders = [each for each in holders if each.relation and _is_called(each.relation, item.db)]
    if holders and holders[0].field.type.fields:
        return [Field(name, member, expression=item) for name, member in holders[0].field.type.fields]
    if (
        holders
        or (binder.traits.structs and item.db)
        or any(relation.open for each in views for relation in each.relations)
    ):
        _unknown_columns(binder, item, view)
    else:
        refuse_qualifier(binder, item, view)
        view.scope.open = True
    return []


def _is_called(relation: Relation, name: str) -> bool:
    """BigQuery's `UNNEST(...) AS name` gives the name to the element, which is the relation's first field."""
    own = relation.fields[0].name if isinstance(relation.node, exp.Unnest) else ""
    return name.casefold() in (relation.name.casefold(), own.casefold())


def _may_be_struct(element: Reference) -> bool:
    return bool(element.field.type.fields) or (element.relation is not None and element.relation.open)


def _passed_on(binder: Binder, columns: list[Reference]) -> list[Field]:
    if binder.dialect == "clickhouse":
        columns = [each for each in columns if not (each.field.column and each.field.column.generated)]
    if binder.dialect == "bigquery":  # A star gives the members of an unnested struct, and not the struct as well.
        columns = [each for each in columns if not (is_element(each) and _may_be_struct(each))]
    return [Field(column.field.name, column.field.type, source=column) for column in columns]


def _modified(binder: Binder, star: exp.Expr, outputs: list[Field], view: VisibleNames) -> Sequence[Field]:
    """A star's columns after its EXCEPT, REPLACE and RENAME."""
    if not any(star.args.values()):
        return outputs
    if star.args.get("ilike"):
        return _unknown_columns(binder, star, view)
    key = binder.traits.key
    for name in star.args.get("except_") or ():
        column = name if isinstance(name, exp.Column) else None
        if column and column.table:
            bind_expression(binder, column, view)
            dropped = binder.bound.reference(column)
            outputs = [o for o in outputs if o.source != dropped or key(o.name) != key(name.name)]
            continue
        kept = [output for output in outputs if output.name.casefold() != name.name.casefold()]
        if len(kept) == len(outputs) and not view.scope.open and binder.dialect != "clickhouse":
            suggestion = binder.nearest(name.name, (output.name for output in outputs))
            binder.refuse("unknown_column", name, f'the star has no column "{name.name}" to leave out', suggestion)
        outputs = kept
    changes = [each for key in ("replace", "rename") for each in star.args.get(key) or ()]
    if not all(isinstance(each, exp.Alias) for each in changes):
        return _unknown_columns(binder, star, view)
    for alias in star.args.get("replace") or ():
        found = bind_expression(binder, alias.this, view)
        replaced = binder.traits.key_of(alias.args["alias"])
        outputs = [Field(o.name, found, expression=alias.this) if key(o.name) == replaced else o for o in outputs]
    for alias in star.args.get("rename") or ():
        for output in outputs:
            if output.name.casefold() == alias.this.name.casefold():
                output.name = binder.traits.spell(alias.args["alias"])
    return outputs
