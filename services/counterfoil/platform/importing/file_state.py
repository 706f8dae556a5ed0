"""How a file stands to its artifact. A revision made here is never buried by a file that has not seen it."""

from dataclasses import dataclass, field

import sqlalchemy as sa

from counterfoil.errors import Conflict
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.reading import ARTIFACTS, ArtifactRecord, is_visible_sql, stored_artifact
from counterfoil.platform.artifacts.tables import artifacts, revisions
from counterfoil.platform.importing.models import ScriptFile, Status
from counterfoil.platform.importing.same_text import same_text
from counterfoil.platform.importing.tables import imported_files
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import all_records, first_record


@dataclass(frozen=True)
class _ImportedFile:
    source: str
    name: str
    artifact: str
    revision: int
    needs_base: int
    meanings: dict[str, str]


@dataclass(frozen=True)
class FileState:
    artifact: ArtifactRecord | None = None
    is_visible: bool = True
    texts: tuple[str, ...] = ()
    """The text of each revision, oldest first."""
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
        # Otherwise the folder is the truth, so a file that returns to an earlier text is a change like any other.
        if self.made_here > self.base and not overwrite:
            made = f"revision {self.made_here} was made in Counterfoil"
            if equal := [number for number, text in enumerate(self.texts, 1) if same_text(sql, text)]:
                advice = "export to catch up, or give --overwrite to go back"
                return "behind", f"it holds revision {equal[-1]}, and {made}; {advice}"
            return "conflict", f"it has changed, and {made}; merge that into the file, and give --overwrite"
        return "revised", None


def file_state(db: Db, actor: Actor, source: str, file: ScriptFile) -> FileState:
    known = first_record(db, _ImportedFile, imported_files.select().filter_by(source=source, name=file.name))
    if (artifact := _artifact_of(db, actor, source, file, known)) is None:
        return FileState()
    if known and known.artifact != artifact.id:
        known = None
    if known is None and file.name == artifact.name:  # The file may have followed a rename of its artifact.
        earlier = imported_files.select().filter_by(artifact=artifact.id).order_by(imported_files.c.revision.desc())
        known = first_record(db, _ImportedFile, earlier.limit(1))
    texts = sa.select(revisions.c.text).filter_by(artifact=artifact.id).order_by(revisions.c.revision)
    return FileState(
        artifact,
        is_visible_sql(db, actor, artifact),
        tuple(db.scalars(texts)),
        made_here=known.needs_base if known and known.revision == artifact.revision else artifact.revision,
        base=(file.base or 0) if file.artifact == artifact.id else 0,
        meanings=known.meanings if known else {},
    )


def _artifact_of(
    db: Db, actor: Actor, source: str, file: ScriptFile, known: _ImportedFile | None
) -> ArtifactRecord | None:
    """The one that the file was exported from, or else the one that it was imported as, or else its namesake."""
    in_source = ARTIFACTS.where(artifacts.c.source == source)
    if file.artifact:
        exported = first_record(db, ArtifactRecord, in_source.where(artifacts.c.id == file.artifact))
        if exported and is_visible_sql(db, actor, exported):
            return exported
    if known:
        return stored_artifact(db, known.artifact)
    named = all_records(db, ArtifactRecord, in_source.where(artifacts.c.name == file.name, ~artifacts.c.archived))
    namesakes = [artifact for artifact in named if is_visible_sql(db, actor, artifact)]
    if len(namesakes) > 1:
        advice = f"say which by naming the file {file.name}.{namesakes[0].id}.sql, or export them"
        raise Conflict("ambiguous_artifact", f"{len(namesakes)} artifacts have this name; {advice}")
    return namesakes[0] if namesakes else None
