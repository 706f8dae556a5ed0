"""Reports as a compiler prints them, so that editors and CI logs link each finding to its place."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from unicodedata import east_asian_width

from counterfoil.checks.report import Report
from counterfoil.interfaces.cli.output import harmless
from counterfoil.sql.findings import Finding
from counterfoil.wording import counted

CONTEXT = 80
"""How many characters of a long line to show on each side of the caret."""


def describe(file: str, sql: str, report: Report) -> str:
    lines = re.split(r"\r\n?|\n", sql)
    shown = (line for finding in report.findings for line in _finding(file, lines, finding))
    return "".join(f"{_printable(line)}\n" for line in shown)


def summarize(reports: Sequence[Report]) -> str:
    """The counts, and what was left unproved in files that did not fail."""
    severities = Counter(finding.severity for report in reports for finding in report.findings)
    unproved = Counter(
        f"{level} unchecked: {verdict.reason}"
        for report in reports
        for level, verdict in report.levels.items()
        if verdict.status == "unchecked" and not (verdict.only_risks or report.failed)
    )
    lines = [
        f"{reason} ({counted(count, 'file')})" if len(reports) > 1 else reason for reason, count in unproved.items()
    ]
    counts = f"{counted(severities['error'], 'error')}, {counted(severities['risk'], 'risk')}"
    return "\n".join(map(_printable, [*lines, f"{counted(len(reports), 'file')} checked: {counts}"]))


def _finding(file: str, lines: list[str], finding: Finding) -> Iterator[str]:
    yield f"{file}:{finding.line}:{finding.column}: {finding.severity}: {finding.message} [{finding.code}]"
    source = lines[finding.line - 1] if finding.line <= len(lines) else ""
    if source.strip():
        start = max(finding.column - 1 - CONTEXT, 0)
        before = source[start : finding.column - 1]
        width = sum(2 if east_asian_width(letter) in "WF" else 1 for letter in before)
        yield f"{finding.line:>5} | {source[start : finding.column + CONTEXT]}"
        yield f"      | {' ' * width}^"
    if finding.suggestion and finding.suggestion not in finding.message:
        yield f"      = {finding.suggestion}"


def _printable(text: str) -> str:
    """On one line, and as wide as it was, so that the caret stays in its place."""
    return harmless(re.sub(r"[\t\r\n]", " ", text))
