import socket
import sqlite3
import threading
from contextlib import closing

import pytest
import sqlalchemy as sa

from counterfoil.platform.receipts import receipts
from tests.platform.publishing.desk import Desk
from tests.processes import run
from tests.scripted_model import call, finish, save
from tests.service import QUERY, SHOP, configure

DELIVER = [save("totals", QUERY), finish()]
ASK = [call("ask_value", question="Which city?", columns=["customers.City"])]


def prefetched(shop, command):
    return next(e.data for e in shop.author.commands.events(command.id) if e.data.type == "prefetched")


def test_a_kept_profile_is_read_ahead_with_a_receipt_and_no_query(shop):
    shop.author.sources.profile(shop.name, "orders")
    shop.warehouse.unlink()

    command = shop.ask("No.", text="Sum @orders")

    assert prefetched(shop, command).profiled == ["orders"]
    assert "3 rows.\nUnique: order_id." in shop.heard(command)
    with shop.service.platform.store.read() as db:
        own = sa.select(receipts.c.subject).filter_by(user=shop.author.name, kind="read_profile")
        assert db.scalars(own).all() == ["orders", "orders"]


def test_a_slow_warehouse_holds_up_no_request_and_its_profile_can_be_read_later(shop, monkeypatch):
    queries, released = shop.service.platform.queries, threading.Event()
    measure = queries.measure
    monkeypatch.setattr(queries, "measure", lambda *arguments: released.wait(120) and measure(*arguments))

    def after_the_first_call():
        released.set()
        return [call("read_profile", name="orders")]

    command = shop.ask(after_the_first_call, DELIVER, text="Sum @orders")

    assert command.status == "succeeded"
    assert prefetched(shop, command).profiled == []
    assert "Profiles not shown here, for read_profile: orders" in shop.heard(command)
    assert "Profile of orders" in shop.heard(command)


@pytest.mark.parametrize("is_listening", [False, True], ids=["refuses", "never answers"])
def test_the_model_is_called_although_the_warehouse_is_dead(shop, is_listening):
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if is_listening:
            dead.listen()
        name, url = f"{shop.name}_dead", f"postgresql://nobody@127.0.0.1:{dead.getsockname()[1]}/none"
        configure(shop.service.platform.home, "sources", name, {"dialect": "postgres", "url": url})
        shop.admin.sources.create(name, "postgres")
        shop.admin.sources.import_dump(name, SHOP.encode())
        shop.service.model.plays(f"Sum @orders of {name}", [call("ask_user", question="Net?")])

        command = shop.admin.commands.submit(name, f"Sum @orders of {name}", wait=60)

    assert command.question == "Net?"
    assert "CREATE TABLE" in shop.heard(command)
    assert "Profile of" not in shop.heard(command)


def test_a_misspelt_column_goes_back_to_the_model(shop):
    command = shop.ask([call("ask_value", question="Which?", columns=["customers.cty"])], ASK)

    assert 'did you mean "city"' in shop.heard(command)
    assert [(each.table, each.column) for each in command.asked_columns] == [("customers", "city")]


def test_the_command_line_shows_a_profile_and_the_values_to_choose_from(shop, tmp_path):
    def counterfoil(*arguments):
        result = run(tmp_path, *arguments, COUNTERFOIL_URL=shop.service.url, COUNTERFOIL_TOKEN=shop.author.token)
        return result.stdout + result.stderr

    shop.service.model.plays(f"Sum the northern orders of {shop.name}", ASK)

    assert "1, 'first', 'north'" in counterfoil("source", "profile", shop.name, "customers")
    asked = counterfoil("ask", f"Sum the northern orders of {shop.name}")
    assert "customers.city: 'north' (1)" in asked
    assert "With values_to_models" in asked


def test_the_model_is_told_the_allowed_statements_and_which_artifact_is_live(shop):
    desk = Desk(shop, shop.author, shop.user("approver"), f"daily_{shop.name}")
    artifact = desk.save()
    before = shop.heard(shop.ask("No.", text="Explain @load"))
    desk.do("create", artifact=artifact)
    after = shop.heard(shop.ask("No.", text="Explain @load"))

    assert "Saved SQL may hold SELECT, INSERT, UPDATE, DELETE, MERGE" in before
    assert "It is live" not in before
    assert f"It is live: revision 1 is published as the job {desk.job}, which is stopped." in after


def test_the_definitions_of_unlikely_tables_do_not_crowd_out_the_likeliest_profile(shop):
    def columns(count):
        return ", ".join(f"a_rather_long_name_{n} INTEGER" for n in range(count))

    with closing(sqlite3.connect(shop.warehouse)) as warehouse:
        warehouse.executescript(f"CREATE TABLE new_wide ({columns(60)}); INSERT INTO new_wide DEFAULT VALUES;")
        warehouse.executescript("".join(f"CREATE TABLE new_other{n} ({columns(12 * n)});" for n in range(1, 12)))
        warehouse.executescript("INSERT INTO new_wide SELECT w.* FROM new_wide w, orders a, orders b")
    shop.admin.sources.refresh(shop.name)
    shop.author.sources.profile(shop.name, "new_wide")

    read_ahead = prefetched(shop, shop.ask("No.", text="What is wide?"))

    assert "new_wide" in read_ahead.profiled
    assert 4 < len(read_ahead.read) < 16
