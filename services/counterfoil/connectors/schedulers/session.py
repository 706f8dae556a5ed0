"""Statements that make a job's time zone that of its SQL, in a session that an outside scheduler opens."""

from datetime import UTC, datetime, timezone
from zoneinfo import ZoneInfo

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.literals import literal
from counterfoil.sql.zones.zone import Zone, sample_offsets

_SET_ZONE: dict[Dialect, str] = {
    "bigquery": "SET @@time_zone = {quoted}",
    "clickhouse": "SET session_timezone = {quoted}",
    "doris": "SET time_zone = {quoted}",
    "duckdb": "SET SESSION TimeZone = {quoted}",
    "hive": "SET hive.local.time.zone={name}",
    "oracle": "ALTER SESSION SET TIME_ZONE = {quoted}",
    "postgres": "SET LOCAL TIME ZONE {quoted}",
    "redshift": "SET timezone TO {quoted}",
    "snowflake": "ALTER SESSION SET TIMEZONE = {quoted}",
    "spark": "SET spark.sql.session.timeZone={name}",
    "starrocks": "SET time_zone = {quoted}",
    "trino": "SET TIME ZONE {quoted}",
}


def zone_statements(dialect: Dialect, name: str) -> list[str]:
    """They go inside the transaction, if there is one. SQL Server and SQLite have no session zone, and get none."""
    quoted = literal(ZoneInfo(name).key, dialect)
    if dialect == "mysql":
        return [_mysql(name, quoted)]
    statements = [_SET_ZONE[dialect].format(name=name, quoted=quoted)] if dialect in _SET_ZONE else []
    return [*statements, _clickhouse_check(quoted)] if dialect == "clickhouse" else statements


def _mysql(name: str, quoted: str) -> str:
    """A server without zone tables gets a fixed offset or keeps its own zone, if that gives the same times.

    Otherwise the statement fails, and the server's error repeats the advice that it was given in place of a name.
    """
    if (offset := Zone(name).fixed_offset()) is not None:
        return f"SET time_zone = '{datetime.now(timezone(offset)).isoformat()[-len('+00:00') :]}'"
    is_alike = " AND ".join(
        f"FROM_UNIXTIME({moment}) = '{datetime.fromtimestamp(moment + seconds, UTC):%F %T}'"
        for moment, seconds in sample_offsets(name).items()
    )
    return (
        f"SET time_zone = CASE WHEN CONVERT_TZ('2020-01-01', '+00:00', {quoted}) IS NOT NULL THEN {quoted}"
        f" WHEN {is_alike} THEN @@time_zone ELSE CONCAT({quoted}, '. Run mysql_tzinfo_to_sql') END"
    )


def _clickhouse_check(quoted: str) -> str:
    """Over HTTP without a session, ClickHouse accepts a SET and forgets it. This fails then, and returns no rows."""
    seasons = "now()", "now() - toIntervalDay(182)"
    differs = " OR ".join(f"toString({moment}) != toString({moment}, {quoted})" for moment in seasons)
    advice = "the time zone was not kept. Give the connection a session_id, or the session_timezone of the job"
    return f"INSERT INTO FUNCTION null('x UInt8') SELECT throwIf({differs}, '{advice}')"
