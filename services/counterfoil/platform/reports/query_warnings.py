"""Tell an agent what a report would hold against its query when it runs it, while that is still cheap to mend."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import sqlalchemy as sa

from counterfoil.platform.delivery.tools.wording import describe_finding
from counterfoil.platform.metrics.reading import visible_registry
from counterfoil.platform.reports.citing import Citer
from counterfoil.platform.reports.definitions import foreseen_conflicts
from counterfoil.platform.results.models import Queried
from counterfoil.platform.results.reading import ORIGIN
from counterfoil.platform.results.tables import results
from counterfoil.platform.tools.tool import Caller

MOST_WARNINGS = 3


@dataclass(frozen=True)
class QueryWarnings:
    citer: Citer

    def __call__(self, caller: Caller, name: str, query: Queried) -> Iterator[str]:
        if caller.assignment and not caller.assignment.step:
            return  # A lone agent mostly explores, and hears of a query's faults once it cites the rows.
        report = self.citer.queries.of_query(caller.actor, caller.source, query, attempt=caller.attempt)
        if doubts := [each for each in report.findings if each.severity != "note" and each.code != "metric_mismatch"]:
            yield "Whatever rests on these rows has these faults too. Mend the query, and run it under the same name:"
            yield from map(describe_finding, doubts[:MOST_WARNINGS])
        if not caller.assignment:
            return
        made = sa.select(results.c.name, results.c.origin).filter_by(attempt=caller.attempt).order_by(results.c.id)
        with self.citer.store.read() as db:
            origins = {row.name: ORIGIN.validate_json(row.origin) for row in db.execute(made)}
            catalog = self.citer.catalogs.granted(db, caller.actor, caller.source).catalog
            registry = visible_registry(db, caller.actor, caller.source)
        others = {other: each.sql for other, each in origins.items() if isinstance(each, Queried) and other != name}
        for text in islice(foreseen_conflicts(name, query.sql, others, catalog, registry), MOST_WARNINGS):
            yield f"Mend this before you build on it, or a report may be refused: {text}."
