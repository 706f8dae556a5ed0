from counterfoil.platform.feature import Background, Feature
from counterfoil.platform.profiles.profiles import Profiles
from counterfoil.platform.profiles.tools import ProfileTools
from counterfoil.platform.store.periodic import Periodic

FEATURE = Feature(
    tools=lambda services: ProfileTools(services[Profiles]).tools(),
    background=lambda services: Background(periodic=[Periodic(services[Profiles].prune, seconds=600)]),
)
