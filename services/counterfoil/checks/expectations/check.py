"""Check the queries that a job's expectations become, and say which tables they read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from counterfoil.checks.check import Options, check
from counterfoil.errors import Invalid
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.expectations.plan import Probe, ProbePlan
from counterfoil.sql.findings import Finding
from counterfoil.sql.literals import Parameter
from counterfoil.sql.parameters import parameter_names


@dataclass(frozen=True, slots=True)
class CheckedProbes:
    sql: str
    """One script with a query for each."""
    reads: frozenset[str]


def check_probes(plan: ProbePlan, catalog: Catalog, options: Options, opening: Sequence[str] = ()) -> CheckedProbes:
    """Raises `Invalid`, naming the expectation. `opening` has the script's USE statements, which the probes follow."""
    own = [(probe["name"], plan["queries"][_widest(probe)]) for probe in plan["probes"] if "guard" not in probe]
    for name, query in own:
        _require_values(name, query, catalog, options.parameters)
    statements = [*((own[0][0], each) for each in opening), *own] if own else []
    if not statements:
        return CheckedProbes("", frozenset())
    sql = ";\n".join(query for _, query in statements)
    names = [name for name, query in statements for _ in range(query.count("\n") + 1)]
    checked = check(sql, catalog, replace(options, examples=(), metrics=None, thorough=False, for_job=False))
    for finding in _faults(checked.report.findings):
        advice = f'; did you mean "{finding.suggestion}"?' if finding.suggestion else ""
        raise _refusal(
            names[min(finding.line, len(names)) - 1], finding.message + advice * ("mean" not in finding.message)
        )
    if checked.footprint.writes or not checked.footprint.complete:
        raise Invalid("invalid_expectation", "an expectation may only read tables that the catalog has")
    return CheckedProbes(sql, checked.footprint.reads)


def _widest(probe: Probe) -> int:
    """The query that holds all of the expectation's SQL, and no other's."""
    return probe["failing"]["sample"] if "failing" in probe else probe["sample"]


def _require_values(name: str, query: str, catalog: Catalog, values: Mapping[str, Parameter]) -> None:
    if missing := sorted(parameter_names(query, catalog.dialect) - {*values, "bizdate"}):
        raise _refusal(name, f"it needs a value for {', '.join(missing)}; add it to the parameters")


def _faults(findings: Sequence[Finding]) -> Iterator[Finding]:
    return (finding for finding in findings if finding.severity == "error" and finding.level != "logic")


def _refusal(name: str, cause: str) -> Invalid:
    return Invalid("invalid_expectation", f"the expectation {name}: {cause}")
