"""Rows for a script, by qualified table name, ready for `Scratch.load` or a `Counterexample`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Relation, Scope, Write
from counterfoil.sql.findings import Row
from counterfoil.sql.rows.puzzle import DraftRow, Puzzle, TooIntricate
from counterfoil.sql.rows.reading import compare
from counterfoil.sql.rows.terms import OPAQUE, Term, any_of, evaluate
from counterfoil.sql.rows.tracing import Names, Path, RowTracer
from counterfoil.sql.translation.program import run_time

Rows = dict[str, list[Row]]
MAX_BRANCHES = 12


@dataclass(frozen=True, slots=True)
class Goal:
    """A query that should return a row, or a write that should affect one."""

    position: int
    plan: Write | None


def generate_rows(bound: Bound, *, twice: Relation | None = None, once: Relation | None = None) -> Rows | None:
    """Rows on which each query returns something and each write changes something. None when none can be built.

    With `twice`, that relation has two rows that meet the same row of each other relation, and fall in one group.
    Where keys forbid that, as when the two must point to different parents, only the row of `once` is shared.
    Either may be a table, a CTE or a subquery, at any depth.
    """
    with suppress(TooIntricate, RecursionError):
        if twice is None:
            puzzle = puzzle_for(bound)
            for goal in goals(bound):
                trace_branches(puzzle, bound, goal)
            puzzle.solve()
            return puzzle.rows()
        sharing: list[Callable[[Path], bool]] = [lambda path: twice not in path]
        sharing += [lambda path: once in path and twice not in path] if once else []
        attempts = [puzzle for shares in sharing for puzzle in [_doubled(bound, twice, shares)] if puzzle]
        best = next((puzzle for puzzle in attempts if puzzle.solve()), None)
        return (best or attempts[-1]).rows() if attempts else None
    return None


def rows_alike_in(bound: Bound, insert: Write, columns: Sequence[str]) -> Rows | None:
    """Rows from which an INSERT makes two that agree in these columns, and that fall in different groups."""
    goal = next((goal for goal in goals(bound) if goal.plan is insert), None)
    with suppress(TooIntricate, RecursionError):
        if goal is not None:
            puzzle = puzzle_for(bound)
            one, _ = trace(first := tracer_for(puzzle, bound, goal), goal)
            other, _ = trace(second := tracer_for(puzzle, bound, goal, days=-1), goal)
            for name in columns:
                puzzle.equate(one[name], other[name])
            if keys := first.groups.get((goal,)):
                pairs = zip(keys, second.groups[goal,], strict=True)
                puzzle.conditions.append(any_of(*(compare(exp.NEQ, a, b) for a, b in pairs)))
            puzzle.solve()
            return puzzle.rows()
    return None


def one_row_can_pass(bound: Bound, first: Scope, second: Scope) -> bool:
    """Whether a row was found that certainly passes the filters of two queries over one table."""
    with suppress(TooIntricate, RecursionError):
        puzzle = puzzle_for(bound)
        tracer = tracer_for(puzzle, bound, Goal(0, None))
        tracer.query(first, (first,), {})
        tracer.shared = lambda _: next(iter(tracer.slots.values()), None)
        tracer.query(second, (second,), {})
        is_single = len(puzzle.slots) == 1
        return is_single and puzzle.solve() and all(evaluate(test) is True for test in puzzle.conditions)
    return False


def goals(bound: Bound) -> Iterator[Goal]:
    """A write into a table that the script created is reached through the statements that read it."""
    created = {w.target.table for s in bound.statements[:-1] for w in s.writes if w.kind == "create" and w.target.table}
    read_later = {
        r.table for s in bound.statements for scope in s.scopes for r in scope.relations if _is_read(r, s.writes)
    }
    for position, statement in enumerate(bound.statements):
        if statement.root and not statement.writes:
            yield Goal(position, None)
        for plan in statement.writes:
            is_staging = plan.target.table in created and plan.target.table in read_later
            if (plan.source or plan.scope) and not is_staging and not isinstance(plan.node, exp.OnConflict):
                yield Goal(position, plan)


def puzzle_for(bound: Bound) -> Puzzle:
    return Puzzle(bound.catalog, run_time(bound.script.bizdate))


def tracer_for(
    puzzle: Puzzle, bound: Bound, goal: Goal, days: int = 0, branch: int = 0, sparse: bool = False
) -> RowTracer:
    day = datetime.combine(bound.script.bizdate, time(12)) + timedelta(days=days)
    return RowTracer(puzzle, bound, day, branch, sparse, position=goal.position)


def trace_branches(puzzle: Puzzle, bound: Bound, goal: Goal, days: int = 0, sparse: bool = False) -> None:
    """One row from each operand of the goal's UNIONs."""
    trace(first := tracer_for(puzzle, bound, goal, days, 0, sparse), goal)
    for branch in range(1, min(first.branches, MAX_BRANCHES)):
        trace(tracer_for(puzzle, bound, goal, days, branch, sparse), goal)


def trace(tracer: RowTracer, goal: Goal) -> tuple[dict[str, Term], Names]:
    """The row that the goal inserts, if it does, and the relations of its own statement."""
    plan, path = goal.plan, (goal,)
    if plan is None:
        root = tracer.bound.statements[goal.position].root
        assert root
        tracer.query(root, path, {})
        return {}, {}
    if plan.scope is None or isinstance(plan.node, exp.Insert):
        return tracer.written(plan, path, {}), {}
    relations = plan.scope.relations
    if isinstance(plan.node, exp.When) and not plan.node.args.get("matched"):
        relations = [plan.target] if plan.node.args.get("source") else relations[1:]
    names = tracer.relations(plan.scope, relations, path, {})
    if plan.node.args.get("matched"):
        tracer.require(plan.scope.node.args.get("on"), names, path)
    tracer.require(plan.node.args.get("where") or plan.node.args.get("condition"), names, path)
    if plan.kind == "insert":
        return tracer.written(plan, path, names), names
    for assignment in plan.assignments:
        tracer.output(assignment.value, names, path)
    return {}, names


def _doubled(bound: Bound, twice: Relation, shares: Callable[[Path], bool]) -> Puzzle | None:
    for goal in reversed(list(goals(bound))):
        for branch in range(MAX_BRANCHES):
            puzzle = puzzle_for(bound)
            trace(first := tracer_for(puzzle, bound, goal, branch=branch), goal)
            if any(twice in path for path in first.slots):
                return _repeat(first, goal, twice, shares)
            if branch + 1 >= first.branches:
                break
    return None


def _repeat(first: RowTracer, goal: Goal, twice: Relation, shares: Callable[[Path], bool]) -> Puzzle:
    def shared(path: Path) -> DraftRow | None:
        return first.slots.get(path) if shares(path) else None

    puzzle = first.puzzle
    second = tracer_for(puzzle, first.bound, goal, branch=first.branch)
    second.shared = shared
    trace(second, goal)
    doubled = [path for path in first.slots if twice in path]
    if twice.table and len(doubled[0]) == doubled[0].index(twice) + 1:
        puzzle.apart += [(first.slots[path], second.slots[path]) for path in doubled]
    for path, keys in first.groups.items():
        pairs = [(a, b) for a, b in zip(keys, second.groups[path], strict=True) if OPAQUE not in (a, b)]
        if twice not in path:
            puzzle.conditions += [compare(exp.EQ, a, b) for a, b in pairs]
        elif path[-1] is twice and pairs:
            puzzle.conditions.append(any_of(*(compare(exp.NEQ, a, b) for a, b in pairs)))
    return puzzle


def _is_read(relation: Relation, writes: list[Write]) -> bool:
    return all(relation is not plan.target for plan in writes)
