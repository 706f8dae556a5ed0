"""The rows that enter and leave each join and filter. One pass counts a join and the filters that follow it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from counterfoil.checks.data.model import RowCount
from counterfoil.checks.data.workspace import Workspace
from counterfoil.sql.binding.model import Relation
from counterfoil.sql.logic.syntax import conjuncts, label
from counterfoil.sql.probes import count_where
from counterfoil.sql.rehearsal.row_sources import RowSource

_OUTER_JOIN = re.compile(r"\b(LEFT|RIGHT|FULL)( \w+){0,2} JOIN\b")


@dataclass(frozen=True, slots=True)
class Step:
    node: exp.Expr
    rows_in: int | None
    rows_out: int | None
    relation: Relation | None = None
    """The joined relation. None for a filter."""
    unmatched: int | None = None
    """How many of the entering rows found no partner, where the kind of join lets that be counted."""

    @property
    def repeats(self) -> int:
        """How many more rows there are than if no row had found more than one partner."""
        if self.relation is None or self.rows_in is None or self.rows_out is None or self.unmatched is None:
            return 0
        return self.rows_out - self.rows_in + (0 if self.relation.join == "left" else self.unmatched)

    def report(self, source: RowSource) -> RowCount:
        line, _ = source.load.bound.script.locate(self.node)
        if self.relation:
            return RowCount(line, self.rows_in, self.rows_out, "join", label(self.relation))
        return RowCount(line, self.rows_in, self.rows_out, "filter", source.quoted(self.node))


@dataclass(frozen=True, slots=True)
class Tally:
    """One more thing to count, among the rows that reach a filter or, without one, among those that pass them all."""

    node: exp.Expr
    condition: str
    at: exp.Expr | None = None


@dataclass(slots=True)
class Flow:
    steps: list[Step] = field(default_factory=list)
    rows: int | None = None
    """How many rows pass every join and filter."""
    tallied: dict[int, int] = field(default_factory=dict)
    """By the `id` of each tally."""


def count_steps(workspace: Workspace, source: RowSource, tallies: Sequence[Tally] = ()) -> Flow:
    flow = Flow()
    applied: list[exp.Expr] = []
    for stage in _stages(source):
        _Pass(workspace, source, stage, applied, flow).count(tallies)
        applied = [*applied, *stage.narrowing, *stage.filters]
    return flow


@dataclass(frozen=True, slots=True)
class _Stage:
    """One relation, with the parts of WHERE that it makes possible."""

    relation: Relation
    count: int
    narrowing: list[exp.Expr]
    """Those that pick its day or join it. They stay where an index can serve them."""
    filters: list[exp.Expr]
    awaits_day: bool
    """Whether only a later relation picks the day, so that these rows may be those of all time."""


def _stages(source: RowSource) -> Iterator[_Stage]:
    done: set[int] = set()
    first_day = next((n for n, each in enumerate(source.relations, 1) if source.picks_day(each)), 0)
    for count, relation in enumerate(source.relations, start=1):
        tests = [test for test in source.filters(count) if id(test) not in done]
        done.update(map(id, tests))
        narrowing = [
            test
            for test in (tests if relation.join in ("from", "inner", "cross") else ())
            if source.is_day_filter(test) or (not relation.condition and source.joins(test, relation))
        ]
        filters = [test for test in tests if not any(test is each for each in narrowing)]
        yield _Stage(relation, count, narrowing, filters, count < first_day)


@dataclass(frozen=True, slots=True)
class _Pass:
    workspace: Workspace
    source: RowSource
    stage: _Stage
    applied: list[exp.Expr]
    flow: Flow

    def count(self, tallies: Sequence[Tally]) -> None:
        source, stage, flow = self.source, self.stage, self.flow
        rows_in = self._size() if stage.count == 1 and (stage.narrowing or stage.awaits_day) else flow.rows
        if stage.awaits_day and rows_in is None:
            self._record(None, [None] * (len(stage.filters) + 1), None)
            return
        matches = self._matches() if rows_in is not None else None
        if matches:
            tables = f"{source.tables(stage.count - 1)} LEFT JOIN {source.joined(stage.relation, stage.narrowing)}"
            where = source.all_of(self.applied)
        else:
            tables, where = source.tables(stage.count), source.all_of([*self.applied, *stage.narrowing])
        passing = [matches if matches and stage.relation.join != "left" else "1 = 1"]
        for test in stage.filters:
            passing.append(f"{passing[-1]} AND ({source.sql(test)})")
        reaching = {id(test): before for test, before in zip(stage.filters, passing, strict=False)}
        if stage.count == len(source.relations):
            reaching[id(None)] = passing[-1]
        own = [tally for tally in tallies if id(tally.at) in reaching]
        conditions = [matches or "1 = 1", *(f"{reaching[id(each.at)]} AND ({each.condition})" for each in own)]
        query = self._counting([*conditions, *passing], tables, where)
        if matches and self._fills_with_defaults:
            query += " SETTINGS join_use_nulls = 1"
        total, matched, *counts = self.workspace.counts(query)
        flow.tallied.update(zip(map(id, own), counts, strict=False))
        self._record(rows_in, counts[len(own) :], total - matched if matches else None)

    def _counting(self, conditions: Sequence[str], tables: str, where: str) -> str:
        """A query for the count of all rows, and of those that meet each condition."""
        if self.source.load.dialect != "clickhouse":
            return self.source.query(", ".join(["COUNT(*)", *map(count_where, conditions)]), tables, where)
        # ClickHouse takes no correlated subquery inside an aggregate.
        flags = {f"counterfoil_{place}": condition for place, condition in enumerate(conditions)}
        rows = self.source.query(", ".join(f"({test}) AS {name}" for name, test in flags.items()), tables, where)
        return f"SELECT COUNT(*), {', '.join(map(count_where, flags))} FROM ({rows})"

    def _record(self, rows_in: int | None, rows: Sequence[int | None], unmatched: int | None) -> None:
        stage, flow = self.stage, self.flow
        if stage.count > 1:
            flow.steps.append(Step(stage.relation.node, rows_in, rows[0], stage.relation, unmatched))
        elif stage.narrowing:
            flow.steps.append(Step(stage.narrowing[0], rows_in, rows[0]))
        flow.steps += map(Step, stage.filters, rows, rows[1:])
        flow.rows = rows[-1]

    def _size(self) -> int | None:
        limit = self.workspace.options.small_table
        rows = self.workspace.count(self.source.query("1 AS one", self.source.tables(1), limit=limit + 1))
        return rows if rows <= limit else None

    @property
    def _fills_with_defaults(self) -> bool:
        """ClickHouse gives a row without a partner zeros and empty text, which could pass for a match."""
        return self.source.load.dialect == "clickhouse"

    def _matches(self) -> str | None:
        """What tells a row that found a partner, once the join is made a LEFT JOIN. None if it cannot be."""
        relation, narrowing = self.stage.relation, self.stage.narrowing
        if relation.join not in ("inner", "left", "cross"):
            return None
        if self._fills_with_defaults and _OUTER_JOIN.search(
            self.source.query("1", self.source.tables(self.stage.count))
        ):
            return None  # To ask for NULLs would change what the author's own outer joins give.
        if relation.using:
            return None if narrowing else f"{self.source.column(relation.using[0][1])} IS NOT NULL"
        tests = [*conjuncts(relation.condition), *narrowing]
        if any(test.find(exp.Query) for test in tests):
            return None
        return self.source.all_of(tests) if any(self.source.joins(test, relation) for test in tests) else None
