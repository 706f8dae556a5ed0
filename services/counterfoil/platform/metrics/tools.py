"""The registry as an agent's tools."""

from typing import Any

from pydantic import Field

from counterfoil.platform.catalog.sources import visible_source
from counterfoil.platform.metrics.metrics import Metrics
from counterfoil.platform.metrics.models import MetricQuery, Registered
from counterfoil.platform.metrics.reading import metric_receipt, visible_metrics
from counterfoil.platform.metrics.wording import describe_metric, describe_metrics, relevant_metrics
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.tools.tool import Arguments, Caller, Effect, Reading, Reply, Tool

MOST_MATCHES = 40


class SearchMetrics(Arguments):
    """Find registered metrics and dimensions, with their definitions."""

    query: str = Field(max_length=1_000, description="A few words. Empty lists them.")


class CompileMetrics(Arguments, MetricQuery):
    """Get the SQL for registered metrics by registered dimensions, with the right joins and each fact counted once.
    It saves and runs nothing: use it as it is, or as a CTE."""


class MetricTools:
    def __init__(self, store: Store, metrics: Metrics) -> None:
        self._store = store
        self._metrics = metrics

    def tools(self) -> list[Tool[Any]]:
        return [
            Tool("search_metrics", SearchMetrics, self._search),
            Tool("compile_metrics", CompileMetrics, self._compile),
        ]

    def _search(self, caller: Caller, arguments: SearchMetrics) -> Effect:
        with self._store.read() as db:
            visible_source(db, caller.actor, caller.source)
            visible = visible_metrics(db, caller.actor, caller.source)
        found = relevant_metrics(visible, arguments.query) if arguments.query.strip() else visible
        more = "\nThere are more; search with other words." if len(found) > MOST_MATCHES else ""
        text = describe_metrics(found[:MOST_MATCHES]) + more
        return _having_read(caller, found[:MOST_MATCHES], text or "No registered metric or dimension matches.")

    def _compile(self, caller: Caller, arguments: CompileMetrics) -> Effect:
        compiled = self._metrics.compile(caller.actor, caller.source, arguments)
        return _having_read(caller, compiled.definitions, f"<sql>\n{compiled.sql}</sql>")


def metric_reading(caller: Caller, definition: Registered) -> Reading:
    return Reading(caller, describe_metric(definition), metric_receipt(definition))


def _having_read(caller: Caller, definitions: list[Registered], text: str) -> Effect:
    def commit(db: Db) -> Reply:
        for definition in definitions:
            metric_reading(caller, definition)(db)
        return Reply(text)

    return commit
