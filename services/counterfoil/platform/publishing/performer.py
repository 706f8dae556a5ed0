"""One step of an operation. Each is safe to repeat, and believes only what it reads back."""

import re
from collections.abc import Callable

from counterfoil.connectors.catalogs import read_catalog
from counterfoil.connectors.schedulers.scheduler import (
    CannotTell,
    JobDefinition,
    RemoteJob,
    Scheduler,
    SchedulerRefused,
)
from counterfoil.errors import Conflict, CounterfoilError
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.new_tables import NewTables
from counterfoil.platform.artifacts.reading import reported_revision
from counterfoil.platform.config import Config
from counterfoil.platform.publishing.asked_runs import AskedRuns
from counterfoil.platform.publishing.ledger import Ended, Ledger
from counterfoil.platform.publishing.models import ReadBack, Step
from counterfoil.platform.publishing.permissions import requester_of
from counterfoil.platform.publishing.review import UNKNOWN
from counterfoil.platform.publishing.schedulers import Schedulers
from counterfoil.platform.publishing.statements import definition_of
from counterfoil.platform.store.database import Row, Store
from counterfoil.sql.catalog import Catalog

_MAY_DO_NOTHING = re.compile(r"\bEXISTS\b", re.IGNORECASE)


class Performer:
    def __init__(
        self,
        store: Store,
        config: Callable[[], Config],
        authenticator: Authenticator,
        schedulers: Schedulers,
        new_tables: NewTables,
        ledger: Ledger,
    ) -> None:
        self._store = store
        self._config = config
        self._authenticator = authenticator
        self._schedulers = schedulers
        self._new_tables = new_tables
        self._runs = AskedRuns(store, authenticator, schedulers, ledger)

    def perform(self, operation: Row, step: Step) -> ReadBack | None:
        """None while the step waits for a run."""
        if step.kind == "trigger":
            return self._runs.trigger(operation)
        if step.kind == "follow":
            return self._runs.follow(operation)
        if step.kind == "backfill":
            return self._runs.backfill(operation)
        if step.kind == "trust":
            return self._trust(operation)
        scheduler = self._schedulers.get(operation.terms.scheduler)
        if step.kind in ("pause", "remove"):
            return self._change(operation, step, scheduler, None)
        with self._store.read() as db:
            job = definition_of(db, operation.terms)
        return self._change(operation, step, scheduler, job)

    def _change(self, operation: Row, step: Step, scheduler: Scheduler, job: JobDefinition | None) -> ReadBack:
        name = operation.terms.job
        approved = operation.terms.remote_hash
        try:
            remote = scheduler.read(name)
        except CannotTell:
            if approved != UNKNOWN:
                raise
            remote = None
        if _is_done(step, job, remote):
            return ReadBack(job=remote)
        if (remote.remote_hash if remote else None) != (None if approved == UNKNOWN else approved):
            raise Ended("void", "the job on its scheduler changed after it was requested; request it again")
        self._require_permission(operation)
        if job and step.kind == "publish":
            scheduler.publish(job)
        elif step.kind == "remove":
            scheduler.remove(name)
        else:
            scheduler.set_paused(name, step.kind == "pause")
        try:
            remote = scheduler.read(name)
        except SchedulerRefused as error:
            raise CannotTell(f"the change could not be read back: {error}") from None
        if not _is_done(step, job, remote):
            reason = f"{operation.terms.scheduler} accepted the change, and does not show it; look at the scheduler"
            raise Ended("unknown", reason, ReadBack(job=remote))
        return ReadBack(job=remote)

    def _trust(self, operation: Row) -> ReadBack | None:
        read_back = self._runs.follow(operation)
        with self._store.read() as db:
            revision = reported_revision(db, operation.report_id)
        try:
            if any(map(_MAY_DO_NOTHING.search, operation.review.statements)):
                self._require_in_warehouse(revision)
            with self._store.write() as db:
                self._new_tables.trust(db, requester_of(db, self._authenticator, operation), revision, "applied")
        except CounterfoilError as error:
            raise Ended("failed", f"the statements ran, but no table was trusted: {error}", read_back) from None
        self._new_tables.recheck_waiting(operation.source)
        return read_back

    def _require_in_warehouse(self, revision: Revision) -> None:
        """CREATE TABLE IF NOT EXISTS also succeeds when the warehouse has another table of that name."""
        source = self._config().sources[revision.source]
        warehouse = Catalog.of(source.dialect, read_catalog(source.writing() or "", source.dialect))
        for table in revision.evidence.creates:
            found = warehouse.find(table.qualified_name.split("."))
            names = [[column.name.casefold() for column in each.columns] if each else [] for each in (table, found)]
            if names[0] != names[1]:
                message = f"the warehouse already has {table.qualified_name} with other columns; import its definition"
                raise Conflict("table_exists", message)

    def _require_permission(self, operation: Row) -> None:
        with self._store.read() as db:
            requester_of(db, self._authenticator, operation)


def _is_done(step: Step, job: JobDefinition | None, remote: RemoteJob | None) -> bool:
    if remote is None:
        return step.kind in ("pause", "remove")
    is_ours = job is not None and remote.fingerprint == job.fingerprint
    return {"publish": is_ours, "start": is_ours and not remote.paused, "pause": remote.paused}.get(step.kind, False)
