"""One rehearsal, from choosing its day to its last run."""

from dataclasses import replace
from datetime import date

from counterfoil.checks.data.days import choose_day
from counterfoil.checks.data.differences import compare
from counterfoil.checks.data.failures import report_failure
from counterfoil.checks.data.findings import Findings
from counterfoil.checks.data.model import Rehearsal, RowCount
from counterfoil.checks.data.steps import count_steps
from counterfoil.checks.data.targets import study
from counterfoil.checks.data.trial import RunFailed, Trial
from counterfoil.checks.data.workspace import Workspace
from counterfoil.sql.binding.model import BoundStatement
from counterfoil.sql.rehearsal.load import Load
from counterfoil.sql.rehearsal.row_sources import row_sources


class Rehearser:
    """What it has measured stays readable if the time runs out."""

    def __init__(self, load: Load, other: Load | None, findings: Findings) -> None:
        self._load = load
        self._findings = findings
        self.measured: Rehearsal | None = None
        self.proved = ""

    def rehearse(self, workspace: Workspace) -> None:
        load, today = self._load, workspace.today
        day: date = workspace.options.bizdate or choose_day(workspace, load, today)
        trial = Trial(workspace, load, [study(workspace, load, target, today) for target in load.targets])
        steps: dict[int, list[RowCount]] = {}

        def observe(statement: BoundStatement) -> None:
            for source in row_sources(load, statement, day):
                with self._findings.measuring(f"the joins and filters at line {statement.statement.line}"):
                    steps[id(source.scope)] = [step.report(source) for step in count_steps(workspace, source).steps]

        try:
            trial.play(day, observe)
        except RunFailed as failure:
            report_failure(self._findings, failure)
            return
        self.measured = Rehearsal(day.isoformat(), steps=tuple(step for each in steps.values() for step in each))
        changes = (compare(workspace, load, copy, copy.before, trial.rows_of(copy)) for copy in trial.copies)
        self.measured = replace(self.measured, targets=tuple(change.report() for change in changes))
        self.proved = f"it ran on the real rows of {day}"
