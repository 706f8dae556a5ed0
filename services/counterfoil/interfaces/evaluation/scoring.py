"""Run an answer and its gold queries, and give the verdict."""

from collections.abc import Callable
from typing import NamedTuple

from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import CounterfoilError, Invalid, Unavailable
from counterfoil.interfaces.evaluation.matching import holds_gold, ordered_columns
from counterfoil.interfaces.evaluation.models import ModelAnswer, Verdict
from counterfoil.interfaces.evaluation.questions import EvalQuestion
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.script import parse_script


class Score(NamedTuple):
    verdict: Verdict
    reason: str | None = None
    lenient: bool = False


def score(
    question: EvalQuestion,
    answer: ModelAnswer,
    dialect: Dialect,
    run: Callable[[str], Rows],
    run_answer: Callable[[str], Rows] | None = None,
) -> Score:
    """`run` is the guarded query path. `run_answer` gives the rows of an answer that is not a query.

    A database that cannot be reached is raised, since it is nobody's answer.
    """
    golds = {sql: _tried(run, sql) for sql in (question.gold_sql, *(question.gold_alternatives or ()))}
    for number, gold in enumerate(golds.values()):
        if fault := gold if isinstance(gold, str) else gold.truncated and "it has more rows than can be compared":
            return Score("unscorable", f"{f'alternative {number}' if number else 'gold_sql'}: {fault}")
    if answer.sql is None:
        return Score("undelivered", answer.reason)
    if isinstance(rows := _tried(run_answer or run, answer.sql), str):
        return Score("broken", rows)
    accepted = {sql: gold for sql, gold in golds.items() if isinstance(gold, Rows)}
    widths = [
        len(gold.columns)
        for sql, gold in accepted.items()
        if holds_gold(rows, gold, ordered_columns(sql, dialect, len(gold.columns)))
    ]
    if len(rows.columns) in widths:
        return Score("right", lenient=True)
    if widths:
        return Score("wrong", f"extra columns: {len(rows.columns)} in place of {max(widths)}", lenient=True)
    return Score("wrong", _difference(rows, accepted[question.gold_sql]))


def size_of(sql: str, dialect: Dialect) -> int | None:
    """In SQL tokens, so that comments, layout and long names do not count. None if the SQL cannot be read."""
    try:
        return sum(len(statement.tokens) for statement in parse_script(sql, dialect).statements)
    except Invalid:
        return None


def _tried(run: Callable[[str], Rows], sql: str) -> Rows | str:
    try:
        return run(sql)
    except Unavailable:
        raise
    except CounterfoilError as error:
        return error.message


def _difference(rows: Rows, gold: Rows) -> str:
    if rows.truncated or len(rows.rows) != len(gold.rows):
        return f"other rows: {'over ' if rows.truncated else ''}{len(rows.rows)} in place of {len(gold.rows)}"
    if len(rows.columns) < len(gold.columns):
        return f"missing columns: {len(rows.columns)} in place of {len(gold.columns)}"
    return "the same rows in another order" if holds_gold(rows, gold, ()) else "other values"
