from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from counterfoil.errors import Conflict, Unavailable
from counterfoil.platform.catalog.refreshes import refresh_due_sources
from tests.platform.publishing.desk import Desk, eventually
from tests.service import configure


def tables(shop):
    return {table.name for table in shop.admin.sources.tables(shop.name)}


def test_a_scheduled_refresh_finds_drift(shop):
    desk, home = Desk(shop, shop.author, shop.admin, f"daily_{shop.name}"), shop.service.platform.home
    desk.create()
    shop.rows("ALTER TABLE orders RENAME COLUMN amount TO total_due")
    entry = {"dialect": "sqlite", "url": f"sqlite:///{shop.warehouse}"}
    configure(home, "sources", shop.name, entry | {"refresh_minutes": 60})
    assert [finding.code for finding in eventually(lambda: desk.state().drift)] == ["unknown_column"]
    configure(home, "sources", shop.name, entry)


def test_only_one_worker_refreshes_in_an_interval(shop):
    config, read = SimpleNamespace(sources={shop.name: SimpleNamespace(refresh_minutes=60)}), []
    definitions = SimpleNamespace(refresh_unattended=read.append)
    store = shop.service.platform.store
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda _: refresh_due_sources(store, lambda: config, definitions), range(8)))
    assert read == [shop.name]


def test_an_empty_or_unreachable_source_drops_nothing(shop):
    refresh = shop.service.platform.definitions.refresh_unattended
    shop.rows("CREATE TABLE notes (id INTEGER)")
    refresh(shop.name)
    before = tables(shop)
    assert "notes" in before
    shop.warehouse.write_bytes(b"")
    with pytest.raises(Conflict, match="shows no tables"):
        refresh(shop.name)
    shop.warehouse.unlink()
    with pytest.raises(Unavailable):
        refresh(shop.name)
    assert tables(shop) == before
