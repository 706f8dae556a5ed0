"""Requests, edits, approvals, holds, rollbacks, transfers, expiry, lost grants and outside changes in random order.

The test keeps its own account of who allowed what, and judges only by the warehouse and the scheduler.
"""

import random
import re
from collections import Counter, defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

import pytest

from counterfoil.errors import CounterfoilError
from counterfoil.home import Home
from counterfoil.platform.access.models import Members
from counterfoil.platform.artifacts.models import NewRevision
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.jobs.reading import find_job
from counterfoil.platform.jobs.spans import days_in
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.models import Decision, NewConfirmation
from counterfoil.platform.operations.reading import stored_operation
from counterfoil.platform.operations.tables import operations
from counterfoil.platform.runs.reading import stored_run
from counterfoil.platform.scheduling.embedded.runner import JobRunner
from counterfoil.platform.scheduling.embedded.tables import embedded_jobs
from counterfoil.platform.scheduling.embedded.ticker import Ticker
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import after_commit
from tests.platform.publishing.by_hand import ByHand
from tests.platform.publishing.desk import ANYTHING

ROLES = {"author": "author", "first": "approver", "second": "approver"}
GROUP, MEMBERS = "team", {"author", "first"}
JOBS = ("a", "b")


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
    owner: str | None = None
    reloads: set = field(default_factory=set)
    """The days that a rollback's approver was shown, and that it has yet to load."""
    approved: bool = False
    overtaken: bool = False
    """Its job was put on hold after it was approved."""
    expired: bool = False
    used: bool = False


class World(ByHand):
    def __init__(self, home, seed):
        super().__init__(home)
        self.random, self.seen = random.Random(seed), Counter()
        self.queued, self.asked, self.started, self.writers = defaultdict(deque), {}, set(), {}
        self.owners, self.lineages, self.loaded = {}, defaultdict(list), defaultdict(dict)
        self.platform.queues.enqueue = lambda db, queue, subject, partition: after_commit(
            db, lambda: self.queued[queue, partition].append(subject)
        )
        for name, role in ROLES.items():
            self.add_user(name, role)
            self.add_user(name, role, agent=True)
            self.grant(name, write=())
            self.writers[name] = self.grant(name)
        self.platform.grants.set_group(self.actor("admin"), GROUP, Members(members=sorted(MEMBERS)))
        self.artifact, self.revisions = self.save(load(1)).artifact, 1
        self.day, self.logged, self.placed = date(1900, 1, 1), 0, {}

    def step(self):
        moves = {self.ask: 22, self.decide: 25, self.work: 36, self.tick: 5, self.repeat: 3, self.confirm: 3}
        moves |= {self.edit: 3, self.expire: 2, self.regrant: 2, self.meddle: 1}
        with suppress(CounterfoilError):
            self.random.choices(list(moves), list(moves.values()))[0]()

    def ask(self):
        name, job = self.random.choice(list(ROLES)), self.random.choice(JOBS)
        held = self.held(job)
        actions = ["run"] * 5 + ["overwrite", "start"] * 2 + ["stop", "retire", "create"]
        actions += ["overwrite", "rollback", "rollback", "rollback", "hold", "transfer", "transfer"]
        action = self.random.choice([*(actions if held else ["create"] * 3), "run"])
        agent = self.random.random() < (0.3 if action in ("hold", "rollback", "transfer") else 0.15)
        fields, sql, day = {}, held and held.definition.sql, None
        if action in ("create", "overwrite"):
            number = self.random.randint(1, self.revisions)
            fields, sql = {"artifact": self.artifact, "revision": number, "cron": "0 0 1 1 *"}, load(number)
        elif action == "run":
            self.day += timedelta(days=1)
            fields, day = {"from_": self.day}, str(self.day)
        elif action == "rollback":
            fields = {"repeat": True}
        elif action == "transfer":
            fields = {"owner": self.random.choice([*ROLES, GROUP])}
        operation = self.request(self.actor(name, agent=agent), action, () if agent else ANYTHING, job=job, **fields)
        asked = Asked(operation.id, action, job, name, sql, day, held and held.definition, fields.get("owner"))
        self.asked[operation.id] = asked
        self.seen["by an agent"] += agent and action in ("rollback", "transfer")
        if action == "hold":
            assert not agent, "an agent held a job"
            assert ROLES[name] == "approver" or name in self.people(job)
        else:
            assert name in self.writers
        if action == "rollback":
            *_, restored, bad = self.lineages[job]
            asked.sql = load(restored)
            for step in operation.terms.steps[1:]:
                asked.reloads = {str(day) for day in days_in(step.spans_of(job))}
            assert asked.reloads >= {day for day, mark in self.loaded[job].items() if mark == bad}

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
        if (asked := self.recent()) and not asked.approved and asked.action not in ("create", "hold"):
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
        elif asked.action == "rollback" and (asked.used or not self.has_published(asked)):
            assert not changed
            assert status != "succeeded" or (asked.used and not asked.reloads)
        elif changed or asked.action == "rollback" or (status == "succeeded" != was):
            self.spend(asked, before)
            self.account_for(asked, before, after)
        with self.platform.store.read() as db:
            job = find_job(db, asked.job)
        assert not job or job.retired or job.owned_by.name == self.owners[asked.job], "its owner changed unapproved"

    def has_published(self, asked):
        with self.platform.store.read() as db:
            return stored_operation(db, asked.id).steps_done > 0

    def account_for(self, asked, before, after):
        job, action = asked.job, asked.action
        if action in ("create", "overwrite", "rollback"):
            assert (after.definition.sql, after.paused) == (asked.sql, before.paused if before else True)
            self.placed[job], mark = asked.sql, int(re.search(r"\d+", asked.sql)[0])
            self.lineages[job] = [*(earlier for earlier in self.lineages[job] if earlier < mark), mark]
        if action in ("create", "overwrite", "rollback", "start") and self.owners.get(job) != GROUP:
            self.owners[job] = asked.requester
        if action == "transfer":
            assert before == after
            self.owners[job] = asked.owner
        elif action == "start":
            self.started.add(job)
        elif action in ("stop", "hold", "retire"):
            assert after is None or after.paused
            self.started.discard(job)
        if action == "hold":
            for other in self.asked.values():
                other.overtaken |= other.job == job and other.approved
        if action == "retire":
            self.owners[job], self.lineages[job], self.loaded[job] = None, [], {}

    def run(self, run_id, job):
        wait = self.platform.services[JobRunner].try_once(run_id)
        for mark, day in self.new_rows():
            assert load(mark) == self.placed[job]
            self.loaded[job][day] = mark
            with self.platform.store.read() as db:
                run = stored_run(db, run_id)
            if run.tick:
                assert job in self.started
                assert self.people(job) & set(self.writers)
                self.seen["tick"] += 1
                continue
            asked = self.asked[run.operation]
            assert (asked.job, asked.sql, asked.overtaken) == (job, load(mark), False)
            if asked.action == "rollback":
                assert (asked.used, asked.requester in self.writers) == (True, True)
                asked.reloads.remove(day)
                self.seen["reload"] += 1
            else:
                assert asked.day == day
                self.spend(asked, self.held(job))
        return wait

    def spend(self, asked, held):
        assert not asked.used, "its approval was used twice"
        if asked.action != "hold":
            assert asked.approved or asked.action == "create", "it ran without its approval"
            assert asked.requester in self.writers, "its requester had lost the grant"
            assert asked.saw == (held and held.definition), "the job had changed since the request"
        assert not (asked.action == "start" and asked.overtaken), "it undid a later hold"
        asked.used = True
        self.seen[asked.action] += 1

    def people(self, job):
        return MEMBERS if self.owners[job] == GROUP else {self.owners[job]}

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


@pytest.mark.parametrize(("steps", "least"), [(700, 1), pytest.param(10_000, 20, marks=pytest.mark.heavy)])
def test_nothing_runs_without_its_approval_and_no_approval_is_used_twice(tmp_path, steps, least):
    world = World(Home(tmp_path), seed=5)
    for _ in range(steps):
        world.step()
    print(dict(world.seen))
    happened = ["create", "run", "start", "tick", "hold", "transfer"]
    if least > 1:
        happened += ["overwrite", "stop", "retire", "rollback", "reload", "by an agent", "void", "failed"]
    assert min(world.seen[event] for event in happened) >= least, world.seen
    with world.platform.store.read() as db:
        assert list(audit(db)) == []
