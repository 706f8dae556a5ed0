"""Plan a folder, and request its release."""

from collections.abc import Iterator

from counterfoil.errors import Conflict
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.artifacts.checker import Checker
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.saving import Save, lock_artifact
from counterfoil.platform.catalog.trusted import GrantedTables
from counterfoil.platform.catalog.versions import lock_catalog
from counterfoil.platform.folders.conflicts import require_no_conflict
from counterfoil.platform.folders.exporting import exported_work
from counterfoil.platform.folders.models import ExportedWork, FolderRelease
from counterfoil.platform.folders.reading import ReadFolder, read_folder
from counterfoil.platform.importing.file_state import file_state
from counterfoil.platform.importing.imports import Imports, record_import
from counterfoil.platform.operations.actions.release import NothingToRelease
from counterfoil.platform.operations.models import ReleasePlan
from counterfoil.platform.operations.operations import Operations
from counterfoil.platform.operations.planner import Plan, Planner
from counterfoil.platform.operations.releasing.blocks import Blocked
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.store.idempotency import IdempotencyKey, once


class Folders:
    def __init__(
        self, store: Store, checker: Checker, planner: Planner, operations: Operations, imports: Imports
    ) -> None:
        self._store = store
        self._checker = checker
        self._planner = planner
        self._operations = operations
        self._imports = imports

    def plan(self, actor: Actor, source: str, given: FolderRelease) -> ReleasePlan:
        """Changes nothing, and stores nothing."""
        try:
            _, folder = self._read(actor, source, given)
            plan = self._plan(actor, folder)
        except Blocked as blocked:
            return ReleasePlan(source=source, blocked=blocked.reasons)
        except Conflict as conflict:
            return ReleasePlan(source=source, blocked=(conflict.message,))
        shown = self._planner.shown_release(actor, plan) if plan else ReleasePlan(source=source)
        review = shown.review.model_copy(update={"notes": (*shown.review.notes, *_notes(folder))})
        return shown.model_copy(update={"gone": folder.gone, "review": review})

    def release(
        self, actor: Actor, source: str, given: FolderRelease, key: IdempotencyKey | None = None
    ) -> tuple[str | None, tuple[str, ...]]:
        """Returns the operation's id, unless there is nothing to do, and the jobs that are gone from the folder.

        The files that it releases become revisions together with the operation. Any others that changed follow.
        """
        tables, folder = self._read(actor, source, given)
        if earlier := self._operations.made_under(key):
            return earlier, folder.gone
        operation, saved = None, set[str]()
        if plan := self._plan(actor, folder):
            self._operations.require_confirmed(actor, plan, folder.request)
            saved = {each.subject.artifact for each in plan.examined if _is_draft(folder, each.target.revision)}
            with self._store.write() as db:
                operation = once(db, key, lambda: self._record(db, actor, folder, plan))
        rest = [folder.files[artifact] for artifact, _ in folder.drafts if artifact not in saved]
        self._imports.save(tables, rest, thorough=False)
        return operation, folder.gone

    def export(self, actor: Actor, source: str) -> ExportedWork:
        return exported_work(self._planner.planning(actor), source)

    def _read(self, actor: Actor, source: str, given: FolderRelease) -> tuple[GrantedTables, ReadFolder]:
        with self._store.read() as db:
            tables = self._checker.catalogs.granted(db, actor, source)
            actor.require("author")
            return tables, read_folder(db, tables, given)

    def _plan(self, actor: Actor, folder: ReadFolder) -> Plan | None:
        try:
            plan = self._planner.plan(actor, folder.request, drafts=folder.drafts)
        except NothingToRelease:
            plan = None
        with self._store.read() as db:
            require_no_conflict(db, folder, plan)
        return plan

    def _record(self, db: Db, actor: Actor, folder: ReadFolder, plan: Plan) -> str:
        lock_catalog(db, plan.terms.source)  # Two releases of one new file must not make two artifacts.
        drafts = {each.subject.artifact: each for each in plan.examined if _is_draft(folder, each.target.revision)}
        for artifact, examined in drafts.items():
            file, known = folder.files[artifact], folder.files[artifact].state.artifact
            if known:
                lock_artifact(db, artifact)
            if (state := file_state(db, actor, plan.terms.source, file.file)).texts != file.state.texts:
                raise Conflict("conflict", f"someone revised {file.file.name} while it was planned; release it again")
            assert examined.checked
            save = Save(actor, examined.checked)
            revision = (
                save.as_revision(db, artifact, known.revision)
                if known
                else save.as_new_artifact(db, file.file.name, artifact)
            )
            assert isinstance(revision, Revision)
            record_import(db, file, state, revision)
        return self._operations.record(db, actor, plan).id


def _is_draft(folder: ReadFolder, revision: Revision) -> bool:
    return (revision.artifact, revision.revision) in folder.drafts


def _notes(folder: ReadFolder) -> Iterator[str]:
    if folder.idle:
        names = ", ".join(f"{name}.sql" for name in folder.idle[:10]) + " and others" * (len(folder.idle) > 10)
        yield f"These are only saved, because they do more than define things and jobs.yaml does not name them: {names}"
