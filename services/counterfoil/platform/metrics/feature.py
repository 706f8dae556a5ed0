from counterfoil.platform.feature import Feature
from counterfoil.platform.metrics.integrity import metrics_are_what_was_read
from counterfoil.platform.metrics.metrics import Metrics
from counterfoil.platform.metrics.tools import MetricTools

FEATURE = Feature(
    tools=lambda services: MetricTools(services.store, services[Metrics]).tools(),
    integrity=[metrics_are_what_was_read],
)
