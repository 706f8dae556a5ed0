"""What every kind of toolset offers."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol
from urllib.parse import quote, quote_plus

Json = dict[str, Any]
HIDDEN = "[secret]"
_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


class NotSent(Exception):
    """Nothing was changed. The message names the cause, and holds no credential."""


class Lost(Exception):
    """The call may have arrived, and its result did not."""


@dataclass(frozen=True)
class RemoteTool:
    name: str
    """The name by which its toolset knows it."""
    summary: str
    description: str
    parameters: Json
    read_only: bool
    route: str = ""
    """Such as `POST /tickets/{id}`."""
    returns: str = ""
    """The names of the fields in its answer, by which people ask for it."""


@dataclass(frozen=True)
class LeftOut:
    name: str
    reason: str


@dataclass(frozen=True)
class ToolListing:
    tools: tuple[RemoteTool, ...]
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class RemoteAnswer:
    text: str
    failed: bool = False
    status: str = ""
    """Such as `HTTP 201`. It holds none of the service's own words."""


class Toolset(Protocol):
    """One that has been read. Each method raises `NotSent` or `Lost`, and nothing else."""

    @property
    def listing(self) -> ToolListing: ...

    def target(self, tool: RemoteTool, arguments: Json) -> str:
        """Where the call would go, for the person who approves it."""

    def only_reads(self, tool: RemoteTool, arguments: Json) -> bool:
        """Says whether this call is certainly the read that its tool describes."""

    def destination(self, tool: RemoteTool) -> str:
        """All that decides who gets the call, but for credentials. It may still hold one, so only its hash is kept."""

    async def call(self, tool: RemoteTool, arguments: Json) -> RemoteAnswer: ...


@dataclass(frozen=True)
class Access:
    """How one toolset is spoken to."""

    timeout_seconds: float = 30
    max_bytes: int = 1_000_000
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    query: Mapping[str, str] = field(default_factory=dict, repr=False)
    secrets: tuple[str, ...] = field(default=(), repr=False)

    def scrubbed(self, text: str) -> str:
        """Services repeat credentials, in errors above all."""
        for secret in sorted(_spellings(self.secrets), key=len, reverse=True):
            text = text.replace(secret, HIDDEN)
        return storable(text)

    def shown(self, text: str) -> str:
        data = self.scrubbed(text).encode()
        note = f"\n[Cut off at {self.max_bytes:,} bytes. Ask for less.]" if len(data) > self.max_bytes else ""
        return data[: self.max_bytes].decode(errors="ignore") + note


def storable(text: str) -> str:
    return _UNSTORABLE.sub("\ufffd", text)


def _spellings(secrets: Iterable[str]) -> set[str]:
    return {
        spelling
        for secret in secrets
        for spelling in (
            secret,
            json.dumps(secret)[1:-1],
            secret.replace("/", r"\/"),
            quote(secret),
            quote_plus(secret),
        )
    }
