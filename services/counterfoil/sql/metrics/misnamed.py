"""A column that bears a registered metric's name, and computes something else.

Whatever cannot be followed is let pass, and so is a narrower set of rows: revenue in one city is still revenue.
"""

from collections.abc import Iterator
from functools import lru_cache

from counterfoil.errors import Invalid
from counterfoil.sql.binding.model import Bound, Scope
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Finding
from counterfoil.sql.logic.wording import finding, row_sources
from counterfoil.sql.metrics.algebra import StoredAggregate
from counterfoil.sql.metrics.compiler import compile_metrics
from counterfoil.sql.metrics.conditions import may_follow
from counterfoil.sql.metrics.meaning import Meaning, column_meanings, output_of
from counterfoil.sql.metrics.model import Definition, Registry, Selection, name_key
from counterfoil.sql.metrics.tracing import OutputTracer
from counterfoil.sql.tables import Table


def misnamed_metrics(bound: Bound, registry: Registry) -> Iterator[Finding]:
    tracer = OutputTracer(bound)
    for scope, position, name in _delivered_columns(bound):
        if not (metric := registry.find("metric", name)):
            continue
        output = output_of(tracer, scope, position)
        registered = metric_meaning(metric, registry, bound.catalog) if output.meaning else None
        if not (output.meaning and registered) or _may_hide_it(bound, metric, output.meaning, registered):
            continue
        if cause := difference(output.meaning, registered):
            message = f"{name} bears the name of the registered metric {metric.name}, but {cause}"
            suggestion = f"compute {registered.text}, or give the column another name"
            yield finding(bound, "metric_mismatch", "risk", output.node, message, suggestion, *row_sources(scope))


def metric_meaning(metric: Definition, registry: Registry, catalog: Catalog) -> Meaning | None:
    try:
        compiled = compile_metrics(Selection((metric.name,)), registry, catalog)
    except Invalid:
        return None
    tables = frozenset(filter(None, (catalog.find(name.split(".")) for name in compiled.tables)))
    return _only_meaning(compiled.sql, catalog.dialect, tables)


@lru_cache(maxsize=1_024)
def _only_meaning(sql: str, dialect: Dialect, tables: frozenset[Table]) -> Meaning | None:
    return next(iter(column_meanings(sql, Catalog.of(dialect, tables)).values()), None)


def difference(computed: Meaning, registered: Meaning) -> str | None:
    """How a column plainly departs from a metric, if it does."""
    pairs = list(zip(computed.measures, registered.measures, strict=False))
    if computed.shape != registered.shape or not all(_measures_alike(*pair) for pair in pairs):
        return f"it computes {computed.formula}, and the metric is {registered.formula}"
    for theirs in registered.measures:
        # Measures that differ only in their filters come in no fixed order.
        causes = [_other_rows(own, theirs) for own in computed.measures if _measures_alike(own, theirs)]
        if all(causes):
            return causes[0]
    return None


def _other_rows(own: StoredAggregate, theirs: StoredAggregate) -> str | None:
    wanted = theirs.filters | theirs.slices
    if missing := sorted(test.text for test in wanted if not may_follow(test, own.filters | own.slices)):
        return f"the metric counts only the rows where {' AND '.join(missing)}"
    if added := sorted(test.text for test in own.inside if not may_follow(test, wanted)):
        return f"it counts only the rows where {' AND '.join(added)}, and the metric has no such filter"
    return None


def _measures_alike(own: StoredAggregate, theirs: StoredAggregate) -> bool:
    # Two CASEs or function calls over the same columns may well be two spellings of one thing.
    are_opaque = all("(" in each.argument or "CASE" in each.argument for each in (own, theirs))
    same_argument = theirs.argument in (own.argument, *own.also) or (are_opaque and own.columns == theirs.columns)
    return own.function == theirs.function and same_argument


def _may_hide_it(bound: Bound, metric: Definition, computed: Meaning, registered: Meaning) -> bool:
    """A view, a temporary table or a stored total may already apply the definition."""
    known = {column for measure in registered.measures for column in measure.columns}
    names = {name_key(name) for name in metric.names}
    others = {column for measure in computed.measures for column in measure.columns} - known
    home = bound.catalog.find(metric.table.split("."))
    if any(name_key(column.rpartition(".")[2]) in names and not _is_of(column, known) for column in others):
        return True
    scopes = (scope for statement in bound.statements for scope in statement.scopes)
    tables = {each.table for scope in scopes if scope.outputs for each in scope.relations if each.table} - {home}
    return any(each.kind == "view" or not bound.catalog.find((*each.namespace, each.name)) for each in tables)


def _is_of(column: str, known: set[str]) -> bool:
    return column.rpartition(".")[0] in {other.rpartition(".")[0] for other in known}


def _delivered_columns(bound: Bound) -> Iterator[tuple[Scope, int, str]]:
    """Yields the columns of each result and each load of a trusted table. A step on the way may use any name."""
    for statement in bound.statements:
        if statement.root and not statement.writes:
            yield from ((statement.root, at, output.name) for at, output in enumerate(statement.root.outputs))
        for write in statement.writes:
            table = write.target.table
            if write.source and table and bound.catalog.find((*table.namespace, table.name)):
                yield from ((write.source, at, column.name) for at, column in enumerate(write.columns or ()))
