import pytest
import sqlalchemy as sa

from counterfoil.connectors.results.rows import Rows
from counterfoil.errors import Conflict, Forbidden, Invalid, NotFound
from counterfoil.platform.receipts import receipts
from counterfoil.platform.results import pruning
from counterfoil.platform.results.integrity import results_match_their_receipts
from counterfoil.platform.results.models import Derived
from counterfoil.platform.results.saving import save_result
from counterfoil.platform.results.tables import results
from tests.service import LOAD, configure

NAMES = "SELECT name FROM customers"


def protected(shop, **hidden):
    user = shop.user()
    shop.admin.access.grant(user.name, shop.name, [], **hidden)
    return user


def test_a_query_leaves_a_result_and_a_receipt_that_the_audit_holds_together(shop):
    sql = "SELECT day, SUM(amount) AS total FROM orders GROUP BY day"
    answer = shop.author.http.post(f"/v1/sources/{shop.name}/query", json={"sql": sql}).json()
    assert (answer["columns"], answer["truncated"]) == (["day", "total"], False)
    assert answer["rows"] == [["2024-03-01", 30], ["2024-03-02", 5]]
    assert shop.author.queries.export(answer["id"]) == b"day,total\r\n2024-03-01,30\r\n2024-03-02,5\r\n"
    assert [item.id for item in shop.author.queries.results(shop.name)] == [answer["id"]]
    with pytest.raises(NotFound, match='no table "salaries"'):
        shop.author.queries.run(shop.name, "SELECT * FROM salaries")

    with shop.service.platform.store.engine.connect() as db:
        own = sa.select(receipts.c["kind", "version", "evidence"]).filter_by(user=shop.author.name).order_by("id")
        assert db.execute(own).all() == [("query", 2, sql), ("failed_query", None, "SELECT * FROM salaries")]
        assert not list(results_match_their_receipts(db))
        db.execute(results.update().filter_by(id=answer["id"]).values(rows="[]"))
        assert len(list(results_match_their_receipts(db))) == 1
        db.rollback()


def test_a_result_is_seen_only_by_those_who_could_have_read_its_data(shop):
    readers = {
        "plain": shop.author,
        "hash": protected(shop, mask={"customers.name": "hash"}),
        "redact": protected(shop, mask={"Customers.NAME": "redact"}),
        "north": protected(shop, rows={"customers": "city = 'north'"}),
        "south": protected(shop, rows={"customers": "city = 'south'"}),
    }
    made = {name: reader.queries.run(shop.name, NAMES) for name, reader in readers.items()}
    assert [made[name].rows for name in ("plain", "redact", "north", "south")] == [
        [["first"]],
        [[None]],
        [["first"]],
        [],
    ]
    assert made["hash"].rows == readers["hash"].queries.run(shop.name, NAMES).rows != [["first"]]

    platform = shop.service.platform
    admin = platform.authenticator.authenticate(shop.admin.token)
    with platform.store.write() as db:
        origin = Derived("join", {}, (made["hash"].id, made["redact"].id))
        made["derived"] = save_result(db, admin, None, shop.name, "both", Rows.of(["n"], [(1,)]), origin)

    def seen_by(reader):
        return {name for name, result in made.items() if reader.http.get(f"/v1/results/{result.id}").is_success}

    assert {name: seen_by(reader) for name, reader in readers.items()} == {
        "plain": set(made),
        "hash": {"hash", "redact", "derived"},
        "redact": {"redact"},
        "north": {"north"},
        "south": {"south"},
    }
    assert seen_by(shop.user(tables=["orders"])) == set()
    shop.admin.access.grant(shop.author.name, shop.name, [], mask={"customers.name": "redact"})
    assert seen_by(shop.author) == {"redact"}


def test_a_mask_or_filter_that_would_hide_nothing_is_refused(shop):
    for hidden in (
        {"mask": {"customers.nmae": "hash"}},
        {"mask": {"customer.name": "hash"}},
        {"mask": {"name": "hash"}},
        {"rows": {"customers": "town = 'north'"}},
        {"rows": {"customers": "1 = 0) OR (1 = 1"}},
        {"rows": {"customers": "1 = 0 UNION SELECT 1"}},
    ):
        with pytest.raises(Invalid):
            shop.admin.access.grant(shop.author.name, shop.name, ["*"], **hidden)


def test_rows_reach_a_model_only_where_the_operator_allows_it(shop):
    agent = shop.service.user("author", name=shop.author.name, agent=True)
    stored = shop.author.queries.run(shop.name, NAMES).id

    def told():
        calls = [{"source": shop.name, "name": "n", "sql": sql} for sql in (NAMES, quoting)]
        return [shop.author.tools.call("run_query", arguments).text for arguments in calls]

    quoting = "SELECT json_extract('{}', name) FROM customers"
    assert ["first" in text for text in told()] == [False, False]
    assert "1 row. Columns: name text" in told()[0]
    for attempt in agent.queries.result, agent.queries.export, lambda _: agent.queries.run(shop.name, NAMES):
        with pytest.raises(Forbidden, match="rows_to_models"):
            attempt(stored)

    settings = {"dialect": "sqlite", "url": f"sqlite:///{shop.warehouse}", "rows_to_models": True, "query_rows": 2}
    configure(shop.service.platform.home, "sources", shop.name, settings)
    assert ["first" in text for text in told()] == [True, True]
    assert agent.queries.run(shop.name, "SELECT * FROM orders").truncated


def test_no_job_reads_what_is_hidden_from_its_owner(shop):
    shop.admin.sources.import_dump(shop.name, b"CREATE VIEW new_sales AS SELECT day, amount FROM orders")
    masked = protected(shop, mask={"orders.amount": "redact"})

    def create(user, job, sql):
        revision = user.artifacts.create(shop.name, job, sql)
        body = {"action": "create", "job": f"{shop.name}_{job}", "artifact": revision.artifact}
        return user.http.post("/v1/operations?wait=30", json=body).json()

    assert create(masked, "direct", LOAD)["code"] == "protected_table"
    assert create(masked, "viewed", LOAD.replace("FROM orders", "FROM new_sales"))["code"] == "protected_table"

    calling = "INSERT INTO daily (day, total) VALUES ('2024-03-01', peek_at_it(1))"
    assert "peek_at_it() is not known to be built in" in create(masked, "calling", calling)["detail"]

    assert create(shop.author, "of_view", LOAD.replace("FROM orders", "FROM new_sales"))["status"] == "succeeded"
    assert masked.http.get(f"/v1/jobs/{shop.name}_of_view").status_code == 404
    assert create(shop.author, "load", LOAD)["status"] == "succeeded"
    assert masked.http.get(f"/v1/jobs/{shop.name}_load").status_code == 404
    run = shop.author.http.post("/v1/operations", json={"action": "run", "job": f"{shop.name}_load"}).json()
    shop.admin.access.grant(shop.author.name, shop.name, [], rows={"orders": "amount < 10"})
    shop.admin.http.post(f"/v1/operations/{run['id']}/approve", json={})
    ended = shop.admin.http.get(f"/v1/operations/{run['id']}?wait=30")
    assert ended.json()["status"] in ("failed", "void")
    assert "masks or row filters hide part of orders" in ended.text


def test_accepting_a_definition_opens_no_system_catalog(shop):
    user = shop.user(write=["*"])
    revision = user.artifacts.create(shop.name, "peek", "CREATE TABLE pragma_table_list (name TEXT)")
    with pytest.raises(Conflict, match="named like a system catalog"):
        user.artifacts.accept(revision.artifact, revision.revision)


def test_a_users_oldest_results_go_unless_something_rests_on_them(shop, monkeypatch):
    platform = shop.service.platform
    cited, used, oldest, newest = (shop.author.queries.run(shop.name, NAMES, name="names").id for _ in range(4))
    report = {"source": shop.name, "name": "note", "text": f"# Names\n\n{{{{{cited}.name}}}}"}
    shop.author.http.post("/v1/reports", json=report).raise_for_status()
    with platform.store.write() as db:
        admin = platform.authenticator.actor(db, "admin")
        save_result(db, admin, None, shop.name, "n", Rows.of(["n"], [(1,)]), Derived("count", {}, (used,)))
        db.execute(results.update().filter_by(user=shop.author.name).values(size=pruning.KEPT_BYTES))

    def kept():
        pruning.prune(platform.store)
        return {item.id for item in shop.author.queries.results(shop.name)}

    assert kept() == {cited, used, oldest, newest}
    monkeypatch.setattr(pruning, "GRACE", -pruning.GRACE)
    assert kept() == {cited, used, newest}


def test_an_uploaded_table_is_masked_and_takes_no_guesses(shop):
    source, user = f"{shop.name}_files", shop.author
    address = f"/v1/sources/{source}/files/cards.csv"
    shop.admin.sources.create(source, "duckdb")
    shop.admin.http.put(address, content=b"code,amount\n007,1.50\n008,2.25\n").raise_for_status()
    floors = address.replace("cards", "floors")
    shop.admin.http.put(floors, content=b"least\n2\n").raise_for_status()
    hidden = {"mask": {"cards.code": "hash"}, "rows": {"cards": "amount > (SELECT least FROM floors)"}}
    shop.admin.access.grant(user.name, source, [], write=["*"], **hidden)

    [[code, amount]] = user.queries.run(source, "SELECT * FROM cards").rows
    assert (len(code), amount) == (64, "2.25")
    assert user.http.put(address, content=b"code,amount\n008,9.00\n").json()["code"] == "protected_table"
    assert "could widen it" in user.http.put(floors, content=b"least\n0\n").json()["detail"]
    assert user.http.delete(address).json()["code"] == "protected_table"

    shop.admin.http.delete(address).raise_for_status()
    shop.admin.http.put(address, content=b"code,amount\n007,1.50\n", params={"table": "renamed"}).raise_for_status()
    seen_whole = shop.admin.queries.run(source, "SELECT * FROM renamed")
    assert user.http.get(f"/v1/results/{seen_whole.id}").status_code == 404
    with pytest.raises(Forbidden, match="may be its new name"):
        user.queries.run(source, "SELECT * FROM renamed")
