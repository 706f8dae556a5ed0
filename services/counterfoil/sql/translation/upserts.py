"""Upserts, REPLACE and INSERT IGNORE.

Engines apply incoming rows one at a time, so a row can conflict with an earlier one of the same statement. DuckDB
applies them all at once. So they go in waves, and no wave holds a key twice.
"""

from collections.abc import Sequence

from sqlglot import exp

from counterfoil.sql.dialects import Dialect
from counterfoil.sql.literals import quoted
from counterfoil.sql.tables import Column, Table
from counterfoil.sql.translation.changes import left_to_right
from counterfoil.sql.translation.definitions import collation
from counterfoil.sql.translation.nodes import write
from counterfoil.sql.translation.program import REFUSED, ProgramStep, Untranslatable

INCOMING = '"incoming rows"'


def upsert(node: exp.Insert, table: Table, columns: Sequence[Column], rows: str, dialect: Dialect) -> list[ProgramStep]:
    conflict = node.args.get("conflict")
    keys = _conflict_keys(conflict, table, columns)
    name = quoted(table.qualified_name)
    if len(keys) == 1:
        parts = [quoted(column.name) + collation(column, dialect) for column in keys[0]]
        has_null = " OR ".join(f"{quoted(column.name)} IS NULL" for column in keys[0])
        wave = f'CASE WHEN {has_null} THEN 1 ELSE ROW_NUMBER() OVER (PARTITION BY {", ".join(parts)} ORDER BY "#") END'
    else:
        wave = '"#"' if keys else "1"
    staging = (
        f'CREATE OR REPLACE TEMP TABLE {INCOMING} AS SELECT *, {wave} AS "#wave" '
        f'FROM (SELECT *, ROW_NUMBER() OVER () AS "#" FROM ({rows}))'
    )
    source = f"""(SELECT * FROM {INCOMING} WHERE "#wave" = getvariable('wave') ORDER BY "#") AS excluded"""
    matches = [" AND ".join(f"t.{quoted(c.name)} = excluded.{quoted(c.name)}" for c in key) for key in keys]
    match = " OR ".join(matches) or "FALSE"
    names = ", ".join(quoted(column.name) for column in columns)
    values = ", ".join(f"excluded.{quoted(column.name)}" for column in columns)
    waves = f'SELECT MAX("#wave") FROM {INCOMING}'

    if node.args.get("alternative"):
        replace = f"DELETE FROM {name} AS t USING {source} WHERE {match}; INSERT INTO {name} ({names}) SELECT {values}"
        return [ProgramStep(f"{replace} FROM {source}", f"{staging}; {waves}")]
    update = ""
    if conflict and conflict.expressions:
        update = _update(node, conflict, table, columns, dialect)
        if dialect != "mysql":
            message = "ON CONFLICT DO UPDATE cannot affect a row twice, and two incoming rows have the same key"
            staging += f"""; SELECT error('{REFUSED}{message}') FROM {INCOMING} WHERE "#wave" > 1"""
    merge = f"MERGE INTO {name} AS t USING {source} ON {match} {update}"
    return [ProgramStep(f"{merge} WHEN NOT MATCHED THEN INSERT ({names}) VALUES ({values})", f"{staging}; {waves}")]


def is_upsert(node: exp.Insert) -> bool:
    return any(map(node.args.get, ("conflict", "alternative", "ignore")))


def lifted(node: exp.Insert) -> list[str]:
    """MySQL's update may read the SELECT's own tables. Those columns join the incoming rows, under these names."""
    conflict, source = node.args.get("conflict"), node.expression
    if not conflict or not isinstance(source, exp.Select):
        return []
    names: list[str] = []
    for assignment in conflict.expressions:
        for column in list(assignment.expression.find_all(exp.Column)):
            if not column.meta_get("of_target") and column.find_ancestor(exp.Select, exp.Anonymous) is None:
                names.append(f'"#{len(names)}"')
                source.append("expressions", column.copy())
                column.replace(exp.column(names[-1].strip('"'), "excluded", quoted=True))
    return names


def _conflict_keys(conflict: exp.Expr | None, table: Table, columns: Sequence[Column]) -> list[list[Column]]:
    keys = list(table.keys)
    if conflict and (conflict.args.get("index_predicate") or (conflict.args.get("constraint") and len(keys) != 1)):
        raise Untranslatable("the index that ON CONFLICT means is not among the table's keys")
    if conflict and (named := conflict.args.get("conflict_keys")):
        keys = [tuple((key.this if isinstance(key, exp.Ordered) else key).name for key in named)]
    by_name = {column.name.casefold(): column for column in table.columns}
    if any(name.casefold() not in by_name for key in keys for name in key):
        raise Untranslatable("ON CONFLICT on an expression has no faithful translation")
    resolved = [[by_name[name.casefold()] for name in key] for key in keys]
    if any(column.default and not column.identity and column not in columns for key in resolved for column in key):
        raise Untranslatable("an upsert whose key takes a default has no faithful translation")
    # A key with a column that the insert leaves out is NULL or newly numbered, so it cannot conflict.
    return [key for key in resolved if all(column in columns for column in key)]


def _update(node: exp.Insert, conflict: exp.Expr, table: Table, columns: Sequence[Column], dialect: Dialect) -> str:
    incoming = {"excluded", node.meta_get("row_alias")}
    for part in list(conflict.find_all(exp.Anonymous)):
        if part.name.upper() == "VALUES":
            name = part.expressions[0].name
            is_given = any(column.name.casefold() == name.casefold() for column in columns)
            part.replace(exp.column(name, "excluded") if is_given else exp.null())
    for column in conflict.find_all(exp.Column):
        if column.table.casefold() in incoming:
            column.set("table", exp.to_identifier("excluded"))
        elif column.meta_get("of_target") or column.find_ancestor(exp.Select, exp.Insert) is node:
            column.set("table", exp.to_identifier("t"))
    assignments = left_to_right(conflict.expressions, "t") if dialect == "mysql" else conflict.expressions
    if not all(isinstance(each.this, exp.Column) for each in assignments):
        raise Untranslatable(f"this form of SET on {table.name} has no faithful translation")
    sets = ", ".join(f"{quoted(each.this.name)} = {write(each.expression)}" for each in assignments)
    condition = f"AND ({write(conflict.args['where'].this)})" if conflict.args.get("where") else ""
    return f"WHEN MATCHED {condition} THEN UPDATE SET {sets}"
