import pytest

from counterfoil.errors import Forbidden, Invalid, NotFound
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.receipts import receipts
from tests.scripted_model import call, finish, save

REGISTRY = """
metrics:
  revenue: {table: orders, expr: SUM(amount), filter: amount > 5, time: day, synonyms: [sales, 收入]}
  order_count: {table: orders, expr: COUNT(*)}
  lines: {table: items, expr: COUNT(*)}
  basket: {expr: revenue / order_count}
  payroll: {table: salaries, expr: SUM(salary)}
  payroll_share: {expr: payroll / revenue}
dimensions:
  day: {table: orders, expr: day}
  city: {table: customers, expr: city, description: Where the customer lives}
"""


@pytest.fixture
def shop(shop):
    shop.admin.metrics.put(shop.name, REGISTRY.encode())
    return shop


def receipts_of(shop, command):
    with shop.service.platform.store.read() as db:
        found = db.execute(receipts.select().filter_by(attempt=command.attempts[-1].id))
        return {(row.kind, row.subject) for row in found}


def test_a_metric_command_is_delivered_with_receipts_and_no_model_call(shop):
    body = {"source": shop.name, "metrics": ["sales", "lines", "basket"], "by": ["city"]}
    answer = shop.author.http.post("/v1/commands?wait=30", json=body)
    command = shop.author.commands.get(answer.json()["id"])

    assert (command.status, command.outcome, command.attempts[0].usage.model_calls) == ("succeeded", "delivered", 0)
    [saved] = command.artifacts
    revision = shop.author.artifacts.revision(saved.id, saved.revision)
    assert shop.rows(revision.sql) == [("north", 30, 3, 10.0)]
    assert {revision.report.levels[level].status for level in ("structure", "logic", "engine")} == {"passed"}
    assert {("read_metric", "revenue"), ("read_table", "items"), ("save", saved.id)} <= receipts_of(shop, command)
    with shop.service.platform.store.read() as db:
        assert list(audit(db)) == []

    filters = [{"dimension": "city", "op": "!=", "value": "x' OR 1 = 1 --"}]
    again = shop.author.metrics.deliver(shop.name, ["revenue"], by=["time"], grain="month", filters=filters)
    assert shop.rows(shop.author.artifacts.revision(again.artifacts[0].id, 1).sql) == [("2024-03-01", 30)]
    for fault in {"text": "and more"}, {"metrics": []}, {"by": ["cty"]}:
        assert shop.author.http.post("/v1/commands", json=body | fault).status_code == 422


def test_the_gate_holds_a_compiled_risk_until_a_person_acknowledges_it(shop):
    change = shop.admin.metrics.put(shop.name, b"metrics: {odd: {table: orders, expr: SUM(DISTINCT amount)}}")

    held = shop.author.metrics.deliver(shop.name, ["odd"])
    passed = shop.author.metrics.deliver(shop.name, ["odd"], acknowledge={"distinct_sum": "It is meant."})

    assert "distinct_sum" in change.warnings[0]
    assert (held.status, "distinct_sum" in held.reason, passed.outcome) == ("failed", True, "delivered")


def test_definitions_are_versioned_checked_and_changed_all_or_nothing(shop):
    metrics = shop.admin.metrics
    assert metrics.put(shop.name, metrics.export(shop.name).encode("utf-16"), replace=True).unchanged == 8
    with pytest.raises(Invalid, match="cannot be told for sure"):
        metrics.put(shop.name, REGISTRY.encode("gbk"))
    assert metrics.put(shop.name, REGISTRY.replace("> 5", "> 6").encode()).updated == ["revenue"]
    assert [each.definition.filter for each in metrics.history(shop.name, "revenue")] == ["amount > 6", "amount > 5"]

    for text, cause in {
        "metrics:\n  ok: {table: orders, expr: MAX(day)}\n  bad: {table: orders, expr: SUM(amout)}": "line 3: .*amount",
        "metrics: {a: {table: orders, expr: ROUND(SUM(amount), 2)}}": "put it in quotes",
        "metrics: {a: {table: orders, exp: COUNT(*)}}": "exp: unknown key",
        "dimensions: {Sales: {table: orders, expr: day}}": "already names the metric revenue",
        "metrics:\n  a:\n    table: orders\n    expr: COUNT(*)\n    filter: !amount": "line 5 .* put it in quotes",
        "metrics: {Net sales: {table: orders}}": "Net_sales.expr: Field required",
        "metrics: {2024: {table: orders, expr: COUNT(*)}}": "a name has a letter",
        "metrics: {}": "defines nothing",
    }.items():
        with pytest.raises(Invalid, match=cause):
            metrics.put(shop.name, text.encode())
    with pytest.raises(Invalid, match="would break the metric basket"):
        metrics.remove(shop.name, "order_count")
    with pytest.raises(Invalid, match="would break the metric revenue"):
        metrics.put(shop.name, b"dimensions: {day: {table: orders, expr: amount}}")
    with pytest.raises(Forbidden):
        shop.author.metrics.put(shop.name, REGISTRY.encode())
    assert len(list(metrics.list(shop.name))) == 8

    shop.admin.sources.import_dump(shop.name, b"CREATE TABLE salaries (employee TEXT PRIMARY KEY, pay INTEGER)")
    assert [each.name for each in metrics.list(shop.name) if each.problem] == ["payroll", "payroll_share"]
    assert metrics.remove(shop.name, "basket").dropped == ["basket"]
    metrics.put(shop.name, b"metrics: {7-day lines: {table: items, expr: COUNT(*)}}")
    assert metrics.deliver(shop.name, ["7-day lines"]).outcome == "delivered"
    assert metrics.remove(shop.name, "7-day lines").dropped == ["7-day lines"]


def test_a_definition_is_unknown_to_whoever_lacks_one_of_its_tables(shop):
    metrics = shop.author.metrics
    assert "basket" in [each.name for each in metrics.list(shop.name)]
    shop.admin.metrics.put(
        shop.name, b"metrics: {lines: {table: salaries, expr: COUNT(*)}, twice: {expr: 2 * revenue}}"
    )
    shop.admin.metrics.put(shop.name, b"metrics: {order_count: {table: salaries, expr: COUNT(*)}}")

    assert [each.name for each in metrics.list(shop.name)] == ["city", "day", "revenue", "twice"]
    assert "salar" not in metrics.export(shop.name)
    with pytest.raises(Invalid, match='no metric "payroll"; choose from revenue, twice'):
        metrics.deliver(shop.name, ["payroll"])
    with pytest.raises(NotFound):
        list(metrics.history(shop.name, "payroll"))
    shop.admin.access.grant(shop.author.name, shop.name, ["salaries"])
    assert metrics.compile(shop.name, ["payroll"]).tables == ["salaries"]


def test_an_agent_is_shown_the_definition_and_sent_back_when_it_departs_from_it(shop):
    wrong = [save("sales", "SELECT SUM(amount) AS sales FROM orders"), finish()]
    right = [save("sales", shop.author.metrics.compile(shop.name, ["revenue"]).sql), finish()]

    command = shop.ask(wrong, [call("compile_metrics", metrics=["sales"])], right, text="上月的收入")

    heard = shop.heard(command)
    assert (command.outcome, command.artifacts[0].revision) == ("delivered", 2)
    assert "Registered metric revenue = SUM(amount) from orders where amount > 5" in heard
    assert "has the risk metric_mismatch" in heard
    assert "SUM(orders.amount) AS revenue" in heard
    assert "payroll" not in heard
    assert "basket" in shop.author.tools.call("search_metrics", {"query": "basket"}).text


def test_a_new_file_cannot_break_the_key_that_a_join_rests_on(service):
    admin = service.user("admin", name="admin")
    admin.sources.create("keyed_files", "duckdb")

    def upload(rows):
        return admin.http.put("/v1/sources/keyed_files/files/customers.csv", content=f"id,city\n{rows}")

    upload("1,north\n")
    admin.sources.declare_keys("keyed_files", "customers", ["id"])

    assert "repeats 1 of its values" in upload("1,north\n1,east\n2,south\n,west\n,west\n").json()["detail"]
