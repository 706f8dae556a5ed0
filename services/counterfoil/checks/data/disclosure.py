"""Who may see what a rehearsal found: a report without stored values, and SQL that masks or row filters rule out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from sqlglot import exp

from counterfoil.checks.data.model import Rehearsal, TargetChange
from counterfoil.checks.report import Report
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Finding, StoredValues
from counterfoil.sql.footprint.trace import Trace
from counterfoil.sql.guard.calls import added_call
from counterfoil.sql.guard.lineage import protected_behind
from counterfoil.sql.protection import Protection, protection_of


def without_values(report: Report, keep: Literal["nothing", "near_values"] = "nothing") -> Report:
    """The report with only counts, shares, keys and shapes. `near_values` is for a source's `values_to_models`."""
    findings = tuple(_finding(finding, keep_near=keep == "near_values") for finding in report.findings)
    return replace(report, findings=findings, rehearsal=report.rehearsal and _rehearsal(report.rehearsal))


def _finding(finding: Finding, *, keep_near: bool) -> Finding:
    near = finding.values.near if finding.values and keep_near else ()
    return replace(finding, values=StoredValues(near=near) if near else None)


def _rehearsal(rehearsal: Rehearsal) -> Rehearsal:
    result = rehearsal.result
    if result:
        result = replace(result, columns=tuple(replace(column, sum=None) for column in result.columns), sample=())
    return replace(
        rehearsal,
        targets=tuple(map(_target, rehearsal.targets)),
        result=result,
        replays=tuple(replace(replay, target=_target(replay.target)) for replay in rehearsal.replays),
        against=rehearsal.against and tuple(map(_target, rehearsal.against)),
    )


def _target(change: TargetChange) -> TargetChange:
    columns = tuple(replace(column, sum_before=None, sum_after=None) for column in change.columns)
    return replace(change, columns=columns, sample=())


def why_hidden(bound: Bound, trace: Trace, protections: Mapping[str, Protection]) -> str | None:
    """Why the SQL cannot be rehearsed for this requester, if it cannot.

    A job runs on all the rows, unmasked. A rehearsal of that would show what is hidden, if only through its counts,
    and a rehearsal on masked or filtered rows would prove something else. So it needs SQL that touches nothing hidden.
    """
    if not protections:
        return None
    catalog = bound.catalog.unrestricted()
    for statement in bound.script.statements:
        if name := added_call(statement.tokens, statement.tree, catalog.dialect):
            return f"it calls {name}, which could read what your masks or row filters hide"
    for use in trace.uses:
        if use.table and use.table.kind == "view":
            return f"the view {use.name} may have come to read what your masks or row filters hide"
        if use.table is None or not (hidden := protected_behind(use.table, catalog, protections)):
            continue
        own = protection_of(use.name, protections)
        is_only_masked = hidden == [use.name] and not own.filters and not own.lost
        if not is_only_masked or use.action != "read" or _may_read(bound, set(own.masks)):
            return f"it uses rows or columns of {use.name} that your masks or row filters hide"
    return None


def _may_read(bound: Bound, masked: set[str]) -> bool:
    """It goes by words, so another table's column of the same name counts too, and so does any star or whole row."""
    for statement in bound.script.statements:
        if any(token.text.lower() in masked for token in statement.tokens):
            return True
        for node in statement.tree.walk():
            is_star = isinstance(node, exp.Star) and not isinstance(node.parent, exp.Count)
            found = bound.reference(node) if isinstance(node, exp.Column) else None
            is_row = isinstance(node, exp.Column) and (found is None or found.field.name.lower() != node.name.lower())
            is_renamed = isinstance(node, exp.Table) and bool(node.alias_column_names)
            is_natural = isinstance(node, exp.Join) and node.method == "NATURAL"
            if is_star or is_row or is_renamed or is_natural:
                return True
            if isinstance(node, exp.Columns | exp.PositionalColumn | exp.Pivot | exp.Summarize):
                return True
    return False
