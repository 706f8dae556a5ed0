"""The steps of which every operation is made.

An action only lists steps. The preview describes them, the digest covers them and the executor carries them out, so
what a person approves is what is done. Each step carries all that it acts on.
"""

import json
from datetime import date
from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from counterfoil.checks.examples.model import Example
from counterfoil.connectors.schedulers.scheduler import Value
from counterfoil.platform.catalog.models import DeclaredKeys
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.jobs.spans import Span, days_in, includes
from counterfoil.platform.models import View
from counterfoil.sql.expectations.model import Guard

UNKNOWN = "unknown"
"""The remote hash of a job whose scheduler cannot tell what it holds."""

SEEN_TO_REPEAT = "risk second_run_differs"
"""The one finding of a rehearsal that a subject keeps, because it decides whether a day may be run again."""


class Subject(View):
    """One revision, with everything that decides where and how it runs."""

    job: str | None
    """None for SQL that runs once and is never a job."""
    scheduler: str
    source: str
    artifact: str
    revision: int
    sha256: str
    settings: Settings
    parameters: dict[str, Value]
    """The parameters of the settings, with any that a run replaces."""
    findings: tuple[str, ...]
    remote_hash: str | None
    """The hash of the job as its scheduler held it at the request. None when the scheduler had no such job."""
    probed: tuple[str, ...] = ()
    """The tables that its expectations read, besides its targets."""

    @property
    def name(self) -> str:
        """The name that the scheduler is given, which is empty for SQL that is no job."""
        return self.job or ""

    @property
    def is_rerunnable(self) -> bool:
        """False if the checks found that a second run for one day changes its rows again."""
        return not any(finding.startswith(("risk not_rerunnable ", SEEN_TO_REPEAT)) for finding in self.findings)


class BaseStep(View):
    description: str

    @property
    def subjects(self) -> tuple[Subject, ...]:
        return ()


class JobChange(BaseStep):
    """Changes one job on its scheduler, and reads it back."""

    subject: Subject

    @property
    def subjects(self) -> tuple[Subject, ...]:
        return (self.subject,)


class Publish(JobChange):
    kind: Literal["publish"] = "publish"
    report: str | None = None
    """The hash of the report that the approver is shown, so that the approval covers its rehearsal."""
    replaces: bool = False
    goes_live: bool = False
    """The job is started, so its ticks will run this SQL with no further approval."""


class Start(JobChange):
    kind: Literal["start"] = "start"
    resumes: bool = False
    """The same operation paused the job while its tables changed. It keeps its owner, and its ticks of meanwhile."""


class Pause(JobChange):
    kind: Literal["pause"] = "pause"


class Hold(JobChange):
    """Pauses the job whatever it runs by then, and ends the operations that were going to run or start it."""

    kind: Literal["hold"] = "hold"
    reason: str | None = None


class Remove(JobChange):
    kind: Literal["remove"] = "remove"


class Transfer(BaseStep):
    """Gives a job another owner. Its scheduler is not told, because only Counterfoil knows of owners."""

    kind: Literal["transfer"] = "transfer"
    subject: Subject
    owner: str
    former_owner: str

    @property
    def subjects(self) -> tuple[Subject, ...]:
        return (self.subject,)


class RunStep(BaseStep):
    """Runs each of its subjects for each of its days, until a run does not succeed."""

    bizdate: date
    """The first day."""
    ignore_upstream: bool = False
    waive: tuple[Guard, ...] = ()
    """The default guards that these runs go without."""

    def spans_of(self, job: str) -> tuple[Span, ...]:
        """The days for which it runs one of its jobs."""
        return ((self.bizdate, self.bizdate),)

    @property
    def run_count(self) -> int:
        return len(self.places())

    def runs(self, job: str, day: date) -> bool:
        return any(subject.name == job for subject in self.subjects) and includes(self.spans_of(job), day)

    def upstream_of(self, subject: Subject, day: date) -> tuple[str, ...]:
        """The jobs that it waits for and that this step does not itself run for that day."""
        return tuple(job for job in subject.settings.after if not self.runs(job, day))

    def needs_of(self, job: str) -> tuple[str, ...] | None:
        """The jobs whose runs for a day must succeed before this one's begins. None means all earlier ones."""
        return None

    def places(self) -> list[tuple[date, int]]:
        """Each run, as its day and the position of its subject."""
        return _in_order(tuple(self.spans_of(subject.name) for subject in self.subjects))


@lru_cache(maxsize=16)
def _in_order(days_of_each_job: tuple[tuple[Span, ...], ...]) -> list[tuple[date, int]]:
    """All of a day comes before the next, so a job may read what any of the others wrote for the day before."""
    return sorted((day, position) for position, spans in enumerate(days_of_each_job) for day in days_in(spans))


class RunOnce(RunStep):
    kind: Literal["trigger"] = "trigger"
    subject: Subject

    @property
    def subjects(self) -> tuple[Subject, ...]:
        return (self.subject,)


class RunDays(RunStep):
    kind: Literal["backfill"] = "backfill"
    jobs: tuple[Subject, ...]
    """In the order in which they run."""
    to: date
    days: dict[str, tuple[Span, ...]] = {}
    """The days of each job. One that is not named here runs for every day from `bizdate` to `to`."""
    repeats: dict[str, tuple[Span, ...]] = {}
    """The loaded days that it loads again, of jobs that are unsafe to run twice. It passes over any others."""
    rewinds: bool = False
    """It may run old days of a job that only goes forward."""
    needs: dict[str, tuple[str, ...]] = {}
    """For `needs_of`. Jobs that do not need each other run side by side."""

    @property
    def subjects(self) -> tuple[Subject, ...]:
        return self.jobs

    def needs_of(self, job: str) -> tuple[str, ...] | None:
        return self.needs.get(job)

    def spans_of(self, job: str) -> tuple[Span, ...]:
        return self.days.get(job, ((self.bizdate, self.to),))


class SourceStep(BaseStep):
    source: str


class Define(SourceStep):
    """Changes tables and views in one transaction. Where the engine commits each statement, each is its own step."""

    kind: Literal["define"] = "define"
    statements: tuple[str, ...]
    """Empty in terms of format 1, which had them only in the review."""
    tables: tuple[str, ...] = ()
    """The names in the terms' `expects` that must be as expected when it begins."""


class Trust(SourceStep):
    """Reads tables and views back from the warehouse, and makes the catalog follow."""

    kind: Literal["trust"] = "trust"
    definitions: tuple[Subject, ...]
    columns: dict[str, tuple[str, ...] | None] = {}
    """What each table and view should now have. None stands for one that is dropped."""
    renamed: dict[str, dict[str, str]] = {}
    """By table, the new name of each renamed column. Declared keys follow these."""
    texts: dict[str, tuple[str, ...]] = {}
    """By table, the hashes of the texts that have then been applied to it."""

    @property
    def subjects(self) -> tuple[Subject, ...]:
        return self.definitions


class DeclareKeys(SourceStep):
    kind: Literal["keys"] = "keys"
    table: str
    keys: DeclaredKeys


class SetExamples(BaseStep):
    """Makes these the accepted examples of the subject's artifact, in place of those that it has."""

    kind: Literal["examples"] = "examples"
    subject: Subject
    examples: tuple[Example, ...]

    @property
    def subjects(self) -> tuple[Subject, ...]:
        return (self.subject,)


class CallTool(BaseStep):
    """Sends a call that may change something outside. The attempt that waits for its answer carries it out."""

    kind: Literal["call"] = "call"
    toolset: str
    """Its grant decides who may request, see and approve the call."""
    tool: str
    target: str
    """Such as `POST /tickets at https://tickets.example.com`."""
    arguments: dict[str, JsonValue]
    definition: str
    """A hash of the tool's schema."""

    @property
    def shown_arguments(self) -> str:
        """Characters that would not be seen, or would reorder the text, are spelt out."""
        text = json.dumps(self.arguments, indent=2, ensure_ascii=False)
        return "".join(char if char.isprintable() or char == "\n" else json.dumps(char)[1:-1] for char in text)


Step = Annotated[
    Publish
    | Start
    | Pause
    | Hold
    | Remove
    | Transfer
    | RunOnce
    | RunDays
    | Define
    | Trust
    | DeclareKeys
    | SetExamples
    | CallTool,
    Field(discriminator="kind"),
]


class Terms(View):
    """Exactly what an approval covers."""

    action: str
    """Never `preview`: a preview has the terms of the action that it shows."""
    steps: tuple[Step, ...]
    expects: dict[str, str | None] = {}
    """The hash of each table and view that the steps were planned on, or None where the warehouse had none."""

    @property
    def source(self) -> str:
        """Of an operation that is no call."""
        first = self.steps[0]
        return first.source if isinstance(first, SourceStep) else first.subjects[0].source

    @property
    def subjects(self) -> tuple[Subject, ...]:
        """Each subject once, in the order in which the steps come to it."""
        # The definitions come first, because they are what an apply is about.
        steps = *(step for step in self.steps if isinstance(step, Trust)), *self.steps
        found = {(each.job, each.artifact): each for step in steps for each in step.subjects}
        return tuple(found.values())

    @property
    def call(self) -> CallTool | None:
        return next((step for step in self.steps if isinstance(step, CallTool)), None)

    @property
    def only_halts(self) -> bool:
        """Such an operation never looks at its SQL, because a job that has gone wrong must be easy to stop."""
        return all(isinstance(step, Pause | Hold | Remove) for step in self.steps)

    @property
    def statements(self) -> tuple[str, ...]:
        """Those that change definitions."""
        return tuple(sql for step in self.steps if isinstance(step, Define) for sql in step.statements)

    @property
    def only_holds(self) -> bool:
        return all(isinstance(step, Hold) for step in self.steps)

    def subject_of(self, job: str | None) -> Subject | None:
        """The job as the last step that names it has it."""
        return next((each for step in reversed(self.steps) for each in step.subjects if each.job == job), None)
