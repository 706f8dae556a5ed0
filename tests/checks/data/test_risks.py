"""Each wrong load is a right one with one slip. All run on every engine."""

import pytest

from tests.checks.data.market import DAILY, FACTS, HELD, LAST_SALES, LOADS, TIER_HISTORY, found

FRESH = "DELETE FROM fresh WHERE sold = ${bizdate};\nINSERT INTO fresh (sold, label, cents, shop_id)\n"
BY_COUNTRY = (
    f"{FRESH}SELECT s.sold, p.country, SUM(s.cents), MIN(s.shop_id) FROM sales s JOIN shops p ON p.shop_id = s.shop_id"
    " WHERE s.sold = ${bizdate} AND s.status = 'paid' GROUP BY s.sold, p.country"
)
REFUNDS = (
    "DELETE FROM fresh WHERE sold BETWEEN ${bizdate-3} AND ${bizdate};\n"
    "INSERT INTO fresh (sold, cents) SELECT refunded, SUM(cents)"
    " FROM (SELECT DISTINCT refund_id, refunded, cents FROM refunds"
    " WHERE refunded BETWEEN ${bizdate-3} AND ${bizdate}) r GROUP BY refunded"
)
ONLY_NEW = (
    "INSERT INTO fresh (sold, label) SELECT DISTINCT sold, label"
    " FROM (SELECT sold, status AS label FROM sales WHERE sold = ${bizdate}) s"
    " WHERE NOT EXISTS (SELECT 1 FROM fresh f WHERE f.sold = s.sold AND f.label = s.label)"
)
ON_SHOP = "JOIN shops p ON p.shop_id = s.shop_id"

RIGHT = {
    **LOADS,
    "a new table": BY_COUNTRY,
    "a window as long as rows are late": REFUNDS,
    "an optional join": BY_COUNTRY.replace(ON_SHOP, f"{ON_SHOP} LEFT JOIN buyers b ON b.buyer_id = s.buyer_id"),
    "a join that filters": BY_COUNTRY.replace(ON_SHOP, f"{ON_SHOP} AND p.country = 'Spain'"),
    "a join by USING": BY_COUNTRY.replace(ON_SHOP, "JOIN shops p USING (shop_id)"),
    "a join by comma": BY_COUNTRY.replace(f" {ON_SHOP} WHERE", ", shops p WHERE p.shop_id = s.shop_id AND"),
    "parent first": BY_COUNTRY.replace("sales s JOIN shops p", "shops p JOIN sales s"),
    "one tag of several": BY_COUNTRY.replace(
        " WHERE s.", " JOIN shop_tags t ON t.shop_id = s.shop_id WHERE t.tag = 'mall' AND s."
    ),
    "a rare event": BY_COUNTRY.replace("s.status = 'paid'", "s.sale_id = 5"),
    "a day as text": BY_COUNTRY.replace("s.sold = ${bizdate}", "s.dt = '${bizdate:%Y%m%d}'"),
    "a staging table": "CREATE TEMPORARY TABLE picked AS SELECT * FROM sales WHERE sold = ${bizdate};\n"
    + DAILY.replace("FROM sales", "FROM picked"),
    "a day that a CTE passes on, when the inputs lack it": BY_COUNTRY.replace(
        "SELECT s.sold", "WITH run AS (SELECT ${bizdate+9} AS day) SELECT s.sold"
    ).replace(" WHERE s.sold = ${bizdate}", " JOIN run ON run.day = s.sold WHERE s.cents > 0"),
    "a query": "SELECT status, SUM(cents) AS cents FROM sales GROUP BY status ORDER BY 2 DESC",
}
WRONG = {
    "another case": (BY_COUNTRY, "'paid'", "'payed'", "value_not_found"),
    "an exclusion that excludes nothing": (BY_COUNTRY, "= 'paid'", "<> 'canceled'", "value_not_found"),
    "a day in another format": (BY_COUNTRY, "s.sold = ${bizdate}", "s.dt = '${bizdate}'", "format_not_found"),
    "filters that never meet": (BY_COUNTRY, "s.status = 'paid'", "s.cents > 5000", "empty_result"),
    "keys that never match": (BY_COUNTRY, "p.shop_id = s.shop_id", "p.code = s.channel", "join_matches_nothing"),
    "guests lost": (BY_COUNTRY, ON_SHOP, f"{ON_SHOP} JOIN buyers b ON b.buyer_id = s.buyer_id", "join_loses_rows"),
    "two tags": (BY_COUNTRY, ON_SHOP, f"{ON_SHOP} JOIN shop_tags t ON t.shop_id = s.shop_id", "join_repeats_rows"),
    "rows delivered twice": (REFUNDS, "DISTINCT ", "", "repeated_input"),
    "NULL in a sum": (BY_COUNTRY, "SUM(s.cents)", "SUM(s.cents + s.tip)", "null_drops_amounts"),
    "NULL in a comparison": (BY_COUNTRY, "s.status = 'paid'", "s.channel <> 'till'", "null_drops_rows"),
    "a CHECK": (BY_COUNTRY, "SUM(s.cents)", "-SUM(s.cents)", "broken_constraint"),
    "a foreign key": (BY_COUNTRY, "MIN(s.shop_id)", "MAX(s.sale_id)", "broken_constraint"),
    "a declared key": (DAILY, "GROUP BY sold, shop_id", "GROUP BY sold, shop_id, channel", "broken_key"),
    "a key that the target holds": (
        LAST_SALES,
        "WHERE buyer_id IN",
        "WHERE sold = ${bizdate} AND buyer_id IN",
        "broken_key",
    ),
    "an observed key": (FACTS, ON_SHOP, f"{ON_SHOP} LEFT JOIN shop_tags t ON t.shop_id = s.shop_id", "broken_key"),
    "a column of NULLs": (FACTS, "p.country", "CASE WHEN p.shop_id > 9 THEN p.country END", "column_turns_null"),
    "a wide delete": (DAILY, "sold = ${bizdate};", "sold >= ${bizdate-2};", "erases_other_days"),
    "an open-ended delete": (DAILY, "sold = ${bizdate};", "sold >= ${bizdate};", "erases_other_days"),
    "a whole table cleared": (DAILY, " WHERE sold = ${bizdate};", ";", "erases_other_days"),
    "a guard that NULL slips past": (ONLY_NEW, "SELECT sold, status", "SELECT sold, channel", "second_run_differs"),
    "a short window": (REFUNDS, "${bizdate-3}", "${bizdate}", "late_rows_missed"),
    "periods that share a day": (TIER_HISTORY, "${bizdate-1}", "${bizdate}", "overlapping_periods"),
    "two current periods": (TIER_HISTORY, ", is_current = 0", "", "overlapping_periods"),
    "other units": (DAILY, "SUM(cents)", "SUM(cents) * 100", "history_differs"),
    "a filter that history has": (DAILY, " AND is_trial = 0", "", "history_differs"),
    "another column, in a load that only adds": (FACTS, "p.country", "p.code", "history_differs"),
    "rows that an upsert overlooks": (
        LAST_SALES,
        "sold = ${bizdate}",
        "sold = ${bizdate} AND shop_id = 2",
        "history_differs",
    ),
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_right_load_passes(market, name):
    report = market.check(RIGHT[name])
    assert report.levels["data"].status == "passed", (report.levels["data"], report.findings)


def test_other_units_are_not_taken_for_late_rows_in_a_target_of_one_row_a_day(small_market):
    sql = DAILY.replace("AND is_trial = 0", "AND shop_id = 2")
    small_market.run("DELETE FROM daily;" + ";".join(small_market.for_day(sql, day) for day in HELD))
    assert found(small_market.check(sql)) == set()
    assert found(small_market.check(sql.replace("SUM(cents)", "SUM(cents) / 100"))) == {"history_differs"}


@pytest.mark.parametrize("name", WRONG)
def test_a_slip_is_a_risk(market, name):
    sql, right, wrong, code = WRONG[name]
    assert right in sql
    if name in ("a foreign key", "a key that the target holds"):
        market.require_declared_keys()
    report = market.check(sql.replace(right, wrong))
    assert code in found(report), (report.levels["data"], report.findings)
    assert report.levels["data"].only_risks, (report.levels["data"], report.findings)


def test_an_append_is_one_risk_and_its_second_run_a_note(market):
    report = market.check(BY_COUNTRY.replace("DELETE FROM fresh WHERE sold = ${bizdate};", ""))
    if market.engine == "clickhouse":  # Its tables may merge rows, so only the rehearsal can tell.
        assert [risk.code for risk in report.risks] == ["second_run_differs"]
        return
    assert [risk.code for risk in report.risks] == ["not_rerunnable"]
    assert "second_run_differs" in found(report, "note")


@pytest.mark.parametrize(
    ("table", "condition"),
    [
        ("tiers_by_day", "t.seen = s.sold"),
        ("tier_history", "s.sold >= t.valid_from AND (t.valid_to IS NULL OR s.sold <= t.valid_to)"),
        ("tier_history", "t.is_current = 1"),
    ],
)
def test_rows_are_lost_in_a_lookup_by_several_columns(small_market, table, condition):
    small_market.run(
        "CREATE TABLE tiers_by_day (seen DATE, buyer_id INT, tier VARCHAR(10), PRIMARY KEY (seen, buyer_id));"
        f"INSERT INTO tiers_by_day SELECT * FROM tiers; DELETE FROM {table} WHERE buyer_id % 3 = 0"
    )
    sql = (
        f"{FRESH}SELECT s.sold, t.tier, s.cents, s.shop_id FROM sales s\n"
        f"JOIN {table} t ON t.buyer_id = s.buyer_id AND {condition} WHERE s.sold = ${{bizdate}}"
    )
    assert found(small_market.check(sql)) == {"join_loses_rows"}
    assert found(small_market.check(sql.replace("\nJOIN", "\nLEFT JOIN"))) == set()
    as_a_list_of_rows_to_keep = sql.replace("t.tier,", "s.status,")
    assert found(small_market.check(as_a_list_of_rows_to_keep)) == set()


def test_late_rows_that_share_a_value_by_chance_are_not_a_missing_filter(small_market):
    small_market.run(
        "INSERT INTO sales SELECT sale_id + 5000, shop_id, buyer_id, status, 'fax', cents, tip, 0, sold, dt"
        " FROM sales WHERE sale_id IN (602, 603)"
    )
    assert found(small_market.check(DAILY)) == {"history_differs"}
    small_market.run("UPDATE sales SET channel = 'fax' WHERE sale_id IN (702, 703)")
    assert found(small_market.check(DAILY)) == set()
