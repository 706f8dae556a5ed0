"""The connection to Spark, which is a session of its own."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyspark.sql.connect.session import SparkSession


@contextmanager
def open_client(url: str) -> Iterator[SparkSession]:
    session = SparkSession(url)
    session.client.set_retry_policies([])
    try:
        yield session
    finally:
        session.stop()
