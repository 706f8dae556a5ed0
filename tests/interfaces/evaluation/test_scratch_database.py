import psycopg
import pytest

from counterfoil.errors import Conflict, Invalid
from counterfoil.interfaces.evaluation.scratch import ScratchPostgres, borrowed

DUMP = """\\restrict abc
SELECT pg_catalog.set_config('search_path', '', false);
CREATE SCHEMA sales;
CREATE TYPE public.mood AS ENUM ('glad');
CREATE TABLE sales.orders (id serial);
CREATE TABLE public."Notes" (id int GENERATED ALWAYS AS IDENTITY, note text);
CREATE VIEW public.seen AS SELECT note FROM public."Notes";
CREATE FUNCTION public.one() RETURNS int LANGUAGE sql AS 'SELECT 1';
COPY public."Notes" (note) FROM stdin;
100%
\\.
"""


@pytest.fixture
def dump(tmp_path):
    (tmp_path / "shop.sql").write_text(DUMP)
    return tmp_path / "shop.sql"


@pytest.fixture
def user(postgres_url):
    with psycopg.connect(postgres_url.replace("+psycopg", ""), autocommit=True) as connection:
        yield connection


def test_a_dump_replaces_the_last_and_nothing_is_left(postgres_url, dump, user):
    with borrowed(postgres_url) as scratch:
        scratch.load(dump)
        scratch.load(dump)
        assert user.execute("SELECT * FROM seen").fetchall() == [("100%",)]
        with pytest.raises(Conflict, match="another eval"), borrowed(postgres_url):
            pass
    for catalog in "pg_class", "pg_type", "pg_proc", "pg_namespace":
        assert user.execute(f"SELECT count(*) FROM {catalog} WHERE oid >= 16384").fetchone() == (0,)


def test_after_a_crash_only_what_an_eval_loaded_is_removed(postgres_url, dump, user):
    ScratchPostgres(user).load(dump)
    user.execute("SELECT pg_advisory_unlock_all(); CREATE TABLE sales.mine AS SELECT 7")
    with pytest.raises(Conflict, match=r"table sales\.mine"), borrowed(postgres_url):
        pass
    assert user.execute("SELECT * FROM sales.mine").fetchall() == [(7,)]
    user.execute("SELECT pg_advisory_lock(hashtext('counterfoil_eval'))")  # Waits for the refused session to end.
    user.execute("DROP TABLE sales.mine; SELECT pg_advisory_unlock_all()")
    with borrowed(postgres_url):
        assert user.execute("SELECT to_regclass('sales.orders')").fetchone() == (None,)


def test_a_dump_that_fails_leaves_nothing(postgres_url, dump, user):
    dump.write_text("CREATE TABLE t (a int); INSERT INTO missing VALUES (1)")
    with borrowed(postgres_url) as scratch, pytest.raises(Invalid, match=r"shop\.sql does not load"):
        scratch.load(dump)
    assert user.execute("SELECT to_regclass('t')").fetchone() == (None,)
