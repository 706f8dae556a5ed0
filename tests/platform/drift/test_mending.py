import pytest
from typer.testing import CliRunner

from counterfoil.errors import Conflict, Forbidden, NotFound
from counterfoil.interfaces.cli import commands, drift
from counterfoil.interfaces.cli.main import app
from tests.scripted_model import call, finish
from tests.service import LOAD


def test_one_command_delivers_a_mended_revision_and_publishes_nothing(floor, shop, monkeypatch):
    floor.publish(sums=LOAD)
    job = floor.name("sums")
    with pytest.raises(Conflict, match="needs no mending"):
        shop.author.drift.mend(job)
    shop.rows("ALTER TABLE orders RENAME COLUMN amount TO total_due")
    shop.admin.sources.refresh(shop.name)
    with pytest.raises(Forbidden):
        shop.user("viewer").drift.mend(job)
    with pytest.raises(NotFound):
        shop.user(tables=["customers"]).drift.mend(job)

    edit = call("edit_sql", name="sums", edits=[{"old": "amount", "new": "total_due"}])
    # The scripted model knows a request by its whole text.
    unscripted = shop.author.commands.cancel(shop.author.drift.mend(job).id)
    shop.service.model.plays(unscripted.text, [edit, finish()])
    for module in commands, drift:
        monkeypatch.setattr(module, "client", lambda: shop.author)
    result = CliRunner().invoke(app, ["job", "mend", job])

    assert result.exit_code == 0 and f"counterfoil job overwrite {job}" in result.output
    live = shop.author.jobs.get(job)
    mended = shop.author.artifacts.revision(live.artifact)
    assert (mended.revision, mended.report.failed, live.revision, len(live.drift)) == (2, False, 1, 1)
    assert 'line 2, error unknown_column: orders has no column "amount"' in mended.provenance.request
    assert '"amount" is gone and "total_due" stands in its place' in mended.provenance.request
    assert [operation.action for operation in shop.author.operations.list(job=job)] == ["create"]
