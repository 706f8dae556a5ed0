"""Write artifacts as files. Text that no revision holds is never replaced unasked."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from counterfoil.errors import Conflict, Invalid, NotFound
from counterfoil.interfaces.cli.output import show, show_result
from counterfoil.interfaces.cli.remote import client, read_text
from counterfoil.interfaces.cli.scripts.folder import Exported, Folder, file_names, matches
from counterfoil.platform.importing.models import ExportedScript
from counterfoil.platform.importing.same_text import same_text


def export_folder(path: Path, source: str, overwrite: Sequence[str], encoding: str | None, format_: str) -> int:
    folder = Folder(path)
    lock = folder.lock()
    counts = Counter[str]()
    for name, script in sorted(file_names(list(client().artifacts.export_scripts(source)), lock).items()):
        result = {"file": f"{name}.sql", "artifact": script.id, "revision": script.revision}
        try:
            result["status"] = status = _export(folder, name, script, matches(name, overwrite), encoding)
            lock[name] = Exported(artifact=script.id, revision=script.revision)
        except (Conflict, Invalid) as error:
            result |= {"status": (status := "left out"), "reason": error.message}
            show(f"{name}.sql: left out: {error.message}", err=True)
        counts[status] += 1
        if format_ == "json":
            show_result(result, format_, "")
    if lock:
        folder.write_lock(lock)
    summary = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    show(summary or f"{source} has no artifacts that you may see.", err=format_ == "json")
    return 2 if counts["left out"] else 0


def _export(folder: Folder, name: str, script: ExportedScript, overwrite: bool, encoding: str | None) -> str:
    path = folder.path / f"{name}.sql"
    if path.is_file() and not overwrite:
        if same_text(text := read_text(path, encoding), script.sql):
            return "unchanged"
        if not any(same_text(text, earlier) for earlier in _earlier_texts(script)):
            advice = "import it first, or replace it with --overwrite"
            raise Conflict("file_differs", f"it holds edits, or another tool's placeholders; {advice}")
    folder.write(f"{name}.sql", script.sql)
    return "written"


def _earlier_texts(script: ExportedScript) -> Iterator[str]:
    for number in range(script.revision - 1, 0, -1):
        with suppress(NotFound):  # It used a table that this user is not granted.
            yield client().artifacts.revision(script.id, number).sql
