import pytest
from typer.testing import CliRunner

from counterfoil.errors import Conflict, Invalid
from counterfoil.interfaces.cli.skills import app
from tests.sandbox import needs_sandbox


@pytest.fixture
def skill(tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTERFOIL_HOME", str(tmp_path))
    return lambda *words: CliRunner().invoke(app, words, catch_exceptions=False)


@needs_sandbox
def test_a_new_skill_and_the_bundled_ones_pass_their_tests(skill):
    skill("new", "share-of-total")

    tested = skill("test")

    assert tested.exit_code == 0, tested.output
    assert "ok      share-of-total: Shares add up to one" in tested.output
    assert "ok      cohort-retention: Weeks begin on Monday" in tested.output


@needs_sandbox
def test_each_failure_is_shown_with_its_cause(skill, tmp_path):
    folder = tmp_path / "skills/halve"
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\nname: halve\ndescription: Halves\nparams: {n: {type: number}}\n---\n")
    (folder / "run.py").write_text("def execute(n):\n    return {'half': 2 / n}")
    assert "tests.yaml: a skill that runs needs cases" in skill("test", "halve").output
    (folder / "tests.yaml").write_text("""
        - {name: wrong, params: {n: 8}, expect: {half: 4}}
        - {name: crash, params: {n: 0}, expect: {half: 0}}
        - {name: typo, params: {m: 0}, expect: {half: 0}}
        - {name: lenient, params: {n: 1}, error: odd}
    """)

    tested = skill("test", str(folder))

    assert (tested.exit_code, tested.output.count("FAILED")) == (1, 4)
    for cause in "result.half: expected 4, got 0.25", '"run.py", line 2', "m: unknown key", 'did not fail with "odd"':
        assert cause in tested.output


def test_a_new_skill_overwrites_nothing_and_stays_in_its_folder(skill):
    skill("new", "mine")

    with pytest.raises(Conflict, match="exists already"):
        skill("new", "mine")
    with pytest.raises(Invalid, match="lowercase letters"):
        skill("new", "../mine")
