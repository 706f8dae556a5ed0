"""What a caller asks of the `data` level."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from counterfoil.sql.literals import Parameter
from counterfoil.sql.protection import Protection


@dataclass(frozen=True, slots=True)
class Upstream:
    """A load that is released together with the one that is rehearsed, and that writes what it reads."""

    sql: str
    parameters: Mapping[str, Parameter]
    tables: tuple[str, ...] = ()
    """All that it reads and writes."""


@dataclass(frozen=True, slots=True)
class DataOptions:
    url: str = field(repr=False)
    """The source's connection for reading."""
    bizdate: date | None = None
    """By default the `bizdate` parameter, or else yesterday, or else the latest day that the inputs hold."""
    zone: str | None = None
    """The job's time zone. Without one, the session keeps the warehouse's own, and yesterday is this machine's."""
    against: str | None = None
    """The SQL of another revision, to compare this one with."""
    against_parameters: Mapping[str, Parameter] | None = None
    """The other revision's parameters, if they are not this one's."""
    upstream: Sequence[Upstream] = ()
    """These are run first, in this order, into private copies of their own."""
    protections: Mapping[str, Protection] = field(default_factory=dict)
    """The requester's masks and row filters, as `Shield.protections` gives them."""
    scratch_schema: str | None = None
    """Where the private copies go, for an account that may not make temporary tables beside the real ones."""
    seconds: float = 30
    max_rows: int = 1_000_000
    """The most rows that a private copy may hold."""
    small_table: int = 10_000
    """A target with no more rows than this is copied whole, which is quicker than finding its slice."""
