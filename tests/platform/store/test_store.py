import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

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


def test_writes_from_the_event_loop_fail_alone_and_are_durable_when_they_return(store):
    with store.write() as db:
        db.exec_driver_sql("CREATE TABLE numbers (n INTEGER)")
    committed = []

    def insert(number, db):
        db.execute(sa.text("INSERT INTO numbers VALUES (:n)"), {"n": number})
        after_commit(db, lambda: committed.append(number))
        return 1 / (number % 3)

    async def stored(number):
        with suppress(ZeroDivisionError):
            assert await store.commit(partial(insert, number)) == 1 / (number % 3)
        with store.read() as db:
            return db.scalar(sa.text("SELECT COUNT(*) FROM numbers WHERE n = :n"), {"n": number})

    async def all_at_once():
        return await asyncio.gather(*map(stored, range(100)))

    assert asyncio.run(all_at_once()) == [int(number % 3 > 0) for number in range(100)]
    assert sorted(committed) == [number for number in range(100) if number % 3]


def test_a_batch_that_fills_the_database_reports_as_written_only_what_is_stored(tmp_path):
    def insert(size):
        return store.commit(lambda db: db.exec_driver_sql("INSERT INTO blobs VALUES (zeroblob(?))", (size,)).rowcount)

    async def all_at_once():
        return await asyncio.gather(*map(insert, sizes), return_exceptions=True)

    sizes = 1, 1_000_000, 2
    with closing(Store(f"sqlite:///{tmp_path}/store.db")) as store:
        with store.write() as db:
            db.exec_driver_sql("CREATE TABLE blobs (b BLOB)")
            db.exec_driver_sql("PRAGMA max_page_count = 10")

        outcomes = dict(zip(sizes, asyncio.run(all_at_once()), strict=True))

        with store.read() as db:
            stored = list(db.scalars(sa.text("SELECT length(b) FROM blobs")))
    assert isinstance(outcomes[1_000_000], sa.exc.OperationalError)
    assert stored == [size for size in sizes if outcomes[size] == 1]
    assert 2 in stored


def test_work_that_blocks_holds_up_no_other_work(store):
    released = threading.Event()

    async def all_at_once():
        blocked = [store.in_turn(released.wait, 30) for _ in range(8)]
        return await asyncio.gather(*blocked, store.in_turn(released.set))

    assert asyncio.run(all_at_once()) == [*[True] * 8, None]
