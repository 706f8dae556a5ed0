from counterfoil.platform.feature import Feature
from counterfoil.platform.querying.queries import Queries
from counterfoil.platform.querying.tools import QueryTools

FEATURE = Feature(tools=lambda services: QueryTools(services[Queries], services.config).tools())
