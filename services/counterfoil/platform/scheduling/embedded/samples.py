"""Keep some of the rows that failed a run's expectations, as stored results."""

from collections.abc import Collection, Sequence

from counterfoil.connectors.warehouses.scripts import Tested
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.operations.probing import Probing
from counterfoil.platform.results.models import Queried
from counterfoil.platform.results.saving import save_result
from counterfoil.platform.store.database import Db
from counterfoil.sql.expectations.results import ExpectationResult
from counterfoil.sql.guard.lineage import tables_behind
from counterfoil.sql.protection import ANY_TABLE, Protection, Reach
from counterfoil.sql.table_ref import TableRef


def reach_of(probing: Probing, tables: Collection[str]) -> Reach:
    """The rows were never committed, so they are for those who could query all that the job reads, unmasked."""
    named = [TableRef.parse(name, probing.job.source) for name in tables]
    own = [probing.catalog.find(each.name.split(".")) for each in named if each.source == probing.source]
    behind = tables_behind(filter(None, own), probing.catalog) | (set() if all(own) else {ANY_TABLE})
    spelled = sorted({each.spelled_in(probing.source) for each in named})
    return Reach(tuple(spelled), dict.fromkeys(sorted(behind), Protection()))


def save_samples(
    db: Db, owner: Actor, source: str, reach: Reach, tested: Sequence[Tested], *, is_last_try: bool
) -> tuple[ExpectationResult, ...]:
    results = []
    for verdict, rows in tested:
        sample = None
        if rows and verdict.sample and is_last_try:
            sample = save_result(db, owner, None, source, "failing_rows", rows, Queried(verdict.sample, reach)).id
        results.append(ExpectationResult(verdict.name, verdict.status, verdict.failing_rows, sample))
    return tuple(results)
