"""A trial over days. From an empty target a load runs for one day, for the next, and for the first again.

One property is asked of it: a run may not lose what an earlier run loaded, unless it computes that again. What is lost
may be whole rows, or the earlier rows' share of a total.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property

from counterfoil.checks.examples.matching import as_rows
from counterfoil.checks.examples.outcomes import shown
from counterfoil.checks.trials import runnable, trial_finding
from counterfoil.checks.verdicts import Outcome, unchecked
from counterfoil.connectors.scratch.database import scratch
from counterfoil.connectors.scratch.protocol import Failed
from counterfoil.errors import Invalid
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Counterexample, Finding, Row, Value
from counterfoil.sql.logic.loads import is_purge
from counterfoil.sql.logic.timelines import Timeline, Total, timelines, totals
from counterfoil.sql.logic.wording import listed
from counterfoil.sql.rows.days import a_day_later, oldest_day, rows_of_two_days, rows_with_a_late_one
from counterfoil.sql.rows.domains import as_number
from counterfoil.sql.rows.generate import Rows
from counterfoil.sql.tables import Table
from counterfoil.sql.translation.program import ScratchProgram
from counterfoil.sql.translation.semantics import translation_note
from counterfoil.sql.translation.translate import translate

State = dict[str, list[Row]]
"""What the targets hold after a run."""


@dataclass(frozen=True)
class _Days:
    """The script as each of two days runs it. The second is prepared only if a target needs it."""

    today: Bound
    program: ScratchProgram

    @cached_property
    def oldest(self) -> int:
        return oldest_day(self.today)

    @cached_property
    def tomorrow(self) -> Bound:
        return a_day_later(self.today)

    @cached_property
    def programs(self) -> tuple[ScratchProgram, ScratchProgram]:
        return _without_purges(self.today, self.program), _without_purges(self.tomorrow, translate(self.tomorrow))

    def dates(self, days: Sequence[int]) -> tuple[str, ...]:
        return tuple(str((self.today, self.tomorrow)[day].script.bizdate) for day in days)

    def sources(self, rows: Rows) -> Rows:
        targets = {table.qualified_name for table in self.program.targets}
        return {name: own for name, own in rows.items() if name not in targets}

    def play(self, rows: Rows, days: Sequence[int]) -> list[State]:
        """The state after each run. A run that fails on these rows ends the history."""
        states: list[State] = []
        with scratch(self.today.script.dialect, self.program) as database:
            try:
                database.load(rows)
                for day in days:
                    database.run(self.programs[day])
                    states.append({t.qualified_name: as_rows(database.read(t)) for t in self.program.targets})
            except Failed as error:
                if error.cause == "limit":
                    raise
        return states


def losses_over_days(bound: Bound) -> Outcome:
    """To be joined to the `logic` level. It has at most one finding for each target."""
    if "${" not in bound.script.sql:
        return Outcome()  # Every day's run is then the same, or `depends_on_clock` speaks of it.
    try:
        return Outcome(_losses(_Days(*runnable(bound))))
    except Invalid as error:
        return unchecked(f"a run for the next day could not be tried: {error.message}")


def _losses(days: _Days) -> list[Finding]:
    bound = days.today
    found = dict(_lost_rows(days, list(timelines(bound))))
    for total in totals(bound):
        if total.table not in found and (finding := _lost_share(days, total)):
            found[total.table] = finding
    return list(found.values())


def _without_purges(bound: Bound, program: ScratchProgram) -> ScratchProgram:
    """A DELETE of rows past their retention is meant to lose them."""
    pairs = zip(bound.statements, program.statements, strict=True)
    kept = (replace(own, steps=()) if is_purge(bound, each.statement.tree) else own for each, own in pairs)
    return replace(program, statements=tuple(kept))


def _lost_rows(days: _Days, lines: list[Timeline]) -> Iterator[tuple[Table, Finding]]:
    """Timelines that need the same rows share one history."""
    sharing = defaultdict(list)
    for line in lines:
        sharing[line.is_daily, line.recurring].append(line)
    for own in sharing.values():
        rows = days.sources(_rows_for(days, own[0]))
        history = (0, 1, 0) if any(line.allows_backfill for line in own) else (0, 1)
        states = days.play(rows, history) if rows else []
        for line in own:
            held = [state[line.table.qualified_name] for state in states[: 3 if line.allows_backfill else 2]]
            for run in range(1, len(held)):
                if lost := _missing(held[run - 1], held[run], line.identity):
                    yield line.table, _erases(days, line, rows, history[: run + 1], lost, held[run])
                    break


def _rows_for(days: _Days, line: Timeline) -> Rows:
    if line.recurring is None:
        return rows_of_two_days(days.today, days.tomorrow, days.oldest if line.is_daily else 0) or {}
    generated = rows_with_a_late_one(days.today, days.tomorrow, 0, *line.recurring)
    return generated[0] if generated else {}


def _missing(before: list[Row], after: list[Row], identity: Sequence[str]) -> list[Row]:
    """The rows of `before` that no row of `after` stands for."""
    present = Counter(_identify(row, identity) for row in after)
    return [row for row in before if not present[_identify(row, identity)]]


def _identify(row: Row, identity: Sequence[str]) -> tuple[Value, ...]:
    return tuple(row[name] for name in identity)


def _erases(
    days: _Days, line: Timeline, rows: Rows, history: Sequence[int], lost: list[Row], left: list[Row]
) -> Finding:
    dates, name = days.dates(history), line.table.name
    run = f"running {dates[-1]} again after {dates[-2]}" if len(history) > 2 else f"the run for {dates[-1]}"
    fault = f"{run} erases what the run for {dates[-2]} loaded into {name}, and does not load it again"
    remedy = "delete exactly the days that the INSERT computes"
    if line.removal.kind == "update":
        remedy = f"match rows on the whole key {listed(line.identity)}"
    if not line.allows_backfill:
        remedy += f", or confirm that {name} is not meant to keep earlier days"
    explanation = (
        f"{_setting(days)}, runs for {', '.join(dates)} in turn end with {name} losing {shown(lost, len(lost))}"
    )
    expected = [{column: row[column] for column in line.identity} for row in (*left, *lost)]
    proof = Counterexample(rows, explanation, dates, {line.table.qualified_name: expected})
    return trial_finding(days.today, "erases_history", line.removal.node, f"{fault}; {remedy}", proof)


def _lost_share(days: _Days, total: Total) -> Finding | None:
    """The second run's total is wrong if it is the same without the rows that made the first run's."""
    generated = rows_with_a_late_one(days.today, days.tomorrow, days.oldest, total.insert, total.identity)
    if generated is None:
        return None
    rows, late_rows = map(days.sources, generated)
    states = days.play(rows, (0, 1))
    if len(states) < 2 or not (alone := days.play(late_rows, (1,))):
        return None
    first, second, late = (_amounts(state, total) for state in (*states, *alone))
    group = next((key for key in first if first[key] and late.get(key) and second.get(key) == late[key]), None)
    if group is None:
        return None
    dates, name, whole = days.dates((0, 1)), total.table.name, first[group] + late[group]
    fault = f"a later run replaces a total in {name} with that of its own rows alone"
    remedy = "compute each total that the run touches from all of its rows, and not only from the new ones"
    described = shown([dict(zip(total.identity, group, strict=True))], 1)
    explanation = (
        f"{_setting(days)}, the run for {dates[0]} gives {described} {total.measure} {first[group]:f}, "
        f"and the run for {dates[1]} replaces that with {late[group]:f} where all the rows give {whole:f}"
    )
    amounts = {**second, group: whole}
    expected = [{**dict(zip(total.identity, key, strict=True)), total.measure: f"{n:f}"} for key, n in amounts.items()]
    proof = Counterexample(rows, explanation, dates, {total.table.qualified_name: expected})
    return trial_finding(days.today, "partial_total", total.insert.node, f"{fault}; {remedy}", proof)


def _amounts(state: State, total: Total) -> dict[tuple[Value, ...], Decimal]:
    amounts: dict[tuple[Value, ...], Decimal] = {}
    for row in state[total.table.qualified_name]:
        key = _identify(row, total.identity)
        amounts[key] = amounts.get(key, Decimal(0)) + (as_number(str(row[total.measure])) or 0)
    return amounts


def _setting(days: _Days) -> str:
    return f"on these rows{translation_note(days.today.script.dialect)}, from an empty target"
