"""The rows that flow through each query of one run, measured and judged just before its statement runs."""

from counterfoil.checks.data.context import Context
from counterfoil.checks.data.emptiness import judge_emptiness
from counterfoil.checks.data.joins import judge_joins
from counterfoil.checks.data.model import RowCount
from counterfoil.checks.data.nulls import judge_nulls, null_traps
from counterfoil.checks.data.steps import Flow, count_steps
from counterfoil.sql.binding.model import BoundStatement, Scope
from counterfoil.sql.rehearsal.row_sources import RowSource, row_sources


class Flows:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._flows: dict[Scope, tuple[RowSource, Flow]] = {}

    @property
    def steps(self) -> tuple[RowCount, ...]:
        return tuple(step.report(source) for source, flow in self._flows.values() for step in flow.steps)

    @property
    def most_rows(self) -> int:
        """The most rows that passed all the joins and filters of one query."""
        return max((flow.rows or 0 for _, flow in self._flows.values()), default=0)

    def observe(self, statement: BoundStatement) -> None:
        context = self._context
        for source in row_sources(context.load, statement, context.day):
            if source.scope in self._flows and not context.load.reads_private(source.scope.node):
                continue  # The run has begun again with a wider slice, which changes nothing here.
            with context.findings.measuring(f"the joins and filters at line {statement.statement.line}"):
                traps = null_traps(source)
                flow = count_steps(context.workspace, source, [trap.tally for trap in traps])
                self._flows[source.scope] = source, flow
                judge_nulls(context, traps, flow)
                judge_joins(context, source, flow)

    def explain_empty_result(self) -> None:
        for source, flow in self._flows.values():
            with self._context.findings.measuring("why the result is empty"):
                judge_emptiness(self._context, source, flow)
