"""Turn a request for metrics into one query.

Each table is aggregated alone, at its own grain. Several are then stacked with UNION ALL and regrouped, which keeps a
NULL dimension together and a group that only one of them has, in every dialect and without a join between facts.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from sqlglot import exp

from counterfoil.errors import Invalid
from counterfoil.sql.binding.aggregates import bare_call
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.lexicon import fold
from counterfoil.sql.ddl.render import quote_name
from counterfoil.sql.metrics.facts import Fact, unused
from counterfoil.sql.metrics.filters import TIMES
from counterfoil.sql.metrics.formulas import Formulas
from counterfoil.sql.metrics.grains import period_start
from counterfoil.sql.metrics.model import OWN_TIME, Definition, Registry, Selection, name_key
from counterfoil.sql.metrics.paths import Links, unknown_link

_COUNTS = exp.Count, exp.CountIf, exp.ApproxDistinct


@dataclass(frozen=True, slots=True)
class Compiled:
    sql: str
    columns: tuple[str, ...]
    """The dimensions and then the metrics, as asked, by their registered names."""
    used: tuple[Definition, ...]
    tables: frozenset[str]


@dataclass
class _Block:
    """The aggregates that read the same rows, and so share one SELECT."""

    fact: Fact
    keys: list[str]
    calls: dict[int, str] = field(default_factory=dict)


def compile_metrics(selection: Selection, registry: Registry, catalog: Catalog) -> Compiled:
    return _Compiler(selection, registry, catalog).compile()


class _Compiler:
    def __init__(self, selection: Selection, registry: Registry, catalog: Catalog) -> None:
        self._selection = selection
        self._registry = registry
        self._catalog = catalog
        self._links = Links(catalog, registry)
        self._formulas = Formulas(registry, catalog)
        self._by = [
            OWN_TIME if self._is_own_time(name) else registry.get("dimension", name).name for name in selection.by
        ]

    def compile(self) -> Compiled:
        metrics = [self._registry.get("metric", name) for name in self._selection.metrics]
        columns = (*self._by, *(metric.name for metric in metrics))
        if repeated := [name for name in columns if columns.count(name) > 1]:
            raise Invalid("repeated_column", f"{repeated[0]} is asked for twice; name it once")
        formulas = {metric.name: self._formulas.of(metric) for metric in metrics}
        blocks = self._blocks()
        links = [path[-1] for block in blocks for path in block.fact.paths]
        self._refuse_unknown_links({link.name.casefold() for link in links})
        lines = self._alone(blocks[0], formulas) if len(blocks) == 1 else self._stacked(blocks, formulas)
        if self._by:
            lines.append(f"ORDER BY {', '.join(map(self._quoted, self._by))}")
        joins = filter(None, (self._registry.find("join", link.name) for link in links))
        tables = {block.fact.table.qualified_name for block in blocks} | {link.end for link in links}
        used = tuple(dict.fromkeys([*self._formulas.used, *joins]))
        return Compiled("\n".join(lines) + "\n", columns, used, frozenset(tables))

    def _blocks(self) -> list[_Block]:
        blocks: dict[object, _Block] = {}
        by_own_time = any(map(self._is_own_time, (*self._by, *(each.dimension for each in self._selection.filters))))
        for number, aggregate in enumerate(self._formulas.aggregates):
            metric = aggregate.metric
            rows = metric.table.casefold(), metric.filter, metric.via, metric.time if by_own_time else ""
            if rows not in blocks:
                blocks[rows] = self._block(metric)
            blocks[rows].calls[number] = blocks[rows].fact.own(aggregate.call)
        return list(blocks.values())

    def _block(self, metric: Definition) -> _Block:
        selection = self._selection
        fact = Fact(metric, self._catalog, self._links, frozenset(name.casefold() for name in selection.via))
        dimensions = [self._dimension(metric, name) for name in self._by]
        keys = [fact.dimension(dimension) for dimension in dimensions]
        if grain := selection.grain:
            if not (times := [at for at, dimension in enumerate(dimensions) if fact.kind(dimension) in TIMES]):
                step = "add one, or give `type: date` to a dimension that holds days as text"
                raise Invalid("no_time_dimension", f"a grain needs a date or timestamp dimension in `by`; {step}")
            for at in times:
                keys[at] = period_start(keys[at], grain, self._catalog.dialect)
        for wanted in selection.filters:
            fact.keep(self._dimension(metric, wanted.dimension), wanted)
        return _Block(fact, keys)

    def _dimension(self, metric: Definition, name: str) -> Definition:
        if self._is_own_time(name) and not (name := metric.time):
            raise Invalid("no_time_dimension", f"{metric.name} has no `time` in its definition; name a dimension")
        dimension = self._registry.get("dimension", name)
        self._formulas.used[dimension] = None
        return dimension

    def _is_own_time(self, name: str) -> bool:
        return name_key(name) == OWN_TIME and not self._registry.find("dimension", name)

    def _refuse_unknown_links(self, followed: set[str]) -> None:
        """If a link is gone, another path must not quietly take its place."""

        def unknown(via: Iterable[str]) -> list[str]:
            return [name for name in via if name.casefold() not in followed and not any(self._links.named(name))]

        if names := unknown(self._selection.via):
            raise Invalid("unknown_link", f'"{names[0]}" is no foreign key or join; leave `via` out to see the choices')
        for definition in self._formulas.used:
            if names := unknown(definition.via):
                raise unknown_link(definition, names[0])

    def _alone(self, block: _Block, formulas: dict[str, exp.Expr]) -> list[str]:
        values = {name: self._filled(formula, block.calls.__getitem__) for name, formula in formulas.items()}
        return self._select(block.keys, values, block.fact.clauses())

    def _stacked(self, blocks: list[_Block], formulas: dict[str, exp.Expr]) -> list[str]:
        names: list[str] = []
        for aggregate in self._formulas.aggregates:
            wish = aggregate.metric.name + ("" if aggregate.is_whole else f"_{bare_call(aggregate.call).key}")
            names.append(unused(wish, [*self._by, *names]))
        ctes: dict[str, list[str]] = {}
        for block in blocks:
            calls = {names[number]: call for number, call in block.calls.items()}
            name = self._cte_name(f"{block.fact.metric.name}_rows", ctes)
            ctes[name] = self._select(block.keys, calls, block.fact.clauses())
        owners = {names[number]: cte for cte, block in zip(ctes, blocks, strict=True) for number in block.calls}
        branches = [self._branch(cte, {name: owners[name] for name in names}, list(ctes)) for cte in ctes]
        stack = self._cte_name("stacked", ctes)
        ctes[stack] = [line for branch in branches for line in ("UNION ALL", branch)][1:]

        def regrouped(number: int) -> str:
            value = f"MAX({stack}.{self._quoted(names[number])})"
            is_count = isinstance(bare_call(self._formulas.aggregates[number].call), _COUNTS)
            return f"COALESCE({value}, 0)" if is_count else value

        keys = [f"{stack}.{self._quoted(name)}" for name in self._by]
        values = {name: self._filled(formula, regrouped) for name, formula in formulas.items()}
        # Only whole lines are indented: a line break inside a literal is part of its value.
        steps = ",\n".join("\n  ".join([f"{name} AS (", *lines]) + "\n)" for name, lines in ctes.items())
        return [f"WITH {steps}", *self._select(keys, values, [f"FROM {stack}"])]

    def _branch(self, cte: str, owners: dict[str, str], ctes: list[str]) -> str:
        # PostgreSQL takes a column that is NULL in the first two branches for text.
        needs_types = self._catalog.dialect in ("postgres", "redshift") and cte == ctes[0]
        columns = list(map(self._quoted, self._by))
        for name, owner in owners.items():
            column = self._quoted(name)
            blank = f"(SELECT {column} FROM {owner} WHERE FALSE)" if needs_types and owner in ctes[2:] else "NULL"
            columns.append(column if owner == cte else f"{blank} AS {column}")
        return f"SELECT {', '.join(columns)} FROM {cte}"

    def _select(self, keys: list[str], values: dict[str, str], clauses: list[str]) -> list[str]:
        outputs = dict(zip(self._by, keys, strict=True)) | values
        *columns, last = (f"  {sql} AS {self._quoted(name)}" for name, sql in outputs.items())
        grouping = [f"GROUP BY {', '.join(dict.fromkeys(keys))}"] if keys else []
        return ["SELECT", *(f"{column}," for column in columns), last, *clauses, *grouping]

    def _filled(self, formula: exp.Expr, aggregate: Callable[[int], str]) -> str:
        def fill(node: exp.Expr) -> exp.Expr:
            return exp.Var(this=aggregate(int(node.name))) if isinstance(node, exp.Placeholder) else node

        return formula.transform(fill).sql(self._catalog.dialect, comments=False)

    def _cte_name(self, wish: str, taken: Iterable[str]) -> str:
        """One that hides no table."""
        name = fold(wish, self._catalog.dialect)
        while self._catalog.find([name]) or self._quoted(name) in taken:
            name += "_"
        return self._quoted(name)

    def _quoted(self, name: str) -> str:
        return quote_name(name, self._catalog.dialect)
