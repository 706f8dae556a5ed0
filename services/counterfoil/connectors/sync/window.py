"""The condition that selects a sync's window in its target."""

from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from counterfoil.sql.ddl.render import quote_name
from counterfoil.sql.literals import literal
from counterfoil.sql.sync.definition import SyncWindow
from counterfoil.sql.sync.domains import Domain


def window_condition(
    column: str, domain: Domain, window: SyncWindow, bizdate: date, zone: ZoneInfo, utc_suffix: str
) -> str:
    def bound(day: date) -> str:
        if domain.zoned:
            return f"'{datetime.combine(day, time(), zone).astimezone(UTC):%Y-%m-%d %H:%M:%S}{utc_suffix}'"
        if domain.kind == "number":
            return f"{day:%Y%m%d}"
        return literal(day.strftime(window.format) if domain.kind == "text" else str(day), domain.dialect)

    name, (first, after) = quote_name(column, domain.dialect), window.span(bizdate)
    return f"{name} >= {bound(first)} AND {name} < {bound(after)}"
