"""Locks on ClickHouse, which has none of its own.

A session claims a name with an empty table, whose comment is the server's time at its last sign of life. It has the
lock if it then sees no other claim. Two that claim at once both see a rival, and both step back. A claim that has gone
silent is cleared with its session's statements and staging copies, so a session that wakes has nothing to swap in.
"""

import hashlib
import random
import time
from contextlib import closing, suppress
from threading import Event, Thread

from counterfoil.connectors.warehouses.clickhouse.client import Connection
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.literals import literal

BEAT_SECONDS = 5.0
SILENT_SECONDS = 60
_OWN_TABLES = """
    SELECT name, toInt64(toUnixTimestamp(now())) - toInt64OrZero(comment) FROM system.tables
    WHERE database = {database} AND match(name, '^counterfoil_(lock|stage)_[0-9a-f]{{16}}_[0-9a-f]{{16}}$')
"""


def own_name(kind: str, subject: str, token: str) -> str:
    """The name of a table that the session with that token makes for a while."""
    return f"counterfoil_{kind}_{hashlib.sha256(subject.encode()).hexdigest()[:16]}_{token}"


def drop(connection: Connection, database: str, name: str) -> None:
    """A staging copy shares its files with its table, so the server's limit on the size of a drop protects nothing."""
    table = quote_path((database, name), "clickhouse")
    connection.command(f"DROP TABLE IF EXISTS {table} SETTINGS max_table_size_to_drop = 0")


class Locks:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._held: list[tuple[str, str]] = []
        self._released = Event()

    def try_take(self, database: str, subject: str) -> bool:
        claim = own_name("lock", subject, self._connection.token)
        if (database, claim) in self._held:
            return True
        if self._has_rival(database, claim):
            return False
        table = quote_path((database, claim), "clickhouse")
        self._connection.command(f"CREATE TABLE {table} (n UInt8) ENGINE = Memory COMMENT '{_now(self._connection)}'")
        if self._has_rival(database, claim):
            drop(self._connection, database, claim)
            time.sleep(random.random() / 4)  # Otherwise the two would meet again.
            return False
        if not self._held:
            Thread(target=self._beat, daemon=True).start()
        self._held.append((database, claim))
        return True

    def renew(self, connection: Connection | None = None) -> None:
        """Raises `ServerError` if a lock was lost."""
        connection = connection or self._connection
        now = _now(connection)
        for path in list(self._held):
            connection.command(f"ALTER TABLE {quote_path(path, 'clickhouse')} MODIFY COMMENT '{now}'")

    def release(self, connection: Connection) -> None:
        for database, claim in self._held:
            drop(connection, database, claim)

    def fall_silent(self) -> None:
        self._released.set()

    @property
    def is_holding(self) -> bool:
        return bool(self._held)

    def _has_rival(self, database: str, claim: str) -> bool:
        found = self._connection.fetch(_OWN_TABLES.format(database=literal(database, "clickhouse")))
        claims = {name: age for name, age in found if name.startswith("counterfoil_lock_")}
        living = {_token(name) for name, age in claims.items() if age < SILENT_SECONDS} | {self._connection.token}
        silent = {_token(name) for name in claims} - living
        for token in silent:
            self._connection.kill(token)
        # The copies go before the claims, which are all that says whose they are.
        for name in sorted((name for name, _ in found if _token(name) in silent), reverse=True):
            drop(self._connection, database, name)
        subject = claim.rpartition("_")[0]
        return any(name != claim and name.startswith(subject) and _token(name) in living for name in claims)

    def _beat(self) -> None:
        while not self._released.wait(BEAT_SECONDS):
            with suppress(Exception), closing(Connection(self._connection.url, BEAT_SECONDS * 2)) as other:
                self.renew(other)


def _token(name: str) -> str:
    return name.rpartition("_")[2]


def _now(connection: Connection) -> int:
    return int(connection.fetch("SELECT toUnixTimestamp(now())")[0][0])
