"""What follows a table's or view's name in its CREATE."""

from dataclasses import replace

from counterfoil.sql.ddl.columns import at_key_without_comma, read_column
from counterfoil.sql.ddl.constraints import at_constraint, read_constraint, read_key_columns
from counterfoil.sql.ddl.cursor import END, Cursor, Unreadable
from counterfoil.sql.ddl.drafts import DraftKey, TableDraft
from counterfoil.sql.ddl.lexicon import HIVE_FAMILY
from counterfoil.sql.ddl.phrases import names_until, read_comment, read_options
from counterfoil.sql.ddl.schema import Schema
from counterfoil.sql.tables import Column

_QUERY_STARTS = frozenset({"SELECT", "WITH", "VALUES", "FROM", "TABLE", "("})
_TYPES = frozenset({"INT", "INTEGER", "BIGINT", "DECIMAL", "NUMERIC", "VARCHAR", "DATE", "TIMESTAMP", "STRING"})
_TRAILING_COMMAS = frozenset({"tsql", "bigquery", "duckdb", "clickhouse"})
_AFTER_PARTITIONING = frozenset(
    {"ORDER", "PRIMARY", "SAMPLE", "TTL", "SETTINGS", "COMMENT", "CLUSTER", "OPTIONS", "AS", "DISTRIBUTED"}
    | {"PROPERTIES", "PARTITIONS", "SUBPARTITION"}
)
_QUERY_SUFFIXES = (
    *(("WITH", *scope, "CHECK", "OPTION") for scope in ((), ("LOCAL",), ("CASCADED",))),
    *(("WITH", "DATA"), ("WITH", "NO", "DATA"), ("WITH", "READ", "ONLY"), ("WITH", "NO", "SCHEMA", "BINDING")),
)


class DefinitionReader:
    """Clauses come in many orders, and those about storage are passed over."""

    def __init__(self, cursor: Cursor, schema: Schema, draft: TableDraft) -> None:
        self.cursor, self.schema, self.draft = cursor, schema, draft
        self.keys: list[DraftKey] = []
        self.partitions: list[str] = []
        self.query: str | None = None
        self.borrows_columns = False

    def read(self) -> None:
        cursor, draft = self.cursor, self.draft
        self._read_origin()
        if cursor.word == "(" and cursor.peek() not in ("SELECT", "WITH", "("):
            self._read_entries()
            if cursor.word in (",", ".") or cursor.peek() in _TYPES:
                raise cursor.unexpected("the end of the column list")
        while cursor.word != END:
            self._read_clause()
        if draft.kind == "view":
            if not self.query:
                raise cursor.unexpected("AS and a query")
            draft.query = self.query
            try:
                derive_columns(draft, self.query, self.schema)
            except Unreadable:
                self.schema.unsettled[draft] = None
        elif self.query:
            derive_columns(draft, self.query, self.schema)
        else:
            self._require_types()
        for name in self.partitions:
            if draft.has(name):
                draft.change(name, partition=True)
                # Spark keeps the partition columns of a plain file table last, which matters to a positional INSERT.
                if cursor.dialect == "spark" and not {"DELTA", "ICEBERG"} & set(cursor.words):
                    draft.columns[draft.slot(name)] = draft.columns.pop(draft.slot(name))
        # ClickHouse's PRIMARY KEY only sorts rows.
        draft.add_keys([] if cursor.dialect == "clickhouse" else self.keys)

    def read_module(self) -> None:
        """SQLite's virtual tables list their columns among their module's options."""
        cursor = self.cursor
        cursor.skip_to(("(",))
        while cursor.take_any(("(", ",")):
            if cursor.at_name and cursor.peek() != "=":
                self.draft.add(Column(cursor.name(), ""))
            cursor.skip_to((",", ")"))
        cursor.expect(")")
        self._require_types()

    def _require_types(self) -> None:
        if not self.draft.columns:
            raise Unreadable("it lists no columns; export it with SHOW CREATE TABLE, or write them out")
        for column in self.draft.columns.values():
            inferred = column.generated or (column.default and self.cursor.dialect == "clickhouse")
            if not (column.type or inferred or self.cursor.dialect == "sqlite" or self.borrows_columns):
                raise Unreadable(f'column "{column.name}" has no type')

    def _read_origin(self) -> None:
        cursor = self.cursor
        while cursor.take("ON", "CLUSTER") or cursor.take_any(("UUID", "TO")) or cursor.take("SHARING", "="):
            cursor.path() if cursor.at_name else cursor.advance()
        if cursor.dialect == "snowflake":  # GET_DDL puts these before the columns
            while cursor.take("CLUSTER", "BY") or cursor.take("COPY", "GRANTS"):
                cursor.take("LINEAR")
                if cursor.words[cursor.at - 1] != "GRANTS":
                    cursor.skip_group()
        cursor.take_any(("SHALLOW", "DEEP"))
        if cursor.take("PARTITION", "OF"):
            parent = self.schema.source(cursor.path())
            self._copy(parent, keys=True, partitions=False)
            parent.heirs.append(self.draft)
            parent.partitions.append(self.draft)
        elif cursor.take("OF"):
            name = cursor.path()[-1]
            if name not in self.schema.row_types:
                raise Unreadable(f"its columns come from the type {name}, which the dump does not define")
            self._copy(self.schema.row_types[name], keys=False)
        elif cursor.take_any(("LIKE", "CLONE", "COPY")):
            self._copy(self.schema.source(cursor.path()), keys=cursor.dialect not in HIVE_FAMILY)
        elif cursor.dialect == "clickhouse" and cursor.word == "AS" and cursor.peek() not in _QUERY_STARTS:
            cursor.advance()
            self._copy(self.schema.source(cursor.path()), keys=False)

    def _read_entries(self) -> None:
        cursor, draft = self.cursor, self.draft
        cursor.expect("(")
        while cursor.word != ")":
            if at_constraint(cursor):
                self.keys += read_constraint(cursor)
            elif cursor.word == "LIKE" and cursor.dialect != "sqlite":
                self._read_like()
            elif draft.kind == "view" and cursor.dialect not in ("clickhouse", "postgres"):
                self._read_view_column()
            else:
                column = read_column(cursor, self.keys)
                self._merge(column) if self.borrows_columns else draft.add(column)
            if not cursor.take(",") and not at_key_without_comma(cursor):
                break
            if cursor.word == ")" and cursor.dialect not in _TRAILING_COMMAS:
                raise cursor.unexpected('a column after ","')
        cursor.expect(")")

    def _read_view_column(self) -> None:
        cursor = self.cursor
        name = cursor.name()
        cursor.skip_to((",", ")", "COMMENT"))
        self.draft.add(Column(name, "", comment=read_comment(cursor) if cursor.take("COMMENT") else ""))
        cursor.skip_to((",", ")"))

    def _read_like(self) -> None:
        cursor = self.cursor
        cursor.advance()
        source = self.schema.source(cursor.path())
        included = {"ALL"} if cursor.dialect == "mysql" else set()
        while choice := cursor.take_any(("INCLUDING", "EXCLUDING")):
            included.add(cursor.advance() if choice == "INCLUDING" else f"NO {cursor.advance()}")

        def includes(part: str) -> bool:
            return bool(included & {"ALL", part}) and f"NO {part}" not in included

        for column in source.columns.values():
            default = column.default if includes("DEFAULTS") else None
            identity = column.identity and includes("DEFAULTS" if column.default else "IDENTITY")
            generated = column.generated and includes("GENERATED")
            self.draft.add(replace(column, default=default, identity=identity, generated=generated, partition=False))
        if includes("INDEXES"):
            self.keys += source.unique_keys()

    def _read_clause(self) -> None:
        cursor, draft = self.cursor, self.draft
        word = cursor.word
        if word == "COMMENT" and (cursor.peek() == "=" or cursor.peek()[:1] in ("'", '"', "$")):
            cursor.advance()
            draft.comment = read_comment(cursor)
        elif (cursor.take("PARTITIONED", "BY") and cursor.word == "(") or (
            cursor.take("WITH", "PARTITION", "COLUMNS") and cursor.word == "("
        ):
            self._read_partition_columns()
        elif cursor.take("PARTITION", "BY"):
            self._read_partitioning()
        elif cursor.take("INHERITS"):
            self._inherit()
        elif word in ("UNIQUE", "AGGREGATE", "PRIMARY") and cursor.peek() == "KEY" and cursor.peek(2) == "(":
            cursor.seek(cursor.at + 2)
            if columns := read_key_columns(cursor):
                self.keys.append(DraftKey("primary" if word == "PRIMARY" else "unique", columns))
        elif word in ("OPTIONS", "TBLPROPERTIES", "WITH") and cursor.peek() == "(":
            cursor.advance()
            options = read_options(cursor)
            draft.comment = "".join(options.get("description") or options.get("comment") or draft.comment)
            self.partitions += options.get("partitioned_by", []) + options.get("partitioning", [])
        elif self._at_query():
            self.query = read_query(cursor)
        elif cursor.word == "CREATE":
            raise cursor.unexpected('";"')
        elif cursor.word != END:
            cursor.skip()
            if word == "STORE" and cursor.take("AS"):
                cursor.skip_group()

    def _at_query(self) -> bool:
        cursor = self.cursor
        if cursor.word == "AS" and cursor.peek() in _QUERY_STARTS:
            return bool(cursor.advance())
        return cursor.word == "SELECT" or (cursor.word == "(" and cursor.peek() == "SELECT")

    def _read_partitioning(self) -> None:
        cursor = self.cursor
        if cursor.dialect in ("bigquery", "clickhouse") or cursor.word == "(" or cursor.peek() not in ("(", "COLUMNS"):
            self.partitions += names_until(cursor, _AFTER_PARTITIONING)
            return
        cursor.skip_to(("(",))
        cursor.advance()
        self.partitions += names_until(cursor, (")",))
        cursor.expect(")")

    def _read_partition_columns(self) -> None:
        """Hive defines them here. Spark may instead name columns, or transforms of them."""
        cursor = self.cursor
        while cursor.take_any(("(", ",")):
            if cursor.peek() in (",", ")", "(", "."):
                self.partitions += names_until(cursor, (",", ")"))
            else:
                self.draft.add(replace(read_column(cursor, self.keys), partition=True))
        cursor.expect(")")

    def _inherit(self) -> None:
        own, self.draft.columns = self.draft.columns, {}
        while self.cursor.take_any(("(", ",")):
            parent = self.schema.source(self.cursor.path())
            self._copy(parent, keys=False, partitions=False)
            parent.heirs.append(self.draft)
        self.cursor.expect(")")
        for column in own.values():
            self._merge(column)

    def _copy(self, source: TableDraft, keys: bool, partitions: bool = True) -> None:
        self.borrows_columns = True
        for column in source.columns.values():
            self._merge(column if partitions else replace(column, partition=False))
        if keys:
            self.keys += source.unique_keys()

    def _merge(self, column: Column) -> None:
        if earlier := self.draft.columns.get(self.draft.slot(column.name)):
            nullable = earlier.nullable and column.nullable
            column = replace(earlier, nullable=nullable, default=column.default or earlier.default)
        self.draft.put(column)


def read_query(cursor: Cursor) -> str:
    start = cursor.at
    cursor.skip_to(("CREATE",))
    if cursor.word != END:
        raise cursor.unexpected('";"')
    end = cursor.at
    for suffix in _QUERY_SUFFIXES:
        if tuple(cursor.words[end - len(suffix) : end]) == suffix:
            cursor.seek(end - len(suffix))
    if cursor.dialect == "clickhouse" and cursor.words[end - 2] == "COMMENT" and cursor.words[end - 1][0] == "'":
        cursor.seek(end - 2)
    query = cursor.text_since(start)
    cursor.seek(end)
    return query


def derive_columns(draft: TableDraft, query: str, schema: Schema) -> None:
    from counterfoil.sql.ddl.queries import query_columns  # sqlglot is slow to load, and most dumps never need it

    declared = list(draft.columns.values())
    try:
        derived = query_columns(query, schema, is_view=draft.kind == "view")
    except Unreadable:
        if not declared:
            raise
        return
    if draft.dialect == "mysql" and draft.kind == "table":  # here the list adds columns, where others rename them
        selected = {draft.slot(column.name): draft.columns.get(draft.slot(column.name), column) for column in derived}
        columns = [column for column in declared if draft.slot(column.name) not in selected] + [*selected.values()]
    elif any(column.type for column in declared):
        columns = declared
    else:
        columns = [replace(own, type=other.type) for own, other in zip(declared, derived, strict=False)]
        columns += derived[len(declared) :] + declared[len(derived) :]
    draft.columns = {draft.slot(column.name): column for column in columns}
