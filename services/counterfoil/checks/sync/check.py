"""Add to a query's result what its sync header claims: a target, a mapping, a key and a window."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from counterfoil.checks.sync.columns import columns_outcome
from counterfoil.checks.sync.pairing import Pairing
from counterfoil.checks.sync.rows import rows_outcome
from counterfoil.checks.verdicts import Outcome, unchecked
from counterfoil.connectors.warehouses.registry import SYNCABLE
from counterfoil.errors import Invalid
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.findings import Finding, Level
from counterfoil.sql.plan import Plan
from counterfoil.sql.script import Unparsable
from counterfoil.sql.sync.definition import Header, read_header
from counterfoil.sql.sync.mapping import map_columns
from counterfoil.sql.table_ref import TableRef
from counterfoil.sql.tables import Table

if TYPE_CHECKING:
    from counterfoil.checks.check import Checked

Targets = Callable[[str], Catalog]
"""Another source's granted definitions, by its name. Raises `Invalid` for a source that cannot be a target."""
UNPAIRED = "it is judged once the query and the target are known"


def check_sync(query: "Checked", bound: Bound, targets: Targets | None) -> "Checked":
    checked = replace(query, kind="sync")
    try:
        header = read_header(bound.script.sql)
        assert header
        _require_one_query(query, bound)
    except Unparsable as error:
        finding = Finding(error.code, "error", "content", error.message, error.line, error.column)
        return _amended(checked, content=Outcome([finding]), structure=unchecked(UNPAIRED), logic=unchecked(UNPAIRED))
    if targets is None:
        reason = f"the definition of {header.sync.into} was not given, so only the query is checked"
        return _amended(checked, structure=unchecked(reason), logic=unchecked(UNPAIRED))
    try:
        source, catalog, table = _target(header, targets)
    except Invalid as error:
        return _unpaired(_writing(checked, header.sync.into), error, header.lines["into"])
    checked = _writing(checked, str(TableRef(source, table.qualified_name)))
    root = bound.statements[0].root
    if query.report.levels["structure"].status == "failed":
        return checked
    if root is None or root.open:
        return _amended(checked, structure=unchecked("the query's outputs are not known"), logic=unchecked(UNPAIRED))
    try:
        places = map_columns(header.sync, [each.name for each in root.outputs], [each.name for each in table.columns])
    except Invalid as error:
        return _unpaired(checked, error, header.lines.get("columns", header.lines["into"]))
    pairing = Pairing(header, bound, root, catalog, table, places)
    checked = replace(checked, plan=_mapped(checked.plan, places))
    return _amended(checked, structure=columns_outcome(pairing), logic=rows_outcome(pairing))


def _require_one_query(query: "Checked", bound: Bound) -> None:
    script, statements = bound.script, bound.statements
    if script.dialect not in SYNCABLE:
        cause = f"a sync reads only from {', '.join(SYNCABLE)}, and this source is {script.dialect}"
    elif len(statements) > 1 or statements[0].writes or query.kind != "query":
        cause = "a sync holds one query and nothing else; turn earlier steps into CTEs, and let the header write"
    elif not query.footprint.complete:
        cause = "it cannot be told which tables this sync reads; take out table and file functions"
    else:
        return
    raise Unparsable(cause, script.statements[-1].line, 1, "invalid_sync")


def _target(header: Header, targets: Targets) -> tuple[str, Catalog, Table]:
    source, name = header.sync.target.source, header.sync.target.name
    catalog = targets(source)
    if catalog.dialect not in SYNCABLE:
        raise Invalid("invalid_sync", f"a sync writes only to {', '.join(SYNCABLE)}, and {source} is {catalog.dialect}")
    if (table := catalog.find([part.strip('`"') for part in name.split(".")])) is None:
        advice = f"correct the name, or first create the table in {source}"
        raise Invalid("unknown_table", f'{source} has no table "{name}" that you are granted; {advice}')
    if table.kind == "view":
        raise Invalid("invalid_sync", f"{header.sync.into} is a view; name the table behind it")
    return source, catalog, table


def _writing(checked: "Checked", target: str) -> "Checked":
    footprint = replace(checked.footprint, writes=frozenset({target}))
    return replace(checked, footprint=footprint, plan=replace(checked.plan, targets=(target,)))


def _mapped(plan: Plan, places: Mapping[str, int]) -> Plan:
    if not plan.columns:
        return plan
    columns = (replace(plan.columns[place], name=name, target=plan.targets[0]) for name, place in places.items())
    renamed = {plan.columns[place].name: name for name, place in places.items()}
    return replace(plan, columns=tuple(columns), grain=plan.grain and tuple(renamed[name] for name in plan.grain))


def _unpaired(checked: "Checked", error: Invalid, line: int) -> "Checked":
    finding = Finding(error.code, "error", "structure", error.message, line)
    return _amended(checked, structure=Outcome([finding]), logic=unchecked(UNPAIRED))


def _amended(checked: "Checked", **outcomes: Outcome) -> "Checked":
    """A level passes only if it does for both the query and the header."""
    report = checked.report
    levels, findings = dict(report.levels), list(report.findings)
    level: Level
    for level, old in report.levels.items():
        if added := outcomes.get(level):
            findings += added.findings
            was_unproved = old.status == "unchecked" and not old.only_risks
            unproved = [old.reason.partition("; risks to")[0]] if was_unproved else []
            levels[level] = Outcome(
                [finding for finding in findings if finding.level == level],
                [*unproved, *added.unproved],
                f"{old.reason}; {added.proved}",
                old.reason if old.status == "failed" else "",
            ).verdict
    findings.sort(key=lambda finding: (finding.line, finding.column))
    return replace(checked, report=replace(report, levels=levels, findings=tuple(findings)))
