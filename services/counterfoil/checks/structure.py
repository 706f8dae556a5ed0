"""The `structure` level: the rules' findings, and what a table that nobody has accepted leaves unproved."""

from counterfoil.checks.new_tables import redefinitions
from counterfoil.checks.verdicts import Outcome
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Finding
from counterfoil.sql.footprint import Trace
from counterfoil.sql.kinds import DEFINITIONS
from counterfoil.sql.structure.rules import structure_findings


def structure_level(bound: Bound, trace: Trace) -> Outcome:
    findings = [*redefinitions(bound, trace), *structure_findings(bound)]
    if not any(finding.severity == "error" for finding in findings):
        # Grants follow the footprint, so a name that it does not know fails even if binding made sense of it.
        findings += (
            Finding(
                "unknown_table", "error", "structure", f'there is no table "{use.name}"', *bound.script.locate(use.node)
            )
            for use in trace.uses
            if use.origin == "unknown"
        )
    unproved = [f"line {part.line}: {part.reason}" for part in bound.unsupported]
    if not trace.footprint.complete:
        unproved.append("not every table that it uses can be told")
    if names := ", ".join(_unaccepted(trace)):
        unproved.insert(
            0, f"target proposed: nobody has accepted the definition of {names}, which it was checked against"
        )
    proved = "tables, columns, functions, types and grouping agree with the trusted definitions"
    return Outcome(findings, unproved, proved)


def _unaccepted(trace: Trace) -> list[str]:
    """The new tables whose rows the script reads or writes. Only defining one relies on nothing."""
    names = set()
    for traced in trace.statements:
        for use in traced.uses:
            only_defined = traced.kind in DEFINITIONS and not traced.fills_a_table and use.origin == "created"
            if use.origin in ("created", "proposed") and not only_defined:
                names.add(use.name)
    return sorted(names)
