from typing import Any

from counterfoil.platform.feature import Feature, Services
from counterfoil.platform.querying.queries import Queries
from counterfoil.platform.querying.tools import QueryTools
from counterfoil.platform.reports.citing import Citer
from counterfoil.platform.reports.integrity import reports_have_their_results
from counterfoil.platform.reports.query_warnings import QueryWarnings
from counterfoil.platform.reports.tools import ReportTools
from counterfoil.platform.tools.tool import Tool


def _tools(services: Services) -> list[Tool[Any]]:
    """`run_query` is offered here, because its warnings are those of a report."""
    store, config = services.store, services.config
    queries = QueryTools(services[Queries], config, QueryWarnings(services[Citer]))
    return [*ReportTools(store, config, services[Citer]).tools(), *queries.tools()]


FEATURE = Feature(tools=_tools, integrity=[reports_have_their_results])
