"""Replays: a run for a day that a target already holds should give back what it holds, but for a few late rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal

from sqlglot import exp

from counterfoil.checks.data.context import Context
from counterfoil.checks.data.days import DAY
from counterfoil.checks.data.differences import Difference, compare, measures
from counterfoil.checks.data.effects import judge_erasure
from counterfoil.checks.data.lateness import looks_late
from counterfoil.checks.data.model import Replay
from counterfoil.checks.data.omissions import Omission, omissions
from counterfoil.checks.data.targets import assignments_to
from counterfoil.checks.data.trial import RunFailed, Trial
from counterfoil.sql.findings import StoredValues
from counterfoil.sql.logic.wording import listed, written
from counterfoil.sql.probes import bounded_count, totals
from counterfoil.sql.rehearsal.load import Load
from counterfoil.wording import counted

DAYS_SEARCHED = 4
"""How far back to look for the day that a rebuilt table was last built for."""
MOST_OMISSIONS = 10
"""Each one that is tried takes a run, so a large day gets only `FEWEST_OMISSIONS`."""
FEWEST_OMISSIONS = 2


@dataclass(frozen=True, slots=True)
class Replayed:
    replay: Replay
    difference: Difference
    written: int
    """How many rows the run wrote. A replay that wrote none shows nothing about the SQL."""

    @property
    def day(self) -> date:
        return date.fromisoformat(self.replay.bizdate)

    @property
    def distance(self) -> float:
        """It goes on growing with the totals once every row differs."""
        sums = [(each.sum_before, each.sum_after) for each in self.replay.target.columns]
        moves = [
            abs(a - b) / (abs(a) + abs(b))
            for a, b in sums
            if isinstance(a, int | float) and isinstance(b, int | float) and a != b
        ]
        return self.difference.rows * (1 + sum(moves))


class History:
    """The replays of one target.

    `main` is what the run just made did to it. That run is itself a replay if its day is the last that the target
    holds. `read` is the most rows that one of its queries took in.
    """

    def __init__(self, context: Context, trial: Trial, main: Difference, read: int) -> None:
        copy = main.copy
        self._context = context
        self._trial = trial
        self._copy = copy
        self._facts = copy.facts
        self._read = read
        self._is_small = read <= context.workspace.options.small_table
        kinds = {write.kind for write in copy.facts.target.writes}
        self._only_inserts = kinds == {"insert"} and not any(write.overwrite for write in copy.facts.target.writes)
        self._merges = "insert" in kinds and not self._facts.periods and not self._facts.replaces_days
        is_replay = self._facts.holds(context.day) and not self._only_inserts
        self._known = self._judged(context.day, main) if is_replay else None

    def replay(self) -> Iterator[Replayed]:
        if last := self._replay_last_day():
            yield self._settled(last)
            if last.replay.verdict != "different" and (earlier := self._replay_day_before(last.day)):
                yield self._settled(earlier)

    @property
    def _replays_single_days(self) -> bool:
        """A large day is not worth the time of more runs."""
        return self._facts.replaces_days and self._is_small and not self._facts.target.is_rebuilt

    def _replay_last_day(self) -> Replayed | None:
        """A table seldom says which bizdate it was last loaded for, so likely days are tried, and the best counts."""
        days, is_dated = self._likely_days()
        tried = [self._known] if self._known else []
        for day in days:
            if tried and (tried[-1].replay.verdict == "same" or (is_dated and tried[-1].replay.verdict != "different")):
                break
            if all(each.day != day for each in tried):
                tried.append(self._run(day))
        # A later day that the target does not hold yet only adds rows, and says nothing of those that it does hold.
        alike = [each for each in tried if not self._adds_a_day(each)] or tried[:1]
        best = min(alike, key=lambda each: (each.replay.verdict == "different", each.difference.rows))
        if best.replay.verdict == "different" and not is_dated and not self._has_passed_closest(tried):
            return None
        if best.replay.verdict == "same" and self._merges and not self._only_inserts:
            return self._restored(best)
        return best

    def _replay_day_before(self, last: date) -> Replayed | None:
        """It shows whether a run spares the days after its own."""
        load, column, day = self._context.load, self._facts.day, last - DAY
        if not (column and self._replays_single_days):
            return None
        replayed = self._run(day)
        own = column.format.between(load.name(column.name), day, day, load.dialect)
        count = self._context.workspace.count
        held, given = (
            count(f"SELECT COUNT(*) FROM {rows} WHERE {own}") for rows in (self._copy.before.table, self._copy.name)
        )
        # A window of several days would take back what later runs added, so only a load of one day is compared.
        return replayed if held and replayed.written <= given else None

    def _settled(self, replayed: Replayed) -> Replayed:
        """Looks for another cause of what seems to be late rows, and reports."""
        if replayed.replay.verdict == "late_rows" and (self._is_shifted(replayed) or self._is_explained(replayed)):
            return replace(replayed, replay=replace(replayed.replay, verdict="different"))
        self._report(replayed)
        return replayed

    def _likely_days(self) -> tuple[list[date], bool]:
        day, column = self._context.day, self._facts.day
        if column and column.latest and column.follows_bizdate:
            # A load may write the day before its bizdate, or the month that the bizdate is in.
            later = [each for each in (column.latest + DAY, day - DAY) if column.latest < each <= day]
            return [column.latest, *later], True
        return [day - back * DAY for back in range(DAYS_SEARCHED)], False

    def _adds_a_day(self, replayed: Replayed) -> bool:
        load, column = self._context.load, self._facts.day
        if not (column and column.latest):
            return False
        later = f"{load.name(column.name)} >= {column.format.literal(column.latest + DAY, load.dialect)}"
        return bool(self._context.workspace.count(bounded_count(f"{replayed.difference.new_rows} AS n", 1, later)))

    def _has_passed_closest(self, tried: list[Replayed]) -> bool:
        """While each earlier day comes closer, the table may simply be older than the search went."""
        distances = [each.distance for each in tried]
        return self._facts.target.is_rebuilt and min(distances[:-1]) <= distances[-1]

    def _run(self, day: date, load: Load | None = None, *, afresh: bool = False) -> Replayed:
        """A load that only adds what is missing would add nothing, so the day's rows are first taken out."""
        trial, copy = self._trial, self._copy
        trial.restart()
        last_day = self._last_day() if afresh or self._only_inserts else None
        trial.play(day, load=load, without=(copy, last_day) if last_day else None)
        return self._judged(
            day, compare(self._context.workspace, self._context.load, copy, copy.before, trial.rows_of(copy))
        )

    def _last_day(self) -> str | None:
        """The condition for the rows of the last day. Rows with other constants than this load's are another load's."""
        load, column = self._context.load, self._facts.day
        if not (column and column.latest and column.follows_bizdate) or self._facts.periods:
            return None
        tests = [column.format.between(load.name(column.name), column.latest, column.latest, load.dialect)]
        for each in self._facts.compared:
            values = [assigned.value.origin.expression for assigned in assignments_to(self._facts.target, each.name)]
            constants = [value for value in values if isinstance(value, exp.Literal) and not load.depends_on_day(value)]
            if values and len(constants) == len(values):
                tests.append(f"{load.name(each.name)} IN ({', '.join(written(load.bound, one) for one in constants)})")
        return " AND ".join(tests)

    def _restored(self, replayed: Replayed) -> Replayed:
        """An upsert that overlooks rows leaves them as they are, so it shows only once they have been taken out."""
        if not self._last_day():
            return replayed
        afresh = self._run(replayed.day, afresh=True)
        # What an update would have kept from earlier days is gone too, so only the keys are judged.
        is_incomplete = self._facts.key and afresh.difference.removed and afresh.replay.verdict == "different"
        return afresh if is_incomplete else replayed

    def _judged(self, day: date, difference: Difference) -> Replayed:
        rows = self._trial.written_to(self._copy)
        verdict: Literal["same", "late_rows", "different"] = "same"
        if difference.rows:
            verdict = "late_rows" if looks_late(difference, rows, self._read) else "different"
            if not self._facts.target.is_rebuilt or self._facts.holds(day):
                judge_erasure(replace(self._context, day=day), difference)
        return Replayed(Replay(day.isoformat(), verdict, difference.report()), difference, rows)

    def _is_shifted(self, replayed: Replayed) -> bool:
        """Running totals move little from day to day, so those of the day before could pass for late rows."""
        load, column = self._context.load, self._facts.day
        summed = [load.name(name) for name in measures(load, self._copy)]
        if not (column and column.is_loaded_by_day and summed):
            return False

        def totals_of(rows: str | None, day: date) -> Sequence[object]:
            test = column.format.between(load.name(column.name), day, day, load.dialect)
            return self._context.workspace.row(totals(f"(SELECT * FROM {rows} AS d WHERE {test})", (), summed))

        real, day = self._facts.target.real, replayed.day
        if self._trial.played != [day]:
            self._run(day)
        if not totals_of(self._copy.name, day) == totals_of(real, day - DAY) != totals_of(real, day):
            return False
        message = f"{self._describe(replayed)}; its totals are those that the table holds for the day before"
        self._context.findings.risk("history_differs", self._facts.target.node, message, "check where the window ends")
        return True

    def _is_explained(self, replayed: Replayed) -> bool:
        """A few more rows may be late ones, or a kind that earlier loads left out. Leaving it out tells which."""
        context = self._context
        most = MOST_OMISSIONS if self._is_small else FEWEST_OMISSIONS
        for omission in omissions(context)[:most]:
            try:
                without = self._run(replayed.day, omission.applied(context))
            except RunFailed:
                continue
            # An upsert also comes out the same when it writes less, so it must still write all the other rows.
            if without.difference.rows or without.written < max(replayed.written - replayed.difference.rows, 1):
                continue
            if self._is_coincidence(omission, replayed.day):
                continue
            message = (
                f"{self._describe(replayed)}; it comes out the same without the rows of {omission.table.name} "
                f"that have one value of {omission.column}"
            )
            suggestion = f"filter by {omission.column}, as the days already loaded were"
            values = StoredValues(near=(omission.value.strip("'"),))
            context.findings.risk("history_differs", omission.relation.node, message, suggestion, values)
            return True
        return False

    def _is_coincidence(self, omission: Omission, day: date) -> bool:
        """Two or three late rows may share a value by chance. Then another day holds rows that have it."""
        last = self._facts.day and self._facts.day.latest
        if not (last and self._replays_single_days):
            return False
        other = last if day < last else day - DAY
        with_all, without = self._run(other), self._run(other, omission.applied(self._context))
        return without.difference.rows > with_all.difference.rows

    def _report(self, replayed: Replayed) -> None:
        node, findings = self._facts.target.node, self._context.findings
        if replayed.replay.verdict == "late_rows":
            findings.note("late_rows", node, f"{self._describe(replayed)}, as a few late rows would")
        elif replayed.replay.verdict == "different":
            suggestion = "load the day as the earlier ones were loaded; if the change is meant, reload those too"
            findings.risk("history_differs", node, self._describe(replayed), suggestion)

    def _describe(self, replayed: Replayed) -> str:
        change = replayed.replay.target
        pairs = [(old, new) for old, new in replayed.difference.pairs(100) if old and new]
        columns = [each.name for each in change.columns if any(old[each.name] != new[each.name] for old, new in pairs)]
        effects = [f"adds {counted(change.added, 'row')}"] if change.added else []
        effects += [f"loses {counted(change.removed, 'row')}"] if change.removed else []
        effects += [f"changes {listed(columns)} in {counted(change.changed, 'row')}"] if change.changed else []
        return f"{change.table} already holds {replayed.day}, and a run for that day {' and '.join(effects)}"
