"""Reports through a real server. Only the model is scripted."""

import re

import pytest

from counterfoil.connectors.charts.chart import Chart
from counterfoil.errors import Conflict, Forbidden, NotFound
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.reports.answers import check_answer
from counterfoil.platform.reports.citing import Citer, outside_attempts
from counterfoil.platform.reports.integrity import reports_have_their_results
from counterfoil.platform.results.tables import results
from tests.scripted_model import call, finish
from tests.service import QUERY, configure

TEXT = "# Orders\n\nThe first day brought {{ days.total[2024-03-01] }}.\n\n{{ chart trend }}\n\n{{ table days }}"
TREND = {"kind": "line", "title": "Orders by day", "x": "day", "y": ["total"]}


@pytest.fixture
def report(shop):
    shop.author.queries.run(shop.name, QUERY, name="days")
    shop.author.reports.make_chart(shop.name, "trend", "days", Chart(**TREND))
    return shop.author.reports.create(shop.name, "orders", TEXT)


def tool(user, shop, tool_name, **arguments):
    return user.tools.call(tool_name, {"source": shop.name, **arguments})


def test_a_report_is_filled_in_exported_and_never_run(shop, report):
    author = shop.author
    filled = author.reports.get(report.artifact)
    [figure], days = filled.figures, filled.sources[0]
    assert (report.kind, report.report.failed, figure.text) == ("report", False, "30")
    assert f"[30](/results/{days.id}?row=1&column=2#cell)" in filled.markdown
    assert f"days = {days.id} {days.sha256}" in report.sql

    page = author.reports.export(report.artifact).decode()
    assert "<svg" in page and "SUM(amount)" in page and not re.search(r"<script|<link|src=", page)
    assert {f'id="{anchor}"' in page for anchor in re.findall('href="#(.*?)"', page)} == {True}
    markdown = author.reports.export(report.artifact, "markdown").decode()
    assert "[30](#source-1)" in markdown and "### Source 1" in markdown and "data:image/svg+xml" in markdown

    for action in "create", "preview", "apply":
        body = {"action": action, "artifact": report.artifact} | ({} if action == "apply" else {"job": "a_report"})
        assert author.http.post("/v1/operations", json=body).json()["code"] == "other_kind"
    assert list(author.artifacts.export_scripts(shop.name)) == []
    tool(author, shop, "read_artifact", name="orders")
    assert "must stay so" in tool(author, shop, "save_sql", name="orders", sql=QUERY).text


def test_a_revision_keeps_its_results_until_an_agent_takes_up_newer_ones(shop, report):
    author = shop.author
    author.queries.run(
        shop.name, f"{QUERY} ORDER BY day DESC".replace("orders", "orders WHERE amount > 10"), name="days"
    )
    second = author.artifacts.revise(report.artifact, 1, edits=[("brought", "gave")])
    assert second.evidence.results == report.evidence.results
    assert "+The first day gave" in author.artifacts.changes(report.artifact).diff
    with pytest.raises(Conflict, match="kept as draft"):
        author.artifacts.revise(report.artifact, 1, sql="Late")

    tool(author, shop, "read_artifact", name="orders")
    assert "revision 3" in tool(author, shop, "edit_report", name="orders", edits=[]).text
    assert [author.reports.get(report.artifact, number).figures[0].text for number in (2, 3)] == ["30", "20"]

    author.artifacts.revise(report.artifact, 3, sql="It rose by 12%.")
    with pytest.raises(Conflict, match="12%"):
        author.reports.export(report.artifact)


def test_only_those_who_may_see_its_data_see_a_report(shop, report):
    author, colleague, stranger = shop.author, shop.user(), shop.user(tables=["customers"])
    masked, filtered = shop.service.user("author"), shop.service.user("author")
    for user, protection in (
        (masked, {"mask": {"orders.amount": "redact"}}),
        (filtered, {"rows": {"orders": "amount > 5"}}),
    ):
        grant = {"subject": user.name, "source": shop.name, "tables": ["orders"], **protection}
        shop.admin.http.post("/v1/grants", json=grant).raise_for_status()
    author.artifacts.revise(report.artifact, 1, edits=[("brought", "gave")])
    paths = [f"artifacts/ID{rest}" for rest in ("", "/revisions", "/revisions/1", "/revisions/2/changes")]
    paths += ["reports/ID", "reports/ID/export"]

    def sees(user):
        answers = {user.http.get(f"/v1/{path.replace('ID', report.artifact)}").status_code == 200 for path in paths}
        answers |= {bool(list(user.artifacts.search("first day", source=shop.name)))}
        [answer] = answers | {not tool(user, shop, "read_artifact", name=report.artifact).failed}
        return answer

    assert [sees(user) for user in (colleague, stranger, masked, filtered)] == [True, False, False, False]
    with pytest.raises(Forbidden):
        colleague.reports.hold(report.artifact)
    author.reports.hold(report.artifact)
    assert [sees(user) for user in (author, colleague, shop.admin)] == [True, False, False]
    author.reports.share(report.artifact)
    assert sees(colleague)

    author.artifacts.revise(report.artifact, 2, edits=[("gave", "gave 9,000 in salaries and")])
    with pytest.raises(NotFound):
        colleague.reports.get(report.artifact)


def test_the_gate_sends_an_invented_figure_back(shop):
    url = f"sqlite:///{shop.warehouse}"
    home = shop.service.platform.home
    configure(home, "sources", shop.name, {"dialect": "sqlite", "url": url, "rows_to_models": True})
    (home.path / "contracts/agents").mkdir(parents=True, exist_ok=True)
    tools = "[run_query, make_chart, save_report, edit_report, read_artifact, finish]"
    (home.path / "contracts/agents/reporter.yaml").write_text(f"description: a\nprompt: b\ntools: {tools}\n")
    command = shop.ask(
        [call("run_query", name="days", sql=QUERY), call("make_chart", name="trend", result="days", **TREND)],
        [call("save_report", name="orders", text=f"{TEXT}\n\nThen it halved."), finish()],
        [call("edit_report", name="orders", edits=[{"old": "halved", "new": "fell"}]), finish()],
        agent="reporter",
    )
    assert (command.outcome, command.artifacts[0].revision) == ("delivered", 2)
    assert re.search("orders failed the content check.{1,40}halved", str(shop.heard(command)))
    assert "brought 30." in tool(shop.author, shop, "read_artifact", name="orders").text


def test_figures_reach_no_model_that_may_not_see_rows(shop, report):
    read = tool(shop.author, shop, "read_artifact", name="orders").text
    saved = tool(shop.author, shop, "edit_report", name="orders", edits=[]).text
    assert "{{ days.total[2024-03-01] }}" in read and "Passed: content" in saved
    assert "brought 30" not in read + saved
    agent = shop.service.user("author", name=shop.author.name, agent=True)
    assert {agent.http.get(f"/v1/reports/{report.artifact}{rest}").status_code for rest in ("", "/export")} == {403}
    refused = tool(shop.author, shop, "make_chart", name="c", result="days", **TREND | {"title": "Down 83%"})
    assert refused.failed and "83%" in refused.text


def test_an_answer_is_held_to_the_same_rule(shop):
    platform = shop.service.platform
    registry = "metrics: {total: {table: orders, expr: SUM(amount)}}"
    shop.admin.http.put(f"/v1/sources/{shop.name}/metrics", content=registry).raise_for_status()
    days = shop.author.queries.run(shop.name, QUERY, name="days")
    shop.author.queries.run(shop.name, "SELECT AVG(amount) AS total FROM orders", name="mean")
    with platform.store.read() as db:
        caller = outside_attempts(platform.authenticator.actor(db, shop.author.name), shop.name)
    good, invented, mixed = (
        check_answer(platform.services[Citer], caller, text)
        for text in ("It was {{ days.total[2024-03-02] }}.", "It was 5.", "{{ mean.total }}")
    )
    assert (good.gaps, good.text) == ((), f"It was [5](/results/{days.id}?row=2&column=2#cell).")
    assert '"5"' in invented.gaps[0] and "registered metric total" in mixed.gaps[0]


def test_the_audit_notices_a_result_that_changed_under_a_report(shop, report):
    with shop.service.platform.store.write() as db, db.begin_nested() as tampering:
        assert list(audit(db, (reports_have_their_results,))) == []
        db.execute(results.update().where(results.c.id == report.evidence.results[0]).values(sha256="0" * 64))
        [fault] = audit(db, (reports_have_their_results,))
        tampering.rollback()
    assert "cites as days" in fault.message
