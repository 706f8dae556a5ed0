from typing import Any

from counterfoil.platform.artifacts.checker import Checker
from counterfoil.platform.commands.commands import ATTEMPTS
from counterfoil.platform.delivery.runner import Runner
from counterfoil.platform.delivery.tools.operating import OperatingTools
from counterfoil.platform.delivery.tools.recall import RecallTools
from counterfoil.platform.delivery.tools.writing import WritingTools
from counterfoil.platform.feature import Background, Feature, Services
from counterfoil.platform.operations.operations import Operations
from counterfoil.platform.store.periodic import Periodic
from counterfoil.platform.tools.tool import Tool


def _tools(services: Services) -> list[Tool[Any]]:
    return [
        *RecallTools(services.store, services.config).tools(),
        *WritingTools(services.store, services[Checker]).tools(),
        *OperatingTools(services.store, services[Operations]).tools(),
    ]


def _background(services: Services) -> Background:
    runner = services[Runner]
    return Background(queues={ATTEMPTS: runner.run}, periodic=[Periodic(runner.drop_lost_attempts)])


FEATURE = Feature(tools=_tools, background=_background)
