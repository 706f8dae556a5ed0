"""What a browser is told and what it reports. Light, because the configuration and the store share it."""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict


@dataclass(frozen=True)
class BrowserSettings:
    origins: Callable[[], Collection[str]]
    """Asked at each request."""
    program: str | None
    sandbox: bool
    timeout_seconds: float
    max_download_bytes: int
    password_for: Callable[[str], str | None] = lambda origin: None


class _Kept(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, ser_json_bytes="base64", val_json_bytes="base64")


class PageRequest(_Kept):
    method: str
    url: str
    headers: dict[str, str]
    """The names are in lower case, and the cookies are included."""
    body: bytes = b""
    navigates: bool = False
    """Its answer is a page or a file, and not for a script."""

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()


class Move(_Kept):
    """It names its element as a person would, so it means the same in a browser that is started later."""

    kind: Literal["open", "click", "fill"]
    target: str
    """A URL, or an element's name."""
    role: str | None = None
    nth: int | None = None
    value: str = ""
    enter: bool = False
    password: bool = False
    """The value stands in for the site's password."""


class Held(_Kept):
    """A request that was kept back, and the moves that lead the page to make it."""

    request: PageRequest
    moves: tuple[Move, ...]


class State(_Kept):
    """All that another browser needs to go on."""

    cookies: list[dict[str, Any]] = []
    local: dict[str, dict[str, str]] = {}
    session: dict[str, dict[str, str]] = {}
    """The two kinds of web storage, by origin."""
    moves: tuple[Move, ...] = ()
    """The opening of the present page, and what was done on it since."""
    held: Held | None = None


@dataclass(frozen=True)
class Download:
    filename: str
    path: Path


@dataclass(frozen=True)
class Sight:
    """The browser after a step."""

    url: str
    title: str
    text: str
    notes: tuple[str, ...]
    """What was refused, failed or arrived."""
    screenshot: bytes | None
    state: State
    failed: bool = False
