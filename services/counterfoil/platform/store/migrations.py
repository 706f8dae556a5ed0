"""Bring a store up to date on first use."""

from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from counterfoil import bundled
from counterfoil.errors import Unavailable
from counterfoil.platform.store.database import Db, Store


def migrate(store: Store) -> None:
    """One transaction under a lock, so processes that start together take turns."""
    with store.write() as db:
        if db.dialect.name == "postgresql":
            db.exec_driver_sql("SELECT pg_advisory_xact_lock(hashtext('counterfoil migrations'))")
        try:
            command.upgrade(alembic_config(db), "head")
        except CommandError as error:
            raise Unavailable("newer_store", f"a newer release wrote this store ({error}); upgrade") from None


def alembic_config(db: Db) -> Config:
    config = Config(attributes={"connection": db})
    config.set_main_option("script_location", str(bundled.ROOT / "migrations").replace("%", "%%"))
    return config
