"""From a folder to the request for its release. Files that have changed become drafts, which are not yet stored."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import sqlalchemy as sa

from counterfoil.checks.report import Report
from counterfoil.errors import Conflict, Invalid
from counterfoil.platform.artifacts.models import Evidence, Revision
from counterfoil.platform.artifacts.reading import stored_revision
from counterfoil.platform.catalog.trusted import GrantedTables
from counterfoil.platform.folders.job_names import name_in
from counterfoil.platform.folders.models import FolderJob, FolderRelease
from counterfoil.platform.importing.imports import Prepared, prepare
from counterfoil.platform.importing.placeholders import PlaceholderMeanings
from counterfoil.platform.importing.same_text import same_text
from counterfoil.platform.importing.tables import imported_files
from counterfoil.platform.jobs.reading import sees_job
from counterfoil.platform.jobs.tables import JobRecord
from counterfoil.platform.operations.actions.release import ReleaseRequest
from counterfoil.platform.operations.chains import Chains
from counterfoil.platform.operations.releasing.blocks import Blocks
from counterfoil.platform.operations.releasing.models import JobEntry, ReleasedDefinition, ReleasedExamples, ReleasedJob
from counterfoil.platform.store.columns import new_id, now, sha256
from counterfoil.platform.store.database import Db
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.footprint.trace import trace
from counterfoil.sql.plan import Plan
from counterfoil.sql.script import parse_script
from counterfoil.validation import validated


@dataclass(frozen=True)
class ReadFolder:
    request: ReleaseRequest
    files: Mapping[str, Prepared]
    """By the id of the artifact that each is, or would become."""
    drafts: Mapping[tuple[str, int], Revision]
    entries: Mapping[str, FolderJob]
    """By the names that the jobs have in this source."""
    gone: tuple[str, ...]
    idle: tuple[str, ...]
    """The files that have changed, and that are neither a definition nor a job's SQL."""


def read_folder(db: Db, tables: GrantedTables, folder: FolderRelease) -> ReadFolder:
    """Raises `Blocked`."""
    reader, blocks = _Reader(db, tables), Blocks()
    meanings = PlaceholderMeanings(db, tables.actor, tables.source.name, {})
    for file in folder.files:
        with blocks.about(f"{file.name}.sql"):
            reader.add(prepare(db, tables.actor, tables, meanings, file, is_ours=True))
    blocks.raise_any()
    entries = {reader.job_name(name): entry for name, entry in folder.jobs.items()}
    jobs, definitions, examples, idle = [], [], [], []
    for name, entry in entries.items():
        with blocks.about(name):
            jobs.append(reader.job(name, entry))
    scheduled = {entry.sql for entry in entries.values()}
    for name in (file.name for file in folder.files if file.name not in scheduled):
        with blocks.about(f"{name}.sql"):
            if reader.only_defines(name):
                definitions.append(reader.revision_of(name))
            elif reader.is_changed(name):
                idle.append(name)
    by_file = {entries[job.job].sql: job for job in jobs}
    for name, given in folder.examples.items():
        with blocks.about(f"the examples of {name}.sql"):
            sql = by_file.get(name) or reader.revision_of(name)
            examples.append(ReleasedExamples(**sql.model_dump(include={"artifact", "revision"}), examples=given))
    blocks.raise_any()
    retire = tuple(map(reader.job_name, folder.retire))
    listed = {"definitions": definitions, "jobs": jobs, "examples": examples, "retire": retire}
    options = folder.model_dump(include={"from_", "to", "ignore_upstream", "confirm", "keys"})
    request = validated(
        ReleaseRequest, {"action": "release", "source": tables.source.name, "exact": True} | listed | options
    )
    return ReadFolder(
        request, reader.by_artifact, reader.drafts, entries, tuple(reader.gone({*entries, *retire})), tuple(idle)
    )


class _Reader:
    def __init__(self, db: Db, tables: GrantedTables) -> None:
        self._db, self._actor, self._source = db, tables.actor, tables.source
        self._live = Chains(db, tables.actor).live
        self._files: dict[str, tuple[Prepared, ReleasedDefinition]] = {}
        self.by_artifact: dict[str, Prepared] = {}
        self.drafts: dict[tuple[str, int], Revision] = {}

    def add(self, file: Prepared) -> None:
        outcome, artifact = file.outcome, file.state.artifact
        if outcome.status == "unanswered":
            raise Invalid("unanswered", f"{outcome.reason}; `counterfoil artifact import` asks")
        if outcome.status == "refused":
            raise Invalid("unreadable_file", str(outcome.reason))
        key = (artifact.id, artifact.revision) if artifact else (new_id("art"), 0)
        if file.file.name in self._files or key[0] in self.by_artifact:
            raise Conflict("duplicate_name", "another file stands for the same artifact; keep one, and export again")
        if outcome.status != "unchanged":
            key = key[0], key[1] + 1
            self.drafts[key] = self._draft(file, *key)
        self._files[file.file.name] = file, ReleasedDefinition(artifact=key[0], revision=key[1])
        self.by_artifact[key[0]] = file

    def job_name(self, name: str) -> str:
        return name_in(self._source.name, name, self._live)

    def job(self, name: str, entry: FolderJob) -> ReleasedJob:
        """A job that already runs its file's text stays on the revision that it has."""
        sql: ReleasedDefinition | JobRecord = self.revision_of(entry.sql)
        if (job := self._live.get(name)) and same_text(self._files[entry.sql][0].sql, self._text_of(job, entry.sql)):
            sql = job
        settings = {field: getattr(entry, field) for field in JobEntry.model_fields}
        settings["after"] = entry.after and tuple(map(self.job_name, entry.after))
        return ReleasedJob(job=name, artifact=sql.artifact, revision=sql.revision, **settings)

    def revision_of(self, name: str) -> ReleasedDefinition:
        if name not in self._files:
            raise Invalid("unknown_file", f"the folder has no {name}.sql; check the path, which starts at the folder")
        return self._files[name][1]

    def is_changed(self, name: str) -> bool:
        return self._files[name][0].outcome.status != "unchanged"

    def only_defines(self, name: str) -> bool:
        script = parse_script(self._files[name][0].sql, self._source.dialect)
        return trace(script, Catalog.of(script.dialect, ())).kind == "ddl"

    def gone(self, listed: set[str]) -> Iterator[str]:
        from_files = set(self._db.scalars(sa.select(imported_files.c.artifact).filter_by(source=self._source.name)))
        from_files.update(self.by_artifact)
        for job in self._live.values():
            if job.name not in listed and job.artifact in from_files and sees_job(self._actor, job):
                yield job.name

    def _text_of(self, job: JobRecord, file: str) -> str:
        state = self._files[file][0].state
        if state.artifact and state.artifact.id == job.artifact:
            return state.texts[job.revision - 1]
        return stored_revision(self._db, job.artifact, job.revision).sql if sees_job(self._actor, job) else ""

    def _draft(self, file: Prepared, artifact: str, number: int) -> Revision:
        """Its check then tells its real kind and evidence."""
        return Revision(
            artifact=artifact,
            revision=number,
            source=self._source.name,
            name=file.file.name,
            kind="write",
            sql=file.sql,
            sha256=sha256(file.sql),
            author=self._actor.name,
            created_at=now(),
            provenance=None,
            report_id="",
            report=Report({}, ()),
            plan=Plan(),
            evidence=Evidence(),
        )
