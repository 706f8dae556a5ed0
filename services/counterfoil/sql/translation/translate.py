"""From a bound script to a program for the scratch database."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime

from sqlglot import exp

from counterfoil.sql.binding.model import Bound, BoundStatement, Write
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.dialects import Dialect
from counterfoil.sql.footprint.hazards import is_next_value
from counterfoil.sql.kinds import kind_of
from counterfoil.sql.literals import quoted
from counterfoil.sql.parameters import substitute
from counterfoil.sql.settings import SetStatement, setting_of
from counterfoil.sql.tables import Table
from counterfoil.sql.translation.changes import delete, merge, update
from counterfoil.sql.translation.clock import reads_clock, stopped_in_sqlite
from counterfoil.sql.translation.definitions import definition
from counterfoil.sql.translation.inserts import insert
from counterfoil.sql.translation.nodes import write
from counterfoil.sql.translation.program import (
    ProgramStep,
    ProgramView,
    ScratchProgram,
    Translated,
    Untranslatable,
    run_time,
)
from counterfoil.sql.translation.rewrite import rewritten
from counterfoil.sql.translation.types import column_type
from counterfoil.sql.translation.upserts import is_upsert
from counterfoil.sql.translation.views import MAX_DEPTH, bound_view

WITHOUT_EFFECT = ("analyze", "comment", "transaction", "use", "variable")
CHANGES_MEANING = ("time.zone", "timezone", "ansi", "timeparser", "storeassignment", "casesensitive")


def translate(bound: Bound, *, now: datetime | None = None, stored: Collection[str] = ()) -> ScratchProgram:
    """Raises `Untranslatable`. The views named in `stored` hold rows of their own, like tables."""
    if bound.unresolved:
        raise Untranslatable(bound.unresolved[0].message)
    work = _Work(now or run_time(bound.script.bizdate), stored)
    try:
        statements = tuple(work.statement(statement, bound) for statement in bound.statements)
    except RecursionError:
        raise Untranslatable("it nests too deeply to translate") from None
    return ScratchProgram(
        statements,
        tables=tuple(work.tables.values()),
        views=tuple(work.views.values()),
        targets=tuple(work.targets.values()),
        temporary=tuple(work.temporary.values()),
        now=work.now,
        reads_clock=work.reads_clock,
    )


@dataclass(slots=True)
class _Work:
    now: datetime
    stored: Collection[str]
    tables: dict[str, Table] = field(default_factory=dict)
    views: dict[str, ProgramView] = field(default_factory=dict)
    targets: dict[str, Table] = field(default_factory=dict)
    temporary: dict[str, Table] = field(default_factory=dict)
    created: set[str] = field(default_factory=set)
    settings: dict[str, str] = field(default_factory=dict)
    reads_clock: bool = False
    depth: int = 0

    def statement(self, statement: BoundStatement, bound: Bound) -> Translated:
        tree, line = statement.statement.tree, statement.statement.line
        kind = kind_of(tree)
        if kind is None or kind.startswith("alter_"):
            raise Untranslatable(f"the statement on line {line} is of a kind that is not run on example rows")
        if kind == "variable" and tree.expressions:
            raise Untranslatable(f"variables, as on line {line}, have a translation only if all are constants")
        if kind in ("function", "control"):
            raise Untranslatable(f"functions and control flow, as on line {line}, have no translation")
        if kind == "set":
            self._set(statement, bound)
        if kind in ("set", *WITHOUT_EFFECT) or (kind.endswith("_index") and not tree.args.get("unique")):
            return Translated(line, ())
        if any(map(is_next_value, tree.find_all(exp.Anonymous, exp.Column, exp.NextValueFor))):
            raise Untranslatable(f"the sequence on line {line} gives other numbers on each run")
        tables = self._tables(statement, bound)
        self.reads_clock |= any(reads_clock(node) for node in tree.walk())
        if bound.script.dialect == "sqlite":
            steps = [ProgramStep(self._in_sqlite(statement.statement.text, bound))]
        else:
            steps = self._steps(rewritten(tree, bound, self.now, lambda node: tables.get(id(node))), statement, bound)
        if kind != "query":
            return Translated(line, tuple(steps))
        root = statement.root
        outputs = root.outputs if root and not root.open else ()
        names = (o.name or (o.expression.sql(bound.script.dialect).lower() if o.expression else "") for o in outputs)
        return Translated(line, tuple(steps), tuple(names))

    def _in_sqlite(self, text: str, bound: Bound) -> str:
        if missing := next((node for s in bound.script.statements for node in s.tree.find_all(exp.Placeholder)), None):
            raise Untranslatable(f"${{{missing.name.removeprefix('_')}}} has no value; give it one in `parameters`")
        sql = substitute(text, "sqlite", bound.script.values)
        still = stopped_in_sqlite(sql, self.now)
        self.reads_clock |= still != sql
        return still

    def _set(self, statement: BoundStatement, bound: Bound) -> None:
        dialect, setting = bound.script.dialect, setting_of(statement.statement) or SetStatement("of several names")
        name = setting.name.lower()
        may_matter = dialect not in ("hive", "spark") or any(word in name for word in CHANGES_MEANING)
        if may_matter and not setting.is_harmless(dialect):
            raise Untranslatable(f"the setting {name} may change its results")
        self.settings[name] = setting.value.strip(" '").lower()

    def _tables(self, statement: BoundStatement, bound: Bound) -> dict[int, Table]:
        """Notes what the statement touches, and returns the table for each node that names one."""
        found = {id(r.node): r.table for scope in statement.scopes for r in scope.relations if r.table}
        for table in found.values():
            self._need(table, bound)
        tree = statement.statement.tree
        for named in tree.find_all(exp.Table) if isinstance(tree, exp.Drop | exp.Create) else ():
            if isinstance(named.parent, exp.Drop | exp.LikeProperty | exp.Index):
                path = [part.name for part in named.parts]
                catalog, namespace = statement.catalog, statement.statement.namespace
                if dropped := namespace.find(catalog, path) or catalog.find(path) or catalog.find([f"#{named.name}"]):
                    found[id(named)] = self._need(dropped, bound)
                elif rebuilt := namespace.find(_made_by(bound), path):
                    found[id(named)] = rebuilt  # It is there on a second run, which must drop it under the same name.
        for plan in statement.writes:
            if (target := plan.target.table) is None or not isinstance(plan.target.node, exp.Table):
                raise Untranslatable(f"the target on line {statement.statement.line} is not a known table")
            if plan.kind == "create":
                target = self._creates(plan, target, bound)
            elif target.kind == "view":
                raise Untranslatable(f"it writes through the view {target.name}")
            found[id(plan.target.node)] = self._need(target, bound)
            if target.qualified_name not in self.temporary and target.kind == "table":
                self.targets.setdefault(target.qualified_name, target)
        return found

    def _creates(self, plan: Write, table: Table, bound: Bound) -> Table:
        if plan.creates_temporary(bound.script.dialect):
            self.temporary[table.qualified_name] = table
        elif trusted := bound.catalog.find([*table.namespace, table.name]):
            table = trusted
            if plan.node.args.get("exists") or plan.node.args.get("replace"):
                self._need(trusted, bound)
        self.created.add(table.qualified_name)
        return table

    def _need(self, table: Table, bound: Bound) -> Table:
        name = table.qualified_name
        if name in self.created or name in self.tables or name in self.views:
            return table
        view = None if name in self.stored or self.depth > MAX_DEPTH else bound_view(table, bound.catalog)
        if view:
            self.depth += 1
            self.views[name] = ProgramView(table, self.statement(view.statements[0], view).steps[0].sql)
            self.depth -= 1
        else:
            self.tables[name] = table
        return table

    def _steps(self, node: exp.Expr, statement: BoundStatement, bound: Bound) -> list[ProgramStep]:
        dialect, writes = bound.script.dialect, statement.writes
        if any(isinstance(cte.this, exp.DML) for cte in node.find_all(exp.CTE)):
            raise Untranslatable("a write inside WITH has no faithful translation")
        node.set("returning", None)
        if isinstance(node, exp.Insert):
            is_own = (table := writes[0].target.table) and table.qualified_name not in self.tables
            if is_own and is_upsert(node):
                raise Untranslatable("an upsert into a table that the script creates has no faithful translation")
            return insert(node, writes[0], dialect, self.settings)
        if isinstance(node, exp.MultitableInserts):
            return self._insert_several(node, writes, dialect)
        if isinstance(node, exp.Update):
            return update(node, writes, dialect)
        if isinstance(node, exp.Delete):
            return delete(node, writes, dialect)
        if isinstance(node, exp.Merge):
            return merge(node, dialect)
        if isinstance(node, exp.TruncateTable):
            return [_truncate(node, table) for table in node.expressions]
        if writes and writes[0].kind == "create":
            return self._create(node, bound)
        if isinstance(node, exp.Drop):
            node.set("temporary", None)
        return [ProgramStep(write(node))]

    def _insert_several(self, node: exp.Expr, writes: list[Write], dialect: Dialect) -> list[ProgramStep]:
        """Hive's FROM ... INSERT ... INSERT. All read the tables as they were, so none may read another's target."""
        read = {
            table.name for table in node.find_all(exp.Table) if not isinstance(table.parent, exp.Insert | exp.Schema)
        }
        written = {plan.target.table.qualified_name for plan in writes[:-1] if plan.target.table}
        if dialect not in ("hive", "spark") or read & written or len(writes) != len(node.expressions):
            raise Untranslatable("this INSERT into several tables has no faithful translation")
        for each in node.expressions:
            each.expression.set("from_", exp.From(this=node.args["source"].copy()))
            each.set("with_", node.args["with_"].copy() if node.args.get("with_") else None)
        pairs = zip(node.expressions, writes, strict=True)
        return [step for each, plan in pairs for step in insert(each, plan, dialect, self.settings)]

    def _create(self, node: exp.Expr, bound: Bound) -> list[ProgramStep]:
        dialect = bound.script.dialect
        if into := node.args.get("into"):
            name = quoted(into.pop().this.name)
            return [ProgramStep(f"CREATE TEMP TABLE {name} AS {write(node)}")]
        name = (node.this.this if isinstance(node.this, exp.Schema) else node.this).name
        or_replace = "OR REPLACE" if node.args.get("replace") else ""
        if_absent = "IF NOT EXISTS" if node.args.get("exists") else ""
        start = f"CREATE {or_replace} TEMP {node.args['kind']} {if_absent} {quoted(name)}"
        if like := node.find(exp.LikeProperty):
            return [ProgramStep(f"{start} AS SELECT * FROM {quoted(like.this.name)} WHERE FALSE")]
        if node.find(exp.PartitionedByProperty, exp.WithDataProperty, exp.AutoIncrementColumnConstraint):
            if node.args.get("exists") and name in self.tables:
                return []
            raise Untranslatable(f"the definition of {name} has no faithful translation")
        target = None if node.expression or or_replace or if_absent else self.targets.get(name)
        if target and bound.catalog.find([*target.namespace, target.name]):
            return [ProgramStep(sql) for sql in definition(target, dialect, self.now)]
        items = node.this.expressions if isinstance(node.this, exp.Schema) else []
        for item in items:
            if isinstance(item, exp.ColumnDef) and item.kind:
                item.set("kind", exp.DataType.build(column_type(item.kind.sql(dialect), dialect), "duckdb"))
        listed = f"({', '.join(map(write, items))})" if items else ""
        return [ProgramStep(f"{start} {listed}" + (f" AS {write(node.expression)}" if node.expression else ""))]


def _made_by(bound: Bound) -> Catalog:
    writes = (write for statement in bound.statements for write in statement.writes if write.kind == "create")
    tables = {table.qualified_name: table for write in writes if (table := write.target.table)}
    return Catalog.of(bound.script.dialect, tables.values())


def _truncate(node: exp.Expr, table: exp.Table) -> ProgramStep:
    partition = node.args.get("partition") or table.args.get("partition")
    chosen = [write(item) for item in partition.expressions if isinstance(item, exp.EQ)] if partition else []
    if partition and len(chosen) < len(partition.expressions):
        raise Untranslatable("a partition that is chosen by its name has no faithful translation")
    return ProgramStep(f"DELETE FROM {quoted(table.name)} WHERE {' AND '.join(chosen) or 'TRUE'}")
