"""Unpack a home that a release made, ready to be opened by today's code."""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path

import psycopg

from counterfoil.home import Home
from tests.seeded import SOURCE
from tests.service import configure

HOMES = Path(__file__).with_name("homes")
ARCHIVES = sorted(path.stem for path in HOMES.glob("*.zip"))


@dataclass
class Released:
    folder: Path
    ids: dict
    tokens: dict

    @property
    def home(self):
        return Home(self.folder / "home")

    @property
    def warehouse(self):
        return self.folder / "zzsecret_warehouse.db"

    @property
    def mart(self):
        return self.folder / "mart.db"

    def configure_sources(self, home):
        url = f"sqlite:///{self.warehouse}"
        configure(home, "sources", SOURCE, {"dialect": "sqlite", "url": url, "write_url": url, "rows_to_models": True})
        configure(home, "sources", "mart", {"dialect": "sqlite", "write_url": f"sqlite:///{self.mart}"})


def unpack(name, folder):
    with zipfile.ZipFile(HOMES / f"{name}.zip") as archive:
        archive.extractall(folder)
    return Released(folder, **json.loads((folder / "site.json").read_text()))


def load_into_postgres(released, url):
    with psycopg.connect(url.replace("+psycopg", "")) as connection:
        connection.execute((released.folder / "store.sql").read_text())
    configure(released.home, "database_url", None, url)
