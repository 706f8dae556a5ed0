import pytest

from tests.connectors.schedulers.hosted.dataarts_stand_in import DataArtsStandIn
from tests.connectors.schedulers.hosted.dolphin_stand_in import DolphinStandIn
from tests.receiver import receiving


@pytest.fixture(params=["dolphin", "dataarts"])
def stand_in(request, postgres_url):
    """Its `receiver` has the address, and what it was sent."""
    warehouse = postgres_url.replace("+psycopg", "")
    name, _, version = request.param.partition("-")
    stand_in = DolphinStandIn(warehouse, version or "3.2") if name == "dolphin" else DataArtsStandIn(warehouse)
    with receiving(stand_in.answer) as stand_in.receiver:
        yield stand_in
