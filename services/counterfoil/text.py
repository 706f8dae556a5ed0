"""Bytes to text, for every file that a person supplies."""

import codecs

import chardet

from counterfoil.errors import Invalid

SAVE_AS_UTF8 = "save it as UTF-8"
"""The advice for a file whose encoding cannot be named, such as the configuration."""
NAME_THE_ENCODING = f"{SAVE_AS_UTF8}, or set `encoding` (--encoding on the command line), such as gbk or cp1252"

# Nearly every wrong guess scores under this. A sentence of Chinese scores over it, and Unicode over 0.8.
_LEAST_CONFIDENCE = 0.1
# These two are written in plain ASCII, so ordinary text can pass for them.
_NEVER_GUESSED = "utf-7", "hz"


def decode(data: bytes, encoding: str | None = None, *, name: str = "the file", advice: str = NAME_THE_ENCODING) -> str:
    """The text, without a byte-order mark. A refusal calls the file `name`."""
    encoding = choose_encoding(data, encoding, name=name, advice=advice)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise Invalid("unreadable_text", f"not all of {name} is {encoding}; {advice}") from None


def choose_encoding(data: bytes, named: str | None, *, name: str = "the file", advice: str = NAME_THE_ENCODING) -> str:
    """Python's name for the encoding that was named, or else for the one that is detected with confidence."""
    if not named and data:
        guess = chardet.detect(data, max_bytes=len(data), exclude_encodings=_NEVER_GUESSED)
        if not (named := guess["encoding"]):
            raise Invalid("unreadable_text", f"{name} looks like binary data; unpack it if it is compressed, {advice}")
        if guess["confidence"] < _LEAST_CONFIDENCE:
            raise Invalid("unreadable_text", f"{name} is not UTF-8, and its encoding cannot be told for sure; {advice}")
    try:
        "".encode(named := named or "utf-8")
    except (LookupError, ValueError):
        raise Invalid("unknown_encoding", f'"{named}" is not an encoding; try utf-8, gbk, utf-16 or cp1252') from None
    encoding = codecs.lookup(named).name
    return "utf-8" if encoding in ("ascii", "utf-8-sig") else encoding
