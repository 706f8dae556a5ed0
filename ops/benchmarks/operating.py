"""What telemetry costs, and how a backup and a restore grow with the store. All times are CPU time."""

import os
import resource
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

from counterfoil.bootstrap import open_store
from counterfoil.harness.transcript import Prompt
from counterfoil.home import Home
from counterfoil.platform.backups.backup import take_backup
from counterfoil.platform.backups.restore import restore_backup
from counterfoil.platform.commands.journal import JournalWriter
from counterfoil.platform.telemetry import measures
from counterfoil.platform.telemetry.traces import exporting_traces
from tests.platform.backups.site import Site
from tests.receiver import receiving

SAMPLES = 2_000
BATCH = 1_000


def main():
    with timed("one measure, traces off", SAMPLES):
        measure()
    with receiving(lambda _: (200, b"")) as collector:
        os.environ |= {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url, "OTEL_BSP_SCHEDULE_DELAY": "50"}
        with exporting_traces(), timed("one measure, traces on, with its export", SAMPLES):
            measure()
            time.sleep(2)
    for events in 100_000, 1_000_000:
        with tempfile.TemporaryDirectory() as name:
            back_up_and_restore(Path(name), events)
    print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10} MiB")


def measure():
    for _ in range(SAMPLES):
        with measures.tool_call(tool="save_sql"):
            pass


def back_up_and_restore(folder, events):
    site, new = Site(Home(folder / "old")), Home(folder / "new")
    platform = site.platform
    command = platform.commands.get(site.actor("admin"), site.command("Sum"))
    for _ in range(events // BATCH):
        with platform.store.write() as db:
            prompts = (Prompt(os.urandom(150).hex()) for _ in range(BATCH))
            JournalWriter(db, platform.signals, command.id, command.attempts[0].id).append(*prompts)
    with timed(f"backup of {events:,} events"):
        take_backup(platform.home, platform.store, folder / "backup.zip")
    with closing(open_store(new)) as store, timed(f"restore of {events:,} events"):
        restore_backup(new, store, folder / "backup.zip")


@contextmanager
def timed(title, count=1):
    started = time.process_time()
    yield
    seconds = (time.process_time() - started) / count
    print(f"{title}: {seconds * 1e6:.0f} µs" if count > 1 else f"{title}: {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    main()
