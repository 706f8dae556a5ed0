from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.drift.rechecks import Rechecks
from counterfoil.platform.drift.zones import ZoneChecks
from counterfoil.platform.feature import Background, Feature, Services
from counterfoil.platform.notifications.notifications import Notifications
from counterfoil.platform.store.periodic import Periodic


def _background(services: Services) -> Background:
    zones = services.add(ZoneChecks(services.store, services.config, services[Catalogs], services[Notifications]))
    return Background(periodic=[Periodic(services[Rechecks].recheck_due_jobs), Periodic(zones.check_due_jobs)])


FEATURE = Feature(background=_background)
