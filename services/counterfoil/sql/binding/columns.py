"""Resolve one column name."""

import re
from collections.abc import Iterator, Sequence

from sqlglot import exp

from counterfoil.sql.binding.aggregates import enclosing_aggregate
from counterfoil.sql.binding.binder import Binder, VisibleNames
from counterfoil.sql.binding.model import Reference, Relation
from counterfoil.sql.binding.types import QUOTED, UNKNOWN, Type

_DATE_PARTS = frozenset(
    """year years yy yyyy quarter qq month months mm mon week weeks wk ww isoweek isoyear day days dd d dayofweek
    dayofyear dow doy weekday hour hours hh minute minutes mi second seconds ss millisecond ms microsecond
    nanosecond epoch date time datetime""".split()  # noqa: SIM905
)
_SPARK_STRUCTS = ("_metadata", "session_window", "window")
_MADE_UP_NAME = re.compile(r"\W|^(_c(ol)?\d+|f\d+_)$")
"""What engines call an output that has no alias: its own text, or its number."""


def resolve_column(binder: Binder, node: exp.Column, view: VisibleNames) -> Type:
    """Record what the name means, or why it means nothing, and return its type."""
    parts: Sequence[exp.Expr] = node.parts if node.args.get("table") else (node.this,)
    if not all(isinstance(part, exp.Identifier) for part in parts):
        return UNKNOWN
    keys = [binder.traits.key_of(part) for part in parts]
    found = _qualified(binder, node, keys, view) if len(keys) > 1 else _bare(binder, node, keys[0], view)
    return _unresolved(binder, node, view) if found is None else found


def matching_columns(key: str, view: VisibleNames) -> list[Reference]:
    matches = [
        Reference(relation, field, view.scope) for relation in view.relations for field in relation.by_name.get(key, ())
    ]
    return [match for match in matches if match not in view.merged] if view.merged else matches


def named_relations(binder: Binder, key: str, view: VisibleNames) -> list[Relation]:
    return [relation for relation in view.relations if binder.traits.key(relation.name) == key]


def member_type(binder: Binder, node: exp.Expr, holder: Type, names: Sequence[str]) -> Type:
    """The type of `holder.name.name...`."""
    for name in names:
        if holder.kind != "struct" or not holder.fields:
            return UNKNOWN
        members = {member.casefold(): kind for member, kind in holder.fields}
        if name.casefold() not in members:
            suggestion = binder.nearest(name, (member for member, _ in holder.fields))
            binder.refuse("unknown_column", node, f'the struct has no member "{name}"', suggestion)
            return UNKNOWN
        holder = members[name.casefold()]
    return holder


def outwards(view: VisibleNames | None) -> Iterator[VisibleNames]:
    while view:
        yield view
        view = view.outer


def _bare(binder: Binder, node: exp.Column, key: str, start: VisibleNames) -> Type | None:
    for view in outwards(start):
        matches = matching_columns(key, view)
        if key in view.aliases and _sees_aliases(binder, node, view, start) and _alias_wins(node, key, matches, view):
            matches = [Reference(None, view.aliases[key][0], view.scope)]
        if matches:
            return _choose(binder, node, matches)
        if _may_hold_more(binder, node, view.relations):
            return UNKNOWN
    return None


def _sees_aliases(binder: Binder, node: exp.Column, view: VisibleNames, start: VisibleNames) -> bool:
    if view.clause in binder.traits.aliases_in:
        return True
    # MySQL lets a subquery or a window in the select list use the aliases before it.
    in_select = binder.dialect == "mysql" and view.clause == "select"
    return in_select and (view is not start or node.find_ancestor(exp.Window) is not None)


def _alias_wins(node: exp.Column, key: str, inputs: list[Reference], view: VisibleNames) -> bool:
    if not inputs:
        return True
    if view.clause not in ("group", "having", "order"):
        return False
    if len(inputs) > 1:
        return True
    if view.clause == "group" or view.aliases[key][0].source == inputs[0] or inputs[0] in view.scope.group_by:
        return False
    return view.scope.is_grouped and enclosing_aggregate(node) is None


def _qualified(binder: Binder, node: exp.Column, keys: list[str], start: VisibleNames) -> Type | None:
    lacking: tuple[Relation, int] | None = None
    for view in outwards(start):
        for at in range(len(keys) - 1, 0, -1):
            relations = named_relations(binder, keys[at - 1], view)
            if at > 1:
                relations = [relation for relation in relations if _is_in_schema(relation, keys[at - 2])]
            matches = [Reference(r, field, view.scope) for r in relations for field in r.by_name.get(keys[at], ())]
            if len(matches) > 1:
                matches = [match for match in matches if match not in view.merged] or matches
            if matches:
                return member_type(binder, node, _choose(binder, node, matches), keys[at + 1 :])
            if _may_hold_more(binder, node, relations):
                return UNKNOWN
            if relations and not lacking:
                lacking = relations[0], at
        if binder.traits.structs and (found := _member_of_column(binder, node, keys, view, bool(lacking))):
            return found
        if lacking and binder.dialect in ("postgres", "tsql"):
            break
    if lacking and not _is_pseudo_column(binder, node):
        _refuse_column(binder, node, node.parts[lacking[1]].name, [lacking[0]], start)
        return UNKNOWN
    return None


def _member_of_column(
    binder: Binder, node: exp.Column, keys: list[str], view: VisibleNames, is_relation: bool
) -> Type | None:
    # ClickHouse stores a Nested column as one column for each member, with a dot in its name.
    if dotted := matching_columns(".".join(keys), view):
        return _choose(binder, node, dotted)
    matches = matching_columns(keys[0], view) or [
        Reference(None, alias, view.scope) for alias in view.aliases.get(keys[0], ())[:1]
    ]
    if matches and matches[0].field.type.kind in ("unknown", "struct", "array", "map", "json"):
        return member_type(binder, node, _choose(binder, node, matches), keys[1:])
    return UNKNOWN if not is_relation and _may_hold_more(binder, node, view.relations) else None


def _is_in_schema(relation: Relation, schema: str) -> bool:
    if relation.table is None:
        return relation.open
    return not relation.table.namespace or relation.table.namespace[-1].casefold() == schema.casefold()


def _choose(binder: Binder, node: exp.Column, matches: list[Reference]) -> Type:
    if len(matches) > 1 and binder.dialect == "bigquery":
        # The name that UNNEST gives its elements wins over a column, as in `UNNEST(goods) AS goods`.
        matches = [match for match in matches if is_element(match)] or matches
    if len(matches) > 1 and _is_ambiguous(binder, matches):
        owners = list(dict.fromkeys(match.relation.name for match in matches if match.relation))
        name = node.this.sql(binder.dialect)
        if len(owners) > 1 and all(owners):
            message = f'column "{node.name}" is ambiguous: it is in {" and ".join(owners)}'
            binder.refuse("ambiguous_column", node, message, f"{binder.written(owners[0])}.{name}")
        else:
            message = f'column "{node.name}" is ambiguous: several columns have that name, so give each an alias'
            binder.refuse("ambiguous_column", node, message)
        return UNKNOWN
    binder.bound.references[id(node)] = matches[0]
    return matches[0].field.type


def is_element(match: Reference) -> bool:
    """Whether it is the column that UNNEST makes of each element of an array."""
    relation = match.relation
    return relation is not None and isinstance(relation.node, exp.Unnest) and match.field is relation.fields[0]


def _is_ambiguous(binder: Binder, matches: list[Reference]) -> bool:
    if binder.traits.first_namesake_wins:
        return False
    if any(match.relation is not matches[0].relation for match in matches):
        return True
    if binder.dialect == "spark":
        return any(not match.field.source or match.field.source != matches[0].field.source for match in matches)
    # These two rename a subquery's repeated columns.
    return binder.dialect not in ("sqlite", "duckdb")


def _may_hold_more(binder: Binder, node: exp.Column, relations: Sequence[Relation]) -> bool:
    for relation in relations:
        if relation.open or _may_be_made_up(binder, node.name, relation):
            if not binder.bound.unresolved:
                binder.give_up(node, f"the columns of {relation.name or 'a relation in FROM'} are not known")
            return True
    return False


def _may_be_made_up(binder: Binder, name: str, relation: Relation) -> bool:
    if binder.dialect == "duckdb" and (numbered := re.fullmatch(r"(.*)_\d+", name)):
        return len(relation.by_name.get(binder.traits.key(numbered[1]), ())) > 1  # The second `id` becomes `id_1`.
    return "" in relation.by_name and bool(_MADE_UP_NAME.search(name))


def _is_pseudo_column(binder: Binder, node: exp.Column) -> bool:
    return node.name.lower() in binder.traits.pseudo_columns


def _unresolved(binder: Binder, node: exp.Column, view: VisibleNames) -> Type:
    if _is_pseudo_column(binder, node) or (binder.dialect == "spark" and node.parts[0].name.lower() in _SPARK_STRUCTS):
        return UNKNOWN
    if variable := binder.declared.variables.get(node.parts[0].name.lower()):
        return member_type(binder, node, variable, [part.name for part in node.parts[1:]])
    if node.table:
        refuse_qualifier(binder, node, view)
    elif binder.dialect == "sqlite" and node.this.quoted:
        # SQLite reads a double-quoted name that matches no column as a string.
        return QUOTED
    elif not _is_other_than_column(binder, node, view):
        _refuse_column(binder, node, node.name, [r for each in outwards(view) for r in each.relations], view)
    return UNKNOWN


def _is_other_than_column(binder: Binder, node: exp.Column, view: VisibleNames) -> bool:
    """Whether the name is a keyword, a whole row, or an alias that the dialect lets one use before it is bound."""
    traits, key = binder.traits, binder.traits.key_of(node.this)
    word = "" if node.this.quoted else node.name.lower()
    if word == "default" or word.startswith(("@", "$", ":")):
        return True
    if word in _DATE_PARTS and isinstance(node.parent, exp.Func) and _takes_date_part(binder, node.parent):
        return True
    if binder.dialect == "duckdb" and node.find_ancestor(exp.Comprehension):
        return True
    for each in outwards(view):
        if traits.rows_as_values and named_relations(binder, key, each):
            return True
        if binder.dialect == "clickhouse" or (each.clause == "on" and "on" in traits.aliases_in):
            aliases = each.scope.node.find_all(exp.Alias)
            if key in each.ctes or any(traits.key_of(alias.args["alias"]) == key for alias in aliases):
                return True
    return False


def _takes_date_part(binder: Binder, call: exp.Func) -> bool:
    if binder.dialect in ("postgres", "sqlite", "duckdb", "trino"):
        return False
    name = (call.name if isinstance(call, exp.Anonymous) else call.key).lower()
    return any(word in name for word in ("date", "time", "extract", "trunc", "last", "format"))


def refuse_qualifier(binder: Binder, node: exp.Column, view: VisibleNames) -> None:
    qualifier = node.table
    relations = [relation for each in outwards(view) for relation in each.scope.relations]
    renamed = [r for r in relations if r.table and r.table.name.casefold() == qualifier.casefold() and r.name]
    message = f'"{qualifier}" is not a table or alias in this FROM clause'
    suggestion = None
    if any(binder.traits.key(r.name) == binder.traits.key_of(node.args["table"]) for r in relations) and not node.db:
        message = f'"{qualifier}" cannot be used here: it is joined later, after a comma, or needs LATERAL'
    elif renamed:
        message, suggestion = f'"{qualifier}" has an alias here, which hides its name', binder.written(renamed[0].name)
    else:
        suggestion = binder.nearest(qualifier, (relation.name for relation in relations))
    binder.refuse("unknown_qualifier", node, message, suggestion)


def _refuse_column(binder: Binder, node: exp.Column, name: str, searched: list[Relation], view: VisibleNames) -> None:
    labels = list(dict.fromkeys(r.table.name if r.table else r.name or "the subquery" for r in searched))
    message = f'there is no column "{name}"'
    if labels:
        owners = f"{labels[0]} has" if len(labels) == 1 else f"{', '.join(labels[:6])} have"
        message = f'{owners} no column "{name}"'
    key = binder.traits.key_of(node.this)
    elsewhere = [r for r in view.relations if key in r.by_name and r.name and r not in searched]
    if elsewhere:
        suggestion: str | None = f"{binder.written(elsewhere[0].name)}.{node.this.sql(binder.dialect)}"
    elif not node.table and key in view.aliases:
        message += ", and an output alias cannot be used here; repeat its expression or wrap the query in a subquery"
        suggestion = None
    else:
        suggestion = binder.nearest(name, (field.name for relation in searched for field in relation.fields))
        if not suggestion and not node.table and node.this.quoted and binder.dialect in ("postgres", "duckdb"):
            message += "; if it is text, write it in single quotes"
    binder.refuse("unknown_column", node, message, suggestion)
