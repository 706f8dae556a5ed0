"""The checks' result. Importing this loads no SQL library, so the client shares it."""

from dataclasses import dataclass
from typing import Literal

from counterfoil.checks.data.model import Rehearsal
from counterfoil.sql.findings import Finding, Level

Status = Literal["passed", "failed", "unchecked"]


@dataclass(frozen=True, slots=True)
class Verdict:
    status: Status
    reason: str
    """What was proved, what failed, or why nothing could be proved."""
    only_risks: bool = False
    """Whether risks are the only reason that the level is unchecked, so that confirming them settles it."""
    outage: bool = False
    """Whether the warehouse was down or too slow to answer, so that a later check may settle it."""


@dataclass(frozen=True, slots=True)
class Report:
    levels: dict[Level, Verdict]
    """A report that was stored before there was a `data` level does not have it."""
    findings: tuple[Finding, ...]
    rehearsal: Rehearsal | None = None

    @property
    def failed(self) -> bool:
        return any(verdict.status == "failed" for verdict in self.levels.values())

    @property
    def risks(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "risk")
