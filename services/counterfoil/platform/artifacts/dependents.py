"""Artifacts that were checked against a table that another artifact proposes."""

import contextlib

from counterfoil.errors import NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.checker import Checker
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.reading import visible_revision, waiting_revisions
from counterfoil.platform.artifacts.saving import add_report
from counterfoil.platform.store.database import Db, Store


def dependents(db: Db, actor: Actor, changed: Revision) -> list[Revision]:
    """Returns the artifacts that the actor sees and that rely on an earlier revision of this one."""
    found = []
    for waiting in waiting_revisions(db, changed.source) if changed.revision > 1 else ():
        if any(
            item.artifact == changed.artifact and item.revision < changed.revision
            for item in waiting.evidence.proposals
        ):
            with contextlib.suppress(NotFound):
                found.append(visible_revision(db, actor, waiting.artifact))
    return found


def recheck_dependents(store: Store, checker: Checker, actor: Actor, changed: Revision) -> None:
    """Give a new report to each load whose target has been proposed anew, since the old one no longer holds."""
    with store.read() as db:
        stale = [
            item for item in dependents(db, actor, changed) if actor.sees_all(item.source, item.evidence.table_versions)
        ]
    for revision in stale:
        checked = checker.check(actor, revision.source, revision.sql, artifact=revision.artifact)
        with store.write() as db:
            add_report(db, revision.artifact, revision.revision, checked)
