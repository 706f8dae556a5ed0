"""Definitions that an artifact proposes, and that other SQL may be checked against until they are released."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import sqlalchemy as sa

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.kinds import handler_of
from counterfoil.platform.artifacts.models import Proposal, Revision
from counterfoil.platform.artifacts.reading import (
    UNARCHIVED,
    ArtifactRecord,
    is_visible_sql,
    stored_artifact,
    stored_revision,
    waiting_revisions,
)
from counterfoil.platform.artifacts.tables import applied, artifacts
from counterfoil.platform.catalog.trusted import GrantedTables
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records
from counterfoil.sql.catalog import table_key
from counterfoil.sql.schema.model import TableChange
from counterfoil.sql.tables import Table


@dataclass(frozen=True)
class Proposed:
    by_proposal: dict[Proposal, TableChange]

    @property
    def tables(self) -> tuple[Table, ...]:
        """The new ones. Unlike a change, none of these can shadow a trusted table."""
        return tuple(each.after for each in self.by_proposal.values() if each.after and not each.before)

    @property
    def changes(self) -> tuple[TableChange, ...]:
        return tuple(each for each in self.by_proposal.values() if each.before)


def proposed_near(
    db: Db, actor: Actor, tables: GrantedTables, artifact: str | None, neighbours: Collection[str] | None
) -> Proposed:
    """The newest proposal of each table, by one of the `neighbours` or by an artifact that this one relied on."""
    earlier: set[str] = set()
    if artifact:
        newest = stored_artifact(db, artifact).revision
        earlier = {proposal.artifact for proposal in stored_revision(db, artifact, newest).evidence.proposals}
    near = artifacts.c.author == actor.name if neighbours is None else artifacts.c.id.in_(neighbours)
    candidates = UNARCHIVED.where(artifacts.c.source == tables.source.name, artifacts.c.proposes)
    candidates = candidates.where(near | artifacts.c.id.in_(earlier), artifacts.c.id != (artifact or ""))
    found: dict[str, tuple[Proposal, TableChange]] = {}
    for other in all_records(
        db, ArtifactRecord, candidates.order_by(artifacts.c.id.in_(earlier), artifacts.c.updated_at)
    ):
        if is_visible_sql(db, actor, other):
            revision = stored_revision(db, other.id, other.revision)
            for change in (each for each in revision.evidence.definitions if _stands(db, tables, revision, each)):
                proposal = Proposal(table=change.name, artifact=other.id, revision=other.revision)
                found[table_key(change.name)] = proposal, change
    return Proposed(dict(found.values()))


def only_loaded(db: Db, source: str, proposed: Proposed, writes: Collection[str]) -> Proposed:
    """A table is proposed as a target. Otherwise a model could invent the input, or the column, that it lacks.

    A view has no rows of its own, so it may be read. It may not be written, which could hide a column of its table.
    """
    if not proposed.by_proposal:
        return proposed
    loads = [revision for revision in waiting_revisions(db, source) if handler_of(revision).loads_own_source]
    own = _bare(writes)
    targets = own | _bare(name for load in loads for name in load.evidence.writes)
    return Proposed(
        {
            proposal: change
            for proposal, change in proposed.by_proposal.items()
            if (made := change.after)
            and (made.name.casefold() not in own if made.kind == "view" else made.name.casefold() in targets)
        }
    )


def _bare(names: Iterable[str]) -> set[str]:
    return {name.rpartition(".")[2].casefold() for name in names}


def _stands(db: Db, tables: GrantedTables, revision: Revision, change: TableChange) -> bool:
    """A change stands only while its table is as it was checked, and until it has been applied."""
    current = tables.find(change.name)
    # A rehearsal reads a view's own query in its place, so its reader needs the grants of all that this reads.
    if (
        change.after
        and change.after.kind == "view"
        and not tables.actor.sees_all(revision.source, revision.evidence.reads)
    ):
        return False
    if change.before is None or current is None:
        return change.before is None and current is None
    was_applied = sa.select(applied.c.name).filter_by(source=revision.source, sha256=revision.sha256)
    return revision.evidence.table_versions.get(current.name) == current.version and not db.scalar(was_applied)
