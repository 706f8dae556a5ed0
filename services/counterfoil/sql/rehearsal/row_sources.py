"""The rows that one SELECT, UPDATE, DELETE or MERGE works on, as queries that stop after any of its joins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from sqlglot import exp

from counterfoil.sql.binding.model import BoundStatement, Reference, Relation, Scope
from counterfoil.sql.logic.syntax import conditions, conjuncts, filters, relations_used
from counterfoil.sql.rehearsal.load import ANOTHER_DAY, Load, reads_variable
from counterfoil.sql.rehearsal.quoting import as_written

_JOINS = {"inner": "JOIN", "cross": "CROSS JOIN", "left": "LEFT JOIN", "right": "RIGHT JOIN", "full": "FULL JOIN"}
_JOINS |= {"semi": "SEMI JOIN", "anti": "ANTI JOIN"}


@dataclass(frozen=True, slots=True)
class RowSource:
    load: Load
    scope: Scope
    day: date
    any_day: bool = False
    """Its filters on the day are dropped, to tell what holds on every day from what happens on this one."""

    @property
    def relations(self) -> list[Relation]:
        return self.scope.relations

    def sql(self, node: exp.Expr) -> str:
        return self.load.sql(node, self.day, any_day=self.any_day)

    def all_of(self, tests: Sequence[exp.Expr]) -> str:
        return " AND ".join(f"({self.sql(test)})" for test in tests) or "1 = 1"

    def used_by(self, node: exp.Expr) -> set[Relation]:
        return relations_used(self.load.bound, self.scope, node)

    def filters(self, count: int | None = None) -> list[exp.Expr]:
        """The conditions of WHERE that need only the first so many relations."""
        available = set(self.relations[:count])
        return [test for test in filters(self.scope) if self.used_by(test) <= available]

    def joins(self, test: exp.Expr, relation: Relation) -> bool:
        """Whether the condition ties this relation to another."""
        return self.used_by(test) > {relation}

    def picks_day(self, relation: Relation) -> bool:
        if not relation.table:
            return self.load.reads_day(relation.node)
        return any(self.used_by(test) == {relation} and self.is_day_filter(test) for test in conditions(self.scope))

    def count_to(self, relation: Relation) -> int:
        return self.relations.index(relation) + 1

    def tables(self, count: int | None = None) -> str:
        """The FROM clause, as far as the first so many relations."""
        first, *others = self.relations[:count]
        return " ".join([self.sql(first.node), *(f"{_JOINS[each.join]} {self.joined(each)}" for each in others)])

    def joined(self, relation: Relation, also: Sequence[exp.Expr] = ()) -> str:
        """What follows the word JOIN."""
        table = self.sql(relation.node)
        if relation.using:
            return f"{table} USING ({', '.join(self.load.name(own.field.name) for _, own in relation.using)})"
        if relation.join == "cross" and not also:
            return table
        tests = {id(test): test for test in (*conjuncts(relation.condition), *also)}
        return f"{table} ON {self.all_of(list(tests.values()))}"

    def quoted(self, node: exp.Expr) -> str:
        return as_written(self.load.bound, node)

    def query(self, outputs: str, tables: str, where: str = "1 = 1", limit: int | None = None) -> str:
        """With a limit, the query counts the rows up to that many."""
        select = f"SELECT {outputs} FROM {tables} WHERE {where}"
        if limit is not None:
            select = f"SELECT COUNT(*) FROM ({select} LIMIT {limit}) AS counted"
        return self.load.with_clause(self.scope.node, self.day, any_day=self.any_day) + select

    def spans_all_days(self, count: int) -> bool:
        """Whether, without the filters on the day, nothing ties the first so many relations and their filters to it."""
        nodes = [*(each.node for each in self.relations[:count]), *self.filters(count)]
        if any(self.load.reads_private(each.node) for each in self.relations[:count]):
            return False
        one, other = (replace(self, day=day, any_day=True) for day in (self.day, self.day + ANOTHER_DAY))
        texts = {each.query("1", each.tables(count), each.all_of(each.filters(count))) for each in (one, other)}
        return len(texts) == 1 and not any(reads_variable(node) and not self.is_day_filter(node) for node in nodes)

    def column(self, reference: Reference) -> str:
        name = self.load.name(reference.field.name)
        if not (reference.relation and reference.relation.name):
            return name
        return f"{self.load.name(reference.relation.name)}.{name}"

    def is_day_filter(self, test: exp.Expr) -> bool:
        return bool(self.used_by(test)) and self.load.depends_on_day(test)


def row_sources(load: Load, statement: BoundStatement, day: date) -> Iterator[RowSource]:
    """Those that can be queried on their own, innermost first."""
    if changes_rows_in_a_cte(statement):
        return
    for scope in statement.scopes:
        is_plain = all(relation.table or (relation.scope and not relation.recursive) for relation in scope.relations)
        if not scope.relations or not is_plain or isinstance(scope.node, exp.Insert):
            continue
        if not (load.is_correlated(scope.node) or any(load.is_correlated(each.node) for each in _derived(scope))):
            yield RowSource(load, scope, day)


def changes_rows_in_a_cte(statement: BoundStatement) -> bool:
    return any(not isinstance(cte.this, exp.Query | exp.Values) for cte in statement.statement.tree.find_all(exp.CTE))


def _derived(scope: Scope) -> Iterator[Relation]:
    return (relation for relation in scope.relations if not isinstance(relation.node, exp.Table))
