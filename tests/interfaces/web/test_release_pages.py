"""From a model's change to filled rows, in a real browser. Only the model is scripted."""

from tests.connectors.sync.conftest import Database
from tests.platform.releases.mart import ALL_DAYS, DAYS, Mart
from tests.platform.releases.test_requests import ALTER, FILL, require_filled
from tests.scripted_model import call, finish, save
from tests.service import Shop


def test_what_a_model_delivered_is_previewed_requested_and_approved_as_one_release(service, window, tmp_path):
    from playwright.sync_api import expect

    mart = Mart.on(service, Database("duckdb", f"duckdb:///{tmp_path}/shop.db"), tmp_path / "mart")
    mart.release(ALL_DAYS)
    shop = Shop(service, mart.source, None, mart.admin, mart.author)
    command = shop.ask([call("read_artifact", name="loads/fct_payment")], [save("add_staff", ALTER), FILL, finish()])

    page = window(mart.author, f"/conversations/{command.conversation}")
    page.get_by_role("link", name="Release these together").click()
    expect(page.get_by_label("Job", exact=True)).to_have_value(mart.fct)
    page.get_by_label("First bizdate").fill(str(DAYS[0]))
    page.get_by_label("Last bizdate").fill(str(DAYS[-1]))
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("[data-result]")).to_contain_text(f"For each day from {DAYS[0]} to {DAYS[-1]}")
    expect(page.locator("[data-result]")).to_contain_text("ADD COLUMN staff_id")
    page.get_by_role("button", name="Request the release").click()
    page.wait_for_url("**/approvals/op_*")
    assert len(mart.database.run("SELECT * FROM fct_payment")[0]) == 4

    page = window(mart.approver, page.url.removeprefix(service.url))
    expect(page.get_by_role("main")).to_contain_text(f"Replace {mart.fct}")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_role("main")).to_contain_text("succeeded")
    assert mart.author.operations.get(page.url.rpartition("/")[2], wait=60).status == "succeeded"
    require_filled(mart)
