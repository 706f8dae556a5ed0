"""What an attempt starts from, or goes on from: its snapshot, its conversation, its journal and its evidence."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from counterfoil.harness.context import ContextOpening
from counterfoil.harness.recap import Past
from counterfoil.harness.teams.handoff import FinishedStep
from counterfoil.harness.teams.roster import Roster
from counterfoil.platform.commands.history import earlier_commands
from counterfoil.platform.commands.journal import JournalWriter, by_step
from counterfoil.platform.commands.models import JournalEntry, Prefetched
from counterfoil.platform.delivery.calls import caller
from counterfoil.platform.delivery.history import earlier_attempts, finished_steps
from counterfoil.platform.delivery.host import REPLAYED, AgentResources
from counterfoil.platform.delivery.lease import Lease
from counterfoil.platform.delivery.prefetch import Prefetch
from counterfoil.platform.delivery.snapshots import CommandSnapshot, Snapshots
from counterfoil.platform.store.database import Db

Recorded = list[tuple[JournalEntry, str]]
Unrecorded = Callable[[Db], Prefetched]
"""Evidence that has been read, and has no receipts yet."""


@dataclass(frozen=True)
class OpenedAttempt:
    snapshot: CommandSnapshot
    opening: ContextOpening
    recorded: Recorded
    earlier: dict[str, FinishedStep]


async def open_attempt(lease: Lease, snapshots: Snapshots, resources: AgentResources) -> OpenedAttempt:
    snapshot, past, recorded, evidence = await lease.store.in_turn(_read, lease, snapshots, resources)
    if isinstance(evidence, Prefetch):
        await evidence.read_profiles()
        evidence = evidence.commit
    if not isinstance(evidence, Prefetched):
        evidence = await lease.commit(partial(_record, evidence))
    earlier = await lease.store.in_turn(finished_steps, lease) if isinstance(snapshot.crew, Roster) else {}
    opening = ContextOpening(past, evidence.text, evidence.notes, lease.assignment.request)
    return OpenedAttempt(snapshot, opening, recorded, earlier)


def _read(
    lease: Lease, snapshots: Snapshots, resources: AgentResources
) -> tuple[CommandSnapshot, list[Past], Recorded, Prefetched | Prefetch | Unrecorded]:
    assignment = lease.assignment
    with lease.store.read() as db:
        snapshot = snapshots.thaw(db, lease.snapshot)
        snapshots.require_rows(lease.source, snapshot.contract, snapshot.team_tools())
        past = earlier_commands(db, assignment.conversation, before=assignment.command)
        recorded = by_step(db, assignment.command, assignment.attempt, ["prefetched", *REPLAYED])
        if prefetched := next((data for data, _ in recorded if isinstance(data, Prefetched)), None):
            return snapshot, past, recorded, prefetched
        if snapshot.contract.deliverable == "nothing":
            notes = "\n\n".join(earlier_attempts(db, assignment))
            return snapshot, past, recorded, lambda _: Prefetched(read=[], problems=[], text="", notes=notes)
        return snapshot, past, recorded, _prefetch(db, lease, snapshot, resources)


def _prefetch(db: Db, lease: Lease, snapshot: CommandSnapshot, resources: AgentResources) -> Prefetch:
    today = caller(db, lease, snapshot.contract)
    tables = resources.catalogs.granted(db, today.actor, today.source)
    profiles = resources.profiles if snapshot.reads_profiles() else None
    prefetch = Prefetch(today, lease.assignment, tables, snapshot.contract.prefetch_tokens, profiles)
    prefetch.read(db)
    return prefetch


def _record(evidence: Unrecorded, journal: JournalWriter) -> Prefetched:
    prefetched = evidence(journal.db)
    journal.append(prefetched)
    journal.warn(prefetched.problems)
    return prefetched
