"""Joins that match nothing, lose many rows or repeat them, and inputs that repeat their own rows."""

from dataclasses import replace

from sqlglot import exp

from counterfoil.checks.data.context import Context
from counterfoil.checks.data.days import stored_column
from counterfoil.checks.data.many_to_many import judge_many_to_many
from counterfoil.checks.data.steps import Flow, Step
from counterfoil.checks.data.targets import is_own_identifier, version_periods
from counterfoil.sql.binding.model import Reference, Relation
from counterfoil.sql.logic.conventions import snapshot_column
from counterfoil.sql.logic.syntax import conditions, conjuncts, filters, label, null_tested, references
from counterfoil.sql.rehearsal.row_sources import RowSource
from counterfoil.wording import counted

MANY_LOST = 0.02
FEWEST_ROWS = 5
"""With fewer rows than this, that none has a partner may well be chance."""
MOST_REDELIVERED = 0.3
"""An identifier that repeats more often than this does not identify the rows at all."""


def judge_joins(context: Context, source: RowSource, flow: Flow) -> None:
    _judge_input(context, source)
    for step in flow.steps:
        if step.relation and step.rows_in and step.unmatched is not None and not _is_of_target(source, step.relation):
            _Join(context, source, step, step.relation).judge(step.rows_in, step.unmatched)
        if step.relation and (step.repeats or step.relation.join == "cross") and not source.load.targets:
            judge_many_to_many(context, source, step.relation, _additive_calls(source))


def _is_of_target(source: RowSource, relation: Relation) -> bool:
    """A load compares its rows with its target's to find the new ones, so any number of matches is ordinary."""
    is_write = not isinstance(source.scope.node, exp.Select) and source.load.is_private(source.relations[0].node)
    return is_write or source.load.reads_private(relation.node)


def _additive_calls(source: RowSource) -> list[exp.Expr]:
    """The aggregates whose value changes when a row is repeated."""
    calls = (call for call in source.scope.aggregates if isinstance(call, exp.Sum | exp.Avg | exp.Count))
    return [call for call in calls if not call.find(exp.Distinct)]


def _judge_input(context: Context, source: RowSource) -> None:
    """Where no key is declared, a row that was delivered twice is simply there twice."""
    first, calls = source.relations[0], _additive_calls(source)
    if not calls or (first.scope and len(first.scope.relations) != 1) or not source.picks_day(first):
        return
    for reference in (Reference(first, field, source.scope) for field in first.fields):
        stored = stored_column(reference)
        table, column = stored.relation and stored.relation.table, stored.field.column
        if not (table and column and is_own_identifier(table, column) and context.load.is_source(stored.relation)):
            continue
        if table.keys or snapshot_column(table) or reference in source.scope.group_by or not context.is_open(table):
            continue
        name = source.column(reference)
        query = source.query(
            f"COUNT({name}), COUNT(DISTINCT {name})", source.tables(1), source.all_of(source.filters(1))
        )
        rows, distinct = context.workspace.counts(query)
        if 0 < rows - distinct <= rows * MOST_REDELIVERED:
            message = (
                f"{rows - distinct:,} of the {counted(rows, 'row')} read from {table.name} repeat another's "
                f"{column.name}, and {source.quoted(calls[0])} counts each repeat"
            )
            context.findings.doubt("repeated_input", first.node, message, f"keep one row for each {column.name} first")


class _Join:
    def __init__(self, context: Context, source: RowSource, step: Step, relation: Relation) -> None:
        self._findings = context.findings
        self._count = context.workspace.count
        self._source = source
        self._step = step
        self._relation = relation
        self._place = source.count_to(relation)
        self._name = label(relation)
        self._added = [test for test in source.filters(self._place) if relation in source.used_by(test)]
        """The parts of WHERE that this relation makes possible."""
        in_where = [test for test in self._added if source.joins(test, relation)] if relation.join == "cross" else []
        self._tests = [*conjuncts(relation.condition), *in_where]

    def judge(self, rows: int, unmatched: int) -> None:
        if unmatched == rows:
            self._judge_no_match(rows)
            return
        if self._step.repeats:
            self._judge_repeats()
        if unmatched > max(rows * MANY_LOST, 1) and self._relation.join != "left" and self._is_lookup():
            self._judge_loss(rows)

    def _judge_no_match(self, rows: int) -> None:
        always, relation = replace(self._source, any_day=True), self._relation
        message = f"none of {counted(rows, 'row')} has a match in {self._name}"
        suggestion = "check the join's columns, and that both sides spell the key alike"
        is_optional = relation.join == "left"
        is_sought_absent = any(null_tested(test) for test in self._added)
        if is_optional and not self._count(always.query("1 AS one", always.sql(relation.node), limit=1)):
            self._findings.note("join_matches_nothing", relation.node, f"{message}, which is empty")
            return
        # This asks about all days, so a join that has rare matches is not blamed for one day without any.
        tables = f"{always.tables(self._place - 1)} JOIN {always.joined(relation, self._tests)}"
        if self._source.spans_all_days(self._place) and not self._count(always.query("1 AS one", tables, limit=1)):
            report = self._findings.doubt if is_sought_absent else self._findings.risk
            report("join_matches_nothing", relation.node, f"{message}, nor does a row of another day", suggestion)
        elif self._is_lookup() and rows >= FEWEST_ROWS and not is_sought_absent and self._lost() == rows:
            self._findings.doubt("join_matches_nothing", relation.node, message, suggestion)
        else:
            self._findings.note("join_matches_nothing", relation.node, message)

    def _judge_loss(self, rows: int) -> None:
        if (lost := self._lost()) > max(rows * MANY_LOST, 1):
            message = f"{lost:,} of {counted(rows, 'row')} have no match in {self._name}, and are lost"
            suggestion = "use a LEFT JOIN if those rows should count"
            self._findings.doubt("join_loses_rows", self._relation.node, message, suggestion)

    def _lost(self) -> int:
        """A row that fails a filter in ON was meant to go. One whose key finds no row at all is lost."""
        keys = [test for test in self._tests if self._source.joins(test, self._relation)]
        return self._entering(f"NOT {self._has_partner(keys)}")

    def _judge_repeats(self) -> None:
        """Rows are meant to repeat from a parent to its children, unless the parent's own amounts are then added up."""
        source, scope = self._source, self._source.scope
        calls, earlier = _additive_calls(source), set(source.relations[: self._place - 1])
        filtered = (call.parent if isinstance(call.parent, exp.Filter) else call for call in calls)
        inflated = next((call for call in filtered if set() < source.used_by(call) <= earlier), None)
        keeps_repeats = bool(calls) or not (scope.is_grouped or scope.node.args.get("distinct") or scope.windows)
        is_in_test = isinstance(scope.node.find_ancestor(exp.Exists, exp.In, exp.Select), exp.Exists | exp.In)
        if is_in_test or not (inflated or (keeps_repeats and (self._is_lookup() or self._only_filters()))):
            return
        # WHERE may still pick one of the matches, so it counts as part of the join here.
        tests = [*self._tests, *self._added]
        tables = f"{source.tables(self._place - 1)} JOIN {source.joined(self._relation, self._tests)}"
        pairs = self._count(source.query("COUNT(*)", tables, source.all_of(source.filters(self._place))))
        if pairs > (matched := self._entering(self._has_partner(tests))):
            message = f"the join to {self._name} makes {pairs:,} rows of {matched:,}"
            message += f", and {source.quoted(inflated)} counts each repeat" if inflated else ""
            suggestion = f"reduce {self._name} to one row for each key before the join, or use EXISTS"
            self._findings.doubt("join_repeats_rows", self._relation.node, message, suggestion)

    def _entering(self, condition: str) -> int:
        source, count = self._source, self._place - 1
        where = f"{source.all_of(source.filters(count))} AND {condition}"
        return self._count(source.query("COUNT(*)", source.tables(count), where))

    def _has_partner(self, tests: list[exp.Expr]) -> str:
        source = self._source
        using = [f"{source.column(theirs)} = {source.column(own)}" for theirs, own in self._relation.using]
        where = " AND ".join([source.all_of(tests), *using])
        return f"EXISTS (SELECT 1 FROM {source.sql(self._relation.node)} WHERE {where})"

    def _only_filters(self) -> bool:
        """Whether nothing but conditions uses its columns."""
        source, relation = self._source, self._relation
        is_filtered = any(source.used_by(test) == {relation} for test in (*self._tests, *filters(source.scope)))
        return is_filtered and not (self._gives_columns() or source.picks_day(relation) or self._is_child())

    def _gives_columns(self) -> bool:
        source, relation = self._source, self._relation
        tested = {id(column) for test in conditions(source.scope) for column in test.find_all(exp.Column)}
        columns = (node for node in source.scope.node.find_all(exp.Column) if id(node) not in tested)
        is_passed_on = any(each.source and each.source.relation is relation for each in source.scope.outputs)
        return is_passed_on or any(relation in source.used_by(column) for column in columns)

    def _is_child(self) -> bool:
        """Whether it refers to the rows before it by their own identifier, so that a count may be of its rows."""
        return any(_identifies(found) for found in self._keys() if found.relation is not self._relation)

    def _is_lookup(self) -> bool:
        """Whether it is joined by its own identifier, so that each row should find exactly one partner there.

        Two tables that share their identifier are instead a whole and its optional part.
        """
        own = [found for found in self._keys() if found.relation is self._relation]
        return (any(map(_identifies, own)) or self._finds_one_row(own)) and not self._is_child()

    def _finds_one_row(self, own: list[Reference]) -> bool:
        """Whether it is joined by a whole key of several columns, or picks one version of a thing from its history.

        A table that gives no column is a list of the rows to keep, however it is joined.
        """
        source, table = self._source, self._relation.table
        if table is None or not self._gives_columns():
            return False
        equated = {found.field.name for found in own}
        tested = {
            found.field.name
            for test in (*self._tests, *self._added)
            for found in references(source.load.bound, test)
            if found.relation is self._relation
        }
        if any(set(key) <= equated for key in table.keys):
            return True
        periods = version_periods(source.load, table)
        return periods is not None and set(periods.entity) <= equated and bool(periods.columns & tested)

    def _keys(self) -> list[Reference]:
        source = self._source
        tests = [test for test in self._tests if isinstance(test, exp.EQ) and source.joins(test, self._relation)]
        used = [found for test in tests for found in references(source.load.bound, test)]
        return used + [found for pair in self._relation.using for found in pair]


def _identifies(reference: Reference) -> bool:
    """A subquery that filters its rows may be meant to leave some without a partner, so it identifies nothing."""
    table, column = reference.relation and reference.relation.table, reference.field.column
    return bool(table and column and ((column.name,) in table.keys or is_own_identifier(table, column)))
