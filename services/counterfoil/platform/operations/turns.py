"""Where a step that runs SQL has got to, and which runs it may ask for next."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from datetime import date
from functools import cached_property

from counterfoil.platform.operations.models import Progress
from counterfoil.platform.operations.steps import RunDays, RunStep, Subject
from counterfoil.platform.operations.tables import OperationRecord, RunProgress, run_progress
from counterfoil.platform.runs.tables import RunRecord, runs
from counterfoil.platform.store.columns import upsert
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.records import Lookup, all_records

_PROGRESS = Lookup(RunProgress, run_progress, "operation", "step")


@dataclass(frozen=True)
class Turn:
    """One run of a step."""

    step: RunStep
    progress: RunProgress
    number: int
    subject: Subject
    bizdate: date

    @property
    def id(self) -> str:
        """The id by which its scheduler knows the run. It starts with the operation's id."""
        parts = [self.progress.operation]
        if self.progress.step:
            parts.append(f"step{self.progress.step}")
        if isinstance(self.step, RunDays):
            parts.append(f"{self.number + self.progress.repeated:04}")
        if repeats := self.progress.repeats.get(self.number):
            parts.append(str(repeats))
        return "_".join(parts)

    @property
    def after(self) -> tuple[str, ...]:
        """The jobs that it waits for."""
        return () if self.step.ignore_upstream else self.step.upstream_of(self.subject, self.bizdate)


@dataclass(frozen=True)
class Turns:
    """All the runs of one step, with its progress."""

    step: RunStep
    progress: RunProgress

    @property
    def are_over(self) -> bool:
        return self.progress.done >= len(self._places)

    @cached_property
    def due(self) -> list[Turn]:
        """The runs that nothing in the step holds back. Each is yet to be asked for, is under way, or has ended."""
        if self.are_over:
            return []
        day, due = self._places[self.progress.done][0], []
        unsettled: set[str] = set()
        for number in range(self.progress.done, bisect_left(self._places, (day, len(self.step.subjects)))):
            if number not in self.progress.ahead:
                name = self.step.subjects[self._places[number][1]].name
                needs = self.step.needs_of(name)
                if not unsettled or (needs is not None and unsettled.isdisjoint(needs)):
                    due.append(self._turn(number))
                unsettled.add(name)
        return due

    def of(self, job: str | None, day: date | None) -> Turn | None:
        return next((turn for turn in self.due if (turn.subject.job, turn.bizdate) == (job, day)), None)

    def runs(self, db: Db) -> dict[int, RunRecord]:
        """By their numbers, the due runs that have been asked for."""
        numbers = {turn.id: turn.number for turn in self.due}
        asked = runs.select().filter_by(operation=self.progress.operation).where(runs.c.remote_id.in_(numbers))
        return {numbers[run.remote_id]: run for run in all_records(db, RunRecord, asked)}

    def shown_progress(self, stopped_by: str | None = None) -> Progress | None:
        """A single run has no progress worth showing. `stopped_by` is the id of a run that did not succeed."""
        if not isinstance(self.step, RunDays):
            return None
        done, total = self.progress.done, len(self._places)
        turn = next((each for each in self.due if each.id == stopped_by), None) or self._turn(min(done, total - 1))
        return Progress(done=done + len(self.progress.ahead), total=total, job=turn.subject.job, bizdate=turn.bizdate)

    @cached_property
    def _places(self) -> list[tuple[date, int]]:
        return self.step.places()

    def _turn(self, number: int) -> Turn:
        day, position = self._places[number]
        return Turn(self.step, self.progress, number, self.step.subjects[position], day)


def find_turns(db: Db, operation: OperationRecord) -> Turns | None:
    """Of the last step that runs SQL and that the operation has come to."""
    steps = operation.terms.steps
    for position in reversed(range(min(operation.steps_done + 1, len(steps)))):
        if isinstance(step := steps[position], RunStep):
            return Turns(step, _PROGRESS.find(db, operation.id, position) or RunProgress(operation.id, position))
    return None


def turns_of(db: Db, operation: OperationRecord) -> Turns:
    turns = find_turns(db, operation)
    assert turns, "the operation has come to a step that runs SQL"
    return turns


def past(progress: RunProgress, numbers: Iterable[int]) -> RunProgress:
    """The progress with these runs behind it too."""
    done, ahead = progress.done, {*progress.ahead, *numbers}
    while done in ahead:
        done += 1
    return replace(progress, done=done, ahead=tuple(sorted(number for number in ahead if number > done)))


def save_progress(db: Db, progress: RunProgress) -> None:
    """The caller holds the operation's lock."""
    insert = upsert(db, run_progress).values(asdict(progress))
    db.execute(insert.on_conflict_do_update(index_elements=["operation", "step"], set_=asdict(progress)))


def operation_id_in(turn_id: str) -> str:
    return "_".join(turn_id.split("_")[:2])
