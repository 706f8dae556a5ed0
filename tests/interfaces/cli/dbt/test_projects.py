"""Projects whose manifest and catalog are written here in dbt's form, so that these tests need no dbt."""

import json
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from counterfoil.errors import Invalid
from counterfoil.interfaces.cli.checking.dbt.places import Places
from counterfoil.interfaces.cli.checking.dbt.project import read_project
from counterfoil.interfaces.cli.main import app
from counterfoil.sql.tables import ForeignKey

FAN_OUT = """
{{ config(tags=['finance']) }}
select
    sum(o.total) as revenue
from {{ ref('orders') }} o join {{ ref('payments') }} p on p.order_id = o.id
"""


class Project:
    def __init__(self):
        self.adapter, self.nodes, self.built = "duckdb", {}, {}
        Path("dbt_project.yml").touch()
        Path("models").mkdir()
        self.seed("orders", id="INTEGER", total="INTEGER")
        self.seed("payments", id="INTEGER", order_id="INTEGER")
        for table in ("orders", "payments"):
            self.test("unique", table, column_name="id")

    def node(self, name, kind, **fields):
        self.nodes[name] = {
            "unique_id": name,
            "resource_type": kind,
            "package_name": "shop",
            "original_file_path": f"models/{name}.sql",
            "relation_name": f'"shop"."main"."{name}"',
            **fields,
        }

    def seed(self, name, **columns):
        self.node(name, "seed")
        self.build(name, **columns)

    def build(self, name, **columns):
        listed = {key: {"name": key, "type": type_, "index": at} for at, (key, type_) in enumerate(columns.items())}
        self.built[name] = {"columns": listed}

    def model(self, name, source, materialized="view", **fields):
        Path(f"models/{name}.sql").write_text(source)
        parents = [other for other in self.nodes if f"ref('{other}')" in source]
        compiled = source.strip().replace("{{ config(tags=['finance']) }}\n", "")
        for parent in parents:
            compiled = compiled.replace(f"{{{{ ref('{parent}') }}}}", f'"shop"."main"."{parent}"')
        usual = {"raw_code": source.strip(), "compiled_code": compiled, "depends_on": {"nodes": parents}}
        self.node(name, "model", config={"materialized": materialized}, **usual | fields)

    def test(self, kind, *nodes, where=None, **arguments):
        fields = {"test_metadata": {"name": kind, "kwargs": arguments}, "depends_on": {"nodes": nodes}}
        self.node(f"test{len(self.nodes)}", "test", config={"where": where}, **fields)

    def write(self):
        Path("target").mkdir(exist_ok=True)
        metadata = {"adapter_type": self.adapter, "project_name": "shop"}
        Path("target/manifest.json").write_text(json.dumps({"metadata": metadata, "nodes": self.nodes, "sources": {}}))
        Path("target/catalog.json").write_text(json.dumps({"nodes": self.built, "sources": {}}))
        return Path("target")

    def table(self, name):
        return next(table for table in read_project(self.write(), None).tables if table.name == name)

    def check(self, *arguments):
        self.write()
        return run(*arguments)

    def findings(self, *arguments):
        reports = map(json.loads, self.check("--format", "json", *arguments).stdout.splitlines())
        return [(each["file"], found["line"], found["code"]) for each in reports for found in each["findings"]]


def run(*arguments):
    return CliRunner().invoke(app, ["check", "--dbt", "target", "--static", *arguments], catch_exceptions=False)


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project()


def test_a_fan_out_is_shown_in_the_models_own_file(project):
    project.model("revenue", FAN_OUT)
    result = project.check("--fail-on", "risk")
    assert result.exit_code == 1
    assert result.stdout.startswith("models/revenue.sql:4:5: risk: ")
    assert "    4 |     sum(o.total) as revenue" in result.stdout


@pytest.mark.parametrize(("where", "findings"), [(None, 0), ("order_id > 10", 1)])
def test_a_unique_test_is_a_key_unless_it_is_filtered(project, where, findings):
    project.model("revenue", FAN_OUT)
    project.test("unique", "payments", column_name="order_id", where=where)
    assert len(project.findings()) == findings


def test_tests_and_constraints_become_keys(project):
    project.seed("lines", order_id="INTEGER", number="INTEGER", sku="TEXT")
    project.nodes["lines"]["constraints"] = [{"type": "primary_key", "columns": ["order_id", "number"]}]
    project.test("unique_combination_of_columns", "lines", combination_of_columns=["ORDER_ID", '"sku"'])
    project.test("unique", "lines", column_name="order_id || sku")
    project.test("relationships", "orders", "lines", column_name="order_id", field="id")
    lines = project.table("lines")
    assert lines.keys == (("order_id", "number"), ("order_id", "sku"))
    assert lines.foreign_keys == (ForeignKey(("order_id",), "shop.main.orders", ("id",)),)
    assert [column.nullable for column in lines.columns] == [False, False, True]


def test_a_model_has_the_columns_of_its_sql_and_not_those_last_built(project):
    project.model("renamed", "select id, total as gross from {{ ref('orders') }}")
    project.build("renamed", id="INTEGER", total="INTEGER")
    project.model("updated", "select gross from {{ ref('renamed') }}")
    project.model("forgotten", "select total from {{ ref('renamed') }}")
    assert project.findings() == [("models/forgotten.sql", 1, "unknown_column")]


def test_a_relation_that_the_catalog_lacks_is_unchecked_and_not_wrong(project):
    project.node("events", "seed")
    project.model("kinds", "select kind from {{ ref('events') }}")
    result = project.check()
    assert result.exit_code == 0
    assert "structure unchecked" in result.stdout


def test_an_ephemeral_models_finding_is_reported_once(project):
    project.model("inner", "select totl from {{ ref('orders') }}", "ephemeral")
    cte = f" __dbt__cte__inner as (\n{project.nodes['inner']['compiled_code']}\n)"
    compiled = f"with {cte} select * from __dbt__cte__inner"
    source = "select * from {{ ref('inner') }}"
    project.model("child", source, compiled_code=compiled, extra_ctes=[{"id": "inner", "sql": cte}])
    assert project.findings() == [("models/inner.sql", 1, "unknown_column")]
    assert project.findings("models/child.sql") == [("models/child.sql", 1, "unknown_column")]


def test_a_comment_in_a_model_accepts_its_finding(project):
    project.model(
        "revenue", FAN_OUT.replace("revenue", "revenue -- counterfoil: ignore fan_out because it is paid once")
    )
    assert project.findings() == []


def test_a_dump_adds_what_dbt_does_not_know(project):
    project.model("rates", "select gross(rate) as rate from finance.rates")
    Path("more.sql").write_text("CREATE TABLE finance.rates (rate INT); CREATE MACRO gross(a) AS a * 2;")
    assert len(project.findings()) == 2
    assert project.findings("--ddl", "more.sql") == []


def test_a_model_that_changed_after_compiling_does_not_pass(project):
    project.model("totals", "select total from {{ ref('orders') }}")
    Path("models/totals.sql").write_text("select totl from {{ ref('orders') }}")
    result = project.check()
    assert result.exit_code == 2
    assert "changed since dbt compiled it" in result.stdout


def test_models_that_were_not_compiled_are_counted_and_a_packages_are_left_alone(project):
    project.model("totals", "select total from {{ ref('orders') }}")
    project.model("skipped", "select 1", compiled_code=None)
    project.model("theirs", "select nothing", package_name="other")
    result = project.check()
    assert (result.exit_code, result.stdout.splitlines()[-1]) == (0, "1 file checked: 0 errors, 0 risks")
    assert "1 model not checked" in result.stderr
    assert project.check("models/skipped.sql").exit_code == 2


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda: Path("target/catalog.json").unlink(), "catalog.json.*dbt docs generate"),
        (lambda: Path("target/manifest.json").write_text('{"nodes": '), "manifest.json.*not JSON"),
        (lambda: Path("target/manifest.json").write_text("[]"), "manifest.json.*top level"),
        (lambda: None, "no compiled model"),
    ],
)
def test_a_target_folder_that_cannot_be_used_is_refused_with_the_next_step(project, spoil, message):
    project.write()
    spoil()
    with pytest.raises(Invalid, match=message):
        run()


def test_an_unknown_adapter_needs_a_dialect(project):
    project.adapter = "materialize"
    project.model("totals", "select total from {{ ref('orders') }}")
    with pytest.raises(Invalid, match="--dialect"):
        project.check()
    assert project.check("--dialect", "postgres").exit_code == 0


def test_places_are_found_through_jinja():
    loop = "{% for m in ms %}\n  sum({{ m }}) as total_{{ m }},\n{% endfor %}\n"
    source = "select\n" + loop + "  {{ margin() }},\n  {{ x }} + cost\n"
    compiled = "select\n\n  sum(a) as total_a,\n\n  sum(b) as total_b,\n\n  price\n - 1,\n  long_name + cost"
    places = Places(compiled, source)
    assert [places.place(*place) for place in [(1, 1), (3, 3), (5, 3), (9, 15)]] == [(1, 1), (3, 3), (3, 3), (6, 13)]


@pytest.mark.parametrize("names", [5_000, 150, 1])
def test_a_long_model_is_aligned_quickly_however_alike_its_lines_are(names):
    source = "".join(f"select c{line % names} from {{{{ ref('orders') }}}} union all\n" for line in range(5_000))
    compiled = "with pasted as (\n  values (1)\n)\n" + source.replace("{{ ref('orders') }}", '"shop"."orders"')
    start = time.process_time()
    places = Places(compiled, source)
    assert all(places.place(line + 3, 8) == (line, 8) for line in range(1, 5_001, 7))
    assert time.process_time() - start < 3
