"""The `structure` level: the rules' findings, and what a table that nobody has accepted leaves unproved."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.checks.definitions import faults_of_definitions, faults_of_rebuilds, proposed_changes
from counterfoil.checks.verdicts import Outcome
from counterfoil.sql.binding.model import Bound, BoundStatement, Unsupported
from counterfoil.sql.binding.vocabulary import built_in_functions
from counterfoil.sql.findings import Finding
from counterfoil.sql.footprint.trace import Trace, Traced
from counterfoil.sql.kinds import ADDITIONS
from counterfoil.sql.structure.rules import structure_findings
from counterfoil.sql.tables import Table


def structure_level(bound: Bound, trace: Trace, *, may_alter: bool = False, is_release: bool = False) -> Outcome:
    """In a release, pending changes are approved with the SQL, so relying on them leaves nothing unproved."""
    findings = [
        *faults_of_definitions(bound, trace, may_alter),
        *faults_of_rebuilds(bound, trace),
        *structure_findings(bound),
        *_faults_in_additions(bound, trace),
    ]
    refused = {bound.script.locate(node) for node in _explained_by_content(trace)}
    findings = [each for each in findings if each.code != "unknown_table" or (each.line, each.column) not in refused]
    if not any(finding.severity == "error" for finding in findings):
        # Grants follow the footprint, so a name that it does not know fails even if binding made sense of it.
        unknown = (
            use for use in trace.uses if use.origin == "unknown" and bound.script.locate(use.node) not in refused
        )
        findings += (_error(bound, use.node, "unknown_table", f'there is no table "{use.name}"') for use in unknown)
    unproved = []
    if names := ", ".join(_unaccepted(bound, trace, may_alter, is_release)):
        unproved.append(f"target proposed: nobody has accepted the definition of {names}, on which this SQL relies")
    if absent := ", ".join(sorted({use.name for use in trace.uses if use.origin == "absent"})):
        unproved.append(f"it drops {absent} if the warehouse has such a table, though the definitions have none")
    unproved += (f"line {part.line}: {part.reason}" for part in unsupported(bound, trace))
    if not trace.footprint.complete:
        unproved.append("not every table that it uses can be told")
    return Outcome(findings, unproved, _proved(bound))


def unsupported(bound: Bound, trace: Trace) -> list[Unsupported]:
    """What binding could not follow, less the indexes and comments that are checked here."""
    additions = {bound.script.locate(traced.statement.tree) for traced in trace.statements if traced.kind in ADDITIONS}
    return [part for part in bound.unsupported if (part.line, part.column) not in additions]


def _proved(bound: Bound) -> str:
    dialect = bound.script.dialect
    proved = "tables, columns and grouping agree with the trusted definitions, and no known types clash"
    calls = [call for statement in bound.statements for _, call in statement.calls.values()]
    if not built_in_functions(dialect):
        return f"{proved}; functions are not checked in {dialect}"
    return f"{proved}; functions {'that name no schema ' * any(call.qualified for call in calls)}exist in {dialect}"


def _faults_in_additions(bound: Bound, trace: Trace) -> Iterator[Finding]:
    for traced, statement in zip(trace.statements, bound.statements, strict=True):
        table = _subject(traced, statement) if traced.kind in ADDITIONS and traced.uses else None
        if table and table.columns:
            names = {column.name.casefold() for column in table.columns}
            for column in traced.statement.tree.find_all(exp.Column):
                if column.name.casefold() not in names and not column.find_ancestor(exp.Collate, exp.Property):
                    yield _error(bound, column, "unknown_column", f'{table.name} has no column "{column.name}"')


def _explained_by_content(trace: Trace) -> Iterator[exp.Expr]:
    """Names of which "there is no such table" would mislead: files, system catalogs, and what opaque SQL may create."""
    in_opaque: set[str] = set()
    for traced in trace.statements:
        if traced.kind is None:
            in_opaque.update(token.text.casefold() for token in traced.statement.tokens)
        yield from (hazard.node for hazard in traced.hazards if hazard.certain)
        yield from (use.node for use in traced.uses if use.path[-1].casefold() in in_opaque)


def _subject(traced: Traced, statement: BoundStatement) -> Table | None:
    namespace, path = traced.statement.namespace, traced.uses[0].path
    return namespace.find(statement.catalog, path) or namespace.guess(statement.catalog, path)


def _error(bound: Bound, node: exp.Expr, code: str, message: str) -> Finding:
    return Finding(code, "error", "structure", message, *bound.script.locate(node))


def _unaccepted(bound: Bound, trace: Trace, may_alter: bool, is_release: bool) -> list[str]:
    """The new or changed tables whose rows the script reads or writes. Only defining one relies on nothing."""
    if is_release:
        return sorted({use.name for use in trace.uses if use.origin == "proposed" and not use.change})
    own = {change.name for change in proposed_changes(bound, trace, may_alter)}
    return sorted(
        {
            use.name
            for traced in trace.statements
            for use in traced.uses
            if use.origin == "proposed" or ((use.origin == "created" or use.name in own) and not traced.only_defines)
        }
    )
