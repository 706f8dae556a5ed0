from functools import partial

from counterfoil.platform.artifacts.new_tables import NewTables
from counterfoil.platform.catalog.definitions import Definitions
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.drift.day_orders import derive_day_orders
from counterfoil.platform.drift.failures import Failures
from counterfoil.platform.drift.rebuilds import follow_rebuilt_tables
from counterfoil.platform.drift.rechecks import Rechecks
from counterfoil.platform.drift.zones import ZoneChecks
from counterfoil.platform.feature import Background, Feature, Services
from counterfoil.platform.notifications.notifications import Notifications
from counterfoil.platform.store.periodic import Periodic


def _background(services: Services) -> Background:
    zones = services.add(ZoneChecks(services.store, services.config, services[Catalogs], services[Notifications]))
    failures = services.add(Failures(services.store, services.config, services[Catalogs], services[Definitions]))
    on_change = services[NewTables].recheck_waiting
    return Background(
        periodic=[
            Periodic(services[Rechecks].recheck_due_jobs),
            Periodic(zones.check_due_jobs),
            Periodic(partial(derive_day_orders, services.store, services[Catalogs]), seconds=3_600),
            Periodic(partial(follow_rebuilt_tables, services.store, services.config, on_change), seconds=2),
            Periodic(failures.read_tables_of_failed_jobs, seconds=2),
        ]
    )


FEATURE = Feature(background=_background)
