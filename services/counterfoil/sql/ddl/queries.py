"""The columns that a view's or a CREATE TABLE AS's query gives."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError

from counterfoil.errors import Invalid
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.ddl.cursor import END, Cursor, Unreadable
from counterfoil.sql.ddl.lexicon import fold
from counterfoil.sql.ddl.schema import Schema
from counterfoil.sql.respelling import respelled
from counterfoil.sql.tables import Column, Table

MAX_COLUMNS = 20_000

_Named = Mapping[str, list[Column]]
_Source = tuple[str, list[Column] | Unreadable]
"""An alias, and its columns or why they are unknown, which matters only under a `*`."""


def query_columns(query: str, schema: Schema, is_view: bool) -> list[Column]:
    dialect = Dialect.get_or_raise(schema.dialect)
    query = f"SELECT * FROM {query[6:]}" if query[:6].upper() == "TABLE " else query
    try:
        (tree,) = dialect.parser().parse(respelled(dialect.tokenize(query), schema.dialect), query)
        outputs = _Outputs(schema)
        columns = outputs.of(tree, {})
    except (SqlglotError, RecursionError, ValueError, TypeError, AttributeError, IndexError):
        # On malformed input sqlglot raises more than its own errors.
        if is_view:
            return _spelled_out(Cursor(query, schema.dialect))
        raise Unreadable("its query cannot be parsed; write its columns out instead") from None
    # A dump may have thousands of views, and their queries are kept, so only a table's types are worked out here.
    if is_view or all(column.type for column in columns):
        return columns
    return _with_inferred_types(columns, query, Catalog.of(schema.dialect, outputs.tables.values()))


def _with_inferred_types(columns: list[Column], query: str, catalog: Catalog) -> list[Column]:
    # Binding reads CREATE TABLE with this package, so it cannot be imported before it.
    from counterfoil.sql.binding.bind import bind
    from counterfoil.sql.binding.stored_types import stored_type
    from counterfoil.sql.script import parse_script

    try:
        bound = bind(parse_script(query, catalog.dialect), catalog)
    except Invalid:
        return columns
    root = bound.statements[0].root
    if root is None or len(root.outputs) != len(columns):
        return columns
    pairs = zip(columns, root.outputs, strict=True)
    return [column if column.type else replace(column, type=stored_type(bound, output)) for column, output in pairs]


def _spelled_out(cursor: Cursor) -> list[Column]:
    """The names in a select list, for a query that its engine accepts and sqlglot does not."""
    cursor.skip_past("SELECT")
    columns = []
    while cursor.word not in (END, "FROM", "UNION"):
        cursor.take(",")
        cursor.skip_to((",", "FROM", "UNION"))
        while cursor.word == "FROM" and cursor.peek(-1) == "DISTINCT":
            cursor.advance()
            cursor.skip_to((",", "FROM", "UNION"))
        cursor.seek(cursor.at - 1)
        if not cursor.at_name or cursor.peek(-1) not in ("AS", ".", ",", "SELECT", "DISTINCT"):
            raise Unreadable("its query cannot be parsed; list its column names after its name")
        columns.append(Column(cursor.name(), ""))
    if not columns:
        raise cursor.unexpected("a select list")
    return columns


class _Outputs:
    def __init__(self, schema: Schema) -> None:
        self.schema = schema
        self.dialect = schema.dialect
        self.tables: dict[tuple[str, ...], Table] = {}
        """Those that the query was found to read."""

    def of(self, node: exp.Expr | None, named: _Named) -> list[Column]:
        while isinstance(node, exp.Subquery | exp.SetOperation | exp.Paren):
            named, node = self._with_ctes(node, named), node.this
        if isinstance(node, exp.Values):
            return [Column(f"column{n}", "") for n, _ in enumerate(node.expressions[0].expressions, 1)]
        if not isinstance(node, exp.Select) or not node.expressions:
            raise Unreadable("the columns of its query cannot be told; list their names after its name")
        named = self._with_ctes(node, named)
        first = node.args.get("from_")
        steps = list(_joined(first.this, exp.Join(), node)) if first else []
        joins = [join for join, _ in steps[1:]]
        relations = [relation for _, relation in steps] + (node.args.get("laterals") or [])
        sources = [(relation.alias_or_name.casefold(), self._source(relation, named)) for relation in relations]
        columns: list[Column] = []
        for item in node.expressions:
            if isinstance(item, exp.Star):
                columns += _modified(self._everything(sources, joins), item)
            elif isinstance(item, exp.Column) and isinstance(item.this, exp.Star):
                columns += _modified(_known(dict(sources).get(item.table.casefold())), item.this)
            else:
                columns.append(self._column(item, len(columns), sources))
            if len(columns) > MAX_COLUMNS:
                raise Unreadable(f"its query gives more than {MAX_COLUMNS:,} columns")
        return columns

    def _with_ctes(self, node: exp.Expr, named: _Named) -> _Named:
        ctes = node.args.get("with_")
        named = dict(named) if ctes else named
        for cte in ctes.expressions if ctes else ():
            columns = self._source(cte, named)
            named = {**named, cte.alias.casefold(): columns if isinstance(columns, list) else []}
        return named

    def _source(self, relation: exp.Expr, named: _Named) -> list[Column] | Unreadable:
        alias = relation.args.get("alias")
        renamed = [Column(self._name(name), "") for name in alias.columns] if isinstance(alias, exp.TableAlias) else []
        try:
            if relation.args.get("pivots"):
                raise Unreadable("its * covers a pivot; list its column names after its name")
            if not isinstance(relation, exp.Table):
                columns = self.of(relation.this if isinstance(relation, exp.CTE) else relation, named)
            elif not relation.db and relation.name.casefold() in named:
                columns = named[relation.name.casefold()]
            else:
                source = self.schema.source(tuple(self._name(part) for part in relation.parts) or ("a function",))
                columns = [Column(c.name, _plain_type(c.type), comment=c.comment) for c in source.columns.values()]
                self.tables[source.path] = Table(source.path[-1], tuple(columns), source.path[:-1])
        except Unreadable as error:
            return renamed or error
        return renamed + columns[len(renamed) :]

    def _everything(self, sources: list[_Source], joins: list[exp.Join]) -> list[Column]:
        columns = _known(sources[0][1] if sources else None)
        for index, (_, source) in enumerate(sources[1:]):
            right = _known(source)
            join = joins[index] if index < len(joins) else exp.Join()
            shared = {name.name.casefold() for name in join.args.get("using") or ()}
            if join.method == "NATURAL":
                shared = {c.name.casefold() for c in columns} & {c.name.casefold() for c in right}
            if shared and self.dialect not in ("sqlite", "duckdb"):
                columns = sorted(columns, key=lambda column: column.name.casefold() not in shared)
            if join.kind not in ("SEMI", "ANTI"):
                columns = columns + [column for column in right if column.name.casefold() not in shared]
        return columns

    def _column(self, item: exp.Expr, position: int, sources: list[_Source]) -> Column:
        value = item.unalias().unnest()
        column = Column("", value.to.sql(self.dialect) if isinstance(value, exp.Cast) else "")
        if isinstance(value, exp.Column):
            wanted = value.name.casefold()
            places = [c for name, c in sources if isinstance(c, list) and value.table.casefold() in ("", name)]
            found = next((c for place in places for c in place if c.name.casefold() == wanted), None)
            column = replace(found or column, name=self._name(value.this))
        if isinstance(item, exp.Alias):
            return replace(column, name=self._name(item.args["alias"]))
        return column if column.name else replace(column, name=self._unnamed(value, position))

    def _unnamed(self, value: exp.Expr, position: int) -> str:
        if self.dialect in ("hive", "trino"):
            return f"_c{position}" if self.dialect == "hive" else f"_col{position}"
        if self.dialect not in ("postgres", "redshift"):
            return value.sql(self.dialect)
        while isinstance(value, exp.Cast | exp.Window | exp.Filter):
            value = value.this
        if isinstance(value, exp.Column):
            return self._name(value.this)
        call = value.sql(self.dialect).partition("(")[0].lower()
        return call if isinstance(value, exp.Func) and call.isidentifier() else "?column?"

    def _name(self, node: exp.Expr) -> str:
        return fold(node.name, self.dialect, quoted=bool(node.args.get("quoted")))


def _joined(relation: exp.Expr, join: exp.Join, owner: exp.Expr | None = None) -> Iterator[tuple[exp.Join, exp.Expr]]:
    """Each relation in order, with the join that brings it in. Dump tools put every join in brackets."""
    if (
        isinstance(relation, exp.Subquery)
        and not relation.alias
        and isinstance(relation.this, exp.Table | exp.Subquery)
    ):
        yield from _joined(relation.this, join)
    else:
        yield join, relation
    for holder in filter(None, (relation, owner)):
        for following in holder.args.get("joins") or ():
            yield from _joined(following.this, following)


def _known(columns: list[Column] | Unreadable | None) -> list[Column]:
    if isinstance(columns, Unreadable):
        raise columns
    if not columns:
        raise Unreadable("what its * stands for cannot be told; list its column names after its name")
    return columns


def _modified(columns: list[Column], star: exp.Star) -> list[Column]:
    excluded = {name.name.casefold() for name in star.args.get("except_") or ()}
    renamed = {item.this.name.casefold(): item.alias for item in star.args.get("rename") or ()}
    replaced = {item.alias.casefold() for item in star.args.get("replace") or ()}
    return [
        Column(renamed.get(key, column.name), "" if key in replaced else column.type, comment=column.comment)
        for column in columns
        if (key := column.name.casefold()) not in excluded
    ]


def _plain_type(kind: str) -> str:
    return {"serial": "integer", "bigserial": "bigint", "smallserial": "smallint"}.get(kind.lower(), kind)
