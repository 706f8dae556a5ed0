"""Bytes to text, for every file that a person supplies."""

import chardet

from counterfoil.errors import Invalid


def decode(data: bytes, encoding: str | None = None) -> str:
    encoding = encoding or detect_encoding(data)
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except (UnicodeDecodeError, LookupError) as error:
        raise Invalid("unreadable_text", f"cannot read this as {encoding} ({error}); name its encoding") from None


def detect_encoding(data: bytes) -> str:
    if encoding := chardet.detect(data, max_bytes=max(len(data), 1))["encoding"]:
        return encoding
    raise Invalid("unreadable_text", "this is binary data, not text; if it is compressed, unpack it first")
