"""One name, one definition: among the queries behind a text, and against the source's registered metrics."""

from collections.abc import Iterable, Iterator, Mapping

from sqlglot import exp

from counterfoil.platform.reports.origins import Origins
from counterfoil.platform.results.models import Queried
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.metrics.meaning import Meaning, column_meanings
from counterfoil.sql.metrics.misnamed import misnamed_metrics
from counterfoil.sql.metrics.model import Registry, name_key
from counterfoil.sql.script import Unparsable, parse_script

_NO_METRIC = frozenset(
    {"", "n", "cnt", "count", "rows", "rowcount", "total", "sum", "value", "avg", "mean", "min", "max", "rate", "share"}
    | {"pct", "ratio", "数量", "合计", "占比"}
)
"""Names that claim no meaning."""


def definition_conflicts(origins: Origins, catalog: Catalog, registry: Registry) -> Iterator[tuple[str, str]]:
    """Each is a result's id and a message."""
    dimensions = _dimensions(origins.trees.values())
    first: dict[str, tuple[str, Meaning]] = {}
    for result in origins.results.values():
        if not isinstance(result.origin, Queried) or result.id not in origins.trees:
            continue
        yield from ((result.id, text) for text in _misnamed(result.name, result.origin.sql, catalog, registry))
        for column, meaning in column_meanings(result.origin.sql, catalog).items():
            other, earlier = first.setdefault(name_key(column), (result.name, meaning))
            if name_key(column) not in _NO_METRIC and _differ(meaning, earlier, dimensions):
                yield result.id, _two(column, (other, earlier), (result.name, meaning))


def foreseen_conflicts(
    name: str, sql: str, others: Mapping[str, str], catalog: Catalog, registry: Registry
) -> Iterator[str]:
    """Yields this query's conflicts with the first of `others` to define each name. One that departed from that first
    has had its own warning, which later queries must not repeat."""
    if not (trees := _trees(sql, catalog)):
        return
    yield from _misnamed(name, sql, catalog, registry)
    ours = {name_key(column): each for column, each in column_meanings(sql, catalog).items()}
    ours = {key: meaning for key, meaning in ours.items() if key not in _NO_METRIC}
    dimensions = _dimensions([*trees, *(tree for text in others.values() if ours for tree in _trees(text, catalog))])
    for other, text in others.items():
        for column, theirs in column_meanings(text, catalog).items() if ours else ():
            if (meaning := ours.pop(name_key(column), None)) and _differ(meaning, theirs, dimensions):
                yield _two(column, (other, theirs), (name, meaning))


def _trees(sql: str, catalog: Catalog) -> list[exp.Expr]:
    try:
        return [statement.tree for statement in parse_script(sql, catalog.dialect).statements]
    except Unparsable:
        return []


def _misnamed(name: str, sql: str, catalog: Catalog, registry: Registry) -> Iterator[str]:
    for finding in misnamed_metrics(bind(parse_script(sql, catalog.dialect), catalog), registry):
        yield f"in {name}, {finding.message}; run the query again and {finding.suggestion}"


def _two(column: str, *definitions: tuple[str, Meaning]) -> str:
    listed = ", and ".join(f"{meaning.text} in {name}" for name, meaning in definitions)
    advice = "run one query again, with the other's definition or another name for the column"
    return f"{column} has two definitions: {listed}; {advice}"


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


def _dimensions(trees: Iterable[exp.Expr]) -> set[str]:
    names = set()
    for select in (select for tree in trees for select in tree.find_all(exp.Select)):
        if group := select.args.get("group"):
            keys = [group, *(output for output in select.selects if not output.find(exp.AggFunc))]
            names |= {column.name.casefold() for key in keys for column in key.find_all(exp.Column)}
    return names
