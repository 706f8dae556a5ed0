"""Run the levels on one script."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, get_args

from counterfoil.checks.report import Report, Verdict
from counterfoil.sql.catalog import Catalog
from counterfoil.sql.findings import Level
from counterfoil.sql.parameters import Parameter
from counterfoil.sql.plan import Plan
from counterfoil.sql.tables import Table


@dataclass(frozen=True, slots=True)
class Options:
    statements: frozenset[str] = frozenset({"create_table", "truncate"})
    """What `content` allows besides queries, INSERT, UPDATE, DELETE, MERGE and temporary tables."""
    settings: frozenset[str] = frozenset()
    """The names that SET may assign."""
    proposed: Sequence[Table] = ()
    """Tables that nobody has accepted yet. SQL that uses one is checked against it, but cannot pass `structure`."""
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    engine_url: str | None = None
    """The source's connection for reading, if it has one."""
    static: bool = False
    """Start no engine."""


@dataclass(frozen=True, slots=True)
class Footprint:
    """The tables that a script touches, by qualified name, without its temporary tables."""

    reads: frozenset[str] = frozenset()
    writes: frozenset[str] = frozenset()
    """Includes the tables that it creates."""
    unknown: frozenset[str] = frozenset()
    """Those of the above, as written, that are neither in the catalog, nor proposed, nor created by the script."""
    proposed: frozenset[str] = frozenset()
    """Those of the above that were taken from `Options.proposed`."""
    complete: bool = True
    """False when the script may touch more: it does not parse, is opaque, or calls a table or file function."""


@dataclass(frozen=True, slots=True)
class Checked:
    kind: Literal["query", "write", "ddl"]
    """`ddl` when the script only creates tables."""
    report: Report
    plan: Plan
    footprint: Footprint
    creates: tuple[Table, ...] = ()


def check(sql: str, catalog: Catalog, options: Options) -> Checked:
    """Never raises: whatever is wrong with the SQL is in the report. Safe to call from several threads."""
    levels = {level: Verdict("unchecked", "this level is not built") for level in get_args(Level)}
    return Checked("query", Report(levels, ()), Plan(), Footprint(complete=False))
