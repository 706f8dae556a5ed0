import json
from datetime import date, datetime
from math import isfinite
from typing import Annotated, Literal

from pydantic import AfterValidator, ConfigDict, Field, JsonValue

from counterfoil.checks.report import Report
from counterfoil.connectors.schedulers.scheduler import RemoteJob, RemoteRun, RunStatus, Value
from counterfoil.platform.models import Name, Ordinal, Request, Text, View
from counterfoil.sql.findings import Finding

Action = Literal["preview", "create", "overwrite", "run", "backfill", "start", "stop", "apply", "retire"]
Status = Literal[
    "awaiting_confirmation",
    "awaiting_approval",
    "running",
    "succeeded",
    "failed",
    "unknown",
    "cancelled",
    "rejected",
    "expired",
    "void",
]
PENDING: tuple[Status, ...] = ("awaiting_confirmation", "awaiting_approval")
UNFINISHED_RUN: tuple[RunStatus, ...] = ("queued", "running")
EMBEDDED = "embedded"


def _writable(parameters: dict[str, Value]) -> dict[str, Value]:
    if any(len(str(value)) > 100_000 for value in parameters.values()):
        raise ValueError("a value is longer than 100,000 characters; put such data in a table")
    if any("\0" in str(value) or (isinstance(value, float) and not isfinite(value)) for value in parameters.values()):
        raise ValueError("SQL has no literal for one of these; give finite numbers, and text without NUL")
    return parameters


Parameters = Annotated[dict[Name, Value], Field(max_length=200), AfterValidator(_writable)]
Codes = Annotated[list[Name], Field(max_length=200)]


class OperationFields(Request):
    """What people and models both say about an operation."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    action: Action
    job: Name | None = Field(None, description="The job's name. apply needs none.")
    scheduler: Name | None = Field(None, description="Default: embedded.")
    revision: Ordinal | None = Field(None, description="Default: the artifact's newest.")
    cron: str | None = Field(None, max_length=200, description="Five fields. Empty removes the schedule.")
    timezone: str | None = Field(None, max_length=64, description="Of the cron, such as Asia/Shanghai.")
    parameters: Parameters | None = Field(None, description="A value for each ${name} in the SQL.")
    from_: date | None = Field(None, alias="from", description="A run's bizdate (default: yesterday), or the first.")
    to: date | None = Field(None, description="A backfill's last bizdate, included.")
    downstream: bool | None = Field(None, description="Also backfill the jobs that wait for this one.")
    ignore_upstream: bool | None = Field(None, description="Run or backfill without waiting for the jobs in `after`.")
    after: list[Name] | None = Field(None, max_length=200, description="Jobs that must first succeed for the bizdate.")
    after_timeout_seconds: int | None = Field(None, ge=1, le=7 * 86_400)
    timeout_seconds: int | None = Field(None, ge=1, le=7 * 86_400)
    retries: int | None = Field(None, ge=0, le=10, description="Further tries of a failed run. Default: none.")
    retry_delay_seconds: int | None = Field(None, ge=0, le=86_400)
    of: Action | None = Field(None, description="What to preview. Default: create, overwrite or apply, as fits.")


class NewOperation(OperationFields):
    artifact: Name | None = None
    confirm: Codes = []
    """The codes of risks, and the names of unchecked levels."""


class NewConfirmation(Request):
    confirm: Codes = []


class Decision(Request):
    comment: Annotated[Text, Field(max_length=2_000)] | None = None


class Resumption(Request):
    unknown: Literal["repeat", "skip"] | None = None
    """What to do about a run whose end was lost. It has no default: someone must look at the tables."""


class Settings(View):
    """All of a job but its SQL."""

    cron: str | None = None
    timezone: str = "UTC"
    parameters: dict[str, Value] = {}
    timeout_seconds: int = 3_600
    retries: int = 0
    retry_delay_seconds: int = 60
    after: tuple[str, ...] = ()
    after_timeout_seconds: int = 86_400


class Step(View):
    """The preview shows these, and the executor carries them out."""

    kind: Literal["publish", "start", "pause", "remove", "trigger", "follow", "backfill", "trust"]
    description: str


class CallTerms(View):
    """Exactly what the approval of a call to a toolset covers."""

    action: Literal["call"] = "call"
    toolset: str
    """Its grant decides who may request, see and approve the call."""
    tool: str
    description: str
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


class Terms(View):
    """Exactly what the approval of an operation on a job covers."""

    action: Action
    """Never `preview`: a preview has the terms of what it shows."""
    job: str | None
    scheduler: str
    source: str
    artifact: str
    revision: int
    sha256: str
    settings: Settings
    bizdate: date | None
    parameters: dict[str, Value]
    """Those of the settings, with any that a run replaces."""
    findings: tuple[str, ...]
    remote_hash: str | None
    """None when the scheduler has no such job, and `unknown` when it cannot tell."""
    goes_live: bool = False
    """An overwrite of a job that is started, so that ticks will run its SQL with no further approval."""
    steps: tuple[Step, ...]
    to: date | None = None
    """A backfill's last bizdate. `bizdate` is its first."""
    ignore_upstream: bool = False
    downstream: tuple["Terms", ...] = ()
    """Of the other jobs in a backfill, in the order in which they run."""

    @property
    def members(self) -> tuple["Terms", ...]:
        return self, *self.downstream

    @property
    def day_count(self) -> int:
        return (self.to - self.bizdate).days + 1 if self.to and self.bizdate else 1

    @property
    def run_count(self) -> int:
        return self.day_count * len(self.members)

    def of(self, job: str | None) -> "Terms | None":
        return next((member for member in self.members if member.job == job), None)


class Review(View):
    """What a person needs in order to judge the terms."""

    reads: tuple[str, ...]
    writes: tuple[str, ...]
    diff: str
    """Unified, of the SQL against what is live."""
    changes: tuple[str, ...]
    """To the settings, against what is live."""
    statements: tuple[str, ...]
    """As the engine will get them. For a schedule, those of its next run."""
    next_runs: tuple[datetime, ...]
    notes: tuple[str, ...]
    suggested_after: tuple[str, ...] = ()
    """Jobs that write what this one reads, and that it does not wait for."""


class Confirmation(View):
    id: str
    user: str
    revision: int
    """An earlier one than the operation's, if the confirmation was carried over."""
    created_at: datetime


class Concern(View):
    """A risk, or a level that is unchecked for another reason, which a person must confirm."""

    code: str
    kind: Literal["risk", "level"]
    message: str
    fingerprint: str
    """Of the SQL that it concerns."""
    confirmation: Confirmation | None = None
    outage: bool = False
    """The level is unchecked because the warehouse did not answer."""


class Approval(View):
    approver: str
    decision: Literal["approved", "rejected"]
    digest: str
    own: bool
    """The requester decided: as the sole approver, or by withdrawing."""
    comment: str | None
    created_at: datetime
    used_at: datetime | None


class ReadBack(View):
    """What the scheduler said once the steps were done. The operation's receipt holds this."""

    job: RemoteJob | None = None
    run: RemoteRun | None = None


class Run(View):
    id: str
    job: str | None
    scheduler: str
    operation: str | None
    """The one that allowed it: a run, backfill or apply or, for a tick, the job's start or a later overwrite."""
    status: RunStatus
    sha256: str | None
    bizdate: date | None
    tick: datetime | None
    waiting_for: tuple[str, ...] | None
    """The upstream jobs that hold up a tick on the embedded scheduler. Empty if only an earlier tick does."""
    tries: int
    """Only the embedded scheduler counts them."""
    rows: int | None
    error: str | None
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None


class Progress(View):
    """Of a backfill, in runs."""

    done: int
    total: int
    job: str | None
    bizdate: date
    """With `job`, the run that is due or under way, or at which it ended."""


class OperationSummary(View):
    """A call has a toolset and a tool. Any other has a source and a revision."""

    id: str
    action: Action | Literal["call"]
    job: str | None
    status: Status
    reason: str | None
    source: str | None
    artifact: str | None
    revision: int | None
    sha256: str | None
    toolset: str | None
    tool: str | None
    requester: str
    by_agent: bool
    created_at: datetime
    expires_at: datetime
    ended_at: datetime | None

    @property
    def subject(self) -> str | None:
        return self.job or self.tool


class CallOperation(OperationSummary):
    """What the call returned is only in its conversation, which is private."""

    action: Literal["call"]
    digest: str
    terms: CallTerms
    needs_approval: bool
    approval: Approval | None
    doubts: tuple[str, ...]
    """The command's earlier calls of this tool whose outcome is unknown."""


class Operation(OperationSummary):
    action: Action
    source: str
    artifact: str
    revision: int
    sha256: str
    digest: str
    terms: Terms
    review: Review
    report_id: str
    report: Report
    concerns: tuple[Concern, ...]
    needs_approval: bool
    approval: Approval | None
    read_back: ReadBack | None
    run: Run | None
    """Of a backfill, the newest."""
    progress: Progress | None
    waiting_for: tuple[str, ...] | None
    """The upstream jobs that hold up its next run."""
    cancelled_by: str | None


AnyOperation = Operation | CallOperation


class JobSummary(Settings):
    name: str
    scheduler: str
    source: str
    artifact: str
    revision: int
    sha256: str
    paused: bool
    retired: bool
    owner: str
    """Whose permissions its scheduled runs have."""
    drift: tuple[Finding, ...]
    read_at: datetime
    """When its scheduler was last asked about it."""


class Job(JobSummary):
    next_runs: tuple[datetime, ...]
    runs: list[Run]
    """The newest, first. The rest are paged."""
