from concurrent.futures import ThreadPoolExecutor

import pytest

from counterfoil.errors import Conflict, Forbidden, Invalid, NotFound
from tests.service import QUERY


def test_sql_is_kept_byte_for_byte(shop):
    sql = "\ufeff-- 订单 \r\nSELECT  'a;%s:x\\' AS v\t\r\nFROM orders ;\n\n"

    revision = shop.author.artifacts.create(shop.name, "odd", sql)

    assert shop.author.artifacts.revision(revision.artifact).sql == sql


def test_of_several_changes_to_one_base_one_wins_and_none_is_lost(shop):
    artifact = shop.author.artifacts.create(shop.name, "totals", QUERY).artifact
    texts = [f"{QUERY} -- {number}" for number in range(6)]

    def revise(sql):
        return shop.author.http.post(f"/v1/artifacts/{artifact}/revisions", json={"base": 1, "sql": sql}).status_code

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(revise, texts)) == [201, *[409] * 5]
    kept = [
        shop.author.artifacts.revision(artifact).sql,
        *(draft.sql for draft in shop.author.artifacts.drafts(artifact)),
    ]
    assert sorted(kept) == texts


def test_a_repeated_request_adds_one_revision(shop):
    artifact = shop.author.artifacts.create(shop.name, "totals", QUERY).artifact

    twice = [shop.author.artifacts.revise(artifact, 1, edits=[("SUM", "MAX")], idempotency_key="k") for _ in range(2)]

    assert twice[0] == twice[1]
    assert [item.revision for item in shop.author.artifacts.history(artifact)] == [2, 1]


def test_a_stale_base_is_a_conflict_and_an_ambiguous_edit_is_refused(shop):
    artifact = shop.author.artifacts.create(shop.name, "totals", QUERY).artifact
    shop.author.artifacts.revise(artifact, 1, edits=[("SUM", "MAX")])

    with pytest.raises(Conflict, match="now at revision 2"):
        shop.author.artifacts.revise(artifact, 1, edits=[("SUM", "MIN")])
    with pytest.raises(Invalid, match="more than once"):
        shop.author.artifacts.revise(artifact, 2, edits=[("day", "month")])


def test_an_artifact_is_visible_to_those_granted_all_its_tables(shop):
    joined = shop.author.artifacts.create(shop.name, "joined", "SELECT sku FROM orders JOIN items USING (order_id)")
    opaque = shop.author.artifacts.create(shop.name, "opaque", "SELEC salary FROM salaries")
    both, one = shop.user("viewer"), shop.user(tables=["orders"])

    assert [item.id for item in both.artifacts.search(source=shop.name)] == [joined.artifact]
    assert list(one.artifacts.search(source=shop.name)) == []
    assert shop.admin.artifacts.get(opaque.artifact).name == "opaque"
    with pytest.raises(NotFound):
        one.artifacts.revision(joined.artifact, 1)
    with pytest.raises(Forbidden):
        both.artifacts.revise(joined.artifact, 1, sql=QUERY)


def test_an_old_revision_on_an_ungranted_table_stays_hidden(shop):
    artifact = shop.admin.artifacts.create(shop.name, "pay", "SELECT salary FROM salaries").artifact
    shop.admin.artifacts.revise(artifact, 1, sql=QUERY)

    assert shop.author.artifacts.revision(artifact).revision == 2
    with pytest.raises(NotFound):
        shop.author.artifacts.revision(artifact, 1)
    with pytest.raises(Conflict, match=r"make the change to that$"):
        shop.author.artifacts.revise(artifact, 1, edits=[("salary FROM", "1 FROM")])


def test_an_ungranted_table_is_an_unknown_table(shop):
    def report(table):
        return str(shop.author.artifacts.create(shop.name, "probe", f"SELECT 1 FROM {table}").report).replace(
            table, "?"
        )

    assert report("salaries") == report("salarium")


def test_search_takes_wildcards_as_text(shop):
    shop.author.artifacts.create(shop.name, "净收入", QUERY)

    assert [item.name for item in shop.author.artifacts.search("收入 sum", source=shop.name)] == ["净收入"]
    assert list(shop.author.artifacts.search("%", source=shop.name)) == []


@pytest.mark.parametrize("change", [{"edits": [("MAX", "MIN")]}, {"sql": QUERY.replace("SUM", "MAX")}])
@pytest.mark.parametrize("base", [1, 3])
def test_any_base_but_the_newest_is_a_conflict(shop, base, change):
    artifact = shop.author.artifacts.create(shop.name, "totals", QUERY).artifact
    shop.author.artifacts.revise(artifact, 1, edits=[("SUM", "MAX")])

    with pytest.raises(Conflict):
        shop.author.artifacts.revise(artifact, base, **change)


def test_a_colleagues_report_tells_an_author_nothing_of_an_ungranted_table(shop):
    artifact = shop.author.artifacts.create(shop.name, "probe", "SELECT * FROM salaries").artifact
    shop.admin.artifacts.check(artifact)
    shop.admin.artifacts.revise(artifact, 1, sql="SELECT s.* FROM salaries s")

    seen = [shop.author.artifacts.revision(artifact, 1), shop.author.artifacts.check(artifact, 2)]

    assert "employee" not in str(seen)
    assert not shop.admin.artifacts.revision(artifact, 2).report.failed
