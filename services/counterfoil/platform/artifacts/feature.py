from functools import partial

from counterfoil.platform.artifacts.disclosure import delete_old_values
from counterfoil.platform.artifacts.integrity import RULES
from counterfoil.platform.feature import Background, Feature, Services
from counterfoil.platform.store.periodic import Periodic


def _background(services: Services) -> Background:
    return Background(periodic=[Periodic(partial(delete_old_values, services.store), seconds=3_600)])


FEATURE = Feature(background=_background, integrity=RULES)
