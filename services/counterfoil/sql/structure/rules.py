"""Run every rule on a bound script."""

from collections.abc import Callable, Iterable

from counterfoil.sql.binding.model import Bound, BoundStatement
from counterfoil.sql.findings import Finding
from counterfoil.sql.structure.faults import Fault
from counterfoil.sql.structure.inserts import insert_arity, unwritten_columns

Rule = Callable[[Bound, BoundStatement], Iterable[Fault]]

RULES: tuple[Rule, ...] = (insert_arity, unwritten_columns)


def structure_findings(bound: Bound) -> list[Finding]:
    """In the order of the text. See also `bound.unsupported`: without findings, the level may still be unchecked."""
    faults = (fault for statement in bound.statements for rule in RULES for fault in rule(bound, statement))
    findings = dict.fromkeys([*bound.unresolved, *(_finding(bound, fault) for fault in faults)])
    return sorted(findings, key=lambda finding: (finding.line, finding.column))


def _finding(bound: Bound, fault: Fault) -> Finding:
    line, column = bound.script.locate(fault.node)
    concerns = fault.concerns
    if fault.severity == "risk" and not concerns:
        concerns = fault.node.sql(bound.script.dialect, normalize=True, comments=False)
    return Finding(fault.code, fault.severity, "structure", fault.message, line, column, fault.suggestion, concerns)
