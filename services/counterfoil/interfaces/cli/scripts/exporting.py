"""Write artifacts as files. Text that no revision holds is never replaced unasked."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from counterfoil.errors import Conflict, Invalid, NotFound
from counterfoil.interfaces.cli.output import show, show_result
from counterfoil.interfaces.cli.remote import client, read_text
from counterfoil.interfaces.cli.scripts.exporting_work import WorkExport
from counterfoil.interfaces.cli.scripts.folder import Exported, Folder, file_names, matches
from counterfoil.interfaces.cli.scripts.leftovers import Scripts, archived_files, earlier_files, without_earlier_names
from counterfoil.platform.importing.models import ExportedScript
from counterfoil.platform.importing.same_text import same_text


def export_folder(
    path: Path, source: str, only: Sequence[str], overwrite: Sequence[str], encoding: str | None, format_: str
) -> int:
    folder = Folder(path)
    lock = folder.lock()
    counts = Counter[str]()
    scripts = file_names(list(client().artifacts.export_scripts(source)), lock)
    if only and not (scripts := {name: script for name, script in scripts.items() if matches(name, only)}):
        raise NotFound("unknown_artifact", f"no artifact of {source} has such a name; see `counterfoil artifact list`")
    blocked = _remove_earlier_files(folder, scripts, lock, overwrite, encoding)
    lock = without_earlier_names(lock, {name: script for name, script in scripts.items() if name not in blocked})
    for file in archived_files(folder, source, scripts, lock):
        show(f"{file}.sql: its artifact is archived; delete the file, or the next import brings it back", err=True)
    for name, script in sorted(scripts.items()):
        result = {"file": f"{name}.sql", "artifact": script.id, "revision": script.revision}
        try:
            if name in blocked:
                raise blocked[name]
            result["status"] = status = _export(folder, name, script, matches(name, overwrite), encoding)
            jobs = lock[name].jobs if name in lock else {}
            lock[name] = Exported(artifact=script.id, revision=script.revision, jobs=jobs)
        except (Conflict, Invalid) as error:
            result |= {"status": (status := "left out"), "reason": error.message}
            show(f"{name}.sql: left out: {error.message}", err=True)
        counts[status] += 1
        if format_ == "json":
            show_result(result, format_, "")
    work = WorkExport(folder, client().folders.export(source), source, overwrite, encoding)
    try:
        work.write({name: script for name, script in scripts.items() if name in lock}, lock, all_keys=not only)
    finally:
        if lock:
            folder.write_lock(lock)
    for reason in work.left_out:
        show(f"left out: {reason}", err=True)
    summary = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    show(summary or f"{source} has no artifacts that you may see.", err=format_ == "json")
    return 2 if counts["left out"] or work.left_out else 0


def _export(folder: Folder, name: str, script: ExportedScript, overwrite: bool, encoding: str | None) -> str:
    path = folder.path / f"{name}.sql"
    if path.is_file() and not overwrite:
        if same_text(text := read_text(path, encoding), script.sql):
            return "unchanged"
        if not _is_revision(text, script):
            advice = "import it first, or replace it with --overwrite"
            raise Conflict("file_differs", f"it holds edits, or another tool's placeholders; {advice}")
    folder.write(f"{name}.sql", script.sql)
    return "written"


def _remove_earlier_files(
    folder: Folder, scripts: Scripts, lock: Mapping[str, Exported], overwrite: Sequence[str], encoding: str | None
) -> dict[str, Conflict | Invalid]:
    """They all go before any file is written, because two artifacts may have swapped names.

    Returns why a script must not be written, by the name of its file.
    """
    blocked: dict[str, Conflict | Invalid] = {}
    for earlier, name in earlier_files(folder, scripts, lock):
        file, is_forced = f"{earlier}.sql", matches(earlier, overwrite) or matches(name, overwrite)
        try:
            if not (is_forced or _is_revision(read_text(folder.path / file, encoding), scripts[name])):
                cause = f"its earlier file, {file}, holds edits or another tool's placeholders"
                raise Conflict("file_differs", f"{cause}; import that first, rename it, or replace it with --overwrite")
            folder.remove(file)
            show(f"{file}: removed, because its artifact is now {name}.sql", err=True)
        except (Conflict, Invalid) as error:
            blocked[name] = error
    return blocked


def _is_revision(text: str, script: ExportedScript) -> bool:
    return same_text(text, script.sql) or any(same_text(text, earlier) for earlier in _earlier_texts(script))


def _earlier_texts(script: ExportedScript) -> Iterator[str]:
    for number in range(script.revision - 1, 0, -1):
        with suppress(NotFound):  # It used a table that this user is not granted.
            yield client().artifacts.revision(script.id, number).sql
