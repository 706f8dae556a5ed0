"""The `engine` level: the source's engine plans each statement."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from sqlglot import exp

from counterfoil.checks.private_plans import private_plans
from counterfoil.checks.redaction import redacted
from counterfoil.checks.steps import scratch_tables, session_obstacle, step_of
from counterfoil.checks.verdicts import Outcome, unchecked
from counterfoil.connectors.waiting import within
from counterfoil.connectors.warehouses.errors import SqlRefused, Unplanned, WarehouseError
from counterfoil.connectors.warehouses.planning import UNREACHABLE, PlanTarget, choose_planner, timed_out
from counterfoil.connectors.warehouses.protocol import Warehouse
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Finding
from counterfoil.sql.footprint.hazards import is_next_value
from counterfoil.sql.footprint.trace import TableUse, Trace, Traced
from counterfoil.sql.parameters import Rendered, parameter_names
from counterfoil.sql.script import Script, Statement, position

NAMED = re.compile(r"""["'`]([^"'`]+)["'`]|(?:column|table|function|name|named|aggregate|window|sequence):? ([\w.]+)""")


@dataclass(frozen=True, slots=True)
class _Refusal:
    statement: Statement
    message: str
    offset: int


@dataclass(slots=True)
class _Attempt:
    refusal: _Refusal | None = None
    unplanned: list[str] = field(default_factory=list)


def engine_level(bound: Bound, trace: Trace, url: str | None, seconds: float, known: Sequence[Finding]) -> Outcome:
    """`known` are the errors that `structure` found, which are not reported twice."""
    script, footprint = bound.script, trace.footprint
    if not footprint.complete or footprint.unknown:
        return unchecked("no engine sees SQL whose tables are not all known")
    if obstacle := session_obstacle(trace):
        return unchecked(obstacle)
    try:
        engine = choose_planner(script.dialect, url)
    except Unplanned as reason:
        return unchecked(str(reason))
    target = PlanTarget(scratch_tables(trace), seconds, url or "")
    attempt = _attempt(engine, target, bound, trace, unset="(NULL)")
    if refusal := attempt.refusal:
        # A refusal that changes with the stand-in for a parameter is the stand-in's fault.
        if unset := parameter_names(script.sql, script.dialect) - script.values.keys():
            again = _attempt(engine, target, bound, trace, unset="'1'").refusal
            if again is None or again.message != refusal.message:
                return unchecked(f"{engine.name} cannot plan it without a value for {', '.join(sorted(unset))}")
        return _refused(engine, script, trace, refusal, known)
    where = " on empty copies of its tables" if engine.embedded else ""
    proved = f"{engine.name} plans it{where}; its results and its speed are not proved"
    unproved = [f"{engine.name} did not plan it: {why}" for why in attempt.unplanned]
    outage = not engine.embedded and any(why in (UNREACHABLE, str(timed_out(target))) for why in attempt.unplanned)
    return Outcome(unproved=unproved, proved=proved, outage=outage)


def _attempt(engine: Warehouse, target: PlanTarget, bound: Bound, trace: Trace, unset: str) -> _Attempt:
    def run() -> _Attempt:
        return _plan_steps(engine, target, bound, trace, unset)

    try:
        return run() if engine.embedded else within(target.seconds + 1, run)
    except WarehouseError as reason:
        return _Attempt(unplanned=[str(reason)])
    except TimeoutError:
        return _Attempt(unplanned=[str(timed_out(target))])
    except Exception as error:  # a driver's own message may hold the URL
        return _Attempt(unplanned=[f"its driver failed with {type(error).__name__}; check the source's url"])


def _plan_steps(engine: Warehouse, target: PlanTarget, bound: Bound, trace: Trace, unset: str) -> _Attempt:
    attempt = _Attempt()
    missing: set[str] = set()
    with engine.planning.open_planner(target) as plan:
        private = private_plans(engine, bound, trace, plan, unset) if engine.plans_writes else None
        for traced in trace.statements:
            if traced.kind == "transaction":
                continue  # A COMMIT would end the transaction in which a live engine plans.
            step, rendered = step_of(traced, bound.script, unset)
            try:
                if reason := _obstacle(engine, traced, missing, has_twins=private is not None):
                    raise Unplanned(reason)
                if not (private.plan(traced) if private else _restates_trusted_table(traced)):
                    plan(step)
            except SqlRefused as refused:
                offset = _offset(traced.statement, rendered, refused)
                attempt.refusal = _Refusal(traced.statement, refused.message, offset)
                break
            except Unplanned as reason:
                attempt.unplanned.append(str(reason))
                if engine.embedded:
                    break
                missing.update(use.name for use in traced.uses if _is_unmade(use, private is not None))
    return attempt


def _obstacle(engine: Warehouse, traced: Traced, missing: set[str], *, has_twins: bool) -> str | None:
    if engine.embedded:
        if any(map(is_next_value, traced.statement.tree.find_all(exp.Anonymous))) and not traced.only_defines:
            return "the scratch database has no sequences"
        pivots = traced.statement.tree.find_all(exp.Pivot) if "pivot" in traced.statement.text.lower() else ()
        if any(map(_takes_columns_from_rows, pivots)):
            return "a PIVOT without an IN list takes its columns from the rows; list its values"
        return None
    # Under a new table's name, the warehouse may hold another table, for which nobody has asked the grants.
    for use in traced.uses:
        if use.action != "create" and (
            use.name in missing or (use.origin in ("created", "proposed") and not has_twins)
        ):
            return f"{use.name} does not exist there yet"
    return None


def _is_unmade(use: TableUse, has_twins: bool) -> bool:
    """Of a use in a statement that was not planned: later statements would not find the table as it is meant."""
    return (use.action == "create" and not use.table) or (has_twins and use.origin == "proposed")


def _takes_columns_from_rows(pivot: exp.Pivot) -> bool:
    listed = (isinstance(item, exp.In) and item.expressions for item in pivot.expressions)
    return bool(pivot.this) and not pivot.unpivot and not all(listed)


def _restates_trusted_table(traced: Traced) -> bool:
    """`structure` compares such a CREATE with the table, which an engine would only say exists."""
    return traced.only_defines and any(use.action == "create" and use.table for use in traced.uses)


def _refused(engine: Warehouse, script: Script, trace: Trace, refusal: _Refusal, known: Sequence[Finding]) -> Outcome:
    statement = refusal.statement
    first, last = position(script.sql, statement.start), position(script.sql, statement.start + len(statement.text))
    message = refusal.message if engine.embedded else redacted(refusal.message, script, trace)
    message = f"{engine.name} refuses it: {message[:500]}"
    if any(first <= (finding.line, finding.column) <= last for finding in known):
        return Outcome(refused=message)
    untyped = sorted({use.name for use in trace.uses if use.table and not all(c.type for c in use.table.columns)})
    if untyped and engine.plans_need_types and re.search("type|cast|convert", message, re.IGNORECASE):
        return unchecked(f"{engine.name} did not plan it: the types of columns of {', '.join(untyped)} are not known")
    return Outcome([Finding("engine_refused", "error", "engine", message, *position(script.sql, refusal.offset))])


def _offset(statement: Statement, rendered: Rendered, refused: SqlRefused) -> int:
    """Where the engine points, or else the first place of something that its message names."""
    if refused.offset is not None:
        return statement.start + min(rendered.stored_offset(refused.offset), len(statement.text) - 1)
    for quoted, bare in reversed(NAMED.findall(re.sub(r" in '[\w ]+'$", "", refused.message))):
        if found := re.search(rf"(?<!\w){re.escape(quoted or bare)}(?!\w)", statement.text, re.IGNORECASE):
            return statement.start + found.start()
    return statement.start
