"""The query path as an agent's tool."""

from collections.abc import Callable, Iterable
from typing import Any

from pydantic import Field

from counterfoil.platform.config import Config
from counterfoil.platform.models import Text
from counterfoil.platform.querying.queries import Queries
from counterfoil.platform.results.models import Queried, ResultName
from counterfoil.platform.results.naming import require_free_name
from counterfoil.platform.results.saving import save_result
from counterfoil.platform.results.wording import describe
from counterfoil.platform.store.database import Db
from counterfoil.platform.tools.tool import Arguments, Caller, Effect, Reply, Tool

Warnings = Callable[[Caller, str, Queried], Iterable[str]]
"""What to tell a caller about the query that it ran under a name."""


class RunQuery(Arguments):
    """Run one read-only SELECT on the source, and store its rows under a name. Rows past the source's limit, which
    is 10,000 by default, are cut off, so aggregate in SQL."""

    name: ResultName = Field(description="Short, such as revenue_by_month. Using it again replaces that result.")
    sql: Text = Field(max_length=500_000, description="In the source's dialect.")


class QueryTools:
    def __init__(self, queries: Queries, config: Callable[[], Config], warnings: Warnings) -> None:
        self._warnings = warnings
        self._queries = queries
        self._config = config

    def tools(self) -> list[Tool[Any]]:
        return [Tool("run_query", RunQuery, self._run)]

    def _run(self, caller: Caller, arguments: RunQuery) -> Effect:
        actor, source = caller.actor, caller.source
        answer = self._queries.run(actor, source, arguments.sql, caller.attempt)
        warnings = list(self._warnings(caller, arguments.name, answer.origin))

        def save(db: Db) -> Reply:
            require_free_name(db, caller, arguments.name)
            result = save_result(db, actor, caller.attempt, source, arguments.name, answer.rows, answer.origin)
            return Reply("\n".join([describe(result, self._config().rows_to_models(source)), *warnings]))

        return save
