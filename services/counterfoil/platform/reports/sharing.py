"""Who may read a report: those who may see all the data behind it, unless it is held for its author."""

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.models import Artifact, Revision
from counterfoil.platform.results.reading import reaches_of
from counterfoil.platform.store.database import Db


def may_read(db: Db, actor: Actor, artifact: Artifact, revision: Revision) -> bool:
    """Even its author must still be granted the data, since reading it fills the figures in afresh."""
    if artifact.held and actor.name != artifact.author:
        return False
    if actor.name != revision.author:
        # A draft's figures that have no source could have been copied from any table.
        is_sourced = not any(finding.level in ("content", "structure") for finding in revision.report.findings)
        if not (is_sourced and actor.sees_all(artifact.source, revision.evidence.tables)):
            return False
    # The rule of `visible_result`, without reading the rows: a search asks this of every hit.
    return all(actor.may_see(artifact.source, reach) for reach in reaches_of(db, revision.evidence.results))
