"""The private parts of PyMySQL that a sync relies on. If one moves, mend `mysql/streaming.py` before the pin."""

import sqlalchemy
from pymysql.cursors import SSCursor

from counterfoil.connectors.warehouses.mysql.session import open_cursor


def test_a_result_keeps_the_raw_description_of_its_fields(mariadb_url):
    with open_cursor(sqlalchemy.make_url(mariadb_url), 20) as cursor:
        cursor.execute("SELECT CAST(1 AS DECIMAL(5,2)) AS n")
        (field,) = cursor._result.fields
    assert (field.name, field.type_code, field.length, field.scale, field.charsetnr) == ("n", 246, 7, 2, 63)
    assert isinstance(field.flags, int)


def test_the_rows_of_an_unbuffered_result_wait_in_the_connections_stream(mariadb_url):
    with open_cursor(sqlalchemy.make_url(mariadb_url), 20) as cursor:
        connection = cursor.connection
        unbuffered = connection.cursor(SSCursor)
        unbuffered.execute("SELECT 'abc'")
        assert connection._result.unbuffered_active is True
        connection._result.unbuffered_active = False
        assert connection._rfile.read1(1024)[4:8] == b"\x03abc"
