"""Fill each reference in from its stored result."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from counterfoil.connectors.charts.chart import Chart
from counterfoil.connectors.charts.outline import telling_rows
from counterfoil.errors import Invalid
from counterfoil.platform.reports.arithmetic import evaluate
from counterfoil.platform.reports.cells import CellRange, Sheet, as_number, required_number
from counterfoil.platform.reports.comparisons import require_true
from counterfoil.platform.reports.document import ReportDocument
from counterfoil.platform.reports.formats import usual_decimals, written
from counterfoil.platform.reports.models import FigureForm
from counterfoil.platform.reports.syntax import (
    Constant,
    Figure,
    Formats,
    Quotation,
    Reference,
    ResultCell,
    ResultChart,
    ResultTable,
    TableColumn,
    names_in,
)
from counterfoil.platform.results.models import Derived, StoredResult

CHART_TOOL = "make_chart"
QUOTE_TOOL = "quote"
USUAL_ROWS = 30
MOST_ROWS = 500
Row = tuple[Any, ...]


@dataclass(frozen=True)
class FilledFigure:
    text: str
    places: tuple[CellRange, ...]
    is_bare: bool = False
    """One cell's number, with no format."""
    is_label: bool = False
    """One cell's text or date."""
    form: FigureForm = "measured"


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
        elif isinstance(slot.reference, Quotation) and not is_kept(slot.reference, found.get(slot.reference.result)):
            cause = "no page or tool answer of this conversation has these words; copy them exactly"
            filled[mark] = Invalid("unknown_quotation", cause)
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


def is_kept(quotation: Quotation, sheet: Sheet | None) -> bool:
    """Only the platform makes a result that has this origin and no input."""
    return sheet is not None and quoted_from(sheet.stored) is not None and sheet.values == [(quotation.text,)]


def quoted_from(stored: StoredResult) -> str | None:
    origin = stored.origin
    is_quotation = isinstance(origin, Derived) and origin.tool == QUOTE_TOOL and not origin.inputs
    return origin.arguments.get("from") if isinstance(origin, Derived) and is_quotation else None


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
        return _figure(reference, sheets, chinese)
    sheet = sheets[reference.result]
    if isinstance(reference, Quotation):
        return FilledFigure(f"“{reference.text}”", (CellRange(sheet.stored.id, 0, 0),), form="quoted")
    return _chart(sheet, chinese) if isinstance(reference, ResultChart) else _table(reference, sheet, chinese)


def _figure(figure: Figure, sheets: Mapping[str, Sheet], chinese: bool) -> FilledFigure:
    expression, value = figure.expression, evaluate(figure.expression, sheets)
    form: FigureForm = "declared" if figure.reason else "measured"
    if figure.words:
        require_true(figure, required_number(value.value))
        return FilledFigure(figure.words, value.places, form=form)
    if isinstance(expression, Constant) and not figure.formats:
        return FilledFigure(expression.text, (), form=form)
    column = expression.column if isinstance(expression, ResultCell) else ""
    text, is_number = (
        written(value.value, figure.formats, chinese=chinese, column=column),
        as_number(value.value) is not None,
    )
    return FilledFigure(
        text, value.places, bool(column) and is_number and not figure.formats, bool(column) and not is_number, form
    )


def _chart(sheet: Sheet, chinese: bool) -> FilledChart:
    if (chart := chart_in(sheet.stored)) is None:
        raise Invalid("not_a_chart", f"{sheet.name} is no chart; make one from it with {CHART_TOOL}, and name that")
    formats: Formats = ((chart.scale, None),) if chart.scale else ()
    columns = tuple(TableColumn(name, None, formats if name in chart.y else ()) for name in chart.columns)
    table = _table(
        ResultTable(sheet.name, columns, None), sheet, chinese, telling_rows(chart, sheet.stored.rows)[:MOST_ROWS]
    )
    return FilledChart(sheet.stored, chart, table, table.places)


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
