"""Skills in real attempts. Only the model is scripted."""

import json
import shutil

import pytest

from counterfoil.platform.delivery.contracts import Library
from counterfoil.platform.results.tables import results
from counterfoil.platform.skills.scaffold import scaffold
from tests.sandbox import needs_sandbox
from tests.scripted_model import call, finish


@pytest.fixture
def home(shop):
    """With the skill `greet`, and agents that differ only in what they say about skills."""
    home = shop.service.platform.home.path
    (home / "contracts/agents").mkdir(parents=True, exist_ok=True)
    agents = {"runs_all": "run_skills: true", "names_none": "skills: [dialects]", "names_it": "skills: [share]"}
    for name, line in agents.items():
        text = f"description: Helps\nprompt: Help.\ntools: [ask_user, read_skill, run_query]\n{line}"
        (home / f"contracts/agents/{name}.yaml").write_text(text)
    scaffold(home / "skills", "share")
    (home / "skills/greet/references").mkdir(parents=True)
    (home / "skills/greet/SKILL.md").write_text(
        "---\nname: greet\ndescription: Greets\nparams: {who: {type: string}}\n---\n"
    )
    (home / "skills/greet/run.py").write_text("def execute(who):\n    return open('references/word.md').read() + who")
    (home / "skills/greet/references/word.md").write_text("Hello, ")
    yield home
    for name in agents:
        (home / f"contracts/agents/{name}.yaml").unlink()
    for name in "greet", "share":
        shutil.rmtree(home / "skills" / name, ignore_errors=True)


def offered(shop, agent):
    command = shop.ask([finish()], agent=agent, contract="chat")
    tools = shop.service.model.requests[command.text][0]["tools"]
    return {tool["function"]["name"] for tool in tools if tool["function"]["name"].startswith("skill_")}


def test_an_agent_gets_a_skills_tool_only_if_it_asks_and_while_the_folder_is_there(shop, home):
    assert offered(shop, "sql") == offered(shop, "names_none") == set()
    assert offered(shop, "names_it") == {"skill_share"}
    assert offered(shop, "runs_all") >= {"skill_share", "skill_greet", "skill_cohort_retention"}

    shutil.rmtree(home / "skills/greet")

    assert "skill_greet" not in offered(shop, "runs_all")


def test_an_agent_is_not_shown_a_skill_that_it_could_not_use(shop, home):
    platform = shop.service.platform

    def skills(agent, contract):
        frozen = json.loads(platform.snapshots.of(platform.library(), contract, agent))
        return {skill["name"] for skill in frozen["crew"]["skills"]}

    assert skills("sql", "sql") & {"publishing", "reports", "cohort-retention", "greet"} == {"publishing"}
    assert skills("plugins", "plugins") == {"greet"}


def test_a_skill_that_is_a_link_to_its_repository_follows_each_edit(tmp_path):
    folder, library = scaffold(tmp_path / "repository", "share"), Library([tmp_path])
    assert not library().skills
    (tmp_path / "skills").mkdir()
    (tmp_path / "skills/share").symlink_to(folder)
    assert "share" in library().skills
    (folder / "rates.csv").write_text("1")
    assert "rates.csv" in library().skills["share"].files


@needs_sandbox
def test_a_skill_runs_from_the_bytes_that_its_snapshot_froze(shop, home):
    greet = [call("skill_greet", who="Oslo"), call("read_skill", name="greet/references/word.md")]
    waiting = shop.ask([call("ask_user", question="Whom?")], greet, [finish()], agent="runs_all", contract="chat")
    (home / "skills/greet/references/word.md").write_text("Goodbye, ")

    later = shop.ask(greet, [finish()], agent="runs_all", contract="chat")
    shutil.rmtree(home / "skills/greet")
    shop.author.commands.answer(waiting.id, "Oslo")

    assert shop.author.commands.get(waiting.id, wait=60).status == "succeeded"
    assert "Hello, Oslo" in shop.heard(waiting)
    assert shop.heard(waiting).count("Hello, ") == 2
    assert "Goodbye, Oslo" in shop.heard(later)


@needs_sandbox
def test_what_a_skill_makes_of_a_result_is_stored_and_withheld_like_it(shop, home):
    query = call("run_query", name="cities", sql="SELECT city, 5 AS sales FROM customers")
    share = call("skill_share", table="cities", column="sales", name="shares")

    command = shop.ask([query, share], [finish()], agent="names_it", contract="chat")

    with shop.service.platform.store.read() as db:
        row = db.execute(results.select().filter_by(source=shop.name, name="shares")).one()
    assert '["north",5,1.0]' in row.rows
    assert '"skill":"share"' in row.origin
    assert row.id in shop.heard(command)
    assert "north" not in shop.heard(command)


def test_a_broken_skill_is_listed_with_its_file_and_cause(shop, home):
    (home / "skills/greet/run.py").write_text("def execute(:")

    entries = {entry.name: entry for entry in shop.author.skills.list()}

    assert entries["greet"].problem.startswith("skills/greet/run.py:1: this is not valid Python")
    assert entries["share"].tool == "skill_share"


def test_each_command_says_that_a_broken_skill_keeps_edits_from_use(shop, home):
    shop.service.platform.library()
    (home / "skills/greet/run.py").write_text("def execute(:")
    [warning] = shop.ask("Hello.", contract="chat").warnings
    assert ": skills/greet/run.py:1: this is not valid Python" in warning

    shutil.rmtree(home / "skills/greet")
    assert shop.ask("Hello.", contract="chat").warnings == []
