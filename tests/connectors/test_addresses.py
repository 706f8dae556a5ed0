"""A URL that libpq reads reaches the same server from a catalog's reader, a check, a query and a run."""

from urllib.parse import quote
from uuid import uuid4

import psycopg
import pytest
import sqlalchemy

from counterfoil.connectors.warehouses.addresses import describe, parse_address
from counterfoil.connectors.warehouses.catalog import read_catalog
from counterfoil.connectors.warehouses.postgres.session import for_libpq
from counterfoil.connectors.warehouses.queries import QueryRequest, read_rows
from counterfoil.connectors.warehouses.scripts import run_script
from counterfoil.platform.config import SourceConfig
from tests.connectors.engines.warehouses import Warehouse
from tests.servers import _execute, reserved_port

PASSWORD = "two words+a/b@c%d,'e\\"


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://postgres:{password}@127.0.0.1:{up}/{name}",
        "postgres://postgres:{password}@127.0.0.1:{down},127.0.0.1:{up}/{name}?target_session_attrs=read-write",
        "postgresql://postgres:{password}@/{name}?host=127.0.0.1:{down}&host=127.0.0.1:{up}",
        "postgresql+psycopg://postgres:{password}@/{name}?host=127.0.0.1,127.0.0.1&port={down},{up}",
    ],
)
def test_spaces_and_several_hosts(postgres_server, form):
    name, up = f"my shop+{uuid4().hex}", sqlalchemy.make_url(postgres_server).port
    _execute(postgres_server, f'CREATE DATABASE "{name}"')
    with reserved_port() as down:
        written = form.format(password=quote(PASSWORD, safe=""), name=quote(name), up=up, down=down)
        url = SourceConfig(dialect="postgres", url=written).reading()
        assert run_script(url, "postgres", ["CREATE TABLE orders (id int)"], 20).error is None
        assert [table.name for table in read_catalog(url, "postgres")] == ["orders"]
        assert read_rows("postgres", QueryRequest("SELECT current_database()", 20, 1, url)).rows == ((name,),)
        assert Warehouse("postgres", written, None).engine("SELECT id FROM orders").status == "passed"
    assert psycopg.conninfo.conninfo_to_dict(for_libpq(parse_address(url, "url")))["password"] == PASSWORD


def test_sparks_options_reach_its_client_as_written_and_stay_out_of_errors():
    url = "sc://127.0.0.1:15002/;use_ssl=true;token=hunter2"
    assert SourceConfig(dialect="spark", url=url).reading() == url
    assert describe(ValueError("hunter2 was refused"), parse_address(url, "url")) == "*** was refused"
