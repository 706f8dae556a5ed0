"""Expectations that a rehearsal bore out, for a job that has none yet."""

from collections.abc import Iterator

from counterfoil.checks.data.model import TargetChange
from counterfoil.checks.report import Report
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.expectations.model import Expectation, RowRange
from counterfoil.sql.tables import Table

FEWEST_ROWS = 3
"""That one or two rows have no NULL says little about the next."""


def suggested_expectations(report: Report, catalog: Catalog) -> tuple[Expectation, ...]:
    """They follow from counts alone, so they hold no stored value. Rows that showed a risk bear nothing out."""
    if report.rehearsal is None or any(risk.level == "data" for risk in report.risks):
        return ()
    targets = report.rehearsal.targets
    return tuple(
        test.model_copy(update={"table": change.table}) if len(targets) > 1 else test
        for change in targets
        if change.rows_after >= FEWEST_ROWS and (table := catalog.find(change.table.split(".")))
        for test in _tests_of(change, table)
    )


def _tests_of(change: TargetChange, table: Table) -> Iterator[Expectation]:
    """What the definition declares is left to the engine and the default guards."""
    if change.key and not table.keys:
        yield Expectation(unique=change.key)
    optional = {column.name for column in table.columns if column.nullable} - set(table.primary_key)
    if filled := tuple(each.name for each in change.columns if each.name in optional and not each.nulls_after):
        yield Expectation(not_null=filled)
    if change.added:
        # A quiet day may be right, so this one only tells.
        yield Expectation(rows=RowRange(min=1), severity="warn")
