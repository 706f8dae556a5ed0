"""Follow one row of a statement's result back to the table rows that make it, noting what those must satisfy."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Field, Reference, Relation, Scope, Write
from counterfoil.sql.logic.keys.history import is_history
from counterfoil.sql.logic.syntax import conjuncts, null_tested
from counterfoil.sql.rows.domains import domain_of
from counterfoil.sql.rows.puzzle import DraftRow, Puzzle, TooIntricate
from counterfoil.sql.rows.reading import TermReader, compare, hinted_as
from counterfoil.sql.rows.terms import NULL, OPAQUE, Constant, Term, all_of, is_known, is_not_true
from counterfoil.sql.translation.views import bound_view

MAX_SCOPES = 1_000
Path = tuple[object, ...]
"""The relations and subqueries that lead to a place. A CTE that is used twice is two places."""
Columns = Callable[[Field], Term]
Names = Mapping[Relation, Columns]


@dataclass(slots=True)
class RowTracer:
    puzzle: Puzzle
    bound: Bound
    day: datetime
    branch: int = 0
    """Which operand of each UNION the row comes from."""
    sparse: bool = False
    """Leave out what may be left out: values, the far side of outer joins, and rows already in a target."""
    crowded: bool = False
    """Give rows even to the tables in which the query looks for an absence."""
    measures: bool = True
    """The row must count in the first conditional aggregate of each query."""
    shared: Callable[[Path], DraftRow | None] = lambda _: None
    """An earlier trace's row, to use again in a place."""
    slots: dict[Path, DraftRow] = field(default_factory=dict)
    groups: dict[Path, list[Term]] = field(default_factory=dict)
    """The keys of each scope that groups its rows."""
    partitions: dict[Path, list[Term]] = field(default_factory=dict)
    """The keys of each window in which a row looks at its neighbour."""
    values: list[Term] = field(default_factory=list)
    """All that the row's queries and assignments compute."""
    branches: int = 1
    """The most operands that a UNION had."""
    position: int = 0
    scopes: int = 0

    def query(self, scope: Scope, path: Path, outer: Names) -> list[Term]:
        self.scopes += 1
        if self.scopes > MAX_SCOPES:
            raise TooIntricate
        if scope.branches:
            return self._set_operation(scope, path, outer)
        if isinstance(scope.node, exp.Values):
            first = scope.node.expressions[0]
            return [self.term(value, outer, path) for value in first.expressions or [first]]
        names = self.relations(scope, scope.relations, path, outer)
        for clause in ("where", "having", "qualify"):
            self.require(scope.node.args.get(clause), names, path)
        if self.measures and not self.sparse:
            self.puzzle.conditions += [self.term(condition, names, path) for condition in _measured_when(scope)]
        for window in _neighbourly(scope):
            keys = window.args.get("partition_by") or ()
            self.partitions[*path, id(window)] = [self.term(key, names, path) for key in keys]
        if scope.group_by:
            self.groups[path] = [self.term(key, names, path) for key in scope.group_by]
        return [self.output(output, names, path) for output in scope.outputs]

    def relations(self, scope: Scope, relations: list[Relation], path: Path, outer: Names) -> dict[Relation, Columns]:
        own: dict[Relation, Columns] = {}
        names = ChainMap(own, dict(outer))
        for relation in relations:
            if self._is_absent(relation, scope):
                self._miss_parent(relation, (*path, relation), names)
                own[relation] = lambda _: NULL
                continue
            own[relation] = self._relation(relation, (*path, relation), names)
            if not isinstance(scope.node, exp.Merge):
                self.require(relation.condition, names, path)
            for left, right in relation.using:
                self.puzzle.equate(self.term(left, names, path), self.term(right, names, path))
        return dict(names)

    def written(self, plan: Write, path: Path, names: Names) -> dict[str, Term]:
        """This holds, by column, the row that an INSERT, a CREATE TABLE AS or a MERGE's insert adds."""
        is_query = plan.source is not None and not isinstance(plan.node, exp.When)
        outputs = (
            dict(zip(plan.source.outputs, self.query(plan.source, path, {}), strict=False))
            if is_query and plan.source
            else {}
        )
        row = {}
        for assignment in plan.assignments:
            term = outputs.get(assignment.value) or self.output(assignment.value, names, path)
            row[assignment.column.name] = hinted_as(term, domain_of(assignment.column.type, self.bound.script.dialect))
            self.puzzle.conditions += [] if assignment.column.nullable else [is_known(term)]
        return row

    def require(self, condition: exp.Expr | None, names: Names, path: Path) -> None:
        for part in conjuncts(condition):
            if self.crowded and null_tested(part):
                continue
            if isinstance(part, exp.EQ) and not isinstance(part.expression, exp.Any):
                self.puzzle.equate(self.term(part.this, names, path), self.term(part.expression, names, path))
            elif isinstance(part, exp.In) and part.args.get("query"):
                for left, right in self._members(part, names, path):
                    self.puzzle.equate(left, right)
            else:
                self.puzzle.conditions.append(self.term(part, names, path))

    def output(self, output: Field, names: Names, path: Path) -> Term:
        origin = output.expression or output.source
        self.values.append(value := self.term(origin, names, path) if origin else OPAQUE)
        return value

    def term(self, node: exp.Expr | Reference, names: Names, path: Path) -> Term:
        if isinstance(node, Reference):
            if node.relation is None:
                return self.output(node.field, names, path)
            return names[node.relation](node.field) if node.relation in names else OPAQUE
        return TermReader(partial(self._resolve, names, path), self.puzzle.now).read(node)

    def _resolve(self, names: Names, path: Path, node: exp.Expr) -> Term | None:
        if isinstance(node, exp.Column):
            reference = self.bound.reference(node)
            return self.term(reference, names, path) if reference else OPAQUE
        if isinstance(node, exp.Not) and node.find(exp.Query):
            if self.crowded:
                self.term(node.this, names, path)
            return OPAQUE  # true while there are no such rows
        if isinstance(node, exp.In) and node.args.get("query"):
            return all_of(*(compare(exp.EQ, left, right) for left, right in self._members(node, names, path)))
        if isinstance(node, exp.Exists):
            self._subquery(node.this, names, path)
            return Constant(True)
        return (*self._subquery(node, names, path), OPAQUE)[0] if isinstance(node, exp.Query) else None

    def _members(self, node: exp.In, names: Names, path: Path) -> list[tuple[Term, Term]]:
        wanted = node.this.expressions if isinstance(node.this, exp.Tuple) else [node.this]
        terms = [self.term(part, names, path) for part in wanted]
        return list(zip(terms, self._subquery(node.args["query"], names, path), strict=False))

    def _subquery(self, node: exp.Expr, names: Names, path: Path) -> list[Term]:
        scope = self.bound.scope_of(node)
        if scope and self.sparse and scope.aggregates and any(map(self._is_target, scope.relations)):
            return [OPAQUE]
        return self.query(scope, (*path, scope), names) if scope else []

    def _set_operation(self, scope: Scope, path: Path, outer: Names) -> list[Term]:
        if isinstance(scope.node, exp.Intersect):
            first, *others = (self.query(branch, (*path, branch), outer) for branch in scope.branches)
            for left, right in (pair for other in others for pair in zip(first, other, strict=False)):
                self.puzzle.equate(left, right)
            return first
        branches = scope.branches if isinstance(scope.node, exp.Union) else scope.branches[:1]
        self.branches = max(self.branches, len(branches))
        chosen = branches[self.branch % len(branches)]
        return self.query(chosen, (*path, chosen), outer)

    def _relation(self, relation: Relation, path: Path, names: Names) -> Columns:
        bound, position, table = self.bound, self.position, relation.table
        try:
            if relation.scope:
                outputs = self.query(relation.scope, path, names)
            elif table is None:  # a function of the row, which gives nothing for NULL
                read = (self.term(column, names, path) for column in relation.node.find_all(exp.Column))
                self.puzzle.conditions += map(is_known, read)
                outputs = []
            elif filling := self._filled_by(relation):
                self.position, plan = filling
                row = self.written(plan, path, {})
                outputs = [row.get(column.name, OPAQUE) for column in table.columns]
            elif (view := bound_view(table, bound.catalog)) and (root := view.statements[0].root):
                self.bound, self.position = view, 0
                outputs = self.query(root, path, {})
            else:
                # A version that the load finds in its own history table was opened by an earlier run.
                day = self.day - timedelta(days=self._is_target(relation) and is_history(table))
                slot = self.slots.get(path) or self.shared(path) or self.puzzle.add(table, day, sparse=self.sparse)
                self.slots[path] = slot
                return partial(_cell, slot)
        finally:
            self.bound, self.position = bound, position
        terms = dict(zip(relation.fields, outputs, strict=False))
        return lambda wanted: terms.get(wanted, OPAQUE)

    def _miss_parent(self, relation: Relation, path: Path, names: Names) -> None:
        """A foreign key makes the joined row exist, so only the rest of the ON can keep it out."""
        parents = {key.table for slot in self.slots.values() for key in slot.table.foreign_keys}
        tests = conjuncts(relation.condition)
        rest = [part for part in tests if not _links_columns(part)]
        if rest and relation.table and relation.table.qualified_name in parents:
            names = {**names, relation: self._relation(relation, path, names)}
            for link in filter(_links_columns, tests):
                self.require(link, names, path)
            self.puzzle.conditions.append(is_not_true(all_of(*(self.term(part, names, path) for part in rest))))

    def _filled_by(self, relation: Relation) -> tuple[int, Write] | None:
        """The earlier statement that puts rows into a table, so that they need not be given."""
        for position in reversed(range(self.position)):
            for plan in self.bound.statements[position].writes:
                if plan.source and not isinstance(plan.node, exp.When) and is_same_table(plan.target, relation):
                    return position, plan
        return None

    def _is_target(self, relation: Relation) -> bool:
        return any(is_same_table(w.target, relation) for statement in self.bound.statements for w in statement.writes)

    def _is_absent(self, relation: Relation, scope: Scope) -> bool:
        if self.crowded:
            return False
        if relation.join == "anti" or (self.sparse and relation.join in ("left", "full")):
            return True
        for part in conjuncts(scope.node.args.get("where")) if relation.optional else ():
            if isinstance(part, exp.Is) and isinstance(part.expression, exp.Null) and not part.args.get("negate"):
                reference = self.bound.reference(part.this)
                if reference and reference.relation is relation:
                    return True
        return False


def is_same_table(one: Relation, other: Relation) -> bool:
    return bool(one.table and other.table and one.table.qualified_name == other.table.qualified_name)


def _cell(slot: DraftRow, wanted: Field) -> Term:
    return slot.cell(wanted.column.name) if wanted.column and not wanted.column.generated else OPAQUE


def _links_columns(part: exp.Expr) -> bool:
    return isinstance(part, exp.EQ) and all(isinstance(side, exp.Column) for side in (part.this, part.expression))


def _neighbourly(scope: Scope) -> Iterator[exp.Window]:
    return (window for window in scope.windows if window.this.find(exp.Lag, exp.Lead))


def _measured_when(scope: Scope) -> Iterator[exp.Expr]:
    """The first conditional aggregate's condition, so that it measures something. Later ones often exclude it."""
    for aggregate in scope.aggregates:
        holder = aggregate.parent if isinstance(aggregate.parent, exp.Filter) else aggregate
        if (found := holder.find(exp.Where, exp.If)) and not isinstance(found.parent, exp.Select):
            if not (isinstance(found.parent, exp.Case) and found.parent.this):
                yield found.this
            return
