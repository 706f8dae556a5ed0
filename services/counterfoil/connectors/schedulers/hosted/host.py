"""The little that differs between such schedulers."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Protocol, Self

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from counterfoil.connectors.schedulers.hosted.statements import Part
from counterfoil.connectors.schedulers.scheduler import CannotTell, JobDefinition, RemoteRun, SchedulerRefused

FORMAT = 2
"""The format of placed jobs. In format 1, the SQL runs in the zone that the warehouse gives its session."""
_STAMP = re.compile(
    r"Counterfoil ([0-9a-f]{64}) ([0-9a-f]{64}) (\d{4}-\d\d-\d\d|-) (\d{1,12}) ([0-9a-f]{32})(?: format (\d{1,3}))?"
)
LOST = re.compile(r"I/O error|Communications link|connection (reset|closed)|timed? ?out", re.IGNORECASE)
"""After such an error, the warehouse may still have committed."""


class HostResponse(BaseModel):
    """The fields that decide what runs. Both what is sent and what is read back pass through one."""

    model_config = ConfigDict(frozen=True, alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True)


@dataclass(frozen=True)
class Stamp:
    """Kept in a description field. Its seal shows an edit by hand; it is no defence against a forger."""

    sha256: str
    fingerprint: str
    bizdate: date | None
    placed_at: int
    seal: str = ""
    format: int = FORMAT

    @classmethod
    def read(cls, description: str | None) -> Self | None:
        if not (match := _STAMP.fullmatch(description or "")):
            return None
        try:
            bizdate = None if match[3] == "-" else date.fromisoformat(match[3])
            return cls(match[1], match[2], bizdate, int(match[4]), match[5], int(match[6] or 1))
        except ValueError:
            return None

    def sealing(self, content: str) -> Self:
        return replace(self, seal=digest(f"{replace(self, seal='')}\n{content}")[:32])

    def __str__(self) -> str:
        text = f"Counterfoil {self.sha256} {self.fingerprint} {self.bizdate or '-'} {self.placed_at} {self.seal}"
        return text if self.format == 1 else f"{text} format {self.format}"


@dataclass(frozen=True)
class Placement:
    job: JobDefinition
    statements: Sequence[Sequence[Part]]
    stamp: Stamp
    lock: str
    """The job's name, which its one-off jobs share. Runs under one lock must not overlap."""


@dataclass(frozen=True)
class Placed:
    stamp: Stamp | None
    content: str
    """What the seal covers."""
    remote_hash: str
    paused: bool
    may_have_started: bool = True

    @property
    def sealed(self) -> Stamp | None:
        return self.stamp if self.stamp and self.stamp == self.stamp.sealing(self.content) else None


class Host(Protocol):
    title: str
    timezone: str
    """The zone in which the scheduler works out the day of a tick."""
    expands: re.Pattern[str]
    """What it would replace in SQL."""

    def check(self, job: JobDefinition) -> Sequence[str]: ...

    def check_placing(self, placement: Placement) -> None:
        """Raise `Invalid` if it would load wrongly. A job that is already there can still be run and started."""

    def find(self, name: str) -> Placed | None: ...

    def names(self, containing: str) -> Sequence[str]: ...

    def place(self, placement: Placement) -> None:
        """Create or replace it, and leave it paused."""

    def set_paused(self, name: str, paused: bool) -> None: ...

    def start_once(self, name: str) -> None: ...

    def runs(self, name: str, since: datetime | None = None) -> Sequence[RemoteRun]:
        """Newest first. Each has a hash only if it certainly ran what is now sealed."""

    def delete(self, name: str) -> None: ...


@contextmanager
def partway() -> Iterator[None]:
    """Once one call of several has had its effect, a refusal no longer means that nothing happened."""
    try:
        yield
    except SchedulerRefused as error:
        raise CannotTell(f"the change was made only in part: {error}") from None


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
