"""`counterfoil backup`, `restore` and `move`. They work on the store directly."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from counterfoil.errors import Unavailable
from counterfoil.home import Home
from counterfoil.interfaces.cli.output import Format, show_result

if TYPE_CHECKING:
    from counterfoil.platform.backups.restore import Restored
    from counterfoil.platform.store.database import Store


def backup(file: Annotated[Path, typer.Argument(help="A new file.")], format_: Format = "text") -> None:
    """Back up the store, uploads, contracts and skills, as of one moment. The service may be running."""
    from counterfoil.platform.backups.backup import take_backup

    with _opened("back up") as (home, store):
        taken = take_backup(home, store, file)
    held = f"{taken.rows:,} rows and {taken.files:,} files"
    show_result(taken, format_, f"Wrote {file}, with {held}. It does not hold counterfoil.yaml; keep that separately.")


def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="What `counterfoil backup` wrote.")],
    keep_started: Annotated[
        bool,
        typer.Option(
            "--keep-started", help="Let jobs and inspections go on from their next tick. Stop the old home first."
        ),
    ] = False,
    keep_tokens: Annotated[
        bool, typer.Option("--keep-tokens", help="Let the backup's tokens work, even those that were revoked since.")
    ] = False,
    format_: Format = "text",
) -> None:
    """Restore a backup into a new home. What was unfinished is ended, jobs are paused, and tokens are revoked."""
    from counterfoil.platform.backups.restore import restore_backup

    with _opened("restore") as (home, store):
        restored = restore_backup(home, store, file, keep_started=keep_started, keep_tokens=keep_tokens)
    show_result(restored, format_, "\n".join(_account(restored)))


def move(
    url: Annotated[str, typer.Argument(help="An empty PostgreSQL database. ${NAME} reads the environment.")],
    format_: Format = "text",
) -> None:
    """Move a stopped home's store from SQLite to PostgreSQL, and set database_url in counterfoil.yaml."""
    from counterfoil.platform.backups.moving import move_store

    with _opened("move the store") as (home, store):
        moved = move_store(home, store, url)
    done = (
        f"Moved {moved.rows:,} rows and {moved.queued:,} pieces of queued work, and set database_url in {home.config}."
    )
    show_result(moved, format_, f"{done}\nThe old store is now {moved.old_store}; delete it when you are content.")


@contextmanager
def _opened(verb: str) -> Iterator[tuple[Home, "Store"]]:
    from sqlalchemy.exc import DBAPIError

    from counterfoil.bootstrap import open_store

    home = Home.from_environment()
    try:
        with closing(open_store(home)) as store:
            yield home, store
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        raise Unavailable("file_failed", f"cannot {verb}: {error.strerror}{where}; mend that, then try again") from None
    except DBAPIError as error:
        cause = str(error.orig).partition("\n")[0]
        raise Unavailable("store_unavailable", f"cannot {verb}: {cause}; mend that, then try again") from None


def _account(restored: "Restored") -> Iterator[str]:
    taken, settled = restored.backup, restored.settled
    yield f"Restored {taken.rows:,} rows and {taken.files:,} files, as of {taken.taken_at:%Y-%m-%d %H:%M:%S} UTC."
    for title, names in (
        ("Commands that failed, and can be retried", settled.commands),
        ("Operations that may have been carried out since", settled.operations),
        ("Runs that may have written their tables", settled.runs),
        ("Notifications that are not sent again", settled.notifications),
        ("Jobs that are paused until they are started again", settled.paused_jobs),
        ("Inspections that are paused until they are resumed", settled.paused_inspections),
        ("Users who need a new token from `counterfoil token create`", restored.signed_out),
    ):
        if names:
            more = f", and {len(names) - 20:,} more (see --format json)" if len(names) > 20 else ""
            yield f"{title}: {', '.join(names[:20])}{more}"
    yield "No tick since then is run. Roles and grants are as they were then, so review them before you issue tokens."
    yield "Next, run `counterfoil audit`."
