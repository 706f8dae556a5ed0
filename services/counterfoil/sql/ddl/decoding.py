"""The text of a dump, whose rows may hold bytes that are not text."""

import re

from counterfoil.errors import Invalid
from counterfoil.text import NAME_THE_ENCODING, choose_encoding

# mysqldump writes BINARY and BLOB values as raw bytes, and escapes their line ends.
_ROWS = re.compile(rb"^(?:(?:INSERT|REPLACE) [^\n]*+|\([^\n]*\)[,;]\r?$)", re.M)
_UNDECODED = re.compile("[\udc80-\udcff]")


def decode_dump(data: bytes, encoding: str | None = None, *, name: str = "the dump") -> str:
    """The encoding is that of the definitions. Bytes that do not fit it are kept, for `require_decoded` to judge."""
    encoding = choose_encoding(b"" if encoding else _ROWS.sub(b"", data), encoding, name=name)
    try:
        return data.decode(encoding, "surrogateescape").removeprefix("\ufeff")
    except UnicodeError:
        raise Invalid("unreadable_text", f"not all of {name} is {encoding}; {NAME_THE_ENCODING}") from None


def require_decoded(statement: str, line: int) -> None:
    """A garbled name or comment must never become trusted."""
    if found := _UNDECODED.search(statement):
        line += statement.count("\n", 0, found.start())
        cause = f"line {line} of the dump is not in the encoding that it was read in"
        raise Invalid("unreadable_text", f"{cause}; {NAME_THE_ENCODING}")
