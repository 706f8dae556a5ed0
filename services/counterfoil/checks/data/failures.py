"""A run that the warehouse refused."""

from counterfoil.checks.data.findings import Findings
from counterfoil.checks.data.trial import RunFailed
from counterfoil.connectors.warehouses.copies import Cause

_FAULTS: dict[Cause, tuple[str, str, str]] = {
    "unique": ("broken_key", "it writes a key twice", "write one row for each key, and replace those already there"),
    "not_null": ("broken_constraint", "it writes NULL to a NOT NULL column", "give those rows a value, or filter them"),
    "check": ("broken_constraint", "it writes a row that a constraint forbids", "correct those rows, or filter them"),
    "value": ("fails_on_rows", "a value cannot be converted or computed", "handle each format that the column holds"),
    "cardinality": ("fails_on_rows", "several rows match where only one may", "reduce them to one row for each key"),
}


def report_failure(findings: Findings, failure: RunFailed, run: str) -> None:
    node, refusal = failure.statement.statement.tree, failure.refusal
    if refusal.cause not in _FAULTS:
        findings.unproved.append(findings.refused(refusal, node))
        return
    code, cause, suggestion = _FAULTS[refusal.cause]
    findings.risk(code, node, f"{run} fails on the real rows: {cause}", suggestion, findings.engine_words(refusal))
