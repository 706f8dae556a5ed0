"""What changes that are only planned would do to the live jobs. They are judged as they would be afterwards."""

from collections.abc import Sequence

from counterfoil.platform.catalog.models import TableVersion
from counterfoil.platform.catalog.trusted import Catalogs, TrustedTables
from counterfoil.platform.drift.findings import Judge
from counterfoil.platform.drift.history import History, Setting, SourceHistory
from counterfoil.platform.drift.published import published_jobs
from counterfoil.platform.store.database import Store
from counterfoil.sql.catalog import table_key
from counterfoil.sql.findings import Finding
from counterfoil.sql.schema.model import TableChange


def foresee(store: Store, catalogs: Catalogs, source: str, changes: Sequence[TableChange]) -> dict[str, list[Finding]]:
    """Only the findings that the changes would add, and only for jobs that would get some."""
    changed = {table_key(change.name) for change in changes if change.before}
    found: dict[str, list[Finding]] = {}
    with store.read() as db:
        today, later, judge = History(db, catalogs), History(db, catalogs), Judge()
        later.assume(planned := SourceHistory(db, _after(today.of(source), changes)))
        for job in published_jobs(db) if changed else ():
            if source in (job.source, job.target) and _relies_on(setting := later.setting(job), planned, changed):
                known = judge.new_findings(job, today.setting(job))
                if new := [each for each in judge.new_findings(job, setting) if each not in known]:
                    found[job.name] = new
    return found


def _after(history: SourceHistory, changes: Sequence[TableChange]) -> TrustedTables:
    versions = dict(history.current)
    for change in changes:
        earlier = versions.pop(key := table_key(change.name), None)
        if change.after:
            number = earlier.version + 1 if earlier else -1
            planned = {"name": change.name, "version": number, "sha256": "", "origin": "applied"}
            versions[key] = TableVersion.model_validate(planned | {"definition": change.after})
    return TrustedTables(history.trusted.source, versions.values())


def _relies_on(setting: Setting, source: SourceHistory, changed: set[str]) -> bool:
    if setting.source is source:
        return not changed.isdisjoint(setting.changes)
    return setting.target is not None and setting.target[1].old != setting.target[1].new
