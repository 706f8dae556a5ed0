import pytest

from tests.checks.data.market import ENGINES, Market
from tests.servers import CLICKHOUSE


@pytest.fixture(scope="session", params=[*ENGINES, CLICKHOUSE])
def market(request, tmp_path_factory):
    """Shared, so a test must leave it as it is."""
    return Market(request, request.param, tmp_path_factory.mktemp("market"))


@pytest.fixture(params=ENGINES)
def own_market(request, tmp_path):
    return Market(request, request.param, tmp_path)


@pytest.fixture
def small_market(request, tmp_path):
    """For what does not depend on the engine."""
    return Market(request, "sqlite", tmp_path)
