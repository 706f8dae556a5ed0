from functools import partial

from counterfoil.platform.catalog.definitions import Definitions
from counterfoil.platform.catalog.integrity import RULES
from counterfoil.platform.catalog.refreshes import refresh_due_sources
from counterfoil.platform.catalog.tools import CatalogTools
from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.feature import Background, Feature, Services
from counterfoil.platform.store.periodic import Periodic


def _background(services: Services) -> Background:
    refresh = partial(refresh_due_sources, services.store, services.config, services[Definitions])
    return Background(periodic=[Periodic(refresh)])


FEATURE = Feature(
    tools=lambda services: CatalogTools(services.store, services[Catalogs]).tools(),
    background=_background,
    integrity=RULES,
)
