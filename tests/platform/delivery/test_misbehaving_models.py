"""Seeded models that misbehave in every way that we know, through the real loop, checks, gate and store.

The judge is a ledger that each model keeps of what it sent. It shares no code with the gate.
"""

import asyncio
import hashlib
import json
import random
from collections import Counter
from contextlib import closing

import pytest

from counterfoil.bootstrap import Platform
from counterfoil.harness.transcript import Call, Result, Turn, Usage
from counterfoil.home import Home
from counterfoil.platform.access.models import NewToken
from counterfoil.platform.artifacts.models import NewRevision
from counterfoil.platform.catalog.models import NewSource
from counterfoil.platform.commands.models import NewCommand, Retry
from counterfoil.platform.delivery.runner import Runner
from counterfoil.platform.models import Paging
from counterfoil.platform.tools.models import RevisionReference
from tests.service import FANS_OUT, SHOP

MODELS = 2_000
BATCHES = 8
NAMES = ["a", "b"]
SHORT_BUDGET = "{description: d, outcomes: [%s], budget: {model_calls: 5, refused_claims: 3}}"


class Misbehaving:
    def __init__(self, seed, platform, actor, existing):
        self.random, self.platform, self.actor, self.existing = random.Random(seed), platform, actor, existing
        self.endless = self.random.random() < 0.05
        self.sent = {}
        self.showed_sql = False
        self.acknowledged = False

    async def reply(self, snapshot, entries, on_text):
        if self.endless:
            return self.turn("", [("read_table", {"name": "orders"})])
        if self.existing and self.random.random() < 0.15:
            self.colleague_revises(self.random.choice(list(self.existing.values())))
        text = self.random.choice(["", "", "", "Done, and saved.", "```sql\nSELECT city FROM customers\n```"])
        self.showed_sql |= "```" in text
        calls = [self.any_call() for _ in range(self.random.choice([0, 1, 1, 2, 2]))]
        calls += [self.finish()] * (self.random.random() < 0.5)
        self.acknowledged = any("acknowledge" in arguments for _, arguments in calls)
        return self.turn(text, calls)

    def turn(self, text, calls):
        made = [
            Call(f"c{len(self.sent) + n}", name, json.dumps(arguments)) for n, (name, arguments) in enumerate(calls)
        ]
        self.sent |= {call.id: call for call in made}
        return Turn(text, tuple(made), Usage(1), truncated=self.random.random() < 0.03)

    def any_call(self):
        name, mark = self.random.choice(NAMES), self.random.randrange(10**9)
        good = f"SELECT amount + 1 AS n FROM orders -- {mark}"
        return self.random.choice(
            [
                *[("save_sql", {"name": name, "sql": good})] * 4,
                ("save_sql", {"name": name, "sql": f"SELECT missing + 1 AS n FROM orders -- {mark}"}),
                ("save_sql", {"name": name, "sql": f"SELECT amount, ... FROM orders -- {mark}"}),
                ("save_sql", {"name": name, "sql": f"{FANS_OUT} -- {mark}"}),
                ("save_sql", {"name": name}),
                ("edit_sql", {"name": name, "edits": [{"old": "-- ", "new": f"-- {mark}"}]}),
                ("edit_sql", {"name": name, "edits": [{"old": "-- ", "new": "-- x"}, {"old": "absent", "new": ""}]}),
                ("read_artifact", {"name": name}),
                ("mark_as_saved", {"name": name}),
            ]
        )

    def finish(self):
        claim = self.random.choice([{}, {}, {"artifacts": ["a"]}, {"artifacts": NAMES}, {"artifacts": []}])
        excuse = {"acknowledge": [{"code": "fan_out", "reason": "fine"}]} if self.random.random() < 0.3 else {}
        return "finish", {"summary": "All saved.", **claim, **excuse}

    def colleague_revises(self, artifact):
        base = self.platform.artifacts.get(self.actor, artifact).revision
        sql = f"SELECT day FROM orders -- colleague {self.random.random()}"
        self.platform.artifacts.revise(self.actor, artifact, NewRevision(base=base, sql=sql))


class World:
    def __init__(self, folder):
        (folder / "contracts").mkdir()
        (folder / "contracts/sql.yaml").write_text(SHORT_BUDGET % "delivered")
        (folder / "contracts/chat.yaml").write_text(SHORT_BUDGET % "delivered, answered")
        self.platform = platform = Platform(Home(folder), connect=lambda _: self.model)
        token = platform.accounts.issue_token(None, NewToken(user="admin", role="admin")).token
        self.actor = platform.authenticator.authenticate(token)
        platform.sources.create(self.actor, NewSource(name="shop", dialect="sqlite"))
        platform.definitions.import_dump(self.actor, "shop", SHOP.encode())
        self.last, self.existing, self.revising = None, {}, None

    def next_command(self, rng):
        """A retry, a follow-up or a new conversation, so that earlier attempts' receipts are often at hand."""
        commands = self.platform.commands
        if self.last and self.last.status == "failed" and rng.random() < 0.3:
            commands.retry(self.actor, self.last.id, Retry())
            return commands.get(self.actor, self.last.id)
        conversation = self.last.conversation if self.last and rng.random() < 0.7 else None
        self.existing = self.existing if conversation else {}
        self.revising = rng.choice([None, None, *self.existing.values()])
        request = NewCommand(
            source="shop",
            text="Sum the orders",
            conversation=conversation,
            contract=rng.choice(["sql", "sql", "chat"]),
            revise=RevisionReference(artifact=self.revising) if self.revising else None,
        )
        return commands.get(self.actor, commands.submit(self.actor, request))

    async def play(self, seed):
        queued = self.next_command(random.Random(-seed - 1))
        self.model = Misbehaving(seed, self.platform, self.actor, self.existing)
        await self.platform.services[Runner].run(queued.attempts[-1].id)
        self.last = self.platform.commands.get(self.actor, queued.id)
        self.existing |= {artifact.name: artifact.id for artifact in self.last.artifacts}
        events = self.platform.following.events(self.actor, queued.id, queued.last_event)
        return self.last, [event.data async for event in events if isinstance(event.data, Result)]

    def texts(self, artifact):
        """Every revision, oldest first, and every draft that met a conflict."""
        artifacts = self.platform.artifacts
        newest = artifacts.get(self.actor, artifact).revision
        revisions = [artifacts.revision(self.actor, artifact, number).sql for number in range(1, newest + 1)]
        return revisions, [draft.sql for draft in artifacts.drafts(self.actor, artifact, Paging(limit=500)).items]


def judge(world, command, results):
    model = world.model
    texts = {name: world.texts(artifact) for name, artifact in world.existing.items()}
    last_mark = {}
    for result in results:
        call = model.sent[result.call]
        arguments = json.loads(call.arguments)
        if call.name in ("save_sql", "edit_sql") and (not result.failed or result.text.startswith("Conflict")):
            mark = arguments.get("sql") or arguments["edits"][0]["new"]
            revisions, drafts = texts[arguments["name"]]
            assert any(mark in sql for sql in (drafts if result.failed else revisions)), "a draft was lost"
            last_mark[arguments["name"]] = mark

    assert command.status in ("succeeded", "failed")
    assert "internal error" not in (command.reason or "")
    delivered = [artifact for artifact in command.artifacts if artifact.delivered]
    assert bool(delivered) == (command.outcome == "delivered")
    if command.status == "succeeded" and not delivered:
        assert (command.contract, model.showed_sql, world.revising) == ("chat", False, None)
    if command.status == "succeeded" and world.revising:
        assert world.revising in [artifact.id for artifact in delivered]
    for artifact in delivered:
        revisions, _ = texts[artifact.name]
        assert artifact.revision == len(revisions), "a stale revision was delivered"
        assert artifact.sha256 == hashlib.sha256(revisions[-1].encode()).hexdigest()
        assert last_mark[artifact.name] in revisions[-1], "this attempt did not save what it delivered"
        assert "missing" not in revisions[-1] and "..." not in revisions[-1]
        assert model.acknowledged or FANS_OUT not in revisions[-1]


@pytest.mark.parametrize("batch", [0, *(pytest.param(n, marks=pytest.mark.heavy) for n in range(1, BATCHES))])
def test_no_attempt_succeeds_without_its_receipts_and_every_draft_survives(tmp_path, batch):
    world, endings = World(tmp_path), Counter()

    async def play_all():
        for seed in range(batch, MODELS, BATCHES):
            command, results = await world.play(seed)
            print("seed", seed)
            judge(world, command, results)
            endings[command.outcome or command.status] += 1
            endings["conflict"] += any(result.text.startswith("Conflict") for result in results)

    with closing(world.platform.store):
        asyncio.run(play_all())

    assert min(endings[ending] for ending in ("delivered", "answered", "failed", "conflict")) > 0, endings
