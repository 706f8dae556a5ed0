"""Real database servers on loopback. Each starts once a test process, and each test gets a fresh database."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from uuid import uuid4

import pytest
import sqlalchemy

MYSQL_ENGINES = ("mariadb", "mysql")
CLICKHOUSE = pytest.param("clickhouse", marks=pytest.mark.heavy)


@pytest.fixture
def postgres_url(postgres_server):
    return _fresh_database(postgres_server)


@pytest.fixture
def mariadb_url(mariadb_server):
    return _fresh_database(mariadb_server)


@pytest.fixture(params=MYSQL_ENGINES)
def mysql_url(request):
    """The test runs on MariaDB and on MySQL."""
    return engine_url(request, request.param)


def engine_url(request, engine):
    """A fresh database on `postgres`, `mariadb`, `mysql` or `clickhouse`."""
    if engine != "clickhouse":
        return _fresh_database(request.getfixturevalue(f"{engine}_server"))
    # Its catalog has every database of the server, so no test may leave tables for another to meet.
    if request.scope != "function":
        lasting = ExitStack()
        request.addfinalizer(lasting.close)
        return _fresh_database(lasting.enter_context(clickhouse_engine()))
    url = _fresh_database(server := request.getfixturevalue("clickhouse_server"))
    request.addfinalizer(partial(_execute, server, f"DROP DATABASE {url.rpartition('/')[2]}"))
    return url


def dialect_of(engine):
    return "mysql" if engine in MYSQL_ENGINES else engine


@pytest.fixture(scope="session")
def postgres_server():
    with postgres_cluster(free_port(), "-F") as (url, serving), serving():
        yield url


@contextmanager
def postgres_cluster(port, *options):
    """Its URL, and a function that serves it for the length of a block. The block ends as a crash would."""
    initdb = program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
    url = f"postgresql+psycopg://postgres@127.0.0.1:{port}/postgres"
    with _data_folder() as (folder, user):
        setup = [initdb, "-D", folder / "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "-N"]
        subprocess.run(setup, user=user, cwd=folder, check=True, capture_output=True)
        serve = [initdb.with_name("postgres"), "-D", folder / "data", "-h", "127.0.0.1", "-p", port, "-k", ""]
        ready = partial(_execute, url, "SELECT 1")
        yield url, partial(running, [*serve, *options], folder, ready, user=user, stop=signal.SIGQUIT)


@pytest.fixture(scope="session")
def mariadb_server():
    with mariadb_cluster(free_port()) as (url, serving), serving():
        yield _ordinary_account(url)


@contextmanager
def mariadb_cluster(port):
    """As `postgres_cluster`."""
    mariadbd, install = program("mariadbd", "/usr/sbin"), program("mariadb-install-db")
    url = f"mysql+pymysql://root@127.0.0.1:{port}/mysql"
    with _data_folder() as (folder, user):
        options = ["--no-defaults", f"--datadir={folder}/data", f"--tmpdir={folder}", "--innodb-log-file-size=8M"]
        setup = [install, *options, "--auth-root-authentication-method=normal", "--skip-test-db"]
        subprocess.run(setup, user=user, cwd=folder, check=True, capture_output=True)
        listen = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket"]
        serve = [mariadbd, *options, *listen, "--character-set-server=utf8mb4"]
        yield url, partial(running, serve, folder, partial(_execute, url, "SELECT 1"), user=user)


@pytest.fixture(scope="session")
def mysql_server():
    mysqld = program("mysqld", "/opt/mysql/bin")
    if mysqld.resolve().name == "mariadbd":
        _missing("MySQL's own mysqld")
    port = free_port()
    url = f"mysql+pymysql://root@127.0.0.1:{port}/mysql"
    with _data_folder() as (folder, user):
        options = ["--no-defaults", f"--datadir={folder}/data", f"--tmpdir={folder}", "--innodb-redo-log-capacity=32M"]
        options += ["--skip-log-bin", "--innodb-doublewrite=off", "--innodb-flush-method=nosync"]
        subprocess.run([mysqld, *options, "--initialize-insecure"], user=user, check=True, capture_output=True)
        listen = ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket", "--mysqlx=off"]
        with running([mysqld, *options, *listen], folder, lambda: _execute(url, "SELECT 1"), user=user):
            yield _ordinary_account(url)


@pytest.fixture(scope="session")
def clickhouse_server():
    with clickhouse_engine() as url:
        yield url


@contextmanager
def clickhouse_engine():
    if not find_spec("chdb"):
        _missing("chdb")
    port = free_port()
    url = f"clickhouse://127.0.0.1:{port}/default"
    with _data_folder() as (folder, _):
        serve = [sys.executable, Path(__file__).with_name("clickhouse_server.py"), folder / "data", port]
        with running(serve, folder, partial(_execute, url, "SELECT 1"), env=os.environ | {"TZ": "UTC"}):
            yield url


def for_clickhouse(create):
    """A CREATE TABLE of standard SQL, with its NULLs and without its keys. Any other statement stays as it is."""
    if not create.lstrip().startswith("CREATE TABLE"):
        return create
    create = re.sub(r",\s*(PRIMARY KEY \(.*?\)|FOREIGN KEY \(.*?\) REFERENCES \w+ \(.*?\))", "", create)
    create = re.sub(r"CHECK (\(.*?\))", r", CONSTRAINT held CHECK ifNull(\1, 1)", create)
    create = re.sub(r"\bDATE\b", "Date32", create.replace("PRIMARY KEY", "NOT NULL"))
    nullable = re.sub(r"\b(INT|INTEGER|BIGINT|Date32|(VARCHAR|DECIMAL)\([\d,]+\))(?=\s*[,)])", r"Nullable(\1)", create)
    return f"{nullable} ENGINE = MergeTree ORDER BY tuple()"


def on_clickhouse(url, *statements):
    """The rows of the last one, through the driver alone."""
    import clickhouse_connect

    client = clickhouse_connect.get_client(dsn=url, autogenerate_session_id=False, settings={"mutations_sync": 2})
    for statement in statements:
        is_query = statement.lstrip().upper().startswith(("SELECT", "WITH"))
        rows = client.query(statement).result_rows if is_query else client.command(statement) and []
    return rows or []


def _ordinary_account(root_url):
    """It owns the tests' databases and has no privilege on the server, like the account that a user would be given."""
    _execute(root_url, "CREATE USER tester@'127.0.0.1'")
    _execute(root_url, "GRANT ALL ON `test%%`.* TO tester@'127.0.0.1'")
    _execute(root_url, "CREATE DATABASE test")
    return root_url.replace("root@", "tester@").removesuffix("mysql") + "test"


def program(name, *folders):
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if not found:
        _missing(name)
    return Path(found)


def _missing(name):
    """Skips the test, except in CI, where a skip would hide a gap."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def reserved_port():
    """For a server that comes and goes: nobody else is given its port meanwhile."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@contextmanager
def running(command, folder, ready, *, stop=signal.SIGKILL, seconds=60, **options):
    """Runs a server and its children for the length of the block. `ready` raises until it answers."""
    log = folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            list(map(str, command)), cwd=folder, stdout=output, stderr=output, start_new_session=True, **options
        )
    try:
        deadline = time.monotonic() + seconds
        while True:
            try:
                ready()
                break
            except Exception as error:
                if process.poll() is not None or time.monotonic() > deadline:
                    pytest.fail(f"{command[0]} did not start: {error}\n{log.read_text()[-3000:]}")
                time.sleep(0.1)
        yield
    finally:
        if process.poll() is None:
            os.killpg(process.pid, stop)
        process.wait()


@contextmanager
def _data_folder():
    """The servers refuse to run as root, and pytest's own folders are closed to other users."""
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="counterfoil-", ignore_cleanup_errors=True) as folder:
        if user:
            shutil.chown(folder, user)
        yield Path(folder), user


def _fresh_database(server):
    name = f"test_{uuid4().hex}"
    _execute(server, f"CREATE DATABASE {name}")
    return f"{server.rpartition('/')[0]}/{name}"


def _execute(url, statement):
    if url.startswith("clickhouse"):
        on_clickhouse(url, statement)
        return
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(statement)
