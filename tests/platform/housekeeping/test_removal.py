import json

import pytest
import yaml

from counterfoil.errors import Conflict, Forbidden, Invalid, NotFound
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.audit.record import verify_record
from tests.platform.publishing.desk import DAY
from tests.scripted_model import call, finish, save
from tests.service import QUERY, SHOP, configure


def unconfigure(service, name):
    home = service.platform.home
    configured = yaml.safe_load(home.config.read_text())["sources"]
    configure(home, "sources", None, {key: value for key, value in configured.items() if key != name})


def test_a_later_source_of_the_same_name_inherits_nothing(shop, desk):
    admin, name = shop.admin, shop.name
    admin.access.grant(shop.user().name, name, ["customers"], mask={"customers.name": "redact"})
    admin.sources.declare_keys(name, "customers", unique_keys=[["name"]])
    admin.sources.put_document(name, "rules", "Amounts are net.")
    result = admin.http.post(f"/v1/sources/{name}/query", json={"sql": QUERY}).json()["id"]
    command, artifact = shop.ask([save("totals", QUERY), finish()]), desk.create()
    retirement = desk.do("retire")
    unconfigure(shop.service, name)

    removed = admin.sources.remove(name, archive=True)
    assert (removed.kept_as, removed.archived_artifacts, removed.revoked_grants) == (f"{name}@removed-1", 2, 4)
    assert [source for source in admin.sources.list() if source.name.partition("@")[0] == name] == []
    with pytest.raises(NotFound, match="removed source"):
        admin.artifacts.unarchive(artifact)

    admin.sources.create(name, "postgres")
    assert (list(admin.sources.tables(name)), list(admin.sources.documents(name))) == ([], [])
    assert [grant for grant in admin.access.grants() if grant.source == name] == []
    with pytest.raises(NotFound):
        shop.author.sources.get(name)
    admin.sources.import_dump(name, SHOP.encode())
    table = admin.sources.table(name, "customers")
    assert (table.version, table.definition.unique_keys) == (1, ())

    newcomer = shop.user(tables=["*"])
    for path in f"results/{result}", f"artifacts/{artifact}", f"jobs/{desk.job}", f"operations/{retirement.id}":
        assert (newcomer.http.get(f"/v1/{path}").status_code, admin.http.get(f"/v1/{path}").status_code) == (404, 200)
    admin.access.grant(shop.author.name, name, ["*"])
    with pytest.raises(Invalid, match="start another"):
        shop.author.commands.submit(name, "More", conversation=command.conversation)
    assert admin.sources.remove(name).kept_as == f"{name}@removed-2"


def test_only_an_admin_in_person_removes_a_source(shop):
    for user in shop.user("approver"), shop.service.user("admin", agent=True):
        with pytest.raises(Forbidden):
            user.sources.remove(shop.name)
    with pytest.raises(Invalid, match="marks a removed source"):
        shop.admin.sources.create("mine@removed-1", "sqlite")


def test_a_sync_uses_the_source_that_it_writes_to(shop):
    target = shop.admin.sources.create(f"{shop.name}_target", "sqlite").name
    shop.admin.sources.import_dump(target, SHOP.encode())
    sql = f"/* sync\ninto: {target}::customers\nmode: replace\n*/\nSELECT customer_id, name, city FROM customers"
    sync = shop.admin.artifacts.create(shop.name, "copy", sql)
    assert sync.evidence.writes == (f"{target}::customers",)
    with pytest.raises(Conflict, match="artifacts: copy"):
        shop.admin.sources.remove(target)


def test_uploaded_files_and_webhooks_are_uses(shop):
    admin, home = shop.admin, shop.service.platform.home
    name = admin.sources.create(f"{shop.name}_files", "duckdb").name
    admin.http.put(f"/v1/sources/{name}/files/sales.csv", content="n\n1\n").raise_for_status()
    hook = {"url": f"{shop.service.url}/unused", "secret": "secret", "sources": [name]}
    configure(home, "notifications", "hook", hook)
    try:
        with pytest.raises(Conflict, match=r"notifications\.hook\.sources.*uploaded files: sales\.csv"):
            admin.sources.remove(name)
    finally:
        configure(home, "notifications", None, {})
    admin.http.delete(f"/v1/sources/{name}/files/sales.csv").raise_for_status()
    assert admin.sources.remove(name).name == name


def test_the_refusal_names_each_use_and_the_removal_loses_no_record(shop, desk):
    admin, name, store = shop.admin, shop.name, desk.platform.store

    def send(method, path, **content):
        return admin.http.request(method, f"/v1{path}", **content).raise_for_status().json()

    artifact = desk.create()
    ran, waiting = desk.do("run", bizdate=DAY), desk.request("run")
    metrics = "metrics: {paid: {table: orders, expr: SUM(amount), time: day}}"
    send("PUT", f"/sources/{name}/metrics", content=f"{metrics}\ndimensions: {{day: {{table: orders, expr: day}}}}")
    send("POST", f"/sources/{name}/memories", json={"text": "Amounts are net."})
    check = {"metrics": ["paid"], "period": "now", "max": 1}
    send("POST", "/inspections", json={"name": f"{name}_watch", "source": name, "cron": "0 0 29 2 *", "check": check})
    result = send("POST", f"/sources/{name}/query", json={"sql": QUERY, "name": "rows"})["id"]
    report = admin.reports.create(name, "summary", "# Totals\n\n{{ table rows }}").artifact
    conversation = shop.ask([save("totals", QUERY), finish()], user=admin).conversation

    with pytest.raises(Conflict) as refused:
        admin.sources.remove(name)
    uses = f"sources.{name}", waiting.id, desk.job, f"{name}_watch", "load, summary, totals"
    assert [use for use in uses if use not in refused.value.message] == []
    with pytest.raises(Conflict, match="live jobs"):
        admin.sources.remove(name, archive=True)
    assert not admin.artifacts.get(report).archived

    desk.approver.operations.reject(waiting.id)
    desk.do("retire")
    send("DELETE", f"/inspections/{name}_watch")
    unconfigure(shop.service, name)
    before = admin.records.job(desk.job)
    with store.read() as db:
        of_other_tests = list(audit(db))
    admin.sources.remove(name, archive=True)

    admin.http.get(admin.access.sign_in_link())
    pages = [f"/artifacts/{artifact}", f"/artifacts/{report}", f"/jobs/{desk.job}", f"/results/{result}"]
    pages += [f"/approvals/{ran.id}", f"/conversations/{conversation}", f"/conversations/{conversation}/artifacts", "/"]
    assert {page: status for page in pages if (status := admin.http.get(page).status_code) != 200} == {}

    admin.sources.create(name, "sqlite")
    admin.sources.import_dump(name, b"CREATE TABLE orders (other INTEGER)")
    with store.read() as db:
        assert [fault for fault in audit(db) if fault not in of_other_tests] == []
    after = admin.records.job(desk.job)
    assert verify_record(after)[1] == []
    for section in "table_versions", "revisions", "receipts":
        hashes = [[row["sha256"] for row in json.loads(record)[section]] for record in (before, after)]
        assert hashes[0] == hashes[1] != []


def test_a_command_that_waited_for_an_answer_does_not_go_on_in_a_later_source(shop):
    admin = shop.admin
    waiting = shop.ask([call("ask_user", question="Net?")], [save("totals", QUERY), finish()], user=admin)
    unconfigure(shop.service, shop.name)
    admin.sources.remove(shop.name)
    admin.sources.create(shop.name, "sqlite")
    admin.sources.import_dump(shop.name, SHOP.encode())
    ended = admin.commands.answer(waiting.id, "Yes", wait=30)
    assert (ended.status, list(admin.artifacts.search(source=shop.name))) == ("failed", [])
    assert "removed source" in ended.reason
