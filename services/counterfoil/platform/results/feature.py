from functools import partial

from counterfoil.platform.feature import Background, Feature
from counterfoil.platform.results.integrity import results_match_their_receipts
from counterfoil.platform.results.pruning import prune
from counterfoil.platform.store.periodic import Periodic

FEATURE = Feature(
    background=lambda services: Background(periodic=[Periodic(partial(prune, services.store), seconds=600)]),
    integrity=[results_match_their_receipts],
)
