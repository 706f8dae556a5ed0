"""Restore a backup into an empty store, of either kind."""

from contextlib import closing
from functools import partial
from pathlib import Path
from shutil import move
from tempfile import TemporaryDirectory

from counterfoil.home import Home
from counterfoil.platform.accounts.accounts import local_admin_token, revoke_all_tokens
from counterfoil.platform.backups.archive import STORE, Manifest, files_in, unpack_archive
from counterfoil.platform.backups.copying import copy_tables, require_empty
from counterfoil.platform.feature import Restoring
from counterfoil.platform.models import View
from counterfoil.platform.registry import FEATURES
from counterfoil.platform.store.database import Db, Store, after_commit
from counterfoil.platform.store.migrations import migrate
from counterfoil.platform.store.queue import Queues
from counterfoil.platform.store.signals import Signals

NEW_HOME = "restore into a new COUNTERFOIL_HOME or an empty database, before its first start"


class Settled(View):
    """What the features' restore hooks ended or paused: ids, and the names of jobs and inspections."""

    commands: list[str]
    operations: list[str]
    runs: list[str]
    notifications: list[str]
    paused_jobs: list[str]
    paused_inspections: list[str]


class Restored(View):
    backup: Manifest
    settled: Settled
    signed_out: list[str]
    """The users whose tokens were revoked."""


def restore_backup(
    home: Home, store: Store, path: Path, *, keep_started: bool = False, keep_tokens: bool = False
) -> Restored:
    """The rows and their settling commit together, so no worker ever sees the backup's unfinished work."""
    with store.read() as db:
        require_empty(db, NEW_HOME)
    queues = Queues(store)
    with TemporaryDirectory(prefix=".restore-", dir=home.path) as name:
        unpacked = Path(name)
        manifest = unpack_archive(path, unpacked)
        with closing(Store(f"sqlite:///{unpacked / STORE}")) as copy:
            migrate(copy)
            queues.prepare()
            _place_files(unpacked, home)
            with copy.read() as source, store.write() as target:
                require_empty(target, NEW_HOME)
                copy_tables(source, target, leaving=())
                signed_out = [] if keep_tokens else _replace_tokens(target, home)
                restoring = Restoring(store, target, queues, Signals(), keep_started)
                settled = {key: names for each in FEATURES for key, names in each.restore(restoring).items()}
    return Restored(backup=manifest, settled=Settled(**settled), signed_out=signed_out)


def _replace_tokens(db: Db, home: Home) -> list[str]:
    """The backup cannot know which tokens were revoked after it was taken. Returns the users who are signed out."""
    signed_out = revoke_all_tokens(db)
    if admin := local_admin_token(db):
        after_commit(db, partial(home.save_admin_token, admin.token))
    return signed_out


def _place_files(unpacked: Path, home: Home) -> None:
    """A contract or skill that the operator has already put in the new home stays."""
    for file in list(files_in(unpacked)):
        if not (place := home.path / file).exists():
            place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            move(unpacked / file, place)
