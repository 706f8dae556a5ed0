"""Carry out a run. Its result, findings, notices and command commit together, and only while it is still queued."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa
import structlog

from counterfoil.checks.data.disclosure import without_values
from counterfoil.errors import CounterfoilError
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.accounts.owners import Owners
from counterfoil.platform.commands.commands import Commands
from counterfoil.platform.inspections import alerts
from counterfoil.platform.inspections.changing import change, change_run, locked
from counterfoil.platform.inspections.judging import judge, status_of
from counterfoil.platform.inspections.models import Check, InspectionFinding
from counterfoil.platform.inspections.notices import notice
from counterfoil.platform.inspections.ownership import may_run
from counterfoil.platform.inspections.periods import due_periods, metric_query
from counterfoil.platform.inspections.requests import analysis_request, report_request
from counterfoil.platform.inspections.tables import InspectionRecord, inspection_runs, inspections
from counterfoil.platform.metrics.metrics import Metrics
from counterfoil.platform.notifications.notifications import Notifications
from counterfoil.platform.querying.checks import QueryChecks
from counterfoil.platform.querying.queries import Queries
from counterfoil.platform.results.saving import save_result
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import OUTAGES, Db, Store
from counterfoil.platform.store.records import first_record

MOST_FINDINGS = 200

log = structlog.get_logger()


@dataclass(frozen=True)
class InspectionRunner:
    store: Store
    authenticator: Authenticator
    metrics: Metrics
    queries: Queries
    checks: QueryChecks
    commands: Commands
    notifications: Notifications

    def run(self, run: str, moment: datetime | None = None) -> None:
        moment = moment or now()
        with self.store.read() as db:
            inspection = _awaiting(db, run)
        if inspection is None:
            return
        try:
            with self.store.read() as db:
                owner = Owners(db, self.authenticator).acting_for(inspection.owned_by, may_run(inspection))
            self._commit(inspection, run, lambda db: change_run(db, run, ran_as=owner.name))
            if inspection.check:
                self._check(inspection, inspection.check, run, owner, moment)
            elif inspection.report:
                self._report(inspection, inspection.report, run, owner, moment)
        except OUTAGES:
            raise
        except CounterfoilError as error:
            self._fail(inspection, run, error.message, moment)
        except Exception:
            log.exception("inspection_crashed", run=run)
            self._fail(inspection, run, f"an internal error; the service's log has it under {run}", moment)

    def _check(self, inspection: InspectionRecord, check: Check, run: str, owner: Actor, moment: datetime) -> None:
        source = inspection.source
        periods = due_periods(check, inspection.timezone, moment, inspection.judged_through)
        compiled = self.metrics.compile(owner, source, metric_query(check, periods))
        answer = self.queries.run(owner, source, compiled.sql, timezone=inspection.timezone)
        checks = without_values(self.checks.of_query(owner, source, answer.origin, zone=inspection.timezone))

        def keep_result(db: Db) -> None:
            result = save_result(db, owner, None, source, "inspection", answer.rows, answer.origin)
            change_run(
                db,
                run,
                result=result.id,
                reach=result.reach,
                checks=checks,
                definitions={it.name: it.version for it in compiled.definitions},
            )

        try:
            findings = judge(check, periods, answer.rows)
        except CounterfoilError as error:
            self._fail(inspection, run, error.message, moment, keep_result)
            return

        def conclude(db: Db) -> None:
            keep_result(db)
            self._record(db, inspection, run, findings, moment)
            change(db, inspection.name, judged_through=max(periods, default=None), tables=compiled.tables)

        if check.analyse and (anomalies := alerts.news(inspection.alerts, findings, moment)):
            self._conclude_with_analysis(inspection, check, run, owner, anomalies, conclude)
        else:
            self._commit(inspection, run, conclude)

    def _conclude_with_analysis(
        self,
        inspection: InspectionRecord,
        check: Check,
        run: str,
        owner: Actor,
        anomalies: list[InspectionFinding],
        conclude: Callable[[Db], None],
    ) -> None:
        """The anomaly is announced even if the analyst cannot be asked."""
        try:
            request = analysis_request(inspection.source, inspection.name, check, anomalies)
            send = self.commands.creation(owner, request)
            self._commit(
                inspection, run, conclude, lambda db: change_run(db, run, command=send(db), following="running")
            )
        except CounterfoilError as error:
            reason = f"no analysis was started: {error.message}"
            self._commit(inspection, run, conclude, lambda db: change_run(db, run, reason=reason))

    def _record(
        self, db: Db, inspection: InspectionRecord, run: str, findings: list[InspectionFinding], moment: datetime
    ) -> None:
        is_news = bool(alerts.news(inspection.alerts, findings, moment))
        still_open = alerts.updated(inspection.alerts, findings, moment)
        found = {"findings": findings[:MOST_FINDINGS], "counts": dict(Counter(each.verdict for each in findings))}
        change_run(db, run, status=status_of(findings), announced=is_news, **found)
        change(db, inspection.name, alerts=still_open)
        if is_news:
            self.notifications.notify(db, notice("inspection.anomaly", inspection, run))
        elif inspection.alerts and not still_open:
            self.notifications.notify(db, notice("inspection.cleared", inspection, run))

    def _report(self, inspection: InspectionRecord, text: str, run: str, owner: Actor, moment: datetime) -> None:
        request = report_request(inspection.source, text, inspection.artifact, inspection.timezone, moment)
        send = self.commands.creation(owner, request)
        self._commit(
            inspection, run, lambda db: change_run(db, run, status="running", command=send(db), following="running")
        )

    def _fail(
        self, inspection: InspectionRecord, run: str, reason: str, moment: datetime, *more: Callable[[Db], None]
    ) -> None:
        def fail(db: Db) -> None:
            change_run(db, run, status="failed", reason=reason)
            change(db, inspection.name, failed_at=moment)
            if inspection.report:
                self.notifications.notify(db, notice("report.failed", inspection, run))
            elif not _was_failing(db, inspection, run, moment):
                self.notifications.notify(db, notice("inspection.failed", inspection, run))

        self._commit(inspection, run, *more, fail)

    def _commit(self, inspection: InspectionRecord, run: str, *steps: Callable[[Db], None]) -> None:
        """An inspection has one active run, so its alerts are still as this one read them."""
        with self.store.write() as db:
            if locked(db, inspection.name) and _awaiting(db, run):
                for step in steps:
                    step(db)


def _was_failing(db: Db, inspection: InspectionRecord, run: str, moment: datetime) -> bool:
    if inspection.failed_at is None:
        return False
    others = (
        sa.select(inspection_runs.c.status).filter_by(inspection=inspection.name).where(inspection_runs.c.id != run)
    )
    previous = db.scalar(others.order_by(inspection_runs.c.id.desc()).limit(1))
    return alerts.Alert(inspection.failed_at, is_gone=previous != "failed").holds_at(moment)


def _awaiting(db: Db, run: str) -> InspectionRecord | None:
    """The run's inspection, unless it was removed or another worker has ended the run."""
    queued = inspection_runs.c.id == run, inspection_runs.c.status == "queued"
    return first_record(
        db, InspectionRecord, inspections.select().join_from(inspections, inspection_runs).where(*queued)
    )
