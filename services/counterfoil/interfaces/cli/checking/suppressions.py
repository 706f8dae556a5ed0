"""Comments that accept a finding: `-- counterfoil: ignore fan_out because each order has one payment`.

Only the command line reads these. The checks themselves never do, because on the platform a model writes the comments.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from counterfoil.interfaces.cli.checking.results import AcceptedFinding, FileResult
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Finding, Severity
from counterfoil.sql.parameters import Parameter
from counterfoil.sql.script import SAMPLE_BIZDATE, position, split
from counterfoil.sql.tokens import Misread

_DIRECTIVE = re.compile(r"(?:--|#|//|/\*)\s*counterfoil:\s*ignore\b(?P<rest>(?:(?!\*/)[^\r\n])*)", re.IGNORECASE)
# A reason follows "because" or punctuation, so that a second code without its comma is not taken for one.
_CODES_AND_REASON = re.compile(
    r"\s*(?P<codes>\w+(?:\s*,\s*\w+)*)?(?:(?:\W*because\b|\s*[^\w\s])\W*(?P<reason>.*))?", re.IGNORECASE
)
_FORM = "counterfoil: ignore CODE because REASON"


@dataclass(frozen=True, slots=True)
class Suppression:
    codes: frozenset[str]
    reason: str
    lines: range
    """The lines whose findings it accepts."""
    place: tuple[int, int]
    """The line and column of the comment."""


def apply_suppressions(result: FileResult, dialect: Dialect, parameters: Mapping[str, Parameter]) -> FileResult:
    """Accept the findings that comments name, and report each comment that has no reason or no effect."""
    accepted: dict[int, AcceptedFinding] = {}
    remarks = []
    for suppression in _suppressions(result.text, dialect, parameters):
        if not (suppression.codes and suppression.reason):
            message = f'this comment needs a code and a reason; write "{_FORM}"'
            remarks.append(_remark("invalid_suppression", "error", message, suppression))
            continue
        unused = set(suppression.codes)
        for at, finding in enumerate(result.report.findings):
            if finding.code in suppression.codes and finding.line in suppression.lines:
                accepted[at] = AcceptedFinding(finding, "comment", suppression.reason)
                unused.discard(finding.code)
        if unused:
            message = f"no {' or '.join(sorted(unused))} was found here; remove the comment, or move it to the finding"
            remarks.append(_remark("unused_suppression", "note", message, suppression))
    result = result.accepting(accepted)
    findings = sorted([*result.report.findings, *remarks], key=lambda finding: (finding.line, finding.column))
    return replace(result, report=replace(result.report, findings=tuple(findings)))


def _suppressions(sql: str, dialect: Dialect, parameters: Mapping[str, Parameter]) -> Iterator[Suppression]:
    """A comment after code covers its line. One above code covers the next line, or the statement that starts there."""
    if not (directives := list(_DIRECTIVE.finditer(sql))):
        return
    try:
        statements = split(sql, dialect, {"bizdate": SAMPLE_BIZDATE, **parameters})
    except Misread:
        return
    tokens = [token for statement in statements for token in statement]
    starts = [token.start for token in tokens]
    statement_ends = {statement[0].start: statement[-1].end for statement in statements}
    for directive in directives:
        following = bisect_right(starts, directive.start())
        previous = tokens[following - 1] if following else None
        if previous and previous.end >= directive.start():
            continue  # It is inside a string or a quoted name.
        place = position(sql, directive.start())
        first = last = place[0]
        follows_code = previous is not None and position(sql, previous.end)[0] == first
        if not follows_code and following < len(tokens):
            start = starts[following]
            first, last = position(sql, start)[0], position(sql, statement_ends.get(start, start))[0]
        words = _CODES_AND_REASON.match(directive["rest"])
        assert words  # Every part of the pattern is optional.
        codes = frozenset(re.findall(r"\w+", (words["codes"] or "").lower())) - {"because"}
        yield Suppression(codes, (words["reason"] or "").strip(), range(first, last + 1), place)


def _remark(code: str, severity: Severity, message: str, suppression: Suppression) -> Finding:
    return Finding(code, severity, "content", message, *suppression.place)
