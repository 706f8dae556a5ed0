"""Bring a store up to date on first use."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.util import CommandError

from counterfoil import bundled
from counterfoil.errors import Unavailable
from counterfoil.platform.store.database import Db, Store


def migrate(store: Store) -> None:
    """Migrate in one transaction under a lock, so that processes which start together take turns and a failure
    changes nothing."""
    with _locked(store.engine) as db:
        upgrade(db, "head")


def upgrade(db: Db, revision: str) -> None:
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(bundled.ROOT / "migrations").replace("%", "%%"))
    try:
        command.upgrade(config, revision)
    except CommandError as error:
        raise Unavailable("newer_store", f"a newer release wrote this store ({error}); upgrade") from None


def current_revision(db: Db) -> str | None:
    return MigrationContext.configure(db).get_current_revision()


@contextmanager
def _locked(engine: sa.Engine) -> Iterator[Db]:
    with engine.connect() as db:
        if db.dialect.name == "postgresql":
            db.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('counterfoil migrations'))")
        else:
            # SQLite changes a table by copying and dropping it, which foreign keys forbid. The connection leaves the
            # pool, so that nothing else runs without them.
            db.detach()
            db.exec_driver_sql("PRAGMA foreign_keys = OFF")
            db.exec_driver_sql("BEGIN IMMEDIATE")
        yield db
        db.commit()
