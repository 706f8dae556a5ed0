"""The rows of one metric's table, joined to just those tables that a request needs."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from sqlglot import exp

from counterfoil.errors import Invalid
from counterfoil.sql.binding.aggregates import is_aggregate
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.types import Kind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.render import quote_path
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.logic.syntax import conjuncts, strict_columns
from counterfoil.sql.metrics.expressions import bracketed, fault, home_table, resolved, written
from counterfoil.sql.metrics.filters import TIMES, condition, keeps_null
from counterfoil.sql.metrics.model import Definition, Filter
from counterfoil.sql.metrics.paths import Links, Path, narrowed, only_path
from counterfoil.sql.script import parse_script
from counterfoil.sql.tables import Table


@dataclass
class Fact:
    """Every join is to one row, so no row repeats. It is outer, so none is lost, unless a filter needs a match."""

    metric: Definition
    catalog: Catalog
    links: Links
    via: frozenset[str]
    """The request's."""
    _aliases: dict[Path, str] = field(default_factory=dict)
    _on: dict[Path, str] = field(default_factory=dict)
    _nullable: dict[Path, dict[str, str]] = field(default_factory=dict)
    _matched: set[Path] = field(default_factory=set)
    _conditions: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.table = home_table(self.metric, self.catalog)
        self._aliases[()] = self.table.name
        if self.metric.filter:
            tree = resolved(self.metric, self.metric.filter, self.catalog)
            self._conditions.append(self.own(exp.Paren(this=tree) if isinstance(tree, exp.Or) else tree))
            self._require(map(self._own_path, _required_tables(tree)))

    @property
    def paths(self) -> list[Path]:
        return list(self._on)

    def own(self, tree: exp.Expr) -> str:
        """Part of the metric's definition. A request cannot change the paths that it takes."""
        return self._written(tree, self._own_path)

    def dimension(self, dimension: Definition) -> str:
        tree, path = _dimension_tree(dimension, self.catalog), self._path_to(dimension)
        sql = self._written(bracketed(tree), lambda _: path)
        if dimension.type and self.catalog.dialect != "sqlite" and self._stored_kind(dimension) not in TIMES:
            return exp.cast(exp.Var(this=sql), dimension.type, copy=False).sql(self.catalog.dialect)
        return sql

    def kind(self, dimension: Definition) -> Kind:
        return dimension.type or self._stored_kind(dimension)

    def keep(self, dimension: Definition, wanted: Filter) -> None:
        subject = self.dimension(dimension)
        self._conditions.append(condition(wanted, subject, self.kind(dimension), self.catalog.dialect))
        if not keeps_null(wanted) and any(strict_columns(_dimension_tree(dimension, self.catalog))):
            self._require([self._path_to(dimension)])

    def clauses(self) -> list[str]:
        """FROM, the joins and WHERE."""
        lines = [f"FROM {self._relation(())}"]
        for path, tests in self._on.items():
            lines.append(f"{'' if path in self._matched else 'LEFT '}JOIN {self._relation(path)} ON {tests}")
        return lines + [f"{'  AND' if number else 'WHERE'} {test}" for number, test in enumerate(self._conditions)]

    def _own_path(self, table: str) -> Path:
        via = _folded(self.metric.via)
        if not (paths := self.links.paths(self.table.qualified_name, table, via)):
            raise fault(self.metric, self._no_path(table))
        subject = f"the metric {self.metric.name}: it reaches {table}"
        return only_path(narrowed(paths, via), subject, "give one of these as `via` in its definition")

    def _path_to(self, dimension: Definition) -> Path:
        end, role = home_table(dimension, self.catalog).qualified_name, _folded(dimension.via)
        choices = role, self.via, _folded(self.metric.via)
        paths = self.links.paths(self.table.qualified_name, end, frozenset().union(*choices))
        # A dimension's `via` is its meaning: the city that an order ships to is not the city of whoever placed it.
        paths = [path for path in paths if not role or role & _folded(link.name for link in path)]
        if not paths:
            cause = self._no_path(f"{end} by {' or '.join(dimension.via)}" if role else end)
            raise Invalid("no_path", f"{self.metric.name} cannot be split or filtered by {dimension.name}: {cause}")
        for via in choices:
            paths = narrowed(paths, via)
        subject = f"{self.metric.name} reaches {dimension.name}"
        return only_path(paths, subject, "give one of these as `via`, in the request or in the dimension")

    def _no_path(self, end: str) -> str:
        step = "if each row has only one, register that under `joins`"
        return f"no declared key leads from a row of {self.table.name} to one row of {end}; {step}"

    def _written(self, tree: exp.Expr, path_to: Callable[[str], Path]) -> str:
        return written(tree, self.catalog.dialect, lambda column: self._place(path_to(column.table), column.name))

    def _place(self, path: Path, column: str) -> tuple[str, str]:
        self._join(path)
        if path and self.catalog.dialect == "clickhouse":
            # Its outer join fills a column with '' or 0, unless the column's type allows NULL.
            column = self._nullable.setdefault(path, {}).setdefault(column, f"{column}_or_null")
        return self._aliases[path], column

    def _join(self, path: Path) -> None:
        if path not in self._aliases:
            near = [self._place(path[:-1], own) for own, _ in path[-1].pairs]
            alias = self._aliases[path] = unused(self.links.table(path[-1].end).name, self._aliases.values())
            pairs = zip(((alias, theirs) for _, theirs in path[-1].pairs), near, strict=True)
            self._on[path] = " AND ".join(f"{self._quoted(*far)} = {self._quoted(*own)}" for far, own in pairs)

    def _relation(self, path: Path) -> str:
        table = self.links.table(path[-1].end) if path else self.table
        name, alias = self._quoted(*table.namespace, table.name), self._quoted(self._aliases[path])
        if columns := self._nullable.get(path):
            keys = [self._quoted(theirs) for _, theirs in path[-1].pairs]
            values = [f"toNullable({self._quoted(old)}) AS {self._quoted(new)}" for old, new in columns.items()]
            name = f"(SELECT {', '.join(keys + values)} FROM {name})"
        return name if name == alias else f"{name} {'' if self.catalog.dialect == 'oracle' else 'AS '}{alias}"

    def _quoted(self, *path: str) -> str:
        return quote_path(path, self.catalog.dialect)

    def _require(self, paths: Iterable[Path]) -> None:
        self._matched.update(path[: end + 1] for path in paths for end in range(len(path)))

    def _stored_kind(self, dimension: Definition) -> Kind:
        return _inferred_kind(dimension, home_table(dimension, self.catalog), self.catalog.dialect)


@lru_cache(maxsize=1_024)
def _inferred_kind(dimension: Definition, table: Table, dialect: Dialect) -> Kind:
    catalog, name = Catalog.of(dialect, [table]), quote_path((*table.namespace, table.name), dialect)
    sql = written(_dimension_tree(dimension, catalog), dialect, lambda column: ("T", column.name))
    root = (
        bind(parse_script(f"SELECT {sql} FROM {name} {quote_path(['T'], dialect)}", dialect), catalog)
        .statements[0]
        .root
    )
    kind = root.outputs[0].type.kind if root else "unknown"
    # Oracle's DATE has a time of day, and SQLite's holds whatever text it was given.
    return "timestamp" if kind == "date" and dialect in ("oracle", "sqlite") else kind


def unused(name: str, taken: Collection[str]) -> str:
    folded, candidate, number = _folded(taken), name, 1
    while candidate.casefold() in folded:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def _dimension_tree(dimension: Definition, catalog: Catalog) -> exp.Expr:
    tree, home = resolved(dimension, dimension.expr, catalog), home_table(dimension, catalog).qualified_name
    if {column.table for column in tree.find_all(exp.Column)} != {home} or any(map(is_aggregate, tree.walk())):
        raise fault(dimension, f"compute it from columns of {home} alone, without an aggregate")
    return tree


def _required_tables(test: exp.Expr) -> set[str]:
    """Returns the tables without whose row the test cannot hold."""
    if len(options := conjuncts(test, exp.Or)) > 1:
        return set.intersection(*map(_required_tables, options))
    if len(parts := conjuncts(test)) > 1:
        return set().union(*map(_required_tables, parts))
    return {column.table for column in strict_columns(test)}


def _folded(names: Iterable[str]) -> frozenset[str]:
    return frozenset(name.casefold() for name in names)
