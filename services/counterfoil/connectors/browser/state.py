"""Carry cookies and web storage from one browser to the next."""

import json
from contextlib import suppress
from typing import Any, cast

from playwright.async_api import Browser, BrowserContext, Error, Page
from pydantic import TypeAdapter, ValidationError

from counterfoil.connectors.browser.models import State

MAX_STORAGE = 1_000_000
"""Characters of one origin. More is a cache, and is not carried."""
_READ = "JSON.stringify([location.origin, {...localStorage}, {...sessionStorage}])"
_STORAGE = TypeAdapter(tuple[str, dict[str, str], dict[str, str]])


async def context_with(browser: Browser, state: State) -> BrowserContext:
    origins = [
        {"origin": origin, "localStorage": [{"name": name, "value": value} for name, value in items.items()]}
        for origin, items in state.local.items()
        if items
    ]
    context = await browser.new_context(
        viewport={"width": 1280, "height": 800},
        service_workers="block",
        storage_state=cast(Any, {"cookies": state.cookies, "origins": origins}),
    )
    context.set_default_timeout(0)  # Each step has one limit for all that it does.
    if any(state.session.values()):
        items = f"({json.dumps(state.session)})[location.origin]"
        await context.add_init_script(
            f"try {{ sessionStorage.length || Object.assign(sessionStorage, {items}) }} catch {{}}"
        )
    return context


async def with_storage(state: State, page: Page) -> State:
    """`state`, with the cookies as they are now, and the storage of this page's origin."""
    changes: dict[str, object] = {"cookies": await page.context.cookies()}
    with suppress(Error, ValidationError):  # A blank page has no storage.
        if len(text := str(await page.evaluate(_READ))) <= MAX_STORAGE:
            origin, local, session = _STORAGE.validate_json(text)
            if page.url.startswith(f"{origin}/"):
                changes |= {"local": state.local | {origin: local}, "session": state.session | {origin: session}}
    return state.model_copy(update=changes)
