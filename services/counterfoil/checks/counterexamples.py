"""Show the rules' findings on a few rows. They are attached only after the SQL has run on them and gone wrong."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import partial

from counterfoil.checks.repaired_rows import show_repair
from counterfoil.checks.repeated_keys import show_repeated_key
from counterfoil.connectors.scratch.database import run_on
from counterfoil.connectors.scratch.protocol import Failed
from counterfoil.errors import Invalid
from counterfoil.sql.binding.aggregates import whole_call, window_of
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Counterexample, Finding
from counterfoil.sql.logic.judge import Judgement, judge_logic
from counterfoil.sql.logic.probes import Probe, probe_for
from counterfoil.sql.logic.repeats import Repeat
from counterfoil.sql.logic.scenes import scenes
from counterfoil.sql.logic.syntax import label
from counterfoil.sql.logic.wording import quoted
from counterfoil.sql.rows.generate import Rows
from counterfoil.sql.rows.samples import with_samples
from counterfoil.sql.script import parse_script
from counterfoil.sql.translation.semantics import translation_note

MAX_COUNTEREXAMPLES = 5


def with_counterexamples(bound: Bound, judgement: Judgement) -> tuple[Finding, ...]:
    """The judgement's findings, the first few with rows that show them where such rows were found."""
    try:
        sampled = with_samples(bound)
    except Invalid:
        return judgement.findings
    # A finding's cause points into its own tree, so a script that was parsed again with values is judged again.
    ways = _ways_to_show(sampled, judgement if sampled is bound else judge_logic(sampled))
    findings = [finding for finding, _ in _ways_to_show(bound, judgement)]
    if len(ways) != len(findings):
        return judgement.findings
    shown = {}
    for finding, (_, show) in zip(findings[:MAX_COUNTEREXAMPLES], ways, strict=False):
        with suppress(Invalid):
            shown[finding] = show()
    return tuple(replace(each, counterexample=shown[each]) if each in shown else each for each in judgement.findings)


def _ways_to_show(bound: Bound, judgement: Judgement) -> list[tuple[Finding, Callable[[], Counterexample | None]]]:
    return [
        *((finding, partial(_show, bound, repeat)) for finding, repeat in judgement.repeats),
        *((grain.finding, partial(show_repeated_key, bound, grain)) for grain in judgement.grains),
        *((repair.finding, partial(show_repair, bound, repair)) for repair in judgement.repairs),
    ]


def _show(bound: Bound, repeat: Repeat) -> Counterexample | None:
    if (probe := probe_for(repeat)) is None:
        return None
    for rows in scenes(bound, repeat):
        try:
            if explanation := _observe(bound, repeat, probe, rows):
                return Counterexample(rows, explanation)
        except Invalid as error:
            if not (isinstance(error, Failed) and error.cause == "data"):
                return None  # other rows would not help
    return None


def _observe(bound: Bound, repeat: Repeat, probe: Probe, rows: Rows) -> str | None:
    """What goes wrong on these rows, if anything does."""
    width = len(probe.shown)
    arrivals = Counter(row for row in _run(bound, probe.arrivals, rows) if row[-width] is not None)
    row, times = max(arrivals.items(), key=lambda item: item[1], default=((), 0))
    group, values = row[:-width], row[-width:]
    if times < 2 or times <= _holders(probe, rows, values[0]):
        return None
    how = translation_note(bound.script.dialect)
    described = ", ".join(f"{name} {_text(value)}" for name, value in zip(probe.shown, values, strict=True))
    cause = f"the row of {repeat.origin.name} with {described} is repeated by {label(repeat.culprit.relation)}"
    often = "twice" if times == 2 else f"{times} times"
    if probe.results is None:
        return f"{cause}, so the {repeat.node.key.upper()} matches it {often}{how}"
    run_on(bound, rows)  # the whole script must accept the rows too
    result = next((each[-1] for each in _run(bound, probe.results, rows) if each[:-1] == group), None)
    measure = quoted(bound, window_of(repeat.node) or whole_call(repeat.node))
    return f"{cause}, so {measure} counts it {often} and comes to {_text(result)}{how}"


def _holders(probe: Probe, rows: Rows, amount: object) -> int:
    """How many source rows have this amount, each of which may rightly arrive once."""
    if probe.amount is None:
        return 1
    table, column = probe.amount.table.qualified_name, probe.amount.column.name
    return sum(_text(row.get(column)) == _text(amount) for row in rows.get(table, ()))


def _run(bound: Bound, sql: str, rows: Rows) -> list[tuple[object, ...]]:
    script = parse_script(sql, bound.script.dialect, bound.script.values)
    found = run_on(bind(script, bound.catalog), rows).rows
    return [tuple(str(value) if isinstance(value, (list, dict)) else value for value in row) for row in found]


def _text(value: object) -> str:
    if isinstance(value, (Decimal, float)):
        return f"{value:.6f}".rstrip("0").removesuffix(".")
    return "NULL" if value is None else str(value)
