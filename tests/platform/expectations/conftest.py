import pytest

from tests.connectors.sync.conftest import database, mysql, target
from tests.platform.publishing.conftest import desk
from tests.receiver import receiving
from tests.service import configure

__all__ = ["database", "desk", "mysql", "target"]


@pytest.fixture
def hook(service):
    with receiving() as receiver:
        entry = {"url": receiver.url, "secret": "s3cret", "events": ["run.failed", "run.warned"]}
        configure(service.platform.home, "notifications", None, {"on_call": entry})
        yield receiver
        configure(service.platform.home, "notifications", None, {})
