from counterfoil.platform.feature import Background, Feature
from counterfoil.platform.files.files import Files
from counterfoil.platform.files.integrity import RULES
from counterfoil.platform.store.periodic import Periodic

FEATURE = Feature(
    background=lambda services: Background(periodic=[Periodic(services[Files].sweep, seconds=600)]),
    integrity=RULES,
)
