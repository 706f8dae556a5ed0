"""The PostgreSQL database that a user lends: it holds one dump at a time, and is left as empty as it came."""

import json
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
from psycopg import sql

from counterfoil.connectors.warehouses.addresses import address_of, describe
from counterfoil.connectors.warehouses.postgres.session import connect
from counterfoil.errors import Conflict, Invalid, Unavailable
from counterfoil.text import decode

LOAD_SECONDS = 3_600
MARKER = "counterfoil_eval"
"""A schema, whose comment lists what was loaded. After a crash, only what it lists is taken for ours."""

_OBJECTS = r"""
    SELECT type, identity FROM (
        SELECT classid, objid FROM pg_depend JOIN pg_namespace ON pg_namespace.oid = refobjid
        WHERE refclassid = 'pg_namespace'::regclass AND deptype = 'n' AND objid >= 16384 AND nspname NOT LIKE 'pg\_%'
        UNION SELECT tableoid, oid FROM pg_namespace
        WHERE nspname NOT LIKE 'pg\_%' AND nspname NOT IN ('public', 'information_schema')
    ) AS found, pg_identify_object(classid, objid, 0)
    ORDER BY array_position(ARRAY['extension', 'schema', 'table'], type), type, identity
"""
_COPY = re.compile(r"^(COPY [^\n]* FROM stdin;)\r?\n(.*?)^\\\.\r?$", re.MULTILINE | re.DOTALL)
_FOR_PSQL = re.compile(r"^\\(un)?restrict \w+\r?$", re.MULTILINE)


@contextmanager
def borrowed(url: str) -> Iterator["ScratchPostgres"]:
    try:
        address = address_of(url, "postgres", "--postgres")
    except ValueError as error:
        raise Invalid("invalid_url", str(error)) from None
    try:
        with (
            connect(address, "write", LOAD_SECONDS) as session,
            closing(ScratchPostgres(session.connection)) as scratch,
        ):
            yield scratch
    except psycopg.Error as error:
        raise Unavailable("no_scratch", f"the scratch database: {describe(error, address)}; check --postgres") from None


class ScratchPostgres:
    def __init__(self, connection: psycopg.Connection) -> None:
        self._connection = connection
        connection.commit()
        connection.autocommit = True
        if connection.execute("SELECT pg_try_advisory_lock(hashtext(%s))", [MARKER]).fetchall() != [(True,)]:
            raise Conflict("scratch_in_use", "another eval is using the scratch database; wait, or name another")
        self._clear()

    def load(self, dump: Path, encoding: str | None = None, then: str = "") -> None:
        """Load a dump in place of the one before, and `then` run more SQL. The list of what they made commits too."""
        self._clear()
        script, *rest = _COPY.split(_FOR_PSQL.sub("", decode(dump.read_bytes(), encoding, name=str(dump))))
        execute, marker = self._connection.execute, sql.Identifier(MARKER)
        try:
            with self._connection.transaction():
                execute(script.encode())
                for statement, rows, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
                    with self._connection.cursor().copy(statement.encode()) as copy:
                        copy.write(rows)
                    execute(after.encode())
                execute(f"RESET ALL; {then}".encode())
                execute(sql.SQL("CREATE SCHEMA {}").format(marker))
                execute(sql.SQL("COMMENT ON SCHEMA {} IS {}").format(marker, json.dumps(self._objects())))
        except psycopg.Error as error:
            if self._connection.broken:
                raise
            cause = error.diag.message_primary
            raise Invalid("invalid_dump", f"{dump.name} does not load: {cause}; use pg_dump --no-owner") from None

    def close(self) -> None:
        self._clear()

    def _clear(self) -> None:
        execute = self._connection.execute
        with self._connection.transaction():
            listed = execute("SELECT obj_description(to_regnamespace(%s), 'pg_namespace')", [MARKER]).fetchall()[0][0]
            ours = set(map(tuple, json.loads(listed or "[]")))
            if other := next((each for each in self._objects() if each not in ours), None):
                fault = f"the scratch database holds the {other[0]} {other[1]}, which no eval made"
                raise Conflict("scratch_not_empty", f"{fault}; name an empty one (`createdb counterfoil_eval`)")
            while objects := self._objects():
                kind = objects[0][0]
                names = ", ".join(name for each, name in objects if each == kind)  # The server has quoted them.
                execute(f"DROP {kind} {names} CASCADE".encode())

    def _objects(self) -> list[tuple[str, str]]:
        return self._connection.execute(_OBJECTS).fetchall()
