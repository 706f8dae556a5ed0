"""Requests, edits, approvals, expiry, lost grants and outside changes in random order.

The test keeps its own account of who allowed what, and judges only by the warehouse and the scheduler.
"""

import random
from collections import Counter, defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta

import pytest

from counterfoil.errors import CounterfoilError
from counterfoil.home import Home
from counterfoil.platform.artifacts.models import NewRevision
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.models import Decision, NewConfirmation
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.scheduling.embedded.runner import JobRunner
from counterfoil.platform.scheduling.embedded.tables import embedded_jobs
from counterfoil.platform.scheduling.embedded.ticker import Ticker
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import after_commit
from tests.platform.publishing.by_hand import ByHand
from tests.platform.publishing.desk import ANYTHING

ROLES = {"author": "author", "first": "approver", "second": "approver"}
JOBS = ("a", "b")
TICK_DAYS = "2026"
"""Runs that are asked for each take a day of their own from before this, so a row tells which request wrote it."""


def load(mark):
    return f"INSERT INTO new_log (mark, day) VALUES ({mark}, '${{bizdate}}')"


@dataclass
class Asked:
    id: str
    action: str
    job: str
    requester: str
    sql: str
    day: str | None
    saw: object
    """What the scheduler held at the request."""
    approved: bool = False
    expired: bool = False
    used: bool = False


class World(ByHand):
    def __init__(self, home, seed):
        super().__init__(home)
        self.random, self.seen = random.Random(seed), Counter()
        self.queued, self.asked, self.started_by, self.writers = defaultdict(deque), {}, {}, {}
        self.platform.queues.enqueue = lambda db, queue, subject, partition: after_commit(
            db, lambda: self.queued[queue, partition].append(subject)
        )
        for name, role in ROLES.items():
            self.add_user(name, role)
            self.add_user(name, role, agent=True)
            self.grant(name, write=())
            self.writers[name] = self.grant(name)
        self.artifact, self.revisions = self.save(load(1)).artifact, 1
        self.day, self.logged, self.placed = date(1900, 1, 1), 0, {}

    def step(self):
        moves = {self.ask: 22, self.decide: 25, self.work: 36, self.tick: 5, self.repeat: 3, self.confirm: 3}
        moves |= {self.edit: 1, self.expire: 2, self.regrant: 2, self.meddle: 1}
        with suppress(CounterfoilError):
            self.random.choices(list(moves), list(moves.values()))[0]()

    def ask(self):
        name, job = self.random.choice(list(ROLES)), self.random.choice(JOBS)
        held, agent = self.held(job), self.random.random() < 0.15
        actions = ["run"] * 5 + ["overwrite", "start"] * 2 + ["stop", "retire", "create"] if held else ["create"] * 3
        action = self.random.choice([*actions, "run"])
        fields, sql, day = {}, held and held.definition.sql, None
        if action in ("create", "overwrite"):
            number = self.random.randint(1, self.revisions)
            fields, sql = {"artifact": self.artifact, "revision": number, "cron": "0 0 1 1 *"}, load(number)
        elif action == "run":
            self.day += timedelta(days=1)
            fields, day = {"from_": self.day}, str(self.day)
        operation = self.request(self.actor(name, agent=agent), action, () if agent else ANYTHING, job=job, **fields)
        assert name in self.writers
        self.asked[operation.id] = Asked(operation.id, action, job, name, sql, day, held and held.definition)

    def decide(self):
        name, agent = self.random.choice(list(ROLES)), self.random.random() < 0.1
        if asked := self.recent():
            approves = self.random.random() < 0.95
            decide = self.platform.approvals.approve if approves else self.platform.approvals.reject
            decide(self.actor(name, agent=agent), asked.id, Decision())
            if approves:
                assert (ROLES[name], agent, name == asked.requester) == ("approver", False, False)
                asked.approved |= not asked.expired

    def confirm(self):
        if asked := self.recent():
            codes = NewConfirmation(confirm=list(ANYTHING))
            self.platform.operations.confirm(self.actor(asked.requester), asked.id, codes)

    def edit(self):
        change = NewRevision(base=self.revisions, sql=load(self.revisions + 1))
        self.revisions = self.platform.artifacts.revise(self.actor("admin"), self.artifact, change).revision

    def expire(self):
        if (asked := self.recent()) and not asked.approved and asked.action != "create":
            asked.expired = True
            self.alter(operations.update().filter_by(id=asked.id).values(expires_at=now()))
            if self.random.random() < 0.5:
                self.platform.approvals.expire()

    def regrant(self):
        if lacking := sorted(set(ROLES) - set(self.writers)):
            self.writers[lacking[0]] = self.grant(lacking[0])
        else:
            self.platform.grants.revoke(self.actor("admin"), self.writers.pop(self.random.choice(list(ROLES))))

    def meddle(self):
        if held := self.held(self.random.choice(JOBS)):
            edited = replace(held.definition, sql=load(-self.random.randrange(1, 10**9)))
            changes = [
                {"definition": edited},
                {"definition": edited, "fingerprint": edited.fingerprint},
                {"paused": not held.paused, "next_tick": now()},
            ]
            self.alter(embedded_jobs.update().filter_by(name=held.name).values(self.random.choice(changes)))

    def tick(self):
        if (held := self.held(self.random.choice(JOBS))) and held.next_tick:
            self.platform.services[Ticker].tick(held.name, held.next_tick)

    def repeat(self):
        """Queued work is delivered at least once."""
        if asked := self.recent():
            self.execute(asked.id)
            if run := self.operation(asked.id).run:
                self.run(run.id, asked.job)

    def work(self):
        if ready := sorted(key for key, subjects in self.queued.items() if subjects):
            queue, job = self.random.choice(ready)
            subject = self.queued[queue, job].popleft()
            if queue == "operations":
                self.execute(subject)
            elif self.run(subject, job) is not None:
                self.queued[queue, job].appendleft(subject)

    def execute(self, operation_id):
        asked = self.asked[operation_id]
        before, was = self.held(asked.job), self.operation(operation_id).status
        self.platform.services[Executor].execute(operation_id)
        after, status = self.held(asked.job), self.operation(operation_id).status
        changed = (before and (before.definition, before.paused)) != (after and (after.definition, after.paused))
        self.seen[status] += status != was
        assert self.new_rows() == []
        if asked.action == "run":
            assert not changed
            assert status != "succeeded" or asked.used
        elif changed or (status == "succeeded" != was):
            self.spend(asked, before)
            if asked.action in ("create", "overwrite"):
                assert (after.definition.sql, after.paused) == (asked.sql, before.paused if before else True)
                self.placed[asked.job] = asked.sql
            if asked.action == "start" or (asked.action == "overwrite" and asked.job in self.started_by):
                self.started_by[asked.job] = asked.requester
            elif asked.action != "overwrite":
                self.started_by.pop(asked.job, None)

    def run(self, run_id, job):
        wait = self.platform.services[JobRunner].try_once(run_id)
        for mark, day in self.new_rows():
            assert load(mark) == self.placed[job]
            if day >= TICK_DAYS:
                assert self.started_by[job] in self.writers
                self.seen["tick"] += 1
            else:
                (asked,) = (asked for asked in self.asked.values() if asked.day == day)
                assert (asked.job, asked.sql) == (job, load(mark))
                self.spend(asked, self.held(job))
        return wait

    def spend(self, asked, held):
        assert asked.approved or asked.action == "create", "it ran without its approval"
        assert not asked.used, "its approval was used twice"
        assert asked.requester in self.writers, "its requester had lost the grant"
        assert asked.saw == (held and held.definition), "the job had changed since the request"
        asked.used = True
        self.seen[asked.action] += 1

    def recent(self):
        return self.random.choice(list(self.asked.values())[-3:]) if self.asked else None

    def held(self, job):
        with self.platform.store.read() as db:
            return db.execute(embedded_jobs.select().filter_by(name=job)).first()

    def alter(self, statement):
        with self.platform.store.write() as db:
            db.execute(statement)

    def new_rows(self):
        rows = self.rows(f"SELECT mark, day FROM new_log WHERE rowid > {self.logged}")
        self.logged += len(rows)
        return rows


@pytest.mark.parametrize(("steps", "least"), [(300, 1), pytest.param(10_000, 20, marks=pytest.mark.heavy)])
def test_nothing_runs_without_its_approval_and_no_approval_is_used_twice(tmp_path, steps, least):
    world = World(Home(tmp_path), seed=5)
    for _ in range(steps):
        world.step()
    print(dict(world.seen))
    happened = ("create", "run", "start", "tick") + ("overwrite", "stop", "retire", "void", "failed") * (least > 1)
    assert min(world.seen[event] for event in happened) >= least, world.seen
    with world.platform.store.read() as db:
        assert list(audit(db)) == []
