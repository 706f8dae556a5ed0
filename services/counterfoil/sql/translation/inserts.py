"""INSERT in its many forms. All but the plain one pass through a table of incoming rows."""

from collections.abc import Mapping, Sequence

from sqlglot import exp

from counterfoil.sql.binding.model import Write
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.literals import quoted
from counterfoil.sql.tables import Column, Table
from counterfoil.sql.translation.nodes import write
from counterfoil.sql.translation.program import REFUSED, UNFAITHFUL, ProgramStep, Untranslatable
from counterfoil.sql.translation.semantics import SEMANTICS
from counterfoil.sql.translation.types import column_type
from counterfoil.sql.translation.upserts import INCOMING, is_upsert, lifted, upsert


def insert(node: exp.Insert, plan: Write, dialect: Dialect, settings: Mapping[str, str]) -> list[ProgramStep]:
    table, columns = plan.target.table, plan.columns
    if table is None or columns is None or node.expression is None or node.args.get("exists"):
        raise Untranslatable("this form of INSERT has no faithful translation")
    if SEMANTICS[dialect].merges_rows and (dialect == "clickhouse" or table.keys):
        raise Untranslatable(f"what an insert does to {table.name} depends on its storage model")
    if dialect == "postgres" and plan.source and not plan.source.open:
        columns = columns[: len(plan.source.outputs)]  # the rest take their defaults
    target = node.this.this if isinstance(node.this, exp.Schema) else node.this
    static, dynamic = _partitions(node, target, table)
    source = node.expression
    if isinstance(source, exp.Values) and any(
        _is_default(cell) for row in source.expressions for cell in row.expressions
    ):
        if is_upsert(node) or plan.overwrite:
            raise Untranslatable("DEFAULT in an upsert has no faithful translation")
        return [ProgramStep(f"INSERT INTO {quoted(table.qualified_name)} ({_names(columns)}) {write(source)}")]

    extras = lifted(node) if dialect == "mysql" else []
    values = [_assigned(f"c{place}", column, dialect) for place, column in enumerate(columns)]
    values += [_assigned(write(value), column, dialect) for column, value in static.items()]
    places = ", ".join([*(f"c{place}" for place in range(len(columns))), *extras])
    if isinstance(source, exp.Values):
        node.meta["row_alias"] = source.alias.casefold() or None
        source.set("alias", None)
    with_ = write(node.args["with_"]) if node.args.get("with_") else ""
    rows = f"{with_} SELECT {', '.join([*values, *extras])} FROM ({write(source)}) AS source({places})"
    columns = (*columns, *static)
    name = quoted(table.qualified_name)

    if is_upsert(node):
        return upsert(node, table, columns, rows, dialect)
    replace_where = node.args.get("where")
    if not plan.overwrite and not replace_where:
        return [ProgramStep(f"INSERT INTO {name} ({_names(columns)}) {rows}")]
    scope = [f"{quoted(c.name)} = {_cast(write(value), c, dialect)}" for c, value in static.items()] or ["TRUE"]
    replaced = " AND ".join(scope)
    guard = ""
    if replace_where:
        replaced = write(replace_where)
        stray = "a row that is inserted does not match REPLACE WHERE"
        guard = f"SELECT error('{REFUSED}{stray}') FROM {INCOMING} WHERE ({replaced}) IS NOT TRUE;"
    elif dynamic:
        same = " AND ".join(f"i.{quoted(c.name)} IS NOT DISTINCT FROM t.{quoted(c.name)}" for c in dynamic)
        arrives = f"EXISTS (SELECT 1 FROM {INCOMING} AS i WHERE {same})"
        mode = settings.get("spark.sql.sources.partitionoverwritemode") if dialect == "spark" else "dynamic"
        if mode is None:
            doubt = (
                "whether Spark keeps the other partitions depends on spark.sql.sources.partitionOverwriteMode; SET it"
            )
            guard = f"SELECT error('{UNFAITHFUL}{doubt}') FROM {name} AS t WHERE {replaced} AND NOT {arrives};"
        if mode != "static":
            replaced += f" AND {arrives}"
    return [
        ProgramStep(
            f"CREATE OR REPLACE TEMP TABLE {INCOMING} AS {rows}; {guard}"
            f"DELETE FROM {name} AS t WHERE {replaced}; INSERT INTO {name} BY NAME SELECT * FROM {INCOMING}"
        )
    ]


def _partitions(node: exp.Insert, target: exp.Table, table: Table) -> tuple[dict[Column, exp.Expr], list[Column]]:
    by_name = {column.name.casefold(): column for column in table.columns}
    clause = target.args.get("partition") or node.args.get("partition")
    static = {}
    for item in clause.expressions if clause else ():
        column = by_name.get((item.this if isinstance(item, exp.EQ) else item).name.casefold())
        if column is None:
            raise Untranslatable("a partition that is chosen by its name has no faithful translation")
        if isinstance(item, exp.EQ):
            static[column] = item.expression
    return static, [column for column in table.columns if column.partition and column not in static]


def _assigned(value: str, column: Column, dialect: Dialect) -> str:
    return f"{_cast(value, column, dialect)} AS {quoted(column.name)}"


def _cast(value: str, column: Column, dialect: Dialect) -> str:
    semantics, held = SEMANTICS[dialect], column_type(column.type, dialect)
    if not column.type:  # a column of CREATE TABLE AS, which DuckDB typed itself
        return value
    cast = "TRY_CAST" if semantics.coerces == "to_null" else "CAST"
    if held in ("INTEGER", "BIGINT") and semantics.truncates:
        value = f"TRUNC({cast}({value} AS DECIMAL(38, 12)))"
    elif held.startswith("DECIMAL") and dialect != "duckdb":
        value = f"{cast}({value} AS DECIMAL(38, 12))"
    return f"{cast}({value} AS {held})"


def _names(columns: Sequence[Column]) -> str:
    return ", ".join(quoted(column.name) for column in columns)


def _is_default(node: exp.Expr) -> bool:
    return isinstance(node, exp.Var | exp.Column) and node.name.upper() == "DEFAULT"
