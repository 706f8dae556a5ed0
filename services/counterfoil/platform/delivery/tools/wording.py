"""Revisions and reports as the model reads them."""

import json
from collections.abc import Iterator

from counterfoil.checks.data.model import Rehearsal, TargetChange
from counterfoil.checks.report import Report
from counterfoil.platform.artifacts.models import Revision
from counterfoil.sql.findings import Finding, Level
from counterfoil.wording import counted

MOST_FINDINGS = 12
MOST_STEPS = 20


def describe_revision(revision: Revision, name: str, text: str, *, with_request: bool) -> str:
    lines = [f"Artifact {name} ({revision.kind}), revision {revision.revision}, id {revision.artifact}"]
    if revision.provenance and with_request:
        lines.append(f"Written for the earlier request: {revision.provenance.request[:1_000]}")
        lines += [f"Settled then: {answer.question} -> {answer.text}" for answer in revision.provenance.answers]
    return "\n".join([*lines, text, describe_report(revision.report)])


def describe_report(report: Report) -> str:
    """What passed takes one word, so the tokens go to what needs attention."""
    passed = [level for level, verdict in report.levels.items() if verdict.status == "passed"]
    lines = [f"Passed: {', '.join(passed) or 'nothing'}."]
    for level, verdict in report.levels.items():
        if verdict.status == "failed" and any(finding.message in verdict.reason for finding in report.findings):
            lines.append(f"{level} failed.")
        elif verdict.status != "passed":
            lines.append(f"{level} {verdict.status}: {verdict.reason}")
    ordered = sorted(report.findings, key=lambda finding: ("error", "risk", "note").index(finding.severity))
    lines += map(describe_finding, ordered[:MOST_FINDINGS])
    if len(ordered) > MOST_FINDINGS:
        lines.append(f"There are {len(ordered) - MOST_FINDINGS} more findings.")
    if report.rehearsal:
        lines += _describe_rehearsal(report.rehearsal)
    return "\n".join(lines)


def describe_level(report: Report, level: Level) -> str:
    findings = [finding for finding in report.findings if finding.level == level][:MOST_FINDINGS]
    verdict = report.levels[level]
    return "\n".join([f"{level} {verdict.status}: {verdict.reason}", *map(describe_finding, findings)])


def describe_finding(finding: Finding) -> str:
    parts = [f"- {finding.severity} {finding.code}, line {finding.line}: {finding.message}"]
    if finding.suggestion and finding.suggestion not in finding.message:
        parts.append(f"Suggestion: {finding.suggestion}")
    if finding.values and finding.values.near:
        parts.append(f"Stored values that are like it: {json.dumps(finding.values.near, ensure_ascii=False)}")
    if finding.values and finding.values.engine_message:
        parts.append(f"The engine said: {finding.values.engine_message}")
    if finding.counterexample:
        parts.append(f"Shown on rows: {finding.counterexample.explanation}")
    return "\n  ".join(parts)


def _describe_rehearsal(rehearsal: Rehearsal) -> Iterator[str]:
    """Counts let the model see that a result is implausible even when no rule says so."""
    if rehearsal.result:
        yield f"On the real rows it gives {counted(rehearsal.result.rows, 'row')}."
    for target in rehearsal.targets:
        yield f"Rehearsed for {rehearsal.bizdate}: {_describe_change(target)}."
    for target in rehearsal.against or ():
        yield f"Compared with the live revision: {_describe_change(target)}."
    known = [step for step in rehearsal.steps if step.rows_in is not None and step.rows_out is not None]
    if steps := [f"line {step.line} {step.kind} {step.rows_in} -> {step.rows_out}" for step in known[:MOST_STEPS]]:
        yield f"Rows in and out: {'; '.join(steps)}."


def _describe_change(target: TargetChange) -> str:
    return f"{target.table} has {target.added} rows added, {target.removed} removed and {target.changed} changed"
