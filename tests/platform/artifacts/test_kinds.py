from dataclasses import replace

import pytest

from counterfoil.errors import Conflict
from counterfoil.platform.artifacts import kinds
from counterfoil.platform.artifacts.checker import Checker
from counterfoil.platform.artifacts.sql_kinds import SqlKind
from counterfoil.platform.artifacts.tables import revisions
from tests.service import QUERY


class SketchKind(SqlKind):
    name = "sketch"
    described = "a sketch"
    agent = "analyst"
    action = None
    takes_examples = False


@pytest.fixture
def sketches(shop, monkeypatch):
    """Every check gives the kind `sketch`. The store is shared with other tests, so none is left in it."""
    monkeypatch.setitem(kinds._HANDLERS, "sketch", SketchKind())
    checker = shop.service.platform.services[Checker]
    check = checker.check
    monkeypatch.setattr(checker, "check", lambda *args, **named: replace(check(*args, **named), kind="sketch"))
    yield
    with checker.store.write() as db:
        db.execute(revisions.update().filter_by(kind="sketch").values(kind="query"))


def test_a_new_kind_needs_only_its_handler(shop, sketches):
    artifact = shop.author.artifacts.create(shop.name, "idea", QUERY).artifact
    revision = shop.author.artifacts.revise(artifact, 1, edits=[("SUM", "MAX")])

    assert (revision.kind, revision.revision, revision.language) == ("sketch", 2, "sql")
    assert shop.author.artifacts.get(artifact).agent == "analyst"
    examples = {"yaml": "- {name: none, given: {orders: []}, expect: []}"}
    refused = shop.author.http.post(f"/v1/artifacts/{artifact}/examples", json=examples)
    assert "idea is a sketch, which no example can test" in refused.text
    with pytest.raises(Conflict, match="idea is a sketch, which cannot run as a job"):
        shop.author.operations.request("create", job="idea", artifact=artifact)
