"""A MySQL result as COPY lines.

PyMySQL spends longer on taking a row apart than both servers spend on the row. So the server joins each row into one
value, with bytes that UTF-8 never uses as marks, and those values are cut straight from the connection's stream.
This is the only code that relies on the driver's private parts, which is why PyMySQL is pinned to one minor version.
"""

from collections.abc import Iterator
from typing import Any

from pymysql.constants import FIELD_TYPE, FLAG
from pymysql.cursors import Cursor, SSCursor
from pymysql.err import raise_mysql_exception

from counterfoil.connectors.warehouses.batches import BATCH_BYTES
from counterfoil.connectors.warehouses.sync import LiveColumn
from counterfoil.sql.ddl.render import quote_name
from counterfoil.sql.sync.domains import domain_of

_ROW_END, _CELL_END, _NULL = b"\xfd", b"\xfe", b"\xff"
_TO_COPY = ((b"\\", b"\\\\"), (b"\t", b"\\t"), (b"\n", b"\\n"), (b"\r", b"\\r"), (_NULL, b"\\N"))
_SEPARATORS = bytes.maketrans(_ROW_END + _CELL_END, b"\n\t")
_BINARY_CHARSET, _FULL_PACKET = 63, 0xFFFFFF
_LENGTH_BYTES = {0xFC: 3, 0xFD: 4}
_TOO_WIDE = "a row has more than 16 MB, or than the server's max_allowed_packet; leave its widest column out"
_TYPES = {
    FIELD_TYPE.TINY: "tinyint",
    FIELD_TYPE.SHORT: "smallint",
    FIELD_TYPE.INT24: "mediumint",
    FIELD_TYPE.LONG: "int",
    FIELD_TYPE.LONGLONG: "bigint",
    FIELD_TYPE.YEAR: "smallint",
    FIELD_TYPE.FLOAT: "float",
    FIELD_TYPE.DOUBLE: "double",
    FIELD_TYPE.DATE: "date",
    FIELD_TYPE.JSON: "json",
    FIELD_TYPE.NULL: "",
}
_TIMES = {FIELD_TYPE.TIME: "time", FIELD_TYPE.DATETIME: "datetime", FIELD_TYPE.TIMESTAMP: "timestamp"}


def describe(cursor: Any, query: str) -> list[LiveColumn]:
    cursor.execute(f"SELECT * FROM (\n{query}\n) AS q LIMIT 0")
    return [LiveColumn(field.name, domain_of(_type_of(field), "mysql")) for field in cursor._result.fields]


def stream_lines(cursor: Cursor, query: str, columns: list[LiveColumn]) -> Iterator[bytes]:
    connection: Any = cursor.connection
    cells = ", ".join(map(_cell, columns))
    result = connection.cursor(SSCursor)
    result.execute(f"SELECT CONCAT_WS(x'{_CELL_END.hex()}', {cells}) FROM (\n{query}\n) AS q")
    connection._result.unbuffered_active = False  # The rows are read here, so the driver must not wait for them.
    pending, ended = b"", False
    while not ended:
        if not (arrived := connection._rfile.read1(BATCH_BYTES)):
            raise ConnectionError("the connection was lost before the last row")
        rows, pending, ended = _cut_rows(pending + arrived)
        if rows:
            lines = _ROW_END.join(rows) + _ROW_END
            for mark, escape in _TO_COPY:
                lines = lines.replace(mark, escape)
            yield lines.translate(_SEPARATORS)


def _cut_rows(stream: bytes) -> tuple[list[bytes], bytes, bool]:
    """The whole rows, what follows them, and whether the result has ended.

    A packet is three bytes of length, a sequence number and a body. A row's body is a length and then its value.
    """
    rows: list[bytes] = []
    start, size = 0, len(stream)
    while start + 4 < size:
        length = stream[start] | stream[start + 1] << 8 | stream[start + 2] << 16
        if (end := start + 4 + length) > size:
            break
        if (first := stream[start + 4]) < 0xFB:
            rows.append(stream[start + 5 : end])
        elif first in _LENGTH_BYTES and length < _FULL_PACKET:
            rows.append(stream[start + 4 + _LENGTH_BYTES[first] : end])
        elif first == 0xFE and length < _FULL_PACKET:
            return rows, b"", True
        elif first == 0xFF:
            raise_mysql_exception(stream[start + 4 : end])
        else:
            raise ValueError(_TOO_WIDE)
        start = end
    return rows, stream[start:], False


def _cell(column: LiveColumn) -> str:
    name, domain, null = quote_name(column.name, "mysql"), column.domain, f"x'{_NULL.hex()}'"
    if domain.kind == "binary":
        value = f"CONCAT(x'5c78', HEX({name}))"
    elif domain.kind == "float":
        value = f"{name} + 0e0"  # A FLOAT would print only six digits.
    elif domain.kind == "number" and domain.scale == 0:
        value = f"{name} + 0"  # Not the bytes of a BIT, nor the padding of ZEROFILL.
    elif domain.zoned:  # In UTC, and not by way of the session's zone, whose clocks may repeat an hour.
        value = f"IF({name} + 0 = 0, {name}, TIMESTAMP'1970-01-01 00:00:00' + INTERVAL UNIX_TIMESTAMP({name}) SECOND)"
    elif domain.kind in ("text", "other"):
        value = f"CONVERT({name} USING utf8mb4)"
    else:
        value = name
    return f"IFNULL(CAST({value} AS BINARY), {null})"


def _type_of(field: Any) -> str:
    code, unsigned = field.type_code, bool(field.flags & FLAG.UNSIGNED)
    if code in _TYPES:
        return f"{_TYPES[code]} unsigned" if unsigned and _TYPES[code].endswith("int") else _TYPES[code]
    if code in _TIMES:
        return f"{_TIMES[code]}({min(field.scale, 6)})"
    if code in (FIELD_TYPE.DECIMAL, FIELD_TYPE.NEWDECIMAL):
        point, sign = (1 if field.scale else 0), (0 if unsigned else 1)
        return f"decimal({field.length - point - sign},{field.scale})"
    if code == FIELD_TYPE.BIT:
        return f"bit({field.length})"
    return f"varbinary({field.length})" if field.charsetnr == _BINARY_CHARSET else f"varchar({field.length // 4 or 1})"
