"""A command for metrics. The compiler takes the model's place, and the checks, receipts and gate are the usual ones."""

from dataclasses import dataclass

from counterfoil.errors import Conflict
from counterfoil.harness.protocols import Accepted
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.catalog.tools import table_reading
from counterfoil.platform.commands.commands import Commands
from counterfoil.platform.commands.models import MetricCommand, NewCommand, Prefetched
from counterfoil.platform.delivery.calls import caller
from counterfoil.platform.delivery.contracts import Contract
from counterfoil.platform.delivery.gate import Claim
from counterfoil.platform.delivery.host import AgentResources
from counterfoil.platform.delivery.lease import Lease
from counterfoil.platform.delivery.snapshots import Snapshots
from counterfoil.platform.delivery.tools.recall import artifact_reading
from counterfoil.platform.delivery.tools.writing import SaveSql
from counterfoil.platform.metrics.metrics import Metrics
from counterfoil.platform.metrics.reading import compile_query
from counterfoil.platform.metrics.tools import metric_reading
from counterfoil.platform.store.idempotency import IdempotencyKey


@dataclass(frozen=True)
class MetricCommands:
    metrics: Metrics
    commands: Commands

    def submit(self, actor: Actor, request: NewCommand, key: IdempotencyKey | None = None) -> str:
        """A request that cannot be compiled is refused at once, and leaves no command."""
        actor.require("author")
        self.metrics.compile(actor, str(request.source), request)
        return self.commands.submit(actor, request.model_copy(update={"text": request.wording}), key)


def deliver_metrics(lease: Lease, request: MetricCommand, snapshots: Snapshots, resources: AgentResources) -> None:
    with lease.store.read() as db:
        contract = snapshots.thaw(db, lease.snapshot).contract
    claim = Claim(summary=_save(lease, request, contract, resources), acknowledge=request.acknowledge)
    with lease.transaction() as journal:
        verdict = resources.gate(lease, contract).decide(None, claim, (), journal)
    if not isinstance(verdict, Accepted):
        raise Conflict("not_delivered", verdict.text)


def _save(lease: Lease, request: MetricCommand, contract: Contract, resources: AgentResources) -> str:
    """It compiles again, because grants and definitions are never frozen. Returns the summary."""
    name = _artifact_name(request)
    with lease.store.read() as db:
        today = caller(db, lease, contract)
        tables = resources.catalogs.granted(db, today.actor, today.source)
        compiled = compile_query(db, today.actor, today.source, tables.catalog, request)
        revise = lease.assignment.revise
        base = artifact_reading(db, today, revise.artifact, revise.revision, take_name=True) if revise else None
    if base:
        with lease.transaction() as journal:
            base(journal.db)
        name = base.revision.name
    readings = [metric_reading(today, each) for each in compiled.definitions]
    readings += [table_reading(today, tables.get(each), tables.source.dialect) for each in compiled.tables]
    save = resources.tools["save_sql"].prepare(today, SaveSql(name=name, sql=compiled.sql))
    with lease.transaction() as journal:
        text = "\n".join(reading(journal.db).text for reading in readings)
        read = Prefetched(read=[reading.receipt.subject for reading in readings], problems=[], text=text)
        journal.append(read, *save(journal.db).entries)
    versions = ", ".join(f"`{each.name}` (version {each.version})" for each in compiled.definitions)
    return f"Compiled from the registry, with no model: {versions}."


def _artifact_name(request: MetricCommand) -> str:
    groups = [*request.by, *filter(None, [request.grain])]
    return "_by_".join("_".join(names) for names in (request.metrics, groups) if names).replace(" ", "_")[:200]
