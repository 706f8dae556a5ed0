"""Syncs on MySQL and MariaDB."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial

from pymysql.cursors import Cursor
from pymysql.err import OperationalError

from counterfoil.connectors.warehouses.batches import Batch, as_columns
from counterfoil.connectors.warehouses.mysql.session import MysqlSession
from counterfoil.connectors.warehouses.mysql.streaming import describe, stream_lines
from counterfoil.connectors.warehouses.sync import STAGE, LiveColumn, SourceQuery, SourceRows, TableWriter, Upsert
from counterfoil.sql.ddl.render import quote_name, quote_path
from counterfoil.sql.sync.domains import Domain, domain_of

_READING = "SET net_write_timeout = %s, sql_notes = 0"
_WRITING = """SET time_zone = '+00:00', sql_notes = 1, wait_timeout = 2147483,
sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'"""
_CUT_SHORT = {1260, 1264, 1265, 1292, 1300, 1301, 1916, 1977}
"""The warnings by which a query says that it cut, clamped or dropped a value."""


@contextmanager
def read(session: MysqlSession, query: SourceQuery) -> Iterator[SourceRows]:
    cursor = session.cursor
    # The server would otherwise hang up on a reader that a slow target keeps waiting for a minute.
    cursor.execute(_READING, [math.ceil(query.seconds)])
    with suppress(OperationalError):  # MySQL lets only a privileged account keep more than 1,024 warnings.
        cursor.execute("SET max_error_count = 65535")
    # A division by zero gives NULL in any mode. Its warnings would crowd out those of values that were cut.
    session.change_modes(remove={"ERROR_FOR_DIVISION_BY_ZERO", "TRADITIONAL"})
    cursor.execute("SET sql_select_limit = 18446744073709551615")
    cursor.execute(f"/*!50708 SET max_execution_time = {math.ceil(query.seconds * 1000)} */")
    columns = describe(cursor, query.sql)
    if session.is_mariadb:
        session.set_zone(query.zone)
    elif (offset := query.zone.fixed_offset()) is not None:
        session.set_offset(offset)
    else:
        session.set_zone(query.zone)
        _refuse_repeated_hours(cursor, query.sql, columns)
    yield SourceRows(columns, _batches(cursor, query.sql, columns))


def open_table(session: MysqlSession, path: Sequence[str]) -> TableWriter:
    cursor = session.cursor
    table = quote_path(path, "mysql")
    cursor.execute(_WRITING)
    cursor.execute(f"SHOW CREATE TABLE {table}")
    if "\n) ENGINE=InnoDB" not in cursor.fetchall()[0][1]:
        raise ValueError(f"{table} is no InnoDB table, so a failed run could not be undone; convert it to InnoDB")
    cursor.execute(f"SHOW COLUMNS FROM {table}")
    columns = [LiveColumn(name, domain_of(kind, "mysql"), null == "YES") for name, kind, null, *_ in cursor.fetchall()]
    return TableWriter(columns, partial(_append, cursor), _MysqlUpsert)


class _MysqlUpsert(Upsert):
    exact_text = "CAST({} AS BINARY)"

    @property
    def merge(self) -> list[str]:
        """ON DUPLICATE KEY would also overwrite a row that shares only some other unique key."""
        listed = ", ".join(self.columns)
        is_new = f"NOT EXISTS (SELECT 1 FROM {self.table} AS kept WHERE {self.same_key})"
        insert = f"INSERT INTO {self.table} ({listed}) SELECT {listed} FROM {STAGE} WHERE {is_new}"
        changes = ", ".join(f"kept.{name} = {STAGE}.{name}" for name in self.columns if name not in self.key)
        if not changes:
            return [insert]
        return [f"UPDATE {self.table} AS kept JOIN {STAGE} ON {self.same_key} SET {changes}", insert]


def _refuse_repeated_hours(cursor: Cursor, query: str, columns: list[LiveColumn]) -> None:
    """MySQL passes an instant out of a subquery as a local time, and so takes the second such hour for the first."""
    instants = [f"UNIX_TIMESTAMP({quote_name(each.name, 'mysql')})" for each in columns if each.domain.zoned]
    tests = [f"FROM_UNIXTIME({at}) IN (FROM_UNIXTIME({at} + 1800), FROM_UNIXTIME({at} + 3600))" for at in instants]
    if tests and cursor.execute(f"SELECT 1 FROM (\n{query}\n) AS q WHERE {' OR '.join(tests)} LIMIT 1"):
        cause = "a TIMESTAMP lies in an hour that the clocks showed twice, which MySQL cannot tell apart in this zone"
        raise ValueError(f"{cause}; put `timezone: UTC` in the header, and use CONVERT_TZ for local days")


def _batches(cursor: Cursor, query: str, columns: list[LiveColumn]) -> Iterator[bytes]:
    yield from stream_lines(cursor, query, columns)
    cursor.execute("SHOW WARNINGS")
    warnings = cursor.fetchall()
    for level, code, _ in warnings:
        if level != "Note" and code in _CUT_SHORT:
            raise ValueError(f"the query cut or dropped a value (warning {code}); run it and see SHOW WARNINGS")
    cursor.execute("SHOW COUNT(*) WARNINGS")
    if (count := cursor.fetchall()[0][0]) > len(warnings):
        cause = f"the query gave {count:,} warnings, too many for the server to tell whether one is of a cut value"
        raise ValueError(f"{cause}; run it, and mend what SHOW WARNINGS names")


def _append(cursor: Cursor, table: str, columns: Mapping[str, Domain], batches: Iterable[Batch]) -> int:
    insert, taken = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ", 0
    for batch in batches:
        literals = map(_literals, as_columns(batch), columns.values())
        taken += cursor.execute(insert + ",".join(f"({','.join(row)})" for row in zip(*literals, strict=True)))
        if cursor.warning_count:
            cursor.execute("SHOW WARNINGS LIMIT 1")
            raise ValueError(f"the target would have changed a value: {cursor.fetchall()[0][2]}")
    return taken


def _literals(cells: Iterable[str | bytes | None], domain: Domain) -> list[str]:
    """An integer is written bare, because a BIT column would take the quoted one for its bytes."""
    spell = _integer if domain.kind == "number" and domain.scale == 0 else _quoted
    return ["NULL" if cell is None else spell(cell) if isinstance(cell, str) else f"x'{cell.hex()}'" for cell in cells]


def _integer(text: str) -> str:
    return str(int(text))


def _quoted(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"
