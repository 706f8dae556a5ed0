from counterfoil.platform.accounts.authenticator import Authenticator
from counterfoil.platform.commands.commands import Commands
from counterfoil.platform.feature import Background, Feature, Services
from counterfoil.platform.inspections.following import AnalystFollower
from counterfoil.platform.inspections.restore import settle_inspections
from counterfoil.platform.inspections.runner import InspectionRunner
from counterfoil.platform.inspections.ticker import INSPECTIONS, InspectionTicker
from counterfoil.platform.metrics.metrics import Metrics
from counterfoil.platform.notifications.notifications import Notifications
from counterfoil.platform.querying.checks import QueryChecks
from counterfoil.platform.querying.queries import Queries
from counterfoil.platform.store.periodic import Periodic
from counterfoil.platform.store.worker import in_own_thread


def _background(services: Services) -> Background:
    store, notifications = services.store, services[Notifications]
    ticker = services.add(InspectionTicker(store, services.queues))
    runner = services.add(
        InspectionRunner(
            store,
            services[Authenticator],
            services[Metrics],
            services[Queries],
            services[QueryChecks],
            services[Commands],
            notifications,
        )
    )
    return Background(
        queues={INSPECTIONS: lambda run: in_own_thread(runner.run, run)},
        periodic=[Periodic(ticker.queue_due_runs), Periodic(AnalystFollower(store, notifications).follow_analyses)],
    )


FEATURE = Feature(background=_background, restore=settle_inspections)
