"""A page as text, as a picture and as tables. All of it is the site's word, and only data."""

import csv
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from playwright.async_api import Error, Frame, Page
from pydantic import BaseModel, TypeAdapter, ValidationError

from counterfoil.connectors.browser.moves import READY_MS, shown_frames
from counterfoil.connectors.toolsets.toolset import storable
from counterfoil.errors import Invalid

MAX_TEXT = 2_000_000
MAX_SCREENSHOT = 150_000
OUTLINE_MS = 30_000
_AMOUNT = re.compile(r"[-−(]?(?:([A-Z]{0,2}[$€£¥￥₹])\s?[-−]?\d[\d.,\s]*|\d[\d.,\s]*([$€£元]))\)?")
_TABLES = Path(__file__).with_name("tables.js").read_text("utf-8")


class PageTable(BaseModel):
    caption: str
    head: list[list[str]]
    body: list[list[str]]
    rows: int
    hidden: int
    footer: int
    merged: bool

    @property
    def columns(self) -> list[str]:
        """Several rows of headings become one."""
        return [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip_longest(*self.head)]

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.hidden:
            notes.append(f"hidden rows left out: {self.hidden}")
        if self.footer:
            notes.append(f"footer rows left out: {self.footer}")
        if self.merged:
            notes.append("a cell that spans rows is repeated in each, and one that spans columns stands in the first")
        return notes

    def without_currencies(self, keep: Collection[str], nulls: Collection[str]) -> tuple["PageTable", list[str]]:
        """Takes the sign off each column whose amounts all have the same one, and says so. `keep` names exceptions."""
        body, notes = [list(row) for row in self.body], []
        kept = {_letters(name) for name in keep}
        for index in range(0 if "*" in keep else max(map(len, body), default=0)):
            title = self.columns[index] if index < len(self.columns) else f"column {index + 1}"
            rows = [row for row in body if index < len(row) and row[index].strip() not in ("", *nulls)]
            signs = {_currency(row[index]) for row in rows}
            if len(signs) == 1 and (sign := signs.pop()) and _letters(title) not in kept:
                notes.append(f"the amounts of {title} are in {sign}, and were loaded without that sign")
                for row in rows:
                    row[index] = re.sub(rf"\s*{re.escape(sign)}\s*", "", row[index])
        return self.model_copy(update={"body": body}), notes

    def write_csv(self, path: Path) -> None:
        rows = [self.columns, *self.body] if self.head else self.body
        width = max(map(len, rows), default=0)
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(row + [""] * (width - len(row)) for row in rows)


_FOUND = TypeAdapter(list[PageTable])


def _currency(cell: str) -> str | None:
    amount = _AMOUNT.fullmatch(cell.strip())
    return amount and (amount[1] or amount[2])


def _letters(name: str) -> str:
    """A column may be named as the page writes it, or as it was loaded."""
    return re.sub(r"[\W_]", "", name).casefold()


async def text_of(page: Page) -> str:
    parts = list(_listing([table for _, _, table in await _outlines(page)]))
    for frame in shown_frames(page):
        try:
            root = frame.locator(":root")
            if await root.count() and (text := await root.aria_snapshot(timeout=OUTLINE_MS)):
                parts.append(f"In the frame {frame.url[:200]}:\n{text}" if frame.parent_frame else text)
        except Error:
            parts.append(f"[{frame.url[:200]} could not be read: it is too large, or changed meanwhile.]")
    return storable("\n".join(parts)[:MAX_TEXT])


async def table_of(page: Page, number: int) -> PageTable:
    outlines = await _outlines(page)
    if number > len(outlines):
        raise Invalid("unknown_table", f"the page has no table {number}, as it has {len(outlines)}; read it again")
    frame, index, _ = outlines[number - 1]
    try:
        return _FOUND.validate_json(await frame.evaluate(_TABLES, index))[0]
    except (ValidationError, IndexError):
        raise Invalid("unreadable_table", "the page's scripts kept the table from being read") from None


async def screenshot_of(page: Page) -> bytes | None:
    """A JPEG of the window. A step does not fail for want of one."""
    with suppress(Error):
        for quality in 60, 20, 5:
            if len(picture := await page.screenshot(type="jpeg", quality=quality, timeout=READY_MS)) <= MAX_SCREENSHOT:
                return picture
    return None


async def _outlines(page: Page) -> list[tuple[Frame, int, PageTable]]:
    found: list[tuple[Frame, int, PageTable]] = []
    for frame in shown_frames(page):
        with suppress(Error, ValidationError):
            tables = _FOUND.validate_json(await frame.evaluate(_TABLES, None))
            found += [(frame, index, table) for index, table in enumerate(tables)]
    return found


def _listing(tables: list[PageTable]) -> Iterator[str]:
    for number, table in enumerate(tables, 1):
        yield f"Table {number} ({table.rows:,} rows): {table.caption[:80]} [{', '.join(table.columns)[:200]}]"
