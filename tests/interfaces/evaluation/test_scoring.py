import sqlite3
from contextlib import closing
from datetime import date, datetime
from decimal import Decimal

import pytest

from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import Invalid, Unavailable
from counterfoil.interfaces.evaluation.comparison import mcnemar
from counterfoil.interfaces.evaluation.matching import holds_gold
from counterfoil.interfaces.evaluation.models import ModelAnswer
from counterfoil.interfaces.evaluation.questions import EvalQuestion
from counterfoil.interfaces.evaluation.scoring import score

TABLE = "CREATE TABLE t (a, b, c); INSERT INTO t VALUES (1, 2, 'x'), (2, 1, 'x'), (3, 3, 'y')"
CASES = {
    "columns in any order, under any name": ("SELECT a, c FROM t", "SELECT c AS k, a FROM t", "right"),
    "rows in any order": ("SELECT a FROM t", "SELECT a FROM t ORDER BY a DESC", "right"),
    "the gold order": ("SELECT a FROM t ORDER BY a", "SELECT a FROM t ORDER BY a DESC", "wrong"),
    "an order by something unselected": ("SELECT a FROM t ORDER BY b", "SELECT a FROM t ORDER BY a", "wrong"),
    "the order of a union": ("SELECT 1 AS n UNION SELECT 2 ORDER BY 1 DESC", "SELECT 1 UNION SELECT 2", "wrong"),
    "ties in any order": ("SELECT a, c FROM t ORDER BY c", "SELECT a, c FROM t ORDER BY c, a DESC", "right"),
    "no inner order": ("SELECT a FROM (SELECT a FROM t ORDER BY a DESC LIMIT 3)", "SELECT a FROM t", "right"),
    "repeated rows": ("SELECT c FROM t", "SELECT IIF(a = 1, 'x', 'y') FROM t", "wrong"),
    "whole rows, not columns alone": ("SELECT a, b FROM t", "SELECT a, a FROM t", "wrong"),
    "one column for only one": ("SELECT a, a FROM t", "SELECT a, c FROM t", "wrong"),
    "a missing column": ("SELECT a, c FROM t", "SELECT a FROM t", "wrong"),
    "close numbers": ("SELECT 1.0 / 3, 2", "SELECT 0.33333334, 2.0000001", "right"),
    "a rounded number": ("SELECT 1.0 / 3", "SELECT 0.33", "wrong"),
    "neighbouring ids": ("SELECT 900000001", "SELECT 900000002", "wrong"),
    "text is no number": ("SELECT 1", "SELECT '1'", "wrong"),
    "null is no zero": ("SELECT NULL", "SELECT 0", "wrong"),
    "no rows": ("SELECT a FROM t WHERE 0", "SELECT b FROM t WHERE 0", "right"),
    "SQL that does not run": ("SELECT a FROM t", "SELECT z FROM t", "broken"),
    "no SQL": ("SELECT a FROM t", None, "undelivered"),
    "gold that does not run": ("SELECT z FROM t", "SELECT a FROM t", "unscorable"),
}


def run(sql):
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            cursor = database.executescript(TABLE).execute(sql)
        except sqlite3.Error as error:
            raise Invalid("query_failed", str(error)) from None
        return Rows.of([column[0] for column in cursor.description], cursor)


def scored(gold, sql, *alternatives, run=run):
    question = EvalQuestion(id="q", db="d", question="?", gold_sql=gold, gold_alternatives=alternatives)
    return score(question, ModelAnswer(sql=sql), "sqlite", run)


@pytest.mark.parametrize(("gold", "sql", "verdict"), CASES.values(), ids=CASES)
def test_rows_decide_the_verdict(gold, sql, verdict):
    found = scored(gold, sql)
    assert (found.verdict, found.lenient) == (verdict, verdict == "right")


def test_extra_columns_count_only_leniently_unless_an_alternative_has_them():
    found = scored("SELECT a FROM t", "SELECT c, a FROM t")
    assert (found.verdict, found.lenient) == ("wrong", True)
    assert scored("SELECT a FROM t", "SELECT c, a FROM t", "SELECT a, c FROM t").verdict == "right"


def test_a_value_is_the_same_in_another_type():
    gold = Rows.of("abc", [(date(2024, 3, 1), Decimal("0.10"), True)])
    assert holds_gold(Rows.of("abc", [(datetime.fromisoformat("2024-03-01T00:00"), 0.1, 1)]), gold, ())
    assert not holds_gold(Rows.of("abc", [(datetime.fromisoformat("2024-03-01T09:00"), 0.1, 1)]), gold, ())


def test_a_database_that_is_down_gives_no_verdict():
    def down(_):
        raise Unavailable("source_unavailable", "it is down")

    with pytest.raises(Unavailable):
        scored("SELECT 1", "SELECT 1", run=down)


@pytest.mark.parametrize(("gained", "lost", "chance"), [(0, 0, 1), (3, 3, 1), (6, 0, 2 / 64), (1, 9, 22 / 1024)])
def test_the_chance_of_a_difference_is_that_of_fair_coins(gained, lost, chance):
    assert mcnemar(gained, lost) == pytest.approx(chance)
