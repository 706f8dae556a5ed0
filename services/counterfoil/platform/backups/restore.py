"""Restore a backup into an empty store, of either kind."""

from contextlib import closing
from pathlib import Path
from shutil import move
from tempfile import TemporaryDirectory

from counterfoil.home import Home
from counterfoil.platform.accounts.accounts import local_admin_token, revoke_all_tokens
from counterfoil.platform.backups.archive import STORE, Manifest, files_in, unpack_archive
from counterfoil.platform.backups.copying import copy_tables, require_empty
from counterfoil.platform.backups.settling import Settled, settle
from counterfoil.platform.models import View
from counterfoil.platform.notifications.notifications import Notifications
from counterfoil.platform.operations.ledger import Ledger
from counterfoil.platform.scheduling.embedded.tables import embedded_jobs
from counterfoil.platform.scheduling.embedded.ticker import TICKS
from counterfoil.platform.store.database import Store
from counterfoil.platform.store.migrations import migrate
from counterfoil.platform.store.queue import Queues
from counterfoil.platform.store.signals import Signals

NEW_HOME = "restore into a new COUNTERFOIL_HOME or an empty database, before its first start"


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
    # With no webhooks: a restore may be only for practice, which must alarm nobody.
    ledger = Ledger(queues, Signals(), Notifications(store, queues, dict))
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
                settled = settle(target, ledger, keep_started=keep_started)
                # The backup cannot know which tokens were revoked after it was taken.
                signed_out = [] if keep_tokens else revoke_all_tokens(target)
                admin = None if keep_tokens else local_admin_token(target)
                ticking = target.execute(embedded_jobs.select().where(embedded_jobs.c.next_tick.is_not(None))).all()
    if admin:
        home.save_admin_token(admin.token)
    for job in ticking:
        queues.schedule(TICKS, job.name, job.definition.cron, job.definition.timezone)
    return Restored(backup=manifest, settled=settled, signed_out=signed_out)


def _place_files(unpacked: Path, home: Home) -> None:
    """A contract or skill that the operator has already put in the new home stays."""
    for file in list(files_in(unpacked)):
        if not (place := home.path / file).exists():
            place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            move(unpacked / file, place)
