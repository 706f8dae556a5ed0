"""The configured toolsets, as each user may see them."""

import threading
from collections.abc import Callable, Collection, Iterable
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING

import structlog

from counterfoil.errors import Invalid, NotFound, Unavailable
from counterfoil.harness.snapshot import ToolSchema
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.access.scopes import toolset_scope
from counterfoil.platform.config import Config
from counterfoil.platform.toolbox.models import ToolDescription
from counterfoil.platform.toolsets.indexing import IndexedToolset, toolset_of
from counterfoil.platform.toolsets.models import ToolsetSummary
from counterfoil.platform.toolsets.refreshing import ToolsetRefresher
from counterfoil.platform.toolsets.selection import best, gist

if TYPE_CHECKING:
    from counterfoil.platform.toolsets.embeddings import Embedder

OFFERED = 8

log = structlog.get_logger()


class Toolsets:
    def __init__(self, config: Callable[[], Config], home: Path) -> None:
        self._config = config
        self._home = home
        self._readings: dict[str, ToolsetRefresher] = {}
        self._lock = threading.Lock()
        self._embedding = threading.Lock()
        self._embedder: Embedder | None = None
        self._embedding_fault: str | None = None

    def begin_reading(self, names: Collection[str] | None = None) -> list[ToolsetRefresher]:
        configured = self._config().toolsets
        with self._lock:
            kept = {name: each for name, each in self._readings.items() if each.config == configured.get(name)}
            self._readings = {
                name: kept.get(name) or ToolsetRefresher(name, entry, self._embed) for name, entry in configured.items()
            }
            readings = [each for name, each in self._readings.items() if names is None or name in names]
        for reading in readings:
            reading.begin_if_due()
        return readings

    def summaries(self, actor: Actor) -> list[ToolsetSummary]:
        return [self._summary(reading) for reading in self._granted(actor)]

    def descriptions(self, actor: Actor, toolset: str | None = None, query: str | None = None) -> list[ToolDescription]:
        """With a query, those that would be offered for it, best first."""
        toolsets = _indexed(self._granted(actor, [toolset] if toolset else None))
        names = self._best(query, toolsets, OFFERED) if query else [name for s in toolsets.values() for name in s.tools]
        return [_description(name, toolsets[toolset_of(name)]) for name in names]

    def offer(self, actor: Actor, request: str, pins: Collection[str] = ()) -> tuple[list[ToolSchema], str]:
        """The pinned tools, then the best others, and a word on the toolsets. A pinned toolset narrows the choice."""
        readings = self._granted(actor)
        toolsets = _indexed(readings)
        for pin in pins:
            _check_pin(pin, readings)
        pinned = [pin for pin in dict.fromkeys(pins) if pin not in toolsets]
        chosen = {name: indexed for name, indexed in toolsets.items() if name in pins} or toolsets
        names = [*dict.fromkeys([*pinned, *self._best(request, chosen, OFFERED)])][: max(OFFERED, len(pinned))]
        lines = "\n".join(map(_line, readings)) or "The user is granted none. Tell them to ask an admin for a grant."
        return [toolsets[toolset_of(name)].schema(name) for name in names], lines

    def indexed(self, actor: Actor, toolset: str, *, afresh: bool = False) -> IndexedToolset:
        if afresh and (known := self._readings.get(toolset)):
            known.expire()
        if not (readings := self._granted(actor, [toolset])):
            raise NotFound("unknown_toolset", f"{actor.name} is granted no toolset {toolset}; ask an admin")
        readings[0].wait(to_the_end=afresh or readings[0].indexed is None)
        if readings[0].indexed is None:
            raise _unread(readings[0])
        return readings[0].indexed

    def may_see(self, toolset: str, others: Collection[str]) -> bool:
        entry = self._config().toolsets.get(toolset)
        return all(other == toolset or (entry and entry.is_trusted_with(other)) for other in others)

    def _granted(self, actor: Actor, only: Collection[str] | None = None) -> list[ToolsetRefresher]:
        names = [name for name in only or self._config().toolsets if actor.sees(toolset_scope(name))]
        readings = self.begin_reading(names)
        for reading in readings:
            reading.wait()
        return readings

    def _best(self, request: str, toolsets: dict[str, IndexedToolset], count: int) -> list[str]:
        closeness: dict[str, float] = {}
        filled = [indexed for indexed in toolsets.values() if indexed.tools]
        if self._embedder and all(indexed.vectors is not None for indexed in filled):
            meaning = self._embedder.of_text(gist(request))
            for indexed in filled:
                assert indexed.vectors is not None
                closeness.update(zip(indexed.tools, (indexed.vectors @ meaning).tolist(), strict=True))
        return best(request, [indexed.index for indexed in filled], count, closeness)

    def _embed(self, name: str, indexed: IndexedToolset) -> None:
        with self._embedding:
            if not (model := self._config().tool_embeddings) or indexed.vectors is not None:
                return
            try:
                folder = self._home / Path(model).expanduser()
                self._embedder = self._embedder or _embedder(folder if folder.is_dir() else model)
                indexed.vectors, self._embedding_fault = self._embedder.of_tools(name, indexed.tools.values()), None
            except Exception as error:  # Words still select, whatever the hub or the runtime raised.
                step = "install counterfoil[embeddings]" if isinstance(error, ImportError) else "check its name"
                self._embedding_fault = f"`tool_embeddings` is not in use ({type(error).__name__}); {step}."
                log.error("embeddings_unusable", reason=self._embedding_fault)

    def _summary(self, reading: ToolsetRefresher) -> ToolsetSummary:
        listing = reading.indexed.toolset.listing if reading.indexed else None
        return ToolsetSummary(
            name=reading.name,
            kind=reading.config.kind,
            description=reading.config.description,
            tools=len(listing.tools) if listing else 0,
            selected_by="meaning" if reading.indexed and reading.indexed.vectors is not None else "words",
            fault=reading.fault,
            left_out=listing.left_out if listing else (),
            notes=(*(listing.notes if listing else ()), *filter(None, [self._embedding_fault])),
        )


def _embedder(model: str | Path) -> "Embedder":
    from counterfoil.platform.toolsets.embeddings import Embedder

    return Embedder(model)


def _indexed(readings: Iterable[ToolsetRefresher]) -> dict[str, IndexedToolset]:
    return {reading.name: reading.indexed for reading in readings if reading.indexed}


def _check_pin(pin: str, readings: list[ToolsetRefresher]) -> None:
    reading = next((reading for reading in readings if reading.name == toolset_of(pin)), None)
    if reading and not reading.indexed:
        raise _unread(reading)
    if not (reading and reading.indexed and (pin == reading.name or pin in reading.indexed.tools)):
        known = [name for toolset, indexed in _indexed(readings).items() for name in (toolset, *indexed.tools)]
        close = [name for name in known if pin in name] or get_close_matches(pin, known, 1)
        step = f'did you mean "{close[0]}"?' if close else "see `counterfoil toolset tools`"
        raise Invalid("unknown_tool", f'you are granted no tool "{pin}"; {step}')


def _unread(reading: ToolsetRefresher) -> Unavailable:
    return Unavailable("toolset_unavailable", f"the toolset {reading.name} cannot be read: {reading.fault}")


def _line(reading: ToolsetRefresher) -> str:
    state = f"{len(reading.indexed.tools)} tools" if reading.indexed else f"unavailable, because {reading.fault}"
    return f"- {reading.name} ({state}) {reading.config.description}".rstrip()


def _description(name: str, indexed: IndexedToolset) -> ToolDescription:
    schema, read_only = indexed.schema(name), indexed.tools[name].read_only
    stated = schema.model_dump(exclude={"origin"})
    return ToolDescription(**stated, toolset=toolset_of(name), read_only=read_only, needs_approval=not read_only)
