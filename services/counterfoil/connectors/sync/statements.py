"""The SQL that a sync sends to its target, besides the rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from zoneinfo import ZoneInfo

from counterfoil.sql.ddl.render import quote_name
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.literals import literal
from counterfoil.sql.sync.definition import SyncWindow
from counterfoil.sql.sync.domains import Domain

STAGE = "counterfoil_stage"
_EXACT: dict[Dialect, str] = {
    "sqlite": "CAST({} AS BLOB)",
    "duckdb": "encode({})",
    "postgres": 'CAST({} AS text) COLLATE "C"',
    "mysql": "CAST({} AS BINARY)",
}
"""Text as it compares without a collation."""


def window_condition(column: str, domain: Domain, window: SyncWindow, bizdate: date, zone: ZoneInfo) -> str:
    def bound(day: date) -> str:
        if domain.zoned:
            offset = "+00" if domain.dialect in ("duckdb", "postgres") else ""
            return f"'{datetime.combine(day, time(), zone).astimezone(UTC):%Y-%m-%d %H:%M:%S}{offset}'"
        if domain.kind == "number":
            return f"{day:%Y%m%d}"
        return literal(day.strftime(window.format) if domain.kind == "text" else str(day), domain.dialect)

    name, (first, after) = quote_name(column, domain.dialect), window.span(bizdate)
    return f"{name} >= {bound(first)} AND {name} < {bound(after)}"


@dataclass(frozen=True, slots=True)
class Upsert:
    """Through a temporary table, so that two rows with one key are an error, whichever batches they came in."""

    dialect: Dialect
    table: str
    columns: Sequence[str]
    key: Sequence[str]
    """These three are named as SQL names them."""

    @property
    def create_stage(self) -> str:
        return f"CREATE TEMPORARY TABLE {STAGE} AS SELECT {', '.join(self.columns)} FROM {self.table} LIMIT 0"

    @property
    def count_faulty_keys(self) -> str:
        nulls = "".join(f" OR {name} IS NULL" for name in self.key)
        key, staged = ", ".join(self.key), STAGE
        if self.dialect == "sqlite":  # Its stage has lost the target's collations. A union takes its first part's.
            staged = f"(SELECT {key} FROM {self.table} WHERE FALSE UNION ALL SELECT {key} FROM {STAGE})"
        faulty = f"SELECT 1 AS one FROM {staged} GROUP BY {key} HAVING COUNT(*) > 1{nulls}"
        return f"SELECT COUNT(*) FROM ({faulty}) AS faulty"

    def count_respelled_keys(self, texts: Sequence[str]) -> str:
        """The rows that the target's collation matches with a staged key, although these columns of it differ."""
        exact = _EXACT[self.dialect].format
        same = " AND ".join(f"kept.{name} = {STAGE}.{name}" for name in self.key)
        differ = " OR ".join(f"{exact(f'kept.{name}')} <> {exact(f'{STAGE}.{name}')}" for name in texts)
        return f"SELECT COUNT(*) FROM {self.table} AS kept JOIN {STAGE} ON {same} WHERE {differ}"

    @property
    def merge(self) -> list[str]:
        listed, others = ", ".join(self.columns), [name for name in self.columns if name not in self.key]
        if self.dialect == "mysql":
            # ON DUPLICATE KEY would also overwrite a row that shares only some other unique key.
            same = " AND ".join(f"kept.{name} = {STAGE}.{name}" for name in self.key)
            changes = ", ".join(f"kept.{name} = {STAGE}.{name}" for name in others)
            update = f"UPDATE {self.table} AS kept JOIN {STAGE} ON {same} SET {changes}"
            new = f"SELECT {listed} FROM {STAGE} WHERE NOT EXISTS (SELECT 1 FROM {self.table} AS kept WHERE {same})"
            return [*([update] if others else []), f"INSERT INTO {self.table} ({listed}) {new}"]
        changes = ", ".join(f"{name} = excluded.{name}" for name in others)
        verb = "INSERT OR ABORT" if self.dialect == "sqlite" else "INSERT"
        own_numbers = " OVERRIDING SYSTEM VALUE" if self.dialect == "postgres" else ""
        return [
            f"{verb} INTO {self.table} ({listed}){own_numbers} SELECT {listed} FROM {STAGE} WHERE TRUE"
            f" ON CONFLICT ({', '.join(self.key)}) DO {f'UPDATE SET {changes}' if others else 'NOTHING'}"
        ]
