"""Whether a write can safely run again: on generated rows, run it twice with the same parameters and compare."""

from sqlglot import exp

from counterfoil.checks.clearing import clearing_part
from counterfoil.checks.missing_keys import undeclared_key
from counterfoil.checks.rerun_effect import Effect, effect_of_running
from counterfoil.checks.trials import runnable, trial_finding
from counterfoil.checks.verdicts import Outcome, unchecked
from counterfoil.connectors.scratch.database import Scratch, scratch
from counterfoil.connectors.scratch.pool import processor_seconds
from counterfoil.connectors.scratch.protocol import Failed
from counterfoil.errors import Invalid
from counterfoil.sql.binding.model import Bound, BoundStatement, Write
from counterfoil.sql.findings import Counterexample, Finding
from counterfoil.sql.kinds import is_temporary
from counterfoil.sql.logic.appends import REMEDY
from counterfoil.sql.rows.trials import Trial, trials
from counterfoil.sql.translation.program import ScratchProgram, Untranslatable
from counterfoil.sql.translation.semantics import translation_note

TOTAL_SECONDS = 30
REMEDIES = {
    "uncovered": "make the DELETE, or the MERGE's ON, cover every row that is inserted",
    "nulls": "a NULL key never matches, so filter such rows out or compare keys with IS NOT DISTINCT FROM",
    "duplicates": "reduce the source to one row a key, or declare the key that makes it so",
    "rows": REMEDY,
    "values": "compute the value from the source alone, not from what the table already holds",
    "exists": "drop the table first, or make it temporary",
}


def rerun_safety(bound: Bound, *, thorough: bool = True) -> Outcome:
    """To be joined to the `logic` level. Empty for a script that writes no lasting table."""
    if not _must_write(bound):
        return Outcome()
    try:
        bound, program = runnable(bound)
        return _try(bound, program, thorough) if program.targets else Outcome()
    except Invalid as error:
        return unchecked(f"a rerun could not be tried: {error.message}")


def _try(bound: Bound, program: ScratchProgram, thorough: bool) -> Outcome:
    idle = _must_write(bound)
    clearing = clearing_part(bound, program)
    doubts: list[str] = []
    obstacle, deadline = None, processor_seconds() + TOTAL_SECONDS
    for trial in trials(bound, wants_more=lambda: bool(idle)):
        if processor_seconds() > deadline:
            return unchecked(
                f"a rerun is not proved safe: its trials ran past the limit of {TOTAL_SECONDS} s of processor time"
            )
        with scratch(bound.script.dialect, program) as database:
            try:
                database.load(trial.rows)
                written = database.run(program).written
                idle[:] = [place for place in idle if not (written[place] or _fills(bound.statements[place], database))]
            except (Failed, Untranslatable) as error:
                if isinstance(error, Failed) and error.cause == "limit":
                    raise
                obstacle = obstacle or error.message
                continue
            try:
                effect = effect_of_running(database, bound, program, clearing)
                fault = _changes(effect, trial, bound) if effect else None
            except Failed as error:
                if error.cause != "data" and "already exists" not in error.message:
                    raise
                fault = _fails(error, trial, bound)
        if fault and (doubt := undeclared_key(bound, trial)):
            doubts.append(doubt)
        elif fault:
            return Outcome([fault])
        if not thorough:
            return unchecked("a rerun changes nothing on one set of rows; check it again to try the rest")
    if idle:
        line = bound.statements[idle[0]].statement.line
        cause = (
            f"it fails on the generated rows ({obstacle})"
            if obstacle
            else f"line {line} wrote no rows from generated ones"
        )
        return unchecked(f"a rerun is not proved safe: {cause}")
    proved = f"a second run on generated rows changes nothing{translation_note(bound.script.dialect)}"
    return Outcome(unproved=doubts[:1], proved=proved)


def _must_write(bound: Bound) -> list[int]:
    """The statements that must affect a row before two equal runs mean anything. A DELETE beside them need not."""
    writes = [(position, write) for position, statement in enumerate(bound.statements) for write in statement.writes]
    lasting = [(p, w) for p, w in writes if w.kind != "create" or (w.source and _is_lasting(w, bound))]
    adding = [position for position, write in lasting if write.kind in ("insert", "update", "create")]
    return list(dict.fromkeys(adding or [position for position, write in lasting if write.kind == "delete"]))


def _is_lasting(create: Write, bound: Bound) -> bool:
    name = create.target.node
    is_view = create.node.args.get("kind") == "VIEW"
    return isinstance(name, exp.Table) and not is_view and not is_temporary(create.node, name, bound.script.dialect)


def _fills(statement: BoundStatement, database: Scratch) -> bool:
    """SQLite does not count the rows of a CREATE TABLE AS."""
    created = (write.target.table for write in statement.writes if write.kind == "create")
    return any(table and database.holds(table) and database.read(table).rows for table in created)


def _changes(effect: Effect, trial: Trial, bound: Bound) -> Finding:
    kinds = ("insert", "update") if effect.after > effect.before else ("update", "insert", "delete")
    name = effect.table.qualified_name
    writes = [
        (w.kind, s)
        for s in bound.statements
        for w in s.writes
        if w.target.table and w.target.table.qualified_name == name
    ]
    statement = next((s for kind in kinds for own, s in writes if own == kind), bound.statements[0])
    remedy = REMEDIES.get(trial.theme) or REMEDIES["rows" if effect.after > effect.before else "values"]
    return _finding(f"a second run with the same parameters {effect}", remedy, statement, trial, bound)


def _fails(error: Failed, trial: Trial, bound: Bound) -> Finding:
    statement = next(each for each in bound.statements if each.statement.line == error.line)
    remedy = REMEDIES.get(trial.theme) or REMEDIES["rows"]
    remedy = REMEDIES["exists"] if isinstance(statement.statement.tree, exp.Create) else remedy
    return _finding(
        f"a second run with the same parameters fails: {error.message.rstrip('.')}", remedy, statement, trial, bound
    )


def _finding(fault: str, remedy: str, statement: BoundStatement, trial: Trial, bound: Bound) -> Finding:
    script = bound.script
    values = ", ".join(f"{name} = {value}" for name, value in script.values.items() if f"${{{name}" in script.sql)
    explanation = f"on these rows{translation_note(script.dialect)}{f', with {values}' if values else ''}, {fault}"
    proof = Counterexample(trial.rows, explanation)
    return trial_finding(bound, "not_rerunnable", statement.statement.tree, f"{fault}; {remedy}", proof)
