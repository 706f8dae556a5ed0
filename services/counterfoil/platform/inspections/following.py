"""Follow the commands that runs sent to the analyst, and tell how each ended."""

from dataclasses import dataclass

import sqlalchemy as sa

from counterfoil.connectors.webhooks import NoticeEvent
from counterfoil.platform.artifacts.reading import stored_revision
from counterfoil.platform.commands.models import Command, SavedArtifact
from counterfoil.platform.commands.reading import command_view, locked_command
from counterfoil.platform.commands.tables import attempts, commands
from counterfoil.platform.inspections.changing import change, change_run, locked
from counterfoil.platform.inspections.notices import notice
from counterfoil.platform.inspections.tables import InspectionRecord, inspection_runs
from counterfoil.platform.notifications.notifications import Notifications
from counterfoil.platform.results.reading import any_made_in
from counterfoil.platform.store.database import Db, Store

_STANDING = sa.case((attempts.c.status == "queued", "running"), else_=attempts.c.status)
_MOVED = (
    sa.select(inspection_runs.c.id, inspection_runs.c.inspection, inspection_runs.c.command)
    .join(commands, commands.c.id == inspection_runs.c.command)
    .join(attempts, attempts.c.id == commands.c.attempt)
    .where(inspection_runs.c.following.in_(["running", "waiting"]), inspection_runs.c.following != _STANDING)
)


@dataclass(frozen=True)
class _Progress:
    status: str
    event: NoticeEvent | None = None
    reason: str | None = None
    report: SavedArtifact | None = None


@dataclass(frozen=True)
class AnalystFollower:
    store: Store
    notifications: Notifications

    def follow_analyses(self) -> None:
        with self.store.read() as db:
            moved = db.execute(_MOVED).all()
        for run in moved:
            with self.store.write() as db:
                if inspection := locked(db, run.inspection):
                    command = locked_command(db, run.command)
                    if db.execute(_MOVED.where(inspection_runs.c.id == run.id)).first():
                        self._record(db, inspection, run.id, command_view(db, command))

    def _record(self, db: Db, inspection: InspectionRecord, run: str, command: Command) -> None:
        progress = _progress(db, command, is_recurring=bool(inspection.report))
        following = progress.status if progress.status in ("running", "waiting") else None
        change_run(db, run, following=following, reason=progress.reason)
        if inspection.report:
            change_run(db, run, status=progress.status)
        if report := progress.report:
            change_run(db, run, artifact=report.id, revision=report.revision)
            if inspection.report:
                change(db, inspection.name, artifact=report.id)
        if progress.event:
            self.notifications.notify(db, notice(progress.event, inspection, run))


def _progress(db: Db, command: Command, *, is_recurring: bool) -> _Progress:
    see = f"see `counterfoil command show {command.id}`"
    if command.status in ("queued", "running"):
        return _Progress("running")
    if command.status == "waiting":
        return _Progress("waiting", "report.waiting", f"the analyst has a question; {see}")
    if command.status != "succeeded":
        return _Progress("failed", "report.failed", f"the analysis did not finish: {command.reason}")
    report = next((each for each in command.artifacts if each.delivered), None)
    if is_recurring and not report:
        return _Progress("failed", "report.failed", f"the analyst answered without a report; {see}")
    if is_recurring and report and not _cites_a_new_result(db, command, report):
        return _Progress("failed", "report.failed", f"the report cites no result of this run; {see}", report)
    return _Progress("delivered", "report.delivered", report=report)


def _cites_a_new_result(db: Db, command: Command, report: SavedArtifact) -> bool:
    """The gate accepts last week's figures, which have their sources too."""
    cited = stored_revision(db, report.id, report.revision).evidence.results
    return any_made_in(db, cited, [attempt.id for attempt in command.attempts])
