"""A result that is empty although its inputs are not."""

from dataclasses import replace

from counterfoil.checks.data.context import Context
from counterfoil.checks.data.steps import Flow
from counterfoil.sql.logic.syntax import label
from counterfoil.sql.rehearsal.row_sources import RowSource


def judge_emptiness(context: Context, source: RowSource, flow: Flow) -> None:
    """For a script that gave no row: finds where the last rows went, and asks whether that happens on every day.

    Rows that go because the target already has them are as they should be.
    """
    load = context.load
    step = next((each for each in flow.steps if each.rows_in != 0 and each.rows_out == 0), None)
    if step is None or source.is_day_filter(step.node) or load.reads_private(step.node):
        return
    count = (
        source.count_to(step.relation)
        if step.relation
        else max(map(source.count_to, source.used_by(step.node)), default=1)
    )
    if any(load.reads_private(each.node) for each in source.relations[:count]):
        return
    cause = f"the join to {label(step.relation)}" if step.relation else source.quoted(step.node)
    always = replace(source, any_day=True)
    tests = [test for test in always.filters(count) if not load.reads_private(test)]
    any_row = always.query("1 AS one", always.tables(count), always.all_of(tests), limit=1)
    if not source.spans_all_days(count) or context.workspace.count(any_row):
        context.findings.note("empty_result", step.node, f"on {source.day}, no row is left after {cause}")
    else:
        message = f"the result is empty although its inputs are not: no row of any day is left after {cause}"
        context.findings.doubt("empty_result", step.node, message, "check the condition against the stored rows")
