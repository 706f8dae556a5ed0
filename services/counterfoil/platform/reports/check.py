"""Check a report, or an analyst's answer: that each figure has a source, and that the sources can bear it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from counterfoil.checks.report import Report
from counterfoil.checks.verdicts import Outcome
from counterfoil.errors import Invalid
from counterfoil.platform.reports.cells import CellRange, Sheet, as_number
from counterfoil.platform.reports.document import ReportDocument
from counterfoil.platform.reports.exempt_numbers import ExemptNumbers
from counterfoil.platform.reports.figures import plain
from counterfoil.platform.reports.filling import FilledChart, FilledFigure, FilledTable, Filling, fill
from counterfoil.platform.reports.mixed_constants import mixing_faults
from counterfoil.platform.reports.origins import Origins
from counterfoil.platform.reports.prose import figure_faults, prose_faults
from counterfoil.platform.reports.syntax import Figure, ResultCell, ResultTable, leaves
from counterfoil.sql.findings import Finding, Level

MOST_FINDINGS = 100
PROVED: dict[Level, str] = {
    "content": "every figure is a reference to a stored result",
    "structure": "every cited cell exists, and no total comes from a result that was cut short",
    "logic": "no cited cell is a typed-in constant, and no metric has two definitions",
}
_LEVELS: dict[str, Level] = {"malformed_reference": "content", "unknown_format": "content", "typed_constant": "logic"}


@dataclass(frozen=True)
class CheckedText:
    report: Report
    fillings: Mapping[str, Filling | Invalid]


def check(
    document: ReportDocument,
    sheets: Mapping[str, Sheet | Invalid],
    origins: Origins,
    requests: Sequence[str],
    conflicts: Iterable[tuple[str, str]] = (),
) -> CheckedText:
    """`requests` is what the user said. Each conflict is a result's id, and what is wrong with its definitions."""
    fillings = fill(document, sheets)
    cited = {sheet.stored.id: sheet for sheet in sheets.values() if isinstance(sheet, Sheet)}
    exempt = ExemptNumbers(origins, cited, requests, _keys(document, fillings))
    findings = list(islice(prose_faults(document, exempt), MOST_FINDINGS))
    lines: dict[str, int] = {}
    for mark, filling in fillings.items():
        slot = document.slots[mark]
        faults = [filling] if isinstance(filling, Invalid) else _typed_cells(filling, cited, origins, exempt)
        if fault := next(iter(faults), None):
            message = f"{{{{ {slot.text[:200]} }}}}: {fault.message}"
            findings.append(Finding(fault.code, "error", _LEVELS.get(fault.code, "structure"), message, slot.line))
        elif not isinstance(filling, Invalid):
            findings += _mixed_columns(filling, cited, exempt, slot.line)
        if isinstance(filling, FilledChart):
            for text in filling.chart.texts:
                findings += figure_faults(plain(text), slot.line, exempt, "the chart's label ")
        elif isinstance(filling, FilledTable) and isinstance(slot.reference, ResultTable):
            findings += _heading_faults(slot.reference, filling, slot.line, exempt)
        for place in () if isinstance(filling, Invalid) else filling.places:
            lines.setdefault(place.result, slot.line)
    findings += [_conflict(result_id, text, origins, lines) for result_id, text in conflicts]
    findings = sorted(dict.fromkeys(findings), key=lambda finding: finding.line)
    by_level = {level: [item for item in findings if item.level == level][:MOST_FINDINGS] for level in PROVED}
    levels = {level: Outcome(by_level[level], proved=proved).verdict for level, proved in PROVED.items()}
    return CheckedText(Report(levels, tuple(item for found in by_level.values() for item in found)), fillings)


def _conflict(result_id: str, text: str, origins: Origins, lines: Mapping[str, int]) -> Finding:
    derived = origins.computed_from(result_id)
    if names := ", ".join(origins.results[each].name for each in derived):
        text += f". Then make {names} again too, or they keep the old rows"
    line = min((lines[each] for each in (result_id, *derived) if each in lines), default=1)
    return Finding("two_definitions", "error", "logic", text, line)


def _keys(document: ReportDocument, fillings: Mapping[str, Filling | Invalid]) -> Iterator[str]:
    for mark, slot in document.slots.items():
        if isinstance(slot.reference, Figure) and isinstance(fillings[mark], FilledFigure):
            rows = (leaf.row for leaf in leaves(slot.reference.expression) if isinstance(leaf, ResultCell))
            yield from (key.value for row in rows if isinstance(row, tuple) for key in row)


def _heading_faults(table: ResultTable, filled: FilledTable, line: int, exempt: ExemptNumbers) -> Iterator[Finding]:
    written = [column.heading for column in table.columns if column.heading]
    aliases = [name for name in filled.stored.rows.columns if name.replace("_", " ") in filled.headings]
    for heading in *written, *filter(exempt.are_found_in_typed, aliases):
        # A heading that is a bare whole number is a pivot's key, such as a week.
        if not heading.isdecimal():
            yield from figure_faults(plain(heading), line, exempt, "the heading ")


def _typed_cells(
    filling: Filling, sheets: Mapping[str, Sheet], origins: Origins, exempt: ExemptNumbers
) -> Iterator[Invalid]:
    for place in filling.places:
        sheet = sheets[place.result]
        if place.column is None:
            what, is_typed = sheet.name, sheet.stored.tables == ()
        else:
            what = f"{sheet.name}.{sheet.stored.rows.columns[place.column]}"
            constants = origins.constants[place.result][place.column]
            shown = len(filling.rows) if isinstance(filling, FilledTable) else None
            rows = sheet.values[:shown] if place.row is None else [sheet.values[place.row]]
            cells = [row[place.column] for row in rows] if constants.always or constants.values - {0, "0"} else []
            is_typed = not _are_keys(cells, filling, place) and any(
                exempt.are_found_in_typed(cell) if isinstance(cell, str) else as_number(cell) is not None
                for cell in filter(constants.holds, cells)
            )
        if is_typed:
            advice = "compute it from the tables. A number that the user gave can stand in the text as it is"
            yield Invalid("typed_constant", f"{what} holds a constant that was typed into the SQL or code; {advice}")


def _mixed_columns(
    filling: Filling, sheets: Mapping[str, Sheet], exempt: ExemptNumbers, line: int
) -> Iterator[Finding]:
    for place in filling.places:
        if place.column is None:
            continue
        sheet, constants = sheets[place.result], exempt.origins.constants[place.result][place.column]
        if constants.offsets or constants.factors:
            cells = [row[place.column] for row in sheet.values]
            if any(as_number(cell) is not None for cell in cells) and not _are_keys(cells, filling, place):
                what = f"{sheet.name}.{sheet.stored.rows.columns[place.column]}"
                yield from mixing_faults(what, constants, exempt, line)


def _are_keys(cells: Sequence[object], filling: Filling, place: CellRange) -> bool:
    """Whole numbers that only tell the rows apart, such as the weeks of a generated series, are no findings."""
    if isinstance(filling, FilledFigure) or not all(isinstance(cell, int) for cell in cells) or len(set(cells)) < 2:
        return False
    keys = len(filling.places) - len(filling.chart.y) if isinstance(filling, FilledChart) else 1
    return len(filling.places) > 1 and place in filling.places[:keys]
