"""The `content` level: the SQL is complete, and does only what the contract allows."""

import re
from collections.abc import Iterator

from sqlglot import exp

from counterfoil.checks.completeness import gaps
from counterfoil.checks.verdicts import Outcome
from counterfoil.sql.findings import Finding, Severity
from counterfoil.sql.footprint.trace import Trace, Traced
from counterfoil.sql.kinds import ADDITIONS, ROW_CHANGES, TEMPORARY_SCHEMAS
from counterfoil.sql.script import Script, position

ALWAYS_ALLOWED = ROW_CHANGES | {"query"}
FIRST_WORDS = frozenset({"CREATE", "DELETE", "INSERT", "MERGE", "SELECT", "UPDATE", "WITH"})
TRANSACTION_WORDS = frozenset({"BEGIN", "COMMIT", "END", "RELEASE", "ROLLBACK", "SAVEPOINT", "START"})
CREATE_TABLE = re.compile(r"CREATE\s+(\w+\s+){0,4}?TABLE\b", re.IGNORECASE)
SETTING = re.compile(r"SET\s+(?:(?:SESSION|LOCAL)\s+)?([\w.]+)\s*(?:=|\sTO\s|\s(?:ON|OFF)$)", re.IGNORECASE)


def content_level(script: Script, trace: Trace, statements: frozenset[str], settings: frozenset[str]) -> Outcome:
    findings = list(gaps(script))
    for offset in trace.executed_comments:
        message = "MySQL executes what is inside /*! */, where no check can see it; write it as plain SQL"
        findings.append(Finding("executed_comment", "error", "content", message, *position(script.sql, offset)))
    allowed = {name.lower() for name in settings}
    defined = {use.name for use in trace.uses if use.action == "create" and use.origin != "temporary"}
    for traced in trace.statements:
        findings += _kind_findings(script, traced, statements, defined)
        for name, node in _settings(traced):
            if name.lower() not in allowed:
                listed = f"it may set only {', '.join(sorted(settings))}" if settings else "remove it"
                findings.append(_at(script, node, "setting_not_allowed", f"the SQL may not set {name}; {listed}"))
        for hazard in traced.hazards:
            findings.append(
                _at(script, hazard.node, hazard.code, hazard.message, "error" if hazard.certain else "note")
            )
    unproved = [f"line {finding.line}: {finding.message}" for finding in findings if finding.severity == "note"]
    return Outcome(findings, unproved, "the SQL is complete, parses, and holds only statements that are allowed")


def _kind_findings(script: Script, traced: Traced, statements: frozenset[str], defined: set[str]) -> Iterator[Finding]:
    tree, text = traced.statement.tree, traced.statement.text
    word = traced.statement.tokens[0].text.upper()[:30]
    if traced.kind is None:
        if CREATE_TABLE.match(text) and "create_table" in statements:
            message = "this CREATE TABLE uses syntax that the checks cannot read; simplify it to have it checked"
            yield _at(script, tree, "unsupported_syntax", message, "note")
        elif word in TRANSACTION_WORDS:
            message = f"{word} is not allowed, because each run has its own transaction; remove it"
            yield _at(script, tree, "statement_not_allowed", message)
        else:
            message = f"a statement that starts with {word} {'in this form ' * (word in FIRST_WORDS)}is not allowed"
            yield _at(script, tree, "statement_not_allowed", f"{message}; {_allowed(statements)}")
        return
    for kind in sorted(_needed(traced, defined) - statements):
        advice = _allowed(statements)
        if kind == "drop_table" and tree.args.get("exists") and script.dialect in TEMPORARY_SCHEMAS:
            advice = f"to drop a temporary table, name it as {TEMPORARY_SCHEMAS[script.dialect]}.NAME"
        yield _at(script, tree, "statement_not_allowed", f"{_spelled(kind)} is not allowed here; {advice}")


def _needed(traced: Traced, defined: set[str]) -> set[str]:
    """The entries that a contract must list for this statement."""
    origins = {use.origin for use in traced.uses if use.action != "read"}
    if traced.kind is None or traced.kind in ALWAYS_ALLOWED or traced.kind == "set" or origins == {"temporary"}:
        return set()
    if traced.kind in ADDITIONS and traced.uses and all(use.name in defined for use in traced.uses):
        return {"create_table"}
    if traced.kind == "create_table" and traced.statement.tree.args.get("replace") and origins != {"created"}:
        return {"create_table", "truncate"}
    return {traced.kind}


def _settings(traced: Traced) -> Iterator[tuple[str, exp.Expr]]:
    tree = traced.statement.tree
    if traced.kind == "set":
        named = SETTING.match(traced.statement.text)
        is_plain = named and len(tree.expressions) <= 1 and not traced.uses
        yield (named[1] if named and is_plain else f'"{traced.statement.text[3:60].strip()}"'), tree
    elif "settings" in traced.statement.text.lower():
        for node in tree.find_all(exp.Query, exp.Insert):
            yield from (
                (item.this.name if isinstance(item, exp.EQ) else item.name, item)
                for item in node.args.get("settings") or ()
            )


def _allowed(statements: frozenset[str]) -> str:
    extra = "".join(f", {_spelled(kind)}" for kind in sorted(statements))
    return f"use queries, INSERT, UPDATE, DELETE, MERGE{extra} or temporary tables"


def _spelled(kind: str) -> str:
    return kind.replace("_", " ").upper()


def _at(script: Script, node: exp.Expr, code: str, message: str, severity: Severity = "error") -> Finding:
    return Finding(code, severity, "content", message, *script.locate(node))
