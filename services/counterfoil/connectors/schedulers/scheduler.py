"""What Counterfoil asks of a scheduler.

Every method blocks, and may be called again with the same arguments after a crash, without a second effect.
No method's return counts as success: the platform reads the scheduler back after each change.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date, datetime
from typing import Annotated, Any, Literal, Protocol

from pydantic import Field, GetPydanticSchema

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.expectations.model import Expectation, Guard
from counterfoil.sql.expectations.plan import ProbePlan
from counterfoil.sql.expectations.results import ExpectationResult, RowCounts

Value = bool | int | float | str
RunStatus = Literal["queued", "running", "succeeded", "failed", "unknown"]
_FORMAT_1 = frozenset(
    {"name", "source", "dialect", "sql", "sha256", "cron", "timezone", "parameters"}
    | {"timeout_seconds", "retries", "retry_delay_seconds", "after", "after_timeout_seconds"}
)
"""The fields that every fingerprint covers. Never add to them."""
_NOT_STORED = GetPydanticSchema(lambda _, handler: handler(Any))


class SchedulerRefused(Exception):
    """The call certainly had no effect. The message is shown to people, so it holds no secret."""


class CannotTell(Exception):
    """The scheduler is down or answered nonsense, so the call may or may not have had its effect."""


@dataclass(frozen=True)
class JobDefinition:
    """All that is placed on a scheduler."""

    name: str
    source: str
    dialect: Dialect
    sql: str
    """The stored bytes, with their placeholders."""
    sha256: str
    """The hash of `sql`, as approved. A run refuses SQL that has another."""
    cron: str | None = None
    """Five fields. Without one, the job runs only when asked."""
    timezone: str = "UTC"
    parameters: Mapping[str, Value] = field(default_factory=dict)
    """A value for each placeholder but `bizdate`, which is the day before the tick in `timezone`."""
    timeout_seconds: int = 3_600
    retries: int = 0
    """Further tries of a run that certainly failed. One whose end was lost is never tried again."""
    retry_delay_seconds: int = 60
    after: tuple[str, ...] = ()
    """Jobs on the same scheduler. A tick waits until the newest run of each for its bizdate has succeeded.

    A triggered run does not: the platform has done that waiting.
    """
    after_timeout_seconds: int = 86_400
    """Then the tick fails, having run nothing."""
    expect: tuple[Expectation, ...] = ()
    waive: tuple[Guard, ...] = ()
    probes: Annotated[ProbePlan | None, _NOT_STORED, Field(exclude=True)] = field(default=None, compare=False)
    """What those two compile to, for `check` and `publish`. It follows the catalog, so no fingerprint covers it."""

    @property
    def fingerprint(self) -> str:
        """Schedulers keep it across releases, so a field that format 1 lacks counts only once it is set."""
        unset = asdict(type(self)(self.name, self.source, self.dialect, self.sql, self.sha256))
        content = {name: value for name, value in asdict(self).items() if name in _FORMAT_1 or value != unset[name]}
        content.pop("probes", None)
        text = json.dumps(content, sort_keys=True, default=lambda each: each.model_dump(mode="json"))
        return hashlib.sha256(text.encode()).hexdigest()


@dataclass(frozen=True)
class RemoteJob:
    """What a scheduler holds under a job's name."""

    remote_hash: str
    """Changes with any edit, by anyone, and not with pausing. An approval is void once it changes."""
    paused: bool
    origin: Literal["ours", "outdated", "edited", "foreign"]
    """`outdated` is ours, as an earlier version of Counterfoil placed it, and stays so until it is published again.

    `edited` was ours and has been changed by hand. `foreign` is a job that Counterfoil did not create.
    """
    fingerprint: str | None = None
    """The fingerprint of the definition that it runs. It is None unless the origin is `ours` or `outdated`."""


@dataclass(frozen=True)
class RemoteRunRequest:
    id: str
    """Letters, digits and `_`. Asking twice under one id makes one run."""
    bizdate: date
    parameters: Mapping[str, Value] = field(default_factory=dict)
    """All the values but `bizdate`, in place of the definition's."""
    waive: tuple[Guard, ...] = ()
    """The default guards that a person has waived for this run."""


@dataclass(frozen=True)
class RemoteRun:
    id: str
    """The request's id or, for a tick, any that is unique within the job."""
    status: RunStatus
    sha256: str | None = None
    bizdate: date | None = None
    started_at: datetime | None = None
    ended_at: datetime | None = None
    rows: int | None = None
    """The rows that it inserted or updated, where the scheduler knows. If it only deletes, those that it deleted."""
    error: str | None = None
    tries: Annotated[int | None, Field(exclude=True)] = None
    """Where the scheduler knows. This and what follows go into the run's history, and not into a receipt."""
    counts: Annotated[RowCounts | None, Field(exclude=True)] = None
    expectations: Annotated[tuple[ExpectationResult, ...], Field(exclude=True)] = ()


class Scheduler(Protocol):
    """Any method but `check` may raise `SchedulerRefused` or `CannotTell`."""

    def check(self, job: JobDefinition) -> Sequence[str]:
        """Raise `Invalid("unsupported", ...)` naming what this scheduler cannot do, such as reach the job's source.

        Returns what a preview should say besides, such as that runs have no transaction. It calls nothing outside.
        """

    def read(self, name: str) -> RemoteJob | None:
        """Returns None only when the job certainly does not exist."""

    def publish(self, job: JobDefinition) -> None:
        """A new job starts paused, and an existing one stays as it was. Returns once `read` would show it.

        It replaces whatever has the name: the platform has compared the remote hash with the approved one.
        """

    def set_paused(self, name: str, paused: bool) -> None:
        """Starting never fires a past tick."""

    def remove(self, name: str) -> None:
        """Returns once `read` would give None."""

    def trigger(self, job: JobDefinition, request: RemoteRunRequest) -> None:
        """Start one run of the published job, without waiting for it. A paused job runs too, and stays paused.

        The run fails without touching the warehouse unless the SQL that it finds has the hash `job.sha256`.
        """

    def read_run(self, name: str, run_id: str) -> RemoteRun | None:
        """Returns None only when there is certainly no such run."""

    def recent_runs(self, name: str, since: datetime | None = None) -> Sequence[RemoteRun]:
        """The newest few dozen, whether asked for or scheduled, and as many more ticks as began after `since`."""
