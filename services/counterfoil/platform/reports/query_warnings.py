"""Tell a step of a second definition when it runs the query, while that is still cheap to mend."""

from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.metrics.reading import visible_registry
from counterfoil.platform.querying.tools import QueryTools, RunQuery
from counterfoil.platform.reports.definitions import foreseen_conflicts
from counterfoil.platform.results.models import Queried
from counterfoil.platform.results.reading import ORIGIN
from counterfoil.platform.results.tables import results
from counterfoil.platform.store.database import Db, Store
from counterfoil.platform.tools.tool import Caller, Effect, Reply, Tool

MOST_WARNINGS = 3


@dataclass(frozen=True)
class QueriesWithWarnings:
    queries: QueryTools
    store: Store
    catalogs: Catalogs

    def tools(self) -> list[Tool[Any]]:
        return [self._with_warnings(tool) if tool.arguments is RunQuery else tool for tool in self.queries.tools()]

    def _with_warnings(self, tool: Tool[RunQuery]) -> Tool[RunQuery]:
        def prepare(caller: Caller, query: RunQuery) -> Effect:
            effect = tool.prepare(caller, query)
            warnings = self._warnings(caller, query) if caller.assignment and caller.assignment.step else []

            def commit(db: Db) -> Reply:
                reply = effect(db)
                return replace(reply, text="\n".join([reply.text, *warnings]))

            return commit

        return replace(tool, prepare=prepare)

    def _warnings(self, caller: Caller, query: RunQuery) -> list[str]:
        made = sa.select(results.c.name, results.c.origin).filter_by(attempt=caller.attempt).order_by(results.c.id)
        with self.store.read() as db:
            origins = {row.name: ORIGIN.validate_json(row.origin) for row in db.execute(made)}
            catalog = self.catalogs.granted(db, caller.actor, caller.source).catalog
            registry = visible_registry(db, caller.actor, caller.source)
        others = {name: each.sql for name, each in origins.items() if isinstance(each, Queried) and name != query.name}
        conflicts = list(foreseen_conflicts(query.name, query.sql, others, catalog, registry))[:MOST_WARNINGS]
        return [f"Mend this before you build on it, or a report may be refused: {text}." for text in conflicts]
