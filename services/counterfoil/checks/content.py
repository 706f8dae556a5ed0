"""The `content` level: the SQL is complete, and does only what the contract allows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sqlglot import exp

from counterfoil.checks.completeness import gaps
from counterfoil.checks.verdicts import Outcome
from counterfoil.sql.batches import opens_block
from counterfoil.sql.findings import Finding, Severity
from counterfoil.sql.footprint.trace import TableUse, Trace, Traced
from counterfoil.sql.kinds import ADDITIONS, ROW_CHANGES, SESSION_KINDS, TEMPORARY_SCHEMAS
from counterfoil.sql.script import Script, position
from counterfoil.sql.settings import SetStatement, setting_of

ALWAYS_ALLOWED = ROW_CHANGES | SESSION_KINDS | {"query"}
FIRST_WORDS = frozenset({"CREATE", "DELETE", "DECLARE", "INSERT", "MERGE", "SELECT", "SET", "UPDATE", "USE", "WITH"})
TRANSACTION_WORDS = frozenset({"BEGIN", "COMMIT", "END", "RELEASE", "ROLLBACK", "SAVEPOINT", "START"})
CREATE_TABLE = re.compile(r"CREATE\s+(\w+\s+){0,4}?TABLE\b", re.IGNORECASE)
ENDS_WITH_ITS_REQUEST = {"bigquery": ("variable", "function"), "tsql": ("variable",)}
"""What these engines forget before a job sends them its next statement."""
NEVER_PUBLISHED = ("external_function", "unknown_database")
"""These may be right, but they leave the footprint incomplete, so the author of a job must hear of them at once."""


@dataclass(frozen=True, slots=True)
class Policy:
    """As the fields of `Options` with the same names."""

    statements: frozenset[str]
    settings: frozenset[str]
    for_job: bool


def content_level(script: Script, trace: Trace, policy: Policy) -> Outcome:
    findings = list(gaps(script))
    for offset in trace.executed_comments:
        message = "MySQL executes what is inside /*! */, where no check can see it; write it as plain SQL"
        findings.append(Finding("executed_comment", "error", "content", message, *position(script.sql, offset)))
    # The place of the last statement that creates each lasting table.
    defined = {
        use.name: traced.statement.start
        for traced in trace.statements
        for use in traced.uses
        if use.action == "create" and use.origin != "temporary"
    }
    notes: dict[str, Finding] = {}
    for traced in trace.statements:
        findings += _kind_findings(script, traced, policy, defined)
        findings += _setting_findings(script, traced, policy.settings)
        for hazard in traced.hazards:
            if hazard.certain or (policy.for_job and hazard.code in NEVER_PUBLISHED):
                findings.append(_at(script, hazard.node, hazard.code, hazard.message))
            else:
                notes.setdefault(hazard.message, _at(script, hazard.node, hazard.code, hazard.message, "note"))
    findings += notes.values()
    unproved = [f"line {finding.line}: {finding.message}" for finding in findings if finding.severity == "note"]
    return Outcome(findings, unproved, "the SQL is complete, parses, and holds only statements that are allowed")


def _kind_findings(script: Script, traced: Traced, policy: Policy, defined: dict[str, int]) -> Iterator[Finding]:
    tree, text, statements = traced.statement.tree, traced.statement.text, policy.statements
    word = traced.statement.tokens[0].text.upper().removesuffix(" TRANSACTION")[:30]
    if traced.kind is None:
        if CREATE_TABLE.match(text) and "create_table" in statements:
            message = "this CREATE TABLE uses syntax that the checks cannot read; simplify it to have it checked"
            yield _at(script, tree, "unsupported_syntax", message, "note")
        elif opens_block(list(traced.statement.tokens), 0, script.dialect):
            message = "a routine or procedural block is not allowed; check the statements inside it as a plain script"
            yield _at(script, tree, "statement_not_allowed", message)
        elif word in TRANSACTION_WORDS:
            message = f"{word} is not allowed, because the checks take every write to be kept; remove it"
            yield _at(script, tree, "statement_not_allowed", message)
        else:
            message = f"a statement that starts with {word} {'in this form ' * (word in FIRST_WORDS)}is not allowed"
            yield _at(script, tree, "statement_not_allowed", f"{message}; {_allowed(statements)}")
        return
    if traced.kind == "transaction" and policy.for_job:
        message = f"{word} is not allowed, because each run has its own transaction; remove it"
        yield _at(script, tree, "statement_not_allowed", message)
    elif isinstance(tree, exp.Transaction) and not _is_committed(script, traced):
        yield _at(script, tree, "incomplete", "this transaction is never committed, so its writes are lost; add COMMIT")
    forgotten = ("control", *ENDS_WITH_ITS_REQUEST.get(script.dialect, ()))
    if policy.for_job and (traced.kind in forgotten or (word == "DECLARE" and script.dialect == "tsql")):
        cause = f"{word} is not allowed here, because a job sends each statement alone and this one would be forgotten"
        yield _at(script, tree, "statement_not_allowed", f"{cause}; use a ${{parameter}}, a CTE or a temporary table")
    for kind in sorted(_needed(traced, defined, policy.for_job) - statements):
        advice = _allowed(statements)
        if kind == "drop_table" and tree.args.get("exists") and script.dialect in TEMPORARY_SCHEMAS:
            advice = f"to drop a temporary table, name it as {TEMPORARY_SCHEMAS[script.dialect]}.NAME"
        yield _at(script, tree, "statement_not_allowed", f"{_spelled(kind)} is not allowed here; {advice}")


def _is_committed(script: Script, begin: Traced) -> bool:
    return any(isinstance(each.tree, exp.Commit) and each.start > begin.statement.start for each in script.statements)


def _needed(traced: Traced, defined: dict[str, int], for_job: bool) -> set[str]:
    """The entries that a contract must list for this statement."""
    origins = {use.origin for use in traced.uses if use.action != "read"}
    if traced.kind is None or traced.kind in ALWAYS_ALLOWED or origins == {"temporary"}:
        return set()
    if traced.kind in ADDITIONS and traced.uses and all(use.name in defined for use in traced.uses):
        return {"create_table"}
    if traced.kind in ("drop_table", "drop_view") and traced.uses:
        return {kind for use in traced.uses for kind in _needed_to_drop(use, traced, defined, for_job)}
    if traced.kind == "create_table" and traced.statement.tree.args.get("replace") and origins != {"created"}:
        return {"create_table", "truncate"}
    return {traced.kind}


def _needed_to_drop(use: TableUse, traced: Traced, defined: dict[str, int], for_job: bool) -> set[str]:
    """Dropping the script's own table needs no entry, and a rebuild needs the same as CREATE OR REPLACE."""
    if use.origin in ("created", "temporary") or (use.origin == "absent" and not for_job):
        return set()
    is_rebuilt = defined.get(use.name, -1) > traced.statement.start
    return {"truncate"} if is_rebuilt else {traced.kind or ""}


def _setting_findings(script: Script, traced: Traced, listed: frozenset[str]) -> Iterator[Finding]:
    for setting, node in _settings(traced):
        if not setting.is_harmless(script.dialect) and setting.name.lower() not in map(str.lower, listed):
            others = f", or set one of {', '.join(sorted(listed))}" if listed else ""
            message = (
                f"the SQL may not set {setting.name}, which is not known to leave results alone; remove it{others}"
            )
            yield _at(script, node, "setting_not_allowed", message)


def _settings(traced: Traced) -> Iterator[tuple[SetStatement, exp.Expr]]:
    tree = traced.statement.tree
    if traced.kind == "set":
        yield setting_of(traced.statement) or SetStatement(f'"{traced.statement.text.split(None, 1)[-1][:60]}"'), tree
    elif "settings" in traced.statement.text.lower():
        for node in tree.find_all(exp.Query, exp.Insert):
            yield from (
                (SetStatement(item.this.name if isinstance(item, exp.EQ) else item.name), item)
                for item in node.args.get("settings") or ()
            )


def _allowed(statements: frozenset[str]) -> str:
    extra = "".join(f", {_spelled(kind)}" for kind in sorted(statements))
    return f"use queries, INSERT, UPDATE, DELETE, MERGE{extra} or temporary tables"


def _spelled(kind: str) -> str:
    return kind.replace("_", " ").upper()


def _at(script: Script, node: exp.Expr, code: str, message: str, severity: Severity = "error") -> Finding:
    return Finding(code, severity, "content", message, *script.locate(node))
