"""Which HTTP requests only read, and which answers leave a change in doubt. The browser goes by the same rules."""

import re
from collections.abc import Iterable
from urllib.parse import unquote_plus

from counterfoil.connectors.toolsets.toolset import Lost

OVERRIDING_HEADER = r"(.*[-_])?method[-_]override|x[-_]http[-_]method"
_OVERRIDING_KEY = re.compile(r" *[_.]method[=\[]", re.IGNORECASE)
"""PHP reads a dot in a name as an underscore, and WordPress obeys this key even on a GET."""


def only_reads(method: str, query: str, headers: Iterable[str] = ()) -> bool:
    is_overridden = overrides_method(query) or any(re.fullmatch(OVERRIDING_HEADER, name) for name in headers)
    return method in ("GET", "HEAD") and not is_overridden


def overrides_method(query: str) -> bool:
    return any(_OVERRIDING_KEY.match(unquote_plus(pair)) for pair in re.split("[&;]", query))


def require_outcome(status: int) -> None:
    """Raises unless the status tells whether a change was made. FastAPI, for one, answers 307 after making it."""
    if status in (502, 504):
        raise Lost(f"a gateway answered HTTP {status} in the service's place")
    if status == 307:
        raise Lost("it answered HTTP 307, a redirect that would send the request again, which was not followed")
