"""The `examples` level: people's rows give the results that they expect."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from counterfoil.checks.examples.assertions import why_false
from counterfoil.checks.examples.given import Malformed, nearest, table_named
from counterfoil.checks.examples.matching import NoSuchColumn, against_expected, as_rows
from counterfoil.checks.examples.model import RESULT, Example, ExampleRun
from counterfoil.checks.examples.outcomes import MAX_SHOWN, Difference, ExampleResult, shown
from counterfoil.checks.examples.playing import Player, PreparedRun
from counterfoil.checks.rerun_effect import effect_of_running
from counterfoil.checks.verdicts import Outcome, unchecked
from counterfoil.connectors.scratch.pool import processor_seconds
from counterfoil.connectors.scratch.protocol import Failed, ScratchResult
from counterfoil.errors import Invalid
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.findings import Finding
from counterfoil.sql.translation.semantics import is_translated, translation_note
from counterfoil.wording import counted

TOTAL_SECONDS = 120
Fault = tuple[str, Difference | None]


def examples_level(results: Sequence[ExampleResult], dialect: Dialect) -> Outcome:
    if not results:
        return unchecked("no examples were given")
    failed = [result for result in results if result.status == "failed"]
    findings = [Finding(result.code, "error", "examples", result.reason, result.line) for result in failed]
    how = f", translated from {dialect} to DuckDB" if is_translated(dialect) else ""
    unproved = [result.reason for result in results if result.status == "unchecked"]
    return Outcome(findings, unproved, proved=f"{counted(len(results), 'example')} passed{how}")


def run_examples(bound: Bound, examples: Sequence[Example]) -> tuple[ExampleResult, ...]:
    """One result an example. After one reaches a limit the rest are not run, since each might take as long."""
    player, results = Player(bound), []
    deadline, stopped = processor_seconds() + TOTAL_SECONDS, None
    for example in examples:
        if processor_seconds() > deadline:
            stopped = f"the examples together ran past the limit of {TOTAL_SECONDS} s of processor time"
        try:
            results.append(ExampleResult(example.name, "unchecked", stopped) if stopped else _judge(example, player))
        except Failed as error:
            stopped = f"{example.title} was stopped: {error.message}"
            results.append(ExampleResult(example.name, "unchecked", stopped))
    return tuple(results)


def _judge(example: Example, player: Player) -> ExampleResult:
    dialect = player.bound.script.dialect
    number = 0

    def failure(code: str, cause: str) -> ExampleResult:
        run = max(number, 1) if example.runs else None
        place = f"{example.title}, run {run}" if run else example.title
        how = translation_note(dialect) if code == "example_failed" else ""
        return ExampleResult(example.name, "failed", f"{place}{how}: {cause}", code, run, _last_line(player.bound))

    try:
        with player.stages(example) as stages:
            number = 1
            for stage in stages:
                is_last = bool(example.runs) and number == len(example.runs)
                if fault := next(_faults(stage, (stage.run, example) if is_last else (stage.run,)), None):
                    return replace(failure("example_failed", fault[0]), difference=fault[1])
                number += 1
    except Malformed as error:
        return failure(error.code, error.message)
    except Failed as error:
        if error.cause == "limit":
            raise
        if error.cause == "sql" and is_translated(dialect):
            return ExampleResult(example.name, "unchecked", f"its translation to DuckDB does not run: {error.message}")
        return replace(failure("example_failed", f"the SQL fails on its rows: {error.message}"), line=error.line)
    except Invalid as error:
        return ExampleResult(example.name, "unchecked", f"it cannot run on example rows: {error.message}")
    return ExampleResult(example.name, "passed")


def _faults(stage: PreparedRun, runs: Sequence[ExampleRun]) -> Iterator[Fault]:
    result = None
    if not any(run.unchanged for run in runs):
        result = stage.database.run(stage.program).result
    elif not stage.program.targets:
        raise Malformed("`unchanged` is about the tables that a script writes, and this one writes none")
    elif effect := effect_of_running(stage.database, stage.bound, stage.program):
        yield f"the run should change nothing, but it {effect}", effect.difference
    for run in runs:
        for name, expected in run.expect.items():
            label, actual = _actual(name, stage, result)
            try:
                if difference := against_expected(label, expected, actual, ordered=run.ordered):
                    yield (
                        f"{label} "
                        + difference.described("lacks", "has instead" if difference.missing else "also has"),
                        difference,
                    )
            except NoSuchColumn as error:
                hint = nearest(str(error), actual.columns) or f"; it has {', '.join(actual.columns)}"
                yield f'{label} has no column "{error}"{hint}', None
        for assertion in run.assertions:
            if cause := why_false(assertion, stage, result):
                yield f'"{assertion}" {cause}{_evidence(stage, result)}', None


def _actual(name: str, stage: PreparedRun, result: ScratchResult | None) -> tuple[str, ScratchResult]:
    program = stage.program
    if name == RESULT and result:
        return "the result", result
    if name == RESULT and len(program.targets) != 1:
        written = ", ".join(table.name for table in program.targets) or "none"
        raise Malformed(f"the script has no one result; under `expect`, name each table (it writes {written})")
    used = {table.qualified_name: table for table in (*program.tables, *program.targets)}
    table = program.targets[0] if name == RESULT else table_named(name, stage.bound.catalog, used.values())
    stage.database.define([table])
    return table.qualified_name, stage.database.read(table)


def _evidence(stage: PreparedRun, result: ScratchResult | None) -> str:
    if result is None and len(stage.program.targets) != 1:
        return ""
    label, actual = _actual(RESULT, stage, result)
    first = as_rows(ScratchResult(actual.columns, actual.rows[:MAX_SHOWN]))
    return f"; {label} has {shown(first, len(actual.rows)) or 'no rows'}"


def _last_line(bound: Bound) -> int:
    return bound.statements[-1].statement.line if bound.statements else 1
