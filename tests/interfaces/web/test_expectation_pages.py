"""Setting a job's expectations, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.interfaces.web.test_in_a_browser import press
from tests.platform.expectations.conftest import database, desk, mysql, target
from tests.platform.expectations.mart import LOAD, source_on

__all__ = ["database", "desk", "mysql", "target"]


@pytest.mark.parametrize("taken", [True, False])
def test_one_box_takes_what_the_rehearsal_showed(desk, database, window, taken):
    admin, source = desk.shop.admin, source_on(desk, database("sqlite"))
    page = window(admin, f"/artifacts/{admin.artifacts.create(source.name, 'load', LOAD).artifact}")

    press(page, "Publish…")
    page.locator("[name=job]").fill(desk.job)
    press(page, "Preview")
    page.get_by_label("Test each run for what the rehearsal showed").set_checked(taken)
    press(page, "Create the job, paused")

    expect(page.locator("h1")).to_contain_text("succeeded")
    titles = [each.title for each in admin.jobs.get(desk.job).expect]
    assert titles[-2:] == (["not_null(store_id, status, revenue)", "rows"] if taken else [])
