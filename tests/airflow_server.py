"""A real Airflow 3 on loopback, from the environment that `make test-airflow` installs."""

import json
import os
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import httpx2
import pytest

from counterfoil.connectors.schedulers.airflow.scheduler import AirflowScheduler, AirflowSettings
from tests.servers import free_port, program, running

USER, PASSWORD = "counterfoil", "a-test-password"


@dataclass
class Airflow:
    url: str
    dags: Path
    start: Callable[[str], None]
    kill: Callable[[str], None]
    """Ends `scheduler`, `dag-processor` or `api-server` with its workers, as a crash would."""

    def scheduler(self, **connections):
        return AirflowScheduler(AirflowSettings(self.url, self.dags, USER, PASSWORD, connections, 120))

    def entry(self, **connections):
        """For counterfoil.yaml."""
        login = {"username": USER, "password": PASSWORD}
        return {"kind": "airflow", "url": self.url, "dags_folder": str(self.dags), **login, "connections": connections}

    def call(self, method, path, body=None):
        """As someone who works in Airflow itself."""
        login = httpx2.post(f"{self.url}/auth/token", json={"username": USER, "password": PASSWORD}, timeout=60)
        headers = {"Authorization": f"Bearer {login.json()['access_token']}"}
        response = httpx2.request(method, f"{self.url}/api/v2/{path}", json=body, headers=headers, timeout=60)
        return response.raise_for_status().json()

    def connect(self, postgres_url, name=None):
        """Returns the id of a new connection."""
        import sqlalchemy

        url = sqlalchemy.make_url(postgres_url)
        address = {"host": url.host, "port": url.port, "login": url.username, "schema": url.database}
        self.call("POST", "connections", {"connection_id": name or url.database, "conn_type": "postgres", **address})
        return name or url.database


@pytest.fixture(scope="session")
def airflow(tmp_path_factory):
    command = program("airflow")
    home, port = tmp_path_factory.mktemp("airflow"), free_port()
    url = f"http://127.0.0.1:{port}"
    (home / "dags").mkdir()
    (home / "simple_auth_manager_passwords.json.generated").write_text(json.dumps({USER: PASSWORD}))
    settings = {
        "API__HOST": "127.0.0.1",
        "API__PORT": port,
        "API__BASE_URL": url,
        "API__WORKERS": 1,
        "CORE__EXECUTION_API_SERVER_URL": f"{url}/execution/",
        "CORE__LOAD_EXAMPLES": False,
        "CORE__PARALLELISM": 2,
        "CORE__SIMPLE_AUTH_MANAGER_USERS": f"{USER}:op",
        "CORE__MIN_SERIALIZED_DAG_UPDATE_INTERVAL": 4,
        "SCHEDULER__ORPHANED_TASKS_CHECK_INTERVAL": 5,
        "DAG_PROCESSOR__REFRESH_INTERVAL": 2,
        "DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": 60,
        "DAG_PROCESSOR__PARSING_PROCESSES": 1,
    }
    # The developer's own settings could point this Airflow at a real database.
    env = {name: value for name, value in os.environ.items() if not name.startswith("AIRFLOW")}
    env |= {"AIRFLOW_HOME": str(home)} | {f"AIRFLOW__{key}": str(value) for key, value in settings.items()}
    subprocess.run([command, "db", "migrate"], env=env, check=True, capture_output=True)

    def healthy():
        health = httpx2.get(f"{url}/api/v2/monitor/health").json()
        assert health["scheduler"]["status"] == health["dag_processor"]["status"] == "healthy"

    # `airflow standalone` would listen on every interface.
    parts = {name: ExitStack() for name in ("scheduler", "dag-processor", "api-server")}

    def start(name):
        (folder := home / name).mkdir(exist_ok=True)
        arguments = [command, name, *["--skip-serve-logs"] * (name == "scheduler")]
        ready = healthy if name == "api-server" else dict
        parts[name].enter_context(running(arguments, folder, ready, seconds=240, env=env))

    with ExitStack() as stack:
        for name, part in parts.items():
            stack.enter_context(part)
            start(name)
        yield Airflow(url, home / "dags", start, lambda name: parts[name].close())
