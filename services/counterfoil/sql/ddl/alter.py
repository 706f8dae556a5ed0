"""ALTER TABLE: changes to columns, keys, names and comments."""

from collections.abc import Iterator
from dataclasses import replace

from counterfoil.sql.ddl.columns import is_sequence, read_column, read_default
from counterfoil.sql.ddl.constraints import at_constraint, read_constraint, read_key_columns
from counterfoil.sql.ddl.create import create
from counterfoil.sql.ddl.cursor import END, Cursor, Unreadable
from counterfoil.sql.ddl.drafts import DraftKey, TableDraft
from counterfoil.sql.ddl.lexicon import HIVE_FAMILY, MYSQL_FAMILY
from counterfoil.sql.ddl.phrases import read_comment, read_options, read_type
from counterfoil.sql.ddl.schema import Passed, Schema

_NOT_COLUMNS = frozenset(
    {"PARTITION", "PARTITIONS", "SUBPARTITION", "ROLLUP", "PROJECTION", "INDEX", "STATISTICS", "CLUSTERING"}
)
_NOT_COLUMN_PHRASES = frozenset(
    {("ROW", "ACCESS"), ("SEARCH", "OPTIMIZATION"), ("SYSTEM", "VERSIONING"), ("DATA", "METRIC")}
    | {("TEMPORARY", "PARTITION"), ("ORDER", "BY"), ("LOB", "("), ("DEFAULT", "ATTRIBUTES")}
)


def alter(cursor: Cursor, schema: Schema) -> None:
    cursor.skip_to(("TABLE", "VIEW"))
    is_view = cursor.advance() == "VIEW"
    cursor.take("IF", "EXISTS")
    only = cursor.take("ONLY")
    path = cursor.path()
    if is_view and cursor.word in ("AS", "(", "WITH"):
        cursor.seek(0)
        return create(cursor, schema)
    alteration = _Alteration(cursor, schema, schema.subject(path), only)
    if cursor.take("ON", "CLUSTER"):
        cursor.advance()
    understood = False
    while cursor.word != END:
        understood |= alteration.read_action()
        cursor.skip_to((",", "ADD"))
        cursor.take(",")
    if not understood:
        raise Passed("it changes no column or key")
    return None


class _Alteration:
    def __init__(self, cursor: Cursor, schema: Schema, draft: TableDraft, only: bool) -> None:
        self.cursor, self.schema, self.draft, self.only = cursor, schema, draft, only
        self.verb = ""

    def read_action(self) -> bool:
        cursor = self.cursor
        cursor.pass_over("WITH CHECK", "WITH NOCHECK")
        actions = {
            "ADD": self._add,
            "DROP": self._drop,
            "RENAME": self._rename,
            "MODIFY": self._modify,
            "CHANGE": self._change,
            "ALTER": self._alter,
            "REPLACE": self._replace,
            "COMMENT": self._comment,
            "SET": self._set,
            "ATTACH": self._attach,
            "INHERIT": self._inherit,
        }
        # These write one verb for a list: ADD a int, b int.
        if cursor.word in actions or cursor.dialect not in ("tsql", "snowflake", "spark"):
            self.verb = cursor.take_any(actions)
        return self.verb in actions and actions[self.verb]()

    def _add(self) -> bool:
        cursor = self.cursor
        named = cursor.take_any(("COLUMN", "COLUMNS"))
        if_absent = cursor.take("IF", "NOT", "EXISTS")
        if not named and self._at_storage() and not at_constraint(cursor):
            return False
        for _ in self._items():
            if cursor.dialect == "tsql" and "DEFAULT" in (cursor.word, cursor.word == "CONSTRAINT" and cursor.peek(2)):
                cursor.skip_to(("DEFAULT",))
                cursor.advance()
                default = read_default(cursor)
                cursor.expect("FOR")
                self.draft.change(cursor.name(), default=default)
            elif not named and at_constraint(cursor):
                self._add_constraint()
            elif cursor.peek() == ".":
                cursor.skip_to((",", ")"))  # a field of a struct
            else:
                self._add_column(if_absent)
        return True

    def _add_constraint(self) -> None:
        cursor, start = self.cursor, self.cursor.at
        keys = read_constraint(cursor)
        words = cursor.words[start : cursor.at]
        if not keys and words[-5:-1] == ["PRIMARY", "KEY", "USING", "INDEX"]:
            index = words[-1].strip('"')
            keys = [DraftKey("primary", key.columns) for key in self.draft.keys if key.name.upper() == index]
        self.schema.add_keys(self.draft, keys)
        for partition in [] if self.only else self.draft.partitions:
            partition.add_keys([replace(key, name="") for key in keys if key.kind != "foreign"])

    def _add_column(self, if_absent: bool) -> None:
        keys: list[DraftKey] = []
        column = read_column(self.cursor, keys, in_alter=True)
        if if_absent and self.draft.has(column.name):
            return
        if not (column.type or column.generated or self.cursor.dialect in ("sqlite", "clickhouse")):
            raise Unreadable(f'column "{column.name}" has no type')
        self.draft.add(column)
        if self.cursor.dialect in HIVE_FAMILY:  # partition columns stay last
            self.draft.columns = dict(sorted(self.draft.columns.items(), key=lambda item: item[1].partition))
        for heir in self._heirs():
            heir.columns.setdefault(heir.slot(column.name), column)
        self.schema.add_keys(self.draft, keys)
        self._place(column.name)

    def _drop(self) -> bool:
        cursor, draft = self.cursor, self.draft
        if cursor.take("PRIMARY", "KEY"):
            draft.drop_keys(lambda key: key.kind == "primary")
        elif cursor.word == "UNIQUE" and cursor.peek() == "(":
            cursor.advance()
            columns = read_key_columns(cursor)
            draft.drop_keys(lambda key: key.kind == "unique" and key.columns == columns)
        elif cursor.word in ("CONSTRAINT", "INDEX", "FOREIGN", "CHECK") or (
            cursor.word == "KEY" and cursor.dialect in MYSQL_FAMILY
        ):
            kind = cursor.advance()
            cursor.pass_over("KEY", "IF EXISTS")
            names = {cursor.name().casefold()} if cursor.at_name else set()
            while cursor.dialect == "tsql" and cursor.peek() not in ("COLUMN", "CONSTRAINT") and cursor.take(","):
                names.add(cursor.name().casefold())
            spared = {"FOREIGN": ("primary", "unique"), "CONSTRAINT": ()}.get(kind, ("foreign",))
            draft.drop_keys(lambda key: key.name.casefold() in names and key.kind not in spared)
        else:
            return self._drop_columns()
        return True

    def _drop_columns(self) -> bool:
        cursor = self.cursor
        named = cursor.take_any(("COLUMN", "COLUMNS"))
        if_present = cursor.take("IF", "EXISTS")
        if not named and (self._at_storage() or cursor.word in ("UNUSED", "PERIOD")):
            return False
        for _ in self._items():
            name, *field = cursor.path()
            if not field and (self.draft.has(name) or not if_present):
                self.draft.drop(name)
                for heir in self._heirs(name):
                    heir.drop(name)
        return True

    def _rename(self) -> bool:
        cursor = self.cursor
        if cursor.word in ("CONSTRAINT", "INDEX", "KEY") and cursor.peek(2) == "TO":
            cursor.advance()
            old, new = _read_renaming(cursor)
            for key in self.draft.keys:
                key.name = new if key.name.casefold() == old.casefold() else key.name
        elif self._at_storage():
            return False
        elif cursor.take("COLUMN") or cursor.peek() == "TO":
            cursor.take("IF", "EXISTS")
            old, new = _read_renaming(cursor)
            for draft in (self.draft, *self._heirs(old)):
                draft.rename(old, new)
        else:
            cursor.take_any(("TO", "AS"))
            self.schema.rename(self.draft, cursor.path())
        return True

    def _modify(self) -> bool:
        cursor = self.cursor
        if cursor.word == "COMMENT" and cursor.peek()[:1] in ("'", '"'):
            cursor.advance()
            return self._comment()
        named = cursor.take("COLUMN")
        if not named and (self._at_storage() or at_constraint(cursor) or cursor.word in ("TTL", "SETTING", "QUERY")):
            return False
        cursor.take("IF", "EXISTS")
        for _ in self._items():
            self._alter_column()
        return True

    def _change(self) -> bool:
        cursor = self.cursor
        cursor.pass_over("COLUMN", "IF EXISTS")
        if cursor.dialect == "spark" and cursor.peek() in ("TYPE", "COMMENT"):
            self._alter_column()
            return True
        old, start = cursor.name(), cursor.at
        self.draft.rename(old, cursor.name())
        cursor.seek(start)
        self._redefine()
        return True

    def _alter(self) -> bool:
        cursor = self.cursor
        if not cursor.take("COLUMN") and cursor.word in ("CONSTRAINT", "INDEX", "CHECK", "DISTKEY", "DISTSTYLE"):
            return False
        if cursor.dialect == "redshift" and cursor.word in ("SORTKEY", "COMPOUND", "ENCODE"):
            return False
        cursor.take("IF", "EXISTS")
        for _ in self._items():
            cursor.take("COLUMN")
            self._alter_column()
        return True

    def _alter_column(self) -> None:
        cursor, start = self.cursor, self.cursor.at
        name = cursor.name()
        fields = _read_column_change(cursor)
        if fields is None:
            cursor.seek(start)
            return self._redefine()
        for draft in (self.draft, *self._heirs(name)):
            draft.change(name, **fields)
        self._place(name)
        return cursor.skip_to((",", ")"))

    def _redefine(self) -> None:
        """MySQL replaces the whole definition. Others keep what the new one does not mention."""
        cursor, start = self.cursor, self.cursor.at
        keys: list[DraftKey] = []
        new = read_column(cursor, keys, in_alter=True)
        old = self.draft.column(new.name)
        if cursor.dialect in MYSQL_FAMILY:
            in_key = any(old.name in key for key in self.draft.key_columns("primary"))
            self.draft.put(replace(new, name=old.name, partition=old.partition, nullable=new.nullable and not in_key))
        else:
            said = cursor.words[start : cursor.at]
            states_null = "NULL" in said or (new.type and cursor.dialect in ("tsql", "clickhouse"))
            self.draft.change(
                new.name,
                type=new.type or old.type,
                nullable=new.nullable if states_null else old.nullable,
                default=new.default if "DEFAULT" in said else old.default,
                identity=new.identity or old.identity,
                comment=new.comment or old.comment,
            )
        self.schema.add_keys(self.draft, keys)
        self._place(new.name)

    def _replace(self) -> bool:
        if not self.cursor.take("COLUMNS"):
            return False
        for column in [column for column in self.draft.columns.values() if not column.partition]:
            self.draft.drop(column.name)
        return self._add()

    def _comment(self) -> bool:
        if self.cursor.take("COLUMN"):
            self.cursor.take("IF", "EXISTS")
            self.draft.change(self.cursor.name(), comment=read_comment(self.cursor))
        else:
            self.draft.comment = read_comment(self.cursor)
        return True

    def _set(self) -> bool:
        cursor, self.verb = self.cursor, ""
        if cursor.take("SCHEMA"):
            self.schema.rename(self.draft, (cursor.name(), self.draft.path[-1]))
            return True
        if cursor.take("UNUSED"):
            return self._drop_columns()
        if cursor.take_any(("TBLPROPERTIES", "OPTIONS")):
            options = read_options(cursor)
            comment = options.get("comment") or options.get("description")
            self.draft.comment = "".join(comment or self.draft.comment)
            return bool(comment)
        return cursor.take("COMMENT") and self._comment()

    def _attach(self) -> bool:
        if self.cursor.dialect != "postgres" or not self.cursor.take("PARTITION"):
            return False
        partition = self.schema.subject(self.cursor.path())
        self.draft.heirs.append(partition)
        self.draft.partitions.append(partition)
        partition.add_keys(
            [key for key in self.draft.unique_keys() if key.columns not in partition.key_columns(key.kind)]
        )
        return True

    def _inherit(self) -> bool:
        self.schema.subject(self.cursor.path()).heirs.append(self.draft)
        return True

    def _place(self, name: str) -> None:
        if place := self.cursor.take_any(("FIRST", "AFTER")):
            self.draft.move(name, self.cursor.name() if place == "AFTER" else None)

    def _items(self) -> Iterator[None]:
        """Yields once for each item of a bracketed list, or once if there are no brackets."""
        bracketed = self.cursor.take("(")
        yield
        while bracketed and self.cursor.take(","):
            yield
        if bracketed:
            self.cursor.expect(")")

    def _heirs(self, having: str | None = None) -> list[TableDraft]:
        heirs = [] if self.only else list(self.draft.heirs)
        seen = set(heirs)
        for heir in heirs:
            heirs += [next_heir for next_heir in heir.heirs if next_heir not in seen]
            seen.update(heir.heirs)
        return [heir for heir in heirs if having is None or heir.has(having)]

    def _at_storage(self) -> bool:
        cursor = self.cursor
        if cursor.dialect in ("postgres", "sqlite", "duckdb"):
            return False
        return cursor.word in _NOT_COLUMNS or (cursor.word, cursor.peek()) in _NOT_COLUMN_PHRASES


def _read_renaming(cursor: Cursor) -> tuple[str, str]:
    old = cursor.name()
    cursor.take("TO")
    return old, cursor.name()


def _read_column_change(cursor: Cursor) -> dict[str, object] | None:
    """The fields that an ALTER COLUMN sets, or None if a whole definition follows."""
    if cursor.take("SET", "DATA", "TYPE") or cursor.take("SET", "TYPE") or cursor.take("TYPE"):
        return {"type": read_type(cursor)}
    if cursor.take("SET", "DEFAULT"):
        default = read_default(cursor)
        return {"default": default, "identity": is_sequence(default)}
    if cursor.take("DROP", "DEFAULT") or cursor.take("REMOVE", "DEFAULT"):
        return {"default": None}
    if cursor.word in ("SET", "DROP") and (cursor.peek(), cursor.peek(2)) == ("NOT", "NULL"):
        return {"nullable": cursor.word == "DROP"}
    if cursor.take("ADD", "GENERATED") or cursor.take("DROP", "IDENTITY"):
        return {"identity": cursor.words[cursor.at - 1] == "GENERATED"}
    if cursor.take("DROP", "EXPRESSION"):
        return {"generated": False}
    if cursor.take("COMMENT"):
        return {"comment": read_comment(cursor)}
    if cursor.take("SET", "OPTIONS"):
        description = read_options(cursor).get("description")
        return {"comment": description[0]} if description else {}
    if cursor.word == "SET" and cursor.peek() == "(" and cursor.dialect == "mysql":
        return None  # the type SET
    others = ("SET", "UNSET", "RESET", "RESTART", "DROP", "ADD", "REMOVE", "OPTIONS", "ENCODE", "CODEC", "TTL", ".")
    return {} if cursor.word in (*others, "FIRST", "AFTER", "MODIFY") else None
