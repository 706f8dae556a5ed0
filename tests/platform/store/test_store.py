from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
import sqlalchemy as sa

from counterfoil.errors import Unavailable
from counterfoil.platform.store.database import Store, after_commit
from counterfoil.platform.store.migrations import migrate
from ops.migration import missing_operations


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    url = f"sqlite:///{tmp_path}/store.db" if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    with closing(Store(url)) as store:
        yield store


def test_the_migrations_make_exactly_the_declared_tables(store):
    migrate(store)

    with store.read() as db:
        assert missing_operations(db).as_diffs() == []


def test_a_store_from_a_newer_release_is_refused(store):
    migrate(store)
    with store.write() as db:
        db.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(Unavailable, match="newer release"):
        migrate(store)


def test_a_failed_transaction_takes_no_concurrent_one_with_it(store):
    with store.write() as db:
        db.exec_driver_sql("CREATE TABLE numbers (n INTEGER)")
    committed = []

    def insert(number):
        with suppress(ZeroDivisionError), store.write() as db:
            db.execute(sa.text("INSERT INTO numbers VALUES (:n)"), {"n": number})
            after_commit(db, lambda: committed.append(number))
            _ = 1 / (number % 3)
        with store.read() as db:
            return db.scalar(sa.text("SELECT COUNT(*) FROM numbers WHERE n = :n"), {"n": number})

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(insert, range(300))) == [int(number % 3 > 0) for number in range(300)]
    assert sorted(committed) == [number for number in range(300) if number % 3]


def test_a_full_database_fails_its_writers_and_recovers(tmp_path):
    with closing(Store(f"sqlite:///{tmp_path}/store.db")) as store:
        with store.write() as db:
            db.exec_driver_sql("CREATE TABLE blobs (b BLOB)")
            db.exec_driver_sql("PRAGMA max_page_count = 10")

        with pytest.raises(sa.exc.OperationalError, match="full"), store.write() as db:
            db.exec_driver_sql("INSERT INTO blobs VALUES (zeroblob(1000000))")
        with store.write() as db:
            db.exec_driver_sql("INSERT INTO blobs VALUES ('small')")

        with store.read() as db:
            assert db.scalar(sa.text("SELECT COUNT(*) FROM blobs")) == 1
