"""The record that a step has finished."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from counterfoil.harness.transcript import Entry


@dataclass(frozen=True)
class Handoff:
    agent: str
    summary: str
    claim: str = "{}"
    """The arguments of its `finish`, as JSON."""
    failed: bool = False
    """A worker's own budget ended first, or its model failed. The team goes on without its findings."""
    type: Literal["handoff"] = "handoff"


@dataclass(frozen=True)
class FinishedStep:
    """A step that an earlier attempt finished, which a retry need not run again."""

    handoff: Handoff
    entries: Sequence[Entry]
