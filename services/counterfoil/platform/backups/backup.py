"""Take a backup while the service runs."""

from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from counterfoil.errors import Conflict
from counterfoil.home import Home
from counterfoil.platform.accounts.sessions import sessions
from counterfoil.platform.backups.archive import STORE, Manifest, files_in, write_archive
from counterfoil.platform.backups.copying import copy_tables, require_filled
from counterfoil.platform.browsing.tables import browser_states
from counterfoil.platform.store.columns import now
from counterfoil.platform.store.database import Store
from counterfoil.platform.store.heartbeat import workers
from counterfoil.platform.store.migrations import migrate


def take_backup(home: Home, store: Store, path: Path) -> Manifest:
    """The tables are read in one transaction, which blocks no writer. The file appears only once it is whole."""
    if path.exists():
        raise Conflict("backup_exists", f"{path} exists, and a backup is never overwritten; choose another name")
    with TemporaryDirectory(prefix=".counterfoil-backup-", dir=path.parent) as name:
        draft, tables = Path(name, "backup.zip"), Path(name, STORE)
        with closing(Store(f"sqlite:///{tables}")) as copy:
            migrate(copy)
            with store.read() as source, copy.write() as target:
                taken_at = now()
                require_filled(source)
                # A sign-in link works once, and a restore must not give it a second time.
                # A browser's state holds other sites' cookies, which must not outlive its attempt.
                rows = copy_tables(source, target, leaving=(workers, sessions, browser_states))
        # After the tables: an upload is written before the row that names it, and never changes.
        files = list(files_in(home.path))
        manifest = Manifest(
            format="counterfoil-backup-1",
            release=version("counterfoil"),
            taken_at=taken_at,
            rows=rows,
            files=len(files),
        )
        write_archive(draft, manifest, tables, home.path, files)
        draft.rename(path)
    return manifest
