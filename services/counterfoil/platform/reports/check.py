"""Check a report, or an analyst's answer: that each figure has a source, and that the sources can bear it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from counterfoil.checks.report import Report
from counterfoil.checks.verdicts import Outcome
from counterfoil.errors import Invalid
from counterfoil.platform.reports.agreement import Agreement
from counterfoil.platform.reports.cells import Sheet
from counterfoil.platform.reports.constants import constant_faults
from counterfoil.platform.reports.document import ReferenceSlot, ReportDocument
from counterfoil.platform.reports.exempt_numbers import ExemptNumbers
from counterfoil.platform.reports.figures import plain, spot_figures
from counterfoil.platform.reports.filling import FilledChart, FilledFigure, FilledTable, Filling, fill
from counterfoil.platform.reports.origins import Origins
from counterfoil.platform.reports.prose import label_faults, prose_faults
from counterfoil.platform.reports.syntax import ResultTable
from counterfoil.sql.findings import Finding, Level, Severity

MOST_FINDINGS = 100
PROVED: dict[Level, str] = {
    "content": "every figure is measured, quoted, or declared with its reason",
    "structure": "every cited cell exists, no sentence names another row, and no total is of a truncated result",
    "logic": "no query has a known trap, no cited cell is a typed-in constant, and no metric has two definitions",
    "data": "on today's rows, the queries' joins match and count each row once, and their filters find rows",
}
_LEVELS: dict[str, Level] = dict.fromkeys(("malformed_reference", "unknown_format", "unknown_quotation"), "content")
_LEVELS |= dict.fromkeys(("typed_constant", "typed_factor"), "logic")


@dataclass(frozen=True)
class CheckedText:
    report: Report
    fillings: Mapping[str, Filling | Invalid]


def check(
    document: ReportDocument,
    sheets: Mapping[str, Sheet | Invalid],
    origins: Origins,
    requests: Sequence[str],
    of_results: Iterable[tuple[str, Finding]] = (),
    unproved: Iterable[tuple[Level, str]] = (),
) -> CheckedText:
    """`requests` is what the user said. `of_results` are faults of the results behind the text, each with its id."""
    fillings, exempt = fill(document, sheets), ExemptNumbers(origins, requests)
    findings = list(islice(prose_faults(document, exempt), MOST_FINDINGS))
    constants = (each.text for each in fillings.values() if isinstance(each, FilledFigure) and not each.places)
    declared = {figure.value for text in constants for figure in spot_figures(plain(text)) if figure.value is not None}
    lines: dict[str, int] = {}
    for mark, filling in fillings.items():
        slot = document.slots[mark]
        if isinstance(filling, Invalid):
            findings.append(_at(slot, filling.code, "error", filling.message))
            continue
        if not (isinstance(filling, FilledFigure) and filling.form == "quoted"):
            findings += (_at(slot, *fault) for fault in islice(constant_faults(filling, slot.reason, exempt), 1))
        for text in _labels(slot, filling, exempt):
            findings += label_faults(text, slot.line, exempt, declared)
        for place in filling.places:
            lines.setdefault(place.result, slot.line)
    found = {name: sheet for name, sheet in sheets.items() if isinstance(sheet, Sheet)}
    for mark, fault in islice(Agreement(document, fillings, found, origins, exempt.labels).faults(), MOST_FINDINGS):
        findings.append(_at(document.slots[mark], fault.code, "error", fault.message))
    findings += [_where_cited(result_id, finding, origins, lines) for result_id, finding in of_results]
    findings = sorted(dict.fromkeys(findings), key=lambda finding: finding.line)
    by_level = {level: [item for item in findings if item.level == level][:MOST_FINDINGS] for level in PROVED}
    reasons = [*unproved, *([] if origins.trees else [("data", "it rests on no query")])]
    levels = {
        level: Outcome(by_level[level], [text for of, text in reasons if of == level], proved).verdict
        for level, proved in PROVED.items()
    }
    return CheckedText(Report(levels, tuple(item for found in by_level.values() for item in found)), fillings)


def _at(slot: ReferenceSlot, code: str, severity: Severity, message: str) -> Finding:
    return Finding(code, severity, _LEVELS.get(code, "structure"), f"{{{{ {slot.text[:200]} }}}}: {message}", slot.line)


def _where_cited(result_id: str, finding: Finding, origins: Origins, lines: Mapping[str, int]) -> Finding:
    derived, message = origins.computed_from(result_id), finding.message
    if finding.severity != "note" and (names := ", ".join(origins.results[each].name for each in derived)):
        message += f". Then make {names} again too, or they keep the old rows"
    line = min((lines[each] for each in (result_id, *derived) if each in lines), default=1)
    return replace(finding, message=message, line=line, column=1)


def _labels(slot: ReferenceSlot, filling: Filling, exempt: ExemptNumbers) -> Iterator[str]:
    """The words that its author gave to a chart or a table."""
    if isinstance(filling, FilledChart):
        yield from filling.chart.texts
    elif isinstance(filling, FilledTable) and isinstance(slot.reference, ResultTable):
        written = [column.heading for column in slot.reference.columns if column.heading]
        aliases = [name for name in filling.stored.rows.columns if name.replace("_", " ") in filling.headings]
        # A heading that is a bare whole number is a pivot's key, such as a week.
        yield from (text for text in (*written, *filter(exempt.are_found_in_typed, aliases)) if not text.isdecimal())
