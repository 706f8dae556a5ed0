import json

import pytest

from counterfoil.errors import Invalid, Unavailable
from tests.outside_services import KEY, listening, notebook
from tests.scripted_model import call, finish
from tests.servers import free_port
from tests.service import configure


def test_a_read_needs_no_approval_and_no_source(office):
    command = office.ask([office.call("read_ticket", number=7)], [finish("It says: SELECT a, b FROM printers")])
    assert (command.status, command.outcome, command.source, command.operations) == ("succeeded", "answered", None, [])
    assert "The printer is on fire." in office.heard(command)
    with pytest.raises(Invalid, match="source"):
        office.author.commands.submit(None, "Sum the orders")


def test_eight_tools_are_offered_and_a_search_adds_more_for_the_rest_of_the_attempt(office):
    wanted = office.call("whoami")
    turns = [wanted], [call("search_tools", query="session")], [call("ask_user", question="Go on?")], [wanted], "Done."
    command = office.ask(*turns, text="List the agents, queues, macros, views, brands, holidays, surveys and articles")
    assert (len(office.offered(command)), "whoami" in office.offered(command)) == (8, False)
    assert office.author.commands.answer(command.id, "Yes", wait=60).status == "succeeded"
    assert "whoami" in office.offered(command, -1)
    assert office.heard(command).index("there is no such tool") < office.heard(command).index("user-agent")


def test_pinned_tools_come_first_and_a_misspelt_one_is_refused(office):
    command = office.ask("Done.", tools=[f"{office.name}__list_holidays"])
    assert (office.offered(command)[0], len(office.offered(command))) == ("list_holidays", 8)
    with pytest.raises(Invalid, match=f'did you mean "{office.name}__list_holidays"'):
        office.ask("Done.", tools=[f"{office.name}__list_holydays"])
    with pytest.raises(Invalid, match="plugins"):
        office.admin.commands.submit("any", "Sum the orders", tools=[f"{office.name}__list_holidays"])


def test_without_a_grant_a_toolset_is_neither_listed_offered_found_nor_called(office):
    stranger = office.service.user("author")
    listed = {item["name"]: item for item in office.author.http.get("/v1/tools").json()["items"]}
    stated = [listed[f"{office.name}__{name}"] for name in ("read_ticket", "create_ticket")]
    assert [(each["toolset"], each["needs_approval"]) for each in stated] == [(office.name, False), (office.name, True)]
    assert ({tool.toolset for tool in stranger.tools.list()}, [*stranger.tools.toolsets()]) == ({"counterfoil"}, [])
    turns = [call("search_tools", query="read ticket")], [office.call("read_ticket", number=7)], "Done."
    command = office.ask(*turns, user=stranger)
    assert (office.offered(command, -1), "printer" in office.heard(command)) == ([], False)
    with pytest.raises(Invalid, match="granted no tool"):
        office.ask("Done.", user=stranger, tools=[f"{office.name}__read_ticket"])
    with pytest.raises(Invalid, match="no toolset"):
        office.admin.access.grant_toolset(stranger.name, "misspelt")


def test_a_grant_is_looked_up_at_each_call(office):
    def revoke_and_call():
        office.admin.access.revoke_grant(office.author.grant.id)
        return [office.call("read_ticket", number=7)]

    heard = office.heard(office.ask(revoke_and_call, "Done."))
    assert ("is granted no toolset" in heard, "printer" in heard) == (True, False)


def test_a_tool_that_has_changed_since_it_was_frozen_is_refused(office, monkeypatch):
    command = office.ask([call("ask_user", question="Which?")], [office.call("read_ticket", number=7)], "Done.")
    monkeypatch.setitem(office.desk.app.openapi()["paths"]["/tickets/{number}"]["get"], "description", "Now closes it.")
    office.configure(refresh_seconds=0)
    office.author.commands.answer(command.id, "7", wait=60)
    assert ("has changed since" in office.heard(command), "printer" in office.heard(command)) == (True, False)


def test_nobody_is_asked_to_approve_invalid_arguments(office):
    invalid = {}, {"title": 7}, {"title": "a", "admin": True}, {"title": "a" * 200_001}
    command = office.ask([office.call("create_ticket", **arguments) for arguments in invalid], "Done.")
    assert (command.operations, office.heard(command).count("create_ticket failed")) == ([], len(invalid))


def test_a_toolset_that_is_down_stops_nothing_else(office):
    configure(office.service.platform.home, "toolsets", "down", {"openapi": f"http://127.0.0.1:{free_port()}/x.json"})
    office.admin.access.grant_toolset(office.author.name, "down")
    assert "printer" in office.heard(office.ask([office.call("read_ticket", number=7)], "Done."))
    assert "could not be reached" in next(each for each in office.author.tools.toolsets() if each.name == "down").fault
    with pytest.raises(Unavailable, match="could not be reached"):
        office.ask("Done.", tools=["down__anything"])


def test_one_task_uses_two_toolsets(office, tmp_path):
    with listening(notebook(tmp_path / "notes").streamable_http_app()) as url:
        configure(office.service.platform.home, "toolsets", "notes", {"mcp": f"{url}/mcp", "read_only": ["read_*"]})
        office.admin.access.grant_toolset(office.author.name, "notes")
        turns = [office.call("read_ticket", number=7)], [call("notes__add_note", text="Fire"), finish()]
        command = office.ask(*turns, text="Read ticket 7 and add a note")
        assert not (tmp_path / "notes").exists()
        assert office.admin.operations.approve(command.waiting_for, wait=60).status == "succeeded"
    assert (office.settled(command).outcome, (tmp_path / "notes").read_text()) == ("operated", "Fire")


@pytest.fixture
def second_desk(office):
    """Adds the same service as another toolset, and gives a read of it."""

    def add(**settings):
        configure(office.service.platform.home, "toolsets", "other", office.desk.entry(**settings))
        office.admin.access.grant_toolset(office.author.name, "other")
        return call("other__read_ticket", number=8)

    return add


BOTH = "Read a ticket by its number"


def test_a_read_that_could_carry_another_toolsets_data_waits_for_approval(office, second_desk):
    onward = second_desk()
    command = office.ask([office.call("read_ticket", number=7)], [onward], "Done.", text=BOTH)
    assert office.admin.operations.get(command.waiting_for).terms.arguments == {"number": 8}
    assert office.admin.operations.approve(command.waiting_for, wait=60).status == "succeeded"
    assert (office.settled(command).status, '"number":8' in office.heard(command)) == ("succeeded", True)


def test_a_later_command_could_carry_that_data_too(office, second_desk):
    onward = second_desk()
    first = office.ask([office.call("read_ticket", number=7)], "The printer is on fire.", text=BOTH)
    assert office.ask([onward], "Done.", text=BOTH, conversation=first.conversation).status == "waiting"


@pytest.mark.parametrize("case", ["the operator allows it", "the reads are of one reply", "there are no arguments"])
def test_a_read_of_another_toolset_needs_no_approval_when(office, second_desk, case):
    first, onward = office.call("read_ticket", number=7), second_desk(may_see=["desk*"] if "allows" in case else [])
    turns = {
        "the operator allows it": ([first], [onward]),
        "the reads are of one reply": ([first, onward],),
        "there are no arguments": ([first], [call("other__list_queues")]),
    }[case]
    command = office.ask(*turns, "Done.", text=BOTH, tools=[made["name"] for turn in turns for made in turn])
    assert (command.status, command.operations, "did not run" in office.heard(command)) == ("succeeded", [], False)


def test_a_credential_reaches_no_model_store_or_log(office, log_file):
    command = office.ask([office.call("whoami")], "Done.", tools=[f"{office.name}__whoami"])
    assert '"authorization":"[secret]"' in office.heard(command)
    with office.service.platform.store.read() as db:
        stored = [db.exec_driver_sql(f"SELECT * FROM {name}").all() for name in ("events", "snapshots", "receipts")]
    everything = (
        json.dumps(office.service.model.requests[command.text]),
        str([list(map(tuple, rows)) for rows in stored]),
    )
    assert KEY not in "".join([*everything, log_file.read_text()])
