"""What the catalog does not know of the warehouse gives nobody more to read."""

import sqlite3
from dataclasses import dataclass

import duckdb
import pytest
import sqlalchemy

from counterfoil.connectors.warehouses.scripts import run_script
from counterfoil.errors import Conflict, Forbidden, NotFound
from tests.servers import dialect_of, engine_url
from tests.service import configure

SALARIES = "CREATE TABLE salaries (pay INTEGER)"


@dataclass
class Live:
    name: str
    engine: str
    url: str

    def run(self, *statements):
        assert run_script(self.url, dialect_of(self.engine), statements, 20).error is None


@pytest.fixture(params=["sqlite", "duckdb", "postgres", "mariadb", "mysql"])
def live(request, shop, tmp_path):
    engine, dialect = request.param, dialect_of(request.param)
    if embedded := {"sqlite": sqlite3, "duckdb": duckdb}.get(engine):
        embedded.connect(str(tmp_path / "live.db")).close()
    url = f"{engine}:///{tmp_path}/live.db" if embedded else engine_url(request, engine)
    live = Live(f"{shop.name}_live", engine, url)
    live.run(
        "CREATE TABLE people (email VARCHAR(20), city VARCHAR(20))",
        "INSERT INTO people VALUES ('ada@x', 'north')",
        "CREATE TABLE towns (label VARCHAR(20))",
        "INSERT INTO towns VALUES ('Leeds')",
        "CREATE TABLE spare (label VARCHAR(20))",
        "CREATE VIEW places AS SELECT label FROM towns",
    )
    configure(shop.service.platform.home, "sources", live.name, {"dialect": dialect, "url": url, "write_url": url})
    shop.admin.sources.create(live.name, dialect)
    shop.admin.sources.refresh(live.name)
    shop.admin.access.grant(shop.author.name, live.name, ["*"], write=["*"])
    return live


@pytest.fixture
def masked(shop, live):
    user = shop.user()
    shop.admin.access.grant(user.name, live.name, ["*"], write=["spare"], mask={"people.email": "redact"})
    return user


def test_a_mask_holds_through_a_view_that_was_changed_since_the_last_refresh(shop, live, masked):
    assert masked.queries.run(live.name, "SELECT label FROM places").rows == [["Leeds"]]
    live.run("DROP VIEW places", "DROP TABLE spare")
    live.run(*(f"CREATE VIEW {name} AS SELECT email AS label FROM people" for name in ("places", "spare")))

    for name in "places", "spare":
        assert masked.queries.run(live.name, f"SELECT label FROM {name}").rows == [[None]]
    plain = shop.author.queries.run(live.name, "SELECT label FROM places")
    assert plain.rows == [["ada@x"]]
    assert masked.http.get(f"/v1/results/{plain.id}").status_code == 404

    live.run("CREATE VIEW unlisted AS SELECT email FROM people", "DROP VIEW places")
    live.run("CREATE VIEW places AS SELECT email AS label FROM unlisted")
    with pytest.raises(Forbidden, match="cannot be told"):
        masked.queries.run(live.name, "SELECT label FROM places")


@pytest.mark.parametrize("live", ["sqlite"], indirect=True)
def test_nobody_under_a_mask_publishes_a_job_that_reads_a_view(live, masked):
    load = "DELETE FROM spare; INSERT INTO spare (label) SELECT label FROM places"
    artifact = masked.artifacts.create(live.name, "load", load).artifact
    with pytest.raises(Forbidden, match="places could be changed"):
        masked.operations.request("create", artifact=artifact, job="copy_places")


def test_a_create_cannot_claim_a_table_that_the_warehouse_has(shop, live):
    live.run(SALARIES, "INSERT INTO salaries VALUES (90)")
    claims = [SALARIES, SALARIES.replace("TABLE", "TABLE IF NOT EXISTS")]
    if dialect_of(live.engine) == "mysql":
        claims.append(SALARIES.replace("TABLE ", f"TABLE {sqlalchemy.make_url(live.url).database}."))
    for number, ddl in enumerate(claims):
        artifact = shop.author.artifacts.create(live.name, f"claim{number}", ddl).artifact
        with pytest.raises(Conflict, match="already has"):
            shop.author.artifacts.accept(artifact, 1)
        with pytest.raises(Conflict, match="already has"):
            shop.author.operations.request("apply", artifact=artifact)
    with pytest.raises(NotFound):
        shop.author.queries.run(live.name, "SELECT pay FROM salaries")

    new = shop.author.artifacts.create(live.name, "new", SALARIES.replace("salaries", "bonuses")).artifact
    shop.author.artifacts.accept(new, 1)
    assert shop.author.sources.table(live.name, "bonuses").origin == "accepted"


@pytest.mark.parametrize("live", ["postgres"], indirect=True)
def test_a_name_without_a_schema_leads_no_query_past_a_mask_or_a_grant(shop, live):
    live.run(
        "CREATE SCHEMA first",
        "CREATE VIEW first.towns AS SELECT email AS label FROM public.people",
        "CREATE TABLE first.spare AS SELECT 'secret' AS label",
        f"ALTER DATABASE {sqlalchemy.make_url(live.url).database} SET search_path = first, public",
    )
    dump = b"""
        CREATE TABLE public.people (email text, city text);
        CREATE TABLE towns (label text);
        CREATE TABLE spare (label text);
        CREATE TABLE first.spare (label text);
    """
    shop.admin.sources.import_dump(live.name, dump, replace=True)
    user = shop.user()
    shop.admin.access.grant(user.name, live.name, ["people", "towns", "spare"], mask={"people.email": "redact"})
    assert user.queries.run(live.name, "SELECT label FROM towns").rows == [[None]]
    assert user.queries.run(live.name, "SELECT label FROM spare").rows == []


@pytest.mark.parametrize("live", ["duckdb", "postgres", "mariadb", "mysql"], indirect=True)
def test_no_job_reaches_another_table_by_a_name_without_a_schema(shop, live):
    def preview(name, table):
        load = f"DELETE FROM spare; INSERT INTO spare (label) SELECT CAST(pay AS CHAR(9)) FROM {table}"
        artifact = shop.author.artifacts.create(live.name, name, load).artifact
        return shop.author.operations.request("preview", artifact=artifact, job=f"{shop.name}_{name}")

    other = f"test_{shop.name}"
    elsewhere = SALARIES.replace("TABLE ", f"TABLE {other}.")
    live.run(f"CREATE SCHEMA {other}", elsewhere, SALARIES)
    shop.admin.sources.import_dump(live.name, elsewhere.encode())
    with pytest.raises(Conflict, match=f"another table than {other}.salaries"):
        preview("bare", "salaries")
    assert preview("named", f"{other}.salaries").review.reads == (f"{other}.salaries",)
