"""Turn a counterexample into an example, which fails on the faulty SQL and passes once that is mended."""

from collections.abc import Iterator, Mapping
from datetime import date

from counterfoil.checks.examples.cells import canonical, plain
from counterfoil.checks.examples.model import RESULT, Example, ExampleRun
from counterfoil.connectors.scratch.database import run_on
from counterfoil.connectors.scratch.protocol import Failed, ScratchResult
from counterfoil.errors import Invalid
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.findings import Counterexample, Row
from counterfoil.sql.parameters import Parameter, parameter_names
from counterfoil.sql.planner import derive_plan
from counterfoil.sql.rows.samples import with_samples
from counterfoil.sql.script import parse_script
from counterfoil.sql.translation.translate import translate

NAMES = {"not_rerunnable": "a rerun changes nothing", "fan_out": "no row is counted twice"}


def example_from(
    counterexample: Counterexample,
    code: str,
    sql: str,
    catalog: Catalog,
    *,
    name: str | None = None,
    parameters: Mapping[str, Parameter] | None = None,
) -> Example:
    """`code` is the finding's, and the rest is what it was checked with. Raises `Invalid`."""
    if code not in NAMES and counterexample.expected is None:
        raise Invalid(
            "no_example", f"a counterexample for {code} does not say what is right; write the example by hand"
        )
    bound = with_samples(bind(parse_script(sql, catalog.dialect, parameters), catalog))
    used = parameter_names(sql, catalog.dialect) - {"bizdate"}
    values = {key: str(value) if isinstance(value, date) else value for key, value in bound.script.values.items()}
    proof: dict[str, object]
    if counterexample.expected is not None:
        runs = tuple(ExampleRun(bizdate=date.fromisoformat(day)) for day in counterexample.days)
        proof = {"expect": counterexample.expected, "runs": runs}
    elif code == "not_rerunnable":
        proof = {"runs": (ExampleRun(), ExampleRun(unchanged=True))}
    else:
        proof = {"expect": _counted_once(counterexample, bound)}
    return Example.model_validate(
        {
            "name": name or NAMES.get(code, f"no {code}"),
            "description": counterexample.explanation,
            "bizdate": values["bizdate"],
            "parameters": {key: values[key] for key in sorted(used)},
            "given": counterexample.rows,
            **proof,
        }
    )


def _counted_once(counterexample: Counterexample, bound: Bound) -> dict[str, list[Row]]:
    """Without the row that multiplies the others, even the faulty SQL gives the right figures."""
    inflated = run_on(bound, counterexample.rows)
    outputs = {output.name.casefold(): output for output in derive_plan(bound).columns}
    candidates = []
    for table, single in _without_one_row(counterexample, bound):
        if len(single.rows) != len(inflated.rows):
            continue
        changed = [place for place in range(len(single.columns)) if _column(single, place) != _column(inflated, place)]
        sources = {p: o.sources if (o := outputs.get(single.columns[p].casefold())) else () for p in changed}
        # A figure that is drawn from the removed row is right to change.
        unrelated = [p for p in changed if sources[p] and not any(s.startswith(f"{table}.") for s in sources[p])]
        if changed:
            candidates.append((not unrelated, unrelated or changed, single))
    if not candidates:
        raise Invalid("no_example", "these rows do not show what the right figure is; write the example by hand")
    _, places, single = min(candidates, key=lambda candidate: candidate[0])
    names = {p: single.columns[p] if single.columns[p].isidentifier() else str(p + 1) for p in places}
    program = translate(bound)
    is_query = any(statement.columns is not None for statement in program.statements)
    label = RESULT if is_query else program.targets[-1].qualified_name
    return {label: [{name: plain(row[place]) for place, name in names.items()} for row in single.rows]}


def _without_one_row(counterexample: Counterexample, bound: Bound) -> Iterator[tuple[str, ScratchResult]]:
    for table, rows in counterexample.rows.items():
        for place in reversed(range(len(rows))) if len(rows) > 1 else ():
            try:
                yield table, run_on(bound, {**counterexample.rows, table: rows[:place] + rows[place + 1 :]})
            except Failed:
                continue


def _column(result: ScratchResult, place: int) -> list[str]:
    return sorted(str(canonical(row[place])) for row in result.rows)
