from pathlib import Path

import pytest
import sqlalchemy

from counterfoil.sql.binding.bind import bind
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.reader import read_ddl
from counterfoil.sql.parameters import substitute
from counterfoil.sql.rows.generate import generate_rows
from counterfoil.sql.script import parse_script
from tests.servers import _fresh_database
from tests.titled import titled_cases

DDL = """
CREATE TYPE state AS ENUM ('new', 'paid', 'void');
CREATE TABLE people (id uuid PRIMARY KEY, email varchar(30) NOT NULL UNIQUE, land char(2) NOT NULL,
  boss uuid REFERENCES people);
CREATE TABLE tiers (person_id uuid REFERENCES people, since timestamp, until timestamp, PRIMARY KEY (person_id, since),
  tier text NOT NULL CHECK (tier IN ('gold', 'basic')), CHECK (until > since));
CREATE TABLE orders (id int PRIMARY KEY, person_id uuid NOT NULL REFERENCES people, status state NOT NULL,
  total numeric(8,2) NOT NULL, rate numeric(3,2) NOT NULL, placed timestamptz NOT NULL, shipped date);
CREATE TABLE lines (order_id int REFERENCES orders, line smallint, units int NOT NULL, PRIMARY KEY (order_id, line));
ALTER TABLE lines ADD CONSTRAINT bulk CHECK ((units >= 12));
"""
CATALOG = Catalog.of("postgres", read_ddl(DDL, "postgres").tables)


@pytest.fixture(scope="module")
def run_in_postgres(postgres_server):
    engine = sqlalchemy.create_engine(_fresh_database(postgres_server), poolclass=sqlalchemy.NullPool)
    engine = engine.execution_options(no_parameters=True)
    with engine.begin() as connection:
        connection.exec_driver_sql(DDL.replace("REFERENCES people", "REFERENCES people INITIALLY DEFERRED"))

    def run(bound, rows):
        with engine.connect() as connection:
            for table in CATALOG:
                for row in rows.get(table.name, ()):
                    values = ", ".join("NULL" if value is None else f"'{value}'" for value in row.values())
                    connection.exec_driver_sql(f"INSERT INTO {table.name} ({', '.join(row)}) VALUES ({values})")
            connection.exec_driver_sql("SET CONSTRAINTS ALL IMMEDIATE")
            sql = substitute(bound.script.sql, "postgres", bound.script.values)
            return connection.exec_driver_sql(sql).fetchall()

    return run


def bound(sql):
    return bind(parse_script(sql, "postgres"), CATALOG)


@pytest.mark.parametrize(("sql", "fields"), list(titled_cases(Path(__file__).with_name("filters.sql"))))
def test_generated_rows_satisfy_the_ddl_and_reach_the_result(sql, fields, run_in_postgres):
    script = bound(sql)
    assert run_in_postgres(script, generate_rows(script))


@pytest.mark.parametrize("doubled", ["l", "t"])
def test_two_rows_of_one_relation_meet_one_row_of_the_others(doubled, run_in_postgres):
    script = bound("""SELECT COUNT(*), COUNT(DISTINCT o.id) FROM orders o JOIN lines l ON l.order_id = o.id
                      JOIN tiers t ON t.person_id = o.person_id WHERE l.units > 20 GROUP BY l.units, t.tier""")
    (relation,) = [each for each in script.statements[0].root.relations if each.name == doubled]
    assert run_in_postgres(script, generate_rows(script, twice=relation)) == [(2, 1)]


def test_a_script_that_would_need_too_many_rows_gets_none():
    steps = ", ".join(f"c{n + 1} AS (SELECT a.id FROM c{n} a, c{n} b)" for n in range(30))
    assert generate_rows(bound(f"WITH c0 AS (SELECT id FROM orders), {steps} SELECT * FROM c30")) is None
