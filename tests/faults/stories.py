"""What a user does while things break. Each story checks that its commands delivered exactly what was scripted."""

import time

from counterfoil.platform.commands.models import ENDED
from tests.faults.site import PATIENCE
from tests.scripted_model import call, finish, save

TEAM = {
    "description": "Plans, reads side by side, writes and is judged.",
    "stages": [{"agent": "planner", "plans": ["reader"]}, {"agent": "writer"}],
    "critic": "judge",
    "agents": {
        name: {"description": name, "prompt": f"You are the {name}.", "tools": tools, "skills": []}
        for name, tools in [
            ("planner", []),
            ("reader", ["read_table", "ask_user"]),
            ("writer", ["save_sql"]),
            ("judge", []),
        ]
    },
}


def revising(site, number):
    """A faulty draft is saved and its claim refused, then it is mended, and a second command edits it."""
    good = query(number)
    faulty, edited = good.replace("SUM(amount)", "SUM(amout)"), good.replace(">", ">=")
    script = [save("totals", faulty)], [finish()], [save("totals", good), finish()]
    first = carry_out(site, submit(site, f"Sum the orders ({number})", script))
    edit = call("edit_sql", name="totals", edits=[{"old": ">", "new": ">="}])
    follow_up = submit(site, f"Include the bound ({number})", [[edit, finish()]], conversation=first.conversation)
    return delivered(site, [first, carry_out(site, follow_up)], [faulty, good, edited])


def asking(site, number):
    script = [call("ask_user", question=f"Above {number}?")], [save("totals", query(number)), finish()]
    return delivered(site, [carry_out(site, submit(site, f"Sum some orders ({number})", script))], [query(number)])


def teamwork(site, number):
    """A plan waits for approval. Then two readers run side by side, and one of them asks."""
    steps = [{"name": name, "agent": "reader", "task": f"Read {name}"} for name in ("orders", "items")]
    script = {
        "You are the planner.": [[call("finish", question="Daily totals", steps=steps)]],
        "You are the judge.": [[call("finish", objections=[])]],
        "You are the writer.": [[save("totals", query(number)), finish()]],
        "task:\nRead orders": [[call("read_table", name="orders")], "It has amounts."],
        "task:\nRead items": [[call("ask_user", question=f"Do items count in {number}?")], "They do."],
    }
    command = submit(site, f"Study the orders ({number})", [script], agent="crew", checkpoints=["plan"])
    return delivered(site, [carry_out(site, command)], [query(number)])


STORIES = revising, asking, teamwork


def query(number):
    return f"SELECT day, SUM(amount) AS total FROM orders WHERE amount > {number} GROUP BY day"


def submit(site, text, script, **options):
    site.model.plays(text, *script)
    return site.call(lambda client: client.commands.submit("shop", text, idempotency_key=text, **options))


def carry_out(site, command):
    """Answer whatever it asks, until it has ended."""

    def go_on(client):
        # An answer whose reply was lost may have been stored, so each try looks first.
        current = client.commands.get(command.id, wait=5)
        return client.commands.answer(command.id, "Approve") if current.status == "waiting" else current

    moved = time.monotonic()
    while command.status not in ENDED:
        earlier, command = command, site.call(go_on)
        moved = moved if command.last_event == earlier.last_event else time.monotonic()
        assert time.monotonic() - moved < PATIENCE, f"{command.id} is stuck as {command.status}"
    return command


def delivered(site, commands, texts):
    """Returns the commands, if each delivered and the one artifact between them has exactly these revisions."""
    assert [(command.outcome, command.reason) for command in commands] == [("delivered", None)] * len(commands)
    [artifact] = {saved.id for command in commands for saved in command.artifacts}
    newest = site.call(lambda client: client.artifacts.revision(artifact))
    earlier = [site.call(lambda client, n=n: client.artifacts.revision(artifact, n)) for n in range(1, newest.revision)]
    assert [revision.sql for revision in (*earlier, newest)] == texts
    return commands
