"""Three independent steps against one, and the tokens of separate contexts against one shared context.

python -m ops.benchmarks.teams          the bundled analyst in the real service; each scripted call takes a second
python -m ops.benchmarks.teams HOME     counts the tokens of the teams' attempts that are stored in this home
"""

import io
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

from counterfoil.bootstrap import Platform, open_store
from counterfoil.harness.context import Context, ContextOpening
from counterfoil.harness.snapshot import Snapshot
from counterfoil.harness.teams.roster import Roster
from counterfoil.harness.teams.steps import TeamSteps
from counterfoil.harness.tokens import request_tokens
from counterfoil.harness.transcript import Turn
from counterfoil.home import Home
from counterfoil.interfaces.api.server import Server
from counterfoil.interfaces.client import Client
from counterfoil.platform.access.models import NewToken
from counterfoil.platform.commands.journal import by_step, journal_entries
from counterfoil.platform.commands.models import Event
from counterfoil.platform.commands.tables import attempts, commands, snapshots
from counterfoil.platform.delivery.snapshots import CommandSnapshot
from counterfoil.platform.logs import configure_logs
from tests.scripted_model import ScriptedModel, call, finish
from tests.service import QUERY, ROWS, SHOP, configure, model_entry

ROUNDS = 5


def side_by_side() -> None:
    configure_logs(io.StringIO())
    with tempfile.TemporaryDirectory() as folder, ScriptedModel().serving() as model:
        home = Home(Path(folder))
        with closing(sqlite3.connect(home.path / "shop.db")) as warehouse:
            warehouse.executescript(SHOP + ROWS)
        configure(home, "models", "default", model_entry(model))
        configure(home, "sources", "shop", {"dialect": "sqlite", "url": "sqlite:///shop.db", "rows_to_models": True})
        platform = Platform(home)
        token = platform.accounts.issue_token(None, NewToken(user="admin", role="admin")).token
        server = Server(platform)
        with server.in_background(), Client(server.url, token) as client:
            seconds_of(client, model, 1)
            pairs = [(seconds_of(client, model, 1), seconds_of(client, model, 3)) for _ in range(ROUNDS)]
    one, three = map(statistics.median, zip(*pairs, strict=True))
    print(f"one step {one:.2f} s, three steps {three:.2f} s: {three / one:.2f} times")


def seconds_of(client: Client, model: ScriptedModel, count: int) -> float:
    """From the plan to the end of its last step."""

    def slowly(turn: object) -> object:
        return lambda: time.sleep(1) or turn

    names, request = [f"part{n}" for n in range(count)], f"How are sales? {time.time_ns()}"
    steps = [{"name": name, "agent": "executor", "task": f"Do {name}"} for name in names]
    script = {
        "You plan an analysis": [[call("finish", question="How are sales?", steps=steps)]],
        "You review an analysis": [[call("finish", objections=[])]],
        "You write the answer": ["They are steady."],
    }
    for name in names:
        work = [call("run_query", name=name, sql=QUERY), call("profile_result", name=f"{name}_profile", result=name)]
        script[f"task:\nDo {name}"] = [slowly(work), slowly([finish()])]
    model.plays(request, script)
    command = client.commands.submit("shop", request, agent="analyst", wait=60)
    assert command.outcome == "answered", command.reason
    events = [item for item in client.commands.events(command.id) if isinstance(item, Event)]
    assert not any(event.data.type == "result" and event.data.failed for event in events)
    ends = [event.created_at for event in events if event.data.type == "handoff" and event.step.startswith("planner")]
    return (ends[-1] - ends[0]).total_seconds()


def tokens_in(home: Home) -> None:
    """The shared context has every member's prompt and tools, and makes the same calls except those that only read
    a colleague's result or hand over, which it would not need."""
    stored = sa.select(attempts, commands.c.text, snapshots.c.content).select_from(
        attempts.join(commands).join(snapshots)
    )
    with open_store(home).read() as db:
        for attempt in db.execute(stored.where(attempts.c.status == "succeeded")).all():
            roster = CommandSnapshot.model_validate_json(attempt.content).crew
            if not isinstance(roster, Roster):
                continue
            [read] = journal_entries(db, attempt.command, attempt.id, ["prefetched"])
            steps = TeamSteps(None, roster.budget, ContextOpening((), read.text, read.notes, attempt.text), {}, {})
            for entry, step in by_step(db, attempt.command, attempt.id, ["turn", "result", "prompt"]):
                steps.entries.setdefault(step, []).append(entry)
            shared = round(shared_tokens(roster, steps) * reported_share(roster, steps))
            print(
                f"{attempt.text[:50]!r}: {attempt.model_calls} calls; input tokens {attempt.input_tokens:,} separate,"
                f" {shared:,} shared: {1 - attempt.input_tokens / shared:.0%} saved"
            )


def reported_share(roster: Roster, steps: TeamSteps) -> float:
    """Our estimate errs high. The first request was both estimated and counted, which puts the two on one scale."""
    first = roster.posts[0].member
    estimate = request_tokens(first, Context(first, steps.opening).shown([]))
    return steps.entries[first.name][0].usage.input_tokens / estimate


def shared_tokens(roster: Roster, steps: TeamSteps) -> int:
    members = list(roster.members())
    everyone = {
        "prompt": "\n\n".join(dict.fromkeys(member.prompt for member in members)),
        "tools": tuple({tool.name: tool for member in members for tool in member.tools}.values()),
        "skills": tuple({skill.name: skill for member in members for skill in member.skills}.values()),
    }
    agent = Snapshot(**dict(roster.posts[-1].member) | everyone)
    context, said, total, needed = Context(agent, steps.opening), [], 0, True
    for entry in (entry for entries in steps.entries.values() if isinstance(entries[0], Turn) for entry in entries):
        if isinstance(entry, Turn):
            needed = any(call.name not in ("read_result", "finish") for call in entry.calls)
            total += request_tokens(agent, context.shown(said)) if needed else 0
        said += [entry] * needed
    return total + request_tokens(agent, context.shown(said))


if __name__ == "__main__":
    tokens_in(Home(Path(sys.argv[1]))) if sys.argv[1:] else side_by_side()
