"""Real bubblewrap, against files and a loopback server that each test sets up. Every overshoot is bounded."""

import os
import socket
import textwrap
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path

import pytest

from counterfoil.connectors.results.rows import Rows
from counterfoil.connectors.sandbox import python, walls
from counterfoil.connectors.sandbox.python import PythonJob, SandboxLimits, run, unavailable_reason
from counterfoil.errors import Unavailable
from tests.sandbox import needs_sandbox

pytestmark = needs_sandbox


def python_run(code, tables=None, **limits):
    return run(PythonJob(textwrap.dedent(code), tables=tables or {}), SandboxLimits(**limits))


def test_rows_keep_their_types_on_the_way_in_and_out():
    at = datetime(2024, 3, 1, 8, 30, tzinfo=UTC)
    given = [(date(2024, 3, 1), at, 2**60 + 1, Decimal("1.25"), "华东", True), (None,) * 6]
    columns = "day", "at", "id", "amount", "region", "paid"
    code = "print(*(kind.kind for kind in orders.dtypes)); result = orders.assign(part=[np.inf, 0.5])"

    outcome = python_run(code, {"orders": Rows.of(columns, given)})

    assert outcome.printed == "M M i f O b"
    assert outcome.rows.types == ("date", "timestamptz", "integer", "float", "text", "boolean", "float")
    assert outcome.rows.values() == [(*given[0], None), (*given[1], 0.5)]


def test_times_on_both_sides_of_a_change_of_the_clocks_stay_on_their_days():
    written = "2024-03-31T00:30+01:00", "2024-03-31T23:30+02:00", "2024-04-01T00:30+02:00"
    times = [*map(datetime.fromisoformat, written), None]
    tables = {"t": Rows.of(["at"], zip(times))}

    outcome = python_run("result = t.assign(day=t['at'].dt.date)", tables)

    assert outcome.rows.values() == [(at, at and at.date()) for at in times]


def test_a_number_that_a_float_would_change_keeps_its_digits():
    ids = [Decimal("12345678901234567891"), Decimal("12345678901234567892"), Decimal(7)]
    tables = {"t": Rows.of(["id", "wide"], zip(ids, [2**63 + 1, 2**63 + 2, None], strict=True))}

    assert python_run("result = t", tables).rows.rows == (
        ("12345678901234567891", 2**63 + 1),
        ("12345678901234567892", 2**63 + 2),
        ("7", None),
    )
    assert python_run("result = t.id.sum()", tables).value == "24691357802469135790"


def test_group_keys_become_columns():
    orders = Rows.of(["region", "amount"], [("a", 1), ("b", 2), ("a", 4)])

    rows = python_run("result = orders.groupby('region').agg({'amount': ['sum', 'max']})", {"orders": orders}).rows

    assert (rows.columns, rows.rows) == (("region", "amount_sum", "amount_max"), (("a", 5, 4), ("b", 2, 2)))


def test_an_error_names_its_line_and_keeps_its_message_apart():
    fault = python_run("x = 1\nraise type('Secret', (KeyError,), {})('secret')").fault

    assert fault.cause == "Python raised KeyError at line 2"
    assert "Secret: 'secret'" in fault.traceback
    assert python_run("x = 1\nx +").fault.cause == "Python raised SyntaxError at line 2"


def test_no_host_file_can_be_read_or_written(tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("secret")
    secret.chmod(0o666)

    assert "FileNotFoundError" in python_run(f"open({str(secret)!r}).read()").fault.cause
    assert "FileNotFoundError" in python_run(f"open({str(secret)!r}, 'w').write('x')").fault.cause
    assert "FileNotFoundError" in python_run(f"import os; os.symlink({str(secret)!r}, 'x'); open('x')").fault.cause
    assert "FileNotFoundError" in python_run(f"open({__file__!r})").fault.cause
    assert secret.read_text() == "secret"


def test_only_its_own_scratch_folder_is_writable_and_nothing_lasts():
    code = """
        import os
        mounts = [line.split() for line in open('/proc/mounts')]
        result = [os.listdir('/tmp'), [place for _, place, kind, options, *_ in mounts
                                       if options.startswith('rw') and not place.startswith(('/dev/', '/proc'))]]
        open('/tmp/left', 'w').close()
    """
    first, second = python_run(code).value, python_run(code).value

    assert first == second
    assert "left" not in second[0]
    assert second[1] == ["/tmp"]


def test_the_environment_and_other_processes_are_not_there(monkeypatch):
    monkeypatch.setenv("WAREHOUSE_PASSWORD", "secret")
    code = "import os; result = [list(os.environ), [p for p in os.listdir('/proc') if p.isdigit()]]"

    names, processes = python_run(code).value

    assert set(names) <= {*walls.ENVIRONMENT, "PWD", "LC_CTYPE"}
    assert sorted(processes) == ["1", "2"]


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_a_server_on_loopback_cannot_be_reached(kind):
    with socket.socket(type=getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0))
        server.setblocking(False)
        if kind == "SOCK_STREAM":
            server.listen()
        code = f"""
            import socket
            client = socket.socket(type=socket.{kind})
            client.settimeout(2)
            client.connect({server.getsockname()})
            client.send(b'x')
            client.recv(1)
        """

        assert "ConnectionRefusedError" in python_run(code).fault.cause
        with pytest.raises(BlockingIOError):
            server.accept() if kind == "SOCK_STREAM" else server.recv(1)


def test_processes_stop_at_the_limit():
    code = """
        import os, time
        for started in range(1, 13):
            if os.fork() == 0:
                time.sleep(20)
                os._exit(0)
            print(started)
    """
    outcome = python_run(code, processes=4, seconds=10)

    assert "BlockingIOError" in outcome.fault.cause
    assert outcome.printed.split() == ["1", "2", "3"]


def test_memory_stops_at_the_limit_which_the_code_cannot_raise():
    raising = "import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))"

    assert python_run("result = len(bytearray(50 << 20))", memory_megabytes=200).value == 50 << 20
    assert (
        "MemoryError at line 1; the limit is 200 MB"
        in python_run("bytearray(300 << 20)", memory_megabytes=200).fault.cause
    )
    assert "ValueError" in python_run(raising, memory_megabytes=200).fault.cause
    assert "PermissionError" in python_run("import os; os.memfd_create('uncounted')").fault.cause
    assert "No space" in python_run("open('x', 'wb').write(bytes(3 << 20))", scratch_megabytes=1).fault.traceback


def test_time_and_output_stop_at_their_limits():
    flood = python_run("for _ in range(3000): print('x' * 1000)", output_megabytes=1)

    assert "limit of 0.3 seconds" in python_run("import time; time.sleep(20)", seconds=0.3).fault.cause
    assert "limit of 1 MB of output" in flood.fault.cause
    assert len(flood.printed) < python.MOST_PRINTED + 100
    assert "without an answer" in python_run("import os; os._exit(0)").fault.cause


def test_the_code_never_runs_as_root():
    code = "import os; result = [os.getuid(), open('/proc/self/status').read()]"

    user, status = python_run(code).value

    assert user == (os.geteuid() or int(walls.NOBODY))
    assert "CapEff:\t0000000000000000" in status
    assert "NoNewPrivs:\t1" in status


def test_without_a_working_bubblewrap_it_is_off_and_says_why(tmp_path, monkeypatch):
    python._try_once.cache_clear()
    path = os.environ["PATH"]
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(Unavailable, match="install the system package bubblewrap"):
        python_run("result = 1")

    refusing = Path(tmp_path, "bwrap")
    refusing.write_text("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n")
    refusing.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{path}")
    assert "uid map: Permission denied" in unavailable_reason()

    refusing.unlink()
    assert unavailable_reason() is None
