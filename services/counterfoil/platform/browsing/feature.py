from counterfoil.platform.browsing.records import BrowsingRecords
from counterfoil.platform.feature import Background, Feature
from counterfoil.platform.store.periodic import Periodic

FEATURE = Feature(
    background=lambda services: Background(periodic=[Periodic(services[BrowsingRecords].sweep, seconds=60)])
)
