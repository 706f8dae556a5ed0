"""What `plan`, `release` and `export` make of a folder."""

import pytest
import yaml

from counterfoil.errors import Conflict, Forbidden, Invalid
from counterfoil.platform.artifacts.tables import artifacts
from tests.platform.releases.mart import ADD_STAFF, ALL_DAYS, DAYS, RENAME_AMOUNT, Mart

TOTALS = """- name: sums a day
  bizdate: 2024-03-01
  given:
    country_payments: [{payment_id: 1, country: Chile, amount: 2, pay_day: 2024-03-01}]
  expect:
    agg_country: [{country: Chile, revenue: 2}]
"""


@pytest.fixture
def mart(mart_on):
    return mart_on("sqlite")


@pytest.fixture
def released(mart):
    mart.release(ALL_DAYS)
    return mart


def kinds(plan):
    return [step["kind"] for step in plan["steps"]]


def test_a_plan_shows_the_whole_release_and_changes_nothing(mart):
    plan = mart.plan(ALL_DAYS)
    assert kinds(plan) == ["define", "trust", "publish", "publish", "backfill", "start", "start"]
    assert [change["table"] for change in plan["review"]["rehearsal"]["targets"]] == ["fct_payment", "agg_country"]
    assert plan["review"]["rehearsal"]["targets"][1]["added"] == 3
    text = mart.run("plan FOLDER")
    assert "CREATE VIEW paid" in text and f"after: none → {mart.fct}" in text
    assert mart.rows("SELECT name FROM sqlite_master WHERE name NOT LIKE 'sqlite%'") == [("customers",), ("payments",)]
    with mart.service.platform.store.read() as db:
        assert db.execute(artifacts.select().filter_by(source=mart.source)).all() == []


def test_the_markdown_keeps_names_as_text_and_shows_no_stored_value(mart):
    mart.write({"views/a@team <b>`.sql": "-- ``` @everyone\nCREATE VIEW few AS SELECT country FROM customers"})
    text = mart.run("plan FOLDER --format markdown")
    assert "| `agg_country` | its rows before the run | 3 | 0 | 0 |" in text
    assert "<code>views/a@team &lt;b&gt;`</code>" in text and "````diff" in text
    assert "Chile" not in text


def test_all_that_blocks_a_release_is_listed_and_nothing_is_saved(released):
    released.edit(
        {"loads/fct_payment.sql": ("amount, paid_on", "amout, paid_on"), "loads/agg_country.sql": ("(amount)", "(x)")}
    )
    blocked = released.plan(exits=1)["blocked"]
    assert [reason.partition(":")[0] for reason in blocked] == [released.fct, released.agg]
    assert "did you mean amount" in blocked[0]
    with pytest.raises(Conflict, match="2 things block this"):
        released.request()
    assert {each.revision for each in released.author.artifacts.search(source=released.source)} == {1}


def test_a_change_that_a_listed_job_does_not_follow_is_blocked(released):
    released.edit({name: RENAME_AMOUNT[name] for name in ("tables/fct_payment.sql", "views/country_payments.sql")})
    (reason,) = released.plan(exits=1)["blocked"]
    assert reason.startswith(f"{released.fct}: ") and "amount" in reason


def test_a_view_of_the_folder_that_would_break_blocks_it(released):
    released.edit({name: RENAME_AMOUNT[name] for name in ("tables/fct_payment.sql", "loads/fct_payment.sql")})
    (reason,) = released.plan(exits=1)["blocked"]
    assert reason.startswith("views/country_payments ") and "amount" in reason


def test_a_rename_is_never_guessed(released):
    released.edit(RENAME_AMOUNT)
    released.edit({"tables/fct_payment.sql": (" NOT NULL, -- renamed from amount", ",")})
    with pytest.raises(Conflict, match=r'(?s)destroys_data.*write "-- renamed from amount"'):
        released.request()


def test_an_agents_token_plans_and_requests_and_a_person_confirms(released):
    robot = released.service.user("author", name=released.author.name, agent=True)
    released.edit(ADD_STAFF)
    assert released.approve(released.request(user=robot)).status == "succeeded"
    released.git("revert", "--no-edit", "HEAD")
    assert [each["code"] for each in released.plan(user=robot)["concerns"]] == ["destroys_data"]
    with pytest.raises(Forbidden, match="an agent cannot confirm"):
        released.request("--confirm destroys_data", user=robot)
    waiting = released.run("release FOLDER --format json", user=robot)
    assert waiting["status"] == "awaiting_confirmation"
    released.author.operations.confirm(waiting["id"], ["destroys_data"])
    assert released.approve(waiting["id"]).status == "succeeded"
    assert released.plan()["steps"] == []


def test_a_job_that_is_gone_is_shown_and_retired_only_when_asked(released):
    released.edit({"jobs.yaml": (f"  {released.agg}: {{sql: loads/agg_country.sql}}\n", "")})
    plan = released.plan()
    assert (plan["steps"], plan["gone"]) == ([], [released.agg])
    assert "Nothing to do" in released.run("release FOLDER")
    assert not released.author.jobs.get(released.agg).retired
    assert released.approve(released.request(f"--retire {released.agg}")).status == "succeeded"
    assert released.author.jobs.get(released.agg).retired and released.plan()["gone"] == []


def test_an_edit_made_in_counterfoil_is_a_conflict_until_it_is_exported(released):
    job = released.author.jobs.get(released.fct)
    edited = (released.folder / "loads/fct_payment.sql").read_text().replace("FROM paid", "FROM paid p")
    released.author.artifacts.revise(job.artifact, 1, sql=edited)
    assert released.plan()["steps"] == [], "a draft that is not live is in nobody's way"
    released.approve(released.author.operations.request("overwrite", job.name, artifact=job.artifact, retries=2).id)
    assert [reason.partition(":")[0] for reason in released.plan(exits=1)["blocked"]] == [
        "loads/fct_payment.sql",
        job.name,
    ]
    assert kinds(released.plan("--overwrite loads/*")) == ["publish"]

    released.write({"jobs.yaml": "# Kept by the data team.\n" + (released.folder / "jobs.yaml").read_text()})
    released.run("artifact export FOLDER")
    text = (released.folder / "jobs.yaml").read_text()
    assert text.startswith("# Kept") and f"{released.agg}: {{sql: loads/agg_country.sql}}" in text
    assert yaml.safe_load(text)["jobs"][job.name]["retries"] == 2
    assert released.plan()["steps"] == []
    released.edit({"jobs.yaml": ("retries: 2", "retries: 3")})
    released.run("artifact export FOLDER")
    assert released.release().parts[0].review.changes == ("retries: 2 → 3",)


def test_a_folder_undoes_neither_a_rollback_nor_a_hold(released):
    released.edit({"loads/agg_country.sql": ("SUM(", "MAX(")})
    released.release("--confirm history_differs")
    released.approve(released.author.operations.request("rollback", released.agg).id)
    assert "was rolled back" in released.plan(exits=1)["blocked"][0]
    released.git("revert", "--no-edit", "HEAD")
    released.author.operations.request("hold", released.fct, wait=30)
    assert released.plan()["steps"] == []


def test_export_writes_all_that_defines_the_work(released, tmp_path):
    author, source = released.author, released.source
    released.write({"loads/agg_country.examples.yaml": TOTALS})
    released.edit(
        {
            "jobs.yaml": (
                "agg_country.sql}\n",
                "agg_country.sql, expect: [{holds: revenue > 0}]}\nkeys:\n  paid: [payment_id]\n",
            )
        }
    )
    assert [step.kind for step in released.release().terms.steps] == ["keys", "examples", "publish"]
    assert author.sources.table(source, "paid").definition.primary_key == ("payment_id",)

    released.folder = tmp_path / "exported"
    released.run("artifact export FOLDER")
    listed = yaml.safe_load((released.folder / "jobs.yaml").read_text())
    assert listed["keys"] == {"paid": {"primary_key": ["payment_id"]}}
    assert listed["jobs"][released.agg] == {
        "sql": "loads/agg_country.sql",
        "cron": "30 2 29 2 *",
        "timezone": "UTC",
        "expect": [{"holds": "revenue > 0"}],
        "started": True,
    }
    assert (released.folder / "loads/agg_country.examples.yaml").exists() and released.plan()["steps"] == []

    released.folder = tmp_path / "filtered"
    released.run("artifact export FOLDER --only */agg_*")
    written = sorted(str(path.relative_to(released.folder)) for path in released.folder.rglob("*.*"))
    assert written == [
        "counterfoil.lock",
        "jobs.yaml",
        "loads/agg_country.examples.yaml",
        "loads/agg_country.sql",
        "tables/agg_country.sql",
    ]
    assert released.plan()["steps"] == []


def test_a_failing_example_blocks_the_release(released):
    released.write({"loads/agg_country.examples.yaml": TOTALS.replace("revenue: 2", "revenue: 3")})
    assert "fails the examples check" in released.plan(exits=1)["blocked"][0]


def test_the_same_folder_is_promoted_to_another_source(released, empty_database, tmp_path):
    other = Mart.on(released.service, empty_database("sqlite", "other"), tmp_path / "unused")
    released.admin.access.grant(other.author.name, released.source, ["*"])
    other.folder, other.fct, other.agg = (
        released.folder,
        f"{released.fct}.{other.source}",
        f"{released.agg}.{other.source}",
    )
    assert f"{released.source} already runs the same SQL as 2 of these 2 jobs" in other.plan()["review"]["notes"][0]
    other.release(ALL_DAYS)
    other.require_right_totals()
    assert other.author.jobs.get(other.agg).after == (other.fct,) and released.plan()["steps"] == []


def test_a_create_and_the_alters_that_follow_it_in_other_files_stay_as_they_are(released):
    for number, change in enumerate(["ADD COLUMN note TEXT DEFAULT ''", "RENAME COLUMN note TO remark"]):
        released.write({f"tables/agg_country_{number}.sql": f"ALTER TABLE agg_country {change}"})
        released.release()
    released.database.run("CREATE INDEX by_hand ON agg_country (country)")
    assert released.plan()["steps"] == []
    released.edit({"tables/agg_country.sql": ("  PRIMARY", "  other INTEGER,\n  PRIMARY")})
    assert "write the change into the CREATE TABLE" in released.plan(exits=1)["blocked"][0]


def test_a_job_waits_only_for_jobs_that_run_on_its_days(mart):
    mart.edit(
        {"jobs.yaml": ('"30 2 29 2 *"', '"0 3 * * *"', "fct_payment.sql}", 'fct_payment.sql, cron: "0 2 * * 1"}')}
    )
    assert [step["subject"]["settings"]["after"] for step in mart.plan()["steps"] if step["kind"] == "publish"] == [
        [],
        [],
    ]


def test_days_are_loaded_for_the_jobs_that_change_and_those_behind_them(released):
    def jobs_run():
        return [job["job"] for job in released.plan(f"--from {DAYS[0]} --to {DAYS[0]}")["steps"][-1]["jobs"]]

    assert jobs_run() == [released.fct, released.agg]
    released.edit({"loads/agg_country.sql": ("DELETE", "-- One day at a time.\nDELETE")})
    assert jobs_run() == [released.agg]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("jobs:\n  a: {sql: x.sql}\n  a: {sql: y.sql}", '"a" is given twice'),
        ("jobs:\n  a: {sql: x.sql, corn: x}", "jobs.a.corn: unknown key"),
        ("jobs:\n\ta: 1", "line 2.*indent with spaces"),
        ("jobs: &a {b: *a}", "an alias cannot stand inside"),
        ("jobs: " + "[" * 5_000, "nesting"),
    ],
    ids=["repeated", "misspelt", "tab", "recursive", "deep"],
)
def test_a_faulty_jobs_file_is_refused_with_its_cause(mart, text, cause):
    mart.write({"jobs.yaml": text})
    with pytest.raises(Invalid, match=cause):
        mart.plan()


def test_a_jobs_file_is_read_as_people_save_it(released):
    text = (released.folder / "jobs.yaml").read_text().replace("loads/", ".\\loads\\").replace("\n", "\r\n")
    (released.folder / "jobs.yaml").write_bytes(text.encode("utf-16"))
    for path in released.folder.rglob("*.sql"):
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert released.plan()["steps"] == []


def test_a_reverted_file_is_imported_as_a_change(released):
    released.run("artifact export FOLDER")
    released.edit({"loads/agg_country.sql": ("SUM(", "MAX(")})
    released.run("artifact import FOLDER")
    released.git("checkout", "HEAD~", "loads")
    assert "1 revised" in released.run("artifact import FOLDER")
    assert "SUM(" in released.author.artifacts.revision(released.author.jobs.get(released.agg).artifact).sql
