"""Fill each reference in from its stored result."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from counterfoil.connectors.charts.chart import Chart
from counterfoil.errors import Invalid
from counterfoil.platform.reports.arithmetic import evaluate
from counterfoil.platform.reports.cells import Place, Sheet, as_number
from counterfoil.platform.reports.document import Document
from counterfoil.platform.reports.formats import usual_decimals, written
from counterfoil.platform.reports.syntax import Cell, Figure, Formats, Picture, Reference, Table, TableColumn, names_in
from counterfoil.platform.results.models import Derived, StoredResult

CHART_TOOL = "make_chart"
USUAL_ROWS = 30
MOST_ROWS = 500


@dataclass(frozen=True)
class FilledFigure:
    text: str
    places: tuple[Place, ...]


@dataclass(frozen=True)
class FilledTable:
    stored: StoredResult
    headings: tuple[str, ...]
    numeric: tuple[bool, ...]
    rows: tuple[tuple[str, ...], ...]
    places: tuple[Place, ...]


@dataclass(frozen=True)
class FilledChart:
    stored: StoredResult
    chart: Chart
    table: FilledTable
    """Its data, for where a picture cannot be shown."""
    places: tuple[Place, ...]

    @property
    def drawn_from(self) -> Place:
        origin = self.stored.origin
        return Place(origin.inputs[0] if isinstance(origin, Derived) else self.stored.id)


Filling = FilledFigure | FilledTable | FilledChart


def fill(document: Document, sheets: Mapping[str, Sheet | Invalid]) -> dict[str, Filling | Invalid]:
    """By mark: what each reference stands for, or why it stands for nothing."""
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
    return filled


def chart_in(stored: StoredResult) -> Chart | None:
    """A chart is stored as a result: the rows that it draws, with its description as their origin."""
    origin = stored.origin
    return Chart.model_validate(origin.arguments) if isinstance(origin, Derived) and origin.tool == CHART_TOOL else None


def _filled(reference: Reference, sheets: Mapping[str, Sheet], chinese: bool) -> Filling:
    for name in names_in(reference):
        if isinstance(sheets[name].stored.origin, Derived):
            sheets[name].require_whole("what was computed from it")
    if isinstance(reference, Figure):
        value = evaluate(reference.expression, sheets)
        column = reference.expression.column if isinstance(reference.expression, Cell) else ""
        return FilledFigure(written(value.value, reference.formats, chinese=chinese, column=column), value.places)
    sheet = sheets[reference.result]
    return _chart(sheet, chinese) if isinstance(reference, Picture) else _table(reference, sheet, chinese)


def _chart(sheet: Sheet, chinese: bool) -> FilledChart:
    if (chart := chart_in(sheet.stored)) is None:
        raise Invalid("not_a_chart", f"{sheet.name} is no chart; make one from it with {CHART_TOOL}, and name that")
    formats: Formats = ((chart.scale, None),) if chart.scale else ()
    columns = tuple(TableColumn(name, None, formats if name in chart.y else ()) for name in chart.columns)
    table = _table(Table(sheet.name, columns, None), sheet, chinese)
    return FilledChart(sheet.stored, chart, table, table.places)


def _table(table: Table, sheet: Sheet, chinese: bool) -> FilledTable:
    if (table.top or 0) > MOST_ROWS:
        raise Invalid("too_large", f"a table can show {MOST_ROWS} rows; its reader can open the whole result")
    columns = table.columns or tuple(map(TableColumn, sheet.stored.rows.columns))
    indexes = [sheet.column(column.name) for column in columns]
    values = [[row[index] for row in sheet.values[: table.top or USUAL_ROWS]] for index in indexes]
    texts = [_column(column, cells, chinese) for column, cells in zip(columns, values, strict=True)]
    return FilledTable(
        sheet.stored,
        headings=tuple(column.heading or column.name.replace("_", " ") for column in columns),
        numeric=tuple(any(as_number(cell) is not None for cell in cells) for cells in values),
        rows=tuple(zip(*texts, strict=True)),
        places=tuple(Place(sheet.stored.id, index) for index in indexes),
    )


def _column(column: TableColumn, cells: list[Any], chinese: bool) -> list[str]:
    """Its numbers share one count of decimals, so that they line up."""
    formats = column.formats
    numbers = [number for cell in cells if (number := as_number(cell)) is not None]
    if len(numbers) == sum(cell is not None for cell in cells) and all(name == "signed" for name, _ in formats):
        fractions = [number for number in numbers if usual_decimals(number)]
        if fractions and max(map(usual_decimals, fractions)) <= 6:
            formats += (("round", max(map(usual_decimals, fractions)) if max(map(abs, numbers)) < 10 else 2),)
    return [written(cell, formats, chinese=chinese, column=column.name) for cell in cells]
