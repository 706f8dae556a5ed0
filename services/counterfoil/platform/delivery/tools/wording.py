"""Revisions and reports as the model reads them."""

from counterfoil.checks.report import Report
from counterfoil.platform.artifacts.models import Revision
from counterfoil.sql.findings import Finding, Level

MOST_FINDINGS = 12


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
    lines += map(_describe_finding, ordered[:MOST_FINDINGS])
    if len(ordered) > MOST_FINDINGS:
        lines.append(f"There are {len(ordered) - MOST_FINDINGS} more findings.")
    return "\n".join(lines)


def describe_level(report: Report, level: Level) -> str:
    findings = [finding for finding in report.findings if finding.level == level][:MOST_FINDINGS]
    verdict = report.levels[level]
    return "\n".join([f"{level} {verdict.status}: {verdict.reason}", *map(_describe_finding, findings)])


def _describe_finding(finding: Finding) -> str:
    parts = [f"- {finding.severity} {finding.code}, line {finding.line}: {finding.message}"]
    if finding.suggestion and finding.suggestion not in finding.message:
        parts.append(f"Suggestion: {finding.suggestion}")
    if finding.counterexample:
        parts.append(f"Shown on rows: {finding.counterexample.explanation}")
    return "\n  ".join(parts)
