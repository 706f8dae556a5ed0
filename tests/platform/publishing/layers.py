"""Jobs that log their runs, on a platform whose queued work a test takes by hand."""

from datetime import timedelta

import pytest

from counterfoil.home import Home
from counterfoil.platform.audit.audit import audit
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.ledger import OPERATIONS
from counterfoil.platform.operations.models import Decision, Resumption
from counterfoil.platform.operations.performing.running import Running
from counterfoil.platform.scheduling.embedded.runner import JobRunner
from counterfoil.platform.scheduling.embedded.tables import embedded_jobs
from counterfoil.platform.scheduling.embedded.ticker import Ticker
from counterfoil.platform.scheduling.embedded.waiting import RUNS, WaitingTicks
from counterfoil.platform.store.columns import now
from tests.platform.publishing.by_hand import ByHand

DAILY = "0 0 * * *"


class Layers(ByHand):
    def __init__(self, home):
        super().__init__(home)
        self.admin, self.queue = self.actor("admin"), []
        self.platform.queues.enqueue = lambda db, queue, subject, **_: self.queue.append((queue, subject))

    def add(self, job, mark, *after, **settings):
        load = self.save(f"INSERT INTO new_log (mark, day) VALUES ({mark}, '${{bizdate}}')").artifact
        return self.do("create", job, artifact=load, after=after, **settings)

    def ask(self, action, job, **fields):
        return self.request(self.admin, action, job=job, **fields)

    def approve(self, operation):
        if operation.status == "awaiting_approval":
            self.platform.approvals.approve(self.admin, operation.id, Decision())
        return operation

    def do(self, action, job, **fields):
        return self.finish(self.approve(self.ask(action, job, **fields)))

    def resume(self, operation, unknown=None):
        self.platform.controls.resume(self.admin, operation.id, Resumption(unknown=unknown))
        return self.finish(operation)

    def finish(self, operation):
        self.work()
        return self.operation(operation.id)

    def work(self, until=lambda: False):
        handlers = {
            OPERATIONS: self.platform.services[Executor].execute,
            RUNS: self.platform.services[JobRunner].try_once,
        }
        while not until():
            self.platform.services[WaitingTicks].release()
            self.platform.services[Running].release_waiting()
            if not self.queue:
                return
            queue, subject = self.queue.pop(0)
            handlers[queue](subject)

    def tick(self, job, days=1):
        """Returns the bizdates that came due."""
        first = now().replace(hour=0, minute=0, second=0, microsecond=0) - timedelta(days - 1)
        with self.platform.store.write() as db:
            db.execute(embedded_jobs.update().filter_by(name=job).values(next_tick=first))
        self.platform.services[Ticker].tick(job)
        self.work()
        return [str(first.date() + timedelta(number - 1)) for number in range(days)]

    def break_on(self, mark, day):
        self.rows(
            f"CREATE TRIGGER fault BEFORE INSERT ON new_log WHEN new.mark = {mark} AND new.day = '{day}' "
            "BEGIN SELECT RAISE(ABORT, 'bad row'); END"
        )

    def mend(self):
        self.rows("DROP TRIGGER fault")

    def log(self):
        return self.rows("SELECT mark, day FROM new_log ORDER BY rowid")

    def job(self, name):
        return self.platform.jobs.get(self.admin, name)

    def faults(self):
        with self.platform.store.read() as db:
            return [fault.message for fault in audit(db)]


@pytest.fixture
def layers(tmp_path):
    """`ods` writes the mark 1, `dwd` 2 and `ads` 3, each after the one before."""
    layers = Layers(Home(tmp_path))
    layers.add("ods", 1, cron=DAILY)
    layers.add("dwd", 2, "ods", cron=DAILY)
    layers.add("ads", 3, "dwd", cron=DAILY)
    yield layers
    assert layers.faults() == []
