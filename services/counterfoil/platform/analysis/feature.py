from typing import Any

from counterfoil.platform.analysis.deriving import Deriving
from counterfoil.platform.analysis.python import PythonTools
from counterfoil.platform.analysis.statistics import analysis_tools
from counterfoil.platform.feature import Feature, Services
from counterfoil.platform.tools.tool import Tool


def _tools(services: Services) -> list[Tool[Any]]:
    deriving = services[Deriving]
    return [*analysis_tools(deriving), *PythonTools(deriving).tools()]


FEATURE = Feature(tools=_tools)
