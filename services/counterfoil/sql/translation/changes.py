"""UPDATE, DELETE and MERGE."""

from collections.abc import Sequence

from sqlglot import exp

from counterfoil.sql.binding.inserts import inserts_source_row
from counterfoil.sql.binding.model import Write
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.literals import quoted
from counterfoil.sql.translation.nodes import repeated, write
from counterfoil.sql.translation.program import REFUSED, ProgramStep, Untranslatable


def update(node: exp.Update, writes: Sequence[Write], dialect: Dialect) -> list[ProgramStep]:
    if dialect not in ("mysql", "tsql"):
        return [ProgramStep(write(node))]
    name, alias = _target(writes)
    assignments = node.expressions if node.this.args.get("joins") else left_to_right(node.expressions, None)
    values = "".join(f", {write(each.expression)} AS v{place}" for place, each in enumerate(assignments))
    sets = ", ".join(f"{quoted(each.this.name)} = s.v{place}" for place, each in enumerate(assignments))
    rows = _chosen(node, f"{alias}.rowid AS chosen{values}", writes[0])
    return [ProgramStep(f"UPDATE {name} AS t SET {sets} FROM ({rows}) AS s WHERE t.rowid = s.chosen")]


def delete(node: exp.Delete, writes: Sequence[Write], dialect: Dialect) -> list[ProgramStep]:
    if not node.this:  # BigQuery, Oracle and T-SQL may leave out FROM.
        node.set("this", node.args["tables"][0])
        node.set("tables", None)
    if dialect not in ("mysql", "tsql"):
        return [ProgramStep(write(node))]
    name, alias = _target(writes)
    return [ProgramStep(f"DELETE FROM {name} WHERE rowid IN ({_chosen(node, f'{alias}.rowid', writes[0])})")]


def merge(node: exp.Merge, dialect: Dialect) -> list[ProgramStep]:
    whens = node.args["whens"].expressions
    for when in whens:
        if isinstance(when.args["then"], exp.Insert) and inserts_source_row(when.args["then"]):
            when.set("then", exp.Insert())  # DuckDB's bare INSERT takes the source's columns by position.
        for assignment in when.args["then"].expressions if isinstance(when.args["then"], exp.Update) else ():
            if isinstance(assignment, exp.EQ) and isinstance(assignment.this, exp.Column):
                assignment.this.set("table", None)
    acting = [when for when in whens if when.args.get("matched") and "NOTHING" not in when.args["then"].name.upper()]
    if dialect == "duckdb" or not acting:
        return [ProgramStep(write(node))]
    # DuckDB lets one of two matching source rows win. Other engines stop.
    acts = " OR ".join(f"({write(when.args.get('condition') or exp.true())})" for when in acting)
    with_ = write(node.args["with_"]) if node.args.get("with_") else ""
    guard = (
        f"{with_} SELECT error('{REFUSED}MERGE cannot change a row twice, and two source rows match one target row') "
        f"FROM {write(node.this)} JOIN {write(node.args['using'])} ON {write(node.args['on'])} WHERE {acts} "
        f"GROUP BY {quoted(node.this.alias_or_name)}.rowid HAVING COUNT(*) > 1"
    )
    return [ProgramStep(f"{guard}; {write(node)}")]


def left_to_right(assignments: Sequence[exp.Expr], target: str | None) -> list[exp.Expr]:
    """In MySQL an assignment sees the ones before it."""
    assigned: dict[str, exp.Expr] = {}
    for assignment in assignments:
        for column in list(assignment.expression.find_all(exp.Column)):
            is_own = column.table == target if target else column.meta_get("of_target")
            if is_own and (earlier := assigned.get(column.name.casefold())):
                column.replace(exp.Paren(this=repeated(earlier.expression)))
        assigned[assignment.this.name.casefold()] = assignment
    return list(assigned.values())


def _target(writes: Sequence[Write]) -> tuple[str, str]:
    if len(writes) != 1 or writes[0].target.table is None:
        raise Untranslatable("a statement that changes several tables has no faithful translation")
    return quoted(writes[0].target.table.qualified_name), quoted(writes[0].target.name)


def _chosen(node: exp.Expr, outputs: str, plan: Write) -> str:
    """The statement as a query for the rows that it changes, since DuckDB takes no JOIN, ORDER BY or LIMIT there."""
    sources = [node.args["from_"].this] if node.args.get("from_") else list(node.args.get("using") or [])
    names = {table.alias_or_name.casefold() for source in sources for table in source.find_all(exp.Table)}
    if plan.target.name.casefold() not in names:
        sources.insert(0, node.this)
    with_, *rest = (write(node.args[key]) if node.args.get(key) else "" for key in ("with_", "where", "order", "limit"))
    return f"{with_} SELECT {outputs} FROM {', '.join(map(write, sources))} {' '.join(rest)}"
