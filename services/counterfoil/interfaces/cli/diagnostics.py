"""Reports as a compiler prints them, so that editors and CI logs link each finding to its place."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from unicodedata import east_asian_width

from counterfoil.checks.report import Report
from counterfoil.sql.findings import Finding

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
        f"{reason} ({_counted(count, 'file')})" if len(reports) > 1 else reason for reason, count in unproved.items()
    ]
    counts = f"{_counted(severities['error'], 'error')}, {_counted(severities['risk'], 'risk')}"
    return "\n".join(map(_printable, [*lines, f"{_counted(len(reports), 'file')} checked: {counts}"]))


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
    """SQL may hold control characters, which a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
