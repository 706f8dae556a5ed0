"""Rows for a short history: those that one day's run takes, and those that the next day's does."""

from collections.abc import Collection
from contextlib import suppress
from datetime import date, timedelta

from counterfoil.sql.binding.constants import bound_again
from counterfoil.sql.binding.model import Bound, Write
from counterfoil.sql.rows.domains import as_moment
from counterfoil.sql.rows.generate import Goal, Rows, goals, puzzle_for, trace, trace_branches, tracer_for
from counterfoil.sql.rows.puzzle import TooIntricate
from counterfoil.sql.rows.trials import FAR


def a_day_later(bound: Bound) -> Bound:
    """The script as the next day's run has it, with every date parameter moved. Raises `Invalid`."""
    script = bound.script
    values = {name: v + timedelta(days=1) if isinstance(v, date) else v for name, v in script.values.items()}
    return bound_again(bound, script.sql, values)


def rows_of_two_days(today: Bound, tomorrow: Bound, oldest: int) -> Rows | None:
    """A row for each day's run and one more, `oldest` days from the first day, for the first run."""
    with suppress(TooIntricate, RecursionError):
        puzzle = puzzle_for(today)
        for bound, days in dict.fromkeys([(today, oldest), (today, 0), (tomorrow, 0)]):
            puzzle.now = puzzle_for(bound).now
            for goal in _inserts(bound):
                trace_branches(puzzle, bound, goal, days)
        puzzle.solve()
        return puzzle.rows()
    return None


def rows_with_a_late_one(
    today: Bound, tomorrow: Bound, oldest: int, insert: Write, group: Collection[str]
) -> tuple[Rows, Rows] | None:
    """Rows of one group, of which each day's run takes some; and the same without those of the first day."""
    place = next((at for at, goal in enumerate(_inserts(today)) if goal.plan is insert), None)
    if place is None:
        return None
    with suppress(TooIntricate, RecursionError):
        puzzle = puzzle_for(today)
        first, _ = trace(early := tracer_for(puzzle, today, goal := _inserts(today)[place], oldest), goal)
        # The first row stays on time. Otherwise the search could make it arrive before it happened.
        puzzle.choose()
        for cell in (cell for slot in puzzle.slots for cell in slot.cells.values()):
            cell.variable.is_fixed = as_moment(cell.variable.value) is not None
        puzzle.now = puzzle_for(tomorrow).now
        second, _ = trace(late := tracer_for(puzzle, tomorrow, goal := _inserts(tomorrow)[place]), goal)
        for name in group:
            puzzle.equate(first[name], second[name])
        if puzzle.solve(insist=False) and (rows := puzzle.rows()):
            own = [slot for slot in early.slots.values() if not any(map(slot.is_same_row, late.slots.values()))]
            return rows, puzzle.rows(without=own) or {}
    return None


def _inserts(bound: Bound) -> list[Goal]:
    return [goal for goal in goals(bound) if goal.plan and goal.plan.kind in ("insert", "create")]


def oldest_day(bound: Bound) -> int:
    """How many days from the business date the filters start. Dates that start far back move only to that edge."""
    puzzle = puzzle_for(bound)
    with suppress(TooIntricate, RecursionError):
        for goal in _inserts(bound):
            trace(tracer_for(puzzle, bound, goal, -FAR), goal)
        puzzle.choose()
    moments = (as_moment(cell.variable.value) for slot in puzzle.slots for cell in slot.cells.values())
    days = ((moment.date() - bound.script.bizdate).days for moment in moments if moment)
    return min((day for day in days if -FAR + 1 < day < 0), default=0)
