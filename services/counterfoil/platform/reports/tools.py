"""An agent's tools for charts and reports. A faulty draft is saved too, and the reply is its check."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import Field

from counterfoil.connectors.charts.chart import Chart
from counterfoil.errors import Conflict
from counterfoil.platform.artifacts.holding import hold
from counterfoil.platform.artifacts.models import Edit, Provenance, Revision
from counterfoil.platform.artifacts.reading import visible_artifact
from counterfoil.platform.artifacts.saving import Save
from counterfoil.platform.config import Config
from counterfoil.platform.delivery.tools.recall import known_names
from counterfoil.platform.delivery.tools.writing import base_of, provenance_of, saving
from counterfoil.platform.models import Title
from counterfoil.platform.reports.charts import draw_chart
from counterfoil.platform.reports.citing import Citer, requests_behind, said_by_user
from counterfoil.platform.reports.filling import CHART_TOOL
from counterfoil.platform.reports.models import UNQUOTED, Markdown
from counterfoil.platform.reports.pins import Pin, split_pins
from counterfoil.platform.reports.reading import require_report
from counterfoil.platform.reports.wording import describe_filled
from counterfoil.platform.results.models import ResultName
from counterfoil.platform.store.columns import is_id
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.tools.models import Answer
from counterfoil.platform.tools.tool import Arguments, Caller, Effect, Reply, Tool
from counterfoil.sql.edits import apply_edits


class MakeChart(Chart, Arguments):
    """Draw a stored result that has one row for each x (and series). Axes, order, formats and colours are chosen for
    you. A report shows it with {{ chart NAME }}."""

    result: str = Field(description="The stored result to draw.")
    name: ResultName = Field(description="For the chart.")


class SaveReport(Arguments):
    """Save a report in Markdown, and get its check and its filled-in text. Never type a figure, in digits or words:
    cite a cell of a stored result. {{ totals.revenue }} (a result of one row); {{ by_month.rate[month=2024-07] |
    percent }}; rows [a=x, b=y], [max(rate)], [last]; + - * / between cells, change(old, new), sum(result.column);
    formats percent, points, round:2, compact, signed, abs, p, month. The sentence must name no other row than the
    figure's. In words: {{ totals.share as "more than half" }}. A constant, here or in the query: {{ 5% because "the
    agreed threshold" }}. From a page: {{ quote "its exact words" }}. On a line of its own: {{ chart NAME }} or {{ table
    NAME: region as "Region", rate as "Rate" | percent }}. Dates and the user's own numbers may be typed.
    A name that you have saved or read gets a new revision."""

    name: Title = Field(description="Short, in snake_case.")
    text: Markdown = Field(description="The whole report, in the user's language, starting with a # title.")


class EditReport(Arguments):
    """Make a small change to a saved report as a new revision. Each `old` must occur exactly once in its text as
    written, with its {{ references }}. All edits apply, or none. After running a cited query again, send no edits to
    take up the new result."""

    name: Title
    edits: list[Edit] = Field(max_length=200)


class ReportTools:
    def __init__(self, store: Store, config: Callable[[], Config], citer: Citer) -> None:
        self._store = store
        self._config = config
        self._citer = citer

    def tools(self) -> list[Tool[Any]]:
        return [
            Tool(CHART_TOOL, MakeChart, self._make_chart),
            Tool("save_report", SaveReport, self._save_report),
            Tool("edit_report", EditReport, self._edit_report),
        ]

    def _make_chart(self, caller: Caller, arguments: MakeChart) -> Effect:
        chart = Chart.model_validate(arguments.model_dump(exclude={"result", "name"}))
        drawn = draw_chart(self._store, caller, arguments.name, arguments.result, chart)

        def commit(db: Db) -> Reply:
            saved = drawn.save(db, arguments.name)
            return Reply(f"Drew {saved.name} ({saved.id}). Show it in a report with {{{{ chart {saved.name} }}}}.")

        return commit

    def _save_report(self, caller: Caller, arguments: SaveReport) -> Effect:
        with self._store.read() as db:
            exists = arguments.name in known_names(db, caller) or is_id("art", arguments.name)
            base = base_of(db, caller, arguments.name) if exists else None
        return self._save(caller, arguments.name, arguments.text, base)

    def _edit_report(self, caller: Caller, arguments: EditReport) -> Effect:
        with self._store.read() as db:
            base = base_of(db, caller, arguments.name)
        require_report(base)
        text = apply_edits(split_pins(base.sql)[0], [(edit.old, edit.new) for edit in arguments.edits], "report")
        return self._save(caller, arguments.name, text, base)

    def _save(self, caller: Caller, name: str, text: str, base: Revision | None) -> Effect:
        caller.actor.require("author")
        body, written = split_pins(text)
        with self._store.read() as db:
            requests = [*said_by_user(db, caller), *(requests_behind(db, base.artifact) if base else ())]
            provenance = _without_questions(provenance_of(db, caller))
        cited = self._citer.cite(
            caller, body, partial(_newest, split_pins(base.sql)[1] if base else {}, written), requests
        )
        save = Save(caller.actor, cited.as_revision(), provenance)
        filled = describe_filled(cited.document, cited.checked.fillings, self._config().rows_to_models(caller.source))
        return saving(
            caller, save, name, base, _until_approved(caller), afterword="" if cited.checked.report.failed else filled
        )


def _without_questions(provenance: Provenance | None) -> Provenance | None:
    """An analyst's question can quote any row that it saw, and the report's readers may not be granted those."""
    if provenance is None:
        return None
    answers = tuple(Answer(question=UNQUOTED, text=answer.text) for answer in provenance.answers)
    return provenance.model_copy(update={"answers": answers})


def _until_approved(caller: Caller) -> Callable[[Db, Revision], list[Revision]]:
    """With a checkpoint before the result, the report is held from its first save. The gate releases it."""

    def follow_up(db: Db, saved: Revision) -> list[Revision]:
        if caller.assignment and "result" in caller.assignment.checkpoints:
            if visible_artifact(db, caller.actor, saved.artifact).author != caller.actor.name:
                raise Conflict("not_yours", "another's report cannot be held for approval; save it under a new name")
            hold(db, saved.artifact)
        return []

    return follow_up


def _newest(*sets: dict[str, Pin]) -> dict[str, Pin]:
    """A name that was given again since it was pinned means the newer result. Ids sort by age."""
    return dict(sorted((item for pins in sets for item in pins.items()), key=lambda item: item[1].result))
