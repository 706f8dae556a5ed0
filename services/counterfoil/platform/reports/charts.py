"""Make a chart. It is kept as a stored result, so it is named, handed on, pinned and shown by the same rules."""

from dataclasses import dataclass

from counterfoil.connectors.charts.chart import Chart
from counterfoil.connectors.charts.drawing import draw
from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import Invalid
from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.reports.citing import said_by_user
from counterfoil.platform.reports.exempt_numbers import ExemptNumbers
from counterfoil.platform.reports.filling import CHART_TOOL
from counterfoil.platform.reports.origins import Origins, with_inputs
from counterfoil.platform.reports.prose import label_faults
from counterfoil.platform.results.models import Derived, StoredResult
from counterfoil.platform.results.naming import require_free_name
from counterfoil.platform.results.reading import find_result
from counterfoil.platform.results.saving import save_result
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.tools.tool import Caller


@dataclass(frozen=True)
class DrawnChart:
    caller: Caller
    rows: Rows
    origin: Derived

    def save(self, db: Db, name: str) -> StoredResult:
        caller = self.caller
        require_free_name(db, caller, name)
        return save_result(db, caller.actor, caller.attempt, caller.source, name, self.rows, self.origin)


def draw_chart(store: Store, caller: Caller, name: str, result_name: str, chart: Chart) -> DrawnChart:
    caller.actor.require("author")
    if name == result_name:
        raise Invalid("invalid_chart", f"the chart would replace the result {name}; name it {name}_chart")
    with store.read() as db:
        result = find_result(db, caller, result_name)
        origins = Origins(
            with_inputs(db, caller.actor, [result]), visible_source(db, caller.actor, caller.source).dialect
        )
        exempt = ExemptNumbers(origins, said_by_user(db, caller))
    for text in chart.texts:
        # A threshold of its query passes here. The report that shows the chart must declare it.
        for fault in label_faults(text, 1, exempt, exempt.in_conditions):
            raise Invalid(fault.code, fault.message)
    draw(chart, result.rows)
    indexes = [result.rows.columns.index(column) for column in chart.columns]
    types = tuple(result.rows.types[index] for index in indexes)
    rows = Rows(tuple(chart.columns), types, tuple(tuple(row[index] for index in indexes) for row in result.rows.rows))
    return DrawnChart(caller, rows, Derived(CHART_TOOL, chart.model_dump(exclude_defaults=True), (result.id,)))
