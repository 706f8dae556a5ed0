"""A home with work at every stage, and no worker."""

from counterfoil.platform.audit.audit import audit
from counterfoil.platform.commands.models import NewCommand
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.models import Decision
from tests.platform.publishing.by_hand import ByHand
from tests.platform.publishing.desk import APPENDS, DAY


class Site(ByHand):
    def __init__(self, home):
        super().__init__(home)
        self.load = self.save(APPENDS).artifact
        self.done("create", artifact=self.load, cron="0 0 1 1 *")

    def asked(self, action, **fields):
        return self.request(self.actor("admin"), action, job="daily", **fields).id

    def approved(self, action, **fields):
        operation = self.asked(action, **fields)
        if self.operation(operation).needs_approval:
            self.platform.approvals.approve(self.actor("admin"), operation, Decision())
        return operation

    def done(self, action, **fields):
        """As far as its first run, which is left in the queue."""
        self.platform.services[Executor].execute(operation := self.approved(action, **fields))
        return operation

    def backfill(self):
        return self.done("backfill", **{"from": DAY, "to": DAY})

    def command(self, text, **fields):
        return self.platform.commands.submit(self.actor("admin"), NewCommand(source="log", text=text, **fields))


def faults(store):
    with store.read() as db:
        return list(audit(db))
