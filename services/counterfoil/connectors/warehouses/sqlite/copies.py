"""Private copies on SQLite: temporary tables, beside a file that is opened read-only."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sqlglot.tokenizer_core import TokenType

from counterfoil.connectors.warehouses.addresses import existing_file
from counterfoil.connectors.warehouses.child_copies import session_in_child
from counterfoil.connectors.warehouses.copies import Cause, PrivateSession, Refused
from counterfoil.connectors.warehouses.errors import QueryTimedOut
from counterfoil.connectors.warehouses.sqlite.session import SqliteSession, open_file
from counterfoil.sql.literals import literal
from counterfoil.sql.tables import Table
from counterfoil.sql.tokens import tokenize
from counterfoil.sql.zones.zone import Zone

if TYPE_CHECKING:
    from sqlalchemy import URL

_CAUSES: dict[str, Cause] = {
    "SQLITE_CONSTRAINT_PRIMARYKEY": "unique",
    "SQLITE_CONSTRAINT_UNIQUE": "unique",
    "SQLITE_CONSTRAINT_NOTNULL": "not_null",
    "SQLITE_CONSTRAINT_CHECK": "check",
    "SQLITE_MISMATCH": "value",
    "SQLITE_READONLY": "read_only",
}
_DEFINITIONS = """
    SELECT type, name, sql FROM main.sqlite_master WHERE tbl_name = {table} COLLATE NOCASE AND sql NOT NULL
    ORDER BY type <> 'table'
"""


def open_session(
    url: "URL", seconds: float, zone: Zone | None, scratch_schema: str | None
) -> AbstractContextManager[PrivateSession]:
    return session_in_child(partial(_open, existing_file(url), seconds, zone), seconds)


@contextmanager
def _open(path: Path, seconds: float, zone: Zone | None) -> Iterator["SqliteCopies"]:
    with open_file(path, "trial", seconds) as session:
        session.connection.text_factory = lambda data: data.decode(errors="backslashreplace")
        if zone:
            session.set_zone(zone)
        yield SqliteCopies(session)


class SqliteCopies(PrivateSession):
    def __init__(self, session: SqliteSession) -> None:
        self._session = session

    def define(self, sql: str) -> None:
        self.run(sql)

    def run(self, sql: str) -> int:
        with _refusals():
            return self._session.execute(sql)

    def fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        with _refusals():
            return self._session.fetch(sql)

    def create_copy(self, table: Table, name: str) -> None:
        """The stored text is used, since it alone has the collations, the conflict clauses and STRICT."""
        definitions = self._definitions(table)
        if not definitions:
            raise Refused(f"there is no table {table.name}", "missing")
        for place, (kind, _, sql) in enumerate(definitions):
            if kind == "table":
                self.define(f"CREATE TEMPORARY TABLE {name} {_from_first_bracket(sql)}")
            elif kind == "index":
                unique = "UNIQUE" if sql.upper().startswith("CREATE UNIQUE") else ""
                self.define(f"CREATE {unique} INDEX {name}_{place} ON {name} {_from_first_bracket(sql)}")

    def rewriting_triggers(self, table: Table) -> list[str]:
        """A trigger changes rows by writing to its own table again, or drops them by RAISE."""
        rewrites = re.compile(rf"\bBEGIN\b.*\b(RAISE|{re.escape(table.name)})\b", re.IGNORECASE | re.DOTALL)
        return [name for kind, name, sql in self._definitions(table) if kind == "trigger" and rewrites.search(sql)]

    def cancel(self) -> None:
        self._session.cancel()

    def comparable(self, column: str, kind: str) -> str:
        """Any column may hold a float, whatever type it declares."""
        return f"CASE typeof({column}) WHEN 'real' THEN ROUND({column}, 6) ELSE {column} END"

    def _definitions(self, table: Table) -> Sequence[Sequence[str]]:
        return self.fetch(_DEFINITIONS.format(table=literal(table.name, "sqlite")))


def _from_first_bracket(sql: str) -> str:
    return sql[next(token.start for token in tokenize(sql, "sqlite") if token.token_type == TokenType.L_PAREN) :]


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name == "SQLITE_BUSY":
            raise QueryTimedOut() from None
        cause = "missing" if str(error).startswith("no such") else _CAUSES.get(name, "other")
        raise Refused(str(error), cause) from None
