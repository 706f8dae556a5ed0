"""A backup is a ZIP file: a manifest, the store's tables as one SQLite file, and the home's own folders."""

import os
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import ValidationError

from counterfoil.errors import Invalid
from counterfoil.home import Home
from counterfoil.platform.models import View

MANIFEST = "manifest.json"
STORE = "store.db"
FOLDERS = "contracts", "skills"
"""Named one by one, so that counterfoil.yaml, tokens and whatever else lies in a home stay out."""


class Manifest(View):
    format: Literal["counterfoil-backup-1"]
    release: str
    taken_at: datetime
    rows: int
    files: int


def files_in(folder: Path) -> Iterator[Path]:
    """Relative to it. Uploads in progress are left out, and linked folders are followed as the service follows them."""
    yield from (path.relative_to(folder) for path in sorted(Home(folder).files.glob("*.parquet")))
    for name in FOLDERS:
        for parent, _, names in os.walk(folder / name, followlinks=True):
            paths = (Path(parent, each) for each in sorted(names))
            yield from (path.relative_to(folder) for path in paths if path.is_file())


def write_archive(path: Path, manifest: Manifest, store: Path, home: Path, files: list[Path]) -> None:
    path.touch(mode=0o600)
    with path.open("wb") as output:
        with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, manifest.model_dump_json(indent=2))
            archive.write(store, STORE)
            for file in files:
                with suppress(FileNotFoundError):  # An upload that was replaced an hour ago has just been swept.
                    archive.write(home / file, file, zipfile.ZIP_STORED if file.suffix == ".parquet" else None)
        output.flush()
        os.fsync(output.fileno())


def unpack_archive(path: Path, folder: Path) -> Manifest:
    """Each member's checksum is verified as it is read."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = Manifest.model_validate_json(archive.read(MANIFEST))
            archive.getinfo(STORE)
            if (size := sum(member.file_size for member in archive.infolist())) > shutil.disk_usage(folder).free:
                raise Invalid("no_room", f"unpacking {path} takes {size >> 20:,} MiB; make room in {folder.parent}")
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValidationError):
        message = f"{path} is damaged, or is not a backup that this release reads; nothing was restored"
        raise Invalid("invalid_backup", message) from None
    return manifest
