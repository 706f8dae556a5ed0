"""A proposed table becomes trusted when a person accepts its DDL."""

import contextlib
from collections.abc import Callable, Sequence

from counterfoil.errors import Conflict, Forbidden, NotFound
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.protections import require_unprotected
from counterfoil.platform.artifacts.archiving import require_unarchived
from counterfoil.platform.artifacts.artifacts import Artifacts
from counterfoil.platform.artifacts.checker import Checker
from counterfoil.platform.artifacts.kinds import handler_of
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.artifacts.reading import waiting_revisions
from counterfoil.platform.artifacts.saving import add_report
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.catalog.versions import NewDefinition, lock_catalog, trust
from counterfoil.platform.receipts import Receipt, write_receipt
from counterfoil.platform.store.database import Db, Store
from counterfoil.sql.footprint.hazards import SYSTEM_TABLE
from counterfoil.sql.table_ref import SEPARATOR
from counterfoil.sql.tables import Table


class NewTables:
    def __init__(
        self,
        store: Store,
        authenticator: Authenticator,
        catalogs: Catalogs,
        checker: Checker,
        artifacts: Artifacts,
        recheck_jobs: Callable[[], None],
    ) -> None:
        self._store = store
        self._authenticator = authenticator
        self._catalogs = catalogs
        self._checker = checker
        self._artifacts = artifacts
        self._recheck_jobs = recheck_jobs

    def accept(self, actor: Actor, artifact_id: str, number: int) -> Revision:
        revision = self._artifacts.revision(actor, artifact_id, number)
        actor.require("author")
        actor.require_person("accept a definition")
        actor.require_write(revision.source, revision.evidence.writes)
        require_unarchived(revision)
        if not (handler_of(revision).only_defines or revision.evidence.creates):
            raise Conflict("nothing_to_accept", f"revision {number} of {revision.name} creates no new table")
        revision = self._artifacts.recheck(actor, artifact_id, number)
        if changed := ", ".join(change.name for change in revision.evidence.changes):
            how = "release it or, if the warehouse has the change already, have an admin refresh the source"
            raise Conflict("nothing_to_accept", f"it changes {changed}, and only a new table can be accepted; {how}")
        if errors := [finding.message for finding in revision.report.findings if finding.severity == "error"]:
            raise Conflict("checks_failed", f"this definition cannot be accepted: {errors[0]}")
        refuse_reserved_names(revision.evidence.creates)
        self._checker.require_absent(actor, revision.source, revision.evidence.creates)
        with self._store.write() as db:
            self._trust(db, actor, revision)
        self.recheck_waiting(revision.source)
        return self._artifacts.revision(actor, artifact_id, number)

    def _trust(self, db: Db, actor: Actor, revision: Revision) -> None:
        new = revision.evidence.creates
        names = [table.qualified_name for table in new]
        actor.require_write(revision.source, names)
        require_unprotected(actor, revision.source, writes=names)
        lock_catalog(db, revision.source)
        tables = self._catalogs.granted(db, actor, revision.source)
        for table in new:
            if (trusted := tables.find(table.qualified_name)) and trusted.definition.columns != table.columns:
                raise Conflict("table_exists", f"{trusted.name} has been defined differently meanwhile; check again")
        missing = [NewDefinition(table, "accepted") for table in new if not tables.find(table.qualified_name)]
        trust(db, revision.source, actor.name, missing)
        receipt = Receipt("accept", revision.artifact, revision.revision, revision.sha256, revision.report_id)
        write_receipt(db, actor.name, None, receipt)

    def recheck_waiting(self, source: str) -> None:
        """Check jobs again, and give a new report to each artifact that awaited a table which is now trusted."""
        self._recheck_jobs()
        with self._store.read() as db:
            waiting = waiting_revisions(db, source)
        for revision in waiting:
            # An author who has since lost access keeps the old report; publishing always checks afresh.
            with contextlib.suppress(Forbidden, NotFound):
                self._recheck_if_trusted(revision)

    def _recheck_if_trusted(self, revision: Revision) -> None:
        with self._store.read() as db:
            author = self._authenticator.actor(db, revision.author)
            tables = self._catalogs.granted(db, author, revision.source)
        checked_on = revision.evidence.table_versions
        awaited = {*(revision.evidence.tables or ())} - checked_on.keys() | {
            p.table for p in revision.evidence.proposals
        }
        if any((found := tables.find(name)) and found.version != checked_on.get(name) for name in awaited):
            checked = self._checker.check(author, revision.source, revision.sql, artifact=revision.artifact)
            with self._store.write() as db:
                add_report(db, revision.artifact, revision.revision, checked)


def refuse_reserved_names(new: Sequence[Table]) -> None:
    for name in (table.qualified_name for table in new):
        if SEPARATOR in name:
            raise Conflict("reserved_name", f"{SEPARATOR} marks another source's table; leave it out of the name")
        if SYSTEM_TABLE.fullmatch(name):
            advice = "choose another name or, if the table is yours, have an admin import it"
            raise Conflict("reserved_name", f"{name} is named like a system catalog; {advice}")
