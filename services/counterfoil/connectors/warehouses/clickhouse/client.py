"""The connection to ClickHouse, over its HTTP interface."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import count
from secrets import token_hex
from typing import Any

import clickhouse_connect
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import DatabaseError, OperationalError, StreamFailureError
from clickhouse_connect.driver.summary import QuerySummary
from sqlalchemy import URL

from counterfoil.connectors.floats import shortest_single
from counterfoil.connectors.waiting import GRACE_SECONDS
from counterfoil.connectors.warehouses.clickhouse.zones import zoneless_columns_query
from counterfoil.connectors.warehouses.errors import ConnectionFailed
from counterfoil.sql.literals import literal
from counterfoil.sql.zones.zone import sample_offsets

Settings = Mapping[str, str | int | float]

CANNOT_SET_LIMITS = "its user may not set limits on a query; give it readonly = 2"
_CONNECT_SECONDS = 30
_LIMITS = "timeout", "read", "result", "group_by", "sort", "set", "join", "distinct", "transfer"
_EXACT: Settings = {
    **{f"{limit}_overflow_mode": "throw" for limit in _LIMITS},
    "limit": 0,
    "offset": 0,
    "use_query_cache": 0,
    "skip_unavailable_shards": 0,
}
"""Whatever an account's profile says, no result is cut short or comes from a cache."""
_NAME = re.compile(r"\(([A-Z][A-Z0-9_]+)\)(?: \(version .*)?(?: \(for url \S+\))?\s*$", re.DOTALL)
# What follows the cause restates the statement, with its masks and filters.
_CAUSE = re.compile(
    r"DB::\w*Exception: (.*?)(?:[.:,]? \(?(?:Maybe you meant|In scope|In query|[Ww]hile |Expected )|\. \(|$)"
)


class ServerError(Exception):
    """ClickHouse itself said no. The message may quote a stored value."""

    def __init__(self, name: str, message: str) -> None:
        super().__init__(message)
        self.name = name
        """Such as `UNKNOWN_TABLE`."""

    @property
    def is_stop(self) -> bool:
        return self.name in ("TIMEOUT_EXCEEDED", "TOO_SLOW", "QUERY_WAS_CANCELLED")


class Connection:
    """Each of its statements carries its tag, by which `cancel` and the server's own query log find them."""

    def __init__(
        self, url: URL, seconds: float, *, has_session: bool = False, is_limited: bool = True, has_secret: bool = False
    ) -> None:
        """Only a session has temporary tables, and remembers a SET.

        Without limits it changes no setting, which suits any account. With a secret, parameters go in the request's
        body, because an address is logged.
        """
        self.url = url
        self.token = token_hex(8)
        self.zone: str | None = None
        self._is_in_another_zone = False
        self._numbers = count(1)
        self._settings: dict[str, str | int | float] = {}
        with _errors():
            self._client: Client = clickhouse_connect.get_client(
                dsn=url.render_as_string(hide_password=False),
                query_retries=0,
                connect_timeout=math.ceil(min(seconds, _CONNECT_SECONDS)),
                send_receive_timeout=math.ceil(seconds + GRACE_SECONDS),
                autogenerate_session_id=has_session,
                form_encode_query_params=has_secret,
                tz_mode="aware",
                tz_source="server",
            )
        if not is_limited:
            return
        try:
            self.set_if_known(_EXACT)
            self.set({"max_execution_time": math.ceil(seconds), "log_comment": _tag(self.token)})
        except ConnectionFailed:
            self.close()
            raise
        if has_session:
            self._settings["session_timeout"] = 600

    @property
    def database(self) -> str:
        if not self._client.database:
            self._client.database = self.fetch("SELECT currentDatabase()")[0][0]
        return str(self._client.database)

    def use(self, database: str) -> None:
        """The driver names the database in each request, which would undo a USE."""
        self._client.database = database

    def set(self, settings: Settings) -> None:
        for name, value in settings.items():
            known = self._client.server_settings.get(name)
            if known and known.readonly and known.value != str(value):
                raise ConnectionFailed(CANNOT_SET_LIMITS)
            self._settings[name] = value

    def set_if_known(self, settings: Settings) -> None:
        """Leaves out what this version of the server lacks, and what already has that value."""
        known = self._client.server_settings
        self.set({name: each for name, each in settings.items() if name in known and known[name].value != str(each)})

    def forbid_writes(self, *, but_temporary: bool = False) -> None:
        """An account that is read-only already may not change that setting, even to a stricter value."""
        if self._client.server_settings["readonly"].value == "0":
            self.set({"readonly": 2 if but_temporary else 1})

    def set_zone(self, name: str) -> None:
        ((own,),) = self.fetch("SELECT serverTimezone()")
        self.set({"session_timezone": name})
        self.zone = name
        self._is_in_another_zone = own != name and sample_offsets(own) != sample_offsets(name)

    def command(self, sql: str) -> int:
        """Returns how many rows it inserted."""
        self._require_zone_is_followed(sql)
        with _errors():
            answer = self._client.command(sql, settings=self._tagged())
        return answer.written_rows if isinstance(answer, QuerySummary) else 0

    def fetch(self, sql: str) -> Sequence[Sequence[Any]]:
        return self.table(sql)[1]

    def table(self, sql: str) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        """The names of the columns, and all the rows."""
        self._require_zone_is_followed(sql)
        with _errors():
            result = self._client.query(sql, **self._reading({"wait_end_of_query": 1}))
            return result.column_names, list(_as_printed(result.result_rows, result.column_types))

    @contextmanager
    def stream(
        self, sql: str, parameters: Mapping[str, str]
    ) -> Iterator[tuple[Sequence[str], Iterator[Sequence[Any]]]]:
        """As `table`, but it holds one block of rows at a time. The server binds the parameters."""
        self._require_zone_is_followed(sql)
        with (
            _errors(),
            self._client.query_rows_stream(sql, parameters=dict(parameters), **self._reading({})) as rows,
        ):
            source: Any = rows.source
            yield source.column_names, _as_printed(rows, source.column_types)

    def cancel(self) -> None:
        """Another thread calls this."""
        with closing(Connection(self.url, _CONNECT_SECONDS)) as other:
            other.kill(self.token)

    def kill(self, token: str) -> None:
        """Stops the statements of the connection that has that token. A statement may set a comment of its own."""
        tag = literal(_tag(token), "clickhouse")
        own = f"startsWith(query_id, {tag}) OR Settings['log_comment'] = {tag}"
        quiet = " SETTINGS kill_throw_if_noop = 0" if "kill_throw_if_noop" in self._client.server_settings else ""
        self.command(f"KILL QUERY WHERE {own} ASYNC{quiet}")

    def close(self) -> None:
        self._client.close()

    def _require_zone_is_followed(self, sql: str) -> None:
        """The server would answer with the days of its own zone, and say nothing."""
        query = zoneless_columns_query(sql) if self._is_in_another_zone else None
        for (name,) in self.fetch(query) if query else ():
            cause = f"ClickHouse takes the day and hour of {name} in the server's zone, not in {self.zone}"
            raise ServerError("ILLEGAL_COLUMN", f"{cause}; name the zone, as in toDate({name}, '{self.zone}')")

    def _tagged(self) -> dict[str, Any]:
        return {**self._settings, "query_id": f"{_tag(self.token)}-{next(self._numbers)}"}

    def _reading(self, settings: Settings) -> dict[str, Any]:
        formats = {"FixedString": "string"}
        return {"settings": {**self._tagged(), **settings}, "query_formats": formats, "query_tz": self.zone}


def _tag(token: str) -> str:
    return f"counterfoil-{token}"


def _as_printed(rows: Iterable[Sequence[Any]], types: Sequence[Any]) -> Iterator[Sequence[Any]]:
    """The driver widens a Float32, so that 0.1 would come out as 0.10000000149."""
    singles = {place for place, kind in enumerate(types) if kind.base_type == "Float32"}
    if not singles:
        return iter(rows)
    return (
        tuple(
            float(shortest_single(cell)) if place in singles and cell is not None and math.isfinite(cell) else cell
            for place, cell in enumerate(row)
        )
        for row in rows
    )


@contextmanager
def _errors() -> Iterator[None]:
    """An error that does not name ClickHouse's own cause, such as a proxy's, counts as a lost connection."""
    try:
        yield
    except (DatabaseError, StreamFailureError) as error:
        text = " ".join(str(error).split())
        name, cause = _NAME.search(text), _CAUSE.search(text)
        if name and cause:
            raise ServerError(name[1], cause[1]) from None
        if isinstance(error, OperationalError | StreamFailureError):
            raise ConnectionFailed("the server could not be reached, or its answer was lost") from None
        raise
