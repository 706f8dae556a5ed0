from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from counterfoil.platform.models import Ordinal, Request, Storable, Text, Title, View

Status = Literal["proposed", "accepted", "retired"]
Statement = Annotated[Text, Field(max_length=2_000), AfterValidator(str.strip)]
Question = Annotated[Storable, Field(max_length=10_000), AfterValidator(str.strip)]
Tables = Annotated[list[Title], Field(max_length=100)]


class NewMemory(Request):
    text: Statement
    question: Question = ""
    """The question that it settles."""
    tables: Tables = []
    """Only those who are granted all of these see it, and their agents."""


class MemoryDecision(Request):
    base: Ordinal | None = None
    """The version that the person saw. If it is no longer the newest, the change is refused."""


class MemoryEdit(MemoryDecision):
    """What is left out stays as it is."""

    text: Statement | None = None
    question: Question | None = None
    tables: Tables | None = None


class Memory(View):
    id: str
    version: int
    source: str
    status: Status
    shared: bool
    """An approver has accepted it for everyone. Until then only its author's agents read it."""
    text: str
    question: str
    tables: list[str]
    sha256: str
    author: str
    """Who added it, or in whose command a model proposed it."""
    changed_by: str
    """Who made this version."""
    command: str | None
    created_at: datetime
