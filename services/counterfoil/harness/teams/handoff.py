"""The record that a step has finished."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Handoff:
    agent: str
    summary: str
    claim: str = "{}"
    """The arguments of its `finish`, as JSON."""
    failed: bool = False
    """A worker's own budget ended first. The team goes on without its findings."""
    type: Literal["handoff"] = "handoff"
