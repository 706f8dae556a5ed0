"""The site gets the password, and neither the model nor the store ever has it."""

import html
import json
from urllib.parse import parse_qs

import pytest

from counterfoil.platform.store.columns import metadata
from tests.scripted_model import call

PASSWORD = 'quartz &"é+=<lantern'
FIELDS = '<label>User <input name="user"></label><label>Password <input name="pw" id="pw" type="password"></label>'
FORM = f'<form method="post" action="/in">{FIELDS}<button>Sign in</button></form>'
SCRIPT = f"""{FIELDS}<button id="go">Sign in</button><p id="said"><script>go.onclick = async () => {{
  localStorage.typed = pw.value;
  said.textContent = await (await fetch("/in", {{method: "POST", body: JSON.stringify({{pw: [pw.value]}})}})).text();
}}</script>"""


def signing_in(trip):
    filling = [call("fill_in", name="User", value="ada"), call("fill_in", name="Password", password=True)]
    return [trip.open("/in"), *filling, call("click", name="Sign in")]


def stored(trip):
    with trip.service.platform.store.read() as db:
        return repr([db.execute(table.select()).all() for table in metadata.tables.values()])


@pytest.mark.parametrize(("page", "read"), [(FORM, parse_qs), (SCRIPT, json.loads)], ids=["form", "script"])
def test_only_the_site_gets_the_password(trip, monkeypatch, page, read):
    monkeypatch.setenv("HARBOUR_PASSWORD", PASSWORD)
    trip.configure(passwords={trip.site.url: "${HARBOUR_PASSWORD}"})
    trip.site.pages |= {"/in": page, "POST /in": (200, {}, f"Welcome. You typed {html.escape(PASSWORD)}")}
    command = trip.ask(signing_in(trip), "Done.")
    assert "********" in trip.approver.operations.get(command.waiting_for).terms.arguments["body"]
    waiting = stored(trip)

    assert trip.approve(command).status == "succeeded"
    assert trip.settled(command).outcome == "operated"
    [(_, _, body)] = trip.site.changes
    assert read(body)["pw"] == [PASSWORD]
    heard = trip.heard(command)
    assert "Welcome. You typed ********" in heard and "Cf9-" not in heard
    assert "quartz" not in heard + waiting + stored(trip)


def test_a_password_goes_only_into_a_password_field_and_to_its_own_origin(trip):
    trip.configure(passwords={trip.site.elsewhere.url: PASSWORD})
    trip.site.pages["/in"] = FORM
    command = trip.ask(
        [trip.open("/in"), call("fill_in", name="User", password=True)],
        [call("fill_in", name="Password", value="guess")],
        signing_in(trip),
        "It failed.",
    )
    assert "no password field" in trip.heard(command) and "never typed out" in trip.heard(command)
    assert trip.approve(command).status != "succeeded"
    trip.settled(command)
    assert ("web.passwords" in trip.heard(command), trip.site.changes) == (True, [])
