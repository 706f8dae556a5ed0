from concurrent.futures import ThreadPoolExecutor, wait

import duckdb
import sqlalchemy

from counterfoil.connectors.warehouses.addresses import describe
from counterfoil.connectors.warehouses.catalog import read_catalog
from counterfoil.connectors.warehouses.duckdb.session import connect


def test_a_catalog_waits_for_the_run_that_holds_its_duckdb_file(tmp_path):
    duckdb.connect(tmp_path / "shop.duckdb").close()
    url = f"duckdb:///{tmp_path}/shop.duckdb"
    with ThreadPoolExecutor(1) as thread:
        with connect(sqlalchemy.make_url(url), "write", 30) as run:
            run.execute("CREATE TABLE daily (day DATE)")
            catalog = thread.submit(read_catalog, url, "duckdb")
            assert wait([catalog], timeout=0.5).not_done
            run.commit()
        assert [table.name for table in catalog.result()] == ["daily"]


def test_an_error_hides_secret_options_and_keeps_short_settings():
    url = sqlalchemy.make_url("mssql://host/shop?PWD=abc&credentials=0123456789&connect_timeout=1")
    assert describe(ValueError("line 1: abc and 0123456789"), url) == "line 1: *** and ***"
