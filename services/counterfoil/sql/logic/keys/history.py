"""History tables. DDL cannot say that an entity's periods never overlap, so that is taken from convention."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sqlglot import exp

from counterfoil.sql.binding.model import Relation
from counterfoil.sql.logic.keys.block import Block
from counterfoil.sql.logic.keys.dependencies import Facts, together
from counterfoil.sql.logic.syntax import bare, conjuncts, label, null_tested, ordering, sides
from counterfoil.sql.tables import Table

_TIME = r"_?(date|dt|day|time|ts|at|on|timestamp|datetime)"
_PERIOD = r"(dbt_|dw_|scd_|row_|record_|sys_|_+)?(valid|effective|eff|active|rec|version|dw|scd|row)_?"
START = re.compile(rf"{_PERIOD}(from|start|begin|since)({_TIME})?$|^((start|begin|from|effective|eff){_TIME})$", re.I)
END = re.compile(rf"{_PERIOD}(to|end|until|thru|through)({_TIME})?$|^((end|to|expiry|expiration|exp){_TIME})$", re.I)
CURRENT = re.compile(r"(^|_)(is_?)?(current|latest|curr|cur)(_?(flag|flg|ind|indicator|row|record|version))?$", re.I)
_ACTIVE = re.compile(r"(is_?)?(active|valid)(_?(flag|flg|ind))?", re.I)
_LAST_DAY = re.compile(r"(dw_)?end_?(date|dt|day)", re.I)
_IDENTIFIER = re.compile(r"(.*?)_?(id|key|code|no|number|nk|bk)", re.I)
_TRUE = frozenset({"true", "1", "y", "yes", "t", "current", "active"})


class _Bound(NamedTuple):
    """A comparison of a moment with one end of a relation's period."""

    relation: Relation
    column: exp.Column
    moment: exp.Expr
    is_strict: bool
    node: exp.Expr


def is_history(table: Table) -> bool:
    names = [column.name for column in table.columns]
    has_start, has_end = any(map(START.search, names)), any(map(END.search, names))
    return has_start and (has_end or any(map(CURRENT.search, names)))


def assume_valid_then(block: Block, conditions: list[exp.Expr], when: Facts) -> None:
    """A half-open validity range picks one version of an entity."""
    starts, ends = _bounds(block, conditions)
    for start in starts:
        for end in ends:
            if _is_half_open(block, start, end):
                _assume_range(block, start, end, conditions, when)


def assume_current(block: Block, condition: exp.Expr, when: Facts) -> None:
    """An entity has one current version."""
    for column in _current_marks(condition):
        cell = block.value(column).cell
        if cell and _marks_current(cell.table, column.name) and _assume_entity(block, column, when):
            block.conventions.append((condition, cell.table.name))


def _is_half_open(block: Block, start: _Bound, end: _Bound) -> bool:
    if end.relation is not start.relation or end.column.name == start.column.name:
        return False
    is_one_moment = block.value(start.moment).attribute == block.value(end.moment).attribute
    is_outside = start.relation not in block.relations_used(start.moment)
    return is_one_moment and is_outside and (start.is_strict or end.is_strict or _ends_the_day_before(block, end))


def _ends_the_day_before(block: Block, end: _Bound) -> bool:
    """The zipper tables of Hive warehouses hold a period's last day in `end_date`, and not the next one's first."""
    is_daily = block.bound.type_of(end.column).kind in ("text", "date")
    return block.bound.script.dialect in ("hive", "spark") and is_daily and bool(_LAST_DAY.fullmatch(end.column.name))


def _bounds(block: Block, conditions: list[exp.Expr]) -> tuple[list[_Bound], list[_Bound]]:
    starts: list[_Bound] = []
    ends: list[_Bound] = []
    for condition in conditions:
        for smaller, larger, is_strict in _orderings(condition):
            for found, edge, moment in (starts, smaller, larger), (ends, larger, smaller):
                column, is_shifted = _edge(edge)
                reference = block.bound.reference(column) if column else None
                if column and reference and reference.relation in block.placed:
                    found.append(_Bound(reference.relation, column, moment, is_strict or is_shifted, condition))
    return starts, ends


def _orderings(condition: exp.Expr) -> Iterator[tuple[exp.Expr, exp.Expr, bool]]:
    options = conjuncts(condition, exp.Or)
    tests = [option for option in options if not (null_tested(option) or any(_current_marks(option)))]
    if len(tests) != 1:
        return
    if isinstance(test := tests[0], exp.Between):
        yield bare(test.args["low"]), bare(test.this), False
        yield bare(test.this), bare(test.args["high"]), False
    elif isinstance(test, exp.ArrayContainsAll) and _is_half_open_range(period := bare(test.this)):
        yield bare(period.expressions[0]), bare(test.expression), False
        yield bare(test.expression), bare(period.expressions[1]), True
    elif compared := ordering(test):
        yield compared


def _is_half_open_range(node: exp.Expr) -> bool:
    if not (isinstance(node, exp.Anonymous) and node.name.lower() in ("daterange", "tsrange", "tstzrange")):
        return False
    return len(node.expressions) > 1 and [ends.name for ends in node.expressions[2:]] in ([], ["[)"], ["(]"])


def _edge(node: exp.Expr) -> tuple[exp.Column | None, bool]:
    """The column in `COALESCE(valid_to, ...)`, and whether it is moved, as in `valid_to - 1`."""
    is_shifted = False
    while isinstance(node, (exp.Coalesce, exp.Cast, exp.Paren, exp.Date, exp.TsOrDsToDate, exp.Sub, exp.DateSub)):
        is_shifted = is_shifted or isinstance(node, (exp.Sub, exp.DateSub))
        node = node.this
    return node if isinstance(node, exp.Column) else None, is_shifted


def _assume_range(block: Block, start: _Bound, end: _Bound, conditions: list[exp.Expr], when: Facts) -> None:
    entity, moment = _equated(block, start.relation, conditions), block.value(start.moment).attribute
    for edge in start, end:
        value = block.value(edge.column)
        if value.cell and any(value.cell.column.name in key for key in value.cell.table.keys):
            # The declared key says what else must match.
            block.dependencies.add(when | entity | moment, value.attribute)
            break
    else:
        cell = block.value(start.column).cell
        if entity:
            version = cell.row if cell else block.placed[start.relation].row
            block.dependencies.add(when | entity | moment, version)
        elif block.bound.type_of(start.column).is_numeric and cell:
            block.dependencies.add(when | moment, cell.row)  # bands, such as of prices or ages
        elif not (cell and _assume_entity(block, start.column, when | moment)):
            return
    block.conventions.append((start.node, label(start.relation)))


def _equated(block: Block, relation: Relation, conditions: list[exp.Expr]) -> Facts:
    """The relation's columns that are joined to other relations."""
    equalities = [node for node in (*conjuncts(relation.condition), *conditions) if isinstance(node, exp.EQ)]
    joined = [
        own
        for node in equalities
        for own, other in sides(node)
        if block.relations_used(own) == {relation} and other.find(exp.Column)
    ]
    return block.attributes(joined) | together(block.column(own).attribute for _, own in relation.using)


def _current_marks(condition: exp.Expr) -> Iterator[exp.Column]:
    """The column in `is_current`, `is_current = 'Y'`, `valid_to IS NULL` or `valid_to = '9999-12-31'`."""
    if isinstance(condition, exp.Column):
        if _is_flag(condition.name):
            yield condition
    elif isinstance(tested := null_tested(condition), exp.Column):
        if END.search(tested.name):
            yield tested
    elif isinstance(condition, (exp.EQ, exp.Is)) and not condition.args.get("negate"):
        for column, other in sides(condition):
            constant = other.this if isinstance(other, exp.Cast) else other
            if isinstance(column, exp.Column) and isinstance(constant, (exp.Literal, exp.Boolean)):
                text = str(constant.this).lower()
                if (text in _TRUE and _is_flag(column.name)) or (text[:4] >= "2099" and END.search(column.name)):
                    yield column


def _is_flag(name: str) -> bool:
    return bool(CURRENT.search(name) or _ACTIVE.fullmatch(name))


def _marks_current(table: Table, name: str) -> bool:
    if _ACTIVE.fullmatch(name):
        # Several promotions can be active at once, so a start and an end date are not enough.
        return is_history(table) and any(re.match(_PERIOD, column.name, re.I) for column in table.columns)
    return is_history(table) or bool(CURRENT.search(name))


def _assume_entity(block: Block, column: exp.Column, given: Facts) -> bool:
    """Record that the entity identifies a row of the column's table, if its identifier is in sight."""
    cell, reference = block.value(column).cell, block.bound.reference(column)
    if not (cell and reference and reference.relation in block.placed):
        return False
    values = block.placed[reference.relation].values()
    visible = {value.cell.column.name: value.attribute for value in values if value.cell and value.cell.row == cell.row}
    entity = entity_columns(cell.table)
    if not entity or not all(name in visible for name in entity):
        return False
    block.dependencies.add(given | together(visible[name] for name in entity), cell.row)
    return True


def entity_columns(table: Table) -> list[str]:
    """The columns that all versions of one entity share."""
    for key in table.keys:
        rest = [name for name in key if not (START.search(name) or END.search(name) or "version" in name.lower())]
        if rest and len(rest) < len(key):
            return rest
    keyed = {key[0] for key in table.keys if len(key) == 1}
    stems = {c.name: match[1].lower() for c in table.columns if (match := _IDENTIFIER.fullmatch(c.name))}
    natural = [name for name in stems if name not in keyed]
    named_after_table = [name for name in natural if stems[name] in table.name.lower()]
    if len(named_after_table) > 1:
        named_after_table = [name for name in named_after_table if not name.lower().endswith("key")]
    partitions = [column.name for column in table.columns if column.partition]
    return [*chosen, *partitions] if (chosen := (named_after_table or natural)[:1]) else []
