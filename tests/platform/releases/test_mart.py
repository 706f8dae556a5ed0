"""The life of a mart in git, on each engine. Each change is one command and one approval, and leaves `plan` empty."""

import pytest

from tests.platform.releases.mart import ADD_STAFF, ALL_DAYS, COUNTRIES, RENAME_AMOUNT, kept_payments

ENGINES = "postgres", "mysql", pytest.param("mariadb", marks=pytest.mark.heavy), "duckdb", "sqlite"


def live_through_changes(mart):
    payments = kept_payments()
    amounts = sorted((number, amount) for number, _, _, amount, _ in payments)

    def require_same_rows(column):
        assert mart.rows(f"SELECT payment_id, {column} FROM fct_payment") == amounts
        assert mart.rows("SELECT payment_id, amount FROM large_payments") == [row for row in amounts if row[1] > 10]
        expected = sorted((number, COUNTRIES[customer]) for number, customer, *_ in payments)
        assert mart.rows("SELECT payment_id, country FROM by_country") == expected
        mart.require_right_totals()

    built = mart.release(ALL_DAYS)
    assert built.concerns == ()
    assert [part.report.levels["data"].status for part in built.parts if part.job] == ["passed", "passed"]
    aggregate = mart.author.jobs.get(mart.agg)
    assert (aggregate.after, aggregate.paused) == ((mart.fct,), False)
    # Someone else's views, which the folder does not have, stand on the table and on one of the folder's views.
    mart.database.run(
        "CREATE VIEW large_payments AS SELECT payment_id, amount FROM fct_payment WHERE amount > 10",
        "CREATE VIEW by_country AS SELECT payment_id, country, amount FROM country_payments",
    )
    require_same_rows("amount")

    mart.edit(ADD_STAFF)
    added = mart.release(ALL_DAYS)
    assert added.concerns == ()
    assert [change.changed for change in added.review.rehearsal.against] == [sum(p[0] % 4 == 3 for p in payments)]
    assert mart.rows("SELECT payment_id, staff_id FROM fct_payment") == sorted((p[0], p[2]) for p in payments)
    require_same_rows("amount")

    mart.edit(RENAME_AMOUNT)
    assert mart.release().concerns == ()
    require_same_rows("paid")

    mart.git("revert", "--no-edit", "HEAD")
    assert mart.release().concerns == ()
    require_same_rows("amount")

    mart.edit({"tables/fct_payment.sql": ("amount DECIMAL(8,2)", "amount DECIMAL(12,2)")})
    assert mart.release(ALL_DAYS).concerns == ()
    require_same_rows("amount")
    definition = mart.author.sources.table(mart.source, "fct_payment").definition
    assert "(12,2)" in definition.columns[2].type.replace(" ", "")

    mart.edit({name: tuple(reversed(texts)) for name, texts in ADD_STAFF.items()})
    assert mart.plan()["review"]["irreversible"] == ["dropping fct_payment.staff_id destroys its values"]
    assert [concern.code for concern in mart.release(f"{ALL_DAYS} --confirm destroys_data").concerns] == [
        "destroys_data"
    ]
    assert len(mart.database.run("SELECT * FROM fct_payment")[0]) == 4
    require_same_rows("amount")
    assert not mart.author.jobs.get(mart.fct).paused


@pytest.mark.parametrize("engine", ENGINES)
def test_a_mart_is_built_and_its_columns_are_added_renamed_reverted_widened_and_dropped(mart_on, engine):
    live_through_changes(mart_on(engine))
