"""Bytes to text, for every file that a person supplies."""

import codecs

import chardet

from counterfoil.errors import Invalid

SAVE_AS_UTF8 = "save it as UTF-8"
"""The advice for a file whose encoding cannot be named, such as the configuration."""
NAME_THE_ENCODING = f"{SAVE_AS_UTF8}, or set `encoding` (--encoding on the command line), such as gbk or cp1252"

ASCII = bytes(range(128))

# Nearly every wrong guess scores under this. A sentence of Chinese scores over it, and Unicode over 0.8.
_LEAST_CONFIDENCE = 0.1
# Related encodings, such as Windows-1250 and ISO-8859-2, score alike and differ in a few letters.
_TIE = 0.99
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
        guesses = chardet.detect_all(data, ignore_threshold=True, max_bytes=len(data), exclude_encodings=_NEVER_GUESSED)
        guess = guesses[0]
        if not (named := guess["encoding"]):
            raise Invalid("unreadable_text", f"{name} looks like binary data; unpack it if it is compressed, {advice}")
        rivals = (each["encoding"] for each in guesses[1:] if each["confidence"] >= _TIE * guess["confidence"])
        is_weak = guess["confidence"] < _LEAST_CONFIDENCE or _rests_on_one_letter(data, named)
        if is_weak or any(_reads_otherwise(data, each, named) for each in rivals):
            raise Invalid("unreadable_text", f"{name} is not UTF-8, and its encoding cannot be told for sure; {advice}")
    try:
        "".encode(named := named or "utf-8")
    except (LookupError, ValueError):
        raise Invalid("unknown_encoding", f'"{named}" is not an encoding; try utf-8, gbk, utf-16 or cp1252') from None
    encoding = codecs.lookup(named).name
    return "utf-8" if encoding in ("ascii", "utf-8-sig") else encoding


def _rests_on_one_letter(data: bytes, encoding: str) -> bool:
    """The byte of the French word à is a Russian word too."""
    return not encoding.lower().startswith("utf") and len(set(data.translate(None, ASCII))) == 1


def _reads_otherwise(data: bytes, rival: str | None, encoding: str) -> bool:
    try:
        return rival is not None and data.decode(rival) != data.decode(encoding, "replace")
    except UnicodeError:
        return False
