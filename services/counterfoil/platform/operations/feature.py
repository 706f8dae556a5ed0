from counterfoil.platform.feature import Background, Feature, Services
from counterfoil.platform.operations import integrity, run_integrity
from counterfoil.platform.operations.approvals import Approvals
from counterfoil.platform.operations.executor import Executor
from counterfoil.platform.operations.ledger import OPERATIONS
from counterfoil.platform.operations.performing.running import Running
from counterfoil.platform.operations.restore import end_operations
from counterfoil.platform.store.periodic import Periodic
from counterfoil.platform.store.worker import in_own_thread


def _background(services: Services) -> Background:
    executor = services[Executor]
    return Background(
        queues={OPERATIONS: lambda operation: in_own_thread(executor.execute, operation)},
        periodic=[
            Periodic(services[Approvals].expire),
            Periodic(executor.retry_postponed),
            Periodic(services[Running].release_waiting),
        ],
    )


FEATURE = Feature(
    background=_background,
    integrity=[*integrity.RULES, *run_integrity.RULES, run_integrity.no_day_was_left_out],
    restore=end_operations,
)
