"""The project in shop/, compiled by dbt-core itself. `make test-dbt` installs dbt and runs these."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from sqlalchemy import make_url

from tests.processes import COMMAND
from tests.servers import program

pytestmark = pytest.mark.heavy
MODEL = "models/marts/revenue_by_region.sql"


@pytest.mark.parametrize("adapter", ["duckdb", "postgres"])
def test_the_project_is_clean_until_a_fan_out_is_planted(adapter, tmp_path, request):
    project = shutil.copytree(Path(__file__).with_name("shop"), tmp_path / "shop")
    variables = os.environ | {"DO_NOT_TRACK": "1"}
    if adapter == "postgres":
        url = make_url(request.getfixturevalue("postgres_url"))
        variables |= {"SHOP_PORT": str(url.port), "SHOP_DATABASE": url.database}

    def dbt(*arguments):
        command = [program("dbt"), *arguments, "--target", adapter]
        run = subprocess.run(command, cwd=project, env=variables, capture_output=True, text=True)
        assert run.returncode == 0, run.stdout

    def check():
        command = [COMMAND, "check", "--dbt", "target", "--fail-on", "risk", "--format", "json"]
        run = subprocess.run(command, cwd=project, capture_output=True, text=True)
        return run.returncode, [json.loads(line) for line in run.stdout.splitlines()]

    dbt("seed")
    dbt("build")
    dbt("docs", "generate")
    status, reports = check()
    levels = ["content", "structure", "logic", *["engine"] * (adapter == "duckdb")]
    assert status == 0
    assert [report["findings"] for report in reports] == [[]] * 5
    assert {report["levels"][level]["status"] for report in reports for level in levels} == {"passed"}

    sql = (project / MODEL).read_text()
    (project / MODEL).write_text(sql.replace("ref('paid_by_order')", "ref('payments')").replace("p.paid", "p.amount"))
    dbt("compile")
    status, reports = check()
    [(file, finding)] = [(report["file"], finding) for report in reports for finding in report["findings"]]
    assert (status, file, finding["code"], finding["line"], finding["column"]) == (1, MODEL, "fan_out", 9, 5)
    assert finding["counterexample"]["rows"]
