"""PostgreSQL's tables and views as a change of definitions needs them. The queries are in `definitions.sql`."""

from collections.abc import Sequence
from importlib.resources import files
from typing import Literal

import psycopg

from counterfoil.connectors.warehouses.postgres.session import PostgresSession
from counterfoil.sql.ddl.cursor import Path
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.schema.live import Attachment, Live, LiveObject

_FIND = "SELECT to_regclass(name)::oid FROM unnest(%s::text[]) WITH ORDINALITY AS wanted (name, place) ORDER BY place"


def read(session: PostgresSession, paths: Sequence[Path]) -> Live:
    connection = session.connection
    oids = [oid for (oid,) in connection.execute(_FIND, [[quote_path(path, "postgres") for path in paths]])]
    # With no search path every name is printed with its schema. The rollback brings the path back.
    with connection.transaction(force_rollback=True):
        connection.execute("SET LOCAL search_path = ''; SET LOCAL jit = off")
        connection.execute("SELECT set_config('counterfoil.only', %s::oid[]::text, true)", [list(filter(None, oids))])
        rows = session.fetch(files(__package__).joinpath("definitions.sql").read_text(encoding="utf-8"))
    found, views = {}, []
    for oid, schema, name, kind, is_dependent, create, parts, bound in rows:
        attachments = tuple(Attachment(*part) for part in parts or ())
        noun: Literal["table", "view"] = "view" if kind in "vm" else "table"
        found[oid] = LiveObject((schema, name), noun, create, attachments, kind == "m", bound)
        if is_dependent:
            views.append(found[oid])
    schemas = frozenset(name for (name,) in session.fetch("SELECT nspname::text FROM pg_catalog.pg_namespace"))
    return Live({path: found.get(oid) for path, oid in zip(paths, oids, strict=True)}, tuple(views), schemas)


def limit_lock_wait(session: PostgresSession, seconds: float) -> None:
    session.connection.execute("SELECT set_config('lock_timeout', %s, true)", [f"{round(seconds * 1000)}ms"])


def is_lock_timeout(error: Exception) -> bool:
    return isinstance(error, psycopg.errors.LockNotAvailable | psycopg.errors.DeadlockDetected)
