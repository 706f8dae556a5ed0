"""How a file stands to its artifact. A revision made here is never buried by a file that has not seen it."""

from dataclasses import dataclass, field

import sqlalchemy as sa

from counterfoil.errors import Conflict
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.models import Artifact
from counterfoil.platform.artifacts.reading import ARTIFACTS, if_visible
from counterfoil.platform.artifacts.tables import artifacts, revisions
from counterfoil.platform.importing.models import ScriptFile, Status
from counterfoil.platform.importing.same_text import same_text
from counterfoil.platform.importing.tables import imported_files
from counterfoil.platform.store.database import Db

_IN_SOURCE = ARTIFACTS.where(artifacts.c.source == sa.bindparam("source"))
_BY_ID = _IN_SOURCE.where(artifacts.c.id == sa.bindparam("id"))
_BY_NAME = _IN_SOURCE.where(artifacts.c.name == sa.bindparam("name"))
_FILE = imported_files.select().filter_by(source=sa.bindparam("source"), name=sa.bindparam("name"))
_TEXTS = sa.select(revisions.c.sql).filter_by(artifact=sa.bindparam("id")).order_by(revisions.c.revision)


@dataclass(frozen=True)
class FileState:
    artifact: Artifact | None = None
    is_visible: bool = True
    texts: tuple[str, ...] = ()
    """Of each revision, oldest first."""
    made_here: int = 0
    """The newest revision that only an export can have brought to a file."""
    base: int = 0
    """The revision that the file was exported from."""
    meanings: dict[str, str] = field(default_factory=dict)

    def is_newest(self, sql: str) -> bool:
        return bool(self.texts) and same_text(sql, self.texts[-1])

    def judge(self, sql: str, overwrite: bool) -> tuple[Status, str | None]:
        if self.artifact is None:
            return "created", None
        if self.is_newest(sql):
            return "unchanged", None
        if not self.is_visible:
            return "refused", "a colleague imported this file, and you lack a grant on its tables; ask an admin"
        newest = self.artifact.revision
        if not overwrite:
            if equal := [number for number, text in enumerate(self.texts, 1) if same_text(sql, text)]:
                return "behind", f"it holds revision {equal[-1]}, and the newest is {newest}; export to catch up"
            if self.made_here > self.base:
                advice = "merge that into the file and import with --overwrite"
                return "conflict", f"it has changed, and revision {self.made_here} was made in Counterfoil; {advice}"
        return "revised", None


def file_state(db: Db, actor: Actor, source: str, file: ScriptFile) -> FileState:
    where = {"source": source, "name": file.name}
    known = db.execute(_FILE, where).first()
    row = db.execute(_BY_ID, {"source": source, "id": file.artifact}).first() if file.artifact else None
    if not (row and if_visible(actor, row)):
        namesakes = db.execute(_BY_ID, where | {"id": known.artifact}) if known else db.execute(_BY_NAME, where)
        rows = [each for each in namesakes if known or if_visible(actor, each)]
        if len(rows) > 1:
            advice = f"say which by naming the file {file.name}.{rows[0].id}.sql, or export them"
            raise Conflict("ambiguous_artifact", f"{len(rows)} artifacts have this name; {advice}")
        if not rows:
            return FileState()
        row = rows[0]
    known = known if known and known.artifact == row.id else None
    return FileState(
        Artifact.model_validate(row),
        if_visible(actor, row) is not None,
        tuple(db.scalars(_TEXTS, {"id": row.id})),
        made_here=known.needs_base if known and known.revision == row.revision else row.revision,
        base=(file.base or 0) if file.artifact == row.id else 0,
        meanings=known.meanings if known else {},
    )
