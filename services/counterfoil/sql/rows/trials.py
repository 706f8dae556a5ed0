"""Sets of rows that each bring out one way in which a script can go wrong, the plainest first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import Literal

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, Field
from counterfoil.sql.rows.forks import columns_tested, forks, forks_deciding, guard_forks, guards
from counterfoil.sql.rows.generate import MAX_BRANCHES, Goal, Rows, goals, puzzle_for, trace, trace_branches, tracer_for
from counterfoil.sql.rows.puzzle import Puzzle, TooIntricate
from counterfoil.sql.rows.terms import NULL, OPAQUE, UNKNOWN, Term, all_of, evaluate, is_not_true
from counterfoil.sql.rows.tracing import Columns, is_same_table

Theme = Literal["plain", "uncovered", "nulls", "duplicates", "edges", "varied", "forks", "days", "groups"]
FAR = 400
NEARBY_DAYS = (1, -1, -2, -7, -30, -365)
GROUP_SIZE = 12
MAX_FORKS = 32
MIN_FORKS = 4
FORK_TOKENS = 20_000
"""A script's length in tokens, times the number of its forks that are tried, stays under this."""


@dataclass(frozen=True, slots=True)
class Trial:
    theme: Theme
    rows: Rows


def trials(bound: Bound, wants_more: Callable[[], bool] = lambda: False) -> Iterator[Trial]:
    """Built as they are asked for. The last few are long shots, tried while `wants_more` says that rows are lacking."""
    aims = list(goals(bound))
    seen: list[Rows] = []

    def distinct(theme: Theme, puzzles: Iterator[Puzzle]) -> Iterator[Trial]:
        with suppress(TooIntricate, RecursionError):
            for puzzle in puzzles:
                if (rows := puzzle.rows()) is not None and rows not in seen:
                    seen.append(rows)
                    yield Trial(theme, rows)

    yield from distinct("plain", _spread(bound, aims, (0,)))
    yield from distinct("nulls", _spread(bound, aims, (0,), sparse=True))
    yield from distinct("uncovered", (puzzle for aim in aims for puzzle in _uncovered(bound, aim)))
    yield from distinct("duplicates", (puzzle for aim in aims for puzzle in _duplicates(bound, aim)))
    yield from distinct("edges", _spread(bound, aims, (-FAR, FAR)))
    yield from distinct("varied", _spread(bound, aims, (0,), varied=True))
    yield from distinct("forks", _forks_of_all(bound, aims))
    yield from distinct("nulls", _spread(bound, aims, (0,), sparse=True, doubts_everything=True))
    if wants_more():
        yield from distinct("days", _spread(bound, aims, NEARBY_DAYS))
    for aim in aims:
        if wants_more():
            yield from distinct("plain", _spread(bound, [aim], (0,)))
        if wants_more():
            yield from distinct("groups", _large_group(bound, aim))


def rows_for_every_table(bound: Bound) -> Rows | None:
    """One plain row from each table, even those of anti-joins, with no two identifiers alike by chance."""
    with suppress(TooIntricate, RecursionError):
        puzzle = puzzle_for(bound)
        puzzle.separate_ids = True
        for aim in goals(bound):
            tracer = tracer_for(puzzle, bound, aim)
            tracer.crowded = True
            trace(tracer, aim)
        puzzle.solve()
        return puzzle.rows()
    return None


def _spread(
    bound: Bound,
    aims: list[Goal],
    days: tuple[int, ...],
    *,
    sparse: bool = False,
    varied: bool = False,
    doubts_everything: bool = False,
) -> Iterator[Puzzle]:
    """Dates start from these days, and move only as far as the filters make them."""
    puzzle = puzzle_for(bound)
    puzzle.varied, puzzle.doubts_everything = varied, doubts_everything
    # Rows to delete would only clutter a trial that has rows to insert.
    inserts = any(aim.plan and aim.plan.kind != "delete" for aim in aims)
    for aim in aims:
        for offset in () if inserts and aim.plan and isinstance(aim.plan.node, exp.Delete) else days:
            trace_branches(puzzle, bound, aim, offset, sparse)
    puzzle.solve()
    yield puzzle


def _uncovered(bound: Bound, aim: Goal) -> Iterator[Puzzle]:
    """A row that is inserted, and that the script's DELETE or its MERGE's ON would not find again."""
    plan = aim.plan
    if plan is None or plan.kind != "insert":
        return
    finders = [
        (write.target, where.this)
        for statement in bound.statements
        for write in statement.writes
        if isinstance(write.node, exp.Delete) and is_same_table(write.target, plan.target)
        if (where := write.node.args.get("where")) and len(write.scope.relations if write.scope else ()) == 1
        if not where.find(exp.Query)
    ]
    if isinstance(plan.node, exp.When) and plan.scope:
        finders.append((plan.target, plan.scope.node.args["on"]))
    for branch in range(MAX_BRANCHES if finders else 0):
        tracer = tracer_for(puzzle := puzzle_for(bound), bound, aim, branch=branch)
        row, names = trace(tracer, aim)
        found = [tracer.term(condition, {**names, target: _as_columns(row)}, (aim,)) for target, condition in finders]
        puzzle.conditions.append(missed := all_of(*map(is_not_true, found)))
        if puzzle.solve(insist=False) and evaluate(missed) is not UNKNOWN:
            yield puzzle
        if branch + 1 >= tracer.branches:
            return


def _duplicates(bound: Bound, aim: Goal) -> Iterator[Puzzle]:
    """Two source rows that a MERGE would match with the same target row."""
    plan = aim.plan
    if plan is None or plan.kind != "insert" or not isinstance(plan.node, exp.When) or plan.scope is None:
        return
    puzzle = puzzle_for(bound)
    row, _ = trace(first := tracer_for(puzzle, bound, aim), aim)
    _, names = trace(second := tracer_for(puzzle, bound, aim), aim)
    second.require(plan.scope.node.args["on"], {**names, plan.target: _as_columns(row)}, (aim,))
    puzzle.solve()
    if sum(slot in puzzle.slots for tracer in (first, second) for slot in tracer.slots.values()) > len(first.slots):
        yield puzzle


def _forks_of_all(bound: Bound, aims: list[Goal]) -> Iterator[Puzzle]:
    """Each trial runs the whole script, so a long script gets fewer. Its writes take turns, so that each gets some."""
    tokens = sum(len(statement.tokens) for statement in bound.script.statements)
    turns = chain.from_iterable(zip_longest(*(_forked(bound, aim) for aim in aims)))
    return islice(filter(None, turns), max(MIN_FORKS, FORK_TOKENS // tokens))


def _forked(bound: Bound, aim: Goal) -> Iterator[Puzzle]:
    """A row for each way through the goal's expressions, since a fault may lie on only one."""
    tested = columns_tested(bound, aim.plan.target.table) if aim.plan and aim.plan.target.table else None
    left, branch, place, tests = MAX_FORKS, 0, 0, guards(bound.script) if tested is None else []
    while left and (tested is None or (aim.plan and aim.plan.kind == "insert")):
        tracer = tracer_for(puzzle := puzzle_for(bound), bound, aim, branch=branch)
        tracer.measures = False
        written, _ = trace(tracer, aim)
        row: dict[str, Term] = {name.casefold(): term for name, term in written.items()}
        for name, _ in tests:
            if name not in row and (slot := next((each for each in puzzle.slots if each.has(name)), None)):
                row[name] = slot.cell(name)
        if tested is None:
            own = forks(tracer.values, puzzle.conditions)
        else:
            own = forks_deciding([term for name, term in written.items() if name in tested], puzzle.conditions)
        if fork := next(islice(chain(guard_forks(tests, row, puzzle.now), own), place, None), None):
            left, place = left - 1, place + 1
            puzzle.conditions.append(fork)
            if puzzle.solve(insist=False):
                yield puzzle
        elif branch + 1 < min(tracer.branches, MAX_BRANCHES):
            branch, place = branch + 1, 0
        else:
            return


def _large_group(bound: Bound, aim: Goal) -> Iterator[Puzzle]:
    """A large group is needed for HAVING COUNT(*) > n, and for a filter on LAG or LEAD."""
    puzzle = puzzle_for(bound)
    trace(first := tracer_for(puzzle, bound, aim), aim)
    for _ in range(GROUP_SIZE - 1 if first.groups or first.partitions else 0):
        trace(other := tracer_for(puzzle, bound, aim), aim)
        for path, keys in (first.groups | first.partitions).items():
            for left, right in zip(keys, (other.groups | other.partitions)[path], strict=True):
                puzzle.equate(left, right)
    puzzle.solve()
    yield puzzle


def _as_columns(row: dict[str, Term]) -> Columns:
    def column(field: Field) -> Term:
        is_null = field.column is not None and field.column.default is None and not field.column.identity and bool(row)
        return row.get(field.name) or (NULL if is_null else OPAQUE)

    return column
