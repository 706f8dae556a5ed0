"""An archived artifact keeps its whole record, but cannot be found by name, changed or published."""

from counterfoil.errors import Conflict
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.models import Artifact, Revision
from counterfoil.platform.artifacts.reading import ArtifactRecord, stored_artifact
from counterfoil.platform.artifacts.tables import artifacts
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.database import Db


def require_unarchived(item: Artifact | ArtifactRecord | Revision) -> None:
    """For the answer to hold until a commit, read the item after `lock_artifact`."""
    if item.archived:
        artifact_id = item.artifact if isinstance(item, Revision) else item.id
        advice = f"bring it back first, with `counterfoil artifact unarchive {artifact_id}`"
        raise Conflict("artifact_archived", f"{item.name} is archived; {advice}")


def set_archived(db: Db, actor: Actor, artifact_id: str, archived: bool) -> None:
    """Harmless if it already is so. The caller holds the artifact's lock, and archives only what nothing uses."""
    if (artifact := stored_artifact(db, artifact_id)).archived != archived:
        db.execute(artifacts.update().filter_by(id=artifact_id).values(archived=archived))
        receipt = Receipt("archive" if archived else "unarchive", artifact_id, artifact.revision, artifact.sha256)
        write_receipt(db, actor.name, None, receipt)
