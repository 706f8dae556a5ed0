"""Every stored value bears a mark, so a leak through any interface shows as that mark in what the reader got."""

import re

import pytest
import sqlalchemy as sa

from counterfoil.platform.store.columns import metadata
from tests.connectors.sync.conftest import database  # noqa: F401
from tests.platform.notifications.test_notifications import hook  # noqa: F401
from tests.platform.publishing.desk import ANYTHING, Desk, eventually
from tests.platform.publishing.warehouses import Source
from tests.scripted_model import call, finish, save
from tests.service import configure

MARK = re.compile(r"zq\w+|7731\d+")
DDL = (
    "CREATE TABLE people (id INTEGER PRIMARY KEY, email VARCHAR(40), region VARCHAR(40), pay INTEGER)",
    "CREATE TABLE copies (id INTEGER PRIMARY KEY, email VARCHAR(40), pay INTEGER)",
    "CREATE TABLE regions (region VARCHAR(40) PRIMARY KEY, pay INTEGER CHECK (pay < 100))",
)
ROWS = "INSERT INTO people VALUES " + ", ".join(
    f"(77310{n}, 'zqmail{n}', 'zq{'west' if n % 2 else 'east'}', 77319{n})" for n in range(8)
)
LOADS = "DELETE FROM copies;\nINSERT INTO copies (id, email, pay) SELECT id, email, pay FROM people"
SCRIPTS = {
    "rows": "SELECT id, email, region, pay FROM people",
    "near_value": "SELECT id FROM people WHERE region = 'west'",
    "bad_cast": "SELECT CAST(email AS DECIMAL(9, 0)) AS n FROM people",
    "copy": LOADS,
    "broken_key": "DELETE FROM regions;\nINSERT INTO regions (region, pay) SELECT region, 1 FROM people",
    "broken_check": "DELETE FROM regions;\nINSERT INTO regions (region, pay) SELECT email, pay FROM people",
}


@pytest.fixture(params=["sqlite", "duckdb", "postgres", "mysql"])
def marked(request, desk, database):  # noqa: F811
    source = Source.of(desk, database(request.param), DDL)
    source.database.run(ROWS)
    return source


def reader(marked, **protection):
    user = marked.desk.shop.service.user("author")
    marked.desk.shop.admin.access.grant(user.name, marked.name, ["*"], write=["copies", "regions"], **protection)
    return user


def marks_in(*texts):
    return set(MARK.findall(re.sub(r"\b[0-9a-f]{20,}\b|\b[a-z]{2,4}_[0-9a-zA-Z]{12,}\b|\.\d{6}", "", " ".join(texts))))


def stored_marks(platform):
    """The tables of the store in which a mark stands."""
    with platform.store.read() as db:
        rows = {name: db.execute(sa.text(f'SELECT * FROM "{name}"')).all() for name in metadata.tables}
    return {name for name, found in rows.items() if "zq" + "mail" in repr(found) or "zqwest" in repr(found)}


def test_no_value_reaches_a_model_an_agent_or_a_lasting_record(marked):
    shop, author = marked.desk.shop, reader(marked)
    text = f"Save all of these for {marked.name}"
    saves = [save(name, sql) for name, sql in SCRIPTS.items()]
    publish = call("operate_job", action="create", job=f"{marked.name}_copy", artifact="copy")
    read_again = call("read_artifact", name="rows")
    shop.service.model.plays(text, saves, [read_again, publish, finish(artifacts=["rows", "copy"])])

    command = author.commands.submit(marked.name, text, wait=120)

    assert command.status == "succeeded", command.reason
    assert "8 rows" in shop.service.model.heard(text)
    assert marks_in(shop.service.model.heard(text)) == set()
    agent = shop.service.user("author", name=author.name, agent=True)
    paths = [f"/v1/artifacts/{artifact.id}/revisions/1" for artifact in command.artifacts]
    assert marks_in(*(agent.http.get(path).raise_for_status().text for path in paths)) == set()
    assert "zqmail3" in marks_in(*(author.http.get(path).raise_for_status().text for path in paths))
    assert stored_marks(marked.desk.platform) <= {"rehearsals", "profiles"}


@pytest.mark.parametrize(
    ("protection", "hidden"),
    [({"mask": {"people.email": "redact"}}, "zqmail"), ({"rows": {"people": "pay > 773196"}}, "zqeast")],
    ids=["mask", "row filter"],
)
def test_no_value_passes_a_mask_or_a_row_filter(marked, protection, hidden):
    shop, whole, limited = marked.desk.shop, reader(marked), reader(marked, **protection)
    own = [limited.artifacts.create(marked.name, name, sql) for name, sql in SCRIPTS.items()]
    others = [whole.artifacts.create(marked.name, name, sql) for name, sql in SCRIPTS.items()]
    job = Desk(shop, whole, marked.desk.approver, f"{marked.name}_copy")
    operation = job.do("create", artifact=others[3].artifact)

    paths = [f"/v1/artifacts/{revision.artifact}/revisions/1" for revision in own + others]
    paths += [f"/v1/operations/{operation.id}"]
    seen = [limited.http.get(path).text for path in paths]
    seen += [limited.http.post(f"{path}/rehearsals").text for path in paths[: len(own) + 1]]

    assert hidden not in " ".join([*seen, *map(repr, own)])
    assert hidden in " ".join(whole.http.get(path).text for path in paths[len(own) :])
    assert marks_in(whole.records.job(job.job).decode()) == set()


def test_no_value_is_in_the_notice_of_an_approval(marked, hook):  # noqa: F811
    shop = marked.desk.shop
    webhook = {"url": hook.url, "secret": "s3cret", "sources": [marked.name]}
    configure(shop.service.platform.home, "notifications", shop.name, webhook)
    job = Desk(shop, reader(marked), marked.desk.approver, f"{marked.name}_copy")
    artifact = job.author.artifacts.create(marked.name, "copy", LOADS).artifact
    job.do("create", artifact=artifact)
    revision = job.revise(artifact, f"{LOADS} WHERE region = 'west'")

    waiting = job.request("overwrite", revision=revision, confirm=[*ANYTHING, "value_not_found"])

    assert waiting.status == "awaiting_approval"
    assert {"zqmail3", "zqwest"} <= marks_in(repr(waiting))
    told = eventually(lambda: [each.json() for each in hook.heard if waiting.id in str(each.json())])
    assert marks_in(str(told)) == set()
