from counterfoil.checks.changes import compare
from counterfoil.checks.changes_model import Change
from counterfoil.checks.check import Options
from counterfoil.checks.examples.model import read_examples
from tests.real_engines import catalog

OLD = "SELECT sold, SUM(amount) AS total\nFROM orders\nWHERE status = 'paid'\nGROUP BY sold"


def changes(new, old=OLD, **options):
    return compare(old, new, catalog("postgres"), Options(**options))


def test_a_changed_expression_shows_in_the_text_the_plan_and_the_rows():
    found = changes(OLD.replace("SUM(amount)", "SUM(amount) * 2"))
    assert "-SELECT sold, SUM(amount) AS total\n+SELECT sold, SUM(amount) * 2 AS total\n" in found.diff
    assert [(change.part, change.name) for change in found.plan] == [("column", "total")]
    (difference,) = found.rows[0].differences
    assert (
        difference.unexpected[0]["total"]
        == 2 * difference.missing[0]["total"]
        == 2 * found.rows[0].given["orders"][0]["amount"]
    )


def test_a_new_join_filter_and_grain_are_named():
    new = """SELECT sold, c.name, SUM(amount) AS total FROM orders o JOIN customers c USING (customer_id)
             WHERE status <> 'void' GROUP BY sold, c.name"""
    plan = changes(new).plan
    assert Change("grain", "grain", "sold", "sold, name") in plan
    assert {change.part for change in plan if change.old is None} == {"input", "column", "join", "filter"}
    assert [change.part for change in plan if change.new is None] == ["filter"]


def test_the_same_meaning_in_other_words_changes_nothing_but_the_text():
    found = changes("select o.sold, sum(o.amount) total from orders o where o.status = 'paid' group by 1")
    assert found.diff
    assert found.compared
    assert (found.plan, found.rows, found.unchecked) == ((), (), ())


def test_a_difference_that_needs_two_rows_is_found():
    assert changes(OLD.replace("SUM", "MAX")).rows


def test_examples_show_what_generated_rows_miss():
    examples = read_examples("{name: odd, given: {orders: [{status: paid, note: x, amount: 4}]}, expect: []}", "f")
    new = OLD.replace("'paid'", "'paid' AND md5(COALESCE(note, '')) <> md5('x')")
    found = changes(new, examples=examples)
    assert found.rows[0].example == "odd"
    assert found.rows[0].differences[0].missing == ({"sold": "2024-03-15", "total": 4},)


def test_writes_are_compared_by_the_tables_that_they_leave():
    load = "INSERT INTO daily SELECT sold, region, amount, now() FROM orders WHERE sold >= ${bizdate-3}"
    (difference,) = changes(load.replace(">=", ">"), load).rows[0].differences
    assert (difference.table, [row["sold"] for row in difference.missing]) == ("daily", ["2024-03-12"])


def test_what_cannot_be_compared_is_said():
    assert "new revision does not pass content" in changes("SELECT FROM WHERE (").unchecked[0]
    untranslatable = changes(OLD.replace("SUM(amount)", "SUM(own_function(amount))"))
    assert (untranslatable.compared, bool(untranslatable.plan)) == (0, True)
    assert "no faithful translation" in untranslatable.unchecked[0]


def test_a_change_to_one_arm_of_a_case_is_found_and_said_to_be_translated():
    old = "SELECT order_id, CASE WHEN region = 'EU' THEN 1 WHEN region = 'US' THEN 2 ELSE 3 END AS zone FROM orders"
    found = changes(old.replace("THEN 2", "THEN 4"), old)
    assert found.rows[0].given["orders"][0]["region"] == "US"
    assert found.translated
