import json

import pytest
from typer.testing import CliRunner

from counterfoil.bootstrap import Platform
from counterfoil.home import Home
from counterfoil.interfaces.cli.main import app
from counterfoil.platform.access.models import NewToken
from counterfoil.platform.artifacts.models import NewArtifact
from tests.scripted_model import call, finish, save
from tests.service import QUERY, configure

ARTIFACT, COMMAND = "artifact = '{artifact}'", "command = '{command}'"
TAMPERING = {
    f"UPDATE revisions SET text = text || ' ' WHERE {ARTIFACT}": "its text does not have the hash",
    f"UPDATE revisions SET text = '', sha256 = '{{empty}}' WHERE {ARTIFACT}": "no save receipt has its hash",
    f"UPDATE revisions SET author = 'admin' WHERE {ARTIFACT}": "no save receipt has its hash and its author",
    f"UPDATE revisions SET provenance = replace(provenance, 'Sum', 'Sun') WHERE {ARTIFACT}": "request or answers",
    f"UPDATE revisions SET provenance = replace(provenance, 'gross', 'net') WHERE {ARTIFACT}": "request or answers",
    f"UPDATE revisions SET provenance = replace(provenance, 'answers', 'answerz') WHERE {ARTIFACT}": "or answers",
    f"UPDATE revisions SET kind = 'querz' WHERE {ARTIFACT}": "its kind",
    f"UPDATE revisions SET provenance = NULL WHERE {ARTIFACT}": "different attempts",
    f"UPDATE revisions SET provenance = '[' WHERE {ARTIFACT}": "its provenance cannot be read",
    "UPDATE artifacts SET revision = 3 WHERE id = '{artifact}'": "revisions do not run from 1",
    f"UPDATE drafts SET text = 'x' WHERE {ARTIFACT}": "its text does not have the hash",
    "DELETE FROM snapshots WHERE sha256 = '{snapshot}'": "its snapshot does not exist",
    "DELETE FROM table_versions WHERE source = '{source}'": "what it read is missing from table_versions",
    f"DELETE FROM drafts WHERE {ARTIFACT}": "the draft that it names is missing",
    f"DELETE FROM reports WHERE {ARTIFACT}": "the report that it names is missing",
    f"UPDATE reports SET report = replace(report, 'passed', 'failed') WHERE {ARTIFACT}": "failed its checks",
    "UPDATE snapshots SET content = content || ' ' WHERE sha256 = '{snapshot}'": "its content does not have the hash",
    "UPDATE table_versions SET definition = replace(definition, 'amount', 'amoumt') WHERE source = '{source}'": (
        "its definition does not have the hash"
    ),
    "UPDATE documents SET text = 'x' WHERE source = '{source}'": "its text does not have the hash",
    "UPDATE receipts SET \"user\" = 'admin' WHERE attempt = '{attempt}'": "changed after it was sealed",
    "UPDATE receipts SET created_at = '2020-01-01 00:00:00' WHERE attempt = '{attempt}'": "changed after it was sealed",
    "DELETE FROM receipts WHERE attempt = '{attempt}' AND kind = 'save'": "without a save receipt of its own",
    f"DELETE FROM events WHERE {COMMAND} AND id = 2": "events do not run from 1",
    f"UPDATE events SET id = 999 WHERE {COMMAND} AND id = 2": "events do not run from 1",
    "UPDATE attempts SET outcome = 'operated' WHERE id = '{attempt}'": "has no receipt of an operation",
    "UPDATE attempts SET outcome = 'answered' WHERE id = '{attempt}'": "its journal does not end so",
    "UPDATE attempts SET delivered = '[]' WHERE id = '{attempt}'": "names nothing",
}


@pytest.fixture
def history(shop):
    """A question, a delivery, a revision by hand, a conflicting draft and a document."""
    shop.admin.http.put(f"/v1/sources/{shop.name}/documents/rules", json={"text": "Be exact."}).raise_for_status()
    command = shop.ask([call("ask_user", question="Which amount?")], [save("totals", QUERY), finish()])
    command = shop.author.commands.answer(command.id, "gross", wait=60)
    [artifact], [attempt] = command.artifacts, command.attempts
    shop.author.artifacts.revise(artifact.id, 1, sql=f"{QUERY} ORDER BY day")
    shop.author.http.post(f"/v1/artifacts/{artifact.id}/revisions", json={"base": 1, "sql": "SELECT 1"})
    return {
        "source": shop.name,
        "artifact": artifact.id,
        "command": command.id,
        "attempt": attempt.id,
        "snapshot": attempt.snapshot,
        "empty": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    }


def test_honest_work_has_no_fault_and_each_change_to_it_is_named(tampering, history):
    tampering(TAMPERING, **history)


def test_the_command_exits_1_and_names_the_row(tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTERFOIL_HOME", str(tmp_path))
    configure(Home(tmp_path), "sources", "shop", {"dialect": "sqlite"})
    platform = Platform(Home(tmp_path))
    token = platform.accounts.issue_token(None, NewToken(user="admin", role="admin")).token
    request = NewArtifact(source="shop", name="one", sql="SELECT 1")
    revision = platform.artifacts.create(platform.authenticator.authenticate(token), request, None)
    clean = CliRunner().invoke(app, ["audit"])
    assert clean.exit_code == 0 and clean.output.startswith("No faults in 1 revisions, 1 receipts")

    with platform.store.write() as db:
        db.exec_driver_sql("UPDATE revisions SET text = 'SELECT 2'")
    result = CliRunner().invoke(app, ["audit", "--format", "json"])
    assert (result.exit_code, json.loads(result.stdout)["subject"]) == (1, f"revisions[{revision.artifact}, 1]")

    with platform.store.write() as db:
        db.exec_driver_sql("UPDATE revisions SET text = CAST(x'ff' AS TEXT)")
    result = CliRunner().invoke(app, ["audit"])
    assert result.exit_code == 1 and "cannot be read" in result.output
