"""Find the jobs whose SQL runs in another time zone than their own, where that changes the result.

Jobs that were published before sessions took the job's zone keep the zone that they had until they are overwritten, so
no job changes its day without an approval.
"""

from collections.abc import Callable
from functools import cache, partial

from counterfoil.connectors.warehouses.zones import is_in_zone
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.config import Config
from counterfoil.platform.drift.history import History
from counterfoil.platform.drift.published import Published, published_jobs
from counterfoil.platform.drift.rechecks import drift_notices
from counterfoil.platform.jobs.tables import jobs
from counterfoil.platform.notifications.notifications import Notifications
from counterfoil.platform.store.database import Store
from counterfoil.sql.findings import Finding
from counterfoil.sql.parameters import render
from counterfoil.sql.script import SAMPLE_BIZDATE
from counterfoil.sql.zones.uses import ZoneUse, has_instants, zone_uses
from counterfoil.sql.zones.zone import sample_offsets

CAUSE = "the time zone that SQL runs in"
_IS_DUE = jobs.c.sql_timezone.is_(None), jobs.c.zone_drift.is_(None)


class ZoneChecks:
    def __init__(
        self, store: Store, config: Callable[[], Config], catalogs: Catalogs, notifications: Notifications
    ) -> None:
        self._store = store
        self._config = config
        self._catalogs = catalogs
        self._notifications = notifications

    def check_due_jobs(self) -> None:
        with self._store.read() as db:
            history = History(db, self._catalogs)
            due = [(job, _first_use(job, history)) for job in published_jobs(db, *_IS_DUE)]
        if not due:
            return
        agrees = cache(partial(_warehouse_agrees, self._config()))
        found = [(job, _findings(job, use, agrees) if use else ()) for job, use in due]
        with self._store.write() as db:
            drifted = []
            for job, findings in found:
                # Only one worker changes the row, and so sends the notice.
                unchecked = jobs.update().filter_by(name=job.name, report_id=job.report_id).where(*_IS_DUE)
                if db.execute(unchecked.values(zone_drift=findings)).rowcount and findings:
                    drifted.append(job)
            for notice in drift_notices(drifted, CAUSE):
                self._notifications.notify(db, notice)


def _first_use(job: Published, history: History) -> ZoneUse | None:
    catalog = history.of(job.source).trusted.catalog
    sql = render(job.sql, catalog.dialect, {"bizdate": SAMPLE_BIZDATE, **job.settings.parameters}).text
    if use := next(zone_uses(sql, catalog), None):
        return use
    # A sync that names no zone also takes the job's for its window, and for the times that it converts.
    if (sync := job.sync) and not sync.timezone:
        setting = history.setting(job)
        assert setting.target
        target, change = setting.target
        reads_instants = any(each.new and has_instants(each.new, catalog) for each in setting.own.values())
        writes_instants = bool(change.new and has_instants(change.new, target.trusted.catalog))
        if reads_instants != writes_instants or (writes_instants and sync.window):
            return ZoneUse(1, 1, None)
    return None


def _findings(job: Published, use: ZoneUse, agrees: Callable[[str, str], bool | None]) -> tuple[Finding, ...]:
    zone = job.settings.timezone
    if sync := job.sync:
        zone = sync.timezone or zone
        is_alike: bool | None = not any(sample_offsets(zone).values())
    else:
        is_alike = agrees(job.source, zone)
    if is_alike:
        return ()
    if is_alike is None:
        cause = f"this reads times in the warehouse's own zone, which could not be asked and may not be {zone}"
    else:
        cause = f"this reads times in {'UTC' if sync else 'the zone of the warehouse'}, which differs from {zone}"
    advice = f"Overwrite the job to run it in {zone}, and backfill the days that it has loaded"
    return (Finding("zone_differs", "risk", "logic", f"{cause}. {advice}", use.line, use.column),)


def _warehouse_agrees(config: Config, source: str, zone: str) -> bool | None:
    entry = config.sources.get(source)
    url = entry and (entry.writing() or entry.reading())
    return is_in_zone(url, entry.dialect, zone) if entry and url else None
