"""Column attributes that say nothing about rows, such as storage and masking. Each dialect has only its own."""

from functools import cache

from counterfoil.sql.ddl.cursor import Cursor
from counterfoil.sql.ddl.phrases import read_expression
from counterfoil.sql.dialects import Dialect

# A flag stands alone or before a bracketed group. A setting, written with "=", takes one value.
_EVERYWHERE = """COLLATE=, DEFERRABLE, NOT DEFERRABLE, INITIALLY=, MATCH=, ENFORCED, NOT ENFORCED, FOREIGN KEY,
    ON DELETE SET=, ON UPDATE SET=, ON DELETE NO=, ON UPDATE NO=, ON DELETE=, ON UPDATE=, STORED, VIRTUAL, ASC, DESC"""
_STATES = "ENABLE, DISABLE, VALIDATE, NOVALIDATE, RELY, NORELY"
_AGGREGATES = """KEY, SUM, MIN, MAX, REPLACE, REPLACE_IF_NOT_NULL, HLL_UNION, BITMAP_UNION, QUANTILE_UNION,
    PERCENTILE_UNION, GENERIC, NONE"""
_OWN: dict[Dialect, str] = {
    "postgres": """COMPRESSION=, STORAGE=, NO INHERIT, NULLS DISTINCT, NULLS NOT DISTINCT, INCLUDE, WITH OPTIONS, WITH,
        USING INDEX TABLESPACE=, ENCODING, NOT VALID""",
    "redshift": "ENCODE=, DISTKEY, SORTKEY",
    "duckdb": "USING COMPRESSION=",
    "sqlite": "ON CONFLICT=",
    "mysql": """CHARACTER SET=, CHAR SET=, CHARSET=, BINARY, ASCII, UNICODE, BYTE, VISIBLE, INVISIBLE, PERSISTENT,
        COMPRESSED, COLUMN_FORMAT=, STORAGE=, SRID=, REF_SYSTEM_ID=, ENGINE_ATTRIBUTE=, SECONDARY_ENGINE_ATTRIBUTE=,
        NOT SECONDARY, WITH SYSTEM VERSIONING, WITHOUT SYSTEM VERSIONING, AUTO_RANDOM, CLUSTERED, NONCLUSTERED""",
    "doris": _AGGREGATES,
    "starrocks": _AGGREGATES,
    "hive": _STATES,
    "spark": "MASK=, USING COLUMNS, RELY, NORELY",
    "trino": "WITH",
    "clickhouse": "CODEC, STATISTICS, SETTINGS, TTL=, EXPRESSION=, HIERARCHICAL, INJECTIVE, IS_OBJECT_ID",
    "snowflake": f"""{_STATES}, START WITH=, START=, INCREMENT BY=, INCREMENT=, ORDER, NOORDER, WITH, TAG, USING,
        MASKING POLICY=, PROJECTION POLICY=, CONTACT""",
    "tsql": """CLUSTERED, NONCLUSTERED, HASH, PERSISTED, HIDDEN, SPARSE, ROWGUIDCOL, FILESTREAM, MASKED, ENCRYPTED,
        WITH FILLFACTOR=, WITH VALUES, WITH, NOT FOR REPLICATION, COLUMN_SET FOR=, INDEX=, ON=""",
    "oracle": f"""{_STATES}, VISIBLE, INVISIBLE, SORT, ENCRYPT, USING INDEX, USING=, NO SALT, SALT, START WITH=,
        INCREMENT BY=, MINVALUE=, MAXVALUE=, CACHE=, NOMINVALUE, NOMAXVALUE, NOCACHE, CYCLE, NOCYCLE, ORDER, NOORDER,
        KEEP, NOKEEP, SCALE, NOSCALE, EXTEND, NOEXTEND, PCTFREE=, INITRANS=, MAXTRANS=, STORAGE, TABLESPACE=, LOGGING,
        NOLOGGING, NOCOMPRESS, COMPUTE STATISTICS, ANNOTATIONS, DOMAIN=, RESERVABLE""",
}


def skip_attribute(cursor: Cursor) -> bool:
    for words, takes_value in _attributes(cursor.dialect).get(cursor.word, ()):
        if cursor.take(*words):
            if cursor.take("=") or takes_value:
                read_expression(cursor)
            else:
                cursor.skip_group()
            return True
    return False


@cache
def _attributes(dialect: Dialect) -> dict[str, list[tuple[list[str], bool]]]:
    """Groups the attributes by their first word, with the longest first."""
    found: dict[str, list[tuple[list[str], bool]]] = {}
    for phrase in sorted(filter(None, f"{_EVERYWHERE},{_OWN.get(dialect, '')}".split(",")), key=_length, reverse=True):
        words = phrase.removesuffix("=").split()
        found.setdefault(words[0], []).append((words, phrase.endswith("=")))
    return found


def _length(phrase: str) -> int:
    return len(phrase.split())
