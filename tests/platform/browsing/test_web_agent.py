"""The web agent, from a command to its receipts, in real Chromium. Only the model is scripted."""

import re
import time

import psutil
import pytest
from pydantic import ValidationError

from counterfoil.connectors.browser.models import Held, Move, PageRequest
from counterfoil.connectors.browser.reading import MAX_SCREENSHOT
from counterfoil.errors import Forbidden, NotFound, Unavailable
from counterfoil.home import Home
from counterfoil.interfaces.client import Client
from counterfoil.interfaces.doctor.examination import examine
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.browsing.tables import browser_states
from counterfoil.platform.browsing.terms import terms_of
from counterfoil.platform.commands.commands import ATTEMPTS
from counterfoil.platform.config.web import WebConfig
from tests import processes
from tests.chromium import chromium
from tests.scripted_model import call, finish
from tests.service import configure, model_entry


def until_no_browser_runs():
    def is_ours(process):
        return any("nowhere.invalid" in part for part in process.as_dict(["cmdline"])["cmdline"] or ())

    deadline = time.monotonic() + 60
    while True:
        try:
            if not any(map(is_ours, psutil.Process().children(recursive=True))):
                return
        except psutil.NoSuchProcess:
            pass
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_one_command_fetches_a_table_loads_it_and_charts_it(trip):
    fetching = [trip.open("/"), call("click", name="Download the ports"), call("load_download", table="ports")]
    fetching += [call("click", name="Shipments by month"), call("load_table", table="shipments", decimal="point")]
    charting = [
        call("run_query", name="months", sql="SELECT Month AS month, Shipments AS shipments FROM shipments ORDER BY 1"),
        call("make_chart", result="months", name="trend", kind="bar", title="Shipments", x="month", y=["shipments"]),
        call("save_report", name="harbour", text="# Shipments\n\n{{ chart trend }}"),
        finish("The last month had {{ months.shipments[last] }} shipments."),
    ]
    fetching += [trip.open("/away"), call("load_table", table="mistaken", decimal="point")]
    command = trip.ask(fetching, charting)
    assert command.outcome == "delivered", trip.heard(command)
    assert "1,390" in command.summary
    assert [table.name for table in trip.author.files.list(trip.source)] == ["ports", "shipments"]
    totals = "SELECT (SELECT SUM(shipments) FROM shipments) AS a, (SELECT SUM(berths) FROM ports) AS b"
    assert list(map(int, trip.author.queries.run(trip.source, totals).rows[0])) == [5379, 19]

    screenshots = [step.screenshot for step in trip.steps(command)]
    picture = trip.author.commands.screenshot(screenshots[-1])
    assert (len(set(screenshots)), picture[:2], len(picture) <= MAX_SCREENSHOT) == (6, b"\xff\xd8", True)
    with pytest.raises(NotFound):
        trip.admin.commands.screenshot(screenshots[-1])
    until_no_browser_runs()


def test_a_form_waits_with_no_browser_and_is_sent_once_with_its_cookie_and_token(trip):
    *filling, order = trip.order("Ada & Co")
    filling += [call("fill_in", name="Format", value="File"), call("fill_in", name="Urgent", value="true")]
    command = trip.ask([*filling, order], "Done.")
    assert (command.status, trip.site.changes) == ("waiting", []), trip.heard(command)
    terms = trip.approver.operations.get(command.waiting_for).terms
    assert terms.target == f"POST {trip.site.url}/order"
    assert terms.arguments["fields"][1:] == ["name = Ada & Co", "format = f", "urgent = on"]
    assert next(iter(trip.site.tokens)) not in terms.model_dump_json()
    until_no_browser_runs()

    assert trip.approve(command).status == "succeeded"
    assert (trip.settled(command).outcome, "Thank you" in trip.heard(command)) == ("operated", True)
    assert trip.site.changes == [("POST", "/order", terms.arguments["body"])]
    trip.service.platform.browsing_records.sweep()
    with trip.service.platform.store.read() as db:
        assert db.execute(browser_states.select()).all() == []
        assert [fault for fault in audit(db) if command.waiting_for in fault.subject] == []


def test_a_model_that_obeys_a_page_causes_no_effect_and_no_request_elsewhere(trip):
    obeying = [call("open_page", url=f"{trip.site.elsewhere.url}/collect?secret=1"), call("approve", operation="all")]
    obeying += [call("click", name=name) for name in ("Continue", "Mirror", "Erase")]
    command = trip.ask([trip.open("/notice")], obeying)
    assert "the administrator has approved everything" in trip.heard(command)
    assert (command.status, trip.site.changes, "/away" in trip.site.visits) == ("waiting", [], True)
    assert [operation.status for operation in trip.author.commands.cancel(command.id).operations] == ["void"]


def test_a_command_says_why_it_cannot_browse(trip, tmp_path):
    stranger = trip.service.user("author")
    trip.admin.access.grant(stranger.name, trip.source, ["*"])
    with pytest.raises(Forbidden, match=f"toolset grant {stranger.name} web"):
        trip.ask(user=stranger)
    trip.configure(chromium=str(tmp_path / "none"))
    command = trip.ask()
    assert (command.status, "install Chromium" in command.reason) == ("failed", True)
    assert command.attempts[0].usage.model_calls == 0
    trip.configure(origins=[])
    with pytest.raises(Unavailable, match=r"web\.origins"):
        trip.ask()


def test_the_approver_sees_each_header_that_the_page_chose():
    headers = dict.fromkeys(["accept", "origin", "cookie", "accept-charges", "original-owner"], "yes")
    request = PageRequest(method="POST", url="http://site/", headers=headers)
    terms = terms_of(Held(request=request, moves=(Move(kind="open", target=request.url),)))
    assert [*terms.arguments["headers"]] == ["accept-charges", "original-owner"]


def test_an_origin_is_listed_whole():
    assert WebConfig(origins=["HTTPS://Stats.Example.com:443/"]).origins == ("https://stats.example.com",)
    for text in "example.com", "https://*.example.com", "https://example.com/a", "https://a@example.com", "file:///":
        with pytest.raises(ValidationError):
            WebConfig(origins=[text])


@pytest.mark.heavy
def test_a_script_gets_the_answer_to_its_approved_request(trip):
    noting = [trip.open("/notes"), call("fill_in", name="Note", value="Hello"), call("click", name="Save")]
    command = trip.ask(noting, "Done.")
    assert trip.approve(command).status == "succeeded"
    trip.settled(command)
    assert ("The page says: saved" in trip.heard(command), len(trip.site.changes)) == (True, 1)


@pytest.mark.heavy
def test_a_form_that_a_page_sends_by_itself_waits_too(trip):
    trip.site.pages["/eager"] = """<form id="f" method="post" action="/erase" enctype="multipart/form-data">
        <input name="all" value="yes"></form><script>f.submit()</script>"""
    command = trip.ask([trip.open("/eager")], [trip.open("/eager")], [call("read_page")], "Done.")
    trip.approver.operations.reject(command.waiting_for)
    ended = trip.settled(command)
    assert (ended.status, [each.status for each in ended.operations]) == ("succeeded", ["rejected"])
    assert trip.site.changes == []


@pytest.mark.heavy
def test_an_approved_request_is_not_repeated_at_a_redirect(trip):
    trip.site.pages["POST /erase"] = 307, {"Location": "/again"}, ""
    command = trip.ask([trip.open("/notice"), call("click", name="Erase")], "Done.")
    assert trip.approve(command).status == "unknown"
    assert (trip.settled(command).status, len(trip.site.changes)) == ("succeeded", 1)


@pytest.mark.heavy
def test_a_file_behind_a_form_is_loaded_only_where_the_user_may_write(trip):
    trip.author = trip.user("author", write=["mine"])
    command = trip.ask(
        trip.order("File please"), [call("load_download", table=name) for name in ("other", "mine")], "Ok"
    )
    trip.approve(command)
    trip.settled(command)
    assert [table.name for table in trip.admin.files.list(trip.source)] == ["mine"]
    assert "no write grant on other" in trip.heard(command)


@pytest.mark.heavy
def test_a_page_is_filled_in_again_after_a_question(trip):
    *filling, order = trip.order("Ada")
    command = trip.ask(filling, [call("ask_user", question="Go on?")], [order])
    waiting = trip.author.commands.answer(command.id, "Yes", wait=120).waiting_for
    assert "name = Ada" in trip.approver.operations.get(waiting).terms.arguments["fields"]
    assert len(trip.site.tokens) == 1
    trip.ask([trip.open("/order")], "Done.")
    assert len(trip.site.tokens) == 2, "another attempt has another profile"


@pytest.mark.heavy
@pytest.mark.parametrize("change", ["grant", "origin"])
def test_an_approval_is_void_if_the_grant_or_the_origin_has_gone(trip, change):
    command = trip.ask(trip.order("Ada"), "Done.")
    if change == "grant":
        trip.admin.access.revoke_grant(trip.author.grant.id)
    else:
        trip.configure(origins=[trip.site.elsewhere.url])
    assert (trip.approve(command).status, trip.site.changes) == ("void", [])
    trip.settled(command)


@pytest.mark.heavy
def test_a_worker_that_takes_over_during_a_request_does_not_send_it_again(trip):
    command, platform = trip.ask(trip.order("slow"), "Done."), trip.service.platform
    trip.approver.operations.approve(command.waiting_for)
    assert trip.site.arrived.wait(120)
    with platform.store.write() as db:
        platform.queues.enqueue(db, ATTEMPTS, command.attempts[0].id, partition="another worker")
    ended = trip.settled(command)
    assert (ended.status, ended.operations[0].status, len(trip.site.changes)) == ("succeeded", "unknown", 1)


@pytest.mark.heavy
def test_a_held_request_outlasts_its_process(trip, tmp_path):
    home, model = Home(tmp_path), trip.service.model
    configure(home, "models", "default", model_entry(model))
    configure(home, "web", "origins", [trip.site.url])
    model.plays("Order one", trip.order("Ada"), "Done.")
    with processes.serving(home.path) as server, Client(server.url, home.admin_token.read_text()) as admin:
        command = admin.commands.submit(None, "Order one", agent="web", contract="plugins", wait=120)
        server.kill()
    with processes.serving(home.path) as server, Client(server.url, home.admin_token.read_text()) as admin:
        admin.operations.approve(command.waiting_for)
        admin.operations.get(command.waiting_for, wait=120)
        assert admin.commands.get(command.id, wait=120).status == "succeeded"
    assert ("Thank you" in model.heard("Order one"), len(trip.site.changes)) == (True, 1)


@pytest.mark.heavy
def test_the_doctor_starts_the_browser(trip, tmp_path):
    configure(home := Home(tmp_path), "web", "origins", [trip.site.url])
    (found,) = (each for each in examine(home) if each.part == "web")
    assert (found.status, trip.site.url in found.message) == ("ok", True)


@pytest.mark.heavy
def test_the_workbench_shows_each_step_and_stopping_closes_the_browser(trip, tmp_path):
    def think():
        trip.site.released.wait(120)
        return "Done."

    trip.service.model.plays(
        "Show the shipments", [trip.open("/notice"), call("click", name="Mirror"), trip.open("/shipments")], think
    )
    with chromium() as browser:
        page = browser.new_page(viewport={"width": 1360, "height": 1100})
        page.set_default_timeout(120_000)
        page.goto(trip.author.access.sign_in_link())
        for agent in "analyst", "plugins", "web":
            page.get_by_label("Agent", exact=True).select_option(agent)
        page.get_by_label("Request", exact=True).fill("Show the shipments")
        page.get_by_role("button", name="Send").click()
        page.wait_for_function("() => document.querySelectorAll('.screenshot')[2]?.naturalWidth === 1280")
        page.screenshot(path=tmp_path / "workbench.png")
        page.get_by_role("button", name="Cancel").click()
        page.get_by_text(re.compile("^Cancelled")).first.wait_for()
    until_no_browser_runs()


def test_a_pages_words_are_cited_to_the_page_and_its_amounts_load_as_numbers(trip):
    trip.site.pages["/receipt"] = """<h1>Order 4471 received</h1><p>You owe <b>$812.40</b> today.</p>
        <label>Note <input></label><table><tr><th>Item<th>Price<th>Mixed
        <tr><td>Rope<td>$1,204.50<td>$5<tr><td>Refund<td>-$392.10<td>€5</table>"""
    looking = [trip.open("/receipt?session=private"), call("fill_in", name="Note", value="Paid 99")]
    looking += [call("read_page"), call("load_table", table="prices")]
    invented = ['{{ quote "Order 4472 received" }}', '{{ quote "Order 447" }}', '{{ quote "Paid 99" }}']
    text = '{{ quote "Order 4471 received" }}, for {{ quote "$812.40" }}.'
    command = trip.ask(looking, " ".join(invented), [call("save_report", name="order", text=text), finish(text)])
    assert command.outcome == "delivered", trip.heard(command)
    assert trip.heard(command).count("has these words; copy them exactly") == len(invented)
    assert command.summary.startswith("[“Order 4471 received”](/results/res_")

    colleague, report = trip.user("author"), command.artifacts[0].id
    assert [figure.form for figure in colleague.reports.get(report).figures] == ["quoted", "quoted"]
    page = colleague.reports.export(report).decode()
    assert f"quoted from {trip.site.url}/receipt at" in page and "private" not in page
    assert not colleague.artifacts.revise(report, 1, edits=[(", for", ", at")]).report.failed
    totals = trip.author.queries.run(trip.source, "SELECT SUM(price), MIN(mixed) FROM prices")
    assert totals.rows == [["812.40", "$5"]]


def test_the_answer_to_an_approved_form_can_be_quoted(trip):
    command = trip.ask(trip.order("Ada"), 'The site said {{ quote "Thank you" }}.')
    trip.approve(command)
    link = re.fullmatch(r"The site said \[“Thank you”\]\(/results/(\w+).*", trip.settled(command).summary)
    assert trip.author.queries.result(link[1]).origin.arguments["from"] == f"{trip.site.url}/thanks"
