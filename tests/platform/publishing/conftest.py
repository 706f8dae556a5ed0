import pytest

from tests.platform.publishing.desk import Desk


@pytest.fixture
def desk(shop):
    desk = Desk(shop, shop.author, shop.user("approver"), f"daily_{shop.name}")
    yield desk
    desk.configure()
