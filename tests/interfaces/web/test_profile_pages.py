"""A table's profile and a question about stored values, in Chromium."""

import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from tests.scripted_model import call, finish, save
from tests.service import QUERY

MARKUP = "<img src=x id=planted>"


def add_visits(shop):
    pages = [MARKUP, "it's", *(f"page {n}" for n in range(150)), *["home"] * 50]
    with closing(sqlite3.connect(shop.warehouse)) as warehouse, warehouse:
        warehouse.execute("CREATE TABLE new_visits (visit_id INTEGER, page TEXT)")
        warehouse.executemany("INSERT INTO new_visits VALUES (?, ?)", enumerate(pages))
    shop.admin.sources.refresh(shop.name)


def test_a_table_shows_its_profile_and_its_key_is_declared_in_one_step(shop, window):
    add_visits(shop)
    page = window(shop.author, f"/sources/{shop.name}/table?name=new_visits")
    expect(page.locator(".profile")).to_contain_text(MARKUP)
    expect(page.locator("#planted")).to_have_count(0)

    page.get_by_role("button", name="Declare this key").click()

    expect(page.locator(".meta")).to_contain_text("version 2")
    expect(page.locator(".profile")).to_contain_text("Observed key")
    expect(page.get_by_role("button", name="Declare this key")).to_have_count(0)
    assert shop.author.sources.table(shop.name, "new_visits").definition.primary_key == ("visit_id",)


def test_the_model_hears_only_the_values_that_were_ticked(shop, window):
    add_visits(shop)
    ask = call("ask_value", question="Which pages?", columns=["new_visits.page"])
    command = shop.ask([ask], [save("totals", QUERY), finish()])
    page = window(shop.author, f"/conversations/{command.conversation}")

    page.get_by_role("checkbox", name="'it''s'").check()
    page.get_by_role("searchbox", name="Search the values").fill("PAGE 99")
    page.keyboard.press("Enter")
    page.get_by_role("checkbox", name="'page 99'").check()
    page.get_by_role("textbox", name="Your answer").fill("Count both.")
    page.get_by_role("button", name="Answer", exact=True).click()

    expect(page.locator(".card.delivered")).to_be_visible()
    assert "new_visits.page: 'it''s', 'page 99'\nCount both." in shop.heard(command)
    assert "'home'" not in shop.heard(command)


def test_a_question_says_when_the_setting_would_have_saved_it(shop, visitor):
    command = shop.ask([call("ask_value", question="Which city?", columns=["customers.city"])])
    browser = visitor(shop.author)

    assert "values_to_models" in browser.get(f"/commands/{command.id}/choices").text
    assert "choose a value" in browser.send_form(f"/commands/{command.id}/chosen").text
