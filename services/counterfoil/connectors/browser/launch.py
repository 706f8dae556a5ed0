"""Start a Chromium that can reach nothing. Whatever it gets, it gets from the gateway."""

import asyncio
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from counterfoil.connectors.browser.models import BrowserSettings
from counterfoil.errors import Unavailable

if TYPE_CHECKING:
    from playwright.async_api import Browser

NAMES = "chromium", "chromium-browser", "google-chrome"
FLAGS = (
    # Every connection must go through a proxy, loopback's too, and no name or address resolves, the proxy's included.
    "--proxy-server=http://nowhere.invalid",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    # UDP would pass a proxy by. The full browser reads the first of these, and the headless shell the second.
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    "--no-first-run",
)
_PASSED_ON = "PATH", "HOME", "LANG", "TZ", "TMPDIR", "SYSTEMROOT"
"""The rest of the server's environment holds its keys."""


@asynccontextmanager
async def chromium(settings: BrowserSettings) -> AsyncIterator["Browser"]:
    """Starts Chromium with a fresh profile, which is deleted at the end."""
    program = find_program(settings.program)
    from playwright.async_api import Error, async_playwright

    async with async_playwright() as playwright:
        try:
            browser = await playwright.chromium.launch(
                executable_path=program,
                args=FLAGS,
                env={name: os.environ[name] for name in _PASSED_ON if name in os.environ},
                # Chromium's sandbox does not start as root.
                chromium_sandbox=settings.sandbox and not (hasattr(os, "geteuid") and os.geteuid() == 0),
                handle_sigint=False,
                handle_sigterm=False,
            )
        except Error as error:
            if "sandboxing failed" in error.message or "No usable sandbox" in error.message:
                cause = "its sandbox needs user namespaces; allow them, or set web.sandbox to false"
            else:
                cause = f"{error.message.splitlines()[0]}; check web.chromium in counterfoil.yaml"
            raise Unavailable("no_browser", f"{program} did not start: {cause}") from None
        try:
            yield browser
        finally:
            await asyncio.shield(browser.close())


def find_program(configured: str | None) -> str:
    if not find_spec("playwright"):
        raise Unavailable("no_browser", 'the web agent needs Playwright; run `pip install "counterfoil[browser]"`')
    if found := next(filter(None, map(shutil.which, [configured] if configured else NAMES)), None):
        return found
    cause = f"{configured} is not a program" if configured else "there is no Chromium on PATH"
    raise Unavailable("no_browser", f"{cause}; install Chromium, or set web.chromium in counterfoil.yaml to its path")
