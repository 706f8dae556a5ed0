"""One try at a streamed model call, whatever the protocol: it gives a whole turn, or a `ModelFault`."""

import asyncio
import json
from abc import ABC, abstractmethod
from collections.abc import AsyncIterable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from typing import Any, ClassVar

import httpx2

from counterfoil.harness.faults import UNKNOWN_MODEL, ErrorEvent, ModelFault, Remedy, ServerError, error_text
from counterfoil.harness.providers import ModelEndpoint
from counterfoil.harness.snapshot import FREE, ModelSettings, Snapshot
from counterfoil.harness.tokens import BYTES_A_TOKEN, entry_tokens, request_tokens
from counterfoil.harness.transcript import Call, Entry, Turn, Usage
from counterfoil.harness.written_calls import with_written_calls

Json = dict[str, Any]
TIMEOUT = httpx2.Timeout(None, connect=10)
"""Reads are timed here instead: a keep-alive comment would satisfy the client's read timeout for ever."""
LONGEST_REPLY = 4_000_000
"""Characters. Beyond this the model is babbling, and the reply counts as cut off."""
LISTING_SECONDS = 10
MOST_NAMES = 20
_DISPENSABLE = "temperature", "include"
"""Some models refuse these, and a request means the same without them."""
_MALFORMED = ValueError, TypeError, AttributeError, LookupError, RecursionError


@dataclass
class PartialCall:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)


@dataclass
class PartialReply(ABC):
    """What has arrived so far."""

    text: list[str] = field(default_factory=list)
    reasoning: list[str] = field(default_factory=list)
    calls: list[PartialCall] = field(default_factory=list)
    size: int = 0
    stop: str | None = None
    thinking: bool = False
    """The server has said that the model is thinking, which it may do in silence."""

    @abstractmethod
    def add(self, event: Any) -> None: ...

    @abstractmethod
    def counts(self) -> Sequence[object]:
        """The tokens read, written, read from the cache and put into it, as the server reported them."""

    def signed(self) -> str:
        return ""

    def grow(self, pieces: list[str], piece: str | None) -> None:
        if piece:
            pieces.append(piece)
            self.size += len(piece)


class StreamedChat(ABC):
    client_error: ClassVar[type[Exception]]

    def __init__(self, endpoint: ModelEndpoint, settings: ModelSettings) -> None:
        self._endpoint = endpoint
        self._settings = settings
        self._refused_parameters: set[str] = set()

    @abstractmethod
    def _prepare(self, snapshot: Snapshot, entries: Sequence[Entry]) -> tuple[Json, PartialReply]: ...

    @abstractmethod
    async def _send(self, request: Json) -> AbstractAsyncContextManager[AsyncIterable[object]]: ...

    @abstractmethod
    async def _list_models(self) -> Any:
        """The body of the server's list of models."""

    def _extra_fields(self) -> Json:
        return dict(json.loads(self._settings.extra_body))

    def _own_form(self, turn: Turn) -> Json:
        """What the turn's model must get back. No other model can read it."""
        is_own = (turn.model_entry, turn.model) == (self._settings.name, self._settings.model)
        return dict(json.loads(turn.signed)) if is_own and turn.signed else {}

    async def reply(self, snapshot: Snapshot, entries: Sequence[Entry], on_text: Callable[[str], None]) -> Turn:
        request, reply = self._prepare(snapshot, entries)
        request = {key: value for key, value in request.items() if key not in self._refused_parameters}
        try:
            await self._receive(self._extra_fields() | request, reply, on_text)
            turn = self._turn(reply, len(entries))
        except (ModelFault, ErrorEvent, TimeoutError, self.client_error, httpx2.HTTPError, *_MALFORMED) as error:
            said = self._server_error(error)
            if said and (refused := [name for name in _DISPENSABLE if name in request and said.refuses(name)]):
                self._refused_parameters.update(refused)
                turn = await self.reply(snapshot, entries, on_text)
                setback = f"{self._settings.name} takes no {' or '.join(refused)}, so it is left out"
                return replace(turn, setbacks=(setback, *turn.setbacks))
            fault = await self._refusal(said) if said else self._fault(error, reply)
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

    async def _receive(self, request: Json, reply: PartialReply, on_text: Callable[[str], None]) -> None:
        """Only output counts as a sign of life.

        A model may think in silence after its server has sent headers and a role.
        """
        clock = asyncio.get_running_loop().time
        async with asyncio.timeout(self._settings.first_token_seconds) as deadline, await self._send(request) as events:
            async for event in events:
                size, shown, was_thinking = reply.size, len(reply.text), reply.thinking
                reply.add(event)
                if reply.thinking:
                    if reply.size > size or not was_thinking:
                        deadline.reschedule(clock() + self._settings.first_token_seconds)
                elif reply.size > size:
                    deadline.reschedule(clock() + self._settings.stall_seconds)
                if len(reply.text) > shown:
                    on_text(_clean(reply.text[shown:]))
                if reply.size > LONGEST_REPLY:
                    reply.stop = "length"
                    return

    def _turn(self, reply: PartialReply, position: int) -> Turn:
        if reply.stop in (None, "error", "abort", "aborted", "insufficient_system_resource"):
            raise ModelFault("ended its reply before it was complete", Remedy.RETRY)
        if reply.stop in ("content_filter", "refusal"):
            raise ModelFault("declined the request", Remedy.NONE, "reword the request, or name another model in")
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
            unpriced=self._settings.prices is None,
        )

    def _usage(self, calls: int, read: int, written: int, cached: int = 0, stored: int = 0) -> Usage:
        return Usage(calls, read, written, cached, (self._settings.prices or FREE).cost(read, written, cached, stored))

    def _server_error(self, error: Exception) -> ServerError | None:
        body = getattr(error, "body", None)
        said = " ".join(self._endpoint.redact(_clean([error_text(body)])).split())[:2_000]
        response: httpx2.Response | None = getattr(error, "response", None)
        if response is not None and not response.is_success:
            return ServerError(response.status_code, said, response.headers)
        return ServerError(None, said) if body or isinstance(error, ErrorEvent) else None

    async def _refusal(self, said: ServerError) -> ModelFault:
        fault = said.fault(self._settings.quirks, has_key=bool(self._endpoint.key))
        names = await self._offered_models() if fault.code == UNKNOWN_MODEL else []
        if not names or self._settings.model in names:
            return fault
        names.sort(key=lambda name: -SequenceMatcher(None, self._settings.model, name).ratio())
        more = f" and {len(names) - MOST_NAMES:,} more" if len(names) > MOST_NAMES else ""
        cause = f"{fault}. Its provider offers {self._endpoint.redact(', '.join(names[:MOST_NAMES]))}{more}"
        return ModelFault(cause, Remedy.NONE, "choose one as model of", code=UNKNOWN_MODEL)

    async def _offered_models(self) -> list[str]:
        """The list is empty if the server does not name its models."""
        try:
            listing = await asyncio.wait_for(self._list_models(), LISTING_SECONDS)
            # Gemini lists each name under `models/`.
            return sorted({_clean([model["id"]]).removeprefix("models/")[:100] for model in listing["data"]})
        except (TimeoutError, self.client_error, httpx2.HTTPError, *_MALFORMED):
            return []

    def _fault(self, error: Exception, reply: PartialReply) -> ModelFault:
        if isinstance(error, ModelFault):
            return error
        if isinstance(error, TimeoutError) and reply.size and not reply.thinking:
            return ModelFault(f"stalled for {self._settings.stall_seconds:g} s", Remedy.RETRY, "raise stall_seconds of")
        if isinstance(error, TimeoutError):
            cause = f"sent nothing for {self._settings.first_token_seconds:g} s"
            return ModelFault(cause, Remedy.FALL_BACK, "check the server, or raise first_token_seconds of")
        if isinstance(error, _MALFORMED):
            return ModelFault("sent a malformed stream", Remedy.RETRY, "check base_url of")
        said = self._endpoint.redact(_clean([str(error)]))
        return ModelFault(f"could not be reached or broke off ({said[:300]})", Remedy.RETRY)


def _clean(pieces: list[str]) -> str:
    """JSON can carry half of a surrogate pair, or a NUL, and a database can store neither."""
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")
