from counterfoil.platform.artifacts.integrity import RULES
from counterfoil.platform.feature import Feature

FEATURE = Feature(integrity=RULES)
