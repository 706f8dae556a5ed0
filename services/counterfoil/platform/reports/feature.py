from typing import Any

from counterfoil.platform.catalog.trusted import Catalogs
from counterfoil.platform.feature import Feature, Services
from counterfoil.platform.querying.queries import Queries
from counterfoil.platform.querying.tools import QueryTools
from counterfoil.platform.reports.citing import Citer
from counterfoil.platform.reports.integrity import reports_have_their_results
from counterfoil.platform.reports.query_warnings import QueriesWithWarnings
from counterfoil.platform.reports.tools import ReportTools
from counterfoil.platform.tools.tool import Tool


def _tools(services: Services) -> list[Tool[Any]]:
    """Its `run_query` replaces the plain one, and adds warnings for the steps of a team."""
    store, config = services.store, services.config
    queries = QueriesWithWarnings(QueryTools(services[Queries], config), store, services[Catalogs])
    return [*ReportTools(store, config, services[Citer]).tools(), *queries.tools()]


FEATURE = Feature(tools=_tools, integrity=[reports_have_their_results])
