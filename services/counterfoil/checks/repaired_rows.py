"""Show a trap on a few rows: those on which the SQL and its repaired version give different results."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import timedelta
from itertools import chain, islice, permutations

from sqlglot import exp

from counterfoil.checks.examples.matching import as_rows, between
from counterfoil.checks.examples.model import RESULT
from counterfoil.checks.examples.outcomes import shown
from counterfoil.checks.rerun_effect import arbitrary_columns
from counterfoil.connectors.scratch.database import scratch
from counterfoil.connectors.scratch.protocol import Failed, ScratchResult
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.findings import Counterexample
from counterfoil.sql.logic.repairs import Repair, replaced, with_replacement
from counterfoil.sql.logic.syntax import bare, conjuncts
from counterfoil.sql.logic.wording import quoted
from counterfoil.sql.rows.generate import Rows, generate_rows
from counterfoil.sql.rows.trials import rows_for_every_table, trials
from counterfoil.sql.translation.program import ScratchProgram, run_time
from counterfoil.sql.translation.semantics import translation_note
from counterfoil.sql.translation.translate import translate

MAX_TRIALS = 8


def show_repair(bound: Bound, repair: Repair) -> Counterexample | None:
    """Raises `Invalid`."""
    repaired = with_replacement(bound, repair.node, repair.replacement)
    now = run_time(bound.script.bizdate) + timedelta(days=repair.days_late)
    programs = translate(bound, now=now), translate(repaired, now=now)
    ignored = {name for table in programs[0].targets for name in arbitrary_columns(table, bound)}
    for rows in _candidates(bound, repaired, repair, programs[0]):
        try:
            actual, wanted = (_outcome(bound, program, rows) for program in programs)
        except Failed as error:
            if error.cause == "limit":
                raise
            continue
        for name in actual:
            if between(name, actual[name], wanted[name], ignored):
                return _described(bound, repair, rows, name, actual[name], wanted[name], ignored)
    return None


def _candidates(bound: Bound, repaired: Bound, repair: Repair, program: ScratchProgram) -> Iterator[Rows]:
    """Each set of rows is tried on an empty target first, because that is easier to follow."""
    targets = {table.qualified_name for table in program.targets}
    for rows in filter(None, _generated(bound, repaired, repair)):
        sources = {name: own for name, own in rows.items() if name not in targets}
        yield from [sources] if sources == rows else [sources, rows]
    # A row that an earlier run loaded has since changed to NULL, or from it.
    versions = [trial.rows for trial in islice(trials(bound), 2)] if targets else []
    for before, after in permutations(versions, 2):
        yield after | {name: as_rows(result) for name, result in _outcome(bound, program, before).items()}


def _generated(bound: Bound, repaired: Bound, repair: Repair) -> Iterator[Rows | None]:
    """The likeliest come first: for a condition, rows of which one version is true and the other is not."""
    if repair.row_hint:
        yield generate_rows(with_replacement(bound, repair.node, repair.row_hint))
    if test := _condition_around(repair.node):
        mended = replaced(test, repair.node, repair.replacement)
        for true, other in (mended, test), (test, mended):
            yield generate_rows(with_replacement(bound, test, exp.and_(_not_true(other), true)))
    yield rows_for_every_table(repaired)
    yield from (trial.rows for trial in chain(islice(trials(repaired), MAX_TRIALS), islice(trials(bound), 2)))


def _condition_around(node: exp.Expr) -> exp.Expr | None:
    """The part of a WHERE or an ON, between two of its outermost ANDs, that holds the node."""
    found = None
    holder: exp.Expr | None = node
    while isinstance(holder, exp.Condition) and not isinstance(holder, exp.Query):
        if isinstance(holder, (exp.Predicate, exp.Or, exp.Not)) or (holder is node and isinstance(holder, exp.And)):
            found = holder
        holder = holder.parent
    return found


def _not_true(test: exp.Expr) -> exp.Expr:
    """The negation is pushed down to each comparison, so that the search for rows can meet them one at a time."""
    test = bare(test)
    if isinstance(test, (exp.And, exp.Or)):
        return (exp.or_ if isinstance(test, exp.And) else exp.and_)(*map(_not_true, conjuncts(test, type(test))))
    return exp.Coalesce(this=test.copy(), expressions=[exp.false()]).eq(exp.false())


def _outcome(bound: Bound, program: ScratchProgram, rows: Rows) -> dict[str, ScratchResult]:
    with scratch(bound.script.dialect, program) as database:
        database.load(rows)
        result = database.run(program).result
        return {table.qualified_name: database.read(table) for table in program.targets} or {
            RESULT: result or ScratchResult((), [])
        }


def _described(
    bound: Bound, repair: Repair, rows: Rows, name: str, actual: ScratchResult, wanted: ScratchResult, ignored: set[str]
) -> Counterexample:
    late = f" and run {repair.days_late} days late" if repair.days_late else ""
    label = "the result" if name == RESULT else name
    version = repair.description or f"with {quoted(bound, repair.replacement)}"
    texts = [shown(as_rows(result), len(result.rows)) or "no rows" for result in (actual, wanted)]
    explanation = (
        f"on these rows{translation_note(bound.script.dialect)}{late}, {label} has {texts[0]}; "
        f"{version} it has {texts[1]}"
    )
    proof = Counterexample(rows, explanation)
    # An example always runs on time, and can name a column only if the column has a name of its own.
    if repair.days_late or not all(column.isidentifier() for column in wanted.columns):
        return proof
    expected = [{column: value for column, value in row.items() if column not in ignored} for row in as_rows(wanted)]
    return replace(proof, expected={name: expected})
