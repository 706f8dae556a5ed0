"""Tell a caller why the store failed, without the driver's words, which may name its address."""

import sqlalchemy as sa

from counterfoil.errors import Unavailable

_POSTGRESQL_DISK = "53100", "58030"
_POSTGRESQL_BUSY = "40P01", "55P03"


def refusal_for(outage: Exception) -> Unavailable:
    cause = getattr(outage, "orig", None)
    code = getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", "")
    if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", *_POSTGRESQL_DISK)):
        message = "the store's disk is full or failing; try again once the operator has made room"
    elif isinstance(outage, sa.exc.TimeoutError) or code.startswith(("SQLITE_BUSY", *_POSTGRESQL_BUSY)):
        message = "the store is too busy; try again"
    else:
        message = "the store cannot be reached; try again, or check database_url and that the database is up"
    return Unavailable("store_unavailable", message)
