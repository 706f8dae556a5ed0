"""SQLite's `localtime` and `utc` modifiers in a given zone. SQLite itself would take the zone of the process."""

import re
import sqlite3
from datetime import UTC, datetime, tzinfo
from functools import partial
from zoneinfo import ZoneInfo

_FUNCTIONS = ("date", "time", "datetime", "julianday", "unixepoch", "strftime")
_MODIFIERS = re.compile("'(localtime|utc)'", re.IGNORECASE)
Value = str | bytes | int | float | None


def has_zone_modifier(sql: str) -> bool:
    return bool(_MODIFIERS.search(sql))


def use_zone(database: sqlite3.Connection, built_in: sqlite3.Connection, name: str) -> None:
    """The database's date functions then convert between zones here, and leave all else to those of `built_in`."""
    for function in _FUNCTIONS:
        database.create_function(function, -1, partial(_call, built_in, ZoneInfo(name), function), deterministic=True)


def _call(built_in: sqlite3.Connection, zone: ZoneInfo, function: str, *arguments: Value) -> Value:
    def evaluate(name: str, *values: Value) -> Value:
        result: Value = built_in.execute(f"SELECT {name}({', '.join('?' * len(values))})", values).fetchone()[0]
        return result

    directions: dict[str, tuple[tzinfo, tzinfo]] = {"localtime": (UTC, zone), "utc": (zone, UTC)}
    layout = arguments[:1] if function == "strftime" else ()
    time: list[Value] = []
    for argument in arguments[len(layout) :]:
        if not time or str(argument).lower() not in directions:
            time.append(argument)
            continue
        if (text := evaluate("strftime", "%Y-%m-%d %H:%M:%f", *time)) is None:
            return None
        source, target = directions[str(argument).lower()]
        moment = datetime.fromisoformat(str(text)).replace(tzinfo=source).astimezone(target)
        time = [str(moment.replace(tzinfo=None))]
    return evaluate(function, *layout, *time)
