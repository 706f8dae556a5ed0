"""The harness in a program of your own, with no server and no database."""

from counterfoil.harness.budget import Exhausted
from counterfoil.harness.library.agents import Agent, Stage, Team
from counterfoil.harness.library.functions import Refusal, tool
from counterfoil.harness.library.models import ChatModel, FunctionModel, call
from counterfoil.harness.library.records import Claim, Receipt, Run
from counterfoil.harness.protocols import ModelFailed
from counterfoil.harness.snapshot import Budget

__all__ = [
    "Agent",
    "Budget",
    "ChatModel",
    "Claim",
    "Exhausted",
    "FunctionModel",
    "ModelFailed",
    "Receipt",
    "Refusal",
    "Run",
    "Stage",
    "Team",
    "call",
    "tool",
]
