"""What the names and comments in a definition say, where SQL has no way to declare it."""

import re

from counterfoil.sql.binding.types import declared_type
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.tables import Column, Table

_DAY = re.compile(r"(^|_)(dt|ds|pt|day|date|ymd|week|month|ym)(_?(key|id))?$|^(day|date|week|month)_", re.I)
_PERIOD = re.compile(r"year|month|week|da(y|te)|hour|time|period|(^|_)(dt|ds|pt|yr|ym|ymd|ts|p|part\w*)(_|$)", re.I)
_STAMP = re.compile(
    r"load|etl|elt|insert|creat|updat|modif|refresh|process|ingest|sync|audit|built|comput|calc|generat|written"
    r"|(^|_)(run|dw|dwh|batch|as_?of)(_|$)",
    re.I,
)
_SNAPSHOT_COMMENT = re.compile(r"snapshot|full (daily )?(copy|dump|extract|load)|(whole|complete) copy|全量|快照", re.I)
_SNAPSHOT_NAME = re.compile(r"_(df|full)$|(^|_)snap(shot)?s?(_|$)", re.I)
_SNAPSHOT_DAY = re.compile(r"(snap(shot)?|as_?of)_?(date|day|dt|on)|dt|ds|pt", re.I)
_LOG = re.compile(r"(?i:(^|_)(log|audit)s?($|_))|(Log|Audit)s?($|[A-Z])")
_PASSING = re.compile(
    r"(^|[\W_])(stg|stage|staging|tmp|temp|wrk|work|landing|delta|current|latest|today|todays|yesterday|recent|last"
    r"|rolling|trailing|upcoming|\d+_?(d|days?|w|weeks?)|[wmqy]td)($|[\W_])|临时|最近",
    re.I,
)


def declares_nulls(table: Table) -> bool:
    """Whether a column without NOT NULL was left so by choice. In a table that declares nothing, none was."""
    return table.kind == "table" and bool(table.keys or any(not column.nullable for column in table.columns))


def expects_null(table: Table, column: Column) -> bool:
    """Whether the definition gives reason to think that rows really hold NULL in this column."""
    if not column.nullable or column.name in table.primary_key or table.kind != "table":
        return False
    if re.search(r"(?<!not )(?<!never )\bnull\b|为空", column.comment, re.I):
        return True
    keyed = {name for key in table.keys for name in key}
    is_careful = any(not other.nullable and other.name not in keyed for other in table.columns)
    return is_careful and column.default is None


def holds_days(column: Column, dialect: Dialect) -> bool:
    """A date or a timestamp, or text or a number that is named like a date."""
    kind = declared_type(column.type, dialect).kind
    return kind in ("date", "timestamp") or (kind in ("text", "integer") and bool(_DAY.search(column.name)))


def is_named_as_period(column: Column) -> bool:
    """Whether a partition column may stand for a stretch of time, as `year` and `logdate` do and `country` does not."""
    return bool(_PERIOD.search(column.name))


def is_stamp(column: Column) -> bool:
    """Whether the column's name says that it records when a row was written."""
    return bool(_STAMP.search(column.name))


def is_named_as_partition(column: Column) -> bool:
    return column.partition or bool(_SNAPSHOT_DAY.fullmatch(column.name))


def snapshot_column(table: Table) -> Column | None:
    """The column that tells the copies apart, in a table that holds a whole copy of its subject for each day."""
    days = [column for column in table.columns if is_named_as_partition(column)]
    if _SNAPSHOT_NAME.search(table.name) or _SNAPSHOT_COMMENT.search(table.comment):
        return next(iter(days), None)
    marked = (c for c in table.columns if (c in days or _DAY.search(c.name)) and _SNAPSHOT_COMMENT.search(c.comment))
    return next(marked, None) or next((column for column in days if column.name.lower().startswith("snap")), None)


def keeps_no_history(table: Table) -> bool:
    """Whether the table's name or comment says that it is a staging table, or holds only recent rows."""
    return bool(_PASSING.search(table.qualified_name) or _PASSING.search(table.comment))


def is_named_as_log(table: Table) -> bool:
    return bool(_LOG.search(table.name))


def identifies_rows(table: Table, column: Column) -> bool:
    """Whether a column is named as its table's own identifier, as `id` and `vehicle_id` are in `ods_vehicles`."""
    match = re.fullmatch(r"(.*?)_?(id|key|code|no)", column.name.lower())
    return match is not None and match[1].removesuffix("y") in table.name.lower()
