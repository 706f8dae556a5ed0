"""How one table reaches another by declared keys, without any of its rows being repeated."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from sqlglot import exp

from counterfoil.errors import Invalid
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.logic.syntax import conjuncts, sides
from counterfoil.sql.metrics.expressions import fault, home_table, resolved
from counterfoil.sql.metrics.model import Definition, Registry
from counterfoil.sql.tables import Table

MOST_PATHS = 200
MOST_CHOICES = 8


@dataclass(frozen=True, slots=True)
class Link:
    """Each row of `start` matches at most one row of `end`."""

    name: str
    """The referring columns, as in `orders.customer_id`, or the name of a registered join."""
    start: str
    end: str
    pairs: tuple[tuple[str, str], ...]


Path = tuple[Link, ...]


class Links:
    def __init__(self, catalog: Catalog, registry: Registry) -> None:
        self._catalog = catalog
        self._registry = registry
        self._outgoing: dict[str, list[Link]] = {}

    def table(self, name: str) -> Table:
        table = self._catalog.find(name.split("."))
        if table is None:
            raise Invalid("unknown_table", f'there is no table "{name}"')
        return table

    def paths(self, start: str, end: str, preferred: Collection[str]) -> list[Path]:
        """Foreign keys are followed backwards, where they are one to one, only if no path leads forwards."""
        forwards = list(islice(self._walk(start, end, {start}, preferred, False), MOST_PATHS))
        return forwards or list(islice(self._walk(start, end, {start}, preferred, True), MOST_PATHS))

    def named(self, name: str) -> Iterator[Link]:
        """Several, where tables of two schemas have one name."""
        join = self._registry.find("join", name)
        start = (join.table.rpartition(".")[2] if join else name.rpartition(".")[0]).casefold()
        tables = (table for table in self._catalog if table.name.casefold() == start)
        links = (link for table in tables for link in self._from(table.qualified_name, False))
        return (link for link in links if link.name.casefold() == name.casefold())

    def __iter__(self) -> Iterator[Link]:
        return (link for table in self._catalog for link in self._from(table.qualified_name, False))

    def _walk(self, at: str, end: str, seen: set[str], preferred: Collection[str], back: bool) -> Iterator[Path]:
        if at == end:
            yield ()
            return
        for link in sorted(self._from(at, back), key=lambda link: link.name.casefold() not in preferred):
            # Entering only what still leads to the end keeps a dense schema from taking exponential time.
            if link.end not in seen and self._reaches(link.end, end, seen, back):
                yield from ((link, *rest) for rest in self._walk(link.end, end, seen | {link.end}, preferred, back))

    def _reaches(self, start: str, end: str, avoided: set[str], back: bool) -> bool:
        seen, pending = avoided | {start}, [start]
        while pending:
            if (at := pending.pop()) == end:
                return True
            pending += (fresh := {link.end for link in self._from(at, back)} - seen)
            seen |= fresh
        return False

    def _from(self, name: str, back: bool) -> list[Link]:
        if name not in self._outgoing:
            table = self.table(name)
            links = [*self._foreign_keys(table), *self._registered(table)]
            self._outgoing[name] = list({(link.end, frozenset(link.pairs)): link for link in links}.values())
        return self._outgoing[name] + (self._backwards.get(name, []) if back else [])

    def _foreign_keys(self, table: Table) -> Iterator[Link]:
        for key in table.foreign_keys:
            parent = self._catalog.find(key.table.split("."))
            if parent and _holds_key(parent, references := key.references or parent.primary_key):
                name, pairs = f"{table.name}.{'+'.join(key.columns)}", tuple(zip(key.columns, references, strict=False))
                if len(pairs) == len(references):
                    yield Link(name, table.qualified_name, parent.qualified_name, pairs)

    def _registered(self, table: Table) -> Iterator[Link]:
        for join in self._registry.joins_from(table.name):
            try:
                link = registered_link(join, self._catalog)
            except Invalid:
                continue  # The tables have changed under it, which the list of definitions shows.
            if link.start == table.qualified_name:
                yield link

    @cached_property
    def _backwards(self) -> dict[str, list[Link]]:
        found: dict[str, list[Link]] = {}
        for link in self:
            if _holds_key(self.table(link.start), [own for own, _ in link.pairs]):
                pairs = tuple((theirs, own) for own, theirs in link.pairs)
                found.setdefault(link.end, []).append(Link(link.name, link.end, link.start, pairs))
        return found


def registered_link(join: Definition, catalog: Catalog) -> Link:
    start, ends, pairs = home_table(join, catalog).qualified_name, set(), []
    tests = conjuncts(resolved(join, join.expr, catalog))
    for test in tests:
        for own, theirs in sides(test) if isinstance(test, exp.EQ) else ():
            if isinstance(own, exp.Column) and isinstance(theirs, exp.Column) and own.table == start != theirs.table:
                ends.add(theirs.table)
                pairs.append((own.name, theirs.name))
    if len(ends) != 1 or len(pairs) != len(tests):
        raise fault(
            join, f"equate columns of {start} with those of one other table, as in `customer_id = customers.id`"
        )
    end, columns = ends.pop(), [theirs for _, theirs in pairs]
    if not ((table := catalog.find(end.split("."))) and _holds_key(table, columns)):
        step = "if it is one, declare it with `counterfoil source keys`"
        raise fault(join, f"({', '.join(columns)}) is no declared key of {end}, so rows could repeat; {step}")
    return Link(join.name, start, end, tuple(pairs))


def unknown_link(definition: Definition, name: str) -> Invalid:
    return fault(definition, f'"{name}" in `via` is no foreign key or join; write one as table.column')


def narrowed(paths: list[Path], via: Collection[str]) -> list[Path]:
    """Returns the paths that `via` spells out or, failing that, those that follow the most of it."""
    named = [sum(link.name.casefold() in via for link in path) for path in paths]
    whole = [path for path, count in zip(paths, named, strict=True) if count == len(path)]
    return whole or [path for path, count in zip(paths, named, strict=True) if count == max(named)]


def only_path(paths: list[Path], subject: str, remedy: str) -> Path:
    if len(paths) == 1:
        return paths[0]
    choices = [f"[{', '.join(link.name for link in path)}]" for path in sorted(paths, key=len)[:MOST_CHOICES]]
    more = ", among others" if len(paths) > MOST_CHOICES else ""
    raise Invalid("ambiguous_path", f"{subject} in several ways: {' or '.join(choices)}{more}; {remedy}")


def _holds_key(table: Table, columns: Collection[str]) -> bool:
    given = {column.casefold() for column in columns}
    return any(given >= {column.casefold() for column in key} for key in table.keys)
