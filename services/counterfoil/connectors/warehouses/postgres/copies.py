"""Private copies on PostgreSQL: temporary tables, in a transaction that is never committed.

Each statement runs in a savepoint that is read-only. That lets it write temporary tables, and stops everything else,
even `nextval` and a function that runs with its owner's privileges.

In a scratch schema the copies are ordinary tables that no other session ever sees. A statement that writes them cannot
be read-only, so there only the account's privileges and the rollback guard the real tables.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.types.string import TextLoader
from sqlalchemy import URL

from counterfoil.connectors.warehouses.copies import Cause, PrivateSession, Refused
from counterfoil.connectors.warehouses.errors import ConnectionFailed, QueryTimedOut
from counterfoil.connectors.warehouses.postgres.session import PostgresSession, connect
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.literals import literal
from counterfoil.sql.tables import Table
from counterfoil.sql.zones.zone import Zone

_CAUSES: dict[str, Cause] = {
    "23505": "unique",
    "23502": "not_null",
    "23": "check",
    "22": "value",
    "21": "cardinality",
    "42501": "privilege",
    "25006": "read_only",
    "42P01": "missing",
    "42703": "missing",
}
"""By SQLSTATE, or by its class."""
_NUMBERED_COLUMNS = """
    SELECT quote_ident(attname), attidentity <> '', coalesce(seqincrement, 1),
        CASE WHEN has_sequence_privilege(seqrelid, 'SELECT, USAGE') THEN pg_sequence_last_value(seqrelid) END,
        pg_get_expr(adbin, adrelid), seqrelid::regclass::text, seqstart
    FROM pg_catalog.pg_attribute
    LEFT JOIN pg_catalog.pg_attrdef ON (adrelid, adnum) = (attrelid, attnum)
    JOIN pg_catalog.pg_sequence ON seqrelid IN (
        SELECT refobjid FROM pg_catalog.pg_depend WHERE classid = 'pg_attrdef'::regclass AND objid = pg_attrdef.oid
        UNION SELECT objid FROM pg_catalog.pg_depend
        WHERE classid = 'pg_class'::regclass AND (refobjid, refobjsubid, deptype) = (attrelid, attnum, 'i'))
    WHERE attrelid = {table}::regclass
"""
# The lowest two bits of tgtype say that it fires for each row, before the write.
_REWRITING = """
    SELECT tgname::text FROM pg_catalog.pg_trigger
    WHERE tgrelid = {table}::regclass AND NOT tgisinternal AND tgenabled <> 'D' AND tgtype & 3 = 3
    UNION ALL SELECT rulename::text FROM pg_catalog.pg_rewrite WHERE ev_class = {table}::regclass AND is_instead
"""
_TEMPORARY = re.compile(r"^CREATE\s+((GLOBAL|LOCAL)\s+)?TEMP(ORARY)?\b", re.IGNORECASE)
_GROUPABLE = frozenset({"boolean", "integer", "decimal", "text", "binary", "date", "time", "timestamp", "uuid"})


@contextmanager
def open_session(url: URL, seconds: float, zone: Zone | None, scratch_schema: str | None) -> Iterator["PostgresCopies"]:
    with connect(url, "trial", seconds) as session:
        # Every run then reads the same inputs, however the warehouse changes meanwhile.
        session.connection.rollback()
        session.connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
        session.begin()
        session.execute("SET LOCAL jit = off")
        session.execute("SET LOCAL temp_buffers = '64MB'")
        if zone:
            session.set_zone(zone)
        yield PostgresCopies(session, is_temporary=scratch_schema is None)


class PostgresCopies(PrivateSession):
    def __init__(self, session: PostgresSession, *, is_temporary: bool) -> None:
        self._session = session
        self._is_temporary = is_temporary

    def define(self, sql: str) -> None:
        with self._savepoint(read_only=False):
            self._session.execute(sql if self._is_temporary else _TEMPORARY.sub("CREATE", sql))

    def run(self, sql: str) -> int:
        with self._savepoint(read_only=self._is_temporary):
            return self._session.execute(sql)

    def fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        with self._savepoint(read_only=True):
            cursor = self._session.connection.cursor()
            # Python has no infinite date, and parsing JSON would round its numbers.
            for name in ("date", "timestamp", "timestamptz", "interval", "json", "jsonb"):
                cursor.adapters.register_loader(name, TextLoader)
            return cursor.execute(sql.encode()).fetchall()

    def create_copy(self, table: Table, name: str) -> None:
        real = _name(table)
        self.define(f"CREATE TEMPORARY TABLE {name} (LIKE {real} INCLUDING ALL EXCLUDING COMMENTS)")
        numbered = self.fetch(_NUMBERED_COLUMNS.format(table=literal(real, "postgres")))
        for place, (column, is_identity, step, last, default, sequence, first) in enumerate(numbered):
            if last is None:  # The sequence is unused, or the reader may not see it.
                ((last,),) = self.fetch(f"SELECT {'MAX' if step > 0 else 'MIN'}({column}) FROM {real}")
            start = last + step if isinstance(last, int) else first
            if is_identity:
                self.define(f"ALTER TABLE {name} ALTER {column} RESTART WITH {start}")
                continue
            # The copied default still names the real sequence.
            own = f"{name}_{place}"
            self.define(f"CREATE TEMPORARY SEQUENCE {own} INCREMENT {step} START {start} OWNED BY {name}.{column}")
            default = default.replace(literal(sequence, "postgres"), literal(own, "postgres"))
            self.define(f"ALTER TABLE {name} ALTER {column} SET DEFAULT {default}")

    def rewriting_triggers(self, table: Table) -> list[str]:
        return [name for (name,) in self.fetch(_REWRITING.format(table=literal(_name(table), "postgres")))]

    def cancel(self) -> None:
        self._session.cancel()

    def fill(self, name: str, columns: Sequence[str], query: str) -> int:
        rows = self.run(f"INSERT INTO {name} ({', '.join(columns)}) OVERRIDING SYSTEM VALUE {query}")
        if rows > 1000:  # Nothing analyses a temporary table by itself, and joins to it would be planned blind.
            self.define(f"ANALYZE {name}")
        return rows

    def drop(self, name: str) -> None:
        self.define(f"DROP TABLE IF EXISTS {name}")

    def comparable(self, column: str, kind: str) -> str:
        if kind == "float":
            return f"ROUND(CAST({column} AS numeric), 6)"
        return column if kind in _GROUPABLE else f"CAST({column} AS text)"

    @contextmanager
    def _savepoint(self, *, read_only: bool) -> Iterator[None]:
        """PostgreSQL itself makes the transaction writable again when the savepoint ends."""
        connection = self._session.connection
        connection.execute("SAVEPOINT step; SET TRANSACTION READ ONLY" if read_only else "SAVEPOINT step")
        try:
            yield
        except psycopg.errors.QueryCanceled:
            raise QueryTimedOut() from None
        except psycopg.Error as error:
            if connection.broken:
                raise ConnectionFailed() from None
            connection.execute("ROLLBACK TO step; RELEASE step")
            state = error.sqlstate or ""
            message = " ".join(filter(None, (error.diag.message_primary, error.diag.message_detail)))
            raise Refused(message, _CAUSES.get(state) or _CAUSES.get(state[:2], "other")) from None
        connection.execute("RELEASE step")


def _name(table: Table) -> str:
    return quote_path((*table.namespace, table.name), "postgres")
