"""Sessions on MySQL and MariaDB."""

import math
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta, timezone
from typing import Any, cast

import pymysql
import sqlalchemy
from pymysql.cursors import Cursor, SSCursor

from counterfoil.connectors.results.rows import Rows
from counterfoil.connectors.warehouses.mysql.transactions import is_undoable
from counterfoil.connectors.warehouses.session import Purpose, Rollback, Session
from counterfoil.sql.expectations.running import duplicates_in
from counterfoil.sql.zones.zone import Zone, sample_offsets

# These modes move the end of a string, and so would read SQL otherwise than it was checked and escaped.
QUOTING_MODES = {"NO_BACKSLASH_ESCAPES", "ANSI_QUOTES", "ANSI", "DB2", "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL"}
INCOMPLETE_ROLLBACK = 1196
_CONNECTION_ERRORS = (range(2000, 3000), range(1152, 1162), (1053, 1927, 4031))
DEADLOCK = 1213
NOT_SUPPORTED = 1235
UNKNOWN_ZONE = 1298


@contextmanager
def connect(url: sqlalchemy.URL, purpose: Purpose, seconds: float) -> Iterator["MysqlSession"]:
    with open_cursor(url, seconds, gives_up_waiting=purpose == "trial") as cursor:
        session = MysqlSession(url, cursor)
        # Whatever the server's defaults, quotes mean what they did when checked, and no value is cut to fit.
        session.change_modes(add={"STRICT_ALL_TABLES"}, remove=QUOTING_MODES)
        # No value can be longer than this, and in strict mode MariaDB refuses a greater limit.
        cursor.execute("SET autocommit = 0, group_concat_max_len = 1073741824")
        if session.is_mariadb:
            session.limit_queries(seconds + 1)
        cursor.execute("START TRANSACTION READ ONLY" if purpose == "read" else "START TRANSACTION")
        yield session


@contextmanager
def open_cursor(url: sqlalchemy.URL, seconds: float, *, gives_up_waiting: bool = False) -> Iterator[Cursor]:
    """Connects and sets nothing, so it also serves the engines that only speak MySQL's protocol."""
    # Without the flag that SQLAlchemy sets, an upsert's count tells its new rows from those that it left as they were.
    options = {"connect_timeout": min(seconds, 30), "charset": "utf8mb4", "local_infile": False, "client_flag": 0}
    if gives_up_waiting:
        options |= {"read_timeout": seconds, "write_timeout": seconds}
    engine = sqlalchemy.create_engine(
        url.set(drivername="mysql+pymysql"),
        poolclass=sqlalchemy.NullPool,
        pool_reset_on_return=None,
        connect_args=options,
    )
    with engine.connect() as held:
        yield cast(Cursor, held.connection.cursor())


class MysqlSession(Session["pymysql.Connection[Cursor]"]):
    def __init__(self, url: sqlalchemy.URL, cursor: Cursor) -> None:
        super().__init__(cursor.connection)
        self.cursor = cursor
        self._url = url
        ((self._thread, version),) = self.fetch("SELECT CONNECTION_ID(), VERSION()")
        self.is_mariadb = "MariaDB" in version

    def execute(self, sql: str) -> int:
        cursor = self.connection.cursor(SSCursor)
        cursor.execute(sql)  # Without arguments the driver leaves % alone.
        if cursor.description is None:
            return cursor.rowcount
        returned = sum(1 for _ in cursor)
        return returned if sql.lstrip()[:6].upper() in ("INSERT", "DELETE", "REPLAC") else 0

    def fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        self.cursor.execute(sql)
        return self.cursor.fetchall()

    def sample(self, sql: str) -> Rows:
        rows = self.fetch(sql)
        return Rows.of((column[0] for column in self.cursor.description), rows)

    def duplicates(self) -> int | None:
        return duplicates_in(str(self.connection._result.message))  # type: ignore[attr-defined]

    def commit(self) -> None:
        self.connection.commit()

    def cancel(self) -> None:
        with open_cursor(self._url, 30) as other:
            other.execute(f"KILL QUERY {int(self._thread)}")

    def is_refusal(self, error: Exception) -> bool:
        return error.args[:1] == (DEADLOCK,)

    def is_refusal_of_ddl(self, error: Exception) -> bool:
        """A definition is changed wholly or not at all, so any answer but a broken connection tells which."""
        number = error.args[0] if isinstance(error, pymysql.Error) and error.args else None
        return isinstance(number, int) and number >= 1000 and not any(number in each for each in _CONNECTION_ERRORS)

    def set_zone(self, zone: Zone) -> None:
        """A server knows zones by name only if someone has loaded its zone tables.

        Without them, this uses a fixed offset or the server's own zone, if either gives the same times.
        """
        try:
            self.cursor.execute("SET time_zone = %s", [zone.name])
        except pymysql.Error as error:
            if error.args[0] != UNKNOWN_ZONE:
                raise
            if (offset := zone.fixed_offset()) is not None:
                self.set_offset(offset)
            elif not self.is_in_zone(zone.name):
                cause = f"the server does not know {zone.name}, whose clocks change within the times"
                advice = "have its zone tables loaded, with mysql_tzinfo_to_sql"
                raise ValueError(f"{cause} that this SQL reads; {advice}") from None

    def set_offset(self, offset: timedelta) -> None:
        self.cursor.execute("SET time_zone = %s", [datetime.now(timezone(offset)).isoformat()[-len("+00:00") :]])

    def is_in_zone(self, name: str) -> bool:
        samples = sample_offsets(name)
        offsets = (f"TIMESTAMPDIFF(SECOND, '1970-01-01', FROM_UNIXTIME({moment})) - {moment}" for moment in samples)
        return list(self.fetch(f"SELECT {', '.join(offsets)}")[0]) == list(samples.values())

    def roll_back(self) -> Rollback:
        """Only the server's answer tells whether a table without transactions was written."""
        try:
            self.cursor.execute("ROLLBACK")
            warnings = self.fetch("SHOW WARNINGS")
        except pymysql.Error:
            return "unknown"
        return "partial" if any(code == INCOMPLETE_ROLLBACK for _, code, _ in warnings) else "whole"

    def is_undoable(self, statements: Sequence[str]) -> bool:
        return is_undoable(self.cursor, statements)

    def try_lock(self, name: str) -> bool:
        """A lock's name holds for the whole server, and has at most 64 characters."""
        try:
            self.cursor.execute("SELECT GET_LOCK(SHA2(CONCAT_WS(' ', DATABASE(), %s), 256), 0)", [name])
        except pymysql.Error as error:
            if error.args[0] != NOT_SUPPORTED:  # A Galera cluster has no such locks.
                raise
            return True
        return bool(self.cursor.fetchall()[0][0])

    def change_modes(self, *, add: Collection[str] = (), remove: Collection[str] = ()) -> None:
        modes = {*self.fetch("SELECT @@sql_mode")[0][0].split(","), *add} - {*remove, ""}
        self.cursor.execute("SET sql_mode = %s", [",".join(modes)])

    def limit_queries(self, seconds: float) -> None:
        if self.is_mariadb:
            self.cursor.execute("SET max_statement_time = %s", [seconds])
        else:
            self.cursor.execute("SET max_execution_time = %s", [math.ceil(seconds * 1000)])
