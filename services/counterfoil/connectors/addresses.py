"""A source's URL: what it points at, and errors without the secrets in it. SQLAlchemy loads on first use."""

import re
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from counterfoil.sql.dialects import Dialect

if TYPE_CHECKING:
    from sqlalchemy import URL

WRITABLE: dict[Dialect, tuple[str, ...]] = {
    "duckdb": ("duckdb",),
    "mysql": ("mysql", "mariadb"),
    "postgres": ("postgresql", "postgres"),
    "sqlite": ("sqlite",),
}
"""The dialects that can be written, each with the schemes of its URLs."""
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
    """Of an engine that Counterfoil runs SQL on itself."""
    if dialect not in WRITABLE:
        raise ValueError(f"only {', '.join(WRITABLE)} can be written directly; publish {dialect} to another scheduler")
    address = parse_address(url, setting)
    if address.get_backend_name() not in WRITABLE[dialect]:
        raise ValueError(f"the SQL was checked as {dialect}, so {setting} must start with {WRITABLE[dialect][0]}://")
    return address


def for_libpq(url: "URL") -> str:
    """As keywords and values, because SQLAlchemy and libpq escape a URL in different ways."""
    from psycopg.conninfo import make_conninfo
    from sqlalchemy.dialects.postgresql.psycopg import dialect

    _, keywords = dialect().create_connect_args(url)  # type: ignore[no-untyped-call]
    return make_conninfo(**keywords)


def existing_file(url: "URL") -> Path:
    """Both embedded engines would create a missing file, and a mistyped path would then load an empty database."""
    path = Path((url.database or "").removeprefix("file:")).resolve()
    if not path.is_file():
        raise FileNotFoundError(f"there is no database file at {path}")
    return path


def describe(error: Exception, url: "URL") -> str:
    """Only the first line, because later ones quote rows and SQL."""
    error = getattr(error, "orig", None) or error
    text = error.args[-1] if url.get_backend_name() in WRITABLE["mysql"] and error.args else error
    # Any option may hold a secret, but hiding one as short as a timeout would garble the message.
    options = [(name, value) for name, values in url.normalized_query.items() for value in values]
    options += re.findall(r";(\w+)=([^;]*)", url.database or "")  # Spark's
    hidden = [value for name, value in options if len(value) >= 8 or re.search("(?i)pass|pwd|secret|token|key", name)]
    message = str(text)
    for secret in sorted(filter(None, [url.password, *hidden]), key=len, reverse=True):
        message = message.replace(secret, "***").replace(quote(secret, safe=""), "***")
    return message.strip().partition("\n")[0][:500].rstrip(".") or type(error).__name__
