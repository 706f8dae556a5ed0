"""The text of a file that may be too large to hold."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from counterfoil.errors import Invalid
from counterfoil.text import ASCII, NAME_THE_ENCODING, choose_encoding

_BLOCK = 2**18


def encoding_of(path: Path, named: str | None) -> str:
    if named:
        return choose_encoding(b"", named)
    sample = _telling_bytes(path)
    encoding = choose_encoding(sample, None)
    # Unicode that was guessed wrongly fails to decode. An older encoding would give other letters instead.
    return encoding if encoding.startswith("utf") else choose_encoding(_with_each_byte(sample, path), None)


@contextmanager
def opened(path: Path, encoding: str) -> Iterator[TextIO]:
    """Past any byte-order mark, with line ends as they are."""
    try:
        with path.open(encoding=encoding, newline="") as file:
            if file.read(1) != "\ufeff":
                file.seek(0)
            yield file
    except UnicodeError:
        raise Invalid("unreadable_text", f"not all of the file is {encoding}; {NAME_THE_ENCODING}") from None


def _telling_bytes(path: Path) -> bytes:
    """The first lines that are not plain ASCII, which may come a million rows in."""
    with path.open("rb") as file:
        block = file.read(_BLOCK)
        if b"\0" in block:
            return block
        block += file.readline(_BLOCK)
        while block.isascii() and (following := file.read(_BLOCK)):
            block = following + file.readline(_BLOCK)
    return b"".join(line for line in block.splitlines(keepends=True) if not line.isascii()) or block[:1024]


def _with_each_byte(sample: bytes, path: Path) -> bytes:
    """The sample, and a line for each byte of the file that it lacks, such as the only euro sign."""
    seen = ASCII + bytes(set(sample))
    with path.open("rb") as file:
        while block := file.read(_BLOCK) + file.readline(_BLOCK):
            while unseen := block.translate(None, seen):
                line = next(line for line in block.splitlines(keepends=True) if unseen[0] in line)
                sample += line
                seen += bytes(set(line))
    return sample
