"""Remove a source: revoke its grants, and move every row that it owns to a name that nobody is granted."""

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.models import Grant
from counterfoil.platform.accounts.changes import record_change
from counterfoil.platform.accounts.tables import grants
from counterfoil.platform.artifacts.archiving import set_archived
from counterfoil.platform.catalog.models import RemovedSource
from counterfoil.platform.catalog.removed import next_removed_name
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.catalog.tables import sources
from counterfoil.platform.config import Config
from counterfoil.platform.housekeeping.uses import artifacts_using, as_uses, require_unused, uses_of_source
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.columns import metadata, now
from counterfoil.platform.store.database import Db


def remove_source(db: Db, actor: Actor, config: Config, name: str, *, archive: bool) -> RemovedSource:
    """The caller's transaction must roll back if this raises."""
    record_change(db, actor.name, f"removed source {name}")
    # With this lock, no new row can refer to the source.
    db.execute(sources.select().filter_by(name=name).with_for_update())
    visible_source(db, actor, name)
    unarchived = artifacts_using(db, name)
    uses = uses_of_source(db, actor, config, name)
    require_unused("source_in_use", name, uses if archive else [*uses, as_uses(db, actor, unarchived)])

    for artifact in unarchived:
        set_archived(db, actor, artifact.id, True)
    revoked = db.execute(grants.delete().filter_by(source=name).returning(grants)).all()
    for grant in map(Grant.model_validate, revoked):
        record_change(db, actor.name, f"revoked {grant.id}: {grant.model_dump_json()}")
    kept_as = next_removed_name(db, name)
    _move(db, name, kept_as)
    write_receipt(db, actor.name, None, Receipt("remove_source", name, evidence=kept_as))
    return RemovedSource(name=name, kept_as=kept_as, archived_artifacts=len(unarchived), revoked_grants=len(revoked))


def _move(db: Db, name: str, kept_as: str) -> None:
    """This follows the foreign keys, so it also moves the rows of a feature that is added later."""
    source = db.execute(sources.select().filter_by(name=name)).one()
    db.execute(sources.insert(), source._asdict() | {"name": kept_as, "removed_at": now()})
    keys = (key for table in metadata.tables.values() for key in table.foreign_keys)
    # An operation's scope may also be a toolset, so it has no foreign key.
    for column in (*(key.parent for key in keys if key.references(sources)), operations.c.scope):
        db.execute(column.table.update().where(column == name).values({column: kept_as}))
    db.execute(sources.delete().filter_by(name=name))
