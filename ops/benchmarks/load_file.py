"""Load one large CSV file: an upload to a running server, beside DuckDB's own import into a database file. Linux only.

The upload is timed from its first byte to its answer. DuckDB is timed inside its process, without Python's start.
The two tables are then compared by a checksum. It fails if either goal is missed.

    python ops/benchmarks/load_file.py --megabytes 50 --rounds 3
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import duckdb

from counterfoil.errors import CounterfoilError
from counterfoil.interfaces.client import Client

MOST_TIMES, MOST_BYTES = 1.5, 10**9
ROWS_A_MEGABYTE = 9_050
ORDERS = """
SELECT i AS order_id, hash(i) % 1000003 AS customer_id, DATE '2020-01-01' + (hash(i, 1) % 1500)::INT AS day,
    TIMESTAMP '2020-01-01' + to_seconds((hash(i, 2) % 99999999)::BIGINT) AS paid_at,
    if(i % 17 = 0, NULL, (hash(i, 3) % 1000000 / 100)::DECIMAL(10, 2)) AS amount, 1 + hash(i, 4) % 9 AS quantity,
    ['paid', 'refunded', '已发货'][1 + i % 3] AS status, 'Customer ' || hash(i, 5) % 99991 AS buyer,
    if(i % 5 = 0, 'call first, then "ring twice"', md5(i::VARCHAR)) AS note
FROM range($rows) AS numbers(i)
"""
CHECKSUM = "SELECT count(*), sum(hash(*COLUMNS(* EXCLUDE amount), amount::DECIMAL(18, 2))) FROM "
IMPORT = """
import duckdb, sys, time
started = time.perf_counter(), time.process_time()
with duckdb.connect(sys.argv[1]) as db:
    db.execute("SET enable_progress_bar = false")
    db.execute("CREATE OR REPLACE TABLE orders AS FROM read_csv(?)", [sys.argv[2]])
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM")).split()[1]
print(time.perf_counter() - started[0], time.process_time() - started[1], int(peak) * 1024)
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=500)
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, duckdb.connect() as db:
        folder, ours, theirs = Path(name), [], []
        file, database = folder / "orders.csv", folder / "own.duckdb"
        db.sql(ORDERS, params={"rows": arguments.megabytes * ROWS_A_MEGABYTE}).write_csv(str(file))
        with serving(folder / "home") as (server, client):
            for _ in range(arguments.rounds):
                database.unlink(missing_ok=True)
                measured = subprocess.check_output([sys.executable, "-c", IMPORT, database, file])
                theirs.append([float(figure) for figure in measured.split()])
                ours.append(upload(server, client, file))
        db.execute(f"ATTACH '{database}' AS own")
        sums = {db.sql(CHECKSUM + table).fetchall()[0] for table in ("own.orders", f"'{folder}/home/files/*.parquet'")}
        if len(sums) != 1:
            sys.exit("the two tables differ")
        print(f"{file.stat().st_size / 1e6:.0f} MB, {sums.pop()[0]:,} rows, {len(os.sched_getaffinity(0))} cores")
    ours, theirs = ([median(figures) for figures in zip(*rounds, strict=True)] for rounds in (ours, theirs))
    for title, (seconds, cpu, peak) in ("DuckDB", theirs), ("upload", ours):
        print(f"{title:8}{seconds:7.2f} s{cpu:7.2f} s of CPU{peak / 1e6:7.0f} MB")
    print(f"ratio   {ours[0] / theirs[0]:7.2f}  {ours[1] / theirs[1]:7.2f}")
    if ours[0] > MOST_TIMES * theirs[0] or ours[2] > MOST_BYTES:
        sys.exit(f"the goal is {MOST_TIMES} times DuckDB's time, in {MOST_BYTES / 1e9:.0f} GB")


@contextmanager
def serving(home):
    os.environ["COUNTERFOIL_HOME"] = str(home)
    command = [Path(sys.executable).with_name("counterfoil"), "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                time.sleep(0.5)
                if (home / "server.url").exists():
                    with suppress(CounterfoilError):
                        (client := Client()).sources.create("files", "duckdb")
                        break
            else:
                sys.exit("the server did not start")
            yield Path(f"/proc/{server.pid}"), client
        finally:
            server.terminate()


def upload(server, client, file):
    """Seconds; CPU seconds of the client, server and reader; and the sum of the server's and reader's peak memory."""
    peaks, done = {}, threading.Event()

    def watch():
        while not done.wait(0.1):
            with suppress(OSError, StopIteration):
                children = [pid for task in server.glob("task/*/children") for pid in task.read_text().split()]
                for pid in server.name, *children:
                    status = Path(f"/proc/{pid}/status").read_text().splitlines()
                    peaks[pid] = 1024 * int(next(line for line in status if line.startswith("VmHWM")).split()[1])

    def cpu():
        ticks = (server / "stat").read_text().rpartition(")")[2].split()[11:15]
        return time.thread_time() + sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    threading.Thread(target=watch).start()
    started = time.perf_counter(), cpu()
    try:
        client.files.upload("files", file)
    finally:
        done.set()
    return time.perf_counter() - started[0], cpu() - started[1], sum(peaks.values())


if __name__ == "__main__":
    main()
