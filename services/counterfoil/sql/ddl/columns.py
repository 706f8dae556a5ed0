"""One column's definition. A word that no dialect allows there is refused, since it is usually a missing comma."""

from dataclasses import dataclass

from counterfoil.sql.ddl.attributes import skip_attribute
from counterfoil.sql.ddl.constraints import read_check, read_reference
from counterfoil.sql.ddl.cursor import END, Cursor
from counterfoil.sql.ddl.drafts import DraftKey
from counterfoil.sql.ddl.phrases import read_comment, read_expression, read_options, read_type
from counterfoil.sql.tables import Column

_SERIALS = frozenset({"SERIAL", "BIGSERIAL", "SMALLSERIAL", "SERIAL2", "SERIAL4", "SERIAL8"})
_SEQUENCE_CALLS = ("nextval", "next value for", '"identity"(')
_ENDS = frozenset({",", ")", END})
_ENDS_IN_ALTER = _ENDS | {"FIRST", "AFTER", "CASCADE", "RESTRICT", "ADD", "END", "TO", "PROPERTIES", "SETTINGS"}
_INSTEAD_OF_TYPE = frozenset(
    {"NOT", "NULL", "DEFAULT", "PRIMARY", "UNIQUE", "REFERENCES", "CHECK", "CONSTRAINT", "COLLATE", "GENERATED", "AS"}
    | {"MATERIALIZED", "ALIAS", "COMMENT", "OPTIONS"}
)


@dataclass(slots=True)
class _Attributes:
    name: str
    keys: list[DraftKey]
    nullable: bool = True
    default: str | None = None
    identity: bool = False
    generated: bool = False
    comment: str = ""
    expression: str | None = None
    constraint: str = ""


def read_column(cursor: Cursor, keys: list[DraftKey], in_alter: bool = False) -> Column:
    """Adds the keys that the column declares to `keys`."""
    found = _Attributes(cursor.name(), keys)
    kind = _read_column_type(cursor)
    if cursor.dialect == "clickhouse":
        found.nullable = kind.startswith(("Nullable(", "LowCardinality(Nullable("))
    elif kind.upper() in _SERIALS and cursor.dialect in ("postgres", "mysql"):
        found.identity, found.nullable = True, False
    elif cursor.dialect == "tsql" and kind.upper() in ("ROWVERSION", "TIMESTAMP"):
        found.generated = True
    ends = _ENDS_IN_ALTER if in_alter else _ENDS
    while cursor.word not in ends and not at_key_without_comma(cursor):
        if not (_read_value_rule(cursor, found) or _read_key(cursor, found) or skip_attribute(cursor)):
            raise cursor.unexpected(f'"," after column "{found.name}"')
    return Column(
        found.name,
        kind,
        found.nullable,
        found.default,
        found.identity,
        found.generated,
        False,
        found.comment,
        found.expression,
    )


def at_key_without_comma(cursor: Cursor) -> bool:
    """SQL Server lets a table's key follow a column with no comma. It lists its columns, as a column's own does not."""
    if cursor.dialect != "tsql":
        return False
    start = cursor.at
    if cursor.take("CONSTRAINT"):
        cursor.name()
    is_key = cursor.take("PRIMARY", "KEY") or cursor.take("UNIQUE")
    cursor.take_any(("CLUSTERED", "NONCLUSTERED"))
    lists_columns = cursor.word == "("
    cursor.seek(start)
    return is_key and lists_columns


def read_default(cursor: Cursor) -> str | None:
    default = read_expression(cursor)
    return None if default.upper() == "NULL" else default


def is_sequence(default: str | None) -> bool:
    return default is not None and default[0] != "'" and any(call in default.lower() for call in _SEQUENCE_CALLS)


def _read_column_type(cursor: Cursor) -> str:
    if cursor.word in _ENDS or cursor.word in _INSTEAD_OF_TYPE:
        return ""
    if cursor.dialect != "sqlite":
        return read_type(cursor)
    start = cursor.at  # SQLite takes any run of words for a type
    while (cursor.at_name and cursor.word not in _INSTEAD_OF_TYPE) or cursor.word in ("(", "[]"):
        cursor.skip()
    return cursor.text_since(start)


def _read_value_rule(cursor: Cursor, found: _Attributes) -> bool:
    word = cursor.word
    if word == "NOT" and cursor.take("NOT", "NULL"):
        found.nullable = False
    elif word == "NULL":
        cursor.advance()
        found.nullable = True
    elif word == "DEFAULT":
        cursor.advance()
        cursor.take("ON", "NULL")
        found.default = read_default(cursor)
        found.identity |= is_sequence(found.default)
    elif word == "COMMENT":
        cursor.advance()
        found.comment = read_comment(cursor)
    elif word == "OPTIONS":
        cursor.advance()
        found.comment = "".join(read_options(cursor).get("description", ()))
    elif word in ("AUTO_INCREMENT", "AUTOINCREMENT", "IDENTITY"):
        cursor.advance()
        cursor.skip_group()
        found.identity, found.nullable = True, False
    elif word == "GENERATED":
        cursor.advance()
        cursor.pass_over("ALWAYS", "BY DEFAULT", "ON NULL")
    elif word == "AS" and cursor.peek() == "IDENTITY":
        cursor.advance()
    elif word == "AS" and cursor.peek(2) in ("START", "END"):
        cursor.seek(cursor.at + 3)
        found.generated = True
    elif word in ("AS", "MATERIALIZED", "ALIAS"):
        cursor.advance()
        found.generated, found.expression = True, read_expression(cursor)
    elif word == "EPHEMERAL":
        cursor.advance()
        found.default = "NULL" if cursor.word in _ENDS or cursor.word == "COMMENT" else read_expression(cursor)
    else:
        return False
    return True


def _read_key(cursor: Cursor, found: _Attributes) -> bool:
    if cursor.take("CONSTRAINT"):
        found.constraint = "" if cursor.word == "CHECK" else cursor.name()
        return True
    if cursor.take("PRIMARY", "KEY") or (cursor.dialect == "mysql" and cursor.take("KEY")):
        found.keys.append(DraftKey("primary", (found.name,), found.constraint))
    elif cursor.take("UNIQUE"):
        cursor.take("KEY")
        found.keys.append(DraftKey("unique", (found.name,), found.constraint))
    elif cursor.take("CHECK"):
        found.keys += read_check(cursor, (found.name,), found.constraint)
    elif cursor.take("REFERENCES"):
        found.keys.append(read_reference(cursor, (found.name,), found.constraint))
    else:
        return False
    found.constraint = ""
    return True
