"""Run two revisions on the same rows: people's examples first, then rows generated for each revision."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from counterfoil.checks.changes_model import Changes, RowChange
from counterfoil.checks.examples.matching import between
from counterfoil.checks.examples.model import RESULT, Example
from counterfoil.checks.examples.playing import Player
from counterfoil.checks.rerun_effect import arbitrary_columns
from counterfoil.connectors.scratch.database import Scratch, scratch
from counterfoil.connectors.scratch.protocol import Failed, ScratchResult
from counterfoil.errors import Invalid
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.rows.generate import Rows, generate_rows
from counterfoil.sql.rows.samples import with_samples
from counterfoil.sql.rows.trials import trials
from counterfoil.sql.translation.program import ScratchProgram
from counterfoil.sql.translation.semantics import is_translated
from counterfoil.sql.translation.translate import translate

MAX_TRIALS = 16
MAX_DOUBLED = 8
MAX_GENERATED_SHOWN = 3
Left = dict[str, ScratchResult] | str
"""What a revision left, by table; or how it failed."""


def changed_rows(old: Bound, new: Bound, examples: Sequence[Example]) -> Changes:
    changes: list[RowChange] = []
    compared, unchecked = 0, []
    ignored = {name for bound in (old, new) for name in _arbitrary(bound)}
    try:
        for name, given, run in _comparisons(old, new, examples):
            if sum(change.example is None for change in changes) >= MAX_GENERATED_SHOWN:
                break
            try:
                before, after = run()
            except Invalid as error:
                if isinstance(error, Failed) and error.cause == "limit":
                    raise
                unchecked.append(error.message)
                continue
            compared += any(r.rows for side in (before, after) if isinstance(side, dict) for r in side.values())
            change = _change(name, given, before, after, ignored)
            if change and (name or all(change.differences != other.differences for other in changes)):
                changes.append(change)
    except Invalid as error:
        unchecked.append(error.message)
    if not compared and not unchecked:
        unchecked.append("neither revision gives any rows from the generated ones; add an example")
    translated = bool(compared or changes) and is_translated(new.script.dialect)
    return Changes("", (), tuple(changes), compared, tuple(dict.fromkeys(unchecked)), translated)


def _comparisons(
    old: Bound, new: Bound, examples: Sequence[Example]
) -> Iterator[tuple[str | None, Rows, Callable[[], list[Left]]]]:
    players = Player(old), Player(new)
    for example in examples:
        yield example.name, {}, partial(_both, [partial(_play, player, example) for player in players])
    revisions = [(bound, translate(bound)) for bound in (with_samples(old), with_samples(new))]
    seen: list[Rows] = []
    for bound, _ in reversed(revisions):
        for rows in _generated(bound):
            if rows and rows not in seen:
                seen.append(rows)
                yield None, rows, partial(_both, [partial(_run, *revision, rows) for revision in revisions])


def _generated(bound: Bound) -> Iterator[Rows | None]:
    yield from (trial.rows for trial in islice(trials(bound), MAX_TRIALS))
    tables = (r for statement in bound.statements for scope in statement.scopes for r in scope.relations if r.table)
    yield from (generate_rows(bound, twice=relation) for relation in islice(tables, MAX_DOUBLED))


def _both(runs: list[Callable[[], Left]]) -> list[Left]:
    left: list[Left] = []
    for run in runs:
        try:
            left.append(run())
        except Failed as error:
            if error.cause != "data":
                raise
            left.append(error.message)
    return left


def _play(player: Player, example: Example) -> Left:
    with player.stages(example) as stages:
        return [_left(stage.database, stage.program) for stage in stages][-1]


def _run(bound: Bound, program: ScratchProgram, rows: Rows) -> Left:
    with scratch(bound.script.dialect, program) as database:
        database.load(rows)
        return _left(database, program)


def _left(database: Scratch, program: ScratchProgram) -> Left:
    result = database.run(program).result
    return {table.qualified_name: database.read(table) for table in program.targets} | (
        {RESULT: result} if result else {}
    )


def _change(name: str | None, given: Rows, before: Left, after: Left, ignored: set[str]) -> RowChange | None:
    if isinstance(before, str) or isinstance(after, str):
        errors = [side if isinstance(side, str) else None for side in (before, after)]
        return None if all(errors) else RowChange(name, given, (), *errors)
    differences = []
    for table in {**before, **after}:
        nothing = ScratchResult((before.get(table) or after[table]).columns, [])
        differences.append(between(table, before.get(table, nothing), after.get(table, nothing), ignored))
    return RowChange(name, given, tuple(filter(None, differences))) if any(differences) else None


def _arbitrary(bound: Bound) -> Iterator[str]:
    for write in (write for statement in bound.statements for write in statement.writes):
        yield from arbitrary_columns(write.target.table, bound) if write.target.table else ()
