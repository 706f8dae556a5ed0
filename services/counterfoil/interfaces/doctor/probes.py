"""Each tries one part for real, and says what it found. None changes a warehouse or a scheduler."""

import os
import re
import stat
from importlib.util import find_spec

import sqlalchemy as sa

from counterfoil.bootstrap import Platform, open_store
from counterfoil.connectors.browser.launch import chromium
from counterfoil.connectors.sandbox.python import unavailable_reason
from counterfoil.connectors.warehouses.catalog import read_catalog
from counterfoil.errors import Invalid, Unavailable
from counterfoil.home import Home
from counterfoil.platform.browsing.access import browser_settings
from counterfoil.platform.config import AirflowConfig, Config, ConfigFile, SourceConfig
from counterfoil.platform.config.toolsets import ToolsetConfig

_WRITTEN_SECRET = re.compile(r"^[^#\n]*(\b(api_key|password|token|secret): *[\"']?\w|://[^\s/:]+:[^\s$@]+@)", re.M)


class ProbeWarning(Exception):
    """A feature is switched off or set unwisely, but everything else works."""


def configuration(home: Home) -> str:
    ConfigFile(home)()
    if not home.config.exists():
        return f"there is no {home.config}, so the defaults hold; `counterfoil init` writes one"
    is_open = home.config.stat().st_mode & stat.S_IROTH and home.path.stat().st_mode & stat.S_IXOTH
    if is_open and _WRITTEN_SECRET.search(home.config.read_text("utf-8", "ignore")):
        raise ProbeWarning(f"every user can read the secrets in {home.config}; run chmod 600 on it, or use ${{NAME}}")
    return str(home.config)


def store(home: Home) -> str:
    try:
        with open_store(home).write() as db:
            return f"{db.dialect.name}, migrated and writable"
    except sa.exc.DBAPIError as error:
        raise Unavailable("store", f"{str(error.orig).splitlines()[0]}; check database_url") from None


def agents(home: Home) -> str:
    """Freeze each agent as a command would, which finds any unknown contract, skill, tool or model."""
    platform = Platform(home)
    offers = platform.library().agents
    for name, offer in offers.items():
        try:
            platform.snapshots.of(platform.library(), offer.contract(None), name)
        except Invalid as error:
            raise Invalid(error.code, f"{name}: {error.message}") from None
    return ", ".join(offers)


def source(config: SourceConfig) -> str:
    if writing := config.writing():
        try:
            read_catalog(writing, config.dialect)
        except Unavailable as error:
            raise Unavailable(error.code, f"write_url: {error.message}") from None
    if not (reading := config.reading()):
        return "no url, so it has only imported DDL and uploaded files"
    if not (tables := read_catalog(reading, config.dialect)):
        raise ProbeWarning("it connects, but sees no table; check the database's name, and the account's privileges")
    return f"tables: {len(tables):,}" + ("; write_url connects" if writing else "")


def scheduler(config: Config, name: str) -> str:
    settings = config.schedulers[name]
    if isinstance(settings, AirflowConfig):
        if not os.access(folder := settings.folder, os.W_OK):
            raise Unavailable("dags_folder", f"{folder} is no folder that this user can write to; mend dags_folder")
        settings.connect().require_ready(settings.connections)
    settings.connect().read("counterfoil_doctor")
    return f"{settings.kind} answers"


async def toolset(config: ToolsetConfig) -> str:
    listing = (await config.read()).listing
    found = f"tools: {len(listing.tools):,}"
    if listing.left_out:
        raise ProbeWarning(f"{found}, and {len(listing.left_out):,} left out; `counterfoil toolset show` says why")
    return found


async def web(config: Config) -> str:
    """Starts the browser, and requests nothing of any site."""
    if not config.web.origins:
        return "off, as web.origins lists no site"
    async with chromium(browser_settings(lambda: config)) as browser:
        return f"Chromium {browser.version} starts, and may reach {', '.join(config.web.origins)}"


def sandbox() -> str:
    if reason := unavailable_reason():
        raise ProbeWarning(f"run_python and skills' scripts are off: {reason}")
    return "Python runs in it"


def analysis() -> str:
    if missing := [name for name in ("scipy", "vl_convert") if not find_spec(name)]:
        raise ProbeWarning(
            f'statistics and charts need {" and ".join(missing)}; run `pip install "counterfoil[analysis]"`'
        )
    return "statistics and charts are installed"
