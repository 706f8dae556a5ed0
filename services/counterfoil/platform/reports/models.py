from typing import Annotated, Literal

from pydantic import Field

from counterfoil.connectors.charts.chart import Chart
from counterfoil.platform.artifacts.models import Revision
from counterfoil.platform.models import Name, Request, Text, Title, View
from counterfoil.platform.results.models import ResultName

REPORT = "report"
"""The name of this kind of artifact."""
UNQUOTED = "(a question of the analyst)"
"""Stands for each question in a report's provenance."""
FigureForm = Literal["measured", "declared", "quoted"]
ExportFormat = Literal["html", "markdown"]
Markdown = Annotated[Text, Field(max_length=200_000)]


class NewReport(Request):
    source: Name
    name: Title
    text: Markdown
    results: dict[ResultName, Title] = Field({}, max_length=100)
    """Result ids by the names that the text uses. Any other name means your own newest result of that name."""


class NewChart(Request):
    source: Name
    name: ResultName
    result: Title
    """The name or id of the stored result to draw."""
    chart: Chart


class CitedResult(View):
    """A result that a report cites, or that one of those was computed from."""

    id: str
    name: str
    sha256: str
    rows: int


class CitedCell(View):
    """Rows and columns count from 1. Without one, a figure is taken over all of them."""

    result: str
    row: int | None
    column: int | None


class CitedFigure(View):
    line: int
    reference: str
    text: str
    cells: list[CitedCell]
    form: FigureForm = "measured"
    reason: str | None = None
    """Why a declared figure holds a number that was not measured."""


class FilledReport(View):
    revision: Revision
    markdown: str
    """Filled in, with each figure linked to its result in the workbench."""
    text: str
    """The same, without the links."""
    figures: list[CitedFigure]
    sources: list[CitedResult]
