"""A write changes only what can be changed, and its clauses can take effect."""

from collections import Counter
from collections.abc import Iterator

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement
from counterfoil.sql.structure.compatibility import assigned_values
from counterfoil.sql.structure.faults import NodeFault

_READ_ONLY_VIEWS = ("bigquery", "doris", "duckdb", "hive", "snowflake", "starrocks", "trino")


def written_columns(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    dialect = bound.script.dialect
    for write in statement.writes:
        if write.kind == "create":
            continue
        counts = Counter(assignment.column.name for assignment in write.assignments)
        # These take the last of two assignments in SET.
        repeatable = dialect == "sqlite" or (dialect == "mysql" and write.kind == "update")
        for assignment in write.assignments:
            column = assignment.column
            if counts.pop(column.name, 0) > 1 and not repeatable:
                yield NodeFault("duplicate_column", assignment.node, f'"{column.name}" is written twice; keep one')
            if not column.generated and column.nullable:
                continue
            values = [node for node, _ in assigned_values(bound, write, assignment.value, assignment.node)]
            if column.generated and not all(_is_default(value, dialect) for value in values):
                yield NodeFault(
                    "generated_column", assignment.node, f'the engine computes "{column.name}"; leave it out'
                )
            elif (null := next((v for v in values if isinstance(v, exp.Null)), None)) and not (
                column.identity or column.generated
            ):
                message = f'"{column.name}" is NOT NULL, so writing NULL to it fails on the first row'
                yield NodeFault(
                    "null_written", null, message, severity="risk", concerns=f"{write.target.name}.{column.name}"
                )


def written_views(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for write in statement.writes if bound.script.dialect in (*_READ_ONLY_VIEWS, "spark") else ():
        table = write.target.table
        if table and table.kind == "view" and write.kind != "create":
            yield NodeFault("not_a_table", write.target.node, f"{table.name} is a view; write to the table behind it")


def conflict_targets(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for write in statement.writes:
        conflict, table = write.node.args.get("conflict"), write.target.table
        if not conflict or not table or table.kind == "view" or conflict.args.get("duplicate"):
            continue
        keys = [
            bound.reference(key.this if isinstance(key, exp.Ordered) else key)
            for key in conflict.args.get("conflict_keys") or ()
        ]
        if (
            not keys
            and conflict.expressions
            and not conflict.args.get("constraint")
            and bound.script.dialect == "postgres"
        ):
            yield NodeFault("conflict_target", conflict, "DO UPDATE needs the key in parentheses after ON CONFLICT")
        # Definitions hold no partial or expression indexes.
        if not keys or not all(keys) or conflict.args.get("index_predicate"):
            continue
        named = {key.field.name for key in keys if key}
        declared = table.keys
        if all(named != set(key) for key in declared):
            suggestion = f"({', '.join(declared[0])})" if declared else None
            advice = f"did you mean {suggestion}?" if suggestion else "it declares none"
            yield NodeFault(
                "conflict_target", conflict, f"ON CONFLICT must name a unique key of {table.name}; {advice}", suggestion
            )


def partition_clauses(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    dialect = bound.script.dialect
    for write in statement.writes if dialect == "hive" else ():
        clause, table = write.target.node.args.get("partition"), write.target.table
        if not clause or not table or write.kind != "insert":
            continue
        static = {item.this.name.casefold() for item in clause.expressions if isinstance(item, exp.EQ)}
        named = static | {item.name.casefold() for item in clause.expressions}
        partitions = [column.name.casefold() for column in table.columns if column.partition]
        if missing := [name for name in partitions if name not in named]:
            yield NodeFault("partition_clause", clause, f"PARTITION must also name {', '.join(missing)}")
        elif set(partitions[: len(static)]) != static and static <= set(partitions):
            yield NodeFault(
                "partition_clause", clause, "a partition with a constant cannot come after one that has none"
            )


def merge_clauses(bound: Bound, statement: BoundStatement) -> Iterator[NodeFault]:
    for scope in statement.scopes:
        closed = set()
        for when in scope.node.args["whens"].expressions if isinstance(scope.node, exp.Merge) else ():
            case = bool(when.args.get("matched")), bool(when.args.get("source"))
            if case in closed and bound.script.dialect in ("postgres", "spark", "tsql", "snowflake"):
                yield NodeFault(
                    "unreachable_when", when, "an earlier WHEN has no condition, so this one is never reached"
                )
            if not when.args.get("condition"):
                closed.add(case)
            action = when.args["then"]
            if isinstance(action, exp.Insert | exp.Update) and isinstance(action, exp.Insert) == any(case):
                yield NodeFault(
                    "merge_action", when, "MERGE inserts when the target has no match, and otherwise updates or deletes"
                )


def _is_default(value: exp.Expr, dialect: str) -> bool:
    if isinstance(value, exp.Null):
        return dialect == "mysql"
    return isinstance(value, exp.Var | exp.Column) and value.name.upper() == "DEFAULT"
