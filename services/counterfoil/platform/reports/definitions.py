"""One name, one definition: among the queries behind a text, and against the source's registered metrics."""

from collections.abc import Iterator

from sqlglot import exp

from counterfoil.platform.reports.origins import Origins
from counterfoil.platform.results.models import Queried
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.metrics.meaning import Meaning, column_meanings
from counterfoil.sql.metrics.misnamed import misnamed_metrics
from counterfoil.sql.metrics.model import Registry, name_key
from counterfoil.sql.script import parse_script

_NO_METRIC = frozenset(
    {"", "n", "cnt", "count", "rows", "rowcount", "total", "sum", "value", "avg", "mean", "min", "max", "rate", "share"}
    | {"pct", "ratio", "数量", "合计", "占比"}
)
"""Names that claim no meaning."""


def definition_conflicts(origins: Origins, catalog: Catalog, registry: Registry) -> Iterator[tuple[str, str]]:
    """Each is a result's id and a message."""
    dimensions = _dimensions(origins)
    first: dict[str, tuple[str, Meaning]] = {}
    for result in origins.results.values():
        if not isinstance(result.origin, Queried) or result.id not in origins.trees:
            continue
        for finding in misnamed_metrics(bind(parse_script(result.origin.sql, catalog.dialect), catalog), registry):
            yield result.id, f"in {result.name}, {finding.message}; run the query again and {finding.suggestion}"
        for column, meaning in column_meanings(result.origin.sql, catalog).items():
            other, earlier = first.setdefault(name_key(column), (result.name, meaning))
            if name_key(column) not in _NO_METRIC and _differ(meaning, earlier, dimensions):
                cause = f"{column} has two definitions: {earlier.text} in {other}, and {meaning.text} in {result.name}"
                yield result.id, f"{cause}; run one query again, with the other's definition or with another name"


def _differ(one: Meaning, other: Meaning, dimensions: set[str]) -> bool:
    """Revenue in one region is still revenue, where another of the queries breaks it down by region."""
    if one == other:
        return False
    if one.shape != other.shape:
        return True
    for ours, theirs in zip(one.measures, other.measures, strict=True):
        if ours.function != theirs.function or {ours.argument, *ours.also}.isdisjoint({theirs.argument, *theirs.also}):
            return True
        for test in (ours.filters - theirs.filters - theirs.slices) | (theirs.filters - ours.filters - ours.slices):
            columns = {column.rpartition(".")[2].casefold() for column in test.columns}
            if test in ours.inside | theirs.inside or not columns <= dimensions:
                return True
    return False


def _dimensions(origins: Origins) -> set[str]:
    names = set()
    for select in (select for tree in origins.trees.values() for select in tree.find_all(exp.Select)):
        if group := select.args.get("group"):
            keys = [group, *(output for output in select.selects if not output.find(exp.AggFunc))]
            names |= {column.name.casefold() for key in keys for column in key.find_all(exp.Column)}
    return names
