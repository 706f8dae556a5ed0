"""The result for one file, and whether it fails the run."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self

from counterfoil.checks.report import Report
from counterfoil.sql.findings import Finding

if TYPE_CHECKING:
    from counterfoil.checks.examples.outcomes import ExampleResult

FailOn = Literal["error", "risk"]


@dataclass(frozen=True, slots=True)
class AcceptedFinding:
    """A finding that a person has chosen to live with."""

    finding: Finding
    by: Literal["comment", "baseline"]
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class FileResult:
    path: Path
    text: str
    """The text that the findings' lines and columns point into."""
    report: Report
    """Accepted findings are not in it, but its levels are as the checks left them."""
    examples: tuple["ExampleResult", ...] = ()
    accepted: tuple[AcceptedFinding, ...] = ()
    unreadable: bool = False

    def accepting(self, accepted: Mapping[int, AcceptedFinding]) -> Self:
        """Move findings, given by their index in the report, to `accepted`."""
        remaining = tuple(finding for at, finding in enumerate(self.report.findings) if at not in accepted)
        report = replace(self.report, findings=remaining)
        return replace(self, report=report, accepted=(*self.accepted, *accepted.values()))

    def fails(self, fail_on: FailOn) -> bool:
        return any(is_failure(finding, fail_on) for finding in self.report.findings)


def is_failure(finding: Finding, fail_on: FailOn) -> bool:
    return finding.severity in ("error", fail_on) or stopped_the_checks(finding)


def stopped_the_checks(finding: Finding) -> bool:
    """SQL that the parser or a rule could not follow may be right, but it must never look as if it had passed."""
    return finding.code == "unsupported_syntax"
