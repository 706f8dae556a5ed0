"""Make a download, or a table of the page, into a table of the source, by the path that any upload takes."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError

from counterfoil.errors import Conflict, Invalid
from counterfoil.home import Home
from counterfoil.platform.access.actor import Actor
from counterfoil.platform.browsing.arguments import LoadDownload, LoadTable
from counterfoil.platform.browsing.wording import describe_load
from counterfoil.platform.delivery.lease import Lease
from counterfoil.platform.files.folder import scratch
from counterfoil.platform.files.loading import Loader
from counterfoil.platform.files.models import LoadOptions
from counterfoil.platform.store.database import Db
from counterfoil.platform.store.worker import in_own_thread
from counterfoil.validation import explain

if TYPE_CHECKING:
    from counterfoil.connectors.browser.browser import Browser

Commit = Callable[[Db], str]


@dataclass(frozen=True)
class PageLoader:
    lease: Lease
    home: Home
    loader: Loader

    async def prepare(self, actor: Actor, browser: "Browser", arguments: LoadTable | LoadDownload) -> Commit:
        if isinstance(arguments, LoadDownload):
            if not (download := browser.download):
                advice = "open or click its link, and load it next"
                raise Invalid("no_download", f"the last step downloaded no file; {advice}")
            return await self._prepare(actor, download.filename, download.path, _options(arguments), ())
        shown = await browser.table(arguments.number)
        table, currencies = shown.without_currencies(arguments.text or (), arguments.nulls or ())
        options = _options(arguments, encoding="utf-8", delimiter=",", header=1 if table.head else None)
        with scratch(self.home) as folder:
            await asyncio.to_thread(table.write_csv, path := folder / "table")
            return await self._prepare(actor, f"{arguments.table}.csv", path, options, [*table.notes, *currencies])

    async def _prepare(self, actor: Actor, name: str, path: Path, options: LoadOptions, notes: Sequence[str]) -> Commit:
        lease = self.lease
        if lease.source is None:
            raise Conflict("no_source", "this command has no source; tell the user to send it again with one")
        prepared = await in_own_thread(self.loader.prepare, actor, lease.source, name, path, options)
        return lambda db: describe_load(
            self.loader.commit(db, lease.actor(db), prepared, lease.assignment.attempt), notes
        )


def _options(arguments: LoadTable | LoadDownload, **known: object) -> LoadOptions:
    try:
        return arguments.options(**known)
    except ValidationError as error:
        raise Invalid("invalid_arguments", explain(error.errors())) from None
