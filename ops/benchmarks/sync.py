"""Copy one table from MariaDB to PostgreSQL: a sync, dlt, and the limit, which is a raw dump piped into COPY.

Both servers are started here with their default durability. Each contender is a process of its own and fills an empty
table without indexes. Every copy is then compared with the source by a checksum that each server computes.

    python -m ops.benchmarks.sync --rows 5000000 --dlt .venv/dlt/bin/python
"""

import argparse
import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy

from tests.servers import _data_folder, _execute, free_port, program, running

SOURCE = """CREATE TABLE orders (
  order_id BIGINT PRIMARY KEY, customer_id INT NOT NULL, amount DECIMAL(20, 4), status VARCHAR(12) NOT NULL,
  buyer VARCHAR(40), note VARCHAR(200), paid_at TIMESTAMP(6) NULL, created_at DATETIME(3) NOT NULL, pay_day DATE
)"""
FILL = r"""INSERT INTO orders SELECT seq, seq * 7919 MOD 1000003,
  IF(seq MOD 17, (CAST(seq AS DECIMAL(30, 4)) * 1999999973 - 5000000) / 10000, NULL),
  ELT(1 + seq MOD 3, 'paid', 'refunded', '已发货'), IF(seq MOD 11, CONCAT('客户', seq MOD 99991, '号'), NULL),
  CASE seq MOD 50 WHEN 0 THEN NULL WHEN 1 THEN '' WHEN 2 THEN 'a\tb\n"c" \\N 𠮷😀'
    ELSE CONCAT('请在工作日送达，订单 ', seq) END,
  IF(seq MOD 13, TIMESTAMP '2024-01-01 00:00:00' + INTERVAL seq * 6000007 MICROSECOND, NULL),
  TIMESTAMP '2024-01-01 00:00:00' + INTERVAL seq * 6001000 MICROSECOND, DATE '2024-01-01' + INTERVAL seq MOD 365 DAY
FROM seq_1_to_{rows}"""
TARGET = """CREATE TABLE copy.orders (
  order_id bigint NOT NULL, customer_id int NOT NULL, amount numeric(20, 4), status varchar(12) NOT NULL,
  buyer varchar(40), note varchar(200), paid_at timestamptz, created_at timestamp(3) NOT NULL, pay_day date
)"""
SOURCE_SUM = """SELECT COUNT(*), SUM(CAST(CONV(LEFT(MD5(CONCAT_WS('|', order_id, customer_id, amount, status, buyer,
  note, UNIX_TIMESTAMP(paid_at), created_at, pay_day)), 12), 16, 10) AS UNSIGNED)) FROM orders"""
TARGET_SUM = """SELECT count(*), sum(('x' || left(md5(concat_ws('|', order_id, customer_id, amount::numeric(20, 4),
  status, buyer, note, extract(epoch FROM paid_at), to_char(created_at, 'YYYY-MM-DD HH24:MI:SS.MS'), pay_day)),
  12))::bit(48)::bigint) FROM copy.orders"""

SYNC = """
import sys
from datetime import date
from counterfoil.connectors.sync.transfer import Side, Transfer, run_sync
from counterfoil.sql.sync.definition import Sync
sync = Sync(into="warehouse::copy.orders", mode="replace")
transfer = Transfer(sync, Side("mysql", sys.argv[1]), Side("postgres", sys.argv[2]), ("copy", "orders"))
sys.exit(run_sync(transfer, "SELECT * FROM orders", date.today(), 3600).error)
"""
DLT = """
import sys, dlt
from dlt.sources.sql_database import sql_table
source, target, file_format, folder = sys.argv[1:]
table = sql_table(
    source, "orders", backend="connectorx", chunk_size=100_000, reflection_level="full_with_precision",
    backend_kwargs={"conn": source.replace("+pymysql", ""), "return_type": "arrow_stream"},
)
destination = dlt.destinations.postgres(target, create_indexes=False)
pipeline = dlt.pipeline(file_format, folder, destination=destination, dataset_name="copy")
pipeline.run(table, loader_file_format=file_format)
"""
DLT_SETTINGS = {
    "RUNTIME__LOG_LEVEL": "ERROR",
    "RUNTIME__DLTHUB_TELEMETRY": "false",
    "DATA_WRITER__DISABLE_COMPRESSION": "true",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--dlt", help="the Python of a virtual environment that has dlt")
    parser.add_argument("--dlt-format", choices=["parquet", "csv"], default="parquet", help="loaded by ADBC, or COPY")
    options = parser.parse_args()
    with _data_folder() as (folder, user), mariadb(folder, user) as source, postgres(folder, user) as target:
        _execute(source, SOURCE)
        _execute(source, FILL.format(rows=options.rows))
        expected = one_row(source, SOURCE_SUM)
        print(f"{options.rows:,} rows; load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")
        print(f"{'':20}{'wall s':>8}{'rows/s':>10}{'own CPU s':>11}{'all CPU s':>11}{'peak MB':>9}  intact")
        for name, command in contenders(source, target, folder, options.dlt, options.dlt_format).items():
            _execute(target, "DROP SCHEMA IF EXISTS copy CASCADE")
            if not name.startswith("dlt"):  # dlt makes its own table.
                _execute(target, f"CREATE SCHEMA copy; {TARGET}")
            _execute(target, "CHECKPOINT")
            wall, own, servers, megabytes = measure(command, folder)
            intact = "yes" if one_row(target, TARGET_SUM) == expected else "NO"
            figures = f"{wall:8.1f}{options.rows / wall:10,.0f}{own:11.1f}{own + servers:11.1f}{megabytes:9.0f}"
            print(f"{name:20}{figures}  {intact}", flush=True)


def contenders(source, target, folder, dlt, file_format):
    port = sqlalchemy.make_url(source).port
    dump = f"mariadb --no-defaults -h 127.0.0.1 -P {port} -u root --default-character-set=utf8mb4 -BNq shop -e"
    query = shlex.quote("SELECT * FROM orders")
    load = f"PGTZ=UTC psql -Xq {target} -c \"COPY copy.orders FROM STDIN (NULL 'NULL')\""
    found = {
        "dump | COPY": ["bash", "-o", "pipefail", "-c", f"{dump} {query} | {load}"],
        "counterfoil": [sys.executable, "-c", SYNC, source, target],
    }
    if dlt:
        found[f"dlt, {file_format}"] = [dlt, "-c", DLT, source, target, file_format, folder / "dlt"]
    return found


def measure(command, folder):
    before, start = server_seconds(folder), time.perf_counter()
    process = subprocess.Popen(command, env=os.environ | DLT_SETTINGS)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status:
        sys.exit(f"{command[0]} failed")
    time.sleep(0.5)  # PostgreSQL counts a session's time once its process has ended.
    return wall, usage.ru_utime + usage.ru_stime, server_seconds(folder) - before, usage.ru_maxrss / 1024


def server_seconds(folder):
    pids = [path.read_text().split()[0] for path in (folder / "mariadb.pid", folder / "postgres/postmaster.pid")]
    ticks = (Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15] for pid in pids)
    return sum(int(tick) for each in ticks for tick in each) / os.sysconf("SC_CLK_TCK")


def one_row(url, query):
    with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).connect() as connection:
        return tuple(connection.exec_driver_sql(query).one())


@contextmanager
def mariadb(folder, user):
    port = free_port()
    url = f"mysql+pymysql://root@127.0.0.1:{port}"
    options = ["--no-defaults", f"--datadir={folder}/mariadb", f"--tmpdir={folder}", "--innodb-buffer-pool-size=1500M"]
    setup = [program("mariadb-install-db"), *options, "--auth-root-authentication-method=normal", "--skip-test-db"]
    subprocess.run(setup, user=user, cwd=folder, check=True, capture_output=True)
    options += [f"--port={port}", f"--socket={folder}/socket", f"--pid-file={folder}/mariadb.pid"]
    options += ["--bind-address=127.0.0.1", "--character-set-server=utf8mb4", "--default-time-zone=+00:00"]
    serve = [program("mariadbd", "/usr/sbin"), *options]
    with running(serve, folder, lambda: _execute(url, "CREATE DATABASE shop"), user=user):
        yield f"{url}/shop"


@contextmanager
def postgres(folder, user):
    initdb, port = program("initdb", *Path("/usr/lib/postgresql").glob("*/bin")), free_port()
    url = f"postgresql://postgres:unused@127.0.0.1:{port}/postgres"  # dlt insists on a password.
    setup = [initdb, "-D", folder / "postgres", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale"]
    subprocess.run(setup, user=user, cwd=folder, check=True, capture_output=True)
    serve = [initdb.with_name("postgres"), "-D", folder / "postgres", "-h", "127.0.0.1", "-p", port, "-k", ""]
    with running(serve, folder, lambda: _execute(url, "SELECT 1"), user=user, stop=signal.SIGQUIT):
        yield url


if __name__ == "__main__":
    main()
