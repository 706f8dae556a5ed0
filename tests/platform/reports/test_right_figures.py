"""A figure must be right, and not only sourced. These go through a real server, on generated flights."""

import json

import duckdb
import pytest

from counterfoil.connectors.charts.chart import Chart
from counterfoil.errors import Conflict
from counterfoil.harness.tools import tool_schema
from counterfoil.platform.config import SourceConfig
from counterfoil.platform.querying.tools import RunQuery
from counterfoil.platform.results import saving
from tests.scripted_model import call, finish
from tests.service import configure

CANCELLED = "SELECT COUNT(*) AS n FROM flights f WHERE f.month = 2 AND f.cancelled"
DOUBLED = CANCELLED.replace(
    " WHERE", " JOIN weather w ON w.origin = f.origin AND w.month = f.month AND w.day = f.day WHERE"
)
RATES = "SELECT origin, AVG(cancelled::INT) AS rate FROM flights WHERE hour > 9 GROUP BY origin ORDER BY origin"
DAILY = "SELECT flown, COUNT(*) FILTER (cancelled) AS cancellations FROM flights GROUP BY flown"
APPROVES = [call("finish", objections=[])]


def saved(source, text, **queries):
    for name, sql in queries.items():
        source.author.queries.run(source.name, sql, name=name)
    return source.author.reports.create(source.name, "draft", text)


def codes(revision):
    return [finding.code for finding in revision.report.findings if finding.severity != "note"]


def analyse(source, *writer, steps=(), critic=(APPROVES,), **workers):
    plan = [call("finish", question="What happened?", steps=list(steps))]
    script = {"You plan an analysis": [plan], "You review an analysis": critic, "You write the answer": writer}
    return source.ask(script | {f"task:\n{task}": turns for task, turns in workers.items()}, agent="analyst")


def test_a_count_over_a_join_that_repeats_rows_is_the_reports_risk(flights):
    report = saved(flights, "# February\n\nThere were {{ feb.n }} cancellations.", feb=DOUBLED)
    [risk] = report.report.risks
    assert (risk.code, risk.level, risk.line) == ("join_repeats_rows", "data", 3)
    assert "passed" not in {report.report.levels[level].status for level in ("logic", "data")}
    for format_ in "html", "markdown":
        assert (
            "counts each row once for every partner" in flights.author.reports.export(report.artifact, format_).decode()
        )
    assert flights.user(tables=["*"]).reports.get(report.artifact).revision.report.risks == (risk,)


@pytest.mark.parametrize(
    "sql",
    [
        DOUBLED.replace(" WHERE", " AND w.hour = f.hour WHERE"),
        DOUBLED + " AND w.hour = 12",
        DOUBLED.replace("COUNT(*)", "w.hour, COUNT(*)") + " GROUP BY w.hour",
        "SELECT COUNT(*) AS n FROM airlines JOIN flights USING (carrier)",
    ],
)
def test_a_join_that_counts_each_row_once_passes(flights, sql):
    report = saved(flights, "{{ table counted }}", counted=sql)
    assert (codes(report), report.report.levels["data"].status) == ([], "passed")


def test_a_result_computed_from_a_faulty_query_has_its_risk(flights):
    flights.author.queries.run(flights.name, DOUBLED, name="feb")
    measures = [{"function": "sum", "column": "n"}]
    flights.author.tools.call(
        "group_result", {"source": flights.name, "result": "feb", "name": "sums", "measures": measures}
    )
    assert codes(saved(flights, "{{ table sums }}")) == ["join_repeats_rows"]


def test_uploaded_tables_are_checked_too(flights, tmp_path):
    for name, rows in {"sales": "shop,amount\na,1\na,2\n", "tags": "shop,tag\na,x\na,y\n"}.items():
        (file := tmp_path / f"{name}.csv").write_text(rows)
        flights.author.files.upload(flights.name, file)
    report = saved(flights, "{{ sold.n }}", sold="SELECT COUNT(*) AS n FROM sales JOIN tags USING (shop)")
    assert codes(report) == ["join_repeats_rows"]


def test_rows_that_a_filter_hides_are_never_counted_for_its_reader(flights):
    reader = flights.service.user("author")
    flights.admin.access.grant(reader.name, flights.name, ["*"], rows={"flights": "origin = 'JFK'"})
    result = reader.queries.run(flights.name, DOUBLED, name="feb")
    for user in reader, flights.author:
        report = user.reports.create(flights.name, "draft", "{{ feb.n }}", {"feb": result.id}).report
        assert (report.findings, report.levels["data"].status) == ((), "unchecked")
        assert "row filters" in report.levels["data"].reason


def test_an_answer_with_a_risk_goes_back_until_it_is_mended_or_acknowledged(flights):
    answer = "There were {{ feb.n }}."
    wrong, right = (call("run_query", name="feb", sql=sql) for sql in (DOUBLED, CANCELLED))
    mended = analyse(flights, [wrong, finish(answer)], [right, finish(answer)])
    told = json.dumps(flights.service.model.requests[mended.text])
    assert "Mend the query" in told and "The answer has the risk join_repeats_rows" in told
    assert (mended.outcome, mended.warnings) == ("answered", [])

    accepted = analyse(flights, [wrong, finish(answer, acknowledge=[{"code": "join_repeats_rows", "reason": "Pairs"}])])
    assert "join_repeats_rows" in accepted.warnings[0] and accepted.acknowledged[0].reason == "Pairs"
    assert "Its author accepts the risk join_repeats_rows: Pairs" in flights.heard(accepted)


def test_one_airports_rate_cannot_be_labelled_as_anothers(flights):
    assert codes(saved(flights, "JFK cancelled {{ rates.rate[#1] | percent }}.", rates=RATES)) == ["wrong_label"]
    assert codes(saved(flights, "Newark cancelled {{ rates.rate[#2] | percent }}.")) == ["cited_by_position"]
    assert codes(saved(flights, "JFK cancelled {{ rates.rate[origin=JFK] | percent }}.")) == []


def test_a_number_in_a_filter_is_no_source(flights):
    assert codes(saved(flights, "9 carriers cancelled {{ max(rates.rate) }}.", rates=RATES)) == ["unsourced_figure"]


def test_a_report_is_exported_only_after_its_critic_has_seen_it(flights):
    writer = [call("run_query", name="feb", sql=CANCELLED), call("save_report", name="r", text="{{ feb.n }}"), finish()]
    unseen = analyse(flights, writer, critic=[400])
    with pytest.raises(Conflict, match="draft"):
        flights.author.reports.export(unseen.artifacts[0].id)
    seen = analyse(flights, writer)
    assert b"COUNT(*)" in flights.author.reports.export(seen.artifacts[0].id)
    assert "none is invented" not in flights.heard(seen) and "Passed: content, structure, logic, data" in flights.heard(
        seen
    )


def test_there_is_a_way_to_say_a_share_a_count_a_threshold_and_a_conversion(flights):
    report = saved(
        flights,
        'The storm held {{ storm.stormy / storm.n as "more than half" }} of them, unlike the other {{ storm.others }} '
        'days. The limit is {{ 5% because "the agreed threshold" }}. It was '
        '{{ (cold.f - 32) * 5 / 9 | round:1 because "from °F" }} °C, or {{ cold.c | round:1 because "from °F" }} °C.',
        storm="SELECT COUNT(*) AS n, COUNT(*) FILTER (day IN (8, 9)) AS stormy, "
        "COUNT(DISTINCT day) FILTER (day NOT IN (8, 9)) AS others FROM flights WHERE month = 2 AND cancelled",
        cold="SELECT MIN(temp) AS f, (MIN(temp) - 32) * 5 / 9 AS c FROM weather",
    )
    assert codes(report) == []
    assert [
        (figure.text, figure.form, figure.reason) for figure in flights.author.reports.get(report.artifact).figures
    ] == [
        ("more than half", "measured", None),
        ("26", "measured", None),
        ("5%", "declared", "the agreed threshold"),
        ("−6.7", "declared", "from °F"),
        ("−6.7", "declared", "from °F"),
    ]


def test_a_warning_does_not_outlive_its_fix_and_leaving_days_out_needs_none(flights):
    def rate(name, where="TRUE"):
        return call("run_query", name=name, sql=f"SELECT AVG(cancelled::INT) AS cancel_rate FROM flights WHERE {where}")

    turns = [[rate("a"), rate("calm", "day NOT IN (8, 9)"), rate("b", "delay > 0"), rate("c"), rate("b")], "Done."]
    command = analyse(flights, "Nothing.", steps=[{"name": "s", "agent": "executor", "task": "Rates"}], Rates=turns)
    _, _, worker, writer, _ = map(json.dumps, flights.service.model.requests[command.text])
    assert (worker.count("Mend this"), writer.count("Mend this")) == (1, 0)


def test_the_text_form_of_a_long_chart_keeps_its_peak(flights):
    flights.author.queries.run(flights.name, DAILY, name="days")
    chart = Chart(kind="line", title="Cancellations peaked on February 8", x="flown", y=["cancellations"])
    flights.author.reports.make_chart(flights.name, "trend", "days", chart)
    text = flights.author.reports.get(saved(flights, "{{ chart trend }}").artifact).text
    assert all(part in text for part in ("| 2013-02-08 |", "| 2013-02-09 |", "| 2013-03-31 |", "of 90 rows"))


def test_a_chart_of_replaced_rows_cannot_be_delivered(flights):
    drawing = call("make_chart", name="trend", result="days", kind="line", title="Days", x="flown", y=["cancellations"])
    again = call("run_query", name="days", sql=DAILY.replace("GROUP", "WHERE month = 2 GROUP"))
    claim = finish(acknowledge=[{"code": "stale_result", "reason": "It will do"}])
    first = [
        call("run_query", name="days", sql=DAILY),
        drawing,
        again,
        call("save_report", name="r", text="{{ chart trend }}"),
    ]
    command = analyse(flights, [*first, claim], [drawing, call("edit_report", name="r", edits=[]), finish()])
    assert (command.outcome, command.artifacts[0].revision) == ("delivered", 2)
    assert "cannot be acknowledged" in json.dumps(flights.service.model.requests[command.text])


def test_checking_again_finds_that_the_rows_have_changed(flights):
    report = saved(flights, "{{ feb.n }}", feb=CANCELLED)
    with duckdb.connect(flights.warehouse) as database:
        database.execute("DELETE FROM flights WHERE day = 8")
    assert (codes(report), codes(flights.author.artifacts.check(report.artifact, 1))) == ([], ["rows_changed"])


def test_without_data_checks_the_report_says_so(flights):
    settings = {"dialect": "duckdb", "url": f"duckdb:///{flights.warehouse}", "data_checks": False}
    configure(flights.service.platform.home, "sources", flights.name, settings)
    verdict = saved(flights, "{{ feb.n }}", feb=DOUBLED).report.levels["data"]
    assert (verdict.status, "data_checks is off" in verdict.reason) == ("unchecked", True)


def test_analysts_get_profiles(flights):
    command = analyse(flights, [call("read_profile", name="weather")], "Nothing.")
    assert "6480 rows" in json.dumps(flights.service.model.requests[command.text][-2])


NEAR = DOUBLED.replace(" WHERE", " AND w.hour BETWEEN f.hour - 1 AND f.hour + 1 WHERE")


@pytest.mark.parametrize(
    ("sql", "found"),
    [
        (NEAR, ["join_repeats_rows"]),
        (NEAR.replace("COUNT(*)", "w.hour, COUNT(*)") + " GROUP BY w.hour", []),
        ("SELECT COUNT(*) AS n FROM (VALUES (0), (12)) b(h) JOIN flights f ON f.hour BETWEEN b.h AND b.h + 11", []),
    ],
    ids=["overlapping", "grouped by one side", "each row in one range"],
)
def test_a_join_by_a_range_must_count_each_row_once(flights, sql, found):
    report = saved(flights, "{{ table counted }}", counted=sql)
    assert [risk.code for risk in report.report.risks if risk.level == "data"] == found
    assert found or report.report.levels["data"].status == "passed"


def test_a_hundred_may_be_taken_from_a_percentage_but_not_added_to_a_count(flights):
    sql = "SELECT COUNT(*) + 100 AS n, 100 - 100 * AVG(cancelled::INT) AS flown_pct FROM flights"
    assert codes(saved(flights, "{{ a.n }}", a=sql)) == ["typed_constant"]
    assert codes(saved(flights, "{{ a.flown_pct }}")) == []


def test_a_result_that_was_made_again_with_fewer_columns_is_stale(flights):
    wide = CANCELLED.replace(" FROM", ", MIN(day) AS since, MAX(day) AS until FROM")
    old = flights.author.queries.run(flights.name, wide, name="feb")
    flights.author.queries.run(flights.name, CANCELLED + " AND day > 9", name="feb")
    assert codes(flights.author.reports.create(flights.name, "r", "{{ feb.n }}", {"feb": old.id})) == ["stale_result"]


def test_a_marker_of_missing_values_passes_once_the_query_names_it(flights):
    with duckdb.connect(flights.warehouse) as database:
        database.execute("UPDATE flights SET carrier = CASE WHEN cancelled THEN 'NA' ELSE delay::TEXT END")
    sql = "SELECT AVG(TRY_CAST({} AS INT)) AS n FROM flights"
    [risk] = saved(flights, "{{ a.n }}", a=sql.format("carrier")).report.risks
    assert (risk.code, "NULLIF" in risk.suggestion) == ("format_not_read", True)
    assert codes(saved(flights, "{{ a.n }}", a=sql.format("NULLIF(carrier, 'NA')"))) == []


def test_a_critic_reads_the_writers_own_result_by_the_id_that_it_is_shown(flights, monkeypatch):
    result_id, new_id = saving.new_id("res"), saving.new_id
    monkeypatch.setattr(saving, "new_id", lambda kind: result_id if kind == "res" else new_id(kind))
    writer = [call("run_query", name="feb", sql=CANCELLED), call("save_report", name="r", text="{{ feb.n }}"), finish()]
    command = analyse(flights, writer, critic=[[call("read_result", id=result_id)], APPROVES])
    *_, before, after = map(json.dumps, flights.service.model.requests[command.text])
    answer = f"Result feb ({result_id}): 1 row"
    assert answer not in before and answer in after and command.outcome == "delivered"


def test_run_query_states_the_default_row_limit():
    assert f"{SourceConfig(dialect='duckdb').query_rows:,} by default" in tool_schema("run_query", RunQuery).description
