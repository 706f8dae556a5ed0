"""Where a step that runs SQL has got to, and which run it asks for next."""

from dataclasses import asdict, dataclass
from datetime import date

from counterfoil.platform.operations.models import Progress
from counterfoil.platform.operations.steps import RunDays, RunStep, Subject
from counterfoil.platform.operations.tables import OperationRecord, RunProgress, run_progress
from counterfoil.platform.store.columns import upsert
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import first_record


@dataclass(frozen=True)
class Turn:
    """The run of a step that is due or under way, or at which the step ended."""

    step: RunStep
    progress: RunProgress

    @property
    def id(self) -> str:
        """The id by which its scheduler knows the run. It starts with the operation's id."""
        parts = [self.progress.operation]
        if self.progress.step:
            parts.append(f"step{self.progress.step}")
        if isinstance(self.step, RunDays):
            parts.append(f"{self.progress.done + self.progress.repeated:04}")
        return "_".join(parts)

    @property
    def subject(self) -> Subject:
        return self._place[0]

    @property
    def bizdate(self) -> date:
        return self._place[1]

    @property
    def after(self) -> tuple[str, ...]:
        """The jobs that it waits for."""
        return () if self.step.ignore_upstream else self.step.upstream_of(self.subject, self.bizdate)

    @property
    def is_past_the_last(self) -> bool:
        return self.progress.done >= self.step.run_count

    @property
    def shown_progress(self) -> Progress | None:
        """A single run has no progress worth showing."""
        if not isinstance(self.step, RunDays):
            return None
        return Progress(done=self.progress.done, total=self.step.run_count, job=self.subject.job, bizdate=self.bizdate)

    @property
    def _place(self) -> tuple[Subject, date]:
        return self.step.place_of(min(self.progress.done, self.step.run_count - 1))


def find_turn(db: Db, operation: OperationRecord) -> Turn | None:
    """Of the last step that runs SQL and that the operation has come to."""
    reached = list(enumerate(operation.terms.steps[: operation.steps_done + 1]))
    for position, step in reversed(reached):
        if isinstance(step, RunStep):
            stored = first_record(
                db, RunProgress, run_progress.select().filter_by(operation=operation.id, step=position)
            )
            return Turn(step, stored or RunProgress(operation.id, position))
    return None


def turn_of(db: Db, operation: OperationRecord) -> Turn:
    turn = find_turn(db, operation)
    assert turn, "the operation has come to a step that runs SQL"
    return turn


def save_progress(db: Db, progress: RunProgress) -> None:
    """The caller holds the operation's lock."""
    insert = upsert(db, run_progress).values(asdict(progress))
    db.execute(insert.on_conflict_do_update(index_elements=["operation", "step"], set_=asdict(progress)))


def operation_id_in(turn_id: str) -> str:
    return "_".join(turn_id.split("_")[:2])
