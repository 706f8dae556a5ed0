"""One rehearsal: its day, a comparison with another revision, a repeat, and the days beside it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from counterfoil.checks.data.context import Context
from counterfoil.checks.data.days import DAY, choose_day, inputs_hold
from counterfoil.checks.data.differences import Difference, compare
from counterfoil.checks.data.effects import judge_effects, judge_new_nulls, judge_references
from counterfoil.checks.data.failures import report_failure
from counterfoil.checks.data.findings import Findings
from counterfoil.checks.data.flows import Flows
from counterfoil.checks.data.history import History
from counterfoil.checks.data.literals import judge_literals
from counterfoil.checks.data.model import Rehearsal
from counterfoil.checks.data.results import query_result
from counterfoil.checks.data.targets import TargetFacts, study
from counterfoil.checks.data.trial import RunFailed, Trial
from counterfoil.checks.data.upstream import Script, run_upstream
from counterfoil.checks.data.windows import judge_windows
from counterfoil.checks.data.workspace import Workspace
from counterfoil.sql.logic.loads import run_logs
from counterfoil.sql.rehearsal.load import Load
from counterfoil.sql.rehearsal.redirect import Unrehearsable
from counterfoil.sql.rehearsal.stand_ins import StandIns

_FILLS = ("insert", "create")


class Rehearser:
    """What it has measured stays readable if the time runs out."""

    def __init__(
        self, load: Load, other: Load | None, findings: Findings, upstream: Sequence[Script], stand_ins: StandIns
    ) -> None:
        self._upstream = upstream
        self._stand_ins = stand_ins
        self._load = load
        self._other = other
        self._findings = findings
        self._history_agrees = False
        self._found_no_rows = False
        self._histories: list[History] = []
        self._rows_read = 0
        self.measured: Rehearsal | None = None
        self.proved = ""

    def rehearse(self, workspace: Workspace) -> None:
        day = self._follow_upstream(workspace) if self._upstream else workspace.options.bizdate
        load = self._load
        day = day or choose_day(workspace, load, workspace.today)
        context = Context(workspace, load, self._findings, day)
        facts = [study(workspace, load, target, workspace.today) for target in load.targets]
        for each in facts:
            if each.triggers:
                self._findings.unproved.append(
                    f"a copy of {each.target.name} lacks its trigger {each.triggers[0]}, which may change the rows"
                )
        trial = Trial(workspace, load, facts)
        try:
            self._run_day(context, trial)
        except RunFailed as failure:
            report_failure(self._findings, failure, f"the run for {day}" if load.uses_bizdate else "the run")
        if self.measured and self._other:
            self._compare(context, facts, self._other)
        judge_literals(context)
        judge_windows(context)
        if self.measured and trial.copies:
            try:
                self._run_other_days(context, trial)
            except RunFailed as failure:
                run = f"a further run, for {failure.day}," if load.uses_bizdate else "a second run"
                report_failure(self._findings, failure, run)
        when = f"on the real rows of {day}" if load.uses_bizdate else "on today's rows"
        if self._found_no_rows:
            self.proved = f"{when}, it runs but finds no row, so its keys, joins and filters are not proved"
        else:
            self.proved = f"{when}, its keys hold, its joins match and its filters find rows"
            self.proved += ", and it changes only its own slice" if trial.copies else ""
        self.proved += "; a day already loaded comes out the same" if self._history_agrees else ""

    def _follow_upstream(self, workspace: Workspace) -> date | None:
        """Points both revisions at what the upstream loads leave, and returns their day."""
        stand_ins, day = run_upstream(workspace, self._upstream, self._stand_ins)
        self._load = Load(self._load.bound, self._load.trace, self._load.names, stand_ins)
        if other := self._other:
            self._other = Load(other.bound, other.trace, other.names, stand_ins)
        return day

    def _run_day(self, context: Context, trial: Trial) -> None:
        flows = Flows(context)
        trial.play(context.day, flows.observe)
        result = None if trial.copies else query_result(context)
        differences = list(_differences(context, trial))
        changes = tuple(difference.report() for difference in differences)
        self.measured = Rehearsal(context.day.isoformat(), changes, flows.steps, result)
        for difference, change in zip(differences, changes, strict=True):
            judge_effects(context, difference)
            judge_references(context, difference)
            judge_new_nulls(context, difference, change)
        self._rows_read = flows.most_rows
        self._histories = self._histories_of(context, trial, differences)
        fills = [copy for copy in trial.copies if any(write.kind in _FILLS for write in copy.facts.target.writes)]
        wrote_nothing = bool(fills) and not any(map(trial.written_to, trial.copies))
        self._found_no_rows = not result.rows if result else wrote_nothing and not flows.most_rows
        if (result and not result.rows) or any(not trial.written_to(copy) for copy in fills):
            flows.explain_empty_result()

    def _histories_of(self, context: Context, trial: Trial, differences: Sequence[Difference]) -> list[History]:
        """After upstream loads there are none, because those have run for only one day."""
        logs = run_logs(self._load.bound)
        replayable = (each for each in differences if each.facts.can_be_replayed and each.facts.target.name not in logs)
        if not self._load.uses_bizdate or self._upstream:
            return []
        return [History(context, trial, difference, self._rows_read) for difference in replayable]

    def _compare(self, context: Context, facts: list[TargetFacts], other: Load) -> None:
        """Both start from the same slice, which holds every row that either can touch."""
        assert self.measured
        workspace, own = context.workspace, {each.target.name for each in facts}
        more = [study(workspace, other, each, workspace.today) for each in other.targets if each.name not in own]
        if not (facts or more):
            self._findings.note("not_compared", None, "neither revision writes a table, so they were not compared")
            return
        trial = Trial(workspace, self._load, [*facts, *more])
        try:
            theirs = trial.play_both(context.day, other)
        except (RunFailed, Unrehearsable):
            self._findings.note(
                "not_compared", None, "the other revision fails on these rows, so there is no comparison"
            )
            return
        changes = (
            compare(workspace, self._load, copy, before, trial.rows_of(copy)).report()
            for copy, before in zip(trial.copies, theirs, strict=True)
        )
        self.measured = replace(self.measured, against=tuple(changes))

    def _run_other_days(self, context: Context, trial: Trial) -> None:
        day, workspace, load = context.day, context.workspace, self._load
        if self._other:  # The comparison has used the same copies.
            trial.restart()
            trial.play(day)
        has_other_days = load.uses_bizdate and not self._upstream
        has_next = has_other_days and day + DAY < workspace.today and inputs_hold(workspace, load, day + DAY)
        if has_next:
            self._run_following(replace(context, day=day + DAY), trial)
        self._repeat(replace(context, day=day + DAY if has_next else day), trial)
        if self._histories:
            self._replay(context, trial)
        elif has_other_days and not has_next and inputs_hold(workspace, load, day - DAY):
            trial.restart()
            trial.play(day - DAY)
            self._run_following(context, trial)

    def _run_following(self, context: Context, trial: Trial) -> None:
        trial.play(context.day)
        for difference in _differences(context, trial):
            judge_effects(context, difference)

    def _repeat(self, context: Context, trial: Trial) -> None:
        trial.play(context.day)
        logs = run_logs(self._load.bound)
        for difference in _differences(context, trial):
            target = difference.facts.target
            if difference.rows and target.name not in logs:
                counts = f"adds {difference.added:,}, removes {difference.removed:,} and changes {difference.changed:,}"
                message = f"a second run for {context.day} {counts} rows of {target.name}"
                suggestion = "replace the day's rows instead of adding to them, and break every tie in an ordering"
                self._findings.risk("second_run_differs", target.node, message, suggestion)

    def _replay(self, context: Context, trial: Trial) -> None:
        assert self.measured
        if any(target.added for target in self._load.targets):
            # The days that are loaded have nothing in a new column yet, so only the other columns must agree.
            trial = Trial(context.workspace, self._load, [copy.facts.without_added() for copy in trial.copies])
            trial.play(context.day)
            self._histories = self._histories_of(context, trial, list(_differences(context, trial)))
        replayed = [each for history in self._histories for each in history.replay()]
        self.measured = replace(self.measured, replays=tuple(each.replay for each in replayed))
        days = {each.day for each in replayed if each.written}
        self._history_agrees = bool(days) and all(each.replay.verdict == "same" for each in replayed)
        if not (self._history_agrees and self._findings.has_doubts):
            return
        # A doubt is settled only if a day that comes out the same gives rise to it too.
        earlier = Findings(self._load)
        for day in sorted(days):
            on_day = replace(context, day=day, findings=earlier)
            flows = Flows(on_day)
            trial.restart()
            trial.play(day, flows.observe)
            flows.explain_empty_result()
        judge_literals(replace(context, findings=earlier))
        self._findings.excuse(earlier)


def _differences(context: Context, trial: Trial) -> Iterator[Difference]:
    for copy in trial.copies:
        yield compare(context.workspace, context.load, copy, copy.before, trial.rows_of(copy))
