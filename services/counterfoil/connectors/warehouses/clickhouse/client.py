"""The connection to ClickHouse."""

import math

import clickhouse_connect
from clickhouse_connect.driver import Client


def open_client(url: str, seconds: float) -> Client:
    limit = math.ceil(seconds)
    return clickhouse_connect.get_client(dsn=url, query_retries=0, connect_timeout=limit, send_receive_timeout=limit)
