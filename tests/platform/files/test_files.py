import io
import os
from itertools import count

import openpyxl
import pytest
from typer.testing import CliRunner

from counterfoil.errors import Conflict, Forbidden, Invalid, NotFound
from counterfoil.interfaces.cli import files as command_line
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.files import integrity as audit_rules
from counterfoil.platform.files.models import LoadOptions
from counterfoil.platform.files.reading import parquet_path, uploaded_tables
from counterfoil.platform.files.tables import uploads

PEOPLE = "员工名单\n\n编号;姓名;工资\n007;张三;1.234,50\n008;李四;99,00\n".encode("gbk")
_numbers = count(1)


class Lake:
    """A DuckDB source whose author may write the tables named `p*`."""

    def __init__(self, service):
        self.service, self.name = service, f"lake{next(_numbers)}"
        self.admin = service.user("admin", name="admin")
        self.admin.sources.create(self.name, "duckdb")
        self.author = self.user("author", tables=[], write=["p*"])

    def user(self, role, **grant):
        user = self.service.user(role)
        self.admin.http.post("/v1/grants", json={"subject": user.name, "source": self.name, **grant}).raise_for_status()
        return user

    def put(self, user, filename, content, **options):
        return user.http.put(f"/v1/sources/{self.name}/files/{filename}", content=content, params=options)

    def query(self, sql):
        return self.author.http.post(f"/v1/sources/{self.name}/query", json={"sql": sql}).json()

    def paths(self):
        with self.service.platform.store.read() as db:
            return uploaded_tables(db, self.name, self.service.platform.home)


@pytest.fixture
def lake(service):
    return Lake(service)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, value in sheets.items():
        sheet = book.create_sheet(name)
        sheet["A1"], sheet["A2"] = "n", value
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_an_upload_is_a_trusted_table_that_is_read_under_grants_and_masks(lake, service):
    [loaded] = lake.put(lake.author, "People 2024.csv", PEOPLE).json()["tables"]
    rows = [["007", "张三", "1234.50"], ["008", "李四", "99.00"]]
    assert (loaded["name"], loaded["sample"]) == ("people_2024", rows)
    assert lake.query("SELECT * FROM people_2024")["rows"] == rows
    assert lake.author.sources.table(lake.name, "people_2024").origin == "file"

    protections = {"mask": {"people_2024.姓名": "redact"}, "rows": {"people_2024": "编号 = '008'"}}
    masked = lake.user("viewer", tables=["people_2024"], **protections)
    [seen] = masked.files.preview(lake.name, "People 2024.csv")
    assert [row[0] for row in seen.sample] == ["008"] and "李四" not in seen.model_dump_json()
    assert (seen.rows, seen.reading.notes) == (None, [])

    agent = service.user("author", name=lake.author.name, agent=True)
    assert next(agent.files.preview(lake.name, "People 2024.csv")).sample is None
    with pytest.raises(Forbidden, match="an agent cannot replace or remove"):
        agent.files.remove(lake.name, "People 2024.csv")
    stranger = lake.user("author", tables=["other"])
    assert list(stranger.files.list(lake.name)) == []
    with pytest.raises(NotFound):
        list(stranger.files.preview(lake.name, "People 2024.csv"))

    lake.admin.sources.import_dump(lake.name, b"CREATE TABLE plain (a INT)", replace=True)
    with pytest.raises(Conflict, match="remove that file first"):
        lake.admin.sources.import_dump(lake.name, b"CREATE TABLE people_2024 (a INT)")
    assert lake.put(lake.author, "plain.csv", b"a\n1\n").json()["code"] == "table_exists"
    with service.platform.store.read() as db:
        assert list(audit(db, audit_rules.RULES)) == []

    lake.paths()["people_2024"].unlink()
    assert lake.query("SELECT * FROM people_2024")["code"] == "missing_file"


def test_only_an_author_with_a_write_grant_uploads_and_only_to_duckdb(lake, service):
    lake.admin.sources.create(f"{lake.name}_pg", "postgres")
    refusals = [
        lake.put(service.user("author"), "p.csv", PEOPLE),
        lake.put(lake.user("viewer", tables=["*"], write=["*"]), "p.csv", PEOPLE),
        lake.put(lake.author, "other.csv", PEOPLE),
        lake.admin.http.put(f"/v1/sources/{lake.name}_pg/files/p.csv", content=PEOPLE),
        lake.put(lake.author, "p.csv", PEOPLE, decimals="comma"),
        lake.author.http.put(f"/v1/sources/{lake.name}/files/p.csv", files={"file": PEOPLE}),
    ]
    assert [response.status_code for response in refusals] == [404, 403, 403, 409, 422, 422]


def test_a_file_is_replaced_whole_or_not_at_all_and_its_rows_go_after_it(lake, service):
    # Equal rows share a file, so these are rows that no other test uploads.
    assert lake.put(lake.author, "plan.xlsx", workbook(North=7001, South=7002)).is_success
    before = lake.paths()
    assert set(before) == {"plan_north", "plan_south"}
    assert lake.put(lake.author, "plan.xlsx", workbook(North=3, South="1/2/2024")).json()["code"] == "ambiguous_date"
    assert lake.paths() == before

    change = lake.put(lake.author, "plan.xlsx", workbook(North=7003, East=7004)).json()
    assert (change["replaced"], change["dropped"]) == (["plan_north"], ["plan_south"])
    assert lake.query("SELECT n FROM plan_north")["rows"] == [[7003]]
    assert [table.name for table in lake.author.sources.tables(lake.name)] == ["plan_east", "plan_north"]

    current = lake.paths()
    service.platform.files.sweep()
    assert before["plan_south"].exists()
    for path in *before.values(), *current.values():
        os.utime(path, (0, 0))
    service.platform.files.sweep()
    assert [path.exists() for path in (*before.values(), *current.values())] == [False, False, True, True]

    assert sorted(lake.author.files.remove(lake.name, "plan.xlsx").dropped) == ["plan_east", "plan_north"]
    assert list(lake.author.sources.tables(lake.name)) == [] and lake.paths() == {}
    assert list(service.platform.home.files.glob("incoming-*")) == []


def test_a_prepared_file_is_loaded_only_with_its_callers_transaction(lake, service, tmp_path):
    platform, path = service.platform, tmp_path / "download"
    path.write_bytes(b"n\n1\n")
    agent = platform.authenticator.authenticate(service.user("author", name=lake.author.name, agent=True).token)
    prepared = platform.loader.prepare(agent, lake.name, "p.csv", path, LoadOptions())
    with pytest.raises(ZeroDivisionError), platform.store.write() as db:
        platform.loader.commit(db, agent, prepared)
        raise ZeroDivisionError
    assert lake.paths() == {}

    path.write_bytes(b"never\nused\n")
    abandoned = parquet_path(
        platform.home, platform.loader.prepare(agent, lake.name, "p.csv", path, LoadOptions()).hashes["p"]
    )
    with platform.store.write() as db:
        [table] = platform.loader.commit(db, agent, prepared).tables
    assert table.sample is None
    for file in abandoned, lake.paths()["p"]:
        os.utime(file, (0, 0))
    platform.files.sweep()
    assert not abandoned.exists()

    def changed_files(db):
        return [fault.message for fault in audit_rules.uploads_have_their_hashes(db, platform.home)]

    with platform.store.read() as db:
        before, content = changed_files(db), lake.paths()["p"].read_bytes()
        lake.paths()["p"].write_bytes(content + b" ")
        assert f"its Parquet file does not have the hash {prepared.hashes['p']}" in set(changed_files(db)) - set(before)
        lake.paths()["p"].write_bytes(content)

    with pytest.raises(ZeroDivisionError), platform.store.write() as db:
        db.execute(uploads.update().where(uploads.c.source == lake.name).values(sha256="0", name="q"))
        assert len(list(audit(db, audit_rules.RULES))) == 2
        raise ZeroDivisionError


def test_the_command_line_previews_with_progress_and_loads_nothing(lake, tmp_path, monkeypatch):
    path = tmp_path / "people.csv"
    path.write_bytes(PEOPLE + (b"009;" + b"x" * 2**15 + b";1\n") * 300)  # Above the limit of other routes.
    monkeypatch.setattr(command_line, "client", lambda: lake.author)
    result = CliRunner().invoke(command_line.app, ["upload", lake.name, str(path), "--dry-run"])
    assert "sending: 100%" in result.stderr
    assert all(word in result.stdout for word in ("张三", "DECIMAL(18,2)", "decimal mark", "Would add people."))
    assert lake.paths() == {}
    path.write_text("k,day\na,01/02/2024\n")
    with pytest.raises(Invalid, match="`dates`"):
        lake.author.files.upload(lake.name, path)


CITIES = b"""
metrics: {revenue: {table: p_orders, expr: SUM(amount)}}
dimensions: {city: {table: p_buyers, expr: city}}
joins: {buyer: {table: p_orders, expr: buyer = p_buyers.id}}
"""
REPEATED, DISTINCT = b"id,city\n1,north\n1,south\n", b"id,city\n1,north\n2,south\n"


def test_a_key_holds_in_an_uploaded_table_whichever_comes_first(lake):
    lake.put(lake.author, "p_buyers.csv", REPEATED).raise_for_status()
    with pytest.raises(Conflict, match=r"\(id\) cannot be a key of p_buyers"):
        lake.author.sources.declare_keys(lake.name, "p_buyers", primary_key=["ID"])
    assert not lake.author.sources.table(lake.name, "p_buyers").definition.keys

    lake.put(lake.author, "p_buyers.csv", DISTINCT).raise_for_status()
    lake.author.sources.declare_keys(lake.name, "p_buyers", primary_key=["id"])
    assert lake.put(lake.author, "p_buyers.csv", REPEATED).json()["code"] == "repeated_key"
    lake.put(lake.author, "p_buyers.csv", b"number,city\n1,north\n").raise_for_status()
    assert lake.put(lake.author, "p_buyers.csv", REPEATED).json()["code"] == "repeated_key"


def test_a_metric_across_a_stored_key_that_its_file_repeats_is_refused(lake, monkeypatch):
    lake.put(lake.author, "p_orders.csv", b"buyer,amount\n1,10\n").raise_for_status()
    lake.put(lake.author, "p_buyers.csv", REPEATED).raise_for_status()
    with monkeypatch.context() as unchecked:
        unchecked.setattr("counterfoil.platform.files.keys.require_keys", lambda *_: None)
        lake.author.sources.declare_keys(lake.name, "p_buyers", primary_key=["id"])
    lake.admin.metrics.put(lake.name, CITIES)
    with pytest.raises(Conflict, match="cannot be a key"):
        lake.author.metrics.deliver(lake.name, ["revenue"], by=["city"])
    request = {"source": lake.name, "metrics": ["revenue"], "by": ["city"]}
    assert "cannot be a key" in lake.author.tools.call("compile_metrics", request).text

    lake.put(lake.author, "p_buyers.csv", DISTINCT).raise_for_status()
    assert lake.query(lake.author.metrics.compile(lake.name, ["revenue"], by=["city"]).sql)["rows"] == [["north", 10]]
