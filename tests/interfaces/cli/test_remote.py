import json
import subprocess
import sys

import pytest

from tests.processes import run
from tests.scripted_model import call, finish, save
from tests.service import QUERY, SHOP


@pytest.fixture
def counterfoil(shop, tmp_path):
    def as_user(*arguments, user=shop.author, **options):
        return run(tmp_path, *arguments, COUNTERFOIL_URL=shop.service.url, COUNTERFOIL_TOKEN=user.token, **options)

    return as_user


def test_ask_shows_progress_and_ends_with_a_card_read_from_the_store(shop, counterfoil):
    sql = f"{QUERY} -- [bold]\x1b[2J"
    shop.service.model.plays("Sum @orders", [finish("Trust me.")], [save("totals", sql), finish("[red]By day\x1b[2J")])

    result = counterfoil("ask", "Sum @orders")

    [artifact] = shop.author.artifacts.search(source=shop.name)
    assert result.returncode == 0
    assert "sent back" in result.stderr
    for expected in (
        "totals · revision 1 · delivered",
        artifact.sha256,
        "[red]By day",
        "[bold]",
        "examples",
        "unchecked",
    ):
        assert expected in result.stdout
    assert "\x1b" not in result.stdout + result.stderr
    assert counterfoil("artifact", "sql", "totals").stdout == sql


def test_a_question_is_answered_later_when_nobody_is_at_the_terminal(shop, counterfoil):
    shop.service.model.plays("Sum it", [call("ask_user", question="Net?")], [save("totals", QUERY), finish()])

    waiting = counterfoil("ask", "-", "--format", "json", input="Sum it")
    done = counterfoil("command", "answer", json.loads(waiting.stdout)["id"], "yes")

    assert (waiting.returncode, done.returncode) == (3, 0)
    assert "Delivered." in done.stdout


def test_a_failure_shows_its_draft_and_the_next_step(shop, counterfoil):
    shop.service.model.plays("Sum wrongly", [save("totals", "SELECT amout FROM orders"), finish()])

    result = counterfoil("ask", "Sum wrongly")

    assert result.returncode == 1
    assert "draft, not delivered" in result.stdout
    assert "counterfoil command retry" in result.stdout


def test_one_command_makes_a_source_from_a_dump(shop, counterfoil, tmp_path):
    (tmp_path / "shop.sql").write_text(SHOP, encoding="utf-16")

    result = counterfoil("source", "import", "fresh", tmp_path / "shop.sql", "--dialect", "sqlite", user=shop.admin)

    assert "5 added" in result.stdout


def test_a_refusal_is_one_line(counterfoil):
    result = counterfoil("artifact", "show", "nothing")

    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert result.stderr.startswith("error: there is no artifact nothing")


def test_token_create_prints_only_a_working_token(service):
    result = run(service.platform.home.path, "token", "create", "--user", "robot", "--role", "author", "--agent")

    me = run(service.platform.home.path, "user", "me", COUNTERFOIL_TOKEN=result.stdout.removesuffix("\n"))

    assert me.stdout == "robot, author, as an agent\n"
    assert "counterfoil grant add robot SOURCE" in " ".join(result.stderr.split())


def test_the_saved_admin_token_goes_only_to_the_local_server(service):
    home = service.platform.home.path

    assert run(home, "user", "me").stdout == "admin, admin\n"
    assert "COUNTERFOIL_TOKEN" in run(home, "user", "me", COUNTERFOIL_URL=service.model.url).stderr


def test_the_command_line_and_client_load_no_store_or_parser():
    program = (
        "import inspect, sys, counterfoil.interfaces.cli.main; from counterfoil.interfaces.client import Client;"
        "inspect.getmembers(Client); print(*sys.modules)"
    )

    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()

    assert not {"sqlalchemy", "sqlglot", "dbos", "fastapi", "openai", "duckdb"} & set(loaded)
