"""Click and fill in, finding each element by what a person would call it."""

from collections.abc import Iterator
from typing import Any, cast

from playwright.async_api import Frame, Locator, Page

from counterfoil.connectors.browser.models import Move
from counterfoil.errors import Invalid

READY_MS = 10_000
_ROLES = {
    "click": ("button", "link", "tab", "menuitem", "checkbox", "radio", "option"),
    "fill": ("textbox", "searchbox", "combobox", "listbox", "spinbutton", "checkbox", "radio"),
}
_TICKED = {"true": True, "false": False}


async def act(page: Page, move: Move) -> None:
    element = await _find(page, move)
    if move.kind == "click":
        # The real click also waits for the page or file that it asks for, which may take much longer.
        await element.click(trial=True, timeout=READY_MS)
        await element.click()
        return
    kind = await element.evaluate("element => element.type ?? ''")
    if move.password and kind != "password":
        raise Invalid("invalid_arguments", "that is no password field, so a password may not go there")
    if kind == "password" and move.value and not move.password:
        raise Invalid("invalid_arguments", "a password is never typed out; give no value, and set `password`")
    if kind in ("select-one", "select-multiple"):
        await element.select_option(move.value, timeout=READY_MS)
    elif kind in ("checkbox", "radio"):
        if move.value not in _TICKED:
            raise Invalid("invalid_arguments", f"that is a {kind}; give true or false")
        await element.set_checked(_TICKED[move.value], timeout=READY_MS)
    else:
        await element.fill(move.value, timeout=READY_MS)
    if move.enter:
        await element.press("Enter")


async def _find(page: Page, move: Move) -> Locator:
    for way in zip(*(_ways(frame, move) for frame in shown_frames(page)), strict=True):
        found: list[Locator] = [element for locator in way for element in await locator.filter(visible=True).all()]
        if len(found) > 1 and not move.nth:
            raise Invalid("ambiguous_element", f'{len(found)} elements are named "{move.target}"; give `nth`')
        if len(found) >= (move.nth or 1):
            return found[(move.nth or 1) - 1]
    raise Invalid("unknown_element", f'the page has no such {move.role or "element"} "{move.target}"; read it again')


def _ways(frame: Frame, move: Move) -> Iterator[Locator]:
    """The surest first. With a role and no name, every element of that role."""
    name = move.target or None
    first, *others = (
        frame.get_by_role(cast(Any, role), name=name, exact=True)
        for role in ([move.role] if move.role else _ROLES[move.kind])
    )
    for other in others:
        first = first.or_(other)
    yield first
    if name:
        yield frame.get_by_label(name, exact=True)
        yield frame.get_by_text(name, exact=True) if move.kind == "click" else frame.get_by_placeholder(name)


def shown_frames(page: Page) -> list[Frame]:
    """One whose page was refused has no document, and would never answer."""
    return [frame for frame in page.frames if frame.url and not frame.url.startswith("chrome-error:")][:20]
