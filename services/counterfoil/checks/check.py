"""Run the levels on one script."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING, TypeVar, get_args

from counterfoil.checks.content import Policy, content_level
from counterfoil.checks.data.model import Rehearsal
from counterfoil.checks.data.request import DataOptions
from counterfoil.checks.definitions import proposed_changes
from counterfoil.checks.engine import engine_level
from counterfoil.checks.examples.outcomes import ExampleResult
from counterfoil.checks.logic import logic_level, with_misnamed_metrics
from counterfoil.checks.report import Report
from counterfoil.checks.structure import structure_level
from counterfoil.checks.syntax import unparsed_content
from counterfoil.checks.verdicts import Outcome, unchecked
from counterfoil.errors import CounterfoilError, Invalid
from counterfoil.sql.binding.bind import bind
from counterfoil.sql.binding.model import Bound
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.findings import Finding, Level
from counterfoil.sql.footprint.trace import Footprint, Kind, Trace, trace
from counterfoil.sql.metrics.model import Registry
from counterfoil.sql.parameters import Parameter
from counterfoil.sql.plan import Plan
from counterfoil.sql.planner import derive_plan
from counterfoil.sql.schema.model import TableChange, combined, future_catalog
from counterfoil.sql.script import Script, parse_script
from counterfoil.sql.sync.header import find_header
from counterfoil.sql.tables import Table

if TYPE_CHECKING:
    from counterfoil.checks.examples.model import Example

__all__ = ["Checked", "Footprint", "Options", "check", "unreadable"]

BEYOND_THE_CHECKS = "the checks cannot follow this SQL; look for a malformed part, or split it into simpler steps"
T = TypeVar("T")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Options:
    statements: frozenset[str] = frozenset({"analyze", "create_table", "truncate"})
    """What `content` allows besides queries, INSERT, UPDATE, DELETE, MERGE and temporary tables."""
    settings: frozenset[str] = frozenset()
    """The names that SET may assign, besides the harmless ones."""
    for_job: bool = False
    """The SQL is to run as a job, so `content` also refuses what a job could not run as it was meant."""
    proposed: Sequence[Table] = ()
    """Tables that nobody has accepted yet. SQL that uses one is checked against it, but cannot pass `structure`."""
    pending: Sequence[TableChange] = ()
    """Changes that the warehouse does not have yet. SQL is checked against what they leave, as against a proposal."""
    is_release: bool = False
    """The pending changes are approved with the SQL and made before it runs, so `structure` can pass."""
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    examples: Sequence["Example"] = ()
    metrics: Registry | None = None
    """A column that bears the name of one of these must compute it."""
    engine_url: str | None = field(default=None, repr=False)
    """The source's connection for reading, if it has one."""
    data: DataOptions | None = None
    """Where and how to rehearse the SQL on real rows."""
    targets: Callable[[str], Catalog] | None = None
    """Finds the definitions of the source that a sync writes to."""
    static: bool = False
    """Start no engine."""
    thorough: bool = True
    """Otherwise a rerun is tried on one set of rows. That finds the usual faults, and never passes."""
    engine_seconds: float = 10
    """How long a live engine may take to answer, or how much processor time an embedded one may use."""

    @property
    def may_alter(self) -> bool:
        """Whether a CREATE TABLE may differ from the table that exists, and so stand for the ALTERs that lead to it."""
        return "alter_table" in self.statements


@dataclass(frozen=True, slots=True)
class Checked:
    kind: Kind
    """`ddl` when the script only defines things."""
    report: Report
    plan: Plan
    footprint: Footprint
    creates: tuple[Table, ...] = ()
    """The permanent tables that it defines, other than those that the catalog already has."""
    examples: tuple[ExampleResult, ...] = ()
    """How each example fared, with the differing rows."""
    changes: tuple[TableChange, ...] = ()
    """What it does to the definitions of tables and views that the catalog has."""


def check(sql: str, catalog: Catalog, options: Options) -> Checked:
    """Never raises: whatever is wrong with the SQL is in the report. Safe to call from several threads."""
    try:
        script = parse_script(sql, catalog.dialect, options.parameters)
    except Invalid as error:
        return _unread(unparsed_content(sql, catalog.dialect, error, options.parameters, options.static))
    beyond = unreadable(Invalid("unsupported_syntax", BEYOND_THE_CHECKS))
    return _or_else(lambda: _check_script(script, catalog, options), beyond)


def _check_script(script: Script, catalog: Catalog, options: Options) -> Checked:
    bound, traced, content, structure = _read(script, catalog, options)
    if not script.statements:
        return _unread(content)
    obstacle = _why_not_run(options, content, structure, traced.footprint)

    if structure.errors:
        logic = unchecked("it is judged once structure has no errors")
    else:
        logic = _or_else(lambda: logic_level(bound, traced, obstacle, options.thorough), _tripped("logic"))
        logic = _or_else(lambda: with_misnamed_metrics(logic, bound, options.metrics), _tripped("logic"))

    if options.static:
        engine = unchecked("no engine was asked for")
    elif content.errors:
        engine = unchecked("no engine sees SQL that fails content")
    else:
        engine = engine_level(bound, traced, options.engine_url, options.engine_seconds, structure.errors)

    results: tuple[ExampleResult, ...] = ()
    if not options.examples:
        examples = unchecked("no examples were given")
    elif obstacle:
        examples = unchecked(obstacle)
    else:
        examples, results = _or_else(lambda: _examples(bound, options), (_tripped("examples"), results))

    rehearsal: Rehearsal | None = None
    if options.data is None:
        data = unchecked("no warehouse was given to rehearse on")
    elif obstacle or engine.verdict.status == "failed":
        data = unchecked(obstacle or "it runs once the engine accepts it")
    elif engine.outage:
        data = Outcome(unproved=["the warehouse did not answer"], outage=True)
    else:
        data, rehearsal = _or_else(lambda: _data(bound, traced, catalog, options), (_tripped("data"), rehearsal))
        data = _without_known_repeats(data, logic)

    report = _report(
        {
            "content": content,
            "structure": structure,
            "logic": logic,
            "engine": engine,
            "examples": examples,
            "data": data,
        },
        rehearsal,
    )
    plan = _or_else(lambda: derive_plan(bound), Plan())
    changes = proposed_changes(bound, traced, options.may_alter)
    creates = tuple(change.after for change in changes if change.after and not change.before)
    checked = Checked(
        traced.kind, report, plan, traced.footprint, creates, results, tuple(c for c in changes if c.before)
    )
    if find_header(script.sql):
        from counterfoil.checks.sync.check import check_sync

        return check_sync(checked, bound, options.targets)
    return checked


def _read(script: Script, catalog: Catalog, options: Options) -> tuple[Bound, Trace, Outcome, Outcome]:
    """Binds the script, and gives its `content` and `structure`."""
    catalog = future_catalog(catalog, options.pending) if options.pending else catalog
    traced = trace(script, catalog, options.proposed, combined(options.pending))
    content = content_level(script, traced, Policy(options.statements, options.settings, options.for_job))
    proposed = {use.name: use.table for use in traced.uses if use.origin == "proposed" and use.table and not use.change}
    bound = bind(script, catalog.extended(proposed.values()))
    structure = structure_level(bound, traced, may_alter=options.may_alter, is_release=options.is_release)
    return bound, traced, content, structure


def _why_not_run(options: Options, content: Outcome, structure: Outcome, footprint: Footprint) -> str | None:
    """What keeps the SQL from running on a scratch database, if anything does."""
    if options.static:
        return "no engine was asked for"
    if content.errors or structure.errors:
        return "it runs once content and structure have no errors"
    if not footprint.complete:
        return "it holds a statement that the checks cannot follow"
    return "the tables that it touches are not all known" if footprint.unknown else None


def _examples(bound: Bound, options: Options) -> tuple[Outcome, tuple[ExampleResult, ...]]:
    from counterfoil.checks.examples.level import examples_level, run_examples

    results = run_examples(bound, options.examples)
    return examples_level(results, bound.script.dialect), results


def _data(bound: Bound, traced: Trace, catalog: Catalog, options: Options) -> tuple[Outcome, Rehearsal | None]:
    from counterfoil.checks.data.level import data_level
    from counterfoil.sql.rehearsal.stand_ins import stand_ins_for

    assert options.data
    if find_header(bound.script.sql):
        return unchecked("a sync is not rehearsed"), None
    if all(each.only_defines for each in traced.statements):
        return unchecked("it reads and writes no rows"), None
    data = options.data
    upstream = [_runnable(each.sql, catalog, replace(options, parameters=each.parameters)) for each in data.upstream]
    if not all(upstream):
        return unchecked("a load that comes before it cannot be rehearsed"), None
    if data.bizdate is None and isinstance(given := options.parameters.get("bizdate"), date):
        data = replace(data, bizdate=given)
    if data.against_parameters is not None:
        options = replace(options, parameters=data.against_parameters)
    against = None if data.against is None else _runnable(data.against, catalog, options)
    stand_ins = stand_ins_for(options.pending, catalog.dialect)
    return data_level((bound, traced), data, against, list(filter(None, upstream)), stand_ins)


def _without_known_repeats(data: Outcome, logic: Outcome) -> Outcome:
    """A load that is known to be unsafe to repeat is confirmed once. What its second run did is then only a note."""
    repeats = [finding for finding in data.findings if finding.code == "second_run_differs"]
    if not (repeats and any(finding.code == "not_rerunnable" for finding in logic.findings)):
        return data
    findings = [replace(each, severity="note", concerns="") if each in repeats else each for each in data.findings]
    return replace(data, findings=findings, unproved=[*data.unproved, "a second run changes its target"])


def _runnable(sql: str, catalog: Catalog, options: Options) -> tuple[Bound, Trace] | None:
    """Another revision is held to the same catalog and policy. None if it does not meet them."""
    try:
        bound, traced, content, structure = _read(
            parse_script(sql, catalog.dialect, options.parameters), catalog, options
        )
    except Invalid:
        return None
    return None if _why_not_run(options, content, structure, traced.footprint) else (bound, traced)


def _or_else(work: Callable[[], T], fallback: T) -> T:
    """A parser accepts more shapes than any rule foresees. One that trips a rule proves nothing, and loses no draft."""
    try:
        return work()
    except RecursionError:
        return fallback
    except Exception:
        log.exception("a check failed on SQL that parses")
        return fallback


def _tripped(level: Level) -> Outcome:
    """The outcome of a level whose own code failed. The finding keeps the command line from exiting with 0."""
    return Outcome([Finding("unsupported_syntax", "note", level, BEYOND_THE_CHECKS)], [BEYOND_THE_CHECKS])


def unreadable(error: CounterfoilError) -> Checked:
    """The result for a file that never became text."""
    return _unread(Outcome([Finding(error.code, "error", "content", error.message)]))


def _unread(content: Outcome) -> Checked:
    outcomes: dict[Level, Outcome] = dict.fromkeys(get_args(Level), unchecked("the SQL could not be read"))
    outcomes["content"] = content
    return Checked("query", _report(outcomes), Plan(), Footprint(complete=False))


def _report(outcomes: Mapping[Level, Outcome], rehearsal: Rehearsal | None = None) -> Report:
    findings = [finding for outcome in outcomes.values() for finding in outcome.findings]
    findings.sort(key=lambda finding: (finding.line, finding.column))
    return Report({level: outcome.verdict for level, outcome in outcomes.items()}, tuple(findings), rehearsal)
