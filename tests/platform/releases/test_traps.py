"""Changes that look harmless, and would lose rows, show hidden ones or fill the wrong column."""

import pytest

from counterfoil.errors import Conflict, Forbidden
from tests.platform.releases.mart import ALL_DAYS, RENAME_AMOUNT, kept_payments
from tests.platform.releases.test_definitions import apply

SWAP = ";".join(
    f"ALTER TABLE places RENAME COLUMN {old} TO {new}" for old, new in (("lat", "x"), ("lon", "lat"), ("x", "lon"))
)
EVENTS = "CREATE TABLE events (id INTEGER, at TIMESTAMP) PARTITION BY RANGE (at)"
PARTITION = "CREATE TABLE own_events PARTITION OF events FOR VALUES FROM ('2024-01-01') TO ('2025-01-01')"


def released_on(mart_on, engine, *statements):
    mart = mart_on(engine)
    for statement in statements:
        mart.database.run(statement)
    mart.admin.sources.refresh(mart.source)
    mart.release(ALL_DAYS)
    return mart


@pytest.mark.parametrize(
    "protection", [{"mask": {"fct_payment.amount": "redact"}}, {"rows": {"fct_payment": "amount < 5"}}]
)
def test_a_column_that_a_mask_or_a_filter_names_is_not_renamed(mart_on, protection):
    mart = released_on(mart_on, "sqlite")
    mart.admin.access.grant(mart.service.user("viewer").name, mart.source, ["fct_payment"], **protection)
    mart.edit(RENAME_AMOUNT)
    assert "names fct_payment.amount, and would not follow" in mart.plan(exits=1)["blocked"][0]


def test_an_alter_is_not_repeated_after_its_table_has_changed(mart_on):
    mart = released_on(mart_on, "sqlite", "CREATE TABLE places (lat INT, lon INT)", "INSERT INTO places VALUES (2, 48)")
    mart.write({"swap.sql": SWAP})
    mart.release()
    mart.database.run("CREATE INDEX by_lat ON places (lat)")
    assert mart.plan()["steps"] == []
    with pytest.raises(Conflict, match="applied before"):
        apply(mart, SWAP)
    assert mart.rows("SELECT lat, lon FROM places") == [(48, 2)]


def test_a_rename_is_reverted_after_other_changes(mart_on):
    mart = released_on(mart_on, "sqlite")
    mart.edit(RENAME_AMOUNT)
    mart.release()
    mart.edit({"tables/fct_payment.sql": ("(pay_day);", "(pay_day, customer_id);")})
    mart.release()
    mart.git("revert", "--no-edit", "HEAD~")
    assert mart.release().concerns == ()
    assert mart.rows("SELECT payment_id, amount FROM fct_payment") == [(p[0], p[3]) for p in kept_payments()]


def test_a_load_may_not_go_by_an_order_that_postgresql_does_not_have(mart_on):
    mart = released_on(mart_on, "postgres")
    mart.edit(
        {
            "tables/agg_country.sql": ("  revenue", "  payments NUMERIC,\n  revenue"),
            "loads/agg_country.sql": (" (pay_day, country, revenue)", "", "SUM(", "COUNT(*), SUM("),
        }
    )
    assert "in another order than its file, and line 2" in mart.plan(exits=1)["blocked"][0]
    mart.edit({"loads/agg_country.sql": ("INTO agg_country", "INTO agg_country (pay_day, country, payments, revenue)")})
    mart.release(ALL_DAYS)
    mart.require_right_totals()


def test_a_partition_needs_a_write_grant_on_its_table_and_follows_that_table(mart_on):
    mart = released_on(mart_on, "postgres", EVENTS)
    author, mart.author = mart.author, mart.service.user("author")
    mart.admin.access.grant(mart.author.name, mart.source, ["events"], write=["own_*"])
    with pytest.raises(Forbidden, match="events"):
        apply(mart, PARTITION, confirm=["engine"])
    mart.author = author
    mart.write({"events.sql": EVENTS, "own_events.sql": PARTITION})
    mart.release("--confirm engine")
    mart.edit({"events.sql": ("at TIMESTAMP", "at TIMESTAMP, kind TEXT")})
    mart.release()
    partition = mart.author.sources.table(mart.source, "own_events").definition
    assert (partition.columns[-1].name, partition.inherits) == ("kind", ("public.events",))
    mart.edit({"own_events.sql": ("2025", "2026")})
    assert "with the bound FOR VALUES" in mart.plan(exits=1)["blocked"][0]


def test_a_change_that_mysql_refuses_is_known_to_have_changed_nothing(mart_on):
    mart = released_on(mart_on, "mysql")
    mart.edit({"tables/fct_payment.sql": ("  PRIMARY KEY", "  UNIQUE (customer_id),\n  PRIMARY KEY")})
    done = mart.approve(mart.request())
    assert (done.status, "Duplicate entry" in done.reason) == ("failed", True)
    assert not mart.author.jobs.get(mart.fct).paused


def test_a_table_that_a_sequence_numbers_can_be_changed_on_duckdb(mart_on):
    numbered = "CREATE TABLE notes (id INTEGER DEFAULT nextval('numbers'){})"
    mart = released_on(mart_on, "duckdb", "CREATE SEQUENCE numbers", numbered.format(""))
    mart.write({"notes.sql": numbered.format(", note TEXT")})
    assert mart.release().concerns == ()
    assert mart.rows("SELECT id, note FROM notes") == []
