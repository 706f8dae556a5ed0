"""From a level's findings to its verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

from counterfoil.checks.report import Verdict
from counterfoil.sql.findings import Finding


@dataclass(frozen=True, slots=True)
class Outcome:
    """What one level found."""

    findings: Sequence[Finding] = ()
    unproved: Sequence[str] = ()
    """Each reason, other than a finding, why the level cannot pass."""
    proved: str = ""
    """What holds if there is neither."""
    refused: str = ""
    """Why the level fails although it has no error of its own to add."""
    outage: bool = False
    """Whether the warehouse was down or too slow to answer."""

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]

    @property
    def verdict(self) -> Verdict:
        if errors := self.errors:
            more = f" (and {len(errors) - 1} more)" if len(errors) > 1 else ""
            return Verdict("failed", f"line {errors[0].line}: {errors[0].message}{more}")
        if self.refused:
            return Verdict("failed", self.refused)
        reasons = list(dict.fromkeys(self.unproved))
        if codes := sorted({finding.code for finding in self.findings if finding.severity == "risk"}):
            reasons.append(f"risks to fix or confirm: {', '.join(codes)}")
        if reasons:
            return Verdict("unchecked", "; ".join(reasons), only_risks=not self.unproved, outage=self.outage)
        return Verdict("passed", self.proved)


def unchecked(reason: str) -> Outcome:
    return Outcome(unproved=(reason,))
