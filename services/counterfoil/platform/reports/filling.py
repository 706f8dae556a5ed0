"""Fill each reference in from its stored result."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from counterfoil.connectors.charts.chart import Chart
from counterfoil.errors import Invalid
from counterfoil.platform.reports.arithmetic import evaluate
from counterfoil.platform.reports.cells import CellRange, Sheet, as_number
from counterfoil.platform.reports.document import ReportDocument
from counterfoil.platform.reports.formats import usual_decimals, written
from counterfoil.platform.reports.syntax import (
    Figure,
    Formats,
    Reference,
    ResultCell,
    ResultChart,
    ResultTable,
    TableColumn,
    names_in,
)
from counterfoil.platform.results.models import Derived, StoredResult

CHART_TOOL = "make_chart"
USUAL_ROWS = 30
CHART_ROWS = 60
MOST_ROWS = 500
Row = tuple[Any, ...]


@dataclass(frozen=True)
class FilledFigure:
    text: str
    places: tuple[CellRange, ...]
    is_bare: bool = False
    """One cell's number, with no format."""


@dataclass(frozen=True)
class FilledTable:
    stored: StoredResult
    headings: tuple[str, ...]
    numeric: tuple[bool, ...]
    rows: tuple[tuple[str, ...], ...]
    places: tuple[CellRange, ...]
    is_sample: bool = False
    """Whether its rows are drawn from the whole result, and are not simply the first ones."""


@dataclass(frozen=True)
class FilledChart:
    stored: StoredResult
    chart: Chart
    table: FilledTable
    """The chart's data, which is shown where a picture cannot be."""
    places: tuple[CellRange, ...]

    @property
    def drawn_from(self) -> CellRange:
        origin = self.stored.origin
        return CellRange(origin.inputs[0] if isinstance(origin, Derived) else self.stored.id)


Filling = FilledFigure | FilledTable | FilledChart


def fill(document: ReportDocument, sheets: Mapping[str, Sheet | Invalid]) -> dict[str, Filling | Invalid]:
    """Returns, under each mark, what each reference stands for, or why it stands for nothing."""
    found = {name: sheet for name, sheet in sheets.items() if isinstance(sheet, Sheet)}
    filled: dict[str, Filling | Invalid] = {}
    for mark, slot in document.slots.items():
        if isinstance(slot.reference, Invalid):
            filled[mark] = slot.reference
        elif missing := [sheet for name in names_in(slot.reference) if isinstance(sheet := sheets[name], Invalid)]:
            filled[mark] = missing[0]
        else:
            try:
                filled[mark] = _filled(slot.reference, found, document.chinese)
            except Invalid as error:
                filled[mark] = error
    return filled | _evened(filled)


def chart_in(stored: StoredResult) -> Chart | None:
    """A chart is stored as a result: the rows that it draws, with its description as their origin."""
    origin = stored.origin
    return Chart.model_validate(origin.arguments) if isinstance(origin, Derived) and origin.tool == CHART_TOOL else None


def _evened(filled: Mapping[str, Filling | Invalid]) -> dict[str, FilledFigure]:
    """Cells of one column are written alike: "from 7.20 to 9.00"."""
    cells = {mark: each for mark, each in filled.items() if isinstance(each, FilledFigure) and each.is_bare}
    columns = {mark: replace(cell.places[0], row=None) for mark, cell in cells.items()}
    with_cents = {columns[mark] for mark, cell in cells.items() if re.fullmatch(r"−?[1-9][\d,]*\.\d\d", cell.text)}
    return {
        mark: replace(cell, text=f"{cell.text}.00")
        for mark, cell in cells.items()
        if columns[mark] in with_cents and re.fullmatch(r"−?[\d,]+", cell.text)
    }


def _filled(reference: Reference, sheets: Mapping[str, Sheet], chinese: bool) -> Filling:
    for name in names_in(reference):
        if isinstance(sheets[name].stored.origin, Derived):
            sheets[name].require_whole("what was computed from it")
    if isinstance(reference, Figure):
        value = evaluate(reference.expression, sheets)
        column = reference.expression.column if isinstance(reference.expression, ResultCell) else ""
        text = written(value.value, reference.formats, chinese=chinese, column=column)
        is_bare = bool(column) and not reference.formats and as_number(value.value) is not None
        return FilledFigure(text, value.places, is_bare)
    sheet = sheets[reference.result]
    return _chart(sheet, chinese) if isinstance(reference, ResultChart) else _table(reference, sheet, chinese)


def _chart(sheet: Sheet, chinese: bool) -> FilledChart:
    if (chart := chart_in(sheet.stored)) is None:
        raise Invalid("not_a_chart", f"{sheet.name} is no chart; make one from it with {CHART_TOOL}, and name that")
    formats: Formats = ((chart.scale, None),) if chart.scale else ()
    columns = tuple(TableColumn(name, None, formats if name in chart.y else ()) for name in chart.columns)
    table = _table(ResultTable(sheet.name, columns, None), sheet, chinese, _spread(sheet, chart))
    return FilledChart(sheet.stored, chart, table, table.places)


def _spread(sheet: Sheet, chart: Chart) -> list[Row]:
    """Every series at evenly spaced values of x, both ends included, so that the shape shows without the picture."""
    x, rows = sheet.column(chart.x), sheet.values
    places = list(dict.fromkeys(str(row[x]) for row in sorted(rows, key=lambda row: _order(row[x]))))
    count = max(2, len(places) * CHART_ROWS // max(len(rows), 1))
    if count >= len(places):
        return rows
    kept = {places[index * (len(places) - 1) // (count - 1)] for index in range(count)}
    return sorted((row for row in rows if str(row[x]) in kept), key=lambda row: _order(row[x]))[:MOST_ROWS]


def _order(value: Any) -> tuple[Decimal, str]:
    return as_number(value) or Decimal(), str(value)


def _table(table: ResultTable, sheet: Sheet, chinese: bool, rows: Sequence[Row] | None = None) -> FilledTable:
    if (table.top or 0) > MOST_ROWS:
        raise Invalid("too_large", f"a table can show {MOST_ROWS} rows; its reader can open the whole result")
    columns = table.columns or tuple(map(TableColumn, sheet.stored.rows.columns))
    indexes = [sheet.column(column.name) for column in columns]
    shown = sheet.values[: table.top or USUAL_ROWS] if rows is None else rows
    values = [[row[index] for row in shown] for index in indexes]
    texts = [_column(column, cells, chinese) for column, cells in zip(columns, values, strict=True)]
    return FilledTable(
        sheet.stored,
        headings=tuple(column.heading or column.name.replace("_", " ") for column in columns),
        numeric=tuple(any(as_number(cell) is not None for cell in cells) for cells in values),
        rows=tuple(zip(*texts, strict=True)),
        places=tuple(CellRange(sheet.stored.id, index) for index in indexes),
        is_sample=rows is not None,
    )


def _column(column: TableColumn, cells: list[Any], chinese: bool) -> list[str]:
    """A column's numbers share one count of decimals, so that they line up."""
    formats = column.formats
    numbers = [number for cell in cells if (number := as_number(cell)) is not None]
    if len(numbers) == sum(cell is not None for cell in cells) and all(name == "signed" for name, _ in formats):
        fractions = [number for number in numbers if usual_decimals(number)]
        if fractions and max(map(usual_decimals, fractions)) <= 6:
            formats += (("round", max(map(usual_decimals, fractions)) if max(map(abs, numbers)) < 10 else 2),)
    return [written(cell, formats, chinese=chinese, column=column.name) for cell in cells]
