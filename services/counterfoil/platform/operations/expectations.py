"""A job's expectations at its request: whether the requester may set them, and what the approver is told."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from counterfoil.checks.expectations.check import check_probes
from counterfoil.connectors.warehouses.scripts import tables_without_transactions
from counterfoil.errors import Invalid, Unavailable
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.accounts.protections import require_built_in_calls, require_unprotected
from counterfoil.platform.artifacts.checker import Checker
from counterfoil.platform.artifacts.search_path import require_same_tables
from counterfoil.platform.catalog.trusted import current_version
from counterfoil.platform.config import Config
from counterfoil.platform.jobs.models import Settings
from counterfoil.platform.operations.permissions import require_grants
from counterfoil.platform.operations.probing import Probing
from counterfoil.platform.operations.steps import Publish, RunStep, Step
from counterfoil.sql.expectations.compiler import Compiled
from counterfoil.sql.expectations.weakening import changed_parameters, newly_waived, weakenings
from counterfoil.sql.expectations.wording import probe_notes
from counterfoil.sql.script import parse_script
from counterfoil.sql.table_ref import TableRef
from counterfoil.sql.tables import Table


def check_expectations(
    actor: Actor, checker: Checker, config: Config, probing: Probing, *, is_pending: bool
) -> tuple[str, ...]:
    """Returns the tables that they read besides the job's targets, as the job's source names them."""
    job, source, whole = probing.job, probing.source, probing.catalog
    if not job.name:
        raise Invalid("invalid_request", "only a job has expectations; leave out `expect`")
    granted = whole.restricted(actor.granted_within(source))
    compiled = replace(probing, catalog=granted).compile()
    targets = [target.table for target in compiled.targets]
    # A table that the script or its release changes is known to the checks, and not yet to the warehouse.
    is_new = is_pending or not all(_is_trusted(checker, source, table) for table in targets)
    url = None if is_new else _reading_url(config, source)
    options = replace(checker.default_options(), parameters=probing.parameters, engine_url=url, static=is_new)
    statements = parse_script(job.sql, job.dialect, probing.parameters, vetted=True).statements
    opening = [each.text for each in statements if each.tree.key == "use"]
    checked = check_probes(compiled.plan, granted.extended(targets) if is_new else granted, options, opening)

    reads = checked.reads - {table.qualified_name for table in targets}
    require_grants(actor, source, reads, ())
    require_unprotected(actor, source, reads)
    require_built_in_calls(actor, source, checked.sql, probing.parameters)
    if reads and (settings := config.sources.get(source)):
        script = parse_script(checked.sql, whole.dialect, probing.parameters, vetted=True)
        with suppress(Unavailable):  # As for the job's own SQL, each later operation asks again.
            if url := settings.writing() or settings.reading():
                require_same_tables(script, whole, reads, url, settings.query_seconds)
    return tuple(sorted(TableRef(source, name).spelled_in(job.source) for name in reads))


def weakened(actor: Actor, step: Step, live_jobs: Mapping[str, Settings]) -> Iterator[str]:
    """What the step lets through that is stopped today. Only a person may waive a default guard."""
    waived, scope = [], ""
    if isinstance(step, RunStep):
        waived, scope = list(step.waive), "for these runs" if step.run_count > 1 else "for this run"
        for subject in step.subjects:
            yield from changed_parameters(subject.settings.expect, subject.settings.parameters, subject.parameters)
    elif isinstance(step, Publish):
        settings, live = step.subject.settings, live_jobs.get(step.subject.name)
        waived, scope = newly_waived(live.waive if live else (), settings.waive), f"for every run of {step.subject.job}"
        yield from weakenings(live.expect if live else (), settings.expect)
        if live:
            kept = [each for each in live.expect if each in settings.expect]
            yield from changed_parameters(kept, live.parameters, settings.parameters)
    for guard in waived:
        actor.require_person("waive a default guard")
        yield f"the default guard {guard} is waived {scope}"


def expectation_notes(config: Config, probing: Probing, compiled: Compiled) -> Iterator[str]:
    yield from probe_notes(compiled)
    if compiled.plan["probes"] and (url := _reading_url(config, probing.source)):
        tables = [target.sql for target in compiled.targets]
        for name in tables_without_transactions(url, probing.job.dialect, tables):
            effect = "a failed test cannot undo what was written to it, and bad rows may be visible"
            yield f"{name} has no transactions, so {effect}. Convert it to InnoDB."


def _is_trusted(checker: Checker, source: str, table: Table) -> bool:
    with checker.store.read() as db:
        return current_version(db, source, table.qualified_name) is not None


def _reading_url(config: Config, source: str) -> str | None:
    settings = config.sources.get(source)
    with suppress(Unavailable):
        return settings.reading() if settings else None
    return None
