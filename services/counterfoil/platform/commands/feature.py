from counterfoil.platform.commands.integrity import RULES
from counterfoil.platform.commands.restore import end_attempts
from counterfoil.platform.feature import Feature

FEATURE = Feature(integrity=RULES, restore=end_attempts)
