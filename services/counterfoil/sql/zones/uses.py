"""Where SQL gives another result in another session time zone.

That is wherever an instant meets a local time: it is cut to a day, printed, or compared with a time that has no zone.
An instant that is only copied, sorted or compared with another instant is the same everywhere. In doubt, it is a use.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from sqlglot import exp

from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.model import Bound, BoundStatement, Field, Scope
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.logic.syntax import bare
from counterfoil.sql.script import Unparsable, parse_script
from counterfoil.sql.sync.domains import domain_of
from counterfoil.sql.sync.spans import INSTANT, Span, span_of_column
from counterfoil.sql.tables import Column, Table
from counterfoil.sql.zones.zone import Zone

_NOW = {"now", "sysdate", "clock_timestamp", "statement_timestamp", "transaction_timestamp", "get_current_timestamp"}
_LOCAL_CLOCK = exp.CurrentDate, exp.CurrentTime, exp.Localtime, exp.Localtimestamp
_KEEPS_THE_TYPE = exp.Paren, exp.Min, exp.Max, exp.Coalesce, exp.Window, exp.Filter, exp.Lag, exp.Lead
_COMPARES = exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between, exp.Sub, exp.Coalesce
_IGNORES_THE_ZONE = (
    *(exp.Select, exp.Alias, exp.Ordered, exp.Group, exp.Distinct, exp.Tuple),
    *(exp.Count, exp.Is, exp.AtTimeZone, exp.TimeToUnix),
)
_ENDS_IN_AN_OFFSET = re.compile(r":\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d(:?\d\d)?)$")
MAX_VIEW_NESTING = 32


@dataclass(frozen=True, slots=True)
class ZoneUse:
    line: int
    column: int
    span: Span | None
    """The local times that it reads. None if it reads only the clock."""


def zone_for(name: str, sql: str, catalog: Catalog) -> Zone:
    """The zone for a session that runs this SQL. Only MySQL may have to make do with an offset."""
    zone = Zone(name)
    if catalog.dialect != "mysql" or zone.fixed_offset() is not None:
        return zone
    now = datetime.now(ZoneInfo(name)).replace(tzinfo=None)
    return Zone(name, tuple({use.span or Span(now, now + INSTANT) for use in zone_uses(sql, catalog)}))


def zone_uses(sql: str, catalog: Catalog, depth: int = 0) -> Iterator[ZoneUse]:
    try:
        bound = bind(parse_script(sql, catalog.dialect), catalog)
    except Unparsable:
        yield ZoneUse(1, 1, Span())
        return
    if bound.unsupported or bound.unresolved or depth > MAX_VIEW_NESTING:
        yield ZoneUse(1, 1, Span())
        return
    for statement in bound.statements:
        for node, span in _Statement(bound, statement).uses(depth):
            yield ZoneUse(*bound.script.locate(node), span)


def has_instants(table: Table, catalog: Catalog) -> bool:
    return any(_is_zoned(column, catalog) for column in table.columns)


def _is_zoned(column: Column, catalog: Catalog) -> bool:
    return domain_of(column.type or "", catalog.dialect).zoned


@dataclass(frozen=True)
class _Statement:
    bound: Bound
    statement: BoundStatement

    def uses(self, depth: int) -> Iterator[tuple[exp.Expr, Span | None]]:
        catalog = self.statement.catalog
        for scope in self.statement.scopes:
            for node in scope.nodes:
                if isinstance(node, _LOCAL_CLOCK):
                    yield node, None
                elif self._makes_an_instant(node) or (self._is_instant(node) and not self._stays_an_instant(node)):
                    yield node, self._span(node, scope)
            for relation in scope.relations:
                if relation.table and relation.table.query:
                    yield from (
                        (relation.node, use.span) for use in zone_uses(relation.table.query, catalog, depth + 1)
                    )
        for write in self.statement.writes:
            for each in write.assignments:
                if _is_zoned(each.column, catalog) != self._holds_instants(each.value):
                    value = each.value.origin.expression
                    if not isinstance(value and bare(value), exp.Null):
                        yield each.node, self._span(value, write.source) if value and write.source else Span()

    def _span(self, node: exp.Expr, scope: Scope) -> Span | None:
        node = bare(node)
        if isinstance(node, _LOCAL_CLOCK) or _is_now(node):
            return None
        if isinstance(node, _KEEPS_THE_TYPE):
            return self._span(node.this, scope)
        column = self.bound.reference(node)
        return (column and span_of_column(self.bound, scope, column)) or Span()

    def _makes_an_instant(self, node: exp.Expr) -> bool:
        """Whether it makes an instant from a time that has no zone."""
        if isinstance(node, exp.Cast) and node.to.is_type("timestamptz", "timestampltz"):
            return not (self._is_instant(node.this) or _has_offset(node.this))
        if isinstance(node, exp.Anonymous) and node.name.lower() == "unix_timestamp":
            return not all(map(self._is_instant, node.expressions))
        if self.bound.catalog.dialect == "sqlite":
            return isinstance(node, exp.Literal) and node.name.lower() in ("localtime", "utc")
        return isinstance(node, exp.StrToTime) and self.bound.catalog.dialect == "postgres"

    def _is_instant(self, node: exp.Expr) -> bool:
        if self.bound.catalog.dialect == "sqlite":
            return False
        if column := self.bound.reference(node):
            return self._holds_instants(column.field)
        if isinstance(node, exp.Cast):
            return node.to.is_type("timestamptz", "timestampltz")
        if isinstance(node, exp.AtTimeZone):
            return not self._is_instant(node.this)
        if isinstance(node, _KEEPS_THE_TYPE):
            return self._is_instant(node.this)
        return _is_now(node) or isinstance(node, exp.UnixToTime)

    def _holds_instants(self, field: Field) -> bool:
        origin, catalog = field.origin, self.statement.catalog
        if origin.column:
            return _is_zoned(origin.column, catalog)
        if origin.expression:
            return self._is_instant(bare(origin.expression))
        # It is an output of a set operation or of VALUES.
        tables = (each.table for scope in self.statement.scopes for each in scope.relations if each.table)
        return origin.type.kind == "timestamp" and any(has_instants(table, catalog) for table in tables)

    def _stays_an_instant(self, node: exp.Expr) -> bool:
        parent = node.parent
        if isinstance(parent, _COMPARES):
            return all(self._is_instant(each) or _has_offset(each) for each in parent.iter_expressions())
        return isinstance(parent, (*_IGNORES_THE_ZONE, *_KEEPS_THE_TYPE))


def _is_now(node: exp.Expr) -> bool:
    return isinstance(node, exp.CurrentTimestamp) or (isinstance(node, exp.Anonymous) and node.name.lower() in _NOW)


def _has_offset(node: exp.Expr) -> bool:
    return isinstance(node, exp.Literal) and bool(_ENDS_IN_AN_OFFSET.search(node.name))
