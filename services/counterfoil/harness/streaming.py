"""One try at a streamed model call, whatever the protocol: it gives a whole turn, or a `Fault`."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import httpx2

from counterfoil.harness.faults import Fault, Remedy, refusal
from counterfoil.harness.providers import Endpoint
from counterfoil.harness.snapshot import ModelSettings, Snapshot
from counterfoil.harness.tokens import BYTES_A_TOKEN, entry_tokens, request_tokens
from counterfoil.harness.transcript import Call, Entry, Turn, Usage
from counterfoil.harness.written_calls import with_written_calls

Json = dict[str, Any]
TIMEOUT = httpx2.Timeout(None, connect=10)
"""Reads are timed here instead: a keep-alive comment would satisfy the client's read timeout for ever."""
LONGEST_REPLY = 4_000_000
"""Characters. Beyond this the model is babbling, and the reply counts as cut off."""
_MALFORMED = ValueError, TypeError, AttributeError, LookupError, RecursionError


@dataclass
class PartialCall:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)


@dataclass
class Reply(ABC):
    """What has arrived so far."""

    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    calls: list[PartialCall] = field(default_factory=list)
    size: int = 0
    stop: str | None = None

    @abstractmethod
    def add(self, event: Any) -> None: ...

    @abstractmethod
    def counts(self) -> Sequence[object]:
        """As the server reported them: tokens read, written, read from its cache, and put into it."""

    def signed(self) -> str:
        return ""

    def grow(self, pieces: list[str], piece: str | None) -> None:
        if piece:
            pieces.append(piece)
            self.size += len(piece)


class StreamedChat(ABC):
    client_error: ClassVar[type[Exception]]

    def __init__(self, endpoint: Endpoint, settings: ModelSettings) -> None:
        self._endpoint = endpoint
        self._settings = settings

    @abstractmethod
    def _prepare(self, snapshot: Snapshot, entries: Sequence[Entry]) -> tuple[Json, Reply]: ...

    @abstractmethod
    async def _send(self, request: Json) -> AbstractAsyncContextManager[AsyncIterable[object]]: ...

    async def reply(self, snapshot: Snapshot, entries: Sequence[Entry], on_text: Callable[[str], None]) -> Turn:
        request, reply = self._prepare(snapshot, entries)
        try:
            await self._receive(json.loads(self._settings.extra_body) | request, reply, on_text)
            turn = self._turn(reply, len(entries))
        except (Fault, TimeoutError, self.client_error, httpx2.HTTPError, *_MALFORMED) as error:
            fault = self._fault(error, reply)
            if reply.size:
                fault.spent = self._usage(0, request_tokens(snapshot, entries), reply.size // BYTES_A_TOKEN)
            raise fault from None
        if self._settings.quirks.writes_calls:
            turn = with_written_calls(turn, snapshot.tools, len(entries))
        read, written, cached, stored = (
            count if type(count) is int and 0 < count < 10**9 else 0 for count in reply.counts()
        )
        usage = self._usage(1, read or request_tokens(snapshot, entries), written or entry_tokens(turn), cached, stored)
        # Some servers say `tool_calls` even when the limit cut the call short.
        truncated = turn.truncated or written >= (self._settings.max_tokens or 10**9)
        return replace(turn, usage=usage, estimated=not (read and written), truncated=truncated)

    async def _receive(self, request: Json, reply: Reply, on_text: Callable[[str], None]) -> None:
        """Only output counts as life. A model may think in silence after its server has sent headers and a role."""
        clock = asyncio.get_running_loop().time
        async with asyncio.timeout(self._settings.first_token_seconds) as deadline, await self._send(request) as events:
            async for event in events:
                size, shown = reply.size, len(reply.text)
                reply.add(event)
                if reply.size > size:
                    deadline.reschedule(clock() + self._settings.stall_seconds)
                if len(reply.text) > shown:
                    on_text(_clean(reply.text[shown:]))
                if reply.size > LONGEST_REPLY:
                    reply.stop = "length"
                    return

    def _turn(self, reply: Reply, position: int) -> Turn:
        if reply.stop in (None, "error", "abort", "aborted", "insufficient_system_resource"):
            raise Fault("ended its reply before it was complete", Remedy.RETRY)
        if reply.stop in ("content_filter", "refusal"):
            raise Fault("declined the request", Remedy.NONE, "reword the request, or name another model in")
        calls: dict[str, Call] = {}
        for number, call in enumerate(reply.calls):
            call_id = _clean([call.id]) if call.id and call.id not in calls else f"call_{position}_{number}"
            calls[call_id] = Call(call_id, _clean([call.name]) or "unnamed", _clean(call.arguments))
        truncated = reply.stop in ("length", "max_tokens", "model_context_window_exceeded")
        return Turn(
            _clean(reply.text),
            tuple(calls.values()),
            truncated=truncated,
            reasoning=_clean(reply.reasoning),
            signed="" if truncated else reply.signed(),
            model=self._settings.model,
            model_entry=self._settings.name,
        )

    def _usage(self, calls: int, read: int, written: int, cached: int = 0, stored: int = 0) -> Usage:
        return Usage(calls, read, written, cached, self._settings.prices.cost(read, written, cached, stored))

    def _fault(self, error: Exception, reply: Reply) -> Fault:
        if isinstance(error, Fault):
            return error
        if isinstance(error, TimeoutError) and reply.size:
            return Fault(f"stalled for {self._settings.stall_seconds:g} s", Remedy.RETRY, "raise stall_seconds of")
        if isinstance(error, TimeoutError):
            cause = f"sent nothing for {self._settings.first_token_seconds:g} s"
            return Fault(cause, Remedy.FALL_BACK, "check the server, or raise first_token_seconds of")
        if isinstance(error, _MALFORMED):
            return Fault("sent a malformed stream", Remedy.RETRY, "check base_url of")
        said = self._endpoint.redact(_clean([str(error)]))
        response: httpx2.Response | None = getattr(error, "response", None)
        if response is not None and not response.is_success:
            return refusal(response.status_code, said, response.headers, has_key=bool(self._endpoint.key))
        return Fault(f"could not be reached or broke off ({said[:300]})", Remedy.RETRY)


def _clean(pieces: list[str]) -> str:
    """JSON can carry half of a surrogate pair, or a NUL, and a database can store neither."""
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")
