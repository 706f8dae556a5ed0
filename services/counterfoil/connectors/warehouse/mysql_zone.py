"""A MySQL session's time zone. A server knows zones by name only if someone has loaded its zone tables."""

from datetime import datetime, timedelta, timezone

import pymysql

from counterfoil.sql.zones.zone import Zone, sample_offsets

UNKNOWN_ZONE = 1298


def set_zone(connection: "pymysql.Connection[pymysql.cursors.Cursor]", zone: Zone) -> None:
    """Without the tables, it uses a fixed offset or the server's own zone, if either gives the same times."""
    cursor = connection.cursor()
    try:
        cursor.execute("SET time_zone = %s", [zone.name])
    except pymysql.Error as error:
        if error.args[0] != UNKNOWN_ZONE:
            raise
        if (offset := zone.fixed_offset()) is not None:
            set_offset(cursor, offset)
        elif not is_in_zone(connection, zone.name):
            cause = f"the server does not know {zone.name}, whose clocks change within the times that this SQL reads"
            raise ValueError(f"{cause}; have its zone tables loaded, with mysql_tzinfo_to_sql") from None


def set_offset(cursor: pymysql.cursors.Cursor, offset: timedelta) -> None:
    cursor.execute("SET time_zone = %s", [datetime.now(timezone(offset)).isoformat()[-len("+00:00") :]])


def is_in_zone(connection: "pymysql.Connection[pymysql.cursors.Cursor]", name: str) -> bool:
    cursor, samples = connection.cursor(), sample_offsets(name)
    offsets = (f"TIMESTAMPDIFF(SECOND, '1970-01-01', FROM_UNIXTIME({moment})) - {moment}" for moment in samples)
    cursor.execute(f"SELECT {', '.join(offsets)}")
    return list(cursor.fetchall()[0]) == list(samples.values())
