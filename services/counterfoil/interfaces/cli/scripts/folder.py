"""A folder of scripts: which file stands for which artifact."""

import json
import os
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from counterfoil.errors import Invalid
from counterfoil.interfaces.cli.remote import read_bytes
from counterfoil.platform.importing.models import ExportedScript, ImportedFile, ScriptFile
from counterfoil.platform.models import Name, Ordinal, View
from counterfoil.text import SAVE_AS_UTF8, decode

LOCK = "counterfoil.lock"
EXAMPLES = ".examples.yaml"
MAX_FILE_BYTES = 2 * 2**20
_WITH_ID = re.compile(r".*\.(art_[0-9a-f]{24})")
# These names would leave the folder, be hidden, or be invalid on some system where it may be checked out.
_UNPORTABLE = re.compile(r'^$|^[. ]|[. ]$|[\\:*?"<>|]|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|\.(sql|lock)$', re.I)


class ExportedSettings(View):
    settings: str
    """The hash of the job's settings."""
    entry: str
    """The hash of its entry in `jobs.yaml`, by which an edit of that is known."""


class Exported(View):
    artifact: Name
    revision: Ordinal
    jobs: dict[Name, ExportedSettings] = {}


@dataclass(frozen=True)
class Folder:
    path: Path

    def scripts(self) -> Iterator[tuple[str, Path | OSError]]:
        """Each `.sql` file under it by name, and each folder that cannot be listed. Hidden ones are passed over."""
        return self._named(".sql")

    def examples(self) -> Iterator[tuple[str, Path]]:
        """Each file of examples, by the name of the script beside it."""
        return ((name, path) for name, path in self._named(EXAMPLES) if isinstance(path, Path))

    def read_all(self, overwrite: Sequence[str], encoding: str | None) -> tuple[list[ScriptFile], list[ImportedFile]]:
        """The scripts, and why each of the others cannot be read."""
        lock = self.lock()
        files: dict[str, ScriptFile] = {}
        unread = []
        for name, path in self.scripts():
            try:
                if isinstance(path, OSError):
                    raise Invalid("unreadable_file", f"this folder cannot be listed: {path.strerror}")
                file = self.read(name, path, lock.get(name), encoding)
                if file.name in files:
                    raise Invalid("duplicate_name", "another file has the same name; rename one")
                files[file.name] = file.model_copy(update={"overwrite": matches(name, overwrite)})
            except Invalid as error:
                printable = name.encode(errors="replace").decode()
                unread.append(ImportedFile(name=printable, status="refused", reason=error.message))
        if not (files or unread):
            raise Invalid("no_scripts", f"there is no .sql file under {self.path}; check the path")
        return list(files.values()), unread

    def _named(self, ending: str) -> Iterator[tuple[str, Path | OSError]]:
        if not self.path.is_dir():
            raise Invalid("not_a_folder", f"{self.path} is not a folder; for one file, use `counterfoil artifact save`")
        errors: list[OSError] = []
        for parent, folders, files in os.walk(self.path, onerror=errors.append):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for file in sorted(files):
                if file.lower().endswith(ending) and not file.startswith("."):
                    path = Path(parent, file)
                    yield self._name(path)[: -len(ending)], path
        yield from ((self._name(Path(error.filename)), error) for error in errors)

    def read(self, name: str, path: Path, exported: Exported | None, encoding: str | None) -> ScriptFile:
        if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
            raise Invalid("unreadable_file", f"it is not a plain file of at most {MAX_FILE_BYTES >> 20} MiB")
        if not path.resolve().is_relative_to(self.path.resolve()):
            raise Invalid("unreadable_file", "it is a link to a file outside the folder; copy that file in")
        sql = decode(read_bytes(path), encoding)
        if "\n" not in sql:  # Some engines would read all of such a file as its first comment.
            sql = sql.replace("\r", "\n")
        named = match[1] if (match := _WITH_ID.fullmatch(name)) else None
        artifact, base = (exported.artifact, exported.revision) if exported else (named, None)
        try:
            return ScriptFile(name=name, sql=sql, artifact=artifact, base=base)
        except ValidationError as error:
            fault = error.errors()[0]
            what = "its path" if fault["loc"] == ("name",) else "its text"
            raise Invalid("unreadable_file", f"{what} {re.sub('^(Value error,|String) ', '', fault['msg'])}") from None

    def write(self, relative: str, text: str) -> None:
        path = self.path / relative
        if not path.resolve().is_relative_to(self.path.resolve()):
            raise Invalid("unwritable_file", "a link there leads outside the folder; remove the link")
        draft = path.with_name(f".{os.urandom(8).hex()}.tmp")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(text.encode())
            draft.replace(path)
        except OSError as error:
            raise Invalid("unwritable_file", f"cannot write {path}: {error.strerror}") from None

    def remove(self, relative: str) -> None:
        try:
            (self.path / relative).unlink()
        except OSError as error:
            raise Invalid("unwritable_file", f"cannot remove {self.path / relative}: {error.strerror}") from None

    def lock(self) -> dict[str, Exported]:
        """The lock file records what each file was last exported from. It is meant to be committed with them."""
        if not (path := self.path / LOCK).exists():
            return {}
        try:
            return TypeAdapter(dict[str, Exported]).validate_json(
                decode(read_bytes(path), "utf-8", name=str(path), advice=SAVE_AS_UTF8)
            )
        except ValidationError:
            raise Invalid("invalid_lock", f"{path} is damaged, as by a merge; delete it and export again") from None

    def write_lock(self, lock: Mapping[str, Exported]) -> None:
        lines = (
            f"  {json.dumps(name, ensure_ascii=False)}: {lock[name].model_dump_json(exclude_defaults=True)}"
            for name in sorted(lock)
        )
        self.write(LOCK, "{\n" + ",\n".join(lines) + "\n}\n")

    def _name(self, path: Path) -> str:
        # macOS hands out names decomposed, and a colleague's Linux does not.
        return unicodedata.normalize("NFC", path.relative_to(self.path).as_posix())


def file_names(scripts: Sequence[ExportedScript], lock: Mapping[str, Exported]) -> dict[str, ExportedScript]:
    """A script whose name is no portable path, or is taken in any letter case, gets a plain one that holds its id."""
    named: dict[str, ExportedScript] = {}
    taken: set[str] = set()
    for script in sorted(scripts, key=lambda script: (not _is_locked(script, lock), not script.imported, script.id)):
        name, with_id = script.name, re.sub(r"[^\w-]+", "_", script.name)[:50] + f"_.{script.id}"
        if with_id in lock or name.casefold() in taken or not _is_portable(name):
            name = with_id
        taken.add(name.casefold())
        named[name] = script
    return named


def _is_locked(script: ExportedScript, lock: Mapping[str, Exported]) -> bool:
    return script.name in lock and lock[script.name].artifact == script.id


def _is_portable(name: str) -> bool:
    if _WITH_ID.fullmatch(name) or not unicodedata.is_normalized("NFC", name):
        return False
    return not any(_UNPORTABLE.search(part) or len(part.encode()) > 240 for part in name.split("/"))


def matches(name: str, patterns: Sequence[str]) -> bool:
    """People name a file with its `.sql` or without."""
    return any(name == each or fnmatchcase(name, each) or fnmatchcase(f"{name}.sql", each) for each in patterns)
