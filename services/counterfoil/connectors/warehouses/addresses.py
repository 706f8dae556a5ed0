"""A source's URL: what it points at, and errors without the secrets in it. SQLAlchemy loads on first use."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from counterfoil.connectors.warehouses.errors import ConnectionFailed, WarehouseError
from counterfoil.connectors.warehouses.registry import BY_DIALECT, BY_SCHEME, WRITABLE
from counterfoil.sql.dialects import Dialect

if TYPE_CHECKING:
    from sqlalchemy import URL

_SEVERAL_HOSTS = re.compile(r"(?P<start>postgres[\w+]*://([^@/]*@)?)(?P<hosts>[^@/?]*,[^@/?]*)(?P<rest>([/?][^@]*)?)")


def parse_address(url: str, setting: str) -> "URL":
    """Raises ValueError, naming the setting and never the URL."""
    import sqlalchemy

    try:
        address = sqlalchemy.make_url(_with_hosts_as_options(url))
    except (sqlalchemy.exc.ArgumentError, ValueError):
        raise ValueError(f"{setting} is not a SQLAlchemy URL, such as postgresql://user@host/database") from None
    if "@" in (address.host or ""):
        raise ValueError(f"{setting} has a second @; write one in a password as %40")
    return address


def _with_hosts_as_options(url: str) -> str:
    """libpq lists several servers as `host:port,host:port`, which SQLAlchemy reads only among the options."""
    if not (parts := _SEVERAL_HOSTS.fullmatch(url)):
        return url
    servers = [urlsplit(f"//{server}") for server in parts["hosts"].split(",")]
    hosts = ",".join(server.hostname or "" for server in servers)
    ports = ",".join(str(server.port or 5432) for server in servers)
    return f"{parts['start']}{parts['rest']}{'&' if '?' in parts['rest'] else '?'}host={hosts}&port={ports}"


def address_of(url: str, dialect: Dialect, setting: str = "write_url") -> "URL":
    """Parses the URL of a warehouse on which Counterfoil runs SQL itself. Raises ValueError."""
    if dialect not in WRITABLE:
        raise ValueError(f"only {', '.join(WRITABLE)} can be written directly; publish {dialect} to another scheduler")
    address = parse_address(url, setting)
    schemes = BY_DIALECT[dialect].schemes
    if address.get_backend_name() not in schemes:
        raise ValueError(f"the SQL was checked as {dialect}, so {setting} must start with {schemes[0]}://")
    return address


def existing_file(url: "URL") -> Path:
    """Both embedded engines would create a missing file, and a mistyped path would then load an empty database."""
    path = Path((url.database or "").removeprefix("file:")).resolve()
    if not path.is_file():
        raise FileNotFoundError(f"there is no database file at {path}")
    return path


@contextmanager
def driver_errors(url: "URL") -> Iterator[None]:
    """Turns whatever a driver raises into `ConnectionFailed`. Drivers share no base class."""
    try:
        yield
    except WarehouseError:
        raise
    except Exception as error:
        raise ConnectionFailed(describe(error, url)) from None


def describe(error: Exception, url: "URL") -> str:
    """Gives an error's first line, without the URL's secrets. Later lines may quote rows and SQL."""
    error = getattr(error, "orig", None) or error
    warehouse = BY_SCHEME.get(url.get_backend_name())
    message = warehouse.error_text(error) if warehouse else str(error)
    # Any option may hold a secret, but hiding one as short as a timeout would garble the message.
    options = [(name, value) for name, values in url.normalized_query.items() for value in values]
    options += re.findall(r";(\w+)=([^;]*)", url.database or "")  # Spark writes its options this way.
    hidden = [value for name, value in options if len(value) >= 8 or re.search("(?i)pass|pwd|secret|token|key", name)]
    for secret in sorted(filter(None, [url.password, *hidden]), key=len, reverse=True):
        message = message.replace(secret, "***").replace(quote(secret, safe=""), "***")
    return message.strip().partition("\n")[0][:500].rstrip(".") or type(error).__name__
