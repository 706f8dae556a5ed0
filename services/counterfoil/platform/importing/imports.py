"""Import scripts, and read them back for export. Repeating an import is harmless, so it needs no idempotency key."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from difflib import unified_diff
from functools import partial

import sqlalchemy as sa

from counterfoil.checks.check import Options
from counterfoil.errors import Conflict, Invalid
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.allowances import was_checked_under
from counterfoil.platform.artifacts.archiving import set_archived
from counterfoil.platform.artifacts.checker import CheckedRevision, Checker
from counterfoil.platform.artifacts.kinds import handler_of
from counterfoil.platform.artifacts.models import Evidence, Revision
from counterfoil.platform.artifacts.reading import UNARCHIVED, ArtifactRecord, is_visible, stored_revision
from counterfoil.platform.artifacts.rehearsing import NoRehearsal
from counterfoil.platform.artifacts.saving import Save, add_report, lock_artifact
from counterfoil.platform.artifacts.tables import artifacts, revisions
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.catalog.trusted import Catalogs, GrantedTables
from counterfoil.platform.catalog.versions import lock_catalog
from counterfoil.platform.importing.file_state import FileState, file_state
from counterfoil.platform.importing.models import ExportedScript, ImportedFile, NewImport, ScriptFile
from counterfoil.platform.importing.placeholders import PlaceholderMeanings
from counterfoil.platform.importing.tables import imported_files
from counterfoil.platform.models import Page, Paging
from counterfoil.platform.store.columns import upsert
from counterfoil.platform.store.database import Db, Row, Store
from counterfoil.platform.store.paging import page_rows
from counterfoil.sql.foreign.rewrite import find_uses, rewrite

_NOT_REHEARSED = NoRehearsal("an import spares the warehouse; run `counterfoil artifact rehearse`")

_MATCHING = ("created", "revised", "unchanged")


@dataclass(frozen=True)
class Prepared:
    """How a file stands to its artifact, before anything is checked or saved."""

    file: ScriptFile
    outcome: ImportedFile
    state: FileState = field(default_factory=FileState)
    sql: str = ""
    """The file's text, with its placeholders rewritten."""


class Imports:
    def __init__(self, store: Store, catalogs: Catalogs, checker: Checker) -> None:
        self._store = store
        self._catalogs = catalogs
        self._checker = checker

    def run(self, actor: Actor, request: NewImport) -> list[ImportedFile]:
        """Each file is checked and committed in its turn, so one may use a table that an earlier one proposes."""
        with self._store.read() as db:
            tables = self._catalogs.granted(db, actor, request.source)
            actor.require("author")
            meanings = PlaceholderMeanings(db, actor, request.source, request.meanings)
            prepared = [prepare(db, actor, tables, meanings, file) for file in request.files]
        if request.dry_run:
            return [each.outcome for each in prepared]
        with self._store.write() as db:
            meanings.remember(db, [found for each in prepared for found in each.outcome.placeholders])
        return self.save(tables, prepared, thorough=request.thorough)

    def save(self, tables: GrantedTables, prepared: Sequence[Prepared], *, thorough: bool) -> list[ImportedFile]:
        options = replace(self._checker.default_options(), thorough=thorough)
        return [self._import(tables.actor, tables, each, options) for each in prepared]

    def export(self, actor: Actor, source: str, paging: Paging) -> Page[ExportedScript]:
        """The newest revision of each unarchived script that the actor may see."""
        scripts = UNARCHIVED.add_columns(revisions.c.text.label("sql")).where(artifacts.c.source == source)

        def script(row: Row) -> ExportedScript | None:
            artifact = ArtifactRecord.of(row)
            if handler_of(artifact).is_exported and is_visible(db, actor, artifact):
                files = tuple(db.scalars(sa.select(imported_files.c.name).filter_by(artifact=artifact.id)))
                return ExportedScript.model_validate({**row._mapping, "imported": row.name in files, "files": files})
            return None

        with self._store.read() as db:
            visible_source(db, actor, source)
            return page_rows(db, scripts, artifacts.c.id, paging, script)

    def _import(self, actor: Actor, tables: GrantedTables, prepared: Prepared, options: Options) -> ImportedFile:
        outcome, source = prepared.outcome, tables.source.name
        if outcome.status not in _MATCHING or not prepared.state.is_visible:
            return outcome
        checked = self._check(actor, tables, prepared, options)
        with self._store.write() as db:
            lock_catalog(db, source)  # Two imports of one new file must make one artifact.
            if outcome.artifact:
                lock_artifact(db, outcome.artifact)
            try:
                state = file_state(db, actor, source, prepared.file)
            except Conflict as error:
                return outcome.model_copy(update={"status": "refused", "reason": error.message, "brought_back": False})
            if state.texts != prepared.state.texts:
                if not (state.is_visible and state.is_newest(prepared.sql)):
                    reason = "someone revised it during this import; import again"
                    return outcome.model_copy(update={"status": "conflict", "reason": reason, "brought_back": False})
                outcome, checked = outcome.model_copy(update={"status": "unchanged"}), None
            if state.artifact:
                set_archived(db, actor, state.artifact.id, False)
            revision = _save(db, actor, prepared, state, checked)
            record_import(db, prepared, state, revision)
        return _reported(outcome, revision)

    def _check(
        self, actor: Actor, tables: GrantedTables, prepared: Prepared, options: Options
    ) -> CheckedRevision | None:
        """An unchanged script gets a new report only if the contract, or what is known of its tables, has changed."""
        check = partial(
            self._checker.check,
            actor,
            tables.source.name,
            artifact=prepared.outcome.artifact,
            options=options,
            rehearse=_NOT_REHEARSED,
        )
        if not (artifact := prepared.state.artifact) or prepared.outcome.status != "unchanged":
            return check(prepared.sql)
        with self._store.read() as db:
            revision = stored_revision(db, artifact.id, artifact.revision)
            is_same_contract = was_checked_under(db, revision.report_id, options)
        if _is_stale(revision.evidence, tables) or not is_same_contract:
            return check(revision.sql)
        if unknown := set(_unknown_tables(revision.evidence)):  # Another script may have proposed one since.
            checked = check(revision.sql)
            return checked if set(_unknown_tables(checked.evidence)) < unknown else None
        return None


def prepare(
    db: Db,
    actor: Actor,
    tables: GrantedTables,
    meanings: PlaceholderMeanings,
    file: ScriptFile,
    *,
    is_ours: bool = False,
) -> Prepared:
    """In a file that `is_ours`, a plain ${bizdate} needs no meaning, unless it was imported with another."""
    try:
        state = file_state(db, actor, tables.source.name, file)
        is_copy = state.is_newest(file.sql)
        is_ours = bool(file.base) or (is_ours and not state.meanings)
        # A copy of the newest revision is as it should be, whatever it holds, unless a meaning is being corrected.
        uses = [] if is_copy and is_ours else find_uses(file.sql, tables.source.dialect, is_ours=is_ours)
    except (Conflict, Invalid) as error:
        return Prepared(file, ImportedFile(name=file.name, status="refused", reason=error.message))
    found = meanings.of(uses, state.meanings)
    if is_copy:
        found = tuple(each for each in found if each.spelling in state.meanings)
    sql = rewrite(file.sql, uses, {each.spelling: each.meaning for each in found if each.meaning})
    status, reason = state.judge(sql, file.overwrite)
    if unanswered := [each.spelling for each in found if not each.meaning]:
        status, reason = "unanswered", f"nobody has said what {', '.join(unanswered[:3])} means"
    elif not sql.strip():
        status, reason = "refused", "it holds no SQL"
    artifact = state.artifact if state.is_visible else None
    outcome = ImportedFile(
        name=file.name,
        status=status,
        reason=reason,
        placeholders=found,
        diff=_diff(file, sql) if sql != file.sql and status in ("created", "revised") else "",
        artifact=artifact.id if artifact else None,
        revision=artifact.revision if artifact else None,
        brought_back=bool(artifact and artifact.archived and status in _MATCHING),
        renamed_to=artifact.name if artifact and not _is_named_for(file, artifact) else None,
    )
    return Prepared(file, outcome, state, sql)


def _is_named_for(file: ScriptFile, artifact: ArtifactRecord) -> bool:
    return file.name == artifact.name or file.name.endswith(f".{artifact.id}")


def _save(db: Db, actor: Actor, prepared: Prepared, state: FileState, checked: CheckedRevision | None) -> Revision:
    if (artifact := state.artifact) is None:
        assert checked
        return Save(actor, checked).as_new_artifact(db, prepared.file.name)
    if checked and prepared.outcome.status == "unchanged":
        return add_report(db, artifact.id, artifact.revision, checked)
    saved = Save(actor, checked).as_revision(db, artifact.id, artifact.revision) if checked else None
    return saved if isinstance(saved, Revision) else stored_revision(db, artifact.id, artifact.revision)


def record_import(db: Db, prepared: Prepared, state: FileState, revision: Revision) -> None:
    # A file that matches a revision made here without having been exported, or that overwrites it, settles it for all.
    values = {
        "artifact": revision.artifact,
        "revision": revision.revision,
        "needs_base": state.made_here if state.base >= state.made_here else 0,
        "meanings": state.meanings | {each.spelling: each.meaning for each in prepared.outcome.placeholders},
    }
    insert = upsert(db, imported_files).values(source=revision.source, name=prepared.file.name, **values)
    db.execute(insert.on_conflict_do_update(index_elements=["source", "name"], set_=values))
    if prepared.file.name == revision.name:  # Once the file has followed a rename, its earlier name is free.
        earlier = imported_files.delete().filter_by(artifact=revision.artifact)
        db.execute(earlier.where(imported_files.c.name != revision.name))


def _reported(outcome: ImportedFile, revision: Revision) -> ImportedFile:
    evidence = revision.evidence
    saved = {"artifact": revision.artifact, "revision": revision.revision, "report": revision.report}
    tables = {"reads": evidence.reads, "writes": evidence.writes, "unknown_tables": _unknown_tables(evidence)}
    return outcome.model_copy(update=saved | tables)


def _unknown_tables(evidence: Evidence) -> tuple[str, ...]:
    known = {*evidence.table_versions, *(proposal.table for proposal in evidence.proposals)}
    known |= {table.qualified_name for table in evidence.creates}
    return tuple(sorted({*evidence.reads, *evidence.writes} - known))


def _is_stale(evidence: Evidence, tables: GrantedTables) -> bool:
    current = filter(None, map(tables.find, {*evidence.reads, *evidence.writes}))
    return {version.name: version.version for version in current} != evidence.table_versions


def _diff(file: ScriptFile, sql: str) -> str:
    lines = unified_diff(file.sql.splitlines(), sql.splitlines(), f"{file.name}.sql", file.name, n=0, lineterm="")
    return "\n".join(lines)
