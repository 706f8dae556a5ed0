import json
from datetime import date

import pytest
from typer.testing import CliRunner

from counterfoil.errors import Forbidden, Invalid
from counterfoil.interfaces.cli import usage as command_line
from counterfoil.interfaces.cli.main import app
from tests.scripted_model import finish, save
from tests.service import QUERY


def test_a_user_sees_their_own_usage_and_failures_and_an_admin_everyones(shop, monkeypatch):
    author, other = shop.author, shop.user()
    shop.ask([save("totals", QUERY), finish()])
    shop.ask(401)
    shop.ask(401)
    unproven = shop.ask([finish()], user=other)

    (own,) = author.usage.report().items
    assert (own.user, own.model, own.failures) == (author.name, "scripted", {"model_key": 2})
    assert (own.model_calls, own.input_tokens, own.output_tokens) == (1, 100, 10)
    everyone = {line.user: line for line in shop.admin.usage.report().items}
    assert (everyone[author.name], everyone[other.name].failures) == (own, {"unproven_claims": 1})
    assert everyone[other.name].model_calls == unproven.attempts[0].usage.model_calls
    assert shop.admin.usage.report(user=author.name).items == [own]
    assert author.usage.report(until=date.min).items == []
    with pytest.raises(Forbidden):
        author.usage.report(user=other.name)
    with pytest.raises(Invalid, match="swap them"):
        author.usage.report(since=date.max)

    monkeypatch.setattr(command_line, "client", lambda: author)
    assert "2 model_key" in CliRunner().invoke(app, ["usage"]).stdout
    assert json.loads(CliRunner().invoke(app, ["usage", "--format", "json"]).stdout)["items"] == [own.model_dump()]

    cookie = f"counterfoil_{author.http.base_url.port}={shop.service.platform.sessions.sign_in(author.token)}"
    page = author.http.get("/usage", headers={"Cookie": cookie}).text
    assert ("model_key × 2" in page, other.name in page) == (True, False)
