"""Private copies on MySQL and MariaDB: temporary tables, in a session that is read-only except to define them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pymysql
from sqlalchemy import URL

from counterfoil.connectors.warehouses.copies import Cause, PrivateSession, Refused
from counterfoil.connectors.warehouses.errors import ConnectionFailed, QueryTimedOut
from counterfoil.connectors.warehouses.mysql.session import MysqlSession, connect
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.literals import literal
from counterfoil.sql.rehearsal.redirect import PRIVATE_PREFIX
from counterfoil.sql.tables import Table
from counterfoil.sql.zones.zone import Zone

_ERRORS: dict[Cause, set[int]] = {
    "unique": {1062, 1586},
    "not_null": {1048, 1364},
    "check": {3819, 4025},
    "value": {1264, 1265, 1292, 1365, 1366, 1406, 1411, 1690, 3140},
    "cardinality": {1242},
    "privilege": {1044, 1142, 1143, 1227, 1370},
    "read_only": {1792},
    "missing": {1054, 1146},
}
_TIMED_OUT = {1317, 1969, 3024}
_CLIENT_ERRORS = range(2000, 3000)
_PRIVATE_TABLE = re.compile(rf"((`[^`]+`|\w+)\.)?\b{PRIVATE_PREFIX}\w+\b(?!\s*\.)")
_NOT_IN_TEMPORARY_TABLES = re.compile(r"\s*(CONSTRAINT `.*` FOREIGN KEY|FULLTEXT KEY|SPATIAL KEY)")
_KEPT_OPTIONS = re.compile(r"AUTO_INCREMENT=\d+|DEFAULT CHARSET=\w+|COLLATE=\w+")
_REWRITING = """
    SELECT trigger_name FROM information_schema.triggers
    WHERE event_object_schema = {schema} AND event_object_table = {table} AND action_timing = 'BEFORE'
"""


@contextmanager
def open_session(url: URL, seconds: float, zone: Zone | None, scratch_schema: str | None) -> Iterator["MysqlCopies"]:
    with connect(url, "trial", seconds) as session:
        # Under REPEATABLE READ, INSERT ... SELECT would lock the rows that it reads against the warehouse's writers.
        session.execute("ROLLBACK")
        session.execute("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY")
        session.execute("SET autocommit = 1")
        session.limit_queries(seconds)
        if zone:
            session.set_zone(zone)
        yield MysqlCopies(session)


class MysqlCopies(PrivateSession):
    def __init__(self, session: MysqlSession) -> None:
        self._session = session

    def define(self, sql: str) -> None:
        sql = self._opening_each_once(sql)
        with _refusals():
            self._session.execute("SET SESSION TRANSACTION READ WRITE")
            try:
                self._session.execute(sql)
            finally:
                self._session.execute("SET SESSION TRANSACTION READ ONLY")

    def run(self, sql: str) -> int:
        sql = self._opening_each_once(sql)
        with _refusals():
            return self._session.execute(sql)

    def fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        sql = self._opening_each_once(sql)
        with _refusals():
            return self._session.fetch(sql)

    def create_copy(self, table: Table, name: str) -> None:
        """LIKE would fail for a partitioned table, and would start AUTO_INCREMENT at 1."""
        definition = self.fetch(f"SHOW CREATE TABLE {quote_path((*table.namespace, table.name), 'mysql')}")[0][1]
        body, _, options = definition.partition("\n")[2].partition("\n)")
        entries = [line.removesuffix(",") for line in body.split("\n") if not _NOT_IN_TEMPORARY_TABLES.match(line)]
        kept = _KEPT_OPTIONS.findall(options.partition("COMMENT=")[0])
        self.define(f"CREATE TEMPORARY TABLE {name} ({', '.join(entries)}) {' '.join(kept)}")

    def rewriting_triggers(self, table: Table) -> list[str]:
        """The server shows triggers only to an account with the TRIGGER privilege."""
        schema = literal(table.namespace[-1], "mysql") if table.namespace else "DATABASE()"
        return [name for (name,) in self.fetch(_REWRITING.format(schema=schema, table=literal(table.name, "mysql")))]

    def cancel(self) -> None:
        self._session.cancel()

    def drop(self, name: str) -> None:
        self.define(f"DROP TEMPORARY TABLE IF EXISTS {name}")

    def comparable(self, column: str, kind: str) -> str:
        if kind in ("text", "json"):
            return f"CONVERT({column} USING utf8mb4) COLLATE utf8mb4_bin"
        return super().comparable(column, kind)

    def _opening_each_once(self, sql: str) -> str:
        """MySQL cannot open a temporary table twice in one statement, so each later mention reads a fresh mirror."""
        if self._session.is_mariadb:
            return sql
        seen = Counter[str]()

        def mirrored(mention: re.Match[str]) -> str:
            name = mention[0]
            seen[name] += 1
            if seen[name] == 1:
                return name
            mirror = f"{name}_mirror_{seen[name]}"
            self.drop(mirror)
            self.define(f"CREATE TEMPORARY TABLE {mirror} AS SELECT * FROM {name}")
            return mirror

        # A write after WITH may read its target before it names it, and the write must not go to a mirror.
        is_safe = not re.match(r"\s*WITH\b", sql, re.IGNORECASE) or not re.search(r"(?i)\b(UPDATE|DELETE)\b", sql)
        return _PRIVATE_TABLE.sub(mirrored, sql) if is_safe else sql


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except pymysql.Error as error:
        number = error.args[0]
        if number in _TIMED_OUT:
            raise QueryTimedOut() from None
        if not number or number in _CLIENT_ERRORS:
            raise ConnectionFailed() from None
        cause = next((cause for cause, numbers in _ERRORS.items() if number in numbers), None)
        raise Refused(str(error.args[-1]), cause or "other") from None
