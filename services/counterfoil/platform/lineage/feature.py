from counterfoil.platform.feature import Background, Feature, Services
from counterfoil.platform.lineage.sending import Lineage
from counterfoil.platform.store.periodic import Periodic


def _background(services: Services) -> Background:
    lineage = services.add(Lineage(services.store, services.config))
    return Background(periodic=[Periodic(lineage.send_due_events, seconds=2)])


FEATURE = Feature(background=_background)
