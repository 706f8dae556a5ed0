"""The home's `files/`: Parquet files named by their hash, which never change, and work in progress."""

import errno
import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from counterfoil.errors import Unavailable
from counterfoil.home import Home
from counterfoil.platform.files.reading import parquet_path

GRACE_SECONDS = 3_600
"""Longer than a reading, and than a query that began before its table was replaced."""


@contextmanager
def scratch(home: Home) -> Iterator[Path]:
    """On the same disk as the finished files, so that one of them appears whole or not at all."""
    try:
        home.files.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix="incoming-", dir=home.files) as folder:
            yield Path(folder)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EROFS):
            raise
        message = f"cannot write to the home's files/ ({error.strerror}); ask the operator to make room"
        raise Unavailable("files_unwritable", message) from None


def keep(home: Home, path: Path) -> str:
    """Its hash, once it is durable under that name. Unless it is settled or used, it is swept."""
    with path.open("rb") as file:
        sha256 = hashlib.file_digest(file, "sha256").hexdigest()
        os.fsync(file.fileno())
    _unsettled(home, sha256).mkdir(exist_ok=True)
    os.utime(_unsettled(home, sha256))
    path.replace(parquet_path(home, sha256))
    folder = os.open(home.files, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
    return sha256


def settle(home: Home, hashes: Iterable[str]) -> None:
    for sha256 in hashes:
        with suppress(FileNotFoundError):
            _unsettled(home, sha256).rmdir()


def start_grace(home: Home, sha256: str) -> None:
    with suppress(FileNotFoundError):
        os.utime(parquet_path(home, sha256))


def sweep(home: Home, retired: Collection[str], current: Collection[str]) -> None:
    """Delete retired files, those that were never used and what a crash left, once they are past their grace.

    Any other file of which the store knows nothing stays: the store may be the wrong one, or an older copy.
    """

    def is_stale(*paths: Path) -> bool:
        return all(time.time() - path.lstat().st_mtime > GRACE_SECONDS for path in paths)

    with suppress(FileNotFoundError):  # Another machine is sweeping too.
        for path in home.files.glob("*.parquet"):
            is_abandoned = path.stem not in current and _unsettled(home, path.stem).exists()
            if (path.stem in retired or is_abandoned) and is_stale(path):
                path.unlink()
        for path in home.files.glob("incoming-*"):
            if is_stale(path, *path.iterdir()):
                shutil.rmtree(path)


def _unsettled(home: Home, sha256: str) -> Path:
    """An empty folder that marks a file whose upload has not been committed."""
    return home.files / f"incoming-{sha256}"
