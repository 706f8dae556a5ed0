"""Take uploaded tables out of use."""

from collections.abc import Sequence

from counterfoil.home import Home
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.protections import require_unprotected
from counterfoil.platform.catalog.versions import forget
from counterfoil.platform.files.folder import start_grace
from counterfoil.platform.files.tables import UploadRecord, uploads
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.database import Db


def require_may_retire(actor: Actor, source: str, rows: Sequence[UploadRecord]) -> None:
    require_unprotected(actor, source, writes=[row.name for row in rows])
    if not all(row.by_agent and row.author == actor.name for row in rows):
        actor.require_person("replace or remove a file that someone else uploaded")


def retire(db: Db, home: Home, rows: Sequence[UploadRecord]) -> None:
    for row in rows:
        db.execute(uploads.update().where(uploads.c.id == row.id).values(current=False))
        start_grace(home, row.sha256)


def drop(db: Db, home: Home, actor: Actor, attempt: str | None, source: str, rows: Sequence[UploadRecord]) -> None:
    """Retire the uploads, and drop their tables from the catalog."""
    retire(db, home, rows)
    forget(db, source, [row.name for row in rows])
    for row in rows:
        write_receipt(db, actor.name, attempt, Receipt("remove_upload", row.id, sha256=row.sha256))
