"""Jobs and views as the same thing: SQL that takes columns from some tables to others. Each is bound on demand."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from counterfoil.platform.access.actor import Actor
from counterfoil.platform.drift.history import History, SourceHistory
from counterfoil.platform.drift.published import Published
from counterfoil.platform.drift.reach import may_reach
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.flow import RESULT, ColumnUse, Flow, Place, trace_flow
from counterfoil.sql.parameters import Parameter
from counterfoil.sql.script import parse_script
from counterfoil.sql.sync.definition import Sync
from counterfoil.sql.table_ref import TableRef
from counterfoil.sql.tables import Table


@dataclass(eq=False)
class Reader:
    kind: Literal["job", "view"]
    name: str
    source: str
    sql: str
    catalog: Catalog
    read: Collection[str]
    written: Collection[str]
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    view: Table | None = None
    sync: Sync | None = None

    def table_id(self, name: str) -> TableRef:
        return TableRef.parse(name, self.source).key

    @cached_property
    def reads(self) -> set[TableRef]:
        return set(map(self.table_id, self.read))

    @cached_property
    def tables(self) -> set[TableRef]:
        return self.reads | set(map(self.table_id, self.written))

    def is_seen_by(self, actor: Actor) -> bool:
        return actor.sees_all(self.source, [self.name] if self.view else [*self.read, *self.written])

    def may_use(self, table: TableRef, columns: Collection[str]) -> bool:
        is_only_read = table not in map(self.table_id, self.written)
        return not is_only_read or may_reach(self.sql, self.catalog.dialect, table.name.rpartition(".")[2], columns)

    def line_of(self, use: ColumnUse) -> int:
        return self._bound.script.locate(use.node)[0]

    @cached_property
    def flow(self) -> Flow:
        """The result of a view's query goes to the view, and that of a sync's to its target."""
        flow = trace_flow(self._bound)
        outputs = [place.column for place in flow.feeds]
        if self.view:
            listed = [column.name for column in self.view.columns]
            return _into(flow, self.name, list(zip(listed if len(listed) == len(outputs) else outputs, outputs)))  # noqa: B905
        if not self.sync:
            return flow
        (target,), spelled = self.written, {output.casefold(): output for output in outputs}
        mapped = [(column, spelled.get(output.casefold(), output)) for column, output in self.sync.columns.items()]
        pairs = [*mapped, *((output, output) for output in outputs if output not in dict(mapped).values())]
        tree = self._bound.statements[0].statement.tree
        flow.uses += (ColumnUse(Place(target, column), "written", tree, True) for column, _ in pairs)
        return _into(flow, target, pairs)

    @cached_property
    def _bound(self) -> Bound:
        return bind(parse_script(self.sql, self.catalog.dialect, self.parameters, vetted=True), self.catalog)


def job_reader(history: History, job: Published) -> Reader:
    catalog = history.of(job.source).trusted.catalog
    catalog = catalog.extended(history.setting(job).proposed) if job.evidence.proposals else catalog
    reads, writes = job.evidence.reads, job.evidence.writes
    return Reader("job", job.name, job.source, job.sql, catalog, reads, writes, job.settings.parameters, sync=job.sync)


def view_reader(history: SourceHistory, view: Table) -> Reader:
    source, catalog = history.trusted.source.name, history.trusted.catalog
    return Reader("view", view.qualified_name, source, view.query or "", catalog, history.behind(view), (), view=view)


def _into(flow: Flow, table: str, pairs: list[tuple[str, str]]) -> Flow:
    feeds = {Place(table, column): flow.feeds.get(Place(RESULT, output), set()) for column, output in pairs}
    return Flow(flow.uses, feeds, {table: flow.steers.get(RESULT, set())})
