from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.feature import Feature
from counterfoil.platform.memory.integrity import RULES
from counterfoil.platform.memory.tools import MemoryTools

FEATURE = Feature(tools=lambda services: MemoryTools(services.store, services[Catalogs]).tools(), integrity=RULES)
