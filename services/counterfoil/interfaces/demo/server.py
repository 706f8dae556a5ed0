"""A fresh home with a server on it, for the demo to play in."""

import shlex
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property

import yaml
from rich.rule import Rule

from counterfoil.bootstrap import Platform
from counterfoil.errors import Conflict
from counterfoil.harness.protocols import Model
from counterfoil.home import Home
from counterfoil.interfaces.api.server import Server
from counterfoil.interfaces.cli.output import show, styled
from counterfoil.interfaces.client import Client
from counterfoil.platform.access.models import NewToken
from counterfoil.platform.access.roles import Role
from counterfoil.platform.config import ConfigFile
from counterfoil.platform.logs import configure_logs
from counterfoil.text import decode

SOURCE = "shop"
WAREHOUSE = "warehouse.duckdb"
MARKER = "made-by-the-demo"


@dataclass(frozen=True)
class DemoServer:
    platform: Platform
    url: str
    model: str | None
    """This is the configured model's name, or None when the replies are recorded."""

    @cached_property
    def author(self) -> Client:
        return self.user("author")

    def user(self, role: Role) -> Client:
        """Return the client of a user who is named after their role."""
        return Client(self.url, self.platform.accounts.issue_token(None, NewToken(user=role, role=role)).token)

    def introduce_model(self) -> None:
        recorded = "No model is configured, so its replies are recorded. Everything that they pass through is real."
        show(f"The model is {self.model}." if self.model else styled(recorded, "yellow"))


def fresh_home(own: Home) -> Home:
    """Make a home with the user's models, and none of their sources, schedulers or store."""
    home = Home(own.path / "demo")
    if home.path.exists() and not (home.path / MARKER).exists():
        raise Conflict("not_the_demos", f"{home.path} exists and the demo did not make it; move it away")
    ConfigFile(own)()  # A fault in it is reported under the name of the user's own file.
    models = (yaml.safe_load(decode(own.config.read_bytes())) or {}).get("models") if own.config.exists() else None
    shutil.rmtree(home.path, ignore_errors=True)
    own.create()
    home.create()
    (home.path / MARKER).write_text("The next `counterfoil demo` replaces this folder.\n")
    url = f"duckdb:///{WAREHOUSE}"
    source = {"dialect": "duckdb", "url": url, "write_url": url, "rows_to_models": True}
    config = {"models": models or {}, "sources": {SOURCE: source}}
    home.config.write_text(yaml.safe_dump(config))
    return home


@contextmanager
def serving_demo(home: Home, recorded_model: Model, *, keep_serving: bool) -> Iterator[DemoServer]:
    """The recorded model replies only if no model is configured."""
    configured = ConfigFile(home)().models.get("default")
    with (home.path / "server.log").open("w", encoding="utf-8") as log:
        configure_logs(log)
        platform = Platform(home, None if configured else lambda _: recorded_model)
        server = Server(platform)
        with server.in_background():
            demo = DemoServer(platform, server.url, configured.model if configured else None)
            with demo.author:
                yield demo
                show(f"\nAll of this is kept in {home.path}")
                if keep_serving:
                    _serve_on(demo)


def show_heading(title: str) -> None:
    show("")
    show(Rule(title, align="left", style="dim"))


def _serve_on(demo: DemoServer) -> None:
    show(f"For the command line: export COUNTERFOIL_HOME={shlex.quote(str(demo.platform.home.path))}")
    show("The server runs until Ctrl-C. This link signs you in to the workbench, once:\n")
    show(f"  {demo.author.access.sign_in_link()}")
    with suppress(KeyboardInterrupt):
        threading.Event().wait()
